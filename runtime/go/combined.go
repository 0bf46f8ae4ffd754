// SPDX-License-Identifier: MIT OR Apache-2.0

package edlanes

import (
	"crypto/rand"
	"encoding/binary"
	mathrand "math/rand/v2"
)

// VerifyCombined gives the same as VerifyMany, sooner where there are many items and hardly any is invalid.
// An invalid signature passes with a probability of at most 2^-128.
func VerifyCombined(rule Rule, items []Item) ([]bool, error) {
	return route(combinedRoute).verifyMessages(rule, items, nil)
}

// VerifyCombinedWithOptions is VerifyCombined for Ed25519ctx and Ed25519ph.
func VerifyCombinedWithOptions(rule Rule, items []Item, opts *Options) ([]bool, error) {
	return route(combinedRoute).verifyMessages(rule, items, opts)
}

// VerifyCombinedDigests is VerifyCombined for the items of VerifyDigests, and needs the same care.
func VerifyCombinedDigests(rule Rule, items []Item) ([]bool, error) {
	return route(combinedRoute).verifyDigests(rule, items)
}

func init() { fastestRoute = combinedRoute }

const (
	// Below so many packs, a combination that fails would cost too much more than one that holds can save.
	leastPacks, leastPacksWithoutCofactor = 8, 16
	// Below so many items, a search that finds several forgeries would cost too much. A chunk of so many takes buckets.
	leastSearched = 768
	largestChunk  = 2048 // weighByPlace reads 11 bits of a place
	// Straus's method takes 24 more additions than Pippenger's for an R and 40 more for a key, and saves those that
	// empty the buckets. These costs are in units of eight additions.
	costOfR, costOfKey, costOfBuckets = 3, 5, 960

	coefficientBytes = 16
	placedBytes      = coefficientBytes + 2 // the size of a coefficient times a place
	termsInARun      = 32                   // packs that one call takes, since Go cannot interrupt it
)

// combinedRoute makes one test of the sum of z·(h·A + R - S·B), for a random z for each item.
func combinedRoute(w *workspace, q question, valid []bool) {
	fewest := leastPacksWithoutCofactor
	if q.rule.hasCofactor() {
		fewest = leastPacks
	}
	var seed [32]byte
	if len(valid) <= (fewest-1)*w.lanes+mostAlone || !drawSeed(&seed) {
		ordinaryRoute(w, q, valid)
		return
	}
	random, start := mathrand.NewChaCha8(seed), w.used
	together := len(valid) - w.alone(few{0, mostAlone}, len(valid))
	chunks := (together-1)/largestChunk + 1
	size := w.whole((together-1)/chunks + 1)
	for done := 0; done < together; done += size {
		count := min(together-done, size)
		w.newChunk(q.from(done), count).judge(q.rule, random, valid[done:][:count])
		w.rewind(start)
	}
	ordinaryRoute(w, q.from(together), valid[together:])
}

func drawSeed(seed *[32]byte) bool {
	_, err := rand.Read(seed[:])
	return err == nil
}

func (c *chunk) judge(rule Rule, random *mathrand.ChaCha8, valid []bool) {
	c.gatherKeys(flagsOfAPoint)
	c.admitItems(c.top, ref(c.words), ref(c.items), ref(c.ownKeys), c.points(0), c.itemPacks)
	c.pick(rule, c.words, valid)
	sum := ref(take[byte](c.workspace, c.sumBytes))
	areUsable := c.drawCoefficients(random, valid)
	holds := areUsable && c.sumIsSmall(sum)
	if holds && rule.hasCofactor() {
		return
	}
	c.gatherKeys(c.pointWords(1) / c.lanes)
	if !holds && !(areUsable && c.rejectForgery(sum, valid)) {
		c.judgeEach(rule, valid)
	} else if !rule.hasCofactor() {
		c.rejectTorsion(valid)
	}
}

// drawCoefficients gives one to each item that is valid so far. They depend on nothing in the items, so no two can be
// made to cancel. It gives false if one starts with three zero bytes: the bound on the search rests on never using those.
func (c *chunk) drawCoefficients(random *mathrand.ChaCha8, valid []bool) bool {
	for i := range valid {
		if valid[i] {
			low := random.Uint64()
			if low&0xffffff == 0 {
				return false
			}
			binary.LittleEndian.PutUint64(c.drawn[i][:], low)
			binary.LittleEndian.PutUint64(c.drawn[i][8:], random.Uint64())
		}
	}
	return true
}

func (c *chunk) sumIsSmall(sum pointer) bool {
	defer c.rewind(c.used)
	copy(c.weights, c.drawn)
	if costOfR*c.count+costOfKey*c.keys >= costOfBuckets {
		c.sumByBuckets(sum, c.weighForBuckets, coefficientBytes)
		c.bucketFinish(c.top, ref(c.words), sum)
		return isSet(c.words[0])
	}
	terms := take[byte](c.workspace, (c.itemPacks+c.keyPacks)*c.strausTermBytes)
	keyTerms := ref(terms[c.itemPacks*c.strausTermBytes:])
	c.openSum(c.top, sum)
	c.weighForStraus(c.top, ref(terms), ref(c.weights), sum, c.points(0), ref(c.items), c.itemPacks)
	c.addUpByKey()
	c.makeStrausTerms(c.top, keyTerms, c.points(c.itemPacks), ref(c.totals), c.keyPacks)
	c.combineByStraus(c.top, sum, keyTerms, ref(terms), c.keyPacks, c.itemPacks)
	c.strausFinish(c.top, ref(c.words), sum)
	return isSet(c.words[0])
}

