#include "neon_arm64.h"

#define A R5
#define A_STEP R6
#define ROW1 R7 // offsets from A
#define ROW2 R8
#define ROW3 R9
#define B_FIRST R10 // the tile's vectors of b
#define B_SECOND R11
#define B_LAST R12
#define B_STEP R13
#define B_LIMIT R14 // the last address at which b holds a whole vector
#define LAST R15 // the number of vectors, less one
#define ROWS R19
#define COLS R20
#define DEPTH R21
#define STEPS R22
#define TOTALS R23 // on the stack: 4 rows of 96 bytes, then a spare vector

// NEON has no masks, so the last vector is read whole wherever b reaches that
// far. The sums of its surplus lanes are never used.
#define LOAD_LAST(low, high) CMP B_LIMIT, B_LAST; BHI endOfB; FLDPQ (B_LAST), (low, high)

#define ONE_VECTOR(sum, a) FMLA(sum, 0, a); FMLA(sum+1, 1, a)
#define TWO_VECTORS(sum, a) ONE_VECTOR(sum, a); FMLA(sum+2, 2, a); FMLA(sum+3, 3, a)
#define THREE_VECTORS(sum, a) TWO_VECTORS(sum, a); FMLA(sum+4, 4, a); FMLA(sum+5, 5, a)

#define STEP(VECTORS) \
	FMOV (A), F6; VECTORS(8, 6);        \
	FMOV (A)(ROW1), F7; VECTORS(14, 7); \
	FMOV (A)(ROW2), F6; VECTORS(20, 6); \
	FMOV (A)(ROW3), F7; VECTORS(26, 7); \
	ADD  A_STEP, A;                     \
	ADD  B_STEP, B_LAST;                \
	SUBS $1, STEPS

// EACH_FOUR passes the sums in fours: the number of the first, and their names.
#define EACH_FOUR(DO) \
	DO(8, V8, V9, V10, V11);    \
	DO(12, V12, V13, V14, V15); \
	DO(16, V16, V17, V18, V19); \
	DO(20, V20, V21, V22, V23); \
	DO(24, V24, V25, V26, V27); \
	DO(28, V28, V29, V30, V31)

#define ZERO_FOUR(n, p, q, r, s) ZERO(p, q, r, s)
#define STORE_FOUR(n, p, q, r, s) VST1.P [p.B16, q.B16, r.B16, s.B16], 64(R0)
#define ADD_FOUR(n, p, q, r, s) \
	VLD1.P 64(R0), [V0.B16, V1.B16, V2.B16, V3.B16]; \
	FADD_S(n, n, 0); FADD_S(n+1, n+1, 1); FADD_S(n+2, n+2, 2); FADD_S(n+3, n+3, 3)

#define ZERO_SUMS EACH_FOUR(ZERO_FOUR)
#define STORE_SUMS MOVD TOTALS, R0; EACH_FOUR(STORE_FOUR)
#define ADD_TOTALS MOVD TOTALS, R0; EACH_FOUR(ADD_FOUR)

#define SHIFT 3
#define FMOV FMOVD
#define FMLA(d, n, m) FMLA_D(d, n, m)
#define LOAD_FOUR(p) LOAD_DOUBLES(p)
#define LOAD_ONE(p) FMOVD.P 8(p), F0

TEXT ·neonF64Tile(SB), 0, $432-144
#include "tile_arm64.h"

#undef SHIFT
#undef FMOV
#undef FMLA
#undef LOAD_FOUR
#undef LOAD_ONE

#define SHIFT 2
#define FMOV FMOVS
#define FMLA(d, n, m) FMLA_S(d, n, m)
#define LOAD_FOUR(p) LOAD_SINGLES(p)
#define LOAD_ONE(p) FMOVS.P 4(p), F0; FCVTSD F0, F0

// Short runs of steps are summed apart, which rounds less than one long sum.
#define RUN_STEPS 32

TEXT ·neonF32Tile(SB), 0, $432-144
#include "tile_arm64.h"
