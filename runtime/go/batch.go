// SPDX-License-Identifier: MIT OR Apache-2.0

package edlanes

import "crypto/ed25519"

// fastestRoute is that for many items. Combined verification puts its own here, if the bundle has it.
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
