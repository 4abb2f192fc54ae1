package dev.jisel.aarch64;

import static dev.jisel.aarch64.AArch64Instructions.*;
import static dev.jisel.aarch64.AArch64Registers.*;
import static dev.jisel.mir.LLT.*;
import static dev.jisel.mir.Opcode.*;

import dev.jisel.calllowering.CallLowering;
import dev.jisel.ir.AtomicOrdering;
import dev.jisel.irtranslator.TargetLowering;
import dev.jisel.mir.CodeBuilder;
import dev.jisel.mir.InstrDesc.Trait;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.OperandInfo;
import dev.jisel.mir.Operation;
import dev.jisel.mir.VReg;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Atomic accesses. Exchanges and updates are single instructions with LSE. Without it, they are loops around exclusive accesses, or
 * with {@code outline-atomics} calls of libgcc's helpers, which choose between the two at run time.
 */
record AArch64Atomics(AArch64Subtarget subtarget, CallLowering calls) implements TargetLowering.AtomicAccess {
    private static final OperandInfo EARLY = OperandInfo.def(GPR).early();
    private static final OperandInfo USE = OperandInfo.use(GPR);
    private static final Set<Trait> LOOP = Set.of(Trait.SIDE_EFFECTS, Trait.WRITES_FLAGS);

    private static final List<Sequence> EXCHANGE_LOOPS =
            loops("cas", AArch64Atomics::exchangeLoop, EARLY, USE, USE, USE);
    private static final Sequence PAIR_LOOP =
            Sequence.of("CAS_LOOP_Q", LOOP, AArch64Atomics::pairLoop, EARLY, EARLY, EARLY, USE, USE, USE, USE, USE);

    /** For {@code and}, each of the three forms clears the bits of its operand. */
    private static final Map<Opcode, Update> UPDATES = new EnumMap<>(Map.of(
            G_ATOMICRMW_ADD, update("ldadd", 0, ADD.register()),
            G_ATOMICRMW_AND, update("ldclr", 1, BIC),
            G_ATOMICRMW_XOR, update("ldeor", 2, EOR.register()),
            G_ATOMICRMW_OR, update("ldset", 3, ORR.register()),
            G_ATOMICRMW_XCHG, update("swp", 8, null)));

    private record Update(String name, Family single, List<Sequence> loops) {}

    /** Calling any method of the class does that. */
    static void buildRows() {}

    private static Update update(String name, int opcode, @Nullable Family operation) {
        return new Update(
                name,
                atomic(name + "al? Rm, Rd, [An]", 0x38E00000 | opcode << 12),
                loops(
                        name,
                        (i, size) -> List.of(
                                LDAXR.at(size).with(i.operand(0), i.use(1)),
                                operation == null
                                        ? MOV.at(Size.D).with(IP1, i.use(0))
                                        : operation.at(Size.D).with(IP1, i.operand(0), i.use(0)),
                                STLXR.at(size).with(IP0, IP1, i.use(1)),
                                CBNZ.at(Size.S).with(IP0, Imm.of(-12))),
                        EARLY,
                        USE,
                        USE));
    }

    private static List<Sequence> loops(
            String name, BiFunction<Operation, Size, List<MachineInstr>> loop, OperandInfo... operands) {
        return INTEGERS.stream()
                .map(size -> Sequence.of(
                        name.toUpperCase(Locale.ROOT) + "_LOOP_" + size, LOOP, i -> loop.apply(i, size), operands))
                .toList();
    }

    private static List<MachineInstr> exchangeLoop(Operation i, Size size) {
        return List.of(
                LDAXR.at(size).with(i.operand(0), i.use(2)),
                CMP.register().at(size == Size.D ? size : Size.S).with(i.operand(0), i.use(0)),
                BRANCH_IF.with(AArch64FlagPatterns.NOT_EQUAL, Imm.of(12)),
                STLXR.at(size).with(IP0, i.use(1), i.use(2)),
                CBNZ.at(Size.S).with(IP0, Imm.of(-16)));
    }

