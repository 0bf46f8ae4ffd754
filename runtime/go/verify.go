// SPDX-License-Identifier: MIT OR Apache-2.0

package edlanes

import (
	"crypto/ed25519"
	"crypto/sha512"
	"fmt"
	"hash"
	"slices"
)

// Rule says which signatures count as valid. Verifiers disagree on crafted ones, so the caller names the rule.
// All require S below the group's order, and points on the curve. A point is small when 8P is neutral.
//
// Classic, RFC8032, RFC8032Cofactorless and ZIP215 accept a small key, for which anyone can sign.
type Rule int

const (
	// Strict needs canonical A and R, neither small, and has no cofactor: libsodium's rule.
	Strict Rule = iota + 1
	// Classic needs a canonical R, and has no cofactor: the rule of crypto/ed25519 and OpenSSL.
	Classic
	// RFC8032 needs canonical A and R, and has the cofactor.
	RFC8032
	// RFC8032Cofactorless needs canonical A and R, and has no cofactor.
	RFC8032Cofactorless
	// ZIP215 takes any encodings, and has the cofactor: Zcash's rule.
	ZIP215
	// StrictCofactored needs canonical A and R, neither small, and has the cofactor.
	StrictCofactored
	// Algorand needs canonical A and R, and an A that is not small, and has the cofactor: go-algorand's rule.
	Algorand
)

const rules = int(Algorand)

func (r Rule) hasCofactor() bool { return r != Strict && r != Classic && r != RFC8032Cofactorless }

// Item is one signature to verify. One whose key or signature has the wrong length is not valid.
type Item struct {
	PublicKey          PublicKey
	Message, Signature []byte
}

func (item *Item) isWellFormed() bool {
	return len(item.PublicKey) == ed25519.PublicKeySize && len(item.Signature) == ed25519.SignatureSize
}

// Verify reports whether the signature is valid under the rule. A wrong length or an unknown rule gives false.
func Verify(rule Rule, publicKey, message, signature []byte) bool {
	_, err := VerifyMany(rule, []Item{{publicKey, message, signature}})
	return err == nil
}

// VerifyMany gives each item's verdict, which depends on the rule and that item alone. The error is nil only if every
// item is valid, and is ErrInvalid if one is not. After any other error, every verdict is false.
func VerifyMany(rule Rule, items []Item) ([]bool, error) {
	return route(ordinaryRoute).verifyMessages(rule, items, nil)
}

// VerifyDigests is as VerifyMany, but each Message is the 64 bytes of SHA-512(R || A || message).
// Compute each digest yourself. Whoever may choose a digest can forge a signature for it, under any key.
func VerifyDigests(rule Rule, items []Item) ([]bool, error) {
	return route(ordinaryRoute).verifyDigests(rule, items)
}

// VerifyWithOptions is Verify for Ed25519ctx and Ed25519ph. The error is nil only if the signature is valid.
func VerifyWithOptions(rule Rule, publicKey, message, signature []byte, opts *Options) error {
	_, err := VerifyManyWithOptions(rule, []Item{{publicKey, message, signature}}, opts)
	return err
}

// VerifyManyWithOptions is VerifyMany for Ed25519ctx and Ed25519ph.
func VerifyManyWithOptions(rule Rule, items []Item, opts *Options) ([]bool, error) {
	return route(ordinaryRoute).verifyMessages(rule, items, opts)
}

// A question is the items of a call, and how they are judged.
type question struct {
	rule   Rule
	domain []byte
	item   func(index int) (item Item, isDigest bool) // a digest is that of the challenge
}

// from is the same question about the items from that one on.
func (q question) from(first int) question {
	return question{q.rule, q.domain, func(index int) (Item, bool) { return q.item(first + index) }}
}

// A route gives a verdict for each place of valid. All routes give the same ones.
type route func(w *workspace, q question, valid []bool)

func (r route) verifyMessages(rule Rule, items []Item, opts *Options) ([]bool, error) {
	v, err := variantOf(opts)
	if err == nil && v.isPrehashed {
		err = checkDigests(items)
	}
	if err != nil {
		return make([]bool, len(items)), err
	}
	return r.answer(question{rule, v.domain(), func(i int) (Item, bool) { return items[i], false }}, len(items))
}

func (r route) verifyDigests(rule Rule, items []Item) ([]bool, error) {
	if err := checkDigests(items); err != nil {
		return make([]bool, len(items)), err
	}
	return r.answer(question{rule, nil, func(i int) (Item, bool) { return items[i], true }}, len(items))
}

