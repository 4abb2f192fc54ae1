package dev.jisel.mc.internal;

import dev.jisel.codegen.spi.CodeBuffer;
import dev.jisel.codegen.spi.Encoder;
import dev.jisel.ir.internal.AssemblyError;
import dev.jisel.mir.FrameInfo;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.SymbolRef;
import dev.jisel.mir.internal.Edges;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Encodes one function. Branches start in their shortest form and grow until all reach their targets. */
final class FunctionAssembler {
    private final MachineFunction function;
    private final Encoder encoder;
    /** The code without branches and padding. */
    private final CodeBuffer straight = new CodeBuffer();

    private final List<Mark> marks = new ArrayList<>();

    /** The start of each block, by its id. */
    private final Mark[] starts;

    /** Of the last change of the unwind state. */
    private int markersBeforeUnwind;

    final CodeBuffer code = new CodeBuffer();
    /** The offset of each stack map and patch point, by its label. */
    final Map<String, Integer> sites = new LinkedHashMap<>();

    final UnwindTable.Program unwind = new UnwindTable.Program();

    /** A place in the straight code: the start of a block, a branch, a site, or a change of the unwind state. */
    private static final class Mark {
        final int offset;
        final MachineBasicBlock block;
        final @Nullable MachineInstr instr;
        final @Nullable MachineBasicBlock target;
        int size;
        int address;

        /** How many places before this one are marked for relaxation. */
        int markersBefore;

        Mark(int offset, MachineBasicBlock block, @Nullable MachineInstr instr, @Nullable MachineBasicBlock target) {
            this.offset = offset;
            this.block = block;
            this.instr = instr;
            this.target = target;
        }
    }

    FunctionAssembler(MachineFunction function, Encoder encoder) {
        this.function = function;
        this.encoder = encoder;
        this.starts = new Mark[function.blockIdCount()];
        encodeStraight();
        countMarkers();
        do {
            place();
        } while (growBranches());
        join();
    }

    int address(MachineBasicBlock block) {
        return starts[block.id()].address + starts[block.id()].size;
    }

    /** The size that each branch has grown to. */
    Map<MachineInstr, Integer> branchSizes() {
        Map<MachineInstr, Integer> sizes = new HashMap<>();
        for (Mark mark : marks) {
            if (mark.instr != null && mark.target != null) {
                sizes.put(mark.instr, mark.size);
            }
        }
        return sizes;
    }

    static String text(MachineInstr assembly) {
        return ((SymbolRef) assembly.use(0)).symbol().name();
    }

    private void encodeStraight() {
        for (MachineBasicBlock block : function.blocks()) {
            starts[block.id()] = new Mark(straight.size(), block, null, null);
            marks.add(starts[block.id()]);
            for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
                int target = Edges.targetOperand(instr);
                if (target >= 0) {
                    Mark branch = new Mark(straight.size(), block, instr, instr.block(target));
                    branch.size = encoder.branchSize(instr, 0);
                    marks.add(branch);
                } else if (instr.opcode() == Opcode.NOPS) {
                    encoder.pad((int) instr.imm(0), straight);
                } else if (instr.opcode() == Opcode.INLINEASM) {
                    if (!text(instr).isBlank()) {
                        throw new AssemblyError(
                                instr.position(), "inline assembly cannot go into an object file; use -filetype=asm");
                    }
                } else if (instr.opcode() != Opcode.TARGET && instr.opcode() != Opcode.EH_CLAUSE) {
                    marks.add(new Mark(straight.size(), block, instr, null));
                } else if (instr.opcode() == Opcode.TARGET) {
                    encoder.encode(instr, straight);
                }
            }
        }
    }

    /** A function with sites or with aligned blocks depends on its exact layout, so it loses its markers. */
    private void countMarkers() {
        Encoder.Relaxation relaxation = encoder.relaxation();
        if (relaxation == null || !encoder.relaxes()) {
            return;
        }
        List<CodeBuffer.Relocation> relocations = straight.relocations();
        boolean exact = function.frame().has(FrameInfo.Flag.SITES);
        for (MachineBasicBlock block : function.blocks()) {
            exact |= block.alignment() > encoder.shortestInstruction();
        }
        if (exact) {
            relocations.removeIf(relocation -> relocation.type() == relaxation.marker());
        }
        int next = 0;
        int markers = 0;
        for (Mark mark : marks) {
            for (; next < relocations.size() && relocations.get(next).offset() < mark.offset; next++) {
                markers += relocations.get(next).type() == relaxation.marker() ? 1 : 0;
            }
            mark.markersBefore = markers;
        }
    }

    private void place() {
        int inserted = 0;
        for (Mark mark : marks) {
            mark.address = mark.offset + inserted;
            if (mark.instr == null) {
                mark.size = -mark.address & (mark.block.alignment() - 1);
            }
            inserted += mark.size;
        }
    }

    private boolean growBranches() {
        boolean grown = false;
        for (Mark mark : marks) {
            int needed = mark.instr != null && mark.target != null
                    ? encoder.branchSize(mark.instr, address(mark.target) - mark.address)
                    : 0;
            grown |= needed > mark.size;
            mark.size = Math.max(mark.size, needed);
        }
        return grown;
    }

    private void join() {
        List<CodeBuffer.Relocation> relocations = straight.relocations();
        int copied = 0;
        int moved = 0;
        for (int i = 0; i <= marks.size(); i++) {
            Mark mark = i < marks.size() ? marks.get(i) : null;
            int end = mark != null ? mark.offset : straight.size();
            for (; moved < relocations.size() && relocations.get(moved).offset() < end; moved++) {
                CodeBuffer.Relocation next = relocations.get(moved);
                code.relocations()
                        .add(new CodeBuffer.Relocation(
                                next.offset() - copied + code.size(), next.type(), next.symbol(), next.addend()));
            }
            code.put(straight, copied, end);
            copied = end;
            if (mark != null) {
                insert(mark);
            }
        }
    }

    private void insert(Mark mark) {
        if (mark.instr == null) {
            encoder.pad(mark.size, code);
        } else if (mark.target != null && starts[mark.target.id()].markersBefore != mark.markersBefore) {
            encoder.encodeRelocatedBranch(mark.instr, mark.size, address(mark.target) - mark.address, code);
        } else if (mark.target != null) {
            encoder.encodeBranch(mark.instr, mark.size, address(mark.target) - mark.address, code);
        } else if (mark.instr.is(InstrDesc.Trait.SITE)) {
            sites.put(Labels.site(function, sites.size()), code.size());
        } else {
            unwind.add(code.size(), mark.markersBefore == markersBeforeUnwind, mark.instr);
            markersBeforeUnwind = mark.markersBefore;
        }
    }
}
