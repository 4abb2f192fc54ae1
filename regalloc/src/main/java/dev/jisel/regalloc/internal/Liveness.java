package dev.jisel.regalloc.internal;

import static dev.jisel.regalloc.internal.Positions.*;

import dev.jisel.codegen.spi.InstrInfo;
import dev.jisel.ir.internal.IntList;
import dev.jisel.mir.ClobberSet;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.OperandInfo;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.Site;
import dev.jisel.mir.VReg;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds where each value is live and how it is used, and where the code itself takes physical registers. */
final class Liveness {
    private final MachineFunction function;
    private final InstrInfo target;
    private final ClobberSet plainCall;
    private final Positions positions;
    private final Occupancy[] files;
    private final @Nullable Bundle[] bundles;
    private final IntList[] liveOut;

    /** By register file: the units that the code names and that are live, and those that one instruction reads and writes. */
    private final long[] live;

    private final long[] read;
    private final long[] written;
    /** The phis, copies and instructions with tied operands, last first. */
    final List<MachineInstr> moves = new ArrayList<>();

    Liveness(MachineFunction function, AllocationTarget machine, Positions positions, Occupancy[] files) {
        this.function = function;
        this.target = machine.instructions();
        this.plainCall = machine.plainCall();
        this.positions = positions;
        this.files = files;
        this.live = new long[files.length];
        this.read = new long[files.length];
        this.written = new long[files.length];
        this.bundles = new Bundle[function.vregCount()];
        this.liveOut = new IntList[function.blockIdCount()];
        for (MachineBasicBlock block : function.blocks()) {
            liveOut[block.id()] = new IntList();
        }
    }

    /** A bundle of its own for each value, by its id. */
    @Nullable
    Bundle[] compute() {
        findLiveOut();
        for (int i = function.blocks().size() - 1; i >= 0; i--) {
            scan(function.blocks().get(i));
        }
        for (Bundle bundle : bundles) {
            if (bundle != null) {
                bundle.whole.bounds.reverse();
            }
        }
        return bundles;
    }

    private static MachineBasicBlock home(VReg value) {
        return Objects.requireNonNull(value.definingInstr(), "a value has no definition")
                .parent();
    }

    /**
     * Walks up from each use in another block to the definition. Once that has taken too long, the remaining values
     * get {@link Spans}, which hold more blocks than they are live in.
     */
    private void findLiveOut() {
        MachineBasicBlock[] byId = new MachineBasicBlock[liveOut.length];
        int[][] predecessors = new int[liveOut.length][];
        for (MachineBasicBlock block : function.blocks()) {
            byId[block.id()] = block;
            predecessors[block.id()] = ids(block.predecessors());
        }
        @Nullable IntList[] seeds = distantUses();
        int[] seenIn = new int[liveOut.length];
        int[] seenOut = new int[liveOut.length];
        long effort = positions.effort();
        Spans spans = null;
        for (int id = 0; id < seeds.length; id++) {
            IntList pending = seeds[id];
            if (pending == null) {
                continue;
            }
            if (effort < 0 && spans == null) {
                spans = Spans.suit(function, positions) ? new Spans(function, positions) : null;
                effort = Long.MAX_VALUE;
            }
            if (spans != null) {
                span(function.vreg(id), pending, byId, spans);
                continue;
            }
            int home = home(function.vreg(id)).id();
            for (; pending.size > 0; effort--) {
                int block = pending.items[--pending.size];
                if (block < 0 && seenOut[~block] != id + 1) {
                    seenOut[~block] = id + 1;
                    liveOut[~block].add(id);
                    if (~block != home) {
                        pending.add(~block);
                    }
                } else if (block >= 0 && seenIn[block] != id + 1) {
                    seenIn[block] = id + 1;
                    for (int predecessor : predecessors[block]) {
                        pending.add(~predecessor);
                    }
                }
            }
        }
    }

