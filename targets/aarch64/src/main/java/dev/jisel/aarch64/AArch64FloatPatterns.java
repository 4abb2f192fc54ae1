package dev.jisel.aarch64;

import static dev.jisel.aarch64.AArch64Instructions.*;
import static dev.jisel.aarch64.AArch64LegalizerInfo.FLOATS;
import static dev.jisel.aarch64.AArch64LegalizerInfo.WORDS;
import static dev.jisel.aarch64.AArch64Registers.FPR;
import static dev.jisel.aarch64.AArch64Registers.GPR;
import static dev.jisel.isel.Shapes.*;
import static dev.jisel.mir.LLT.*;
import static dev.jisel.mir.Opcode.*;

import dev.jisel.isel.PatternTable;
import dev.jisel.isel.Selection;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.SymbolRef;
import dev.jisel.regbank.BankMappings;
import java.util.List;

/** The patterns for scalar floats, and for values in the other bank than their own. */
final class AArch64FloatPatterns {
    /** An operation that is one instruction, with the same mnemonic for scalars and for vectors. */
    record Direct(Opcode opcode, Family scalar) {
        Direct(Opcode opcode, String mnemonic, int bits) {
            this(opcode, floating(mnemonic + (opcode.desc().operandCount() == 3 ? " Fd, Fn, Fm" : " Fd, Fn"), bits));
        }
    }

    static final List<Direct> DIRECT = List.of(
            new Direct(G_FMUL, "fmul", 0x1E200800),
            new Direct(G_FDIV, "fdiv", 0x1E201800),
            new Direct(G_FADD, "fadd", 0x1E202800),
            new Direct(G_FSUB, "fsub", 0x1E203800),
            new Direct(G_FMAXIMUM, "fmax", 0x1E204800),
            new Direct(G_FMINIMUM, "fmin", 0x1E205800),
            new Direct(G_FMAXNUM, "fmaxnm", 0x1E206800),
            new Direct(G_FMINNUM, "fminnm", 0x1E207800),
            new Direct(G_FABS, "fabs", 0x1E20C000),
            new Direct(G_FNEG, "fneg", 0x1E214000),
            new Direct(G_FSQRT, "fsqrt", 0x1E21C000),
            new Direct(G_INTRINSIC_ROUNDEVEN, "frintn", 0x1E244000),
            new Direct(G_FCEIL, "frintp", 0x1E24C000),
            new Direct(G_FFLOOR, "frintm", 0x1E254000),
            new Direct(G_INTRINSIC_TRUNC, "frintz", 0x1E25C000),
            new Direct(G_INTRINSIC_ROUND, "frinta", 0x1E264000),
            new Direct(G_FRINT, "frintx", 0x1E274000),
            new Direct(G_FNEARBYINT, "frinti", 0x1E27C000));

    /** A conversion, with integers of 32 and of 64 bits. Those to integers saturate. */
    record Conversion(List<Opcode> opcodes, boolean toFloat, Family word, Family doubleWord) {
        Conversion(String mnemonic, int bits, Opcode... opcodes) {
            this(
                    List.of(opcodes),
                    mnemonic.endsWith("f"),
                    floating(mnemonic + (mnemonic.endsWith("f") ? "/w Fd, Wn" : "/w Wd, Fn"), bits),
                    floating(mnemonic + (mnemonic.endsWith("f") ? "/x Fd, Xn" : "/x Xd, Fn"), bits | 1 << 31));
        }
    }

    static final List<Conversion> CONVERSIONS = List.of(
            new Conversion("scvtf", 0x1E220000, G_SITOFP),
            new Conversion("ucvtf", 0x1E230000, G_UITOFP),
            new Conversion("fcvtzs", 0x1E380000, G_FPTOSI, G_FPTOSI_SAT),
            new Conversion("fcvtzu", 0x1E390000, G_FPTOUI, G_FPTOUI_SAT));

    /** A move between the banks has the latency of two or three simple instructions. */
    private static final int COPY_COST = 2;

    private AArch64FloatPatterns() {}

    static BankMappings mappings() {
        BankMappings table = new BankMappings();
        for (LLT type : FLOATS) {
            table.share(type.asScalar(), GPR, type, FPR, COPY_COST);
            table.forOp(G_FCONSTANT, type, 2).or(1, GPR.bank());
            table.forOp(G_SELECT, type, 1).or(1, GPR.bank());
        }
        return table;
    }

    static void add(PatternTable table) {
        table.select(op(COPY, any(A)).on(GPR.bank())).by(s -> s.emit(FROM_FLOAT.at(holder(s)), s.result(), s.get(A)));
        table.select(op(COPY, any(A)).on(FPR.bank())).by(s -> s.emit(TO_FLOAT.at(holder(s)), s.result(), s.get(A)));
        table.select(op(G_FCONSTANT).on(GPR.bank())).by(AArch64Patterns::loadConstant);
        table.select(op(G_FCONSTANT, F128))
                .by(s -> s.alias(s.result(), Shuffle.constant(s, s.root().wideImm(1))));
        table.select(op(G_FCONSTANT)).by(AArch64FloatPatterns::loadConstant);
        table.select(op(G_FPEXT, F32, reg(F16, A))).as(TO_SINGLE.at(F16), A);
        table.select(op(G_FPEXT, F64, reg(F16, A))).as(TO_DOUBLE.at(F16), A);
        table.select(op(G_FPEXT, F64, reg(F32, A))).as(TO_DOUBLE.at(F32), A);
        table.select(op(G_FPTRUNC, F32, reg(F64, A))).as(TO_SINGLE.at(F64), A);
        for (LLT type : FLOATS) {
            table.select(op(G_FPTRUNC, F16, reg(type, A))).as(TO_HALF.at(type), A);
            table.select(op(G_FMA, type, op(G_FNEG, any(A)), any(B), any(C))).as(FMSUB.at(type), A, B, C);
            table.select(op(G_FMA, type, any(A), any(B), op(G_FNEG, any(C)))).as(FNMSUB.at(type), A, B, C);
            table.select(op(G_FMA, type, any(A), any(B), any(C))).as(FMADD.at(type), A, B, C);
            for (Direct direct : DIRECT) {
                table.select(op(direct.opcode, type))
                        .by(s -> s.emit(direct.scalar.at(type), s.root().operands()));
            }
            for (Conversion conversion : CONVERSIONS) {
                add(table, conversion, type);
            }
        }
    }

    private static void add(PatternTable table, Conversion conversion, LLT type) {
        for (Opcode opcode : conversion.opcodes) {
            for (LLT integer : WORDS) {
                table.select(conversion.toFloat ? op(opcode, type, reg(integer, A)) : op(opcode, integer, reg(type, A)))
                        .as((integer == S32 ? conversion.word : conversion.doubleWord).at(type), A);
            }
        }
    }

    /** The size of the registers through which the result moves. */
    private static Size holder(Selection s) {
        return s.result().type().bits() == 64 ? Size.D : Size.S;
    }

    private static void loadConstant(Selection s) {
        long bits = s.root().imm(1) & (-1L >>> -s.result().type().bits());
        if (holder(s) == Size.D && AArch64Constants.halfwords(bits) > 2) {
            s.emit(
                    Sequence.POOLED_DOUBLE,
                    s.result(),
                    new SymbolRef(s.function().poolConstant(s.root().wideImm(1), 8)));
        } else {
            s.emit(holder(s) == Size.D ? Sequence.DOUBLE : Sequence.SINGLE, s.result(), Imm.of(bits));
        }
    }
}
