package dev.jisel.codegen.internal;

import dev.jisel.codegen.spi.Frame;
import dev.jisel.codegen.spi.FrameLowering;
import dev.jisel.codegen.spi.PseudoInstruction;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.ir.DataLayout;
import dev.jisel.ir.InputError;
import dev.jisel.mir.FrameInfo;
import dev.jisel.mir.FrameInfo.Flag;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineIRBuilder;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.Site;
import dev.jisel.mir.StackObject;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lays out the frame, adds the prologue and the epilogues, and turns stack objects into addresses. */
public final class PrologEpilog {
    /** Offsets into the frame and the arguments, with what an address adds to them, fit 32 signed bits. */
    private static final long LARGEST_FRAME = (1L << 31) - (1L << 26);

    private PrologEpilog() {}

    /** The units that the frame keeps for itself, which the allocator must leave alone. */
    public static long reservedUnits(MachineFunction function, TargetMachine machine) {
        return (needsFramePointer(function, machine)
                        ? machine.registers().framePointer().units()
                        : 0)
                | (needsBasePointer(function, machine)
                        ? machine.frameLowering().basePointer().units()
                        : 0);
    }

    private static int alignment(FrameInfo frame) {
        int alignment = frame.callAlignment();
        for (StackObject object : frame.objects()) {
            alignment = Math.max(alignment, object.alignment());
        }
        return alignment;
    }

    private static boolean isRealigned(MachineFunction function, TargetMachine machine) {
        return alignment(function.frame()) > machine.frameLowering().stackAlignment();
    }

    private static boolean needsFramePointer(MachineFunction function, TargetMachine machine) {
        FrameInfo frame = function.frame();
        return frame.has(Flag.DYNAMIC)
                || frame.has(Flag.FRAME_POINTER)
                || isRealigned(function, machine)
                || (frame.has(Flag.FRAME_POINTER_IF_CALLS) && makesCalls(function));
    }

    private static boolean needsBasePointer(MachineFunction function, TargetMachine machine) {
        return function.frame().has(Flag.DYNAMIC) && isRealigned(function, machine);
    }

    /** A site may be patched into a call, and inline assembly may hold one. */
    private static boolean mayCall(MachineInstr instr) {
        return instr.is(InstrDesc.Trait.CALL)
                || instr.is(InstrDesc.Trait.SITE)
                || instr.opcode() == Opcode.INLINEASM
                || instr.opcode() == Opcode.ADJCALLSTACKUP;
    }

