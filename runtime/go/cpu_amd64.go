// SPDX-License-Identifier: MIT OR Apache-2.0

//go:build gc && !purego

package edlanes

import "runtime"

func cpuid(leaf, subleaf uint32) (eax, ebx, ecx, edx uint32)
func xcr0() uint32
func swapMXCSR(state uint32) (old uint32)

func init() {
	features := vectorFeatures()
	for _, backend := range assembled {
		if backend.features&^features == 0 {
			chosen = backend
		}
	}
	if chosen != &fallback && timingDependsOnMXCSR() {
		fixTiming = setMXCSRForFixedTime
	}
}

func featureIf(bits uint32, bit, feature int) int { return int((bits>>bit)&1) * feature }

// vectorFeatures gives those that the CPU has and the operating system allows.
func vectorFeatures() int {
	const osxsaveAndAVX, savesYMM, savesZMM = (1 << 27) | (1 << 28), 0x06, 0xe6
	highestLeaf, _, _, _ := cpuid(0, 0)
	_, _, leaf1, _ := cpuid(1, 0)
	if highestLeaf < 7 || leaf1&osxsaveAndAVX != osxsaveAndAVX || xcr0()&savesYMM != savesYMM {
		return 0
	}
	highestSubleaf, leaf7, _, _ := cpuid(7, 0)
	features := featureIf(leaf7, 5, hasAVX2) | featureIf(leaf1, 12, hasFMA)
	if highestSubleaf >= 1 {
		subleaf1, _, _, _ := cpuid(7, 1)
		features |= featureIf(subleaf1, 23, hasAVXIFMA)
	}
	// On macOS, signal handlers have corrupted the mask registers of AVX-512.
	if xcr0()&savesZMM != savesZMM || runtime.GOOS == "darwin" || runtime.GOOS == "ios" {
		return features
	}
	features |= featureIf(leaf7, 16, hasAVX512F) | featureIf(leaf7, 17, hasAVX512DQ) | featureIf(leaf7, 21, hasAVX512IFMA)
	return features | featureIf(leaf7, 30, hasAVX512BW) | featureIf(leaf7, 31, hasAVX512VL)
}

// Intel's CPUs count as affected unless they say that they are not. The CPU must have leaf 7.
func timingDependsOnMXCSR() bool {
	const intel, isImmune = 0x756e6547, 1 << 5
	_, vendor, _, _ := cpuid(0, 0)
	highestSubleaf, _, _, _ := cpuid(7, 0)
	_, _, _, subleaf2 := cpuid(7, 2)
	return vendor == intel && (highestSubleaf < 2 || subleaf2&isImmune == 0)
}

// The value differs from Go's own only in its sticky flags.
func setMXCSRForFixedTime() (undo func()) {
	runtime.LockOSThread()
	old := swapMXCSR(0x1fbf)
	return func() {
		swapMXCSR(old)
		runtime.UnlockOSThread()
	}
}
