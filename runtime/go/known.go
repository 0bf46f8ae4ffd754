// SPDX-License-Identifier: MIT OR Apache-2.0

package edlanes

import (
	"crypto/ed25519"
	"encoding/binary"
	"fmt"
	"math"
	"sync/atomic"
)

// KeySet holds tables for some public keys, in under 48 KiB a key, on Go's heap.
type KeySet struct{ tables atomic.Pointer[keyTables] }

type keyTables struct {
	// For each key on the curve, what the kernels take in its place: its tables' offset, and its three flags.
	rows   map[row]row
	memory []byte
}

const (
	keyFlags   = 3  // the first says whether the key is on the curve
	knownPacks = 16 // that share one inversion
)

// NewKeySet takes any keys of the right length, repeated ones too. Keys past the first 4 GiB of tables get none.
func NewKeySet(publicKeys []PublicKey) (*KeySet, error) {
	keyBytes := chosen.keyTablesBytes / chosen.lanes
	most := min(math.MaxUint32, math.MaxInt/2) / keyBytes
	var distinct []row
	seen := map[row]bool{}
	for i, given := range publicKeys {
		if len(given) != ed25519.PublicKeySize {
			return nil, fmt.Errorf("%w: key %d must have 32 bytes", ErrLength, i)
		}
		if key := row(given); !seen[key] && len(distinct) < most {
			seen[key], distinct = true, append(distinct, key)
		}
	}
	set := &KeySet{}
	set.tables.Store(buildTables(distinct, keyBytes))
	return set, nil
}

func buildTables(keys []row, keyBytes int) *keyTables {
	w := newWorkspace(chosen)
	defer w.release()
	tables := &keyTables{make(map[row]row, len(keys)), aligned(len(keys) * keyBytes)}
	built, scratch := take[byte](w, w.keyTablesBytes), take[byte](w, w.keyScratchBytes)
	flags, pack := take[uint64](w, keyFlags*w.lanes), take[row](w, w.lanes)
	for done := 0; done < len(keys); done += w.lanes {
		fill(pack, keys[done:])
		w.buildKeys(w.top, ref(built), ref(flags), ref(scratch), ref(pack))
		copy(tables.memory[done*keyBytes:], built)
		for lane := range min(w.lanes, len(keys)-done) {
			var own row
			binary.LittleEndian.PutUint64(own[:], uint64((done+lane)*keyBytes))
			for flag := range keyFlags {
				binary.NativeEndian.PutUint64(own[8*(1+flag):], flags[flag*w.lanes+lane])
			}
			if isSet(flags[lane]) { // the tables of any other key could spoil a shared inversion
				tables.rows[keys[done+lane]] = own
			}
		}
	}
	return tables
}

// VerifyMany gives the same as the function of that name, sooner for the items whose keys are in the set.
func (s *KeySet) VerifyMany(rule Rule, items []Item) ([]bool, error) {
	return s.route().verifyMessages(rule, items, nil)
}

// VerifyManyWithOptions is VerifyMany for Ed25519ctx and Ed25519ph.
func (s *KeySet) VerifyManyWithOptions(rule Rule, items []Item, opts *Options) ([]bool, error) {
	return s.route().verifyMessages(rule, items, opts)
}

// VerifyDigests gives the same as the function of that name, and needs the same care.
func (s *KeySet) VerifyDigests(rule Rule, items []Item) ([]bool, error) {
	return s.route().verifyDigests(rule, items)
}

// Close lets the tables be collected, once the calls that use them have returned. After it, the set gives the same
// verdicts at the ordinary speed. It may be called again, and its error is always nil.
func (s *KeySet) Close() error {
	if s != nil {
		s.tables.Store(nil)
	}
	return nil
}

func (s *KeySet) route() route {
	if s == nil {
		return ordinaryRoute
	}
	if tables := s.tables.Load(); tables != nil {
		return tables.route
	}
	return ordinaryRoute
}

// knownItem is an item whose key has tables. It has its own copy of that key, which cannot change before it is hashed.
type knownItem struct {
	key, inPlaceOfKey row
	index             int
}

// The kernels compare bytes with those of R. So under a rule with the cofactor, an item that they reject goes on to the
// ordinary route, as does one whose key the set lacks.
func (t *keyTables) route(w *workspace, q question, valid []bool) {
	var others []int
	queue := take[knownItem](w, knownPacks*w.lanes)[:0]
	for index := range valid {
		var known knownItem
		item, _ := q.item(index)
		isKnown := item.isWellFormed()
		if isKnown {
			known.key, known.index = row(item.PublicKey), index
			known.inPlaceOfKey, isKnown = t.rows[known.key]
		}
		if !isKnown {
			others = append(others, index)
		} else if queue = append(queue, known); len(queue) == cap(queue) {
			others, queue = t.compare(w, q, queue, false, valid, others), queue[:0]
		}
	}
	inPacks := len(queue) - w.alone(w.fewVerdictsKnown, len(queue))
	if inPacks > 0 {
		others = t.compare(w, q, queue[:inPacks], false, valid, others)
	}
	for i := inPacks; i < len(queue); i++ {
		others = t.compare(w, q, queue[i:][:1], true, valid, others)
	}
	verdicts := take[bool](w, len(others))
	ordinaryRoute(w, question{q.rule, q.domain, func(i int) (Item, bool) { return q.item(others[i]) }}, verdicts)
	for i, index := range others {
		valid[index] = verdicts[i]
	}
}

// compare gives some items their verdicts, and appends to others the indices of those that it cannot settle.
func (t *keyTables) compare(w *workspace, q question, queue []knownItem, isAlone bool, valid []bool, others []int) []int {
	defer w.rewind(w.used)
	withOwnKey := func(i int) (Item, bool) {
		item, isDigest := q.item(queue[i].index)
		return Item{queue[i].key[:], item.Message, item.Signature}, isDigest
	}
	items, packs := w.hold(question{q.rule, q.domain, withOwnKey}, 0, len(queue)), w.packs(len(queue))
	for i := range packs * w.lanes {
		items[i].key = queue[min(i, len(queue)-1)].inPlaceOfKey // a spare lane borrows the last item's key
	}
	words, verdicts := take[uint64](w, rules*packs*w.lanes), take[bool](w, len(queue))
	isRight := true
	if isAlone {
		right := take[uint64](w, w.lanes)
		w.verdictsKnownAlone(w.top, ref(words), ref(right), ref(items), ref(t.memory))
		isRight = isSet(right[0])
	} else {
		w.verdictsKnown(w.top, ref(words), ref(items), ref(take[byte](w, packs*w.waitingBytes)), ref(t.memory), packs)
	}
	w.pick(q.rule, words, verdicts)
	for i, verdict := range verdicts {
		valid[queue[i].index] = verdict
		if !isRight || !verdict && q.rule.hasCofactor() {
			others = append(others, queue[i].index)
		}
	}
	return others
}
