// SPDX-License-Identifier: MIT OR Apache-2.0

package edlanes

import (
	"crypto"
	"crypto/ed25519"
	"errors"
	"fmt"
	"io"
	"slices"
	"unsafe"
)

// Signer is a crypto.Signer with a key that is expanded once. It runs in constant time.
// Printing, logging or encoding it shows no secret, wherever it lies in a value. Its copies share one key.
type Signer struct {
	// A *secretKey. fmt cannot call Format on an unexported field, and prints what reflection finds there.
	// This is a pointer that reflection cannot follow.
	secret unsafe.Pointer
}

type secretKey struct {
	private  [ed25519.PrivateKeySize]byte
	expanded [1]expandedKey // only for a backend in assembly
	isReady  bool
}

var _ crypto.Signer = (*Signer)(nil)

func (s *Signer) key() *secretKey {
	if s.secret == nil {
		return new(secretKey)
	}
	return (*secretKey)(s.secret)
}

// NewSigner copies the key. It refuses one whose second half is not the public key of its first.
func NewSigner(privateKey PrivateKey) (*Signer, error) {
	if len(privateKey) != ed25519.PrivateKeySize {
		return nil, fmt.Errorf("%w: a private key has 64 bytes; ed25519.NewKeyFromSeed makes one of a seed", ErrLength)
	}
	key := &secretKey{isReady: true}
	s := &Signer{unsafe.Pointer(key)}
	copy(key.private[:], privateKey)
	public, err := key.expand()
	if err == nil && !slices.Equal(public, key.private[32:]) {
		err = errors.New("edlanes: the private key's second half is not its public key")
	}
	if err != nil {
		s.Wipe()
		return nil, err
	}
	return s, nil
}

func (k *secretKey) expand() (public []byte, err error) {
	seeds := [][]byte{k.private[:32]}
	if chosen.baseMultiples == nil {
		keys, err := PublicKeys(seeds)
		return keys[0], err
	}
	withSecrets(func(w *workspace) {
		var keys []expandedKey
		keys, err = w.expand(seeds)
		copy(k.expanded[:], keys)
	})
	return k.expanded[0].point[:], err
}

// Public gives its PublicKey.
func (s *Signer) Public() crypto.PublicKey { return PublicKey(slices.Clone(s.key().private[32:])) }

// Sign gives the same signature as PrivateKey.Sign, and likewise reads nothing from rand.
func (s *Signer) Sign(rand io.Reader, message []byte, opts crypto.SignerOpts) ([]byte, error) {
	signatures, err := s.SignMany([][]byte{message}, opts)
	if err != nil {
		return nil, err
	}
	return signatures[0], nil
}

// SignMany signs each message, several at a time. The options may be nil. It copies each message, so if one changes
// during the call, its signature is the right one for the bytes that were read.
func (s *Signer) SignMany(messages [][]byte, opts crypto.SignerOpts) ([][]byte, error) {
	v, err := variantFor(messages, opts)
	if err != nil {
		return nil, err
	}
	key := s.key()
	if !key.isReady {
		return nil, errors.New("edlanes: the signer is wiped, or NewSigner did not make it")
	}
	if chosen.signPack == nil {
		return v.signByStandardLibrary(messages, func(int) PrivateKey { return slices.Clone(key.private[:]) })
	}
	signatures := slicesOf[[]byte](len(messages), ed25519.SignatureSize)
	return signatures, inBatches(len(messages), func(w *workspace, first, end int) error {
		return w.sign(v, key.expanded[:], messages[first:end], signatures[first:end])
	})
}

// Wipe sets the key to zeros, after which signing gives an error. No other call may be under way.
// With a backend in Go, it cannot reach the copies that crypto/ed25519 makes while it signs.
func (s *Signer) Wipe() {
	*s.key() = secretKey{}
	s.secret = nil
}

// Format prints the public key.
func (s Signer) Format(out fmt.State, _ rune) { fmt.Fprintf(out, "Signer(%x)", s.key().private[32:]) }
