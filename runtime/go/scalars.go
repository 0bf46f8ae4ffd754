// SPDX-License-Identifier: MIT OR Apache-2.0

package edlanes

const invertedPacks = 32 // that share one inversion

func onRows(kernel packs2) func(d *desk) {
	return func(d *desk) { d.note(kernel(d.top, ref(d.rows), ref(d.rows[d.second:]), d.packCount)) }
}

func onScalars(a, b []row, kernel packs2) ([]row, error) {
	out, _, err := onPairs(a, b, 0, onRows(kernel))
	return out, err
}

// ScalarsReduce gives each little-endian number modulo the group's order.
// It and the other functions on scalars take any bytes, give results below that order, and take constant time.
func ScalarsReduce(wide [][64]byte) [][32]byte {
	out, _, _ := onDesks(inputs{count: len(wide), second: asRows(wide)}, 0, onRows(chosen.reduceScalars))
	return out
}

// ScalarsAdd gives each a[i] + b[i].
func ScalarsAdd(a, b [][32]byte) ([][32]byte, error) { return onScalars(a, b, chosen.addScalars) }

// ScalarsSub gives each a[i] - b[i].
func ScalarsSub(a, b [][32]byte) ([][32]byte, error) { return onScalars(a, b, chosen.subtractScalars) }

// ScalarsMul gives each a[i] * b[i].
func ScalarsMul(a, b [][32]byte) ([][32]byte, error) { return onScalars(a, b, chosen.multiplyScalars) }

// ScalarsNegate gives each -a[i].
func ScalarsNegate(a [][32]byte) [][32]byte {
	out, _, _ := onDesks(inputs{count: len(a), second: a}, 0, onRows(chosen.subtractScalars))
	return out
}

// ScalarsInvert gives each 1/a[i]. A multiple of the order is not valid, and gives zeros and ErrInvalid.
func ScalarsInvert(a [][32]byte) (out [][32]byte, valid []bool, err error) {
	out, valid = make([]row, len(a)), make([]bool, len(a))
	withSecrets(func(w *workspace) {
		size := w.whole(min(len(a), invertedPacks*w.lanes))
		scalars, earlier, isZero := take[row](w, size), take[row](w, size), take[uint64](w, size)
		for done := 0; done < len(a); done += size {
			count := min(len(a)-done, size)
			fill(scalars, a[done:])
			w.note(w.invertScalars(w.top, ref(isZero), ref(scalars), ref(earlier), w.packs(count)))
			for i := range count {
				give(&out[done+i], &scalars[i], maskOf(^isZero[i]), 0)
				valid[done+i] = !isSet(isZero[i])
			}
		}
	})
	return out, valid, summary(valid)
}
