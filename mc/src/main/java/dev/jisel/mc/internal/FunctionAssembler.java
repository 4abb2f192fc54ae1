package dev.jisel.mc.internal;

import dev.jisel.codegen.spi.CodeBuffer;
import dev.jisel.codegen.spi.Encoder;
import dev.jisel.ir.InputError;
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
    private final int[] addresses;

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
        this.addresses = new int[function.blockIdCount()];
        encodeStraight();
        do {
            place();
        } while (growBranches());
        join();
    }

    int address(MachineBasicBlock block) {
        return addresses[block.id()];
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
            marks.add(new Mark(straight.size(), block, null, null));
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
                        throw new InputError(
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

    private void place() {
        int inserted = 0;
        for (Mark mark : marks) {
            mark.address = mark.offset + inserted;
            if (mark.instr == null) {
                mark.size = -mark.address & (mark.block.alignment() - 1);
                addresses[mark.block.id()] = mark.address + mark.size;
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
        } else if (mark.target != null) {
            encoder.encodeBranch(mark.instr, mark.size, address(mark.target) - mark.address, code);
        } else if (mark.instr.is(InstrDesc.Trait.SITE)) {
            sites.put(Labels.site(function, sites.size()), code.size());
        } else {
            unwind.add(code.size(), mark.instr);
        }
    }
}
