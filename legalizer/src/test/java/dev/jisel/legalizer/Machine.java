package dev.jisel.legalizer;

import static dev.jisel.ir.Condition.F_OEQ;
import static dev.jisel.ir.Condition.F_OLT;
import static dev.jisel.mir.LLT.F128;
import static dev.jisel.mir.LLT.F32;
import static dev.jisel.mir.LLT.F64;
import static dev.jisel.mir.LLT.F80;
import static dev.jisel.mir.LLT.S1;
import static dev.jisel.mir.LLT.S16;
import static dev.jisel.mir.LLT.S32;
import static dev.jisel.mir.LLT.S64;
import static dev.jisel.mir.LLT.S8;
import static dev.jisel.mir.Opcode.G_ADD;
import static dev.jisel.mir.Opcode.G_AND;
import static dev.jisel.mir.Opcode.G_ASHR;
import static dev.jisel.mir.Opcode.G_BITCAST;
import static dev.jisel.mir.Opcode.G_BSWAP;
import static dev.jisel.mir.Opcode.G_CONSTANT;
import static dev.jisel.mir.Opcode.G_CTLZ_ZERO_UNDEF;
import static dev.jisel.mir.Opcode.G_CTTZ;
import static dev.jisel.mir.Opcode.G_FADD;
import static dev.jisel.mir.Opcode.G_FCMP;
import static dev.jisel.mir.Opcode.G_FDIV;
import static dev.jisel.mir.Opcode.G_FMUL;
import static dev.jisel.mir.Opcode.G_FNEG;
import static dev.jisel.mir.Opcode.G_FPEXT;
import static dev.jisel.mir.Opcode.G_FPTOSI;
import static dev.jisel.mir.Opcode.G_FPTRUNC;
import static dev.jisel.mir.Opcode.G_FSHL;
import static dev.jisel.mir.Opcode.G_FSHR;
import static dev.jisel.mir.Opcode.G_FSQRT;
import static dev.jisel.mir.Opcode.G_FSUB;
import static dev.jisel.mir.Opcode.G_ICMP;
import static dev.jisel.mir.Opcode.G_INTTOPTR;
import static dev.jisel.mir.Opcode.G_LOAD;
import static dev.jisel.mir.Opcode.G_LSHR;
import static dev.jisel.mir.Opcode.G_MERGE_VALUES;
import static dev.jisel.mir.Opcode.G_MUL;
import static dev.jisel.mir.Opcode.G_OR;
import static dev.jisel.mir.Opcode.G_PTRTOINT;
import static dev.jisel.mir.Opcode.G_PTR_ADD;
import static dev.jisel.mir.Opcode.G_ROTL;
import static dev.jisel.mir.Opcode.G_SADDO;
import static dev.jisel.mir.Opcode.G_SDIV;
import static dev.jisel.mir.Opcode.G_SELECT;
import static dev.jisel.mir.Opcode.G_SEXT;
import static dev.jisel.mir.Opcode.G_SEXTLOAD;
import static dev.jisel.mir.Opcode.G_SEXT_INREG;
import static dev.jisel.mir.Opcode.G_SHL;
import static dev.jisel.mir.Opcode.G_SITOFP;
import static dev.jisel.mir.Opcode.G_SMULH;
import static dev.jisel.mir.Opcode.G_SREM;
import static dev.jisel.mir.Opcode.G_STORE;
import static dev.jisel.mir.Opcode.G_SUB;
import static dev.jisel.mir.Opcode.G_UADDE;
import static dev.jisel.mir.Opcode.G_UADDO;
import static dev.jisel.mir.Opcode.G_UDIV;
import static dev.jisel.mir.Opcode.G_UMULH;
import static dev.jisel.mir.Opcode.G_UMULO;
import static dev.jisel.mir.Opcode.G_UNMERGE_VALUES;
import static dev.jisel.mir.Opcode.G_USUBE;
import static dev.jisel.mir.Opcode.G_USUBO;
import static dev.jisel.mir.Opcode.G_XOR;
import static dev.jisel.mir.Opcode.G_ZEXT;
import static dev.jisel.mir.Opcode.G_ZEXTLOAD;

import dev.jisel.mir.CodeBuilder;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.VReg;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A table of rules to legalize for, and its pointer type. */
record Machine(String name, LegalizerInfo info, LLT pointer) {
    static final Machine WIDE = wide();
    static final Machine RISC = risc();
    static final Machine TINY = tiny();
    static final List<Machine> ALL = List.of(WIDE, RISC, TINY);

