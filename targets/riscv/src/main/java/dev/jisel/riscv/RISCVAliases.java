package dev.jisel.riscv;

import static java.util.Map.entry;

import java.util.Map;

/** The assembler's shorthands for single instructions. */
final class RISCVAliases {
    static final Map<String, String> ALL = Map.ofEntries(
            entry("li", "addi $1, zero, $2"),
            entry("mv", "addi $1, $2, 0"),
            entry("not", "xori $1, $2, -1"),
            entry("neg", "sub $1, zero, $2"),
            entry("negw", "subw $1, zero, $2"),
            entry("sext.w", "addiw $1, $2, 0"),
            entry("zext.b", "andi $1, $2, 255"),
            entry("zext.w", "add.uw $1, $2, zero"),
            entry("seqz", "sltiu $1, $2, 1"),
            entry("snez", "sltu $1, zero, $2"),
            entry("sltz", "slt $1, $2, zero"),
            entry("sgtz", "slt $1, zero, $2"),
            entry("beqz", "beq $1, zero, $2"),
            entry("bnez", "bne $1, zero, $2"),
            entry("blez", "bge zero, $1, $2"),
            entry("bgez", "bge $1, zero, $2"),
            entry("bltz", "blt $1, zero, $2"),
            entry("bgtz", "blt zero, $1, $2"),
            entry("fmv.h", "fsgnj.h $1, $2, $2"),
            entry("fneg.h", "fsgnjn.h $1, $2, $2"),
            entry("fabs.h", "fsgnjx.h $1, $2, $2"),
            entry("fmv.s", "fsgnj.s $1, $2, $2"),
            entry("fneg.s", "fsgnjn.s $1, $2, $2"),
            entry("fabs.s", "fsgnjx.s $1, $2, $2"),
            entry("fmv.d", "fsgnj.d $1, $2, $2"),
            entry("fneg.d", "fsgnjn.d $1, $2, $2"),
            entry("fabs.d", "fsgnjx.d $1, $2, $2"));

    private RISCVAliases() {}
}
