// SPDX-License-Identifier: MIT OR Apache-2.0

package edlanes

// Edwards25519 has the points of the curve, as RFC 8032 encodes them.
var Edwards25519 = Group{func(k *kernels) encoding { return encoding{k.readEdwards, k.writeEdwards, k.validatePoints} }}

// X25519FromPublicKeys gives the X25519 public key of each Ed25519 key that Edwards25519.IsValid accepts.
// Any other gives zeros, which X25519 refuses.
func X25519FromPublicKeys(publicKeys [][32]byte) (out [][32]byte, valid []bool, err error) {
	return onDesks(inputs{count: len(publicKeys), second: publicKeys}, 0, func(d *desk) {
		Edwards25519.validate(d)
		d.note(d.convertKeys(d.top, ref(d.rows), ref(d.rows[d.second:]), d.packCount))
	})
}

// X25519FromSeeds gives the clamped X25519 scalar of each Ed25519 seed.
func X25519FromSeeds(seeds [][32]byte) [][32]byte {
	out, _, _ := onDesks(inputs{count: len(seeds), first: seeds}, 0, func(d *desk) {
		defer d.rewind(d.used)
		digests := take[entry](d.workspace, d.count)
		for i := range digests {
			d.jobs = append(d.jobs, hashJob{first: d.rows[i][:], digest: digests[i].asDigest()})
		}
		d.hashSecrets(nil)
		for i := range digests {
			d.rows[i] = digests[i].scalar
			clamp(&d.rows[i])
		}
	})
	return out
}