    /** 64 bits, with flags, floats and a few vector operations. */
    private static Machine wide() {
        LLT pointer = LLT.pointer(0, 64);
        LLT ints = LLT.vector(4, S32);
        List<LLT> integers = List.of(S8, S16, S32, S64);
        List<LLT> floats = List.of(F32, F64, F80);
        List<LLT> words = List.of(S32, S64);
        List<LLT> wide = List.of(ints, LLT.vector(2, S64), LLT.vector(2, F64), F128);
        List<LLT> types = new ArrayList<>(List.of(S1, pointer));
        Stream.of(integers, floats, wide).forEach(types::addAll);
        LegalizerInfo rules = new LegalizerInfo(types);

        rules.forOps(G_CONSTANT, G_AND, G_OR, G_XOR).legalFor(integers).legalFor(S1, pointer);
        rules.forOps(G_SELECT).legalFor(integers).legalFor(S1, pointer, F32, F64);
        rules.forOps(G_ADD, G_SUB, G_SHL, G_LSHR, G_ASHR, G_ROTL, G_UADDO, G_USUBO, G_SADDO)
                .legalFor(integers);
        rules.forOps(G_ADD, G_XOR).legalFor(ints);
        rules.forOps(G_MUL, G_SDIV, G_UDIV, G_SREM, G_SMULH, G_UMULH, G_BSWAP, G_FSHL, G_FSHR)
                .legalFor(words);
        rules.forOps(G_CTLZ_ZERO_UNDEF, G_CTTZ, G_UMULO, G_UADDE, G_USUBE).legalFor(words);
        rules.forOps(G_PTR_ADD).legalFor(pointer);
        rules.forOps(G_ICMP).legalFor(List.of(S1), integers).legalFor(List.of(S1), List.of(pointer));
        rules.forOps(G_ZEXT, G_SEXT).legalFor(integers);
        rules.forOps(G_SEXT_INREG).legalIf(query -> words.contains(query.type(0)) && query.detail() == 8);
        rules.forOps(G_LOAD, G_STORE)
                .legalIf(query ->
                        query.type(0) != S1 && query.detail() == query.type(0).bytes());
        rules.forOps(G_LOAD, G_STORE, G_ZEXTLOAD, G_SEXTLOAD)
                .legalIf(query -> words.contains(query.type(0)) && query.detail() < 3);
        rules.forOps(G_FADD, G_FSUB, G_FMUL, G_FDIV, G_FSQRT, G_FNEG).legalFor(floats);
        rules.forOps(G_FCMP)
                .legalIf(query -> floats.contains(query.type(1))
                        && query.type(0) == S1
                        && (query.condition() == F_OEQ || query.condition() == F_OLT));
        rules.forOps(G_FPEXT, G_FPTRUNC).legalFor(floats, floats);
        rules.forOps(G_SITOFP).legalFor(floats, words);
        rules.forOps(G_FPTOSI).legalFor(words, floats);
        rules.forOps(G_BITCAST).legalFor(wide, wide).legalFor(words, floats).legalFor(floats, words);
        return new Machine("64 bits", rules, pointer);
    }

    /** Only s32: no flags, no s1, no floats, no division, and aligned accesses alone. */
    private static Machine risc() {
        LLT pointer = LLT.pointer(0, 32);
        LegalizerInfo rules = new LegalizerInfo(List.of(S32, pointer));
        rules.forOps(G_ADD, G_SUB, G_AND, G_OR, G_XOR, G_SHL, G_LSHR, G_ASHR, G_MUL)
                .legalFor(S32)
                .widenToPowerOf2(0)
                .clampScalar(0, S32, S32);
        rules.forOps(G_CONSTANT, G_ICMP, G_PTR_ADD).legalFor(S32, pointer);
        rules.forOps(G_LOAD, G_STORE, G_ZEXTLOAD, G_SEXTLOAD).legalIf(query -> query.aligned() && query.detail() != 3);
        return new Machine("32 bits", rules, pointer);
    }

    /** Bytes with a carry. A pointer is a pair of registers, with no arithmetic. */
    private static Machine tiny() {
        LLT pointer = LLT.pointer(0, 16);
        LegalizerInfo rules = new LegalizerInfo(List.of(S1, S8, pointer));
        rules.forOps(G_CONSTANT, G_ADD, G_SUB, G_AND, G_OR, G_XOR, G_SHL, G_LSHR, G_ASHR, G_MUL, G_UMULH, G_SELECT)
                .legalFor(S8);
        rules.forOps(G_UADDO, G_USUBO, G_UADDE, G_USUBE, G_LOAD, G_STORE).legalFor(S8);
        rules.forOps(G_ICMP).legalFor(List.of(S1), List.of(S8));
        rules.forOps(G_INTTOPTR)
                .customFor(
                        (instr, b) ->
                                CustomAction.replaceWith(b.build(G_MERGE_VALUES, pointer, bytes(b, instr.reg(1)))),
                        pointer);
        rules.forOps(G_PTRTOINT)
                .customIf(
                        query -> query.type(1) == pointer,
                        (instr, b) -> CustomAction.replaceWith(b.merge(S16, b.unmerge(S8, instr.reg(1)))));
        rules.forOps(G_MERGE_VALUES).legalFor(pointer);
        rules.forOps(G_UNMERGE_VALUES).legalFor(List.of(S8), List.of(pointer));
        return new Machine("8 bits", rules, pointer);
    }

    private static MachineOperand[] bytes(CodeBuilder b, VReg value) {
        return b.unmerge(S8, value);
    }

    LLT longDouble() {
        return info.isRegisterType(F80) ? F80 : F128;
    }

    @Override
    public String toString() {
        return name;
    }
}
