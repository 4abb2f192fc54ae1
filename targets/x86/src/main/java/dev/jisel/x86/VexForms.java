package dev.jisel.x86;

import static dev.jisel.x86.X86Row.in;
import static dev.jisel.x86.X86Row.out;

import dev.jisel.codegen.spi.MachinePass;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import dev.jisel.x86.X86Row.Field;
import dev.jisel.x86.X86Row.Role;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Derives the forms that the rows have with a VEX prefix. Those take the same operands, but a source that was tied to the result has a
 * field of its own. So the patterns emit the older forms, and this pass puts the newer ones in their place before registers are allocated.
 */
final class VexForms implements MachinePass {
    /** These have no such form, or one with other operands. */
    private static final Pattern ONLY_OLD = Pattern.compile("sha.*|p?blendv.*");

    private static final Pattern MERGING = Pattern.compile("(r?sqrt|rcp|cvts[sd]2)s[sd]");

    static {
        Objects.requireNonNull(LaterInstructions.VZEROUPPER);
        derive(X86Row.all());
    }

    static void derive(List<X86Row> rows) {
        for (X86Row row : rows) {
            if (row.code.vex() == 0
                    && Stream.of(row.fields).anyMatch(field -> field.bits() == 128)
                    && !ONLY_OLD.matcher(row.mnemonic).matches()) {
                row.narrow = derive(row, 128, 0);
            }
        }
        for (X86Row row : rows) {
            if (row.narrow != null && row.memoryForm != null) {
                row.narrow.memoryForm = row.memoryForm.narrow;
                row.narrow.memoryBytes = row.memoryBytes;
            }
            if (row.widening != null) {
                row.wide = derive(row, 256, row.widening.fields());
                row.wide.memoryBytes = row.widening.memoryBytes();
                row.wide.memoryForm =
                        row.memoryForm == null ? null : derive(row.memoryForm, 256, row.widening.fields());
            }
        }
    }

    /** Calling any method of the class does that. */
    static void buildRows() {}

    private static X86Row derive(X86Row row, int bits, int growing) {
        boolean old = row.code.vex() == 0;
        // A shift by an immediate has its result in the r/m field, which the source now takes over.
        boolean shifts = old && row.fields[0].role() == Role.RM && row.fields[1] == X86Row.TIED_XMM;
        Field[] fields = row.fields.clone();
        for (int i = 0; i < fields.length; i++) {
            Field field = fields[i];
            int width = (growing >> i & 1) != 0 ? bits : 128;
            if (field.bits() == 128 && field.info().fixed() == null) {
                fields[i] = field == X86Row.TIED_XMM
                        ? (old ? in(shifts ? Role.RM : Role.VVVV, width) : field)
                        : i >= row.defCount()
                                ? in(field.role(), width)
                                : out(
                                        shifts
                                                ? Role.VVVV
                                                : MERGING.matcher(row.mnemonic).matches() ? Role.MERGED : field.role(),
                                        width);
            }
        }
        return row.sibling(
                (old ? "V" : "") + row.name() + (bits == 256 ? "Y" : ""),
                (old ? "v" : "") + row.mnemonic,
                row.code.vex(bits),
                row.traits(),
                fields);
    }

    @Override
    public String name() {
        return "x86-vex";
    }

    @Override
    public void run(MachineFunction function, TargetMachine machine) {
        for (MachineBasicBlock block : function.blocks()) {
            for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
                if (instr.desc() instanceof X86Row row && row.narrow != null) {
                    instr.setDesc(row.narrow);
                }
            }
        }
    }
}
