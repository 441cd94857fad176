#include "textflag.h"
#include "neon_arm64.h"

// STREAM is the body of a centreFunc. It runs FOUR on each four values of x,
// with x − mean in V0 and V1 and the mean in V2 and V3. FOUR advances out, R0.
#define STREAM(size, LOAD, FOUR) \
	MOVD out_base+0(FP), R0;                 \
	MOVD x_base+24(FP), R1;                  \
	MOVD x_len+32(FP), R2;                   \
	MOVD ahead_base+48(FP), R3;              \
	MOVD mean_base+72(FP), R4;               \
eight:                                       \
	PRFM (R3), PLDL2KEEP;                    \
	ADD  $(8*size), R3;                      \
	LOAD(R1); SUBTRACT_MEAN; FOUR;           \
	LOAD(R1); SUBTRACT_MEAN; FOUR;           \
	SUBS $8, R2;                             \
	BGT  eight;                              \
	RET

#define SUBTRACT_MEAN FLDPQ.P 32(R4), (F2, F3); FSUB_D(0, 0, 2); FSUB_D(1, 1, 3)

// Only NaN differs from itself.
#define ZERO_WHERE_NAN \
	FCMEQ_D(2, 2, 2); VAND V2.B16, V0.B16, V0.B16; \
	FCMEQ_D(3, 3, 3); VAND V3.B16, V1.B16, V1.B16

#define TO_SINGLES ZERO_WHERE_NAN; STORE_SINGLES(R0)
#define TO_DOUBLES ZERO_WHERE_NAN; STORE_DOUBLES(R0)
#define TO_SUMS FLDPQ (R0), (F2, F3); FADD_D(0, 0, 2); FADD_D(1, 1, 3); STORE_DOUBLES(R0)

TEXT ·neonF32AddOffsets(SB), NOSPLIT, $0-96
	STREAM(4, LOAD_SINGLES, TO_SUMS)

TEXT ·neonF64AddOffsets(SB), NOSPLIT, $0-96
	STREAM(8, LOAD_DOUBLES, TO_SUMS)

TEXT ·neonF32CentreF32(SB), NOSPLIT, $0-96
	STREAM(4, LOAD_SINGLES, TO_SINGLES)

TEXT ·neonF32CentreF64(SB), NOSPLIT, $0-96
	STREAM(8, LOAD_DOUBLES, TO_SINGLES)

TEXT ·neonF64CentreF32(SB), NOSPLIT, $0-96
	STREAM(4, LOAD_SINGLES, TO_DOUBLES)

TEXT ·neonF64CentreF64(SB), NOSPLIT, $0-96
	STREAM(8, LOAD_DOUBLES, TO_DOUBLES)
