// SPDX-License-Identifier: MIT OR Apache-2.0

package edlanes

import (
	"crypto"
	"crypto/ed25519"
	"errors"
)

// The key types are those of crypto/ed25519.
type (
	PublicKey  = ed25519.PublicKey
	PrivateKey = ed25519.PrivateKey
)

// Options picks Ed25519ph by a Hash of crypto.SHA512, or else Ed25519ctx by a Context. Under Ed25519ph, each message is
// given as its SHA-512.
type Options = ed25519.Options

const digestBytes = 64

// The zero value of a variant is plain Ed25519.
type variant struct {
	isPrehashed bool
	context     string
}

// Nil stands for plain Ed25519.
func variantOf(opts crypto.SignerOpts) (v variant, err error) {
	options, hasContext := opts.(*Options)
	if opts == nil || hasContext && options == nil {
		return v, nil
	}
	if hasContext {
		v.context = options.Context
	}
	switch hash := opts.HashFunc(); {
	case len(v.context) > 255:
		err = errors.New("edlanes: a context may have at most 255 bytes")
	case hash == crypto.SHA512:
		v.isPrehashed = true
	case hash != 0:
		err = errors.New("edlanes: the hash must be crypto.SHA512 for Ed25519ph, or else 0")
	}
	return v, err
}

// domain is what a signature's hashes start with: dom2 of RFC 8032.
func (v variant) domain() []byte {
	if v == (variant{}) {
		return nil
	}
	flag := byte(0)
	if v.isPrehashed {
		flag = 1
	}
	return append(append([]byte("SigEd25519 no Ed25519 collisions"), flag, byte(len(v.context))), v.context...)
}
