// Answers the requests of tests/harness/driver.py, as programs/driver.c does, through a bundled module.
package main

import (
	"bufio"
	"bytes"
	"crypto"
	"crypto/ed25519"
	"crypto/sha512"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"sync"

	"lanes"
)

type row = [32]byte

const prehashed, givenPrehashed = 2, 3 // schemes

var keys *lanes.KeySet

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func split[T row | [64]byte](data []byte) []T {
	var element T
	elements := make([]T, len(data)/len(element))
	for i := range elements {
		elements[i] = T(data[i*len(element):])
	}
	return elements
}

func pieces(data []byte) (each [][]byte) {
	for _, piece := range split[row](data) {
		each = append(each, piece[:])
	}
	return each
}

func join(rows []row, valid []bool, err error) (out []byte, _ error) {
	for _, each := range rows {
		out = append(out, each[:]...)
	}
	for _, each := range valid {
		out = append(out, map[bool]byte{true: 1}[each])
	}
	return out, err
}

func verdicts(valid []bool, err error) ([]byte, error) { return join(nil, valid, err) }
func rows(results []row, err error) ([]byte, error)    { return join(results, nil, err) }
func sum(result row, err error) ([]byte, error)        { return result[:], err }
func flat(each [][]byte, err error) ([]byte, error)    { return slices.Concat(each...), err }

func status(isValid bool) error {
	if isValid {
		return nil
	}
	return lanes.ErrInvalid
}

// A variant is a scheme and a context. Go takes a message of Ed25519ph only as its hash.
func variant(fields [][]byte) (opts *lanes.Options, text func([]byte) []byte) {
	opts, scheme := &lanes.Options{Context: string(fields[1])}, fields[0][0]
	if scheme == prehashed || scheme == givenPrehashed {
		opts.Hash = crypto.SHA512
	}
	return opts, func(message []byte) []byte {
		if digest := sha512.Sum512(message); scheme == prehashed {
			return digest[:]
		}
		return message
	}
}

func gather(rule lanes.Rule, items []lanes.Item) ([]bool, error) {
	gatherer, valid := lanes.NewGatherer(rule), make([]bool, len(items))
	var callers sync.WaitGroup
	for i, item := range items {
		callers.Add(1)
		go func() {
			defer callers.Done()
			valid[i] = gatherer.Verify(item.PublicKey, item.Message, item.Signature)
		}()
	}
	callers.Wait()
	return valid, status(!slices.Contains(valid, false))
}

func batch(rule lanes.Rule, items []lanes.Item) ([]bool, error) {
	verifier := lanes.NewBatchVerifier(rule)
	for _, item := range items {
		message := slices.Clone(item.Message)
		verifier.Add(item.PublicKey, message, item.Signature)
		clear(message)
	}
	all, valid := verifier.Verify()
	return valid, status(all)
}

func verify(entry string, arguments [][]byte, unwritten []byte) ([]byte, error) {
	rule := lanes.Rule(arguments[0][0])
	opts, text := variant(arguments[1:])
	var items []lanes.Item
	for rest := arguments[3:]; len(rest) > 0; rest = rest[3:] {
		items = append(items, lanes.Item{PublicKey: rest[0], Signature: rest[1], Message: text(rest[2])})
	}
	switch entry {
	case "digests":
		return verdicts(lanes.VerifyDigests(rule, items))
	case "combined_digests":
		return verdicts(lanes.VerifyCombinedDigests(rule, items))
	case "known_digests":
		return verdicts(keys.VerifyDigests(rule, items))
	case "many":
		return verdicts(lanes.VerifyManyWithOptions(rule, items, opts))
	case "combined":
		return verdicts(lanes.VerifyCombinedWithOptions(rule, items, opts))
	case "known":
		return verdicts(keys.VerifyManyWithOptions(rule, items, opts))
	case "batch":
		return verdicts(batch(rule, items))
	case "gatherer":
		return verdicts(gather(rule, items))
	}
	return unwritten, lanes.VerifyWithOptions(rule, items[0].PublicKey, items[0].Message, items[0].Signature, opts)
}

func stream(arguments [][]byte) ([]byte, error) {
	opts, _ := variant(arguments[1:])
	verifier, prehash := must(lanes.NewStream(arguments[3], arguments[4], opts)), sha512.New()
	for _, piece := range arguments[5:] {
		must(io.MultiWriter(verifier, prehash).Write(piece))
	}
	return prehash.Sum(nil), status(verifier.Verify(lanes.Rule(arguments[0][0])))
}

