package dev.jisel.legalizer;

import static dev.jisel.mir.Opcode.*;

import dev.jisel.ir.Condition;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MemoryAccess;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.Operation;
import dev.jisel.mir.VReg;
import java.util.Arrays;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Keeps vectors of any length in vector registers, on a target that computes there. A short one is padded and a long
 * one is cut. The lanes of such a vector are only a view: put together again, they fold to the register that they came
 * from, and the unused ones go.
 */
final class VectorRegisters {
    private VectorRegisters() {}

    /** Null if the operation is better done lane by lane. */
    static VReg @Nullable [] rewrite(Rewriter b, Operation instr) {
        LLT type = instr.reg(0).type();
        if (!b.info().computesOnVectors() || instr.defCount() > 1) {
            return null;
        }
        if (instr.memory() != null) {
            return access(b, instr);
        }
        VReg result = switch (instr.opcode()) {
            case G_ICMP, G_FCMP -> Masks.compare(b, instr);
            case G_SELECT -> Masks.select(b, instr);
            case G_ZEXT, G_SEXT, G_ANYEXT, G_TRUNC ->
                instr.reg(1).type().element() == LLT.S1 ? Masks.extend(b, instr) : resize(b, instr);
            case G_SITOFP, G_UITOFP, G_FPTOSI, G_FPTOUI -> convert(b, instr);
            default -> type.element() == LLT.S1 ? Masks.combine(b, instr) : laneWise(b, instr);
        };
        return result == null ? null : Rewriter.one(result);
    }

    /** The registers with so many lanes that hold a vector. */
    static VReg[] split(Rewriter b, VReg value, int lanes) {
        return LegalizerInfo.inVectors(
                        value.type(), LLT.vector(lanes, value.type().element()))
                .split(b, value, G_ANYEXT);
    }

    static VReg join(Rewriter b, LLT type, VReg... registers) {
        return LegalizerInfo.inVectors(type, registers[0].type()).join(b, type, registers);
    }

    /** The register type for a vector, or else the narrowest with its lanes, if that passes a test; else null. */
    static @Nullable LLT choose(LegalizerInfo info, LLT type, Predicate<LLT> test) {
        LLT fitting = info.vectorFor(type);
        LLT narrowest = info.vectorOf(type.element());
        return fitting != null && test.test(fitting)
                ? fitting
                : narrowest != null && test.test(narrowest) ? narrowest : null;
    }

    private static @Nullable VReg laneWise(Rewriter b, Operation instr) {
        LegalizerInfo info = b.info();
        Opcode opcode = instr.opcode();
        LLT type = instr.reg(0).type();
        LLT source = instr.reg(1).type();
        if (source.element().bits() != type.element().bits() || info.vectorOf(source.element()) == null) {
            return null;
        }
        LLT direct = choose(
                info,
                type,
                each -> opcode.operandOfType(1) < 0
                        ? info.has(opcode, each)
                        : info.has(opcode, each, each.withElement(source.element()), 0));
        LLT register = direct == null && hasRecipe(opcode) ? info.vectorFor(type) : direct;
        if (register == null || type == register) {
            return register != null && direct == null ? IntegerLowering.lower(b, instr)[0] : null;
        }
        VReg[][] uses = new VReg[instr.useCount()][];
        for (int i = 0; i < uses.length; i++) {
            if (!(instr.use(i) instanceof VReg value)) {
                return null;
            }
            uses[i] = split(b, value, register.length());
        }
        VReg[] results = new VReg[uses[0].length];
        for (int part = 0; part < results.length; part++) {
            MachineOperand[] operands = new MachineOperand[uses.length];
            for (int i = 0; i < uses.length; i++) {
                operands[i] = uses[i][part];
            }
            results[part] = b.build(opcode, register, operands);
        }
        return join(b, type, results);
    }

    /** A narrow integer is converted as a signed one of 32 bits, which holds any of its values. */
    private static @Nullable VReg convert(Rewriter b, Operation instr) {
        Opcode opcode = instr.opcode();
        LLT type = instr.reg(0).type();
        VReg value = instr.reg(1);
        LLT wide = type.withElement(LLT.S32);
        boolean toFloat = type.element().isFloat();
        LLT integer = (toFloat ? value.type() : type).element();
        if (integer.bits() >= Integer.SIZE || b.info().vectorOf(integer) == null) {
            return laneWise(b, instr);
        }
        return toFloat
                ? b.build(G_SITOFP, type, b.resize(opcode == G_SITOFP ? G_SEXT : G_ZEXT, wide, value))
                : b.resize(G_TRUNC, type, b.build(G_FPTOSI, wide, value));
    }

    private static boolean hasRecipe(Opcode opcode) {
        return switch (opcode) {
            case G_SMIN, G_SMAX, G_UMIN, G_UMAX, G_ABS, G_ROTL, G_ROTR, G_FSHL, G_FSHR -> true;
            default -> false;
        };
    }

