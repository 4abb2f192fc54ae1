package dev.jisel.mc.internal;

import dev.jisel.codegen.spi.AssemblyText;
import dev.jisel.codegen.spi.CodeBuffer;
import dev.jisel.codegen.spi.Encoder;
import dev.jisel.ir.GlobalValue;
import dev.jisel.mir.FrameInfo;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.Symbol;
import dev.jisel.mir.internal.Edges;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes GNU assembly. */
public final class AssemblyStreamer implements Streamer {

    private final AssemblyText out;
    private @Nullable Section current;

    public AssemblyStreamer(Encoder encoder, String sourceFileName) {

        this.out = AssemblyText.of(encoder);

        out.add("\t.file\t").string(sourceFileName).add("\n");
    }

    @Override
    public Code prepare(MachineFunction function, Encoder encoder, boolean unwinds, @Nullable Handler handler) {
        int length = 0;
        for (MachineBasicBlock block : function.blocks()) {
            for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
                length++;
            }
        }
        boolean far = length > encoder.longestNearFunction();
        Map<MachineInstr, Integer> branchSizes =
                encoder.assemblerSizesBranches() ? Map.of() : new FunctionAssembler(function, encoder).branchSizes();

        AssemblyText text = AssemblyText.of(encoder).add(unwinds ? "\t.cfi_startproc\n" : "");
        if (function.frame().has(FrameInfo.Flag.SITES)) {
            text.add(encoder.exactSizeDirectives());
        }
        if (handler != null) {
            text.add("\t.cfi_personality ")
                    .add(Handler.INDIRECT_PCREL_SDATA4)
                    .add(", ")
                    .name(handler.personality());
            text.add("\n\t.cfi_lsda ")
                    .add(UnwindTable.PCREL_SDATA4)
                    .add(", ")
                    .name(handler.table())
                    .add("\n");
        }
        int sites = 0;
        for (MachineBasicBlock block : function.blocks()) {
            align(text, block.alignment());
            Symbol label = block.addressLabel();
            if (label != null) {
                text.name(label.name()).add(":\n");
            }
            if (!block.predecessors().isEmpty() || handler != null) {
                text.label(block).add(":\n");
            }
            for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
                if (instr.opcode() == Opcode.EH_CLAUSE) {
                    continue;
                }
                text.add("\t");
                switch (instr.opcode()) {
                    case INLINEASM -> text.add(FunctionAssembler.text(instr).stripTrailing());
                    case CFI_DEF_CFA, CFI_OFFSET ->
                        text.add(instr.opcode() == Opcode.CFI_OFFSET ? ".cfi_offset " : ".cfi_def_cfa ")
                                .add(((PhysReg) instr.operand(0)).dwarfNumber())
                                .add(", ")
                                .add(instr.imm(1));
                    case STACKMAP, PATCHPOINT, PATCHPOINT_ANYREG ->
                        text.name(Labels.site(function, sites++)).add(":");
                    case NOPS -> {
                        CodeBuffer nops = new CodeBuffer();
                        encoder.pad((int) instr.imm(0), nops);
                        text.add(".ascii\t").string(new String(nops.toBytes(), StandardCharsets.ISO_8859_1));
                    }
                    case CFI_REMEMBER_STATE -> text.add(".cfi_remember_state");
                    case CFI_RESTORE_STATE -> text.add(".cfi_restore_state");
                    default -> {
                        if (!branchSizes.isEmpty() && branchSizes.containsKey(instr)) {
                            encoder.printBranch(instr, branchSizes.get(instr), text);
                        } else if (far && Edges.targetOperand(instr) >= 0) {
                            encoder.printFarBranch(instr, text);
                        } else {
                            encoder.print(instr, text);
                        }
                    }
                }
                text.add("\n");
            }
        }
        if (handler != null) {
            text.name(Labels.end(function)).add(":\n");
        }
        String code = text.add(unwinds ? "\t.cfi_endproc\n" : "").toString();
        return new Code(-1, () -> out.add(code));
    }

    @Override
    public void assembly(String text) {
        out.add(text).add("\n");
        current = null;
    }

    @Override
    public void section(Section section) {
        if (section == current) {
            return;
        }
        current = section;
        String flags = ((section.flags() & Section.ALLOC) != 0 ? "a" : "")
                + ((section.flags() & Section.WRITE) != 0 ? "w" : "")
                + ((section.flags() & Section.EXECUTE) != 0 ? "x" : "")
                + ((section.flags() & Section.THREAD) != 0 ? "T" : "")
                + ((section.flags() & Section.RETAIN) != 0 ? "R" : "");
        String type = switch (section.type()) {
            case Section.NOBITS -> "nobits";
            case Section.NOTE -> "note";
            case Section.INIT_ARRAY -> "init_array";
            case Section.FINI_ARRAY -> "fini_array";
            case Section.PREINIT_ARRAY -> "preinit_array";
            default -> "progbits";
        };
        String group = section.group();
        out.add("\n\t.section\t")
                .name(section.name())
                .add(",\"")
                .add(flags)
                .add(group != null ? "G" : "")
                .add("\",@")
                .add(type);
        if (group != null) {
            out.add(",").name(group).add(",comdat");
        }
        out.add("\n");
    }

    @Override
    public void align(long alignment) {
        align(out, alignment);
    }

    private static void align(AssemblyText text, long alignment) {
        if (alignment > 1) {
            text.add("\t.p2align\t").add(Long.numberOfTrailingZeros(alignment)).add("\n");
        }
    }

    private AssemblyText directive(String word, String name) {
        return out.add("\t.").add(word).add("\t").name(name);
    }

    @Override
    public void declare(String name, SymbolInfo info) {
        if (info.binding() != SymbolInfo.Binding.LOCAL) {
            directive(info.binding() == SymbolInfo.Binding.WEAK ? "weak" : "globl", name)
                    .add("\n");
        }
        if (info.visibility() != GlobalValue.Visibility.DEFAULT) {
            directive(info.visibility().name().toLowerCase(Locale.ROOT), name).add("\n");
        }
        if (info.kind() != SymbolInfo.Kind.NONE) {
            directive("type", name).add(",@" + info.kind().word + "\n");
        }
    }

    @Override
    public void label(String name) {
        out.name(name).add(":\n");
    }

    @Override
    public void end(String name) {
        directive("size", name).add(", .-").name(name).add("\n");
    }

    @Override
    public void common(String name, long size, long alignment) {
        directive("comm", name).add(",").add(size).add(",").add(alignment).add("\n");
    }

    @Override
    public void alias(String name, String target, long offset, long size) {
        directive("set", name).add(", ").name(target).offset(offset).add("\n");
        if (size > 0) {
            directive("size", name).add(", ").add(size).add("\n");
        }
    }

    @Override
    public void zeros(long count) {
        if (count > 0) {
            out.add("\t.zero\t").add(count).add("\n");
        }
    }

    @Override
    public void bytes(String bytes) {
        out.add("\t.ascii\t").string(bytes).add("\n");
    }

    private AssemblyText data(int size) {
        return out.add(size == 1 ? "\t.byte\t" : size == 2 ? "\t.short\t" : size == 4 ? "\t.long\t" : "\t.quad\t");
    }

    @Override
    public void number(long value, int size) {
        data(size).add((value << (64 - 8 * size)) >> (64 - 8 * size)).add("\n");
    }

    @Override
    public void value(Relocatable value, int size) {

        String minus = value.minus();
        data(size).name(value.plus());
        if (minus != null) {
            out.add("-").name(minus);
        }
        out.offset(value.offset()).add("\n");
    }

    @Override
    public void operator(String word, int relocation, String symbol, int size) {
        data(size).add(word).add("(").name(symbol).add(")\n");
    }

    @Override
    public byte[] finish() {
        return out.toString().getBytes(StandardCharsets.ISO_8859_1);
    }
}
