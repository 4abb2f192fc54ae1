package dev.jisel.codegen.internal;

import dev.jisel.codegen.spi.Frame;
import dev.jisel.codegen.spi.FrameLowering;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.ir.DataLayout;
import dev.jisel.ir.InputError;
import dev.jisel.irtranslator.internal.AssemblyTemplate;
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
import dev.jisel.mir.RegisterSet;
import dev.jisel.mir.Site;
import dev.jisel.mir.StackObject;
import dev.jisel.mir.internal.debug.DebugNote;
import dev.jisel.regalloc.internal.AllocationTarget;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lays out the frame, adds the prologue and the epilogues, and turns stack objects into addresses. */
final class PrologEpilog {

    private PrologEpilog() {}

    static void run(MachineFunction function, TargetMachine machine, AllocationTarget target, boolean optimize) {
        FrameRegisters registers = new FrameRegisters(function, machine);
        boolean naked = function.frame().has(Flag.NAKED);
        FrameContents contents = new FrameContents(function, machine, registers, target);
        Frame frame = contents.measure(!optimize && !naked);
        if (naked && (frame.hasObjects() || frame.dynamic() || frame.bodyBytes() > 0)) {
            throw new InputError("a naked function has no frame, and this one's code needs one");
        }
        FrameLowering.Layout layout = machine.frameLowering().layOut(frame, registers.basePointer);
        function.frame().setSize(naked ? 0 : layout.size());

        FrameNotes.locate(function, target, contents, layout);
        boolean probes = function.frame().has(Flag.PROBED) && layout.size() + frame.alignment() > FrameInfo.PAGE;
        int firstFramed =
                optimize && !probes && frame.argumentSaveBytes() == 0 ? leadWithFastPath(function, machine) : 0;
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
                    checkAssembly(instr, registers.reserved());
                    AssemblyTemplate.fillGaps(
                            instr,
                            machine.targetLowering(),
                            object -> layout.locate(object).base(),
                            object -> layout.locate(object).offset());
                } else if (instr.is(InstrDesc.Trait.SITE)) {
                    Sites.resolve(new Site(instr), layout, frame.dynamic() || registers.realigned ? -1 : layout.size());
                }
                if (instr.is(InstrDesc.Trait.CALL) && instr.poppedBytes() != 0) {
                    layout.emitStackAdjustment(builder.after(instr), -instr.poppedBytes());
                }
                for (int i = 0; i < instr.operandCount(); i++) {
                    if (instr.operand(i) instanceof StackObject) {
                        layout.resolve(instr, i);
                    }
                }
            }
            MachineInstr exit = block.last();
            if (exit != null && exit.is(InstrDesc.Trait.RETURN) && !naked && index >= firstFramed) {
                boolean followed =
                        index + 1 < blocks.size() && machine.moduleConventions().hasUnwindTables();
                leave(layout, builder, exit, followed ? blocks.get(index + 1) : null);
            }
        }
        MachineBasicBlock start = blocks.get(firstFramed);
        MachineInstr body = start.first();
        if (!naked) {
            builder.setPosition(InputError.NO_POSITION);
            layout.emitPrologue(builder.at(start, body));
        }
        FrameNotes.mark(start, body, firstFramed == 0 ? DebugNote.Frame.BUILT : DebugNote.Frame.BUILT_LATE);
        if (probes) {
            probe(function, machine, layout.size() + frame.alignment());
        }

        function.properties().add(MachineFunction.Property.FRAMED);
    }

    /**
     * Puts the blocks that need no frame first, so that the rules for unwinding change only once, and the one that builds it
     * behind them. Returns the index of that block.
     */
    private static int leadWithFastPath(MachineFunction function, TargetMachine machine) {
        FastPath path = FastPath.find(function, machine, false);
        if (path == null) {
            return 0;
        }
        List<MachineBasicBlock> leading = new ArrayList<>(function.blocks());
        leading.retainAll(path.blocks);
        leading.add(path.framed());
        function.blocks().removeAll(leading);
        function.blocks().addAll(0, leading);
        function.controlFlowChanged();
        return path.blocks.size();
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

    private static void checkAssembly(MachineInstr statement, RegisterSet reserved) {
        for (MachineOperand operand : statement.operands()) {
            if (operand instanceof PhysReg register && reserved.overlaps(register)) {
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
        FrameNotes.mark(exit.parent(), exit, DebugNote.Frame.LEAVING);
        MachineInstr remember = builder.before(exit).emit(Opcode.CFI_REMEMBER_STATE);
        layout.emitEpilogue(builder, exit);
        if (next == null || remember.next() == exit) {
            remember.erase();
        } else {
            builder.at(next, next.first()).emit(Opcode.CFI_RESTORE_STATE);
        }
    }
}
