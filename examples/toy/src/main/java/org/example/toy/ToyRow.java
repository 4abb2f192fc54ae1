package org.example.toy;

import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.InstrDesc.Trait;
import dev.jisel.mir.OperandInfo;
import java.util.List;
import java.util.Set;

/** All that is known of an instruction: its operands, its effects, its assembly text and its bits. */
final class ToyRow extends InstrDesc {
    /** Where the operands go in the bits. The last two stand for two instructions each. */
    enum Format {
        FIXED,
        REGISTERS,
        IMMEDIATE,
        STORE,
        INDIRECT,
        BRANCH,
        JUMP,
        WIDE,
        CALL
    }

    /** The assembly, in which {@code $0} to {@code $9} stand for the operands. */
    final String text;

    final Format format;

    /** The bits that do not depend on the operands. */
    final int bits;

    ToyRow(String name, String text, Format format, int bits, Set<Trait> traits, OperandInfo... operands) {
        super(name, List.of(operands), traits, List.of());
        this.text = text;
        this.format = format;
        this.bits = bits;
    }
}
