// SPDX-License-Identifier: MIT OR Apache-2.0

// Package edlanes computes Ed25519 with one signature in each SIMD lane, so it is fastest with many items a call.
// It needs no cgo. Off amd64 and arm64, and with the tag purego, it gives the same results from code in Go.
// Everything is safe for concurrent use, unless it says otherwise.
package edlanes

import (
	"errors"
	"slices"
)

// The errors that are worth telling apart.
var (
	ErrInvalid = errors.New("edlanes: an item is not valid")
	ErrLength  = errors.New("edlanes: slices that go together differ in length, or a key or digest has the wrong size")
)

// Backend names the backend in use, such as "avx2". The names of those in Go start with "portable".
func Backend() string { return chosen.name }

// summary is the one place that branches on verdicts, which may follow from secrets.
//
//go:noinline
func summary(valid []bool) error {
	if slices.Contains(valid, false) {
		return ErrInvalid
	}
	return nil
}
