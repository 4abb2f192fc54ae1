package dev.jisel.codegen.internal;

import dev.jisel.codegen.spi.CodeBuffer;
import dev.jisel.codegen.spi.FrameLowering;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.ir.DataLayout;
import dev.jisel.ir.InputError;
import dev.jisel.mir.ClobberSet;
import dev.jisel.mir.FrameInfo;
import dev.jisel.mir.InstrDesc.Trait;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineIRBuilder;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.RegisterInfo;
import dev.jisel.mir.RegisterSet;
import dev.jisel.mir.Site;
import dev.jisel.mir.StackObject;
import dev.jisel.mir.Symbol;
import dev.jisel.mir.SymbolRef;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Finishes stack maps and patch points once the frame is known: their places, live-outs, calls and padding. */
final class Sites {
    private final MachineFunction function;
    private final TargetMachine machine;
    private final MachineIRBuilder builder;

    private Sites(MachineFunction function, TargetMachine machine) {
        this.function = function;
        this.machine = machine;
        this.builder = new MachineIRBuilder(function);
    }

    /** Turns the stack objects of a site into registers and offsets. */
    static void resolve(Site site, FrameLowering.Layout layout, long frameSize) {
        site.setHeader(Site.FRAME_SIZE, frameSize);
        for (int entry = 0; entry < site.entryCount(); entry++) {
            if (site.place(entry) instanceof StackObject object) {
                FrameLowering.Address address = layout.locate(object);
                site.set(
                        entry,
                        site.kind(entry) == Site.Kind.DIRECT ? Site.Kind.DIRECT : Site.Kind.INDIRECT,
                        address.base(),
                        address.offset());
            }
        }
    }

