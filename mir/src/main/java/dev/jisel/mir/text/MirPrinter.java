package dev.jisel.mir.text;

import dev.jisel.ir.IRModule;
import dev.jisel.ir.IRPrinter;
import dev.jisel.ir.Names;
import dev.jisel.mir.CallEffects;
import dev.jisel.mir.ClobberSet;
import dev.jisel.mir.FrameInfo;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.JumpTable;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineDescription;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MemoryAccess;
import dev.jisel.mir.StackObject;
import dev.jisel.mir.Symbol;
import dev.jisel.mir.SymbolRef;
import dev.jisel.mir.VReg;
import dev.jisel.mir.internal.debug.DebugNote;
import dev.jisel.mir.internal.debug.MachineDebugInfo;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.StringJoiner;

/** Writes MIR text, in ASCII. A file is the text of a module followed by that of each of its functions. */
public final class MirPrinter {
    private static final int VALUE_COLUMN = 15;

    private final MachineDescription target;
    private final StringBuilder text = new StringBuilder();

    private MirPrinter(MachineDescription target) {
        this.target = target;
    }

    /** The start of a file: the format's version, and the IR. */
    public static String print(IRModule module) {
        StringBuilder text =
                new StringBuilder(Syntax.HEADER).append(Syntax.VERSION).append("\n--- |\n");
        for (String line : IRPrinter.print(module).lines().toList()) {
            text.append(line.isEmpty() ? "" : "  ").append(line).append('\n');
        }
        return text.append("...\n").toString();
    }

    /** The document of one function. */
    public static String print(MachineFunction function, MachineDescription target) {
        MirPrinter printer = new MirPrinter(target);
        printer.function(function);
        return printer.text.toString();
    }

    /** One instruction, with no line break. */
    public static String print(MachineInstr instr, MachineDescription target) {
        MirPrinter printer = new MirPrinter(target);
        printer.instruction(instr);
        return printer.text.toString();
    }

    private void function(MachineFunction function) {
        text.append("---");
        key("name");
        symbol(function.symbol());
        key("number").append(function.number());
        words("properties", function.properties());
        if (function.lastPass() != null) {
            key("after").append(Names.quoted(function.lastPass()));
        }
        ClobberSet convention = function.convention();
        if (convention != null && !convention.name().equals("ccc")) {
            key("convention").append(Names.quoted(convention.name()));
        }
        key("registerIds").append(function.vregCount());
        key("blockIds").append(function.blockIdCount());
        frame(function.frame());
        int id = 0;
        for (MachineFunction.PoolEntry entry : function.constantPool()) {
            item("constants", id++)
                    .append(", size: ")
                    .append(entry.size())
                    .append(", bits: 0x")
                    .append(entry.bits().toString(16))
                    .append(" }");
        }
        for (JumpTable table : function.jumpTables()) {
            item("jumpTables", table.id())
                    .append(", blocks: ")
                    .append(table.targets())
                    .append(" }");
        }
        key("body").append('|');
        for (MachineBasicBlock block : function.blocks()) {
            block(block);
        }
        text.append("...\n");
    }

    private void frame(FrameInfo frame) {
        List<FrameInfo.Flag> flags = new ArrayList<>();
        for (FrameInfo.Flag flag : FrameInfo.Flag.values()) {
            if (frame.has(flag)) {
                flags.add(flag);
            }
        }
        if (!flags.isEmpty()) {
            words("frame", flags);
        }
        if (!frame.reserved().isEmpty()) {
            key("reserved").append(frame.reserved());
        }
        if (frame.callAlignment() > 1) {
            key("callAlignment").append(frame.callAlignment());
        }
        for (StackObject object : frame.objects()) {
            item("stack", object.id()).append(", kind: ").append(Syntax.word(object.kind()));
            text.append(", size: ")
                    .append(object.size())
                    .append(", alignment: ")
                    .append(object.alignment());
            text.append(", offset: ").append(object.offset()).append(object.isBuffer() ? ", buffer: true }" : " }");
        }
    }

    private StringBuilder key(String name) {
        return text.append('\n').append(name).append(':').append(" ".repeat(VALUE_COLUMN - 1 - name.length()));
    }

    private void words(String key, Collection<? extends Enum<?>> constants) {
        key(key).append(constants.stream().map(Syntax::word).toList());
    }

    private StringBuilder item(String list, int id) {
        if (id == 0) {
            text.append('\n').append(list).append(':');
        }
        return text.append("\n  - { id: ").append(id);
    }

