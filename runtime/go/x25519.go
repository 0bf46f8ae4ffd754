// SPDX-License-Identifier: MIT OR Apache-2.0

package edlanes

import (
	"crypto/ecdh"
	"crypto/subtle"
	"errors"
)

const (
	ladderPacks = 8  // that share one inversion
	combPacks   = 16 // likewise, for the base point
)

// X25519Many gives X25519(scalars[i], points[i]) of RFC 7748, in constant time.
// A point of small order gives zeros and ErrInvalid; the other results are still right.
func X25519Many(scalars, points [][32]byte) ([][32]byte, error) {
	if len(scalars) != len(points) {
		return nil, ErrLength
	}
	k := chosen
	return exchange(multiplication{k.ladderMultiples, ladderPacks, k.ladderMultiplesAlone, k.fewLadderMultiples}, scalars, points)
}

// X25519PublicKeys gives X25519(scalars[i], 9).
func X25519PublicKeys(scalars [][32]byte) ([][32]byte, error) {
	return exchange(multiplication{chosen.ladderKeys, combPacks, chosen.ladderKeysAlone, chosen.fewLadderKeys}, scalars, nil)
}

// Nil points stand for the base point.
func exchange(how multiplication, scalars, points []row) (results []row, err error) {
	results = make([]row, len(scalars))
	if how.inPacks == nil || (isPackSlowerThanOne && len(points) == 1) {
		err = exchangeByStandardLibrary(scalars, points, results)
	} else {
		withSecrets(func(w *workspace) { err = w.exchange(how, scalars, points, results) })
	}
	var zeros row
	for i := range results {
		if subtle.ConstantTimeCompare(results[i][:], zeros[:]) == 1 && err == nil {
			err = ErrInvalid
		}
	}
	return results, err
}

func (w *workspace) exchange(how multiplication, scalars, points, results []row) error {
	entries := takeZeros[entry](w, w.whole(min(len(scalars), how.mostPacks*w.lanes)))
	for done := 0; done < len(scalars); done += len(entries) {
		count := min(len(scalars)-done, len(entries))
		for i := range count {
			entries[i].scalar = scalars[done+i]
			clamp(&entries[i].scalar)
			if points != nil {
				entries[i].point = points[done+i]
			}
		}
		if err := w.multiply(how, entries, count); err != nil {
			return err
		}
		for i := range count {
			results[done+i] = entries[i].point
		}
	}
	return nil
}

// exchangeByStandardLibrary serves the backends in Go, which could not wipe their stacks.
func exchangeByStandardLibrary(scalars, points, results []row) error {
	point := row{9}
	for i := range results {
		if points != nil {
			point = points[i]
		}
		private, badScalar := ecdh.X25519().NewPrivateKey(scalars[i][:])
		peer, badPoint := ecdh.X25519().NewPublicKey(point[:])
		if err := errors.Join(badScalar, badPoint); err != nil {
			return err
		}
		secret, _ := private.ECDH(peer) // its only error is for a result of zeros
		copy(results[i][:], secret)
		clear(secret)
	}
	return nil
}
