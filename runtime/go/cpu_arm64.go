// SPDX-License-Identifier: MIT OR Apache-2.0

//go:build gc && !purego

package edlanes

import (
	"encoding/binary"
	"os"
	"runtime"
)

func readMIDR() uint64

// The vectors are chosen on the cores where they are known to beat 64-bit products in general registers.
func init() {
	const arm, apple = 0x41, 0x61
	const cortexA76, neoverseN1, neoverseV1, neoverseV2 = 0xd0b, 0xd0c, 0xd40, 0xd4f
	var maker, part uint64
	if runtime.GOOS == "darwin" || runtime.GOOS == "ios" {
		maker = apple
	} else if kernelAnswersForMIDR() {
		midr := readMIDR()
		maker, part = (midr>>24)&0xff, (midr>>4)&0xfff
	}
	hasSlowProducts := maker == arm && (part == cortexA76 || part == neoverseN1)
	hasFastVectors := maker == apple || (maker == arm && (part == neoverseV1 || part == neoverseV2))
	if hasSlowProducts || hasFastVectors || fallback.name != "portable64" {
		chosen, isPackSlowerThanOne = assembled[0], !hasSlowProducts
	}
}

// Linux says so by HWCAP_CPUID in its auxiliary vector. Without that, the instruction would be fatal.
func kernelAnswersForMIDR() bool {
	const hwcap, cpuid, pairBytes = 16, 1 << 11, 16
	if runtime.GOOS != "linux" && runtime.GOOS != "android" {
		return false
	}
	pairs, _ := os.ReadFile("/proc/self/auxv")
	for ; len(pairs) >= pairBytes; pairs = pairs[pairBytes:] {
		if binary.LittleEndian.Uint64(pairs) == hwcap {
			return binary.LittleEndian.Uint64(pairs[8:])&cpuid != 0
		}
	}
	return false
}
