// SPDX-License-Identifier: MIT OR Apache-2.0

package edlanes

import (
	"sync"
	"unsafe"
)

const alignment = 64

// A workspace is all the memory of one call. It lies on the heap, so a goroutine's stack stays small.
type workspace struct {
	*kernels
	stack []byte  // for the frames of the kernels in assembly
	top   pointer // its end

	memory   []byte   // what take deals out
	used     int      // how much of that is taken. A function gives memory back with rewind
	mostUsed int      // since the call began
	outgrown [][]byte // earlier values of memory

	lowest uintptr // the lowest address in stack that has held secrets
	hashing
}

// hashing has the pointers that the hash needs, which the collector must see.
type hashing struct {
	jobs   []hashJob
	blocks [mostLanes]*byte
}

// A hashJob is for the SHA-512 of first, second and body in turn. The digest may lie where those do.
type hashJob struct {
	first, second, body []byte
	digest              *[64]byte
}

var workspaces sync.Pool

// aligned has spare bytes behind it, so that a pointer to its end does not point to another object.
func aligned(size int) []byte {
	memory := make([]byte, size+2*alignment)
	skip := int(-uintptr(ref(memory)) % alignment)
	return memory[skip : skip+size : skip+size]
}

func newWorkspace(k *kernels) *workspace {
	if w, _ := workspaces.Get().(*workspace); w != nil && w.kernels == k {
		return w
	}
	stack := aligned(k.stackBytes)
	return &workspace{kernels: k, stack: stack, top: unsafe.Add(ref(stack), len(stack))}
}

func (w *workspace) release() {
	w.used, w.mostUsed, w.outgrown = 0, 0, nil
	workspaces.Put(w)
}

// take gives aligned memory for a type without pointers. It holds whatever an earlier call left there.
func take[T any](w *workspace, count int) []T {
	var element T
	start := w.used
	w.used += (count*int(unsafe.Sizeof(element)) + alignment - 1) &^ (alignment - 1)
	w.mostUsed = max(w.mostUsed, w.used)
	if w.used >= len(w.memory) {
		w.outgrown = append(w.outgrown, w.memory)
		w.memory = aligned(w.used + w.used/2 + alignment)
	}
	return unsafe.Slice((*T)(pointer(&w.memory[start])), count)
}

func takeZeros[T any](w *workspace, count int) []T {
	elements := take[T](w, count)
	clear(elements)
	return elements
}

func (w *workspace) rewind(used int) { w.used = used }

// note records how deep a kernel that has seen secrets went into the stack, so that the wipe reaches as far.
func (w *workspace) note(lowest uintptr) { w.lowest = min(w.lowest, lowest) }

// fill copies the numbers to the start of the rows, and sets the other rows to zeros.
func fill(rows, numbers []row) { clear(rows[copy(rows, numbers):]) }
