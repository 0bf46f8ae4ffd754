// Package adapter has the few names that CometBFT takes from curve25519-voi for Ed25519.
package adapter

import (
	"crypto/ed25519"
	"io"

	"github.com/cometbft/cometbft/crypto/lanes"
)

type (
	PublicKey  = ed25519.PublicKey
	PrivateKey = ed25519.PrivateKey
	Options    struct{ Verify lanes.Rule }
)

const VerifyOptionsZIP_215 = lanes.ZIP215

var GenerateKey, NewKeyFromSeed = ed25519.GenerateKey, ed25519.NewKeyFromSeed

// Sign panics at a key of the wrong length, as crypto/ed25519 does.
func Sign(key PrivateKey, message []byte) []byte {
	signatures, err := lanes.SignEach([][]byte{key.Seed()}, [][]byte{message})
	if err != nil {
		panic(err)
	}
	return signatures[0]
}

// Verifier caches no keys.
type Verifier struct{}

func NewLRUCache(size int) int { return size }
func NewVerifier(int) Verifier { return Verifier{} }

func (Verifier) VerifyWithOptions(key PublicKey, message, signature []byte, opts *Options) bool {
	return lanes.Verify(opts.Verify, key, message, signature)
}

func (Verifier) AddWithOptions(batch *BatchVerifier, key PublicKey, message, signature []byte, _ *Options) {
	batch.items.Add(key, message, signature)
}

type BatchVerifier struct{ items *lanes.BatchVerifier }

func NewBatchVerifier() *BatchVerifier { return &BatchVerifier{lanes.NewBatchVerifier(lanes.ZIP215)} }

func (b *BatchVerifier) Verify(io.Reader) (bool, []bool) { return b.items.Verify() }
