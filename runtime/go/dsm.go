// SPDX-License-Identifier: MIT OR Apache-2.0

package edlanes

const differencePacks = 4 // that share one inversion. Go cannot interrupt a call

// DSMMany gives s[i]*B - h[i]*points[i], in variable time. Where a scalar is not below the group's order, or the point
// is off the curve, the item is not valid, its result is zeros and the error is ErrInvalid.
func DSMMany(s, h, points [][32]byte) (out [][32]byte, valid []bool, err error) {
	if len(s) != len(h) || len(s) != len(points) {
		return nil, nil, ErrLength
	}
	w := newWorkspace(chosen)
	defer w.release()
	out, valid = make([]row, len(s)), make([]bool, len(s))
	size := differencePacks * w.lanes
	sRows, hRows, results := take[row](w, size), take[row](w, size), take[row](w, size)
	good, pending := take[uint64](w, size), take[byte](w, differencePacks*w.pendingBytes)
	for done := 0; done < len(s); done += size {
		count := min(len(s)-done, size)
		fill(sRows, s[done:])
		fill(hRows, h[done:])
		fill(results, points[done:])
		w.differences(w.top, ref(results), ref(good), ref(pending), ref(sRows), ref(hRows), w.packs(count))
		for i := range count {
			if valid[done+i] = isSet(good[i]); valid[done+i] {
				out[done+i] = results[i]
			}
		}
	}
	return out, valid, summary(valid)
}