    private static boolean makesCalls(MachineFunction function) {
        for (MachineBasicBlock block : function.blocks()) {
            for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
                if (mayCall(instr)) {
                    return true;
                }
            }
        }
        return false;
    }

    static void expandPseudos(MachineFunction function) {
        for (MachineBasicBlock block : function.blocks()) {
            for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
                if (instr.desc() instanceof PseudoInstruction pseudo) {
                    pseudo.expand(instr, new MachineIRBuilder(function).before(instr));
                    instr.erase();
                }
            }
        }
    }

    static void run(MachineFunction function, TargetMachine machine) {
        Frame frame = measure(function, machine);
        FrameLowering.Layout layout = machine.frameLowering().layOut(frame);
        function.frame().setSize(layout.size());
        boolean realigned = isRealigned(function, machine);
        MachineIRBuilder builder = new MachineIRBuilder(function);
        List<MachineBasicBlock> blocks = function.blocks();
        if (frame.dynamic()) {
            closeUnwoundCalls(function);
        }
        for (int index = 0; index < blocks.size(); index++) {
            MachineBasicBlock block = blocks.get(index);
            for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
                if (instr.opcode() == Opcode.ADJCALLSTACKDOWN || instr.opcode() == Opcode.ADJCALLSTACKUP) {
                    long bytes = frame.dynamic()
                            ? DataLayout.alignTo(instr.imm(0), function.frame().callAlignment())
                            : 0;
                    layout.emitStackAdjustment(
                            builder.before(instr), instr.opcode() == Opcode.ADJCALLSTACKUP ? bytes : -bytes);
                    instr.erase();
                } else if (instr.opcode() == Opcode.MEMBARRIER) {
                    instr.erase();
                } else if (instr.opcode() == Opcode.INLINEASM) {
                    checkAssembly(instr, reservedUnits(function, machine));
                } else if (instr.is(InstrDesc.Trait.SITE)) {
                    Sites.resolve(new Site(instr), layout, frame.dynamic() || realigned ? -1 : layout.size());
                }
                for (int i = 0; i < instr.operandCount(); i++) {
                    if (instr.operand(i) instanceof StackObject) {
                        layout.resolve(instr, i);
                    }
                }
            }
            MachineInstr exit = block.last();
            if (exit != null && exit.is(InstrDesc.Trait.RETURN)) {
                boolean followed =
                        index + 1 < blocks.size() && machine.moduleConventions().hasUnwindTables();
                leave(layout, builder, exit, followed ? blocks.get(index + 1) : null);
            }
        }
        layout.emitPrologue(builder.at(function.entry(), function.entry().first()));
        if (function.frame().has(Flag.PROBED) && layout.size() + frame.alignment() > FrameInfo.PAGE) {
            probe(function, machine, layout.size() + frame.alignment());
        }
        if (function.frame().has(Flag.SITES)) {
            Sites.finish(function, machine);
        }
        if (!hasCode(function)) {
            // A function of no bytes would share its address and its place in the unwind index with the next.
            builder.at(function.entry(), function.entry().first()).emit(Opcode.NOPS, MachineOperand.Imm.of(4));
        }
        function.properties().add(MachineFunction.Property.FRAMED);
    }

    private static boolean hasCode(MachineFunction function) {
        for (MachineBasicBlock block : function.blocks()) {
            for (MachineInstr instr = block.last(); instr != null; instr = instr.previous()) {
                if (instr.opcode() == Opcode.TARGET) {
                    return true;
                }
            }
        }
        return false;
    }

    private static void probe(MachineFunction function, TargetMachine machine, long bytes) {
        List<MachineBasicBlock> added = List.of(function.newBlock(), function.newBlock(), function.newBlock());
        function.blocks().addAll(0, added);
        for (int i = 0; i < added.size(); i++) {
            added.get(i).addSuccessor(function.blocks().get(i + 1), 1);
        }
        added.get(1).addSuccessor(added.get(1), 1);
        machine.frameLowering()
                .emitProbes(DataLayout.alignTo(bytes, FrameInfo.PAGE), added.get(0), added.get(1), added.get(2));
    }

    /**
     * The unwinder skips the end of the call sequence, so a landing pad has to give its arguments' room back itself.
     */
    private static void closeUnwoundCalls(MachineFunction function) {
        for (MachineBasicBlock block : function.blocks()) {
            MachineBasicBlock pad = block.unwindSuccessor();
            for (MachineInstr instr = block.last(); pad != null && instr != null; instr = instr.previous()) {
                if (instr.opcode() == Opcode.ADJCALLSTACKUP) {
                    pad.insert(new MachineInstr(instr.desc(), 0, instr.operands()), pad.first());
                    break;
                }
            }
        }
    }

    private static void checkAssembly(MachineInstr statement, long reserved) {
        for (MachineOperand operand : statement.operands()) {
            if (operand instanceof PhysReg register && (register.units() & reserved) != 0) {
                throw new InputError(
                        statement.position(),
                        "the inline assembly uses " + register.name() + ", which this function's frame needs");
            }
        }
    }

    /** The unwind state of the body is put aside over an epilogue, for the code that follows it. */
    private static void leave(
            FrameLowering.Layout layout,
            MachineIRBuilder builder,
            MachineInstr exit,
            @Nullable MachineBasicBlock next) {
        MachineInstr remember = builder.before(exit).emit(Opcode.CFI_REMEMBER_STATE);
        layout.emitEpilogue(builder);
        if (next == null || remember.next() == exit) {
            remember.erase();
        } else {
            builder.at(next, next.first()).emit(Opcode.CFI_RESTORE_STATE);
        }
    }

    private static Frame measure(MachineFunction function, TargetMachine machine) {
        FrameInfo info = function.frame();
        long written = needsBasePointer(function, machine)
                ? machine.frameLowering().basePointer().units()
                : 0;
        long outgoing = 0;
        boolean hasObjects = false;
        boolean calls = false;
        boolean[] used = new boolean[info.objects().size()];
        for (MachineBasicBlock block : function.blocks()) {
            for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
                outgoing = Math.max(outgoing, instr.opcode() == Opcode.ADJCALLSTACKDOWN ? instr.imm(0) : 0);
                written |= instr.desc().clobberedUnits();
                calls |= mayCall(instr);
                for (int i = 0; i < instr.operandCount(); i++) {
                    MachineOperand operand = instr.operand(i);
                    if (i < instr.defCount() && operand instanceof PhysReg register) {
                        written |= register.units();
                    } else if (operand instanceof StackObject object) {
                        used[object.id()] = true;
                        hasObjects = true;
                    }
                }
            }
        }
        List<StackObject> locals = new ArrayList<>();
        long fixed = outgoing;
        long below = 0;
        for (StackObject object : info.objects()) {
            if (used[object.id()]
                    && object.kind() != StackObject.Kind.INCOMING
                    && object.kind() != StackObject.Kind.OUTGOING) {
                locals.add(object);
            } else if (used[object.id()]) {
                fixed = Math.max(fixed, object.offset() + object.size());
                below = Math.max(below, -object.offset());
            }
        }
        // Small objects first: they are the most used, and short offsets reach them.
        locals.sort(Comparator.comparingLong(
                object -> object.kind() == StackObject.Kind.GUARD ? Long.MAX_VALUE : object.size()));
        long size = info.has(Flag.DYNAMIC) ? 0 : outgoing;
        for (StackObject object : locals) {
            object.setOffset(DataLayout.alignTo(size, object.alignment()));
            size = object.offset() + object.size();
            if (size > LARGEST_FRAME) {
                break;
            }
        }
        if (size > LARGEST_FRAME || fixed > LARGEST_FRAME - size) {
            throw new InputError("a stack frame of more than " + LARGEST_FRAME + " bytes is not supported");
        }
        List<PhysReg> saved = new ArrayList<>();
        for (PhysReg register : machine.registers().calleeSaved()) {
            if ((register.units() & written) != 0) {
                saved.add(register);
            }
        }
        return new Frame(
                saved,
                size,
                below,
                hasObjects,
                alignment(info),
                needsFramePointer(function, machine),
                info.has(Flag.DYNAMIC),
                calls,
                !info.has(Flag.NO_RED_ZONE));
    }
}
