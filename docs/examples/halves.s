.L2:
	movl	%eax, (%rdi)
	movl	%edx, 4(%rdi)
	addq	(%rdi), %rax
	decq	%rcx
	jne	.L2
