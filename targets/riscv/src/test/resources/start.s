# Runs test() with no C library, and exits with its result.
	.globl	_start
_start:
	.option	norelax
	lla	gp, __global_pointer$
	call	test
	li	a7, 93
	ecall

# libgcc's quad arithmetic calls this.
	.globl	memset
memset:
	beqz	a2, 1f
	addi	a2, a2, -1
	add	t0, a0, a2
	sb	a1, 0(t0)
	j	memset
1:	ret
