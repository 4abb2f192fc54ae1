	.file	"globals.ll"

	.section	.text,"ax",@progbits
	.p2align	4
	.globl	f
	.type	f,@function
f:
	.cfi_startproc
	movq	elsewhere@GOTPCREL(%rip), %rax
	movl	(%rax), %esi
	leaq	local(%rip), %rdi
	jmp	g@PLT
	.cfi_endproc
	.size	f, .-f
	.type	local,@object

	.section	.data,"aw",@progbits
	.p2align	2
local:
	.long	1
	.long	2
	.size	local, .-local

	.section	".note.GNU-stack","",@progbits