// sumByBuckets is Pippenger's method in short calls. Each pass takes a byte of the scalars in each lane. The scalars of
// the items' terms have only itemBytes, and those of the keys and of B are whole.
func (c *chunk) sumByBuckets(sum pointer, weigh packs5, itemBytes int) {
	defer c.rewind(c.used)
	total, size := c.itemPacks+c.keyPacks+1, c.bucketTermBytes
	terms := take[byte](c.workspace, (total+1)*size) // the digits are read as if a whole term started at each
	buckets := ref(take[byte](c.workspace, c.bucketsBytes))
	c.openSum(c.top, sum)
	weigh(c.top, ref(terms), ref(c.weights), sum, c.points(0), ref(c.items), c.itemPacks)
	c.addUpByKey()
	c.makeBucketTerms(c.top, ref(terms[c.itemPacks*size:]), c.points(c.itemPacks), ref(c.totals), c.keyPacks)
	c.baseTerm(c.top, ref(terms[(total-1)*size:]), sum)
	c.clearBuckets(c.top, buckets)
	for digit := len(row{}) - c.lanes; digit >= 0; digit -= c.lanes {
		next := c.itemPacks
		if digit < itemBytes {
			next = 0
		}
		for ; next < total; next += termsInARun {
			run := terms[next*size:]
			c.fillSomeBuckets(c.top, buckets, ref(run), ref(run[digit:]), min(total-next, termsInARun))
		}
		c.endBucketPass(c.top, sum, buckets)
	}
}

// rejectForgery reports whether a single item has spoilt the sum, and then marks it invalid. A second sum weighs each
// item by its place too, so it is that place times the first. The suspect's own share must then be all of the first.
func (c *chunk) rejectForgery(sum pointer, valid []bool) bool {
	if c.count < leastSearched {
		return false
	}
	second := ref(take[byte](c.workspace, c.sumBytes))
	copy(c.weights, c.drawn)
	for place := range c.count {
		binary.LittleEndian.PutUint16(c.weights[place][coefficientBytes:], uint16(place))
	}
	c.sumByBuckets(second, c.weighByPlace, placedBytes)
	suspect := c.ratioBelow(sum, second, c.count)
	if suspect == c.count {
		return false
	}
	c.sumAlone(second, suspect)
	if c.ratioBelow(sum, second, 2) != 1 {
		return false
	}
	valid[suspect] = false
	return true
}

// sumAlone sums one item's share. The rest of its pack gets coefficients of 0.
func (c *chunk) sumAlone(sum pointer, place int) {
	pack, lane := place/c.lanes, place%c.lanes
	term, keyTerm := ref(take[byte](c.workspace, c.bucketTermBytes)), ref(take[byte](c.workspace, c.bucketTermBytes))
	clear(c.weights[:c.lanes])
	c.weights[lane] = c.drawn[place]
	c.openSum(c.top, sum)
	c.weighForBuckets(c.top, term, ref(c.weights), sum, c.points(pack), ref(c.items[place-lane:]), 1)
	c.makeBucketTerms(c.top, keyTerm, ref(c.ownKeys[c.pointWords(pack):]), ref(c.weights), 1)
	c.combineByBuckets(c.top, sum, ref(take[byte](c.workspace, c.bucketsBytes)), keyTerm, term, 1, 1)
}

// ratioBelow gives the least i for which the second sum is i times the first, or the limit if none is below that.
func (c *chunk) ratioBelow(first, second pointer, limit int) (ratio int) {
	c.findPlace(c.top, ref(c.words), first, second, c.packs(limit))
	for ratio < limit && !isSet(c.words[ratio]) {
		ratio++
	}
	return ratio
}

// Where the cofactored equation holds, the exact one holds just when R + (h mod 8)·A has odd order.
func (c *chunk) rejectTorsion(valid []bool) {
	for pack := 0; pack < c.itemPacks; pack += pointsInARun {
		first, pairs := pack*c.lanes, (min(c.itemPacks-pack, pointsInARun)+1)/2
		keys := ref(c.ownKeys[c.pointWords(pack):])
		c.testTorsion(c.top, ref(c.words[first:]), ref(c.items[first:]), keys, c.points(pack), pairs)
	}
	for i := range valid {
		valid[i] = valid[i] && isSet(c.words[i])
	}
}

// The hashes and the decoded points are still there, which keeps a failed combination cheap.
func (c *chunk) judgeEach(rule Rule, valid []bool) {
	splits := ref(take[split](c.workspace, packsInOneRun*c.lanes))
	for pack := 0; pack < c.itemPacks; pack += packsInOneRun {
		first, packs := pack*c.lanes, min(c.itemPacks-pack, packsInOneRun)
		items, keys := ref(c.items[first:]), ref(c.ownKeys[c.pointWords(pack):])
		c.proposeSplits(c.top, splits, items, packs)
		c.verdictsDecoded(c.top, ref(c.words[rules*first:]), items, splits, keys, c.points(pack), packs)
	}
	c.pick(rule, c.words, valid)
}

// A chunk is the items of one combination, with their points and their distinct keys.
type chunk struct {
	*workspace
	items           []held
	count, rowCount int // the items, and the lanes of their packs
	itemPacks       int
	keys, keyPacks  int
	keyOf           []uint16 // for each item, the number of its key
	decoded         []uint64 // packs of points: each R, and then the distinct keys
	ownKeys         []uint64 // each item's key, in the same form
	drawn, weights  []row    // for each item: its random bytes, or zeros if it is left out; and what its key is weighed by
	totals          []row    // for each key: the sum of its items' weights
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
	first := ((hash >> 32) * uint64(slotsAnItem*c.count)) >> 32 // scaled to the table's size
	probed := slots[first:][:mostProbes]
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
