// Usage: changing KEY SIGNATURE OTHER_SIGNATURE, in hex and for an empty message
//
// Signs and verifies while another goroutine changes the inputs, and panics at a wrong result. Neither signature is
// valid, but the hash of the first fits the equation of the second.
package main

import (
	"bytes"
	"crypto/ed25519"
	"encoding/hex"
	"os"
	"slices"
	"sync/atomic"

	"lanes"
)

// Makes 1,000 calls on bytes that keep going from `one` to `other` and back.
func whileChanging(one, other []byte, call func(changing []byte)) {
	changing, stopped := slices.Clone(one), make(chan bool)
	var stop atomic.Bool
	go func() {
		for turn := 0; !stop.Load(); turn++ {
			copy(changing, [][]byte{one, other}[turn%2])
		}
		close(stopped)
	}()
	for range 1000 {
		call(changing)
	}
	stop.Store(true)
	<-stopped
}

func requireEither(signatures [][]byte, err error, one, other []byte) {
	if err != nil {
		panic(err)
	}
	for _, signature := range signatures {
		if !bytes.Equal(signature, one) && !bytes.Equal(signature, other) {
			panic("a signature is right for neither input")
		}
	}
}

func signChangingMessages(length int) {
	private := ed25519.NewKeyFromSeed(make([]byte, 32))
	signer, _ := lanes.NewSigner(private)
	one, other := make([]byte, length), append(make([]byte, length-1), 1)
	ofOne, ofOther := ed25519.Sign(private, one), ed25519.Sign(private, other)
	whileChanging(one, other, func(message []byte) {
		for _, messages := range [][][]byte{{message}, {message, message}} {
			signatures, err := signer.SignMany(messages, nil)
			requireEither(signatures, err, ofOne, ofOther)
		}
		signatures, err := lanes.SignEach([][]byte{private.Seed()}, [][]byte{message})
		requireEither(signatures, err, ofOne, ofOther)
	})
}

func signWithAChangingSeed() {
	one, other := make([]byte, 32), append(make([]byte, 31), 1)
	ofOne, ofOther := ed25519.Sign(ed25519.NewKeyFromSeed(one), nil), ed25519.Sign(ed25519.NewKeyFromSeed(other), nil)
	whileChanging(one, other, func(seed []byte) {
		signatures, err := lanes.SignEach([][]byte{seed}, [][]byte{nil})
		requireEither(signatures, err, ofOne, ofOther)
	})
}

func main() {
	signChangingMessages(32)
	signChangingMessages(2000)
	signWithAChangingSeed()
	key, _ := hex.DecodeString(os.Args[1])
	one, _ := hex.DecodeString(os.Args[2])
	other, _ := hex.DecodeString(os.Args[3])
	whileChanging(one, other, func(signature []byte) {
		stream, _ := lanes.NewStream(key, signature, nil)
		if stream.Verify(lanes.Strict) || lanes.Verify(lanes.Strict, key, nil, signature) {
			panic("a signature was read twice")
		}
	})
}
