// SPDX-License-Identifier: MIT OR Apache-2.0

//go:build gc && !purego

#include "textflag.h"

// func cpuid(leaf, subleaf uint32) (eax, ebx, ecx, edx uint32)
TEXT ·cpuid(SB), NOSPLIT, $0-24
	MOVL leaf+0(FP), AX
	MOVL subleaf+4(FP), CX
	CPUID
	MOVL AX, eax+8(FP)
	MOVL BX, ebx+12(FP)
	MOVL CX, ecx+16(FP)
	MOVL DX, edx+20(FP)
	RET

// func xcr0() uint32
TEXT ·xcr0(SB), NOSPLIT, $0-4
	XORL CX, CX
	XGETBV
	MOVL AX, ret+0(FP)
	RET

// func swapMXCSR(state uint32) (old uint32)
// Intel asks for a fence between each change of that register and the code on secrets.
TEXT ·swapMXCSR(SB), NOSPLIT, $0-12
	LFENCE
	STMXCSR old+8(FP)
	LDMXCSR state+0(FP)
	LFENCE
	RET
