// SPDX-License-Identifier: MIT OR Apache-2.0

package edlanes

import "encoding/binary"

// A chunk is the items of one combination, with their points and their distinct keys.
type chunk struct {
	*workspace
	items           []held
	count, rowCount int // of the items, and of the lanes of their packs
	itemPacks       int
	keys, keyPacks  int
	keyOf           []uint16 // for each item, the number of its key
	decoded         []uint64 // packs of points: each R, and then the distinct keys
	ownKeys         []uint64 // each item's key, in the same form
	drawn, weights  []row    // for each item: its random bytes, or zeros if it is left out; and what its key is weighed by
	totals          []row    // of the weights, for each key
	words           []uint64 // for the verdicts
}

const (
	slotsAnItem   = 4
	mostProbes    = 8
	pointsInARun  = 16 // packs that one call decodes, since Go cannot interrupt it
	flagsOfAPoint = 3  // the vectors that end a pack of decoded points
)

func (w *workspace) newChunk(q question, count int) *chunk {
	c := &chunk{workspace: w, items: w.hold(q, 0, count), count: count, rowCount: w.whole(count), itemPacks: w.packs(count)}
	c.keyOf = take[uint16](w, count)
	c.drawn, c.weights, c.totals = takeZeros[row](w, c.rowCount), take[row](w, c.rowCount), take[row](w, c.rowCount)
	c.words = take[uint64](w, rules*(c.rowCount+w.lanes))
	c.decoded, c.ownKeys = take[uint64](w, c.pointWords(2*c.itemPacks+1)), take[uint64](w, c.pointWords(c.itemPacks+1))
	c.decode()
	return c
}

func (c *chunk) pointWords(packs int) int { return packs * c.decodedBytes / 8 }

// points gives the decoded ones from that pack on.
func (c *chunk) points(pack int) pointer { return ref(c.decoded[c.pointWords(pack):]) }

// numberOf finds a key among the distinct ones, or adds it. A key that finds no slot within a few probes counts as new,
// each time that it comes. So keys that are chosen to collide cost what distinct keys cost, and no more.
func (c *chunk) numberOf(key *row, slots []uint16, distinct []row) uint16 {
	var hash uint64
	for i := 0; i < len(key); i += 8 {
		hash = (hash ^ binary.LittleEndian.Uint64(key[i:])) * 0x9e3779b97f4a7c15
	}
	probed := slots[hash>>32*uint64(slotsAnItem*c.count)>>32:][:mostProbes]
	for i, slot := range probed { // which holds a key's number plus one
		if slot == 0 {
			probed[i] = uint16(c.keys + 1)
			break
		}
		if distinct[slot-1] == *key {
			return slot - 1
		}
	}
	distinct[c.keys] = *key
	c.keys++
	return uint16(c.keys - 1)
}

// decode finds the distinct keys, and decodes each of them and every R.
func (c *chunk) decode() {
	defer c.rewind(c.used)
	slots := takeZeros[uint16](c.workspace, slotsAnItem*c.count+mostProbes)
	encodings := takeZeros[row](c.workspace, 2*c.rowCount)
	for i := range c.count {
		encodings[i] = c.items[i].commitment
		c.keyOf[i] = c.numberOf(&c.items[i].key, slots, encodings[c.rowCount:])
	}
	c.keyPacks = c.packs(c.keys)
	total := (c.itemPacks + c.keyPacks + 1) &^ 1
	inFours := total &^ 3
	for done := 0; done < inFours; done += pointsInARun {
		c.decodeFours(c.top, c.points(done), ref(encodings[done*c.lanes:]), min(inFours-done, pointsInARun)/4)
	}
	if inFours < total {
		c.decodePairs(c.top, c.points(inFours), ref(encodings[inFours*c.lanes:]), 1)
	}
}

// gatherKeys sets the last vectors of each pack of ownKeys, and of a spare one. A lane with no item gets the first key.
// A pack of points is a run of vectors, so one point is every so many words of it.
func (c *chunk) gatherKeys(vectors int) {
	lanes, size := c.lanes, c.pointWords(1)
	for item := range c.rowCount + lanes {
		key := 0
		if item < c.count {
			key = int(c.keyOf[item])
		}
		from := c.decoded[(c.itemPacks+key/lanes)*size+key%lanes:]
		to := c.ownKeys[item/lanes*size+item%lanes:]
		for i := size - vectors*lanes; i < size; i += lanes {
			to[i] = from[i]
		}
	}
}

// addUpByKey sets each key's total to the sum of its items' weights, which it overwrites. Each round pairs off the
// weights that have the same key. One that finds no partner waits as its key's total.
func (c *chunk) addUpByKey() {
	defer c.rewind(c.used)
	hasTotal, partners := takeZeros[bool](c.workspace, c.keys), take[row](c.workspace, c.rowCount)
	owners := append(take[uint16](c.workspace, c.count)[:0], c.keyOf...)
	clear(c.totals)
	for len(owners) > 0 {
		pairs := 0
		for i, key := range owners {
			if hasTotal[key] = !hasTotal[key]; hasTotal[key] {
				c.totals[key] = c.weights[i]
			} else {
				partners[pairs], c.weights[pairs], owners[pairs] = c.totals[key], c.weights[i], key
				pairs++
			}
		}
		if owners = owners[:pairs]; pairs > 0 {
			c.addScalars(c.top, ref(c.weights), ref(partners), c.packs(pairs))
		}
	}
}
