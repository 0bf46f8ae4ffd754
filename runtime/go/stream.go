// SPDX-License-Identifier: MIT OR Apache-2.0

package edlanes

import (
	"crypto/sha512"
	"fmt"
	"hash"
	"slices"
)

// Stream verifies one signature on a message that is written to it in pieces, by one goroutine at a time.
// Trust no piece until Verify has given true.
type Stream struct {
	variant
	item Item
	hash hash.Hash // the prehash, or else that of the challenge
}

// NewStream takes nil for plain Ed25519. Under Ed25519ph too, write the message itself, and not its hash.
func NewStream(publicKey, signature []byte, opts *Options) (*Stream, error) {
	v, err := variantOf(opts)
	if err != nil {
		return nil, err
	}
	s := &Stream{v, Item{PublicKey: slices.Clone(publicKey), Signature: slices.Clone(signature)}, sha512.New()}
	if !s.item.isWellFormed() {
		return nil, fmt.Errorf("%w: give a key of 32 bytes and a signature of 64", ErrLength)
	}
	if !v.isPrehashed {
		s.hash.Write(slices.Concat(v.domain(), s.item.Signature[:32], s.item.PublicKey))
	}
	return s, nil
}

// Write adds a piece, and never fails.
func (s *Stream) Write(piece []byte) (int, error) { return s.hash.Write(piece) }

// Verify reports whether the signature is valid for the pieces so far.
func (s *Stream) Verify(rule Rule) bool {
	item := Item{s.item.PublicKey, s.hash.Sum(nil), s.item.Signature}
	q := question{rule, s.domain(), func(int) (Item, bool) { return item, !s.isPrehashed }}
	_, err := route(ordinaryRoute).answer(q, 1)
	return err == nil
}
