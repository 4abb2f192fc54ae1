package dev.jisel.regalloc.internal;

import static dev.jisel.regalloc.internal.Positions.*;

import dev.jisel.codegen.spi.InstrInfo;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineIRBuilder;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.OperandInfo;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.RegisterSet;
import dev.jisel.mir.StackObject;
import dev.jisel.mir.VReg;
import dev.jisel.mir.internal.Edges;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Puts the assigned registers into the code, with the stores, reloads and edge moves that keep the values in place. */
final class Rewriter {
    /** How many instructions ahead to look for a definition that makes a store needless. */
    private static final int NEXT_DEFINITION = 4;

    private final MachineFunction function;
    private final InstrInfo target;
    private final Positions positions;
    private final Occupancy[] files;
    private final Assignment assignment;
    private final @Nullable Bundle[] bundles;
    private final AllocationChecker checker;
    private final ValueNotes notes;
    private final MachineIRBuilder builder;
    private final Moves moves;
    private final RegisterSet reserved;

    /** The registers that a move may use on its way if they are free, since most functions need not save them. */
    private final RegisterSet scratch;
    /** The blocks that split critical edges, by {@link #key}. */
    private final Map<Long, MachineBasicBlock> edgeBlocks = new LinkedHashMap<>();

    Rewriter(
            MachineFunction function,
            AllocationTarget machine,
            Positions positions,
            Occupancy[] files,
            Assignment assignment,
            @Nullable Bundle[] bundles,
            AllocationChecker checker,
            ValueNotes notes,
            RegisterSet reserved) {
        this.function = function;
        this.target = machine.instructions();
        this.positions = positions;
        this.files = files;
        this.assignment = assignment;
        this.bundles = bundles;
        this.checker = checker;
        this.notes = notes;
        this.builder = new MachineIRBuilder(function);
        this.moves = new Moves(builder, machine, checker);
        this.reserved = reserved;
        this.scratch = machine.plainCall().clobbered().minus(reserved);
    }

    void run() {
        for (MachineBasicBlock block : function.blocks()) {
            rewrite(block);
        }
        for (MachineBasicBlock block : function.blocks()) {
            if (block.first() != block.firstNonPhi() || !assignment.transitions.isEmpty()) {
                resolveEdgesInto(block);
            }
        }
        if (!edgeBlocks.isEmpty()) {
            for (MachineBasicBlock middle : edgeBlocks.values()) {
                MachineInstr jump = Objects.requireNonNull(middle.last());
                middle.addSuccessor(jump.block(Edges.targetOperand(jump)), 1);
                function.blocks().add(middle);
            }
            Edges.redirect(function, (from, to) -> edgeBlocks.getOrDefault(key(from, to), to));
        }
    }

    private Bundle bundle(VReg value) {
        return Objects.requireNonNull(bundles[value.id()]).root();
    }

    private static MachineOperand home(Bundle bundle) {
        return bundle.constant != null ? bundle.constant : Objects.requireNonNull(bundle.slot);
    }

    private MachineOperand place(Bundle bundle, int position) {
        PhysReg register = assignment.registerAt(bundle, position);
        return register != null ? register : home(bundle);
    }

    private void rewrite(MachineBasicBlock block) {
        checker.enterBlock(block);
        int reloadedAt = -1;
        for (MachineInstr instr = block.firstNonPhi(); instr != null; ) {
            MachineInstr next = instr.next();
            builder.before(instr);
            if (Positions.of(instr) != reloadedAt && assignment.transitions.get(Positions.of(instr))) {
                reloadedAt = Positions.of(instr);
                for (Occupancy occupancy : files) {
                    storeLeaving(occupancy, reloadedAt);
                    reload(occupancy, reloadedAt);
                }
            }
            if (instr.opcode() == Opcode.COPY) {
                rewriteCopy(instr);
            } else {
                rewrite(instr);
            }
            instr = next;
        }
    }

    /** Writes the homes that are stale before an instruction, and must not be at it. */
    private void storeLeaving(Occupancy occupancy, int at) {
        for (long units = occupancy.splitAt(at - 1); units != 0; ) {
            Piece piece = assignment.pieces().get(occupancy.owner(units, at - 1));
            PhysReg register = Objects.requireNonNull(piece.register);
            units &= ~register.units();
            Bundle bundle = piece.bundle;
            if (bundle.isStaleAt(at - 1) && bundle.whole.covers(at) && !(piece.covers(at) && bundle.isStaleAt(at))) {
                moves.emit(home(bundle), register, bundle);
            }
        }
    }

    /** Fills the registers of the pieces that start in front of an instruction. */
    private void reload(Occupancy occupancy, int at) {
        long before = occupancy.assignedAt(at - 1);
        for (long units = occupancy.splitAt(at); units != 0; units &= units - 1) {
            int owner = occupancy.owner(units, at);
            if ((before & Long.lowestOneBit(units)) == 0 || occupancy.owner(units, at - 1) != owner) {
                Piece piece = assignment.pieces().get(owner);
                PhysReg register = Objects.requireNonNull(piece.register);
                if (Long.lowestOneBit(register.units()) == Long.lowestOneBit(units)) {
                    moves.emit(register, home(piece.bundle), piece.bundle);
                }
            }
        }
    }

