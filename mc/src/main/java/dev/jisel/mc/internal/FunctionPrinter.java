package dev.jisel.mc.internal;

import dev.jisel.codegen.spi.AssemblyText;
import dev.jisel.codegen.spi.CodeBuffer;
import dev.jisel.codegen.spi.Encoder;
import dev.jisel.mc.internal.CodeMarks.SourceFile;
import dev.jisel.mir.FrameInfo;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.Symbol;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes the code of one function as assembly. */
final class FunctionPrinter {
    /** Between two pieces goes the number of a file, which depends on the functions before. */
    record Text(List<String> pieces, List<SourceFile> files) {}

    private final MachineFunction function;
    private final Encoder encoder;
    private final @Nullable CodeMarks marks;
    private final List<String> pieces = new ArrayList<>(1);
    private final List<SourceFile> files = new ArrayList<>(0);
    private AssemblyText text;
    private int time;
    private CodeMarks.@Nullable Row row;
    private final Map<MachineInstr, Integer> branchSizes;
    private final Set<MachineInstr> farBranches;
    private int sites;
    private boolean handwritten;

    FunctionPrinter(MachineFunction function, Encoder encoder, @Nullable CodeMarks marks) {
        this.marks = marks;
        this.function = function;
        this.encoder = encoder;
        this.text = AssemblyText.of(encoder);
        this.branchSizes =
                encoder.assemblerSizesBranches() ? Map.of() : FunctionAssembler.branchSizes(function, encoder);
        this.farBranches = FarBranches.of(function, encoder);
    }

    /** The text, for a file that began with the build attributes of the given encoder. */
    Text print(Encoder file, boolean unwinds, Streamer.@Nullable Handler handler) {
        text.add(unwinds ? "\t.cfi_startproc\n" : "");
        if (handler != null) {
            text.add("\t.cfi_personality ")
                    .add(Streamer.Handler.INDIRECT_PCREL_SDATA4)
                    .add(", ")
                    .name(handler.personality());
            text.add("\n\t.cfi_lsda ")
                    .add(UnwindTable.PCREL_SDATA4)
                    .add(", ")
                    .name(handler.table())
                    .add("\n");
        }
        for (MachineBasicBlock block : function.blocks()) {
            AssemblyStreamer.align(text, block.alignment());
            Symbol label = block.addressLabel();
            if (label != null) {
                text.name(label.name()).add(":\n");
            }
            if (!block.predecessors().isEmpty() || handler != null) {
                text.label(block).add(":\n");
            }
            for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
                if (instr.opcode() != Opcode.EH_CLAUSE && (unwinds || !isUnwindDirective(instr))) {
                    boolean marked = marks != null && CodeMarks.isCode(instr);
                    if (marked) {
                        mark();
                    }
                    text.add("\t");
                    print(instr);
                    text.add("\n");
                    if (marked) {
                        mark();
                    }
                }
            }
        }
        mark();
        if (handler != null) {
            text.name(Labels.end(function)).add(":\n");
        }
        Encoder.Scope scope = encoder.scope(file, handwritten, function.frame().has(FrameInfo.Flag.SITES));
        pieces.add(
                text.add(unwinds ? "\t.cfi_endproc\n" : "").add(scope.leave()).toString());
        if (!scope.enter().isEmpty()) {
            pieces.set(0, scope.enter() + pieces.get(0));
        }
        return new Text(pieces, files);
    }

    /** Writes what debug info wants at this time, and goes on to the next. */
    private void mark() {
        if (marks == null) {
            return;
        }
        if (marks.named.get(time)) {
            text.add(marks.label(time)).add(":\n");
        }
        CodeMarks.Row next = time % 2 == 0 && time < marks.end() ? marks.rows[time / 2] : null;
        if (next != null) {
            pieces.add(text.add("\t.loc\t").toString());
            files.add(next.file());
            text = AssemblyText.of(encoder);
            LineDirectives.row(next, row == null || row.statement() != next.statement(), encoder, text);
            row = next;
        }
        time++;
    }

    private static boolean isUnwindDirective(MachineInstr instr) {
        return instr.opcode().name().startsWith("CFI_");
    }

    private void print(MachineInstr instr) {
        switch (instr.opcode()) {
            case INLINEASM -> {
                handwritten |= !FunctionAssembler.text(instr).isBlank();
                text.add(FunctionAssembler.text(instr).stripTrailing());
            }
            case STACKMAP, PATCHPOINT, PATCHPOINT_ANYREG ->
                text.name(Labels.site(function, sites++)).add(":");
            case NOPS -> {
                CodeBuffer nops = new CodeBuffer();
                encoder.pad((int) instr.imm(0), nops);
                text.add(".ascii\t").string(new String(nops.toBytes(), StandardCharsets.ISO_8859_1));
            }
            case CFI_DEF_CFA -> onRegister(".cfi_def_cfa ", instr).add(", ").add(instr.imm(1));
            case CFI_OFFSET -> onRegister(".cfi_offset ", instr).add(", ").add(instr.imm(1));
            case CFI_RESTORE -> onRegister(".cfi_restore ", instr);
            case CFI_REMEMBER_STATE -> text.add(".cfi_remember_state");
            case CFI_RESTORE_STATE -> text.add(".cfi_restore_state");
            case CFI_NEGATE_RA_STATE -> text.add(".cfi_negate_ra_state");
            default -> {
                if (!branchSizes.isEmpty() && branchSizes.containsKey(instr)) {
                    encoder.printBranch(instr, branchSizes.get(instr), text);
                } else if (!farBranches.isEmpty() && farBranches.contains(instr)) {
                    encoder.printFarBranch(instr, text);
                } else {
                    encoder.print(instr, text);
                }
            }
        }
    }

    private AssemblyText onRegister(String directive, MachineInstr instr) {
        return text.add(directive).add(((PhysReg) instr.operand(0)).dwarfNumber());
    }
}
