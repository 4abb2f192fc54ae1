package dev.jisel.mc.internal;

import dev.jisel.codegen.spi.CodeBuffer;
import dev.jisel.codegen.spi.Encoder;
import dev.jisel.mir.FrameInfo;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.JumpTable;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.Symbol;
import dev.jisel.mir.SymbolRef;
import dev.jisel.mir.internal.Edges;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Encodes one function into a layout. Branches start in their shortest form and grow until all reach their targets. */
final class FunctionAssembler {
    /** Beyond so many bytes, every branch has its longest form. */
    private static final int FAR = 1 << 16;

    private final MachineFunction function;
    private final Encoder encoder;
    private final Layout layout;
    private final Frame frame;

    /** The start of each block, by its id. */
    private final Layout.Piece[] starts;

    private final List<Branch> branches = new ArrayList<>();
    private final @Nullable CodeMarks marks;

    /** The places that debug info wants, by their times. */
    private final Layout.@Nullable Piece[] marked;

    private int time;
    private int sites;

    private final class Branch extends Layout.Piece {
        final MachineInstr instr;
        final int target;

        Branch(MachineInstr instr, MachineBasicBlock target) {
            this.instr = instr;
            this.target = target.id();
            size = encoder.branchSize(instr, 0);
        }

        @Override
        boolean update() {
            long before = size;
            size = Math.max(size, encoder.branchSize(instr, starts[target].address - address));
            return size > before;
        }

        @Override
        void write(CodeBuffer out) {
            if (starts[target].markersBefore != markersBefore) {
                encoder.encodeRelocatedBranch(instr, (int) size, starts[target].address - address, out);
            } else {
                encoder.encodeBranch(instr, (int) size, starts[target].address - address, out);
            }
        }
    }

    private final class UnwindRule extends Layout.Piece {
        final MachineInstr directive;

        UnwindRule(MachineInstr directive) {
            this.directive = directive;
        }

        @Override
        void write(CodeBuffer out) {
            frame.advance(this);
            switch (directive.opcode()) {
                case CFI_DEF_CFA -> frame.defineCfa(register(), directive.imm(1));
                case CFI_OFFSET -> frame.saved(register(), directive.imm(1));
                case CFI_RESTORE -> frame.restored(register());
                case CFI_REMEMBER_STATE -> frame.rememberState();
                case CFI_RESTORE_STATE -> frame.restoreState();
                case CFI_NEGATE_RA_STATE -> frame.bytes.put(Frame.NEGATE_RA_STATE);
                default -> throw new IllegalStateException(directive + " has no encoding");
            }
        }

        private int register() {
            return ((PhysReg) directive.operand(0)).dwarfNumber();
        }
    }

    FunctionAssembler(MachineFunction function, Encoder encoder, Layout layout, @Nullable CodeMarks marks) {
        this.marks = marks;
        this.marked = new Layout.Piece[marks == null ? 0 : marks.end() + 1];
        this.function = function;
        this.encoder = encoder;
        this.layout = layout;
        this.frame = new Frame(layout.add(new Layout.Piece()), encoder.format());
        this.starts = new Layout.Piece[function.blockIdCount()];
        // A function with sites or with aligned blocks depends on its exact layout.
        layout.exact = function.frame().has(FrameInfo.Flag.SITES);
        for (MachineBasicBlock block : function.blocks()) {
            layout.exact |= block.alignment() > encoder.shortestInstruction();
        }
    }

    static String text(MachineInstr assembly) {
        return ((SymbolRef) assembly.use(0)).symbol().name();
    }

