// The body of a tileFunc, which tile_arm64.s includes once for each precision.
//
// V0 to V5 hold a step of b, V6 and V7 take turns to hold a value of a, and V8
// to V31 hold the sums, six for each of four rows.

	MOVD a_base+64(FP), A
	MOVD aRow+88(FP), R0
	MOVD aStep+96(FP), A_STEP
	MOVD b_base+104(FP), B_FIRST
	MOVD b_len+112(FP), R1
	MOVD bGroup+128(FP), R2
	MOVD bStep+136(FP), B_STEP
	MOVD rows+32(FP), ROWS
	MOVD cols+40(FP), COLS
	MOVD depth+48(FP), DEPTH
	LSL  $SHIFT, A_STEP
	LSL  $SHIFT, B_STEP
	ADD  $16, RSP, TOTALS

	// Rows past the last one repeat it.
	LSL  $SHIFT, R0
	CMP  $1, ROWS
	CSEL GT, R0, ZR, ROW1
	ADD  R0, ROW1, ROW2
	CMP  $2, ROWS
	CSEL GT, ROW2, ROW1, ROW2
	ADD  R0, ROW2, ROW3
	CMP  $3, ROWS
	CSEL GT, ROW3, ROW2, ROW3

	SUB $1, COLS, LAST
	LSR $(5-SHIFT), LAST
	MUL LAST, R2, R0
	ADD R0<<SHIFT, B_FIRST, B_LAST
	ADD R2<<SHIFT, B_FIRST, B_SECOND
	ADD R1<<SHIFT, B_FIRST, B_LIMIT
	SUB $32, B_LIMIT

	ZERO_SUMS

#ifdef RUN_STEPS
	STORE_SUMS

run:
	MOVD $RUN_STEPS, STEPS
	CMP  STEPS, DEPTH
	CSEL LT, DEPTH, STEPS, STEPS
#else
	MOVD DEPTH, STEPS
#endif
	CBZ  LAST, one
	TBNZ $0, LAST, two

three:
	LOAD_LAST(F4, F5)

threeLoaded:
	FLDPQ (B_FIRST), (F0, F1)
	FLDPQ (B_SECOND), (F2, F3)
	ADD   B_STEP, B_FIRST
	ADD   B_STEP, B_SECOND
	STEP(THREE_VECTORS)
	BNE   three
	B     summed

two:
	LOAD_LAST(F2, F3)

twoLoaded:
	FLDPQ (B_FIRST), (F0, F1)
	ADD   B_STEP, B_FIRST
	STEP(TWO_VECTORS)
	BNE   two
	B     summed

one:
	LOAD_LAST(F0, F1)

oneLoaded:
	STEP(ONE_VECTOR)
	BNE one

summed:
#ifdef RUN_STEPS
	ADD_TOTALS
	STORE_SUMS
	ZERO_SUMS
	SUBS $RUN_STEPS, DEPTH
	BGT  run
#else
	STORE_SUMS
#endif

	// Add alpha times the totals to c. Both loops fuse, so they round alike.
	MOVD  c_base+0(FP), R3
	MOVD  cRow+24(FP), R4
	FMOVD alpha+56(FP), F4

row:
	MOVD TOTALS, R0
	MOVD R3, R1
	SUBS $4, COLS, R2
	BLT  rest

fourColumns:
	LOAD_FOUR(R0)
	FLDPQ   (R1), (F2, F3)
	FMLA_D(2, 0, 4)
	FMLA_D(3, 1, 4)
	FSTPQ.P (F2, F3), 32(R1)
	SUBS    $4, R2
	BGE     fourColumns

rest:
	ANDS $3, COLS, R2
	BEQ  nextRow

column:
	LOAD_ONE(R0)
	FMOVD   (R1), F2
	FMADDD  F4, F2, F0, F2
	FMOVD.P F2, 8(R1)
	SUBS    $1, R2
	BNE     column

nextRow:
	ADD  $96, TOTALS
	ADD  R4<<3, R3
	SUBS $1, ROWS
	BNE  row
	RET

	// The last vector would cross the end of b: load it from a copy of what
	// there is, into every place. The vectors before it then overwrite theirs.
endOfB:
	MOVD B_LAST, R0
	ADD  $32, B_LIMIT, R1
	ADD  $384, TOTALS, R2

copyWord:
	MOVWU.P 4(R0), R3
	MOVW.P  R3, 4(R2)
	CMP     R1, R0
	BLO     copyWord
	FLDPQ   384(TOTALS), (F0, F1)
	FLDPQ   384(TOTALS), (F2, F3)
	FLDPQ   384(TOTALS), (F4, F5)
	CBZ     LAST, oneLoaded
	TBNZ    $0, LAST, twoLoaded
	B       threeLoaded
