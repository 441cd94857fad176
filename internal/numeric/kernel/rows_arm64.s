#include "textflag.h"
#include "neon_arm64.h"

TEXT ·neonAddDots(SB), NOSPLIT, $0-80
	MOVD dots_base+0(FP), R0
	MOVD dots_len+8(FP), R1
	MOVD rows_base+24(FP), R2
	MOVD stride+48(FP), R3

row:
	MOVD R2, R4
	MOVD x_base+56(FP), R5
	MOVD x_len+64(FP), R6
	ZERO(V8, V9, V10, V11)

eight:
	VLD1.P 64(R4), [V0.D2, V1.D2, V2.D2, V3.D2]
	VLD1.P 64(R5), [V4.D2, V5.D2, V6.D2, V7.D2]
	VFMLA  V0.D2, V4.D2, V8.D2
	VFMLA  V1.D2, V5.D2, V9.D2
	VFMLA  V2.D2, V6.D2, V10.D2
	VFMLA  V3.D2, V7.D2, V11.D2
	SUBS   $8, R6
	BGT    eight

	FADD_D(8, 8, 9)
	FADD_D(10, 10, 11)
	FADD_D(8, 8, 10)
	FADDP_D(8, 8, 8)
	FMOVD   (R0), F0
	FADDD   F8, F0
	FMOVD.P F0, 8(R0)
	ADD     R3<<3, R2
	SUBS    $1, R1
	BGT     row
	RET

// Eight values of y stay in registers during a pass down the rows.
TEXT ·neonSubtractRows(SB), NOSPLIT, $0-104
	MOVD  y_base+0(FP), R0
	MOVD  y_len+8(FP), R1
	MOVD  step+56(FP), R2
	MOVD  rows_base+64(FP), R3
	MOVD  stride+88(FP), R4
	FMOVD scale+96(FP), F9
	VDUP  V9.D[0], V9.D2
	LSL   $3, R2
	LSL   $3, R4

eight:
	VLD1 (R0), [V0.D2, V1.D2, V2.D2, V3.D2]
	MOVD count+24(FP), R5
	MOVD weights_base+32(FP), R6
	MOVD R3, R7

row:
	VLD1R.P (R6)(R2), [V8.D2]
	VLD1.P  (R7)(R4), [V4.D2, V5.D2, V6.D2, V7.D2]
	VFMLS   V4.D2, V8.D2, V0.D2
	VFMLS   V5.D2, V8.D2, V1.D2
	VFMLS   V6.D2, V8.D2, V2.D2
	VFMLS   V7.D2, V8.D2, V3.D2
	SUBS    $1, R5
	BGT     row

	FMUL_D(0, 0, 9)
	FMUL_D(1, 1, 9)
	FMUL_D(2, 2, 9)
	FMUL_D(3, 3, 9)
	VST1.P [V0.D2, V1.D2, V2.D2, V3.D2], 64(R0)
	ADD    $64, R3
	SUBS   $8, R1
	BGT    eight
	RET

// BAND_ROW uses four values of a row twice: in its dot product with x, which
// is in V0 and V1, and as their mirror image, added to y in V2 and V3.
#define BAND_ROW(weight, sum) \
	VLD1.P (R5)(R2), [V4.D2, V5.D2]; \
	VFMLA  V4.D2, V0.D2, sum.D2;     \
	VFMLA  V5.D2, V1.D2, sum.D2;     \
	VFMLA  V4.D2, weight.D2, V2.D2;  \
	VFMLA  V5.D2, weight.D2, V3.D2

TEXT ·neonBandBeforeDiagonal(SB), NOSPLIT, $0-80
	MOVD    y_base+0(FP), R0
	MOVD    rows_base+24(FP), R1
	MOVD    stride+48(FP), R2
	MOVD    x_base+56(FP), R3
	MOVD    x_len+64(FP), R4
	LSL     $3, R2
	ADD     R4<<3, R3, R5
	VLD4R.P 32(R5), [V8.D2, V9.D2, V10.D2, V11.D2]
	VLD4R   (R5), [V12.D2, V13.D2, V14.D2, V15.D2]
	ZERO(V16, V17, V18, V19)
	ZERO(V20, V21, V22, V23)

four:
	FLDPQ.P 32(R3), (F0, F1)
	FLDPQ   (R0), (F2, F3)
	MOVD    R1, R5
	BAND_ROW(V8, V16)
	BAND_ROW(V9, V17)
	BAND_ROW(V10, V18)
	BAND_ROW(V11, V19)
	BAND_ROW(V12, V20)
	BAND_ROW(V13, V21)
	BAND_ROW(V14, V22)
	BAND_ROW(V15, V23)
	FSTPQ.P (F2, F3), 32(R0)
	ADD     $32, R1
	SUBS    $4, R4
	BGT     four

	VLD1 (R0), [V0.D2, V1.D2, V2.D2, V3.D2]
	FADDP_D(4, 16, 17); FADD_D(0, 0, 4)
	FADDP_D(5, 18, 19); FADD_D(1, 1, 5)
	FADDP_D(6, 20, 21); FADD_D(2, 2, 6)
	FADDP_D(7, 22, 23); FADD_D(3, 3, 7)
	VST1 [V0.D2, V1.D2, V2.D2, V3.D2], (R0)
	RET