    private void rewriteCopy(MachineInstr copy) {
        int at = Positions.of(copy);
        MachineOperand result = copy.operand(0);
        MachineOperand source = copy.operand(1);
        Bundle bundle = bundle(source instanceof VReg value ? value : (VReg) result);
        MachineOperand from = source instanceof VReg ? place(bundle, at + USE) : source;
        MachineOperand to = result instanceof VReg value ? place(bundle(value), at + DEF) : result;
        checker.use(source, from);
        if (source instanceof PhysReg) {
            notes.appears(result, from, copy.parent(), copy);
        }
        moves.emit(to, from, bundle);
        if (result instanceof VReg value) {
            if (source instanceof VReg) {
                notes.appears(result, to, copy.parent(), copy);
            }
            storeHome(bundle(value), to, at + DEF);
        }
        checker.rename(result, source);
        copy.erase();
    }

    private void storeHome(Bundle bundle, MachineOperand from, int position) {
        if (bundle.slot != null && !bundle.isStaleAt(position)) {
            moves.emit(bundle.slot, from, bundle);
        }
    }

    private void rewrite(MachineInstr instr) {
        int at = Positions.of(instr);
        MachineOperand[] original = instr.operands();
        MachineInstr following = instr.next();
        for (int i = 0; i < instr.defCount(); i++) {
            if (original[i] instanceof VReg value) {
                instr.setOperand(i, place(bundle(value), at + DEF));
            }
        }
        int fromStack = -1;
        List<Moves.Move> ties = null;
        for (int i = instr.defCount(); i < original.length; i++) {
            if (original[i] instanceof VReg value) {
                OperandInfo info = instr.info(i);
                MachineOperand place = place(bundle(value), at + (info.tiedTo() >= 0 ? EARLY : USE));
                if (info.tiedTo() >= 0) {
                    if (instr.operand(info.tiedTo()) != place) {
                        ties = ties != null ? ties : new ArrayList<>(2);
                        ties.add(new Moves.Move(instr.operand(info.tiedTo()), place, bundle(value)));
                    }
                    place = instr.operand(info.tiedTo());
                }
                fromStack = place instanceof StackObject && info.kind() != OperandInfo.Kind.REGISTER_OR_STACK
                        ? i
                        : fromStack;
                instr.setOperand(i, place);
            }
        }
        if (ties != null && ties.size() == 1) {
            moves.emit(ties.get(0).to(), ties.get(0).from(), ties.get(0).source());
        } else if (ties != null) {
            // One result may have the register in which another's source ends.
            emitParallel(ties, at, at + USE);
        }
        if (instr.defCount() > 0 && instr.operand(0) instanceof VReg) {
            instr.erase(); // A constant that is in no register here.
            return;
        }
        checker.execute(instr, original);
        builder.after(instr);
        if (fromStack >= 0) {
            builder.insert(target.readFromStack(instr, fromStack, (StackObject) instr.operand(fromStack)));
        }
        notes.defined(instr, original, following);
        for (int i = 0; i < instr.defCount(); i++) {
            if (original[i] instanceof VReg value
                    && bundle(value).slot != null
                    && !isDefinedAgain(bundle(value), at + DEF, following)) {
                storeHome(bundle(value), instr.operand(i), at + DEF);
            }
        }
        if (fromStack >= 0 || instr.opcode() == Opcode.IMPLICIT_DEF) {
            instr.erase();
        }
    }

    /** Whether a bundle stays in its register until its next definition, so that nothing reads its home meanwhile. */
    private boolean isDefinedAgain(Bundle bundle, int definition, @Nullable MachineInstr following) {
        PhysReg register = assignment.registerAt(bundle, definition);
        Occupancy occupancy = assignment.occupancy(bundle);
        MachineInstr instr = following;
        for (int i = 0, at = definition;
                register != null
                        && i < NEXT_DEFINITION
                        && instr != null
                        && instr.opcode() == Opcode.TARGET
                        && !instr.is(InstrDesc.Trait.CALL);
                i++, instr = instr.next()) {
            for (; at <= Positions.of(instr) + USE; at++) {
                if ((occupancy.assignedAt(at) & register.units()) == 0
                        || occupancy.owner(register.units(), at) != occupancy.owner(register.units(), definition)) {
                    return false;
                }
            }
            if (instr.defCount() > 0 && instr.operand(0) instanceof VReg value && bundle(value) == bundle) {
                return true;
            }
        }
        return false;
    }