    private static int[] ids(List<MachineBasicBlock> blocks) {
        int[] ids = new int[blocks.size()];
        for (int i = 0; i < ids.length; i++) {
            ids[i] = blocks.get(i).id();
        }
        return ids;
    }

    /** By value, where other blocks use it. A block's id stands for "live into", and its complement for "live out of". */
    private @Nullable IntList[] distantUses() {
        @Nullable IntList[] uses = new IntList[bundles.length];
        for (MachineBasicBlock block : function.blocks()) {
            for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
                for (int i = instr.defCount(); i < instr.operandCount(); i++) {
                    if (instr.operand(i) instanceof VReg value && (instr.isPhi() || home(value) != block)) {
                        IntList list = uses[value.id()];
                        uses[value.id()] = list = list != null ? list : new IntList();
                        list.add(instr.isPhi() ? ~instr.block(i + 1).id() : block.id());
                    }
                }
            }
        }
        return uses;
    }

    private void span(VReg value, IntList users, MachineBasicBlock[] byId, Spans spans) {
        MachineBasicBlock home = home(value);
        MachineBasicBlock last = home;
        for (int i = 0; i < users.size; i++) {
            MachineBasicBlock user = byId[Math.max(users.get(i), ~users.get(i))];
            last = positions.start(user) > positions.start(last) ? user : last;
        }
        liveOut[home.id()].add(value.id());
        if (last != home) {
            open(bundle(value).whole, positions.end(home), spans.end(home, last));
        }
    }

    private Bundle bundle(VReg value) {
        Bundle bundle = bundles[value.id()];
        if (bundle == null) {
            bundle = new Bundle(value);
            bundles[value.id()] = bundle;
        }
        return bundle;
    }

    /** Ranges are built backwards. One stays open to the start of its block until the definition cuts it short. */
    private static boolean isOpen(Piece piece, int blockStart) {
        return piece.bounds.size > 0 && piece.end() <= blockStart;
    }

    private static void open(Piece piece, int blockStart, int end) {
        if (piece.bounds.size > 0 && piece.end() == end) {
            piece.bounds.items[piece.bounds.size - 1] = blockStart;
        } else if (!isOpen(piece, blockStart)) {
            piece.bounds.add(end);
            piece.bounds.add(blockStart);
        }
    }

    private void scan(MachineBasicBlock block) {
        int start = positions.start(block);
        IntList out = liveOut[block.id()];
        for (int i = 0; i < out.size; i++) {
            open(bundle(function.vreg(out.get(i))).whole, start, positions.end(block));
        }

        for (MachineInstr instr = block.last(); instr != null; instr = instr.previous()) {
            if (instr.isPhi()) {
                scanPhi(instr, start);
            } else {
                scan(instr, start);
                reserveFixed(instr);
            }
        }
        for (int file = 0; file < files.length; file++) {
            for (int slot = 0; live[file] != 0 && slot < STEP; slot++) {
                files[file].reserve(start + slot, live[file]);
            }
            live[file] = 0;
        }
    }

    private void scanPhi(MachineInstr phi, int start) {
        moves.add(phi);
        Piece result = bundle(phi.reg(0)).whole;
        open(result, start, start + STEP);
        result.addUse(start, Piece.PHI);
        for (int i = 1; i < phi.operandCount(); i += 2) {
            bundle(phi.reg(i)).whole.addUse(positions.end(phi.block(i + 1)) - 1, Piece.PHI);
        }
    }

    private void scan(MachineInstr instr, int start) {
        int at = Positions.of(instr);
        boolean copy = instr.opcode() == Opcode.COPY;
        if (instr.is(InstrDesc.Trait.COMMUTATIVE)) {
            commute(instr, start);
        }

        if (instr.is(InstrDesc.Trait.SITE) && instr.opcode() != Opcode.STACKMAP) {
            PhysReg scratch = target.patchScratch();
            written[scratch.file()] |= scratch.units();
            files[scratch.file()].reserve(at + USE, scratch.units());
        }
        int tiedResults = 0;
        for (int i = instr.defCount(); i < instr.operandCount(); i++) {
            if (instr.operand(i) instanceof VReg value) {
                OperandInfo info = instr.info(i);
                boolean tied = info.tiedTo() >= 0;
                tiedResults |= tied ? 1 << info.tiedTo() : 0;
                boolean recorded = info.kind() == OperandInfo.Kind.REGISTER_OR_STACK && !needsRegister(instr, i);
                Bundle bundle = bundle(value);
                if (recorded) {
                    bundle.needPlace();
                }
                boolean anywhere =
                        tied || copy || recorded || (bundle.recipe == null && target.canReadFromStack(instr, i));
                bundle.whole.addUse(at + (tied ? EARLY : USE), anywhere ? Piece.PREFERRED : Piece.REQUIRED);
                if (!tied) {
                    open(bundle.whole, start, at + USE + 1);
                }
            } else if (instr.operand(i) instanceof PhysReg register) {
                read[register.file()] |= register.units();
            }
        }
        for (int i = instr.defCount(); tiedResults != 0 && i < instr.operandCount(); i++) {
            if (instr.operand(i) instanceof VReg value) {
                open(bundle(value).whole, start, at + EARLY + 1);
            }
        }
        for (int i = 0; i < instr.defCount(); i++) {
            if (instr.operand(i) instanceof VReg value) {
                Piece piece = bundle(value).whole;
                open(piece, start, at + STEP);
                piece.bounds.items[piece.bounds.size - 1] =
                        at + ((tiedResults >> i & 1) != 0 || instr.info(i).earlyClobber() ? USE : DEF);
                piece.addUse(at + DEF, copy && instr.operand(1) instanceof PhysReg ? Piece.PREFERRED : Piece.REQUIRED);
            } else if (instr.operand(i) instanceof PhysReg register) {
                written[register.file()] |= register.units();
            }
        }
        if (copy) {
            noteHint(instr);
        }
        if (tiedResults != 0 || (copy && instr.operand(0) instanceof VReg && instr.operand(1) instanceof VReg)) {
            moves.add(instr);
        }
    }

    /** Takes the units that the scan has found the instruction to name, those that it clobbers and those live across it. */
    private void reserveFixed(MachineInstr instr) {
        int at = Positions.of(instr);
        for (int file = 0; file < files.length; file++) {
            long before =
                    (live[file] & ~written[file] & ~instr.desc().clobbers().units(file)) | read[file];
            long atDef = live[file] | written[file] | instr.clobberedUnits(file, plainCall);
            if ((before | atDef) != 0) {
                files[file].reserve(at + EARLY, before);
                files[file].reserve(at + USE, before);
                files[file].reserve(at + DEF, atDef);
            }
            live[file] = before;
            read[file] = 0;
            written[file] = 0;
        }
    }

    private static boolean needsRegister(MachineInstr instr, int operand) {
        Site site = new Site(instr);
        return instr.is(InstrDesc.Trait.SITE) && site.kind(site.entryOf(operand)) == Site.Kind.ANY_REGISTER;
    }

    private void noteHint(MachineInstr copy) {
        for (int i = 0; i < 2; i++) {
            if (copy.operand(i) instanceof VReg value && copy.operand(1 - i) instanceof PhysReg register) {
                bundle(value).hint = register;
            }
        }
    }

    /** Ties the operand that dies here to the result, and of two that die, the one that a loop carries. */
    private void commute(MachineInstr instr, int start) {
        int first = instr.defCount();
        if (instr.operand(first) instanceof VReg tied
                && instr.operand(first + 1) instanceof VReg other
                && !isOpen(bundle(other).whole, start)) {
            if (isOpen(bundle(tied).whole, start)
                    || (other.definedBy(Opcode.PHI) != null && tied.definedBy(Opcode.PHI) == null)) {
                instr.swapOperands(first, first + 1);
            }
        }
    }
}
