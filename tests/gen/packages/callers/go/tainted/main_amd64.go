// Computes on secrets that Valgrind's Memcheck takes for undefined, so that it reports each branch and address that
// depends on one. It must report the branch in plantedLeak.
package main

import (
	"unsafe"

	"lanes"
)

const makeUndefined = 'M'<<24 | 'C'<<16 | 1

var (
	secrets [3][32]byte
	wide    [3][64]byte
)

func askMemcheck(request *[6]uintptr)

//go:noinline
func plantedLeak() {
	if secrets[0][0] == 1 {
		println()
	}
}

func main() {
	askMemcheck(&[6]uintptr{makeUndefined, uintptr(unsafe.Pointer(&secrets)), unsafe.Sizeof(secrets)})
	askMemcheck(&[6]uintptr{makeUndefined, uintptr(unsafe.Pointer(&wide)), unsafe.Sizeof(wide)})
	plantedLeak()
	for _, group := range []lanes.Group{lanes.Edwards25519, lanes.Ristretto255} {
		points, _, _ := group.MulBase(secrets[:])
		group.Mul(secrets[:], points)
		group.Add(points, points)
		group.Multiscalar(secrets[:], points)
	}
	lanes.Ristretto255FromUniform(wide[:])
	lanes.ScalarsMul(lanes.ScalarsReduce(wide[:]), secrets[:])
	lanes.ScalarsInvert(lanes.ScalarsNegate(secrets[:]))
}
