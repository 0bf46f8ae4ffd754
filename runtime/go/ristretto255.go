// SPDX-License-Identifier: MIT OR Apache-2.0

package edlanes

// Ristretto255 is the group of RFC 9496.
var Ristretto255 = Group{func(k *kernels) encoding { return encoding{k.readRistretto, k.writeRistretto, nil} }}

// Ristretto255FromUniform derives an element from each string of uniform bytes, such as a SHA-512 digest.
func Ristretto255FromUniform(strings [][64]byte) [][32]byte {
	out, _, _ := onDesks(inputs{count: len(strings), second: asRows(strings)}, 0, func(d *desk) {
		d.note(d.deriveElements(d.top, ref(d.results), ref(d.rows[d.second:]), d.packCount))
		Ristretto255.write(d, d.packCount)
	})
	return out
}
