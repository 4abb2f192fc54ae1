nop; yield; isb; dmb ish; dsb sy; dmb ishld; clrex; svc 0; brk #1000; hint #34; bti c; paciasp; ret; ret x1; udf #1; .inst 0xd503201f
mrs x0, tpidr_el0; mrs x1, CNTVCT_EL0; msr fpsr, x2; mrs x0, s3_3_c2_c4_0; msr daifset, #2; dc zva, x0; ic ivau, x1; tlbi vmalle1
mov x0, #-1; mov w0, 0xffff0000; mov w1, #-2; mov x0, sp; mov fp, lr; movz x0, #1, lsl #16; movk w0, #2; MOV X0, X1
add x0, x1, #-8; cmp w0, #-1; sub sp, sp, #1, lsl #12; add sp, sp, x1; add x0, sp, x1, lsl #3; subs x0, x0, #1; add x0, x1, w2, sxtw
bic x0, x1, #15; bic w0, w1, #0xff; ands w0, w1, #1; ror x0, x1, #3; ror w0, w1, w2; cinc x0, x1, cs; cneg w0, w1, lt; cset x0, cc
ldr x0, [x1, #-8]; ldrb w0, [x1, 1]; strh w0, [x1, #3]; ldp x0, x1, [sp]; stp q0, q1, [sp, #-32]!; ldr d0, [x0], #8; ldaxr w0, [x1, #0]
ldxr x0, [x1]; stlxr w2, x0, [x1]; casal w0, w1, [x2]; caspal x0, x1, x2, x3, [x4]; ldaddb w0, w1, [x2]; stsetl x0, [x1]
prfm pldl1keep, [x0]; prfm pstl2strm, [x0, #64]; prfm pldl3keep, [x0, #-1]
fcmp d0, #0.0; fcmp s0, #0.0; fmov d0, #1.5; fmov s0, #0.0; fmov x0, v1.d[1]; fcvtns x0, d1; crc32cx w0, w1, x2
mov v0.16b, v1.16b; ld1 {v0.16b-v3.16b}, [x0], #64; st1 {v31.4s, v0.4s}, [x0]; ld1 {v2.s}[3], [x1], x2; ins v0.s[1], w0; movi v0.16b, #255
aese v0.16b, v1.16b; sha256h q0, q1, v2.4s; pmull2 v0.1q, v1.2d, v2.2d; pmull v0.1q, v1.1d, v2.1d; tbl v0.16b, {v1.16b, v2.16b}, v3.16b
1: cbz x0, 1b; tbnz x0, #3, 2f; tbz x0, #40, 1b; b.ne 1b; beq 2f; b.cs 2f; adr x0, 2f; ldr w0, 2f; bl 1b; 2: b .
b far; bl far; b.eq far; cbz x0, far; tbz w0, #1, far; adr x0, far; ldr x0, far
adrp x0, far; add x0, x0, #:lo12:far; ldr w1, [x0, :lo12:far+4]; adrp x0, :got:far; ldr x0, [x0, :got_lo12:far]
add x0, x0, #:tprel_hi12:local, lsl #12; add x0, x0, :tprel_lo12_nc:local