    static boolean hasAssembly(MachineFunction function) {
        for (MachineBasicBlock block : function.blocks()) {
            for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
                if (instr.opcode() == Opcode.INLINEASM && !text(instr).isBlank()) {
                    return true;
                }
            }
        }
        return false;
    }

    /** A size with which each branch reaches, whatever an assembler makes of the inline assembly. */
    static Map<MachineInstr, Integer> branchSizes(MachineFunction function, Encoder encoder) {
        FunctionAssembler assembler = new FunctionAssembler(function, encoder, new Layout(encoder, 0, 0), null);
        assembler.encode(null);
        assembler.settle();
        Map<MachineInstr, Integer> sizes = new HashMap<>();
        for (Branch branch : assembler.branches) {
            sizes.put(branch.instr, (int) branch.size);
        }
        return sizes;
    }

    /** With no assembler, inline assembly gets as much room as it may need. */
    void encode(@Nullable Assembler assembler) {
        for (MachineBasicBlock block : function.blocks()) {
            if (block.alignment() > 1) {
                layout.add(Padding.fixed(encoder, block.alignment(), block.alignment()));
            }
            starts[block.id()] = layout.add(new Layout.Piece());
            for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
                int target = Edges.targetOperand(instr);
                boolean isMarked = marks != null && CodeMarks.isCode(instr);
                if (isMarked) {
                    mark();
                }
                if (target >= 0) {
                    branches.add(layout.add(new Branch(instr, instr.block(target))));
                } else if (instr.opcode() == Opcode.TARGET) {
                    encoder.encode(instr, layout.straight);
                } else if (instr.opcode() == Opcode.NOPS) {
                    encoder.pad((int) instr.imm(0), layout.straight);
                } else if (instr.opcode() == Opcode.INLINEASM && assembler != null) {
                    assembler.readInline(text(instr), instr.position(), frame);
                } else if (instr.opcode() == Opcode.INLINEASM) {
                    layout.add(new Layout.Piece()).size = Math.min(FAR, FarBranches.bytes(text(instr), encoder));
                } else if (instr.is(InstrDesc.Trait.SITE)) {
                    layout.labels.put(Labels.site(function, sites++), layout.add(new Layout.Piece()));
                } else if (instr.opcode() != Opcode.EH_CLAUSE) {
                    layout.add(new UnwindRule(instr));
                }
                if (isMarked) {
                    mark();
                }
            }
        }
        mark();
        frame.end = layout.add(new Layout.Piece());
    }

    private void mark() {
        if (marks != null && marks.isWanted(time)) {
            marked[time] = layout.add(new Layout.Piece());
        }
        time++;
    }

    /** Tells debug info where its marks are: by their offsets if the code has settled for good, and else by labels. */
    void placeMarks(boolean settled) {
        if (marks == null) {
            return;
        }
        int[] offsets = settled && frame.start.markersBefore == frame.end.markersBefore ? new int[marked.length] : null;
        for (int at = 0; at < marked.length; at++) {
            Layout.Piece piece = marked[at];
            if (piece != null && offsets != null) {
                offsets[at] = (int) piece.address - at % 2;
            }
            if (piece != null && (offsets == null || at == 0)) {
                layout.labels.put(marks.label(at), piece);
            }
        }
        marks.offsets = offsets;
    }

    /** Adds the frame, and the labels that tables and inline assembly refer to. */
    void describe(boolean unwinds, Streamer.@Nullable Handler handler) {
        for (MachineBasicBlock block : function.blocks()) {
            if (handler != null) {
                layout.labels.put(Labels.block(block), starts[block.id()]);
            }
            Symbol label = block.addressLabel();
            if (label != null) {
                layout.labels.put(label.name(), starts[block.id()]);
            }
        }
        for (JumpTable table : function.jumpTables()) {
            for (MachineBasicBlock target : table.targets()) {
                layout.labels.put(Labels.block(target), starts[target.id()]);
            }
        }
        if (handler != null) {
            layout.labels.put(Labels.end(function), frame.end);
            frame.personality = handler.personality();
            frame.personalityEncoding = Streamer.Handler.INDIRECT_PCREL_SDATA4;
            frame.table = handler.table();
        }
        if (unwinds) {
            layout.frames.add(frame);
        }
    }

    /** Sizes the branches of a function that has no inline assembly to be read. */
    void settle() {
        do {
            layout.place();
        } while (layout.update());
    }
}