    static void finish(MachineFunction function, TargetMachine machine) {
        if (!function.frame().has(FrameInfo.Flag.SITES)) {
            return;
        }
        Sites sites = new Sites(function, machine);
        sites.findLiveOuts();
        List<MachineInstr> statepoints = new ArrayList<>();
        for (MachineBasicBlock block : function.blocks()) {
            for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
                if (instr.opcode() == Opcode.STACKMAP && new Site(instr).isStatepoint()) {
                    statepoints.add(instr);
                } else if (instr.opcode() == Opcode.STACKMAP) {
                    sites.coverShadow(instr);
                } else if (instr.is(Trait.SITE)) {
                    sites.fillPatch(instr);
                }
            }
        }
        statepoints.forEach(Sites::moveToReturnAddress);
    }

    /** Where no-operations stand in for the call, they come from a patch point, which gets no record of its own. */
    private static void moveToReturnAddress(MachineInstr statepoint) {
        MachineInstr call = statepoint.previous();
        while (call != null && !call.is(Trait.CALL)) {
            call = call.previous();
        }
        if (call == null) {
            throw new InputError(
                    statepoint.position(), "the stack map of a statepoint must follow a call in its block");
        }
        MachineBasicBlock block = statepoint.parent();
        statepoint.erase();
        MachineInstr after = call.next();
        if (call.is(Trait.SITE)) {
            after = Objects.requireNonNull(after).next();
            call.erase();
        }
        block.insert(statepoint, after);
    }

    private void findLiveOuts() {
        RegisterInfo registers = machine.registers();
        Map<MachineInstr, long[]> masks = new HashMap<>();
        for (int file = 0; file < registers.fileCount(); file++) {
            findLiveOuts(file, masks);
        }
        masks.forEach((instr, live) -> new Site(instr).setLiveOut(live));
    }

    private void findLiveOuts(int file, Map<MachineInstr, long[]> masks) {
        RegisterInfo registers = machine.registers();
        ClobberSet plainCall = ClobberSet.ofC(registers);
        long preserved = RegisterSet.of(Objects.requireNonNullElse(function.convention(), plainCall)
                                .preserved())
                        .units(file)
                | registers.stackPointer().unitsIn(file);
        long[] liveIn = new long[function.blockIdCount()];
        for (boolean changed = true; changed; ) {
            changed = false;
            for (int index = function.blocks().size() - 1; index >= 0; index--) {
                MachineBasicBlock block = function.blocks().get(index);
                long live = 0;
                for (MachineBasicBlock successor : block.successors()) {
                    live |= liveIn[successor.id()];
                }
                for (MachineInstr instr = block.last(); instr != null; instr = instr.previous()) {
                    if (instr.is(Trait.SITE) && instr.opcode() != Opcode.STACKMAP) {
                        masks.computeIfAbsent(instr, key -> new long[registers.fileCount()])[file] = live;
                    }
                    live = liveBefore(
                            instr,
                            file,
                            (live & ~instr.clobberedUnits(file, plainCall)) | (instr.is(Trait.RETURN) ? preserved : 0));
                }
                changed |= live != liveIn[block.id()];
                liveIn[block.id()] = live;
            }
        }
    }

    private static long liveBefore(MachineInstr instr, int file, long after) {
        long live = after;
        boolean isCode = instr.opcode() == Opcode.TARGET || instr.opcode() == Opcode.INLINEASM || instr.is(Trait.SITE);
        for (int i = 0; isCode && i < instr.operandCount(); i++) {
            if (instr.operand(i) instanceof PhysReg register) {
                live = i < instr.defCount() ? live & ~register.unitsIn(file) : live | register.unitsIn(file);
            }
        }
        return live;
    }

    /** The code that follows counts, up to a call, a terminator, another site or the end of the block. */
    private void coverShadow(MachineInstr at) {
        Site site = new Site(at);
        CodeBuffer covered = new CodeBuffer();
        MachineInstr next = at.next();
        for (;
                next != null
                        && covered.size() < site.header(Site.BYTES)
                        && !next.is(Trait.CALL)
                        && !next.is(Trait.TERMINATOR)
                        && !next.is(Trait.SITE);
                next = next.next()) {
            if (next.opcode() == Opcode.TARGET) {
                machine.encoder().encode(next, covered);
            }
        }
        builder.at(at.parent(), next);
        pad(DataLayout.alignTo(
                Math.max(0, site.header(Site.BYTES) - covered.size()),
                machine.encoder().shortestInstruction()));
    }

    private void fillPatch(MachineInstr at) {
        Site site = new Site(at);
        MachineOperand target = at.use(Site.TARGET);
        boolean calls = !(target instanceof MachineOperand.Imm address && address.value() == 0);
        for (int entry = 0; entry < site.entryCount(); entry++) {
            if (site.kind(entry) == Site.Kind.ARGUMENT
                    && site.place(entry) == machine.instrInfo().patchScratch()) {
                throw new InputError(
                        at.position(),
                        "a patch point cannot pass an argument in " + site.place(entry) + ", which it needs itself");
            }
        }
        CodeBuffer call = new CodeBuffer();
        builder.after(at);
        for (MachineInstr instr : calls ? patchCall(at, target) : List.<MachineInstr>of()) {
            machine.encoder().encode(builder.insert(instr), call);
        }
        long rest = site.header(Site.BYTES) - call.size();
        int unit = machine.encoder().shortestInstruction();
        if (rest < 0 || rest % unit != 0) {
            throw new InputError(
                    at.position(),
                    rest < 0
                            ? "this patch point needs at least " + call.size() + " bytes"
                            : "the size of a patch point must be a multiple of " + unit);
        }
        pad(rest);
    }

    /** The stub that binds a function on its first call keeps only the registers that the C convention needs. */
    private List<MachineInstr> patchCall(MachineInstr site, MachineOperand target) {
        String eager =
                site.opcode() == Opcode.PATCHPOINT_ANYREG ? machine.encoder().eagerCallModifier() : null;
        return machine.instrInfo()
                .patchCall(
                        eager != null
                                        && target instanceof SymbolRef callee
                                        && callee.symbol().reach() != Symbol.Reach.LOCAL
                                ? callee.with(eager)
                                : target);
    }

    private void pad(long bytes) {
        if (bytes > 0) {
            builder.emit(Opcode.NOPS, MachineOperand.Imm.of(bytes));
        }
    }
}