    /** A pair is known to have been read at once only if a store succeeds, so the old value is put back where it differs. */
    private static List<MachineInstr> pairLoop(Operation i) {
        Imm equal = AArch64FlagPatterns.EQUAL;
        return List.of(
                LDAXP.with(i.operand(0), i.operand(1), i.use(4)),
                CMP.register().at(Size.D).with(i.operand(0), i.use(0)),
                CCMP.at(Size.D).with(i.operand(1), i.use(1), Imm.of(0), equal),
                CSEL.at(Size.D).with(IP0, i.use(2), i.operand(0), equal),
                CSEL.at(Size.D).with(IP1, i.use(3), i.operand(1), equal),
                STLXP.with(i.operand(2), IP0, IP1, i.use(4)),
                CBNZ.at(Size.S).with(i.operand(2), Imm.of(-24)));
    }

    @Override
    public VReg compareExchange(CodeBuilder builder, VReg address, VReg expected, VReg replacement) {
        LLT type = expected.type();
        if (type != S128 || isOutlined()) {
            return perform(builder, new Update("cas", CASAL, EXCHANGE_LOOPS), address, expected, replacement);
        }
        VReg[] old = builder.unmerge(S64, expected);
        VReg[] fresh = builder.unmerge(S64, replacement);
        VReg[] found =
                builder.compute(PAIR_LOOP, List.of(S64, S64, S32), null, old[0], old[1], fresh[0], fresh[1], address);
        return builder.merge(type, found[0], found[1]);
    }

    @Override
    public @Nullable VReg update(CodeBuilder builder, Opcode operation, VReg address, VReg operand) {
        return operand.type() == S128
                ? null
                : perform(
                        builder,
                        Objects.requireNonNull(UPDATES.get(operation)),
                        address,
                        operation == G_ATOMICRMW_AND ? builder.not(operand) : operand);
    }

    private boolean isOutlined() {
        return subtarget.has("outline-atomics") && !subtarget.has("lse");
    }

    private VReg perform(CodeBuilder builder, Update update, VReg address, VReg... values) {
        LLT type = values[0].type();
        LLT word = type.bits() < 32 ? S32 : type;
        VReg[] operands = new VReg[values.length + 1];
        Arrays.setAll(operands, i -> i < values.length ? builder.resize(G_ZEXT, word, values[i]) : address);
        VReg old = isOutlined()
                ? calls.lowerLibcall(
                        builder, "__aarch64_" + update.name + type.bytes() + "_acq_rel", word, false, operands)
                : builder.compute(
                        subtarget.has("lse")
                                ? update.single.at(type)
                                : update.loops.get(Size.of(type).log()),
                        word,
                        Arrays.copyOf(operands, operands.length, MachineOperand[].class));
        return builder.resize(G_TRUNC, type, Objects.requireNonNull(old));
    }

    @Override
    public @Nullable VReg load(CodeBuilder builder, LLT type, VReg address, AtomicOrdering ordering) {
        return type == S128
                ? null
                : ordering.compareTo(AtomicOrdering.ACQUIRE) < 0
                        ? builder.loadValue(type, address, type.bytes(), true)
                        : builder.resize(
                                G_TRUNC, type, builder.compute(LDAR.at(type), type == S64 ? S64 : S32, address));
    }

    @Override
    public boolean store(CodeBuilder builder, VReg value, VReg address, AtomicOrdering ordering) {
        LLT type = value.type();
        if (type == S128) {
            return false;
        }
        if (ordering.compareTo(AtomicOrdering.RELEASE) < 0) {
            builder.storeValue(value, address, type.bytes(), true);
        } else {
            builder.emit(STLR.at(type), builder.resize(G_ANYEXT, type == S64 ? S64 : S32, value), address);
        }
        return true;
    }
}
