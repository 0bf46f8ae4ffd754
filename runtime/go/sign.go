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

const signedPacks = 16 // that share one inversion

// PublicKeys gives the public key of each seed of 32 bytes.
func PublicKeys(seeds [][]byte) (keys []PublicKey, err error) {
	if err := checkSeeds(seeds, len(seeds)); err != nil {
		return nil, err
	}
	keys = slicesOf[PublicKey](len(seeds), ed25519.PublicKeySize)
	if chosen.baseMultiples == nil {
		for i, seed := range seeds {
			private := standardKey(seed)
			copy(keys[i], private[32:])
			clear(private)
		}
		return keys, nil
	}
	return keys, inBatches(len(seeds), func(w *workspace, first, end int) error {
		expanded, err := w.expand(seeds[first:end])
		for i := range expanded {
			copy(keys[first+i], expanded[i].point[:])
		}
		return err
	})
}

// SignEach signs each message with its own seed of 32 bytes.
func SignEach(seeds, messages [][]byte) ([][]byte, error) {
	return SignEachWithOptions(seeds, messages, nil)
}

// SignEachWithOptions is SignEach for Ed25519ctx and Ed25519ph.
func SignEachWithOptions(seeds, messages [][]byte, opts *Options) ([][]byte, error) {
	v, err := variantFor(messages, opts)
	if err == nil {
		err = checkSeeds(seeds, len(messages))
	}
	if err != nil {
		return nil, err
	}
	if chosen.signPack == nil {
		return v.signByStandardLibrary(messages, func(i int) PrivateKey { return standardKey(seeds[i]) })
	}
	signatures := slicesOf[[]byte](len(messages), ed25519.SignatureSize)
	return signatures, inBatches(len(messages), func(w *workspace, first, end int) error {
		keys, err := w.expand(seeds[first:end])
		if err != nil {
			return err
		}
		return w.sign(v, keys, messages[first:end], signatures[first:end])
	})
}

func checkSeeds(seeds [][]byte, count int) error {
	if len(seeds) != count {
		return fmt.Errorf("%w: %d seeds for %d messages", ErrLength, len(seeds), count)
	}
	for i, seed := range seeds {
		if len(seed) != ed25519.SeedSize {
			return fmt.Errorf("%w: seed %d must have 32 bytes, as from PrivateKey.Seed", ErrLength, i)
		}
	}
	return nil
}

func variantFor(messages [][]byte, opts crypto.SignerOpts) (variant, error) {
	v, err := variantOf(opts)
	for i, message := range messages {
		if err == nil && v.isPrehashed && len(message) != digestBytes {
			err = fmt.Errorf("%w: under Ed25519ph, message %d must be the 64 bytes of its SHA-512", ErrLength, i)
		}
	}
	return v, err
}

func slicesOf[T ~[]byte](count, size int) []T {
	parts, joined := make([]T, count), make([]byte, count*size)
	for i := range parts {
		parts[i], joined = joined[:size:size], joined[size:]
	}
	return parts
}

func inBatches(count int, task func(w *workspace, first, end int) error) (err error) {
	withSecrets(func(w *workspace) {
		for size, first := signedPacks*w.lanes, 0; first < count && err == nil; first += size {
			err = task(w, first, min(first+size, count))
			w.rewind(0)
		}
	})
	return err
}

// An expandedKey has the secret scalar and the public key as its entry, and the prefix that nonces are hashed with.
type expandedKey struct {
	entry
	prefix row
}

func (w *workspace) multiplyBase(entries []entry, count int) error {
	return w.multiply(multiplication{w.baseMultiples, signedPacks, w.baseMultiplesAlone, w.fewBaseMultiples}, entries, count)
}

// expand reads each seed once.
func (w *workspace) expand(seeds [][]byte) ([]expandedKey, error) {
	keys, entries := take[expandedKey](w, len(seeds)), takeZeros[entry](w, w.whole(len(seeds)))
	for i, seed := range seeds {
		w.jobs = append(w.jobs, hashJob{first: seed, digest: entries[i].asDigest()})
	}
	w.hashSecrets(nil)
	for i := range keys {
		keys[i].prefix, entries[i].point = entries[i].point, row{}
		clamp(&entries[i].scalar)
	}
	err := w.multiplyBase(entries, len(keys))
	for i := range keys {
		keys[i].entry = entries[i]
	}
	return keys, err
}

// sign takes a key for each message, or one for all.
//
// If a message changed between its two hashes, one nonce could end up in two signatures, and those give the key away.
// So both hashes read a copy.
func (w *workspace) sign(v variant, keys []expandedKey, messages, signatures [][]byte) error {
	count, domain := len(messages), v.domain()
	keyOf := func(i int) *expandedKey { return &keys[min(i, len(keys)-1)] }
	copies := slices.Concat(messages...)
	nonces, challenges := takeZeros[entry](w, w.whole(count)), takeZeros[entry](w, w.whole(count))
	hashAll := func(jobFor func(i int) hashJob, hash func(domain []byte)) {
		for i, rest := 0, copies; i < count; i++ {
			job := jobFor(i)
			job.body, rest = rest[:len(messages[i])], rest[len(messages[i]):]
			w.jobs = append(w.jobs, job)
		}
		hash(domain)
	}
	hashAll(func(i int) hashJob { return hashJob{first: keyOf(i).prefix[:], digest: nonces[i].asDigest()} }, w.hashSecrets)
	if err := w.multiplyBase(nonces, count); err != nil {
		return err
	}
	hashAll(func(i int) hashJob {
		return hashJob{first: nonces[i].point[:], second: keyOf(i).point[:], digest: challenges[i].asDigest()}
	}, w.hashPublic)
	pack, made := take[entry](w, w.lanes), take[[ed25519.SignatureSize]byte](w, w.lanes)
	for first := 0; first < count; first += w.lanes {
		for lane := range pack {
			pack[lane] = keyOf(first + lane).entry
		}
		w.note(w.signPack(w.top, ref(made), ref(challenges[first:]), ref(pack), ref(nonces[first:])))
		for lane := range min(w.lanes, count-first) {
			copy(signatures[first+lane], made[lane][:])
		}
	}
	return nil
}

// crypto/ed25519 reads a seed twice, and a message too. So for the same reason, it gets private copies.
func standardKey(seed []byte) PrivateKey {
	seed = slices.Clone(seed)
	defer clear(seed)
	return ed25519.NewKeyFromSeed(seed)
}

// signByStandardLibrary serves the backends in Go, which could not wipe their stacks. It wipes each key that it is given.
func (v variant) signByStandardLibrary(messages [][]byte, keyFor func(i int) PrivateKey) (signatures [][]byte, err error) {
	opts := &Options{Context: v.context}
	if v.isPrehashed {
		opts.Hash = crypto.SHA512
	}
	signatures = make([][]byte, len(messages))
	for i, message := range messages {
		private := keyFor(i)
		signatures[i], err = private.Sign(nil, slices.Clone(message), opts)
		clear(private)
		if err != nil {
			return nil, err
		}
	}
	return signatures, nil
}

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
