// Vector instructions that Go's assembler lacks. Operands are register numbers,
// in Arm's order: the destination comes first.

#define ENCODE(opcode, d, n, m) WORD $((opcode) | (m)<<16 | (n)<<5 | (d))

#define FMLA_S(d, n, m) ENCODE(0x4f801000, d, n, m) // fmla vd.4s, vn.4s, vm.s[0]
#define FMLA_D(d, n, m) ENCODE(0x4fc01000, d, n, m) // fmla vd.2d, vn.2d, vm.d[0]
#define FADD_S(d, n, m) ENCODE(0x4e20d400, d, n, m) // fadd vd.4s, vn.4s, vm.4s
#define FADD_D(d, n, m) ENCODE(0x4e60d400, d, n, m) // fadd vd.2d, vn.2d, vm.2d
#define FSUB_D(d, n, m) ENCODE(0x4ee0d400, d, n, m) // fsub vd.2d, vn.2d, vm.2d
#define FMUL_D(d, n, m) ENCODE(0x6e60dc00, d, n, m) // fmul vd.2d, vn.2d, vm.2d
#define FADDP_D(d, n, m) ENCODE(0x6e60d400, d, n, m) // faddp vd.2d, vn.2d, vm.2d
#define FCMEQ_D(d, n, m) ENCODE(0x4e60e400, d, n, m) // fcmeq vd.2d, vn.2d, vm.2d
#define FCVTL(d, n) ENCODE(0x0e617800, d, n, 0) // fcvtl vd.2d, vn.2s
#define FCVTL2(d, n) ENCODE(0x4e617800, d, n, 0) // fcvtl2 vd.2d, vn.4s
#define FCVTN(d, n) ENCODE(0x0e616800, d, n, 0) // fcvtn vd.2s, vn.2d
#define FCVTN2(d, n) ENCODE(0x4e616800, d, n, 0) // fcvtn2 vd.4s, vn.2d

// These move four values to and from V0 and V1, where they are float64, and advance p.
#define LOAD_SINGLES(p) FMOVQ.P 16(p), F0; FCVTL2(1, 0); FCVTL(0, 0)
#define LOAD_DOUBLES(p) FLDPQ.P 32(p), (F0, F1)
#define STORE_SINGLES(p) FCVTN(0, 0); FCVTN2(0, 1); FMOVQ.P F0, 16(p)
#define STORE_DOUBLES(p) FSTPQ.P (F0, F1), 32(p)

#define ZERO(p, q, r, s) VMOVI $0, p.B16; VMOVI $0, q.B16; VMOVI $0, r.B16; VMOVI $0, s.B16
