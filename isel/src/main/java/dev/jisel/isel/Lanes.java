package dev.jisel.isel;

import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.Operation;
import dev.jisel.mir.VReg;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Where the lanes of a {@code G_BUILD_VECTOR} come from. A shuffle is such an operation, on lanes that are taken out of vectors. */
public final class Lanes {
    /** Stands for an undefined lane. */
    public static final int ANY = -1;

    private final Operation vector;
    private final List<MachineOperand> sources = new ArrayList<>(2);
    private final int[] origins;
    private final int[] indices;

    public Lanes(Operation vector) {
        this.vector = vector;
        this.origins = new int[vector.useCount()];
        this.indices = new int[origins.length];
        for (int i = 0; i < origins.length; i++) {
            VReg lane = get(i);
            Operation whole = lane.definedBy(Opcode.G_UNMERGE_VALUES);
            MachineOperand source = constantBits(lane) != null
                    ? MachineOperand.Absent.NO_REGISTER
                    : whole != null ? whole.use(0) : lane;
            if (!isUndefined(lane) && !sources.contains(source)) {
                sources.add(source);
            }
            indices[i] = source == lane
                    ? 0
                    : whole != null ? List.of(whole.operands()).indexOf(lane) : i;
            origins[i] = isUndefined(lane) ? ANY : sources.indexOf(source);
        }
    }

    public VReg get(int lane) {
        return vector.reg(1 + lane);
    }

    /** Each is a vector, a scalar that counts as lane 0, or {@code $noreg} for the vector of all the constants in their places. */
    public List<MachineOperand> sources() {
        return sources;
    }

    /** The number of the source that a lane comes from, or {@link #ANY}. */
    public int source(int lane) {
        return origins[lane];
    }

    /** Which lane of its source a lane is. */
    public int index(int lane) {
        return indices[lane];
    }

    /** The bits of the constant lanes, with zeros for the others. */
    public BigInteger constants() {
        int bits = get(0).type().bits();
        BigInteger all = BigInteger.ZERO;
        for (int i = origins.length - 1; i >= 0; i--) {
            all = all.shiftLeft(bits)
                    .or(BigInteger.valueOf(Objects.requireNonNullElse(constantBits(get(i)), 0L))
                            .mod(BigInteger.ONE.shiftLeft(bits)));
        }
        return all;
    }

    /** The one value of all the constant lanes; null if there are several, or none. */
    public @Nullable Long onlyConstant() {
        Long only = null;
        for (int i = 0; i < origins.length; i++) {
            Long bits = origins[i] == ANY ? null : constantBits(get(i));
            if (bits != null && only != null && !bits.equals(only)) {
                return null;
            }
            only = bits != null ? bits : only;
        }
        return only;
    }

    public static boolean isUndefined(VReg lane) {
        return lane.definedBy(Opcode.G_IMPLICIT_DEF) != null;
    }

    /** The bits of a constant or undefined lane. */
    public static @Nullable Long constantBits(VReg lane) {
        Operation definition = lane.definition();
        if (definition != null
                && (definition.opcode() == Opcode.G_CONSTANT || definition.opcode() == Opcode.G_FCONSTANT)) {
            return definition.imm(1);
        }
        return isUndefined(lane) ? 0L : null;
    }

    /** The one value in all defined lanes of a vector, if it is known to have one. */
    public static @Nullable VReg splatOf(MachineOperand operand) {
        Operation vector = operand instanceof VReg register ? register.definedBy(Opcode.G_BUILD_VECTOR) : null;
        for (int i = 2; vector != null && i < vector.operandCount(); i++) {
            Long first = isUndefined(vector.reg(1)) ? null : constantBits(vector.reg(1));
            if (vector.reg(i) != vector.reg(1)
                    && !isUndefined(vector.reg(i))
                    && (first == null || !first.equals(constantBits(vector.reg(i))))) {
                return null;
            }
        }
        return vector == null ? null : vector.reg(1);
    }

    /** The bits of the constant in all defined lanes of a vector, if it is known to have one. */
    public static @Nullable Long constantSplatOf(MachineOperand operand) {
        VReg lane = splatOf(operand);
        return lane == null || isUndefined(lane) ? null : constantBits(lane);
    }
}
