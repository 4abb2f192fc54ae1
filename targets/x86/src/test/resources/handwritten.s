cpuid; rdtsc; rdtscp; syscall; xgetbv; pause; rep; nop; int $3; int $0x80; ud2; mfence
mov %rbx, %rsi; xchg %rbx, %rsi; xchg %eax, %eax; xchg %eax, %ecx; xchg %ax, %ax; xchgq %rbx, %rbx
lock; cmpxchg %ecx, (%rdx); lock xaddw %ax, 2(%rdi); lock incq %fs:8(%rax); lock cmpxchg16b (%rdi)
rep movsb; rep stosq; repne scasb; rep; movsl; rep stos %al, %es:(%rdi); movsq (%rsi), (%rdi)
mov $1, %eax; mov $-1, %rax; mov $0xffffffff, %rax; mov $0x123456789, %rdx; mov $1, %ah; mov %ah, %bl
and $0xfffffff0, %ecx; and $~15, %rsp; add $128, %eax; add $-128, %ax; cmpb $200, (%rax); test $1, %al
shl %eax; sal $1, %ecx; shr %cl, %dx; shld %cl, %eax, %edx; shrd %eax, %edx; rcr $3, %rax; rolw $8, %ax
imul $3, %eax; imul $300, %rbx, %rax; imul %ecx; mulq 8(%rsp); divb %cl; bswap %r9d; neg %al
bt $3, (%rax); bts %eax, (%rdi); btrq $63, %rdx; setc %al; setnae (%rax); cmovz %eax, %ebx; cmovncq %rax, %rbx
movzx %al, %eax; movsx %ax, %rcx; movzbq (%rax), %rax; cltq; cqto; cdq
push $1; push $1000; push (%rax); pop %r12; pushfq; popf; leave; ret; ret $8; call *%rax; jmp *8(%rax); notrack jmp *%rcx
inb $0x60, %al; outb %al, $0x80; inl (%dx), %eax; out %ax, %dx; mov %cr3, %rax; mov %eax, %ds; lgdt (%rax); invlpg (%rdi)
lea 0xd76aa478(%eax,%r10d), %eax; lea (,%rax,8), %rcx; lea (1+2)*4(%rax), %rcx; mov %fs:0x28, %rax; mov 8(%rip), %eax
fld %st(1); fxch; fsub %st, %st(2); fsubrp; fdivp %st, %st(1); fstsw %ax; fistpll (%rax); fucomi %st(1), %st; finit
cmpltps %xmm1, %xmm0; vcmpge_oqpd %ymm1, %ymm2, %ymm3; pclmulhqlqdq %xmm1, %xmm2; blendvps %xmm1, %xmm2; crc32 %al, %ecx
movq %xmm0, %xmm1; movq (%r8), %xmm1; movq %xmm1, (%r8); movd %rax, %xmm0; movq %mm0, %rax; paddb %mm1, %mm2; emms
vmovdqa %ymm8, %ymm1; vpxor %xmm9, %xmm1, %xmm2; vcvtpd2psy (%rax), %xmm0; vpgatherdd %ymm1, (%rax,%ymm2,4), %ymm0
1: dec %ecx; jnz 1b; loop 1b; jmp 2f; .zero 200; 2: jc 1b; call 1b; jrcxz 3f; 3: xbegin 1b
call far; call far@PLT; jmp far; jne far; call far+4; call *far@GOTPCREL(%rip); jmp *far@GOTPCREL(%rip)
mov far@GOTPCREL(%rip), %rax; mov far@GOTPCREL(%rip), %eax; lea far@GOTPCREL(%rip), %rax; addl $1, far+4(%rip)
mov $far, %eax; mov $far, %rax; movabs $far+8, %rax; push $far; mov far(,%rax,8), %rcx; add $far, %ecx; cmpb $far, %al
mov %fs:local@tpoff, %eax; mov local@gottpoff(%rip), %rax; lea local@tlsld(%rip), %rdi; lea local@dtpoff(%rax), %rcx
1: mov $2f-1b, %eax; 2: nop
.intel_syntax noprefix; mov rax, qword ptr [rbx + 4*rcx - 8]; inc dword ptr 8[rax][rbx]; lea rax, [rip + far]; .att_syntax
.intel_syntax noprefix; movzx eax, byte ptr [rdi]; mov eax, offset far; mov rax, fs:[0x28]; add al, 0xFF; call far; .att_syntax
.intel_syntax noprefix; fsub st(2), st; fsubp st(1), st; fld qword ptr [rax]; fild word ptr [rax]; rep stosd; .att_syntax
.intel_syntax noprefix; vcvtpd2ps xmm0, ymmword ptr [rax]; cvtsi2sd xmm0, qword ptr [rax]; jmp qword ptr [rax]; .att_syntax
