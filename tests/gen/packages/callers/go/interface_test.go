package main

import (
	"bytes"
	"crypto"
	"crypto/ed25519"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"testing"

	"lanes"
)

var (
	seed    = []byte("0123456789abcdefghijklmnopqrstuv")
	private = ed25519.NewKeyFromSeed(seed)
	public  = private.Public().(ed25519.PublicKey)
	good    = lanes.Item{PublicKey: public, Message: seed, Signature: ed25519.Sign(private, seed)}
)

func require(t *testing.T, condition bool) {
	t.Helper()
	if !condition {
		t.Error("that does not hold")
	}
}

func failure[T any](_ T, err error) error { return err }

func TestAWrongLengthSpoilsOnlyItsOwnItem(t *testing.T) {
	items := []lanes.Item{good, {}, good, good, good}
	items[2].PublicKey, items[3].Signature = public[:31], append(good.Signature, 0)
	set := must(lanes.NewKeySet([]lanes.PublicKey{public}))
	for _, call := range []func(lanes.Rule, []lanes.Item) ([]bool, error){
		lanes.VerifyMany, lanes.VerifyCombined, set.VerifyMany, batch, gather,
	} {
		valid, err := call(lanes.ZIP215, items)
		require(t, err == lanes.ErrInvalid && slices.Equal(valid, []bool{true, false, false, false, true}))
		valid, err = call(0, items)
		require(t, err != nil && !slices.Contains(valid, true))
	}
}

func TestMisuseIsAnError(t *testing.T) {
	one := make([]row, 1)
	for _, err := range []error{
		failure(lanes.VerifyDigests(lanes.Strict, []lanes.Item{good})),
		failure(lanes.NewKeySet([]lanes.PublicKey{public[1:]})),
		failure(lanes.NewStream(public, nil, nil)),
		failure(lanes.NewSigner(seed)),
		failure(lanes.PublicKeys([][]byte{private})),
		failure(lanes.SignEach([][]byte{seed}, nil)),
		failure(lanes.X25519Many(one, nil)),
		failure(lanes.ScalarsMul(nil, one)),
		failure(lanes.Ristretto255.Multiscalar(one, nil)),
	} {
		require(t, errors.Is(err, lanes.ErrLength))
	}
	signer := must(lanes.NewSigner(private))
	require(t, failure(signer.Sign(nil, seed, crypto.SHA256)) != nil)
	require(t, failure(signer.Sign(nil, seed, crypto.SHA512)) != nil)
	require(t, failure(signer.Sign(nil, seed, &lanes.Options{Context: strings.Repeat("x", 256)})) != nil)
	require(t, failure(lanes.NewSigner(slices.Concat(seed, seed))) != nil)
}

func TestAWipedSignerFailsAndAClosedSetStillVerifies(t *testing.T) {
	signer, set := must(lanes.NewSigner(private)), must(lanes.NewKeySet([]lanes.PublicKey{public}))
	copied := *signer
	signer.Wipe()
	require(t, failure(signer.Sign(nil, seed, nil)) != nil && failure(copied.Sign(nil, seed, nil)) != nil)
	require(t, set.Close() == nil && failure(set.VerifyMany(lanes.Strict, []lanes.Item{good})) == nil)
}

func TestNoFormatShowsTheSeed(t *testing.T) {
	signer := must(lanes.NewSigner(private))
	holder := struct {
		Pointer, pointer *lanes.Signer
		Value, value     lanes.Signer
	}{signer, signer, *signer, *signer}
	var log bytes.Buffer
	for _, verb := range strings.Fields("%v %+v %#v %s %x %d %q") {
		fmt.Fprintf(&log, verb, holder)
	}
	slog.New(slog.NewTextHandler(&log, nil)).Info("", "holder", holder)
	log.Write(must(json.Marshal(holder)))
	for _, form := range []string{"01234567", "48 49 50 51", "3031323334", "0x30, 0x31, 0x32", "48,49,50,51"} {
		require(t, !strings.Contains(log.String(), form))
	}
}
