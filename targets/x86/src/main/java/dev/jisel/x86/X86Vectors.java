package dev.jisel.x86;

import dev.jisel.isel.Selection;
import dev.jisel.mir.InstrDesc.Trait;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.Operation;
import dev.jisel.mir.VReg;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** Emits instructions on vectors of one width, by their mnemonics.  */
record X86Vectors(Selection s, X86Subtarget subtarget, int bits) {
    private static final X86Addresses ADDRESS = new X86Addresses();
    private static final int FARTHEST_LOAD = 6;
    private static final Set<Opcode> KEEP_LOW_BITS =
            Set.of(Opcode.COPY, Opcode.G_UNMERGE_VALUES, Opcode.G_BUILD_VECTOR);

    /** For the width of the root's result. */
    X86Vectors(Selection s, X86Subtarget subtarget) {
        this(s, subtarget, Math.max(128, s.result().type().bits()));
    }

    X86Vectors at(int width) {
        return new X86Vectors(s, subtarget, width);
    }

    boolean has(String feature) {
        return subtarget.has(feature);
    }

    /** A row that has only one width is emitted as it is. */
    VReg op(String mnemonic, MachineOperand... uses) {
        return s.compute(row(mnemonic), uses);
    }

    private X86Row row(String mnemonic) {
        X86Row row = PackedInstructions.get(mnemonic);
        return row.code.vex() == 256 ? row : row.at(bits);
    }

    VReg shift(String mnemonic, VReg value, int amount) {
        return s.compute(PackedInstructions.byImmediate(mnemonic).at(bits), value, Imm.of(amount));
    }

    private static int memoryField(X86Row row) {
        int field = row.fields.length - 1;
        while (field >= 0 && row.fields[field].role() != X86Row.MEMORY.role()) {
            field--;
        }
        return field;
    }

    /** As {@link #op}, for the one instruction that reads these operands of the root. One that is loaded for it alone is read from memory. */
    VReg folding(String mnemonic, MachineOperand... uses) {
        X86Row row = row(mnemonic);
        int place = row.memoryForm == null ? -1 : memoryField(row.memoryForm) - 1;
        List<MachineOperand> operands = new ArrayList<>(List.of(uses));
        if (place == 1 && row.is(Trait.COMMUTATIVE) && loadFor(row, uses[1]) == null && loadFor(row, uses[0]) != null) {
            Collections.swap(operands, 0, 1);
        }
        Operation load = place < 0 ? null : loadFor(row, operands.get(place));
        if (load == null) {
            return s.compute(row, uses);
        }
        ADDRESS.matches(load.operand(1), s);
        operands.remove(place);
        operands.addAll(place, List.of(X86Addresses.captured(s, 0)));
        return s.compute(row.fromMemory(), operands.toArray(new MachineOperand[0]));
    }

    /** The row must not read further than the load does. Without VEX, a whole vector in memory must be aligned. */
    private @Nullable Operation loadFor(X86Row row, MachineOperand operand) {
        Operation source = ((VReg) operand).definition();
        if (source == null || !s.canFold(source)) {
            return null;
        }
        if (source.opcode() == Opcode.COPY) {
            return source.operand(1) instanceof VReg same && same.type().isVector() ? loadFor(row, same) : null;
        }
        return (source.opcode() == Opcode.G_LOAD
                        && source.access().bytes() >= row.memoryBytes
                        && (subtarget.avx()
                                || row.memoryBytes < 16
                                || source.access().alignment() >= 16))
                ? source
                : null;
    }

    /** Loads a lane, which clears the rest of the register; null if it is not the whole of a load that serves it alone. */
    @Nullable
    VReg loadAlone(VReg lane) {
        int width = lane.type().bits();
        VReg value = lane;
        for (int step = 0; step < FARTHEST_LOAD && value.type().bits() >= width; step++) {
            Operation source = value.definition();
            if (source == null || source.operand(0) != value || !hasOneUse(source)) {
                return null;
            }
            if (source.opcode() == Opcode.G_LOAD && source.access().bytes() * 8 == width && s.canFold(source)) {
                ADDRESS.matches(source.operand(1), s);
                return s.compute(SseInstructions.MOVS_RM.at(width), X86Addresses.captured(s, 0));
            }
            if (!KEEP_LOW_BITS.contains(source.opcode()) || !(source.use(0) instanceof VReg whole)) {
                return null;
            }
            value = whole;
        }
        return null;
    }

    private static boolean hasOneUse(Operation source) {
        int uses = 0;
        for (int i = 0; i < source.defCount(); i++) {
            uses += source.reg(i).useCount();
        }
        return uses == 1;
    }

    /** The lanes of the first where those of the mask are all ones, and else those of the second. */
    VReg blend(VReg mask, VReg first, VReg second) {
        return subtarget.avx() && (bits == 128 || has("avx2"))
                ? op("vpblendvb", second, first, mask)
                : op("orps", op("andps", first, mask), op("andnps", mask, second));
    }

    /** A constant with lanes of this width. */
    VReg constant(int laneBits, IntToLongFunction lane) {
        BigInteger all = BigInteger.ZERO;
        for (int i = bits / laneBits - 1; i >= 0; i--) {
            all = all.shiftLeft(laneBits)
                    .or(BigInteger.valueOf(lane.applyAsLong(i)).mod(BigInteger.ONE.shiftLeft(laneBits)));
        }
        if (all.signum() == 0) {
            return s.compute(SseInstructions.ZERO.at(bits));
        }
        return all.bitCount() == bits && (bits == 128 || has("avx2"))
                ? s.compute(PackedInstructions.ALL_ONES.at(bits))
                : s.compute(
                        SseInstructions.MOVAPS_POOL.at(bits),
                        X86Addresses.of(s.function().poolConstant(all, bits / 8)));
    }
}