    private void resolveEdgesInto(MachineBasicBlock block) {
        int start = positions.start(block);
        Map<MachineBasicBlock, List<Moves.Move>> phiMoves = new HashMap<>();
        List<VReg> results = new ArrayList<>(0);
        MachineInstr body = block.firstNonPhi();
        for (MachineInstr phi = block.first(); phi != null && phi.isPhi(); phi = phi.next()) {
            if (!notes.isEmpty()) {
                results.add(phi.reg(0));
            }
            Bundle result = bundle(phi.reg(0));
            result.phiBlock = block;
            PhysReg register = assignment.registerAt(result, start);
            for (int i = 1; i < phi.operandCount(); i += 2) {
                checker.phiInput(phi, i);
                Bundle source = bundle(phi.reg(i));
                int end = positions.end(phi.block(i + 1)) - 1;
                MachineOperand from = place(source, end);
                List<Moves.Move> edge = phiMoves.computeIfAbsent(phi.block(i + 1), key -> new ArrayList<>());
                if (register != null && register != from) {
                    edge.add(new Moves.Move(register, from, source));
                }
                if (result.slot != null
                        && result.slot != from
                        && (result != source || source.isStaleAt(end))
                        && !result.isStaleAt(start)) {
                    edge.add(new Moves.Move(result.slot, from, source));
                }
            }

            phi.erase();
        }
        for (MachineBasicBlock predecessor : block.predecessors()) {
            int end = predecessor.unwindSuccessor() == block
                    ? positions.lastCall(predecessor)
                    : positions.end(predecessor) - 1;
            List<Moves.Move> edge = phiMoves.getOrDefault(predecessor, new ArrayList<>());
            for (int file = 0; file < files.length && !assignment.transitions.isEmpty(); file++) {
                addArrivals(files[file], end, block, edge);
                addExitStores(files[file], end, block, edge);
            }
            if (!edge.isEmpty()) {
                checker.enterEdge(predecessor, block);
                moveBuilderToEdge(predecessor, block);
                emitParallel(edge, start, end);
            }
        }
        for (VReg result : results) {
            Bundle bundle = bundle(result);
            notes.appears(result, place(bundle, start), block, body);
            if (bundle.slot != null && !bundle.isStaleAt(start)) {
                notes.appears(result, bundle.slot, block, body);
            }
        }
    }

    /** Brings the values that live into a block to the registers that they have there. */
    private void addArrivals(Occupancy occupancy, int end, MachineBasicBlock to, List<Moves.Move> edge) {
        int start = positions.start(to);
        for (long units = occupancy.splitAt(start); units != 0; ) {
            Piece piece = assignment.pieces().get(occupancy.owner(units, start));
            PhysReg register = Objects.requireNonNull(piece.register);
            units &= ~register.units();
            if (piece.bundle.phiBlock != to && place(piece.bundle, end) != register) {
                edge.add(new Moves.Move(register, place(piece.bundle, end), piece.bundle));
            }
        }
    }

    /** Moves between two positions. Those of one register file have no place in common with those of another. */
    private void emitParallel(List<Moves.Move> all, int one, int other) {
        for (int file = 0; file < files.length; file++) {
            List<Moves.Move> own = new ArrayList<>(all.size());
            for (Moves.Move move : all) {
                if (move.source().registerClass.file() == file) {
                    own.add(move);
                }
            }
            moves.emitParallel(
                    own,
                    scratch.units(file) & ~files[file].takenAt(one) & ~files[file].takenAt(other),
                    reserved.units(file));
        }
    }

    /** Writes the homes that are stale before an edge, and must not be behind it. */
    private void addExitStores(Occupancy occupancy, int end, MachineBasicBlock to, List<Moves.Move> edge) {
        int start = positions.start(to);
        for (long units = occupancy.splitAt(end); units != 0; ) {
            Piece piece = assignment.pieces().get(occupancy.owner(units, end));
            PhysReg register = Objects.requireNonNull(piece.register);
            Bundle bundle = piece.bundle;
            units &= ~register.units();
            if (bundle.slot != null
                    && bundle.isStaleAt(end)
                    && bundle.phiBlock != to
                    && bundle.whole.covers(start)
                    && !bundle.isStaleAt(start)) {
                edge.add(new Moves.Move(bundle.slot, register, bundle));
            }
        }
    }

    private void moveBuilderToEdge(MachineBasicBlock from, MachineBasicBlock to) {
        MachineInstr terminator = Objects.requireNonNull(from.firstTerminator());
        builder.setPosition(terminator.position());
        if (Edges.isJump(terminator) && from.successors().size() == 1) {
            builder.before(terminator);
        } else if (to.predecessors().size() == 1) {
            builder.at(to, to.first());
        } else {
            MachineBasicBlock middle = function.newBlock();
            edgeBlocks.put(key(from, to), middle);
            builder.before(builder.atEnd(middle).insert(target.jump(to)));
        }
    }

    private static long key(
            MachineBasicBlock from,
            MachineBasicBlock to) { // Multiplying by an odd number keeps keys distinct, and spreads their hash codes.
        return ((long) from.id() << 32 | to.id()) * 0x9E3779B97F4A7C15L;
    }
}