    private void block(MachineBasicBlock block) {
        text.append("\n  bb.").append(block.id());
        String separator = " (";
        if (block.alignment() != 1) {
            text.append(separator).append("align ").append(block.alignment());
            separator = ", ";
        }
        Symbol label = block.addressLabel();
        if (label != null) {
            text.append(separator).append("address-taken ");
            symbol(label);
        }
        text.append(label != null || block.alignment() != 1 ? "):" : ":");
        for (int i = 0; i < block.predecessors().size(); i++) {
            text.append(i == 0 ? "\n    predecessors: " : ", ")
                    .append(block.predecessors().get(i));
        }
        for (int i = 0; i < block.successors().size(); i++) {
            text.append(i == 0 ? "\n    successors: " : ", ")
                    .append(block.successors().get(i))
                    .append('(')
                    .append(block.weight(i))
                    .append(')');
        }
        MachineDebugInfo debug = block.function().debug();
        if (debug != null && block == block.function().entry()) {
            DebugText.header(block.function(), debug)
                    .forEach(line -> text.append("\n    ").append(line));
        }
        notes(block.debugNotes());
        for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
            text.append("\n    ");
            instruction(instr);
            text.append(debug == null ? "" : DebugText.origin(instr, debug));
            notes(instr.debugNotes());
        }
        text.append('\n');
    }

    private void notes(List<DebugNote> notes) {
        notes.forEach(note -> text.append("\n    ").append(DebugText.text(note)));
    }

    private void instruction(MachineInstr instr) {
        int defs = Math.min(instr.defCount(), instr.operandCount());
        for (int i = 0; i < defs; i++) {
            operand(instr.operand(i));
            if (instr.operand(i) instanceof VReg register) {
                declaration(register);
            }
            text.append(i + 1 < defs ? ", " : " = ");
        }
        text.append(instr.desc().name());
        for (int i = defs; i < instr.operandCount(); i++) {
            text.append(i == defs ? " " : ", ");
            operand(instr.operand(i));
        }
        MemoryAccess access = instr.memory();
        if (access != null) {
            text.append(access.isVolatile() ? " :: (volatile " : " :: (")
                    .append(instr.is(InstrDesc.Trait.STORES) ? "store " : "load ");
            text.append(access.bytes())
                    .append(", align ")
                    .append(access.alignment())
                    .append(')');
        }
        CallEffects effects = instr.callEffects();
        if (effects != null) {
            callEffects(effects);
        }
    }

    private void callEffects(CallEffects effects) {
        StringJoiner parts = new StringJoiner(", ", " :: (", ")").setEmptyValue("");
        if (effects.clobbers() != null) {
            parts.add("clobbers " + Names.quoted(effects.clobbers().name()));
        }
        if (effects.popped() != 0) {
            parts.add("pops " + effects.popped());
        }
        text.append(parts);
    }

    private void declaration(VReg register) {
        if (register.hasRegisterClass()) {
            text.append(':').append(register.registerClass());
            if (register.type() == Syntax.impliedType(register.registerClass())) {
                return;
            }
        } else {
            text.append(':').append(register.bank() == null ? "_" : register.bank());
        }
        LLT type = register.type();
        LLT element = type.element();
        text.append('(');
        if (type.isVector()) {
            text.append('<').append(type.length()).append(" x ");
        }
        text.append(element);
        if (element.isPointer() && element.bits() != target.dataLayout().pointerBits(element.addressSpace())) {
            text.append('.').append(element.bits());
        }
        text.append(type.isVector() ? ">)" : ")");
    }

    private void operand(MachineOperand operand) {
        if (operand instanceof MachineOperand.Imm number) {
            text.append(number.value());
        } else if (operand instanceof MachineOperand.WideImm number) {
            text.append(number.value());
        } else if (operand instanceof MachineOperand.Cond cond) {
            text.append(cond.condition().isFloat() ? "floatpred(" : "intpred(")
                    .append(cond.condition())
                    .append(')');
        } else if (operand instanceof SymbolRef reference) {
            if (!reference.modifier().isEmpty()) {
                text.append("target-flags(")
                        .append(Names.quoted(reference.modifier()))
                        .append(") ");
            }
            symbol(reference.symbol());
            if (reference.offset() != 0) {
                text.append(reference.offset() < 0 ? " - " : " + ")
                        .append(BigInteger.valueOf(reference.offset()).abs());
            }
        } else {
            text.append(operand instanceof MachineOperand.Absent ? "$noreg" : operand);
        }
    }

    private void symbol(Symbol symbol) {
        if (symbol.reach() != Symbol.Reach.PREEMPTIBLE) {
            text.append(Syntax.word(symbol.reach())).append(' ');
        }
        text.append('@').append(Names.quoted(symbol.name()));
    }
}
