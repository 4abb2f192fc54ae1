        .text
        .globl entry, alias
        .type entry, @function
        .p2align 4
entry:  .cfi_startproc
        push %rbp                       # A comment; with a separator.
        .cfi_adjust_cfa_offset 8
        .cfi_rel_offset %rbp, 0
        mov %rsp, %rbp                  /* Another
                                           comment. */
        .cfi_def_cfa_register rbp
        .cfi_remember_state
        .rept 3
        inc %eax
        .endr
        .irp r, rax, rbx
        dec %\r
        .endr
        .irpc n, 123
        add $\n, %ecx
        .endr
        .cfi_escape 0x00
        .cfi_restore_state
        pop %rbp
        .cfi_def_cfa 7, 8
        ret
        .cfi_endproc
        .size entry, . - entry
        .set alias, entry

        .macro table count, step=2, rest:vararg
        .if \count > 0
        .byte \count * \step
        table (\count - 1), \step
        .else
.Lend\@:
        .ifnb \rest
        .byte \rest
        .endif
        .endif
        .endm

        .section .rodata.table, "a", @progbits
        table 3
        table 0, 1, 7, 8
        table step=5, count=1
        .balign 8, 0xAA
        size = 2f - 1f
1:      .ascii "a\tb\"", "\101\x42"
        .asciz "é;#"
2:      .long size, 1 << 4 | 1, -7 / 2, 'a', 0b11, 017, 3 > 2
        .word 0x1234
        .quad entry + 8, far
        .long far - .
        .uleb128 300, 2b - 1b
        .sleb128 -300
        .fill 3, 2, 0x0102
        .skip 3, 7
        .float 1.5
        .double -0.1
        .pushsection .data.other, "aw"
        .weak optional
        .hidden optional
optional: .quad 1b
        .popsection
        .ifdef optional
        .byte 1
        .endif
        .equ later, 4
        .byte later
        .set later, later + 1
        .byte later
        .section .bss.zeros, "aw", @nobits
        .zero 100
        .previous
        .byte 9
        .comm shared, 16, 8
        .section .text.group, "axG", @progbits, grouped, comdat
        .weak grouped
grouped: ret
        .section .tdata, "awT", @progbits
        .globl own
own:    .long 1
