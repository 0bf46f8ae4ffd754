#include "textflag.h"

// Memcheck takes these rotations and the exchange for a request, whose words AX points to.
TEXT ·askMemcheck(SB), NOSPLIT, $0-8
	MOVQ request+0(FP), AX
	ROLQ $3, DI
	ROLQ $13, DI
	ROLQ $61, DI
	ROLQ $51, DI
	BYTE $0x48; BYTE $0x87; BYTE $0xdb // XCHGQ BX, BX
	RET