    /** Doubles or halves the lanes a step at a time, by adding lanes between them or leaving every other one out. */
    private static @Nullable VReg resize(Rewriter b, Operation instr) {
        Opcode opcode = instr.opcode();
        LLT type = instr.reg(0).type();
        VReg value = instr.reg(1);
        LLT lane = value.type().element();
        if (b.info().vectorOf(lane) == null || b.info().vectorOf(type.element()) == null || !isInRegisters(b, value)) {
            return null;
        }
        LLT next = LLT.scalar(opcode == G_TRUNC ? lane.bits() / 2 : 2 * lane.bits());
        if (b.info().vectorOf(next) == null) {
            return null;
        }
        VReg[] lanes = new VReg[opcode == G_TRUNC ? type.length() : 2 * type.length()];
        if (opcode == G_TRUNC) {
            VReg[] halves = b.unmerge(next, b.reinterpret(LLT.vector(2 * type.length(), next), value));
            Arrays.setAll(lanes, i -> halves[2 * i]);
            return b.resize(opcode, type, b.merge(type.withElement(next), lanes));
        }
        VReg[] low = b.split(lane, value);
        VReg[] high = b.unmerge(
                lane,
                opcode == G_SEXT
                        ? b.resize(G_SEXT, value.type(), b.compare(Condition.SLT, value, 0))
                        : b.constant(value.type(), 0));
        Arrays.setAll(lanes, i -> (i % 2 == 0 ? low : high)[i / 2]);
        return b.resize(
                opcode, type, b.reinterpret(type.withElement(next), b.merge(LLT.vector(lanes.length, lane), lanes)));
    }

    /** Whether a vector is in registers already, and not a set of scalars. */
    static boolean isInRegisters(Rewriter b, VReg vector) {
        VReg[] lanes = b.pieces().find(vector);
        return lanes == null || lanes[0].definedBy(G_UNMERGE_VALUES) != null;
    }

    /** A vector as wide as a float goes to and from memory as that float; one of another size, in such pieces or whole registers. */
    private static VReg @Nullable [] access(Rewriter b, Operation instr) {
        LLT type = instr.reg(0).type();
        LLT register = b.info().vectorOf(type.element());
        LLT whole = type.bits() == 32 ? LLT.F32 : LLT.F64;
        boolean store = instr.opcode() == G_STORE;
        if (register == null
                || type == register
                || b.info().vectorOf(whole) == null
                || (store && !isInRegisters(b, instr.reg(0)))) {
            return null;
        }
        if (type.bits() != whole.bits()) {
            return type.bits() > register.bits() && !instr.access().isVolatile()
                    ? accessInRegisters(b, instr, register)
                    : null;
        }
        if (!store) {
            return Rewriter.one(b.reinterpret(type, b.load(G_LOAD, whole, instr.reg(1), instr.access())));
        }
        b.store(b.reinterpret(whole, instr.reg(0)), instr.reg(1), instr.access());
        return Rewriter.NONE;
    }

    /** The last register overlaps the one before it. */
    private static VReg[] accessInRegisters(Rewriter b, Operation instr, LLT register) {
        LLT type = instr.reg(0).type();
        boolean store = instr.opcode() == G_STORE;
        VReg[] lanes = store ? b.split(type.element(), instr.reg(0)) : new VReg[type.length()];
        for (int next = 0; next < lanes.length; next += register.length()) {
            int first = Math.min(next, lanes.length - register.length());
            long offset = (long) first * type.element().bytes();
            VReg address = b.offset(instr.reg(1), offset);
            MemoryAccess part = instr.access().part(offset, register.bytes());
            if (store) {
                b.store(b.merge(register, Arrays.copyOfRange(lanes, first, first + register.length())), address, part);
            } else {
                System.arraycopy(
                        b.unmerge(type.element(), b.load(G_LOAD, register, address, part)),
                        next - first,
                        lanes,
                        next,
                        first + register.length() - next);
            }
        }
        return store ? Rewriter.NONE : Rewriter.one(b.merge(type, lanes));
    }

    /** The same bits as another type, where a scalar counts as a vector of one lane; null if registers do not help. */
    static @Nullable VReg reinterpret(Rewriter b, LLT to, VReg value) {
        LLT from = value.type();
        if (from.element() == LLT.S1 && from.isVector()) {
            return Masks.gather(b, to, value);
        }
        LLT source = b.info().vectorFor(from);
        LLT register = b.info().vectorFor(to);
        if (source == null
                || register == null
                || register.bits() != source.bits()
                || (source == from && register == to)
                || !b.info().has(G_BITCAST, register, source, 0)) {
            return null;
        }
        if (!to.isVector() && !isInRegisters(b, value)) {
            return null;
        }
        VReg[] parts;
        if (from.isVector()) {
            parts = split(b, value, source.length());
        } else {
            VReg[] lanes = new VReg[source.length()];
            Arrays.fill(lanes, b.undefined(from));
            lanes[0] = value;
            parts = Rewriter.one(b.merge(source, lanes));
        }
        Arrays.setAll(parts, i -> b.reinterpret(register, parts[i]));
        return to.isVector() ? join(b, to, parts) : b.unmerge(to, parts[0])[0];
    }
}
