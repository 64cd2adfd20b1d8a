#include "textflag.h"

#define LOAD(p, a, b, c) VMOVUPS (p), a; VMOVUPS 32(p), b; VMOVUPS 64(p), c
#define STORE(p, a, b, c) VMOVUPS a, (p); VMOVUPS b, 32(p); VMOVUPS c, 64(p)
#define ADD(x, a, b, c) VBROADCASTSS x, Y15; VFMADD231PS Y12, Y15, a; VFMADD231PS Y13, Y15, b; VFMADD231PS Y14, Y15, c

// The sums stay in Y0 to Y11, and Y12 to Y14 hold a row of w.
// func tile(dst, x, w *float32, k, dstRow, xRow, xCol, wRow int)
TEXT ·tile(SB), NOSPLIT, $0-64
	MOVQ dst+0(FP), DI
	MOVQ x+8(FP), SI
	MOVQ w+16(FP), DX
	MOVQ k+24(FP), CX
	MOVQ dstRow+32(FP), AX
	MOVQ xRow+40(FP), BX
	MOVQ xCol+48(FP), R8
	MOVQ wRow+56(FP), R9
	LEAQ (DI)(AX*4), R10
	LEAQ (R10)(AX*4), R11
	LEAQ (R11)(AX*4), R12
	LEAQ (BX)(BX*2), AX
	LOAD(DI, Y0, Y1, Y2)
	LOAD(R10, Y3, Y4, Y5)
	LOAD(R11, Y6, Y7, Y8)
	LOAD(R12, Y9, Y10, Y11)

next:
	LOAD(DX, Y12, Y13, Y14)
	ADD((SI), Y0, Y1, Y2)
	ADD((SI)(BX*4), Y3, Y4, Y5)
	ADD((SI)(BX*8), Y6, Y7, Y8)
	ADD((SI)(AX*4), Y9, Y10, Y11)
	LEAQ (SI)(R8*4), SI
	LEAQ (DX)(R9*4), DX
	DECQ CX
	JNZ  next

	STORE(DI, Y0, Y1, Y2)
	STORE(R10, Y3, Y4, Y5)
	STORE(R11, Y6, Y7, Y8)
	STORE(R12, Y9, Y10, Y11)
	VZEROUPPER
	RET

// func rectifyAVX(v []float32, slope, floor float32)
TEXT ·rectifyAVX(SB), NOSPLIT, $0-32
	MOVQ         v_base+0(FP), DI
	MOVQ         v_len+8(FP), CX
	VBROADCASTSS slope+24(FP), Y2
	VBROADCASTSS floor+28(FP), Y3
	SHRQ         $3, CX
	JZ           done

next:
	VMOVUPS (DI), Y0
	VMULPS  Y0, Y2, Y1
	VMAXPS  Y0, Y3, Y0
	VMAXPS  Y0, Y1, Y0
	VMOVUPS Y0, (DI)
	ADDQ    $32, DI
	DECQ    CX
	JNZ     next

done:
	VZEROUPPER
	RET

// func maximumAVX(dst, v []float32)
TEXT ·maximumAVX(SB), NOSPLIT, $0-48
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), CX
	MOVQ v_base+24(FP), SI
	SHRQ $3, CX
	JZ   done

next:
	VMOVUPS (DI), Y0
	VMAXPS  (SI), Y0, Y0
	VMOVUPS Y0, (DI)
	ADDQ    $32, DI
	ADDQ    $32, SI
	DECQ    CX
	JNZ     next

done:
	VZEROUPPER
	RET
