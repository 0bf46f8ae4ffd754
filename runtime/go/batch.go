// SPDX-License-Identifier: MIT OR Apache-2.0

package edlanes

import (
	"crypto/ed25519"
	"runtime"
	"sync"
)

// fastestRoute is the fastest route for many items. Combined verification puts its own here, if the bundle has it.
var fastestRoute route = ordinaryRoute

// A longer message is hashed at once. A shorter one is copied, and later hashed beside the others.
const longestCopy = 1024

// BatchVerifier takes items one by one, and verifies them by the fastest call for their number.
// Only one goroutine may use it at a time.
type BatchVerifier struct {
	rule     Rule
	items    []batchItem
	messages []byte // those that were copied, and the digests of the others
}

type batchItem struct {
	key                    [ed25519.PublicKeySize]byte
	signature              [ed25519.SignatureSize]byte
	start, end             int // in the batch's messages
	isWellFormed, isDigest bool
}

// NewBatchVerifier gives an empty batch.
func NewBatchVerifier(rule Rule) *BatchVerifier { return &BatchVerifier{rule: rule} }

// Add keeps no reference to its arguments. A key or a signature of the wrong length makes that item invalid.
func (b *BatchVerifier) Add(publicKey, message, signature []byte) {
	b.add(shortened(Item{publicKey, message, signature}))
}

// shortened gives the item with a long message replaced by the digest of its challenge.
func shortened(item Item) (own batchItem, message []byte) {
	if own.isWellFormed = item.isWellFormed(); !own.isWellFormed {
		return own, nil
	}
	copy(own.key[:], item.PublicKey)
	copy(own.signature[:], item.Signature)
	if own.isDigest = len(item.Message) > longestCopy; !own.isDigest {
		return own, item.Message
	}
	job := hashJob{own.signature[:32], own.key[:], item.Message, new([digestBytes]byte)}
	job.hashAlone(nil)
	return own, job.digest[:]
}

func (b *BatchVerifier) add(item batchItem, message []byte) {
	item.start, item.end = len(b.messages), len(b.messages)+len(message)
	b.items, b.messages = append(b.items, item), append(b.messages, message...)
}

// Verify reports whether all the items are valid, and gives each one's verdict in the order of Add.
// An empty batch is not valid. The items stay in the batch.
func (b *BatchVerifier) Verify() (bool, []bool) {
	valid, err := fastestRoute.answer(question{rule: b.rule, item: b.item}, len(b.items))
	return err == nil && len(valid) > 0, valid
}

// Reset empties the batch, and keeps its memory for the next.
func (b *BatchVerifier) Reset() { b.items, b.messages = b.items[:0], b.messages[:0] }

func (b *BatchVerifier) item(index int) (item Item, isDigest bool) {
	own := &b.items[index]
	if !own.isWellFormed {
		return Item{}, false
	}
	return Item{own.key[:], b.messages[own.start:own.end], own.signature[:]}, own.isDigest
}

// After so many calls that found no company, one looks for it again.
const callsBetweenLooks = 32

// Gatherer fills the lanes from goroutines that each verify one signature. It starts no goroutine and sets no timer.
//
// The first caller opens a group and yields once, so that all who are ready to run can join. It then verifies for them
// all. A caller that is alone does not yield.
type Gatherer struct {
	rule Rule

	mutex       sync.Mutex
	open        *gathering // nil if none has room
	callers     int        // that are inside Verify
	lonelyCalls int        // since the last that had company
}

type gathering struct {
	batch BatchVerifier
	valid []bool
	done  sync.WaitGroup
}

// NewGatherer gives a Gatherer for one rule. It needs no closing.
func NewGatherer(rule Rule) *Gatherer { return &Gatherer{rule: rule} }

// Verify gives what the function of that name does. Each caller hashes a long message for itself, so no other waits
// for that.
func (g *Gatherer) Verify(publicKey, message, signature []byte) bool {
	if chosen.lanes == 1 {
		return Verify(g.rule, publicKey, message, signature)
	}
	group, place, mayHaveCompany := g.join(shortened(Item{publicKey, message, signature}))
	defer g.leave()
	if place == 0 {
		g.lead(group, mayHaveCompany)
	}
	group.done.Wait()
	return group.valid[place]
}

func (g *Gatherer) join(item batchItem, message []byte) (group *gathering, place int, mayHaveCompany bool) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if g.open == nil {
		g.open = &gathering{batch: BatchVerifier{rule: g.rule}}
		g.open.done.Add(1)
	}
	group, place = g.open, len(g.open.batch.items)
	group.batch.add(item, message)
	if len(group.batch.items) == packsInOneRun*chosen.lanes {
		g.open = nil
	}
	if g.callers++; g.callers > 1 {
		g.lonelyCalls = 0
	}
	mayHaveCompany = g.lonelyCalls < 2 || g.lonelyCalls%callsBetweenLooks == 0
	g.lonelyCalls++
	return group, place, mayHaveCompany
}

func (g *Gatherer) lead(group *gathering, mayHaveCompany bool) {
	defer group.done.Done()
	if mayHaveCompany {
		runtime.Gosched()
	}
	g.mutex.Lock()
	if g.open == group {
		g.open = nil
	}
	g.mutex.Unlock()
	_, group.valid = group.batch.Verify()
}

func (g *Gatherer) leave() {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.callers--
}
