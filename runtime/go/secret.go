// SPDX-License-Identifier: MIT OR Apache-2.0

package edlanes

import "errors"

var errFault = errors.New("edlanes: a result failed its own check, as only faulty hardware should make it")

// withSecrets runs a task, and then wipes its workspace and the vector registers.
func withSecrets(task func(w *workspace)) {
	if fixTiming != nil {
		defer fixTiming()()
	}
	w := newWorkspace(chosen)
	w.lowest = uintptr(w.top)
	task(w)
	clear(w.stack[len(w.stack)-int(uintptr(w.top)-w.lowest):])
	clear(w.memory[:w.mostUsed])
	for _, memory := range w.outgrown {
		clear(memory)
	}
	if w.wipeRegisters != nil {
		w.wipeRegisters(w.top)
	}
	w.release()
}

// A multiplication leaves its result as an entry's point. That of the base point takes both rows as a digest.
type entry struct{ scalar, point row }

func (e *entry) asDigest() *[64]byte { return (*[64]byte)(pointer(e)) }

// A multiplication is a kernel for packs, and its counterpart for one item.
type multiplication struct {
	inPacks   packs2
	mostPacks int // that share one inversion. Go cannot interrupt a call
	alone     kernel3
	mostAlone few
}

// multiply takes the first entries, whose last pack must be there too.
func (w *workspace) multiply(how multiplication, entries []entry, count int) error {
	defer w.rewind(w.used)
	inPacks := count - w.alone(how.mostAlone, count)
	packs := w.packs(inPacks)
	pending := ref(take[byte](w, min(packs, how.mostPacks)*w.pendingBytes))
	for done := 0; done < packs; done += how.mostPacks {
		w.note(how.inPacks(w.top, ref(entries[done*w.lanes:]), pending, min(packs-done, how.mostPacks)))
	}
	results, right := take[entry](w, w.lanes), take[uint64](w, w.lanes)
	for i := inPacks; i < count; i++ {
		w.note(how.alone(w.top, ref(results), ref(right), ref(entries[i:])))
		if !isSet(right[0]) {
			return errFault
		}
		copy(entries[i:], results[:1])
	}
	return nil
}

func clamp(scalar *row) {
	scalar[0] &= 0xf8
	scalar[31] = scalar[31]&0x3f | 0x40
}
