// SPDX-License-Identifier: MIT OR Apache-2.0

package edlanes

import "unsafe"

// A row is a point or a scalar. A pack is a row for each lane, and a kernel takes whole packs.
type row = [32]byte

const mostLanes = 8

// What a backend needs of the CPU.
const (
	hasAVX2 = 1 << iota
	hasFMA
	hasAVXIFMA
	hasAVX512F
	hasAVX512DQ
	hasAVX512BW
	hasAVX512VL
	hasAVX512IFMA
	hasASIMD
)

// few is the most items that are done sooner one after another than as a pack: as a whole call, and after full packs.
type few struct{ whole, tail int }

// A kernel takes the top of a stack for its frames, and gives the lowest address of that which it has used.
type (
	kernel1       = func(top, a pointer) uintptr
	kernel2       = func(top, a, b pointer) uintptr
	kernel3       = func(top, a, b, c pointer) uintptr
	kernel4       = func(top, a, b, c, d pointer) uintptr
	packs2        = func(top, a, b pointer, packs int) uintptr
	packs3        = func(top, a, b, c pointer, packs int) uintptr
	packs4        = func(top, a, b, c, d pointer, packs int) uintptr
	packs5        = func(top, a, b, c, d, e pointer, packs int) uintptr
	wipingKernel  = func(top pointer) uintptr
	summingKernel = func(top, sum, keyTerms, terms pointer, keyPacks, packs int) uintptr
	bucketsKernel = func(top, sum, buckets, keyTerms, terms pointer, keyPacks, packs int) uintptr
)

// kernels is one backend. A kernel that the bundle lacks is nil, and manifest.json has the contract of each other.
// A size is that of a kernel's parameter, for one pack.
type kernels struct {
	name            string
	lanes, features int

	stackBytes, pendingBytes, waitingBytes, keyTablesBytes, keyScratchBytes int
	decodedBytes, pointBytes, sumBytes, bucketsBytes                        int
	strausTermBytes, bucketTermBytes, secretTermBytes                       int

	fewBaseMultiples, fewLadderMultiples, fewLadderKeys, fewVerdictsKnown few

	hashBlocks kernel2

	proposeSplits, proposeSplitsInPairs, verdicts packs2
	verdictsHalf, verdictsHalfInPairs             packs3
	verdictsHalfAlone                             kernel3
	differences                                   packs5

	buildKeys, verdictsKnownAlone kernel4
	verdictsKnown                 packs4

	openSum, clearBuckets                                          kernel1
	strausFinish, bucketFinish, baseTerm, endBucketPass            kernel2
	decodePairs, decodeFours                                       packs2
	makeStrausTerms, makeBucketTerms, fillSomeBuckets, findPlace   packs3
	admitItems, testTorsion                                        packs4
	weighForStraus, weighForBuckets, weighByPlace, verdictsDecoded packs5
	combineByStraus                                                summingKernel
	combineByBuckets, combineByPlace                               bucketsKernel

	wipeRegisters                                             wipingKernel
	baseMultiples, ladderMultiples, ladderKeys                packs2
	baseMultiplesAlone, ladderMultiplesAlone, ladderKeysAlone kernel3
	signPack                                                  kernel4

	checkScalars, reduceScalars, addScalars, subtractScalars, multiplyScalars packs2
	invertScalars                                                             packs3

	readEdwards, readRistretto, addPoints, subtractPoints, multiplyPoints     packs3
	writeEdwards, writeRistretto, validatePoints, convertKeys, deriveElements packs2
	makeSecretTerms, sumBucketTerms                                           packs3
	basePoints, sumSecretTerms, sumStrausTerms                                packs2
	basePointsAlone, foldLanes, foldBuckets                                   kernel2
}

// chosen is the fastest backend that this CPU has.
var chosen = &fallback

// isPackSlowerThanOne is set where the standard library does a lone key exchange sooner than the chosen backend.
var isPackSlowerThanOne bool

// fixTiming is set where the time of a multiplication may depend on the state of the thread. It gives its own undoing.
var fixTiming func() (undo func())

func (k *kernels) packs(count int) int { return (count + k.lanes - 1) / k.lanes }

// whole rounds a count of items up to whole packs.
func (k *kernels) whole(count int) int { return k.packs(count) * k.lanes }

// alone says how many of the last items are done sooner one after another than as a pack.
func (k *kernels) alone(most few, count int) int {
	if count <= most.whole {
		return count
	}
	if tail := count % k.lanes; tail <= most.tail {
		return tail
	}
	return 0
}

func ref[T any](elements []T) pointer { return pointer(unsafe.SliceData(elements)) }

// A kernel gives a truth value as the top bit of a word.
func isSet(word uint64) bool { return int64(word) < 0 }
