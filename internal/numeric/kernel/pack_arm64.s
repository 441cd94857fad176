#include "textflag.h"

// NEXT_ROW points next at row i, or at the last row if there are only R3 ≤ i.
#define NEXT_ROW(i, previous, next) ADD R2, previous, next; CMP $i, R3; CSEL GT, next, previous, next

TEXT ·neonF32PackRows(SB), NOSPLIT, $0-72
	MOVD panel_base+0(FP), R0
	MOVD from_base+24(FP), R4
	MOVD stride+48(FP), R2
	MOVD count+56(FP), R3
	MOVD depth+64(FP), R1
	LSL  $2, R2
	NEXT_ROW(1, R4, R5)
	NEXT_ROW(2, R5, R6)
	NEXT_ROW(3, R6, R7)
	NEXT_ROW(4, R7, R8)
	NEXT_ROW(5, R8, R9)
	NEXT_ROW(6, R9, R10)
	NEXT_ROW(7, R10, R11)

	// Zipping rows four apart, then storing four ways interleaved, transposes eight.
#define ZIP(upper, lower, early, late) \
	FMOVQ.P 16(upper), F8;          \
	FMOVQ.P 16(lower), F9;          \
	VZIP1   V9.S4, V8.S4, early.S4; \
	VZIP2   V9.S4, V8.S4, late.S4

fourSteps:
	ZIP(R4, R8, V0, V4)
	ZIP(R5, R9, V1, V5)
	ZIP(R6, R10, V2, V6)
	ZIP(R7, R11, V3, V7)
	VST4.P [V0.S4, V1.S4, V2.S4, V3.S4], 64(R0)
	VST4.P [V4.S4, V5.S4, V6.S4, V7.S4], 64(R0)
	SUBS   $4, R1
	BGT    fourSteps
	RET

TEXT ·neonF64PackRows(SB), NOSPLIT, $0-72
	MOVD panel_base+0(FP), R0
	MOVD from_base+24(FP), R4
	MOVD stride+48(FP), R2
	MOVD count+56(FP), R3
	MOVD depth+64(FP), R1
	LSL  $3, R2
	NEXT_ROW(1, R4, R5)
	NEXT_ROW(2, R5, R6)
	NEXT_ROW(3, R6, R7)

twoSteps:
	FMOVQ.P 16(R4), F0
	FMOVQ.P 16(R5), F1
	FMOVQ.P 16(R6), F2
	FMOVQ.P 16(R7), F3
	VST4.P  [V0.D2, V1.D2, V2.D2, V3.D2], 64(R0)
	SUBS    $2, R1
	BGT     twoSteps
	RET

TEXT ·neonCopyVectors(SB), NOSPLIT, $0-64
	MOVD panel_base+0(FP), R0
	MOVD from_base+24(FP), R1
	MOVD stride+48(FP), R2
	MOVD depth+56(FP), R3

step:
	FLDPQ   (R1), (F0, F1)
	FSTPQ.P (F0, F1), 32(R0)
	ADD     R2, R1
	SUBS    $1, R3
	BGT     step
	RET