func sign(entry string, seeds []byte, messages [][]byte, opts *lanes.Options) (out []byte, err error) {
	if entry == "sign_each" {
		return flat(lanes.SignEachWithOptions(pieces(seeds), messages, opts))
	}
	signer := must(lanes.NewSigner(ed25519.NewKeyFromSeed(seeds)))
	if entry == "sign_many" {
		return flat(signer.SignMany(messages, opts))
	}
	for _, message := range messages {
		out = append(out, must(signer.Sign(nil, message, opts))...)
	}
	return out, nil
}

func onGroup(group lanes.Group, name string, a, b []row) ([]byte, error) {
	switch name {
	case "is_valid":
		return verdicts(group.IsValid(a))
	case "add":
		return join(group.Add(a, b))
	case "sub":
		return join(group.Sub(a, b))
	case "mul":
		return join(group.Mul(a, b))
	case "mul_base":
		return join(group.MulBase(a))
	case "multiscalar":
		return sum(group.Multiscalar(a, b))
	}
	return sum(group.MultiscalarVartime(a, b))
}

func onColumns(operation string, columns [][]byte) ([]byte, error) {
	a, b := split[row](columns[0]), split[row](columns[len(columns)-1])
	switch operation {
	case "public_keys":
		var out []byte
		for _, key := range must(lanes.PublicKeys(pieces(columns[0]))) {
			out = append(out, key...)
		}
		return out, nil
	case "x25519_many":
		return rows(lanes.X25519Many(a, b))
	case "x25519_public_keys":
		return rows(lanes.X25519PublicKeys(a))
	case "ristretto255.from_uniform":
		return rows(lanes.Ristretto255FromUniform(split[[64]byte](columns[0])), nil)
	case "edwards25519.x25519_from_public_keys":
		return join(lanes.X25519FromPublicKeys(a))
	case "edwards25519.x25519_from_seeds":
		return rows(lanes.X25519FromSeeds(a), nil)
	case "scalars.reduce":
		return rows(lanes.ScalarsReduce(split[[64]byte](columns[0])), nil)
	case "scalars.add":
		return rows(lanes.ScalarsAdd(a, b))
	case "scalars.sub":
		return rows(lanes.ScalarsSub(a, b))
	case "scalars.mul":
		return rows(lanes.ScalarsMul(a, b))
	case "scalars.negate":
		return rows(lanes.ScalarsNegate(a), nil)
	case "scalars.invert":
		return join(lanes.ScalarsInvert(a))
	}
	group, name, _ := strings.Cut(operation, ".")
	groups := map[string]lanes.Group{"edwards25519": lanes.Edwards25519, "ristretto255": lanes.Ristretto255}
	return onGroup(groups[group], name, a, b)
}

func onSecrets(method string, arguments [][]byte) ([]byte, error) {
	entry, hasVariant := strings.CutSuffix(method, "_variant")
	switch {
	case hasVariant:
		opts, text := variant(arguments[1:])
		for i, message := range arguments[3:] {
			arguments[3+i] = text(message)
		}
		return sign(entry, arguments[0], arguments[3:], opts)
	case strings.HasPrefix(entry, "sign"):
		return sign(entry, arguments[0], arguments[1:], nil)
	}
	return onColumns(method, arguments)
}

// Two commands give 1 where all is well, which is the status of ErrInvalid.
func answer(command, backend, method string, unwritten []byte, arguments [][]byte) ([]byte, error) {
	switch command {
	case "force_backend":
		return nil, status(lanes.Backend() != backend)
	case "keyset_new":
		var publicKeys []lanes.PublicKey
		for _, key := range pieces(arguments[0]) {
			publicKeys = append(publicKeys, key)
		}
		keys = must(lanes.NewKeySet(publicKeys))
		return nil, lanes.ErrInvalid
	case "verify_variant":
		return verify(method, arguments, unwritten)
	case "pieces":
		return stream(arguments)
	case "dsm_many":
		return join(lanes.DSMMany(split[row](arguments[0]), split[row](arguments[1]), split[row](arguments[2])))
	}
	return onSecrets(method, arguments)
}

func main() {
	input, output := bytes.NewBuffer(must(io.ReadAll(os.Stdin))), bufio.NewWriter(os.Stdout)
	number := func() int { return int(binary.LittleEndian.Uint32(input.Next(4))) }
	for input.Len() > 0 {
		fields := make([][]byte, number())
		for i := range fields {
			length, _ := number(), number()
			fields[i] = slices.Clone(input.Next(length))
		}
		name := func(i int) string { return strings.TrimSuffix(string(fields[i]), "\x00") }
		out, err := answer(name(0), name(1), name(2), fields[3], fields[4:])
		if err != nil && !errors.Is(err, lanes.ErrInvalid) {
			panic(err)
		}
		statusAndStack := [8]byte{map[bool]byte{true: 1}[err != nil]}
		must(output.Write(append(statusAndStack[:], out...)))
	}
	must(0, output.Flush())
}