func checkDigests(items []Item) error {
	for i := range items {
		if len(items[i].Message) != digestBytes {
			return fmt.Errorf("%w: the digest of item %d must have 64 bytes", ErrLength, i)
		}
	}
	return nil
}

func (r route) answer(q question, count int) ([]bool, error) {
	valid := make([]bool, count)
	if q.rule < Strict || q.rule > Algorand {
		return valid, fmt.Errorf("edlanes: there is no rule %d; give one from 1 to %d", q.rule, Algorand)
	}
	w := newWorkspace(chosen)
	r(w, q, valid)
	w.release()
	return valid, summary(valid)
}

// held is a copy of an item. The hash and the equation must see the same key and signature, or a forgery could pass by
// changing between them.
type held struct {
	key, commitment, response row
	digest                    [digestBytes]byte // of the challenge
}

// hold copies and hashes some items. Zeros fill their last pack, and a spare one.
func (w *workspace) hold(q question, first, count int) []held {
	copies := takeZeros[held](w, w.whole(count)+w.lanes)
	for i := range count {
		item, isDigest := q.item(first + i)
		own := &copies[i]
		if !item.isWellFormed() {
			own.response[len(own.response)-1] = 0xff // out of range, which every rule rejects
			continue
		}
		own.key, own.commitment, own.response = row(item.PublicKey), row(item.Signature), row(item.Signature[32:])
		if isDigest {
			own.digest = [digestBytes]byte(item.Message)
		} else {
			w.jobs = append(w.jobs, hashJob{own.commitment[:], own.key[:], item.Message, &own.digest})
		}
	}
	w.hashPublic(q.domain)
	return copies
}

// pick takes the verdicts under one rule. For each pack in turn, a kernel gives a word a lane for every rule.
func (k *kernels) pick(rule Rule, verdicts []uint64, valid []bool) {
	for first := 0; first < len(valid); first += k.lanes {
		words := verdicts[first*rules+int(rule-1)*k.lanes:]
		for lane := range min(k.lanes, len(valid)-first) {
			valid[first+lane] = isSet(words[lane])
		}
	}
}

// A split is a proposal for the half method.
type split [2]row

const (
	mostAlone     = 2  // so few signatures are done sooner one after another than as a pack
	heldTogether  = 32 // items that are copied and hashed at a time
	packsInOneRun = 2  // Go cannot interrupt a kernel, so each call must be short
)

func ordinaryRoute(w *workspace, q question, valid []bool) {
	start, inPacks := w.used, len(valid)
	if w.verdictsHalfAlone != nil {
		inPacks -= w.alone(few{0, mostAlone}, len(valid))
	}
	for done := 0; done < inPacks; done += heldTogether {
		count := min(inPacks-done, heldTogether)
		w.judgePacks(q.rule, w.hold(q, done, count), valid[done:][:count])
		w.rewind(start)
	}
	for done := inPacks; done < len(valid); done++ {
		item, splits, verdicts := w.hold(q, done, 1), take[split](w, w.lanes), take[uint64](w, rules*w.lanes)
		w.proposeSplits(w.top, ref(splits), ref(item), 1)
		w.verdictsHalfAlone(w.top, ref(verdicts), ref(item), ref(splits))
		w.pick(q.rule, verdicts, valid[done:][:1])
		w.rewind(start)
	}
}

func (w *workspace) judgePacks(rule Rule, items []held, valid []bool) {
	step := packsInOneRun * w.lanes
	splits, verdicts := ref(take[split](w, step)), take[uint64](w, rules*step)
	for done := 0; done < len(valid); done += step {
		these, count := ref(items[done:]), min(len(valid)-done, step)
		switch packs := w.packs(count); {
		case w.verdictsHalf == nil:
			w.verdicts(w.top, ref(verdicts), these, packs)
		case packs == 2 && w.verdictsHalfInPairs != nil:
			w.proposeSplitsInPairs(w.top, splits, these, 1)
			w.verdictsHalfInPairs(w.top, ref(verdicts), these, splits, 1)
		default:
			w.proposeSplits(w.top, splits, these, packs)
			w.verdictsHalf(w.top, ref(verdicts), these, splits, packs)
		}
		w.pick(rule, verdicts, valid[done:][:count])
	}
}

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
