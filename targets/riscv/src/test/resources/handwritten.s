nop; ecall; ebreak; wfi; unimp; fence; fence rw, w; fence.i; fence.tso; sfence.vma; sfence.vma a0; ret; mret
li a0, 5; li t0, -2048; li a1, 0x12000; mv a0, x5; not a0, a1; negw a0, a1; sgt a0, a1, a2; seqz fp, a1; sext.w a0, a0
add a0, a1, 100; addw a0, a1, -1; sltu a0, a1, 3; slt a0, a1, 3; sll a0, a1, 40; or a0, a1, 1; ror a0, a1, 3
csrr a0, mstatus; csrw satp, a1; csrs sie, 2; csrrci a0, 0x7c0, 1; rdcycle a0; rdtime a1; frcsr a0; fsrm a0; fsflagsi 1
lr.w.aq a0, (a1); sc.d.rl a0, a2, 0(a1); amomaxu.w a0, a1, (a2); cbo.zero (a0); prefetch.r 32(a0)
fcvt.w.d a0, fa0; fcvt.l.s a0, f1, rtz; fadd.d fa0, fa1, fa2, rne; fmv.d fa0, fa1; fgt.s a0, fa0, fa1; fcvt.d.w fa0, a0
jr a0; jalr a1; jalr t0, 4(a1); jalr t0, a1, 4; jalr a0, a1; lw a0, (a1)
c.add a0, a1; c.li a0, 3; c.lwsp a0, 8(sp); c.addi16sp sp, 32; c.mv a0, a1; c.nop; c.jr a0; c.slli a0, 3
.option push; .option norvc; add a0, a0, a1; .option pop; add a0, a0, a1
.option push; .option arch, -c, -zca; nop; .option pop
.insn r 0x33, 0, 0, a0, a1, t2; .insn i CUSTOM_0, 1, a0, a1, -4; .insn s 0x23, 2, t0, 4(a1); .insn u 0x37, t0, 99999; .insn 0x0100000f
.option push; .option norelax; 1: beqz a0, 1b; bgt a0, a1, 2f; .zero 5000; 2: bne a0, a1, 1b; j 1b; jal 1b; .option pop
call far; tail far; call t0, far; jump far, t2; call far@plt
lui a0, %hi(far); lw a1, %lo(far)(a0); sw a1, %lo(far+4)(a0); addi a0, a0, %lo(far)
lui a0, %tprel_hi(local); add a0, a0, tp, %tprel_add(local); lw a0, %tprel_lo(local)(a0)
lla a0, far; lw a1, far; sd a1, far, t0; fld fa0, far, t1; lga a0, far; la.tls.ie a0, local; la.tls.gd a0, local
1: auipc a0, %pcrel_hi(far); sw a1, %pcrel_lo(1b)(a0)
