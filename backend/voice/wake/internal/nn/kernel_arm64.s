#include "textflag.h"

#define LOAD(p, a, b, c, d, e, f) ADD $48, p, R13; VLD1 (p), [a.S4, b.S4, c.S4]; VLD1 (R13), [d.S4, e.S4, f.S4]
#define STORE(p, a, b, c, d, e, f) ADD $48, p, R13; VST1 [a.S4, b.S4, c.S4], (p); VST1 [d.S4, e.S4, f.S4], (R13)
#define SUM(x, a, b, c, d, e, f) \
	VLD1R (x), [V30.S4]; ADD R6<<2, x; \
	VFMLA V24.S4, V30.S4, a.S4; VFMLA V25.S4, V30.S4, b.S4; VFMLA V26.S4, V30.S4, c.S4; \
	VFMLA V27.S4, V30.S4, d.S4; VFMLA V28.S4, V30.S4, e.S4; VFMLA V29.S4, V30.S4, f.S4

// The sums stay in V0 to V23, and V24 to V29 hold a row of w.
// func tile(dst, x, w *float32, k, dstRow, xRow, xCol, wRow int)
TEXT ·tile(SB), NOSPLIT, $0-64
	MOVD dst+0(FP), R0
	MOVD x+8(FP), R1
	MOVD w+16(FP), R2
	MOVD k+24(FP), R3
	MOVD dstRow+32(FP), R4
	MOVD xRow+40(FP), R5
	MOVD xCol+48(FP), R6
	MOVD wRow+56(FP), R7
	ADD  R4<<2, R0, R8
	ADD  R4<<2, R8, R9
	ADD  R4<<2, R9, R4
	ADD  R5<<2, R1, R10
	ADD  R5<<2, R10, R11
	ADD  R5<<2, R11, R12
	LOAD(R0, V0, V1, V2, V3, V4, V5)
	LOAD(R8, V6, V7, V8, V9, V10, V11)
	LOAD(R9, V12, V13, V14, V15, V16, V17)
	LOAD(R4, V18, V19, V20, V21, V22, V23)

next:
	LOAD(R2, V24, V25, V26, V27, V28, V29)
	SUM(R1, V0, V1, V2, V3, V4, V5)
	SUM(R10, V6, V7, V8, V9, V10, V11)
	SUM(R11, V12, V13, V14, V15, V16, V17)
	SUM(R12, V18, V19, V20, V21, V22, V23)
	ADD  R7<<2, R2
	SUBS $1, R3
	BNE  next

	STORE(R0, V0, V1, V2, V3, V4, V5)
	STORE(R8, V6, V7, V8, V9, V10, V11)
	STORE(R9, V12, V13, V14, V15, V16, V17)
	STORE(R4, V18, V19, V20, V21, V22, V23)
	RET
