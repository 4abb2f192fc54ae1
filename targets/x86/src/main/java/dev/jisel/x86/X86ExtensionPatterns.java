package dev.jisel.x86;

import static dev.jisel.isel.Shapes.*;
import static dev.jisel.mir.LLT.*;
import static dev.jisel.mir.Opcode.*;
import static dev.jisel.x86.PackedInstructions.get;

import dev.jisel.isel.Capture;
import dev.jisel.isel.PatternTable;
import dev.jisel.isel.Selection;
import dev.jisel.isel.Shape;
import dev.jisel.legalizer.LegalizerInfo;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.Opcode;
import java.util.List;
import java.util.Map;

/** What the extensions after SSE2 offer for scalars: what is legal, and its patterns. These outrank those of the baseline. */
record X86ExtensionPatterns(X86Subtarget subtarget) {
    private static final List<LLT> WORDS = List.of(S32, S64);
    private static final List<LLT> FLOATS = List.of(F32, F64);
    /** With this immediate, a conversion to half rounds as all others do. */
    private static final Imm CURRENT_ROUNDING = Imm.of(4);

    private List<LLT> with(String feature, List<LLT> types) {
        return subtarget.has(feature) && (types == WORDS || subtarget.sse()) ? types : List.of();
    }

    /** These come before the rules of the baseline. */
    void addRules(LegalizerInfo rules) {
        rules.forOps(G_CTPOP).legalFor(with("popcnt", WORDS));
        rules.forOps(G_CTLZ).legalFor(with("lzcnt", WORDS));
        rules.forOps(G_CTTZ).legalFor(with("bmi", WORDS));
        rules.forOps(G_FMA).legalFor(with("fma", FLOATS));
        for (Opcode opcode : X86PackedPatterns.ROUNDINGS.keySet()) {
            rules.forOps(opcode).legalFor(with("sse4.1", FLOATS));
        }
        rules.forOps(G_FPEXT).legalFor(with("f16c", List.of(F32)), List.of(F16));
        rules.forOps(G_FPTRUNC).legalFor(with("f16c", List.of(F16)), List.of(F32));
    }

    void add(PatternTable table, Shape address) {
        for (LLT type : with("popcnt", WORDS)) {
            table.select(op(G_CTPOP, type, any(A))).as(row("popcnt", type), A);
        }
        for (LLT type : with("lzcnt", WORDS)) {
            count(table, type, "lzcnt", G_CTLZ, G_CTLZ_ZERO_UNDEF);
        }
        for (LLT type : with("bmi", WORDS)) {
            addBmi(table, type);
        }
        for (LLT type : with("bmi2", WORDS)) {
            addBmi2(table, type);
        }
        for (LLT type : with("movbe", WORDS)) {
            table.select(op(G_BSWAP, type, load(type, address)), 1)
                    .as(get("movbe" + X86Instructions.suffix(type.bits()) + "/load"), M);
            table.select(store(type, op(G_BSWAP, any(A)), address), 1)
                    .as(get("movbe" + X86Instructions.suffix(type.bits()) + "/store"), M, A);
        }
        for (LLT type : with("fma", FLOATS)) {
            new X86PackedPatterns(subtarget).addFused(table, type, type == F32 ? "ss" : "sd");
        }
        for (LLT type : with("sse4.1", FLOATS)) {
            X86PackedPatterns.ROUNDINGS.forEach((opcode, mode) -> table.select(op(opcode, type, any(A)))
                    .by(s -> s.emit(
                            get(type == F32 ? "roundss" : "roundsd"), s.result(), s.get(A), s.get(A), Imm.of(mode))));
        }
        if (subtarget.hasForVectors("f16c")) {
            addHalves(table);
        }
    }

    private static X86Row row(String stem, LLT type) {
        return get(stem + X86Instructions.suffix(type.bits()));
    }

    private static void count(PatternTable table, LLT type, String stem, Opcode... opcodes) {
        for (Opcode opcode : opcodes) {
            table.select(op(opcode, type, any(A)), 1).as(row(stem, type), A);
        }
    }

    private static void addBmi(PatternTable table, LLT type) {
        count(table, type, "tzcnt", G_CTTZ, G_CTTZ_ZERO_UNDEF);
        Shape less = op(G_ADD, any(A), constant(-1));
        table.select(op(G_AND, type, less, same(A)), 1).as(row("blsr", type), A);
        table.select(op(G_XOR, type, less, same(A)), 1).as(row("blsmsk", type), A);
        table.select(op(G_AND, type, op(G_SUB, constant(0), any(A)), same(A)), 1)
                .as(row("blsi", type), A);
        table.select(op(G_AND, type, op(G_XOR, any(A), constant(-1)), new Variable(B)), 1)
                .as(row("andn", type), A, B);
    }

    private static void addBmi2(PatternTable table, LLT type) {
        int last = type.bits() - 1;
        table.select(op(G_AND, type, any(A), op(G_ADD, op(G_SHL, constant(1), any(B)), constant(-1))), 2)
                .as(row("bzhi", type), A, B);
        table.select(op(G_AND, type, any(A), op(G_XOR, op(G_SHL, constant(-1), any(B)), constant(-1))), 2)
                .as(row("bzhi", type), A, B);
        Map.of(G_SHL, "shlx", G_LSHR, "shrx", G_ASHR, "sarx").forEach((opcode, stem) -> {
            table.select(op(opcode, type, any(A), op(G_AND, any(B), constant(last))), 1)
                    .as(row(stem, type), A, B);
            table.select(op(opcode, type, any(A), new Variable(B)), 1).as(row(stem, type), A, B);
        });
        table.select(op(G_ROTR, type, any(A), constant(0, last, K)), 1).as(row("rorx", type), A, K);
        table.select(op(G_ROTL, type, any(A), constant(0, last, K)), 1)
                .by(s -> s.emit(row("rorx", type), s.result(), s.get(A), Imm.of(-s.imm(K) & last)));
        table.select(op(G_UMULH, type, any(A), any(B)), 1)
                .by(s -> s.emit(
                        row("mulx", type), s.result(), s.function().newVReg(X86Registers.GR64), s.get(B), s.get(A)));
    }

    /** The instructions convert four lanes, so the other three are cleared, lest they raise an exception. */
    private static void addHalves(PatternTable table) {
        table.select(op(G_FPEXT, F32, reg(F16, A)))
                .by(s -> s.emit(
                        get("vcvtph2ps"),
                        s.result(),
                        s.compute(get("pblendw"), s.compute(SseInstructions.ZERO), s.get(A), Imm.of(1))));
        table.select(op(G_FPTRUNC, F16, reg(F32, A)))
                .by(s -> s.emit(
                        get("vcvtps2ph"),
                        s.result(),
                        s.compute(get("insertps"), s.get(A), s.get(A), Imm.of(0b1110)),
                        CURRENT_ROUNDING));
    }

    /** Anything but a constant, which is better off as an immediate. */
    private record Variable(Capture capture) implements Shape {
        @Override
        public boolean matches(MachineOperand operand, Selection s) {
            return s.constant(operand) == null ? s.capture(capture, operand) : s.decline(operand, "is", "a constant");
        }
    }
}
