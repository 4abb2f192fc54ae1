package dev.jisel.x86;

import static dev.jisel.isel.Shapes.*;
import static dev.jisel.mir.LLT.*;
import static dev.jisel.mir.Opcode.*;
import static dev.jisel.x86.X86Instructions.*;
import static dev.jisel.x86.X86Patterns.*;
import static dev.jisel.x86.X86Registers.*;

import dev.jisel.isel.PatternTable;
import dev.jisel.isel.Selection;
import dev.jisel.isel.Shape;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.Operation;
import dev.jisel.mir.VReg;
import java.util.List;

/**
 * The patterns for integer arithmetic. The bits of a register above its value's width are undefined, so narrow values
 * use the 32-bit instructions wherever only low bits matter.
 */
final class X86IntegerPatterns {
    /** At 32 bits, each of these is selected to an instruction that clears the upper half of its result. */
    private static final List<Opcode> CLEAR_UPPER_HALF =
            List.of(G_ADD, G_SUB, G_MUL, G_AND, G_OR, G_XOR, G_SHL, G_LSHR, G_ASHR, G_LOAD, G_SELECT, G_ZEXT, G_SEXT);

    private X86IntegerPatterns() {}

    static void add(PatternTable table, Shape address) {
        table.select(op(G_CONSTANT, constant(0, 0xFFFF_FFFFL, K))).as(MOV32RI, K);
        for (LLT type : List.of(S1, S8, S16, S32)) {
            table.select(op(G_CONSTANT, type, any(K))).as(MOV32RI, K);
        }
        table.select(op(G_CONSTANT, IMM32)).as(MOV64RI32, K);
        table.select(op(G_CONSTANT, any(K))).as(MOV64RI, K);
        for (LLT type : List.of(S1, S8, S16, S32, S64)) {
            int full = Math.max(32, type.bits());
            table.select(op(G_XOR, type, any(A), constant(-1))).as(NOT.at(full), A);
            table.select(op(G_SUB, type, constant(0), any(A))).as(NEG.at(full), A);
            table.select(op(G_AND, type, any(A), constant(0xFF))).as(MOVZX8, A);
            table.select(op(G_AND, type, any(A), constant(0xFFFF))).as(MOVZX16, A);
            table.select(op(G_AND, type, any(A), constant(0xFFFF_FFFFL))).as(MOV_RR.at(32), A);
            table.select(op(G_AND, type, any(A), constant(0, 0xFFFF_FFFFL, K)))
                    .by(s -> s.emit(AND.ri().at(32), s.result(), s.get(A), Imm.of(s.imm(K) << 32 >> 32)));
            table.select(op(G_ADD, type, any(A), op(G_SHL, any(B), constant(1, 3, K))))
                    .by(s -> s.emit(LEA.at(full), s.result(), s.get(A), Imm.of(1L << s.imm(K)), s.get(B), Imm.of(0)));

            binary(table, G_ADD, ADD, type, address);
            binary(table, G_SUB, SUB, type, address);
            binary(table, G_AND, AND, type, address);
            binary(table, G_OR, OR, type, address);
            binary(table, G_XOR, XOR, type, address);
            if (type.bits() == full) {
                table.select(op(G_MUL, type, load(type, address), IMM32))
                        .as(IMUL_RI.at(full).fromMemory(), M, K);
            }
            table.select(op(G_MUL, type, any(A), IMM32)).as(IMUL_RI.at(full), A, K);
            if (type.bits() == full) {
                table.select(op(G_MUL, type, new Variable(), load(type, address)))
                        .as(IMUL_RR.at(full).fromMemory(), A, M);
            }
            table.select(op(G_MUL, type, any(A), any(B))).as(IMUL_RR.at(full), A, B);
        }
        for (LLT type : INTEGERS) {
            shift(table, G_SHL, SHL, type, Math.max(32, type.bits()));
            shift(table, G_LSHR, SHR, type, type.bits());
            shift(table, G_ASHR, SAR, type, type.bits());
            shift(table, G_ROTL, ROL, type, type.bits());
            shift(table, G_ROTR, ROR, type, type.bits());
        }
        wordOperations(table, S32);
        wordOperations(table, S64);
        extensions(table, address);
    }

    private static void binary(PatternTable table, Opcode opcode, Binary forms, LLT type, Shape address) {
        int full = Math.max(32, type.bits());
        table.select(op(opcode, type, any(A), IMM32)).as(forms.ri().at(full), A, K);
        if (type != S1) {
            table.select(op(opcode, type, any(A), load(type, address)))
                    .as(forms.rm().at(type.bits()), A, M);
            // The store's own address is matched again by the load, which has checked that the two are equal.
            Shape stored = new SameAddress(address);
            table.select(store(type, op(opcode, type, load(type, stored), IMM32), any(C)))
                    .as(forms.mi().at(type.bits()), M, K);
            table.select(store(type, op(opcode, type, load(type, stored), any(A)), any(C)))
                    .as(forms.mr().at(type.bits()), M, A);
        }
        table.select(op(opcode, type, any(A), any(B))).as(forms.rr().at(full), A, B);
    }

    /** Any operand but a constant. The result would overwrite that, and a loop would have to make it again. */
    private record Variable() implements Shape {
        @Override
        public boolean matches(MachineOperand operand, Selection selection) {
            return selection.constant(operand) == null
                    ? selection.capture(A, operand)
                    : selection.decline(operand, "is", "a constant");
        }

        @Override
        public String toString() {
            return "variable";
        }
    }

    /** The address that the store at the root writes to. */
    private record SameAddress(Shape address) implements Shape {
        @Override
        public boolean matches(MachineOperand operand, Selection selection) {
            boolean same = areEqual(operand, selection.root().operand(1), 2)
                    && !selection.root().access().isVolatile();
            return same
                    ? address.matches(operand, selection)
                    : selection.decline(operand, "is not the address of", "the store");
        }

        /** Addresses of symbols and stack objects are built anew for each use. */
        private static boolean areEqual(MachineOperand one, MachineOperand other, int depth) {
            Operation first = one instanceof VReg value ? value.definition() : null;
            Operation second = other instanceof VReg value ? value.definition() : null;
            if (one == other || first == null || second == null || first.opcode() != second.opcode()) {
                return one == other;
            }
            return switch (first.opcode()) {
                case G_GLOBAL_VALUE, G_FRAME_INDEX, G_CONSTANT -> first.hasSameUses(second);
                case G_PTR_ADD ->
                    depth > 0
                            && areEqual(first.operand(1), second.operand(1), depth - 1)
                            && areEqual(first.operand(2), second.operand(2), depth - 1);
                default -> false;
            };
        }

        @Override
        public String toString() {
            return "same address";
        }
    }

    private static void shift(PatternTable table, Opcode opcode, Shift forms, LLT type, int bits) {
        table.select(op(opcode, type, any(A), constant(0, type.bits() - 1, K)))
                .as(forms.ri().at(bits), A, K);
        if (type.bits() >= 32) {
            table.select(op(opcode, type, any(A), op(G_AND, any(B), constant(type.bits() - 1))))
                    .as(forms.rc().at(bits), A, B);
        }
        table.select(op(opcode, type, any(A), any(B))).as(forms.rc().at(bits), A, B);
    }

    private static void wordOperations(PatternTable table, LLT type) {
        int bits = type.bits();
        Shape count = constant(0, bits - 1, K);
        table.select(op(G_FSHL, type, any(A), any(B), count)).as(SHLD.ri().at(bits), A, B, K);
        table.select(op(G_FSHL, type, any(A), any(B), any(C))).as(SHLD.rc().at(bits), A, B, C);
        table.select(op(G_FSHR, type, any(A), any(B), count)).as(SHRD.ri().at(bits), B, A, K);
        table.select(op(G_FSHR, type, any(A), any(B), any(C))).as(SHRD.rc().at(bits), B, A, C);
        table.select(op(G_BSWAP, type, any(A))).as(BSWAP.at(bits), A);
        table.select(op(G_CTTZ_ZERO_UNDEF, type, any(A))).as(BSF.at(bits), A);
        table.select(op(G_CTLZ_ZERO_UNDEF, type, any(A)))
                .by(s -> s.emit(XOR.ri().at(32), s.result(), s.compute(BSR.at(bits), s.get(A)), Imm.of(bits - 1)));
        table.select(op(G_UMULH, type, any(A), any(B)))
                .by(s -> s.emit(MUL_WIDE.at(bits), RAX, s.result(), s.get(B), s.get(A)));
        table.select(op(G_SMULH, type, any(A), any(B)))
                .by(s -> s.emit(IMUL_WIDE.at(bits), RAX, s.result(), s.get(B), s.get(A)));
        for (Opcode opcode : List.of(G_UDIV, G_UREM, G_SDIV, G_SREM)) {
            table.select(op(opcode, type, any(A), any(B))).by(X86IntegerPatterns::divide);
        }
    }

    private static void divide(Selection s) {
        Opcode opcode = s.root().opcode();
        int bits = s.result().type().bits();
        boolean signed = opcode == G_SDIV || opcode == G_SREM;
        boolean quotient = opcode == G_SDIV || opcode == G_UDIV;
        s.emit(COPY.desc(), RAX, s.get(A));
        if (signed) {
            s.emit(SIGN_FILL.at(bits), RDX, RAX);
        } else {
            s.emit(MOV32R0, RDX);
        }
        s.emit(
                (signed ? IDIV : DIV).at(bits),
                quotient ? s.result() : RAX,
                quotient ? RDX : s.result(),
                RAX,
                RDX,
                s.get(B));
    }

    static X86Row signExtension(LLT to, int fromBits) {
        return fromBits == 32 ? MOVSX32 : (fromBits == 8 ? MOVSX8 : MOVSX16).at(Math.max(32, to.bits()));
    }

    /** Emits nothing for a value from an operation whose instruction has cleared the upper bits. */
    private static void zeroExtend(Selection s, X86Row row, List<Opcode> clearing) {
        Operation source = s.definition(s.reg(A));
        if (source != null && clearing.contains(source.opcode())) {
            s.alias(s.result(), s.reg(A));
        } else {
            s.emit(row, s.result(), s.get(A));
        }
    }

    private static void extensions(PatternTable table, Shape address) {
        table.select(op(G_TRUNC, any(A))).asCopyOf(A);
        table.select(op(G_ANYEXT, any(A))).asCopyOf(A);
        table.select(op(G_ZEXT, load(S8, address))).as(MOVZX8.fromMemory(), M);
        table.select(op(G_ZEXT, load(S16, address))).as(MOVZX16.fromMemory(), M);
        table.select(op(G_ZEXT, reg(S8, A))).by(s -> zeroExtend(s, MOVZX8, List.of(G_LOAD)));
        table.select(op(G_ZEXT, reg(S16, A))).by(s -> zeroExtend(s, MOVZX16, List.of(G_LOAD)));
        table.select(op(G_ZEXT, reg(S1, A))).by(s -> {
            if (s.definition(s.get(A), G_ICMP) != null) {
                s.emit(MOVZX8, s.result(), s.get(A));
            } else {
                s.emit(AND.ri().at(32), s.result(), s.get(A), Imm.of(1));
            }
        });
        table.select(op(G_ZEXT, reg(S32, A))).by(s -> zeroExtend(s, MOV_RR.at(32), CLEAR_UPPER_HALF));
        for (LLT type : INTEGERS) {
            table.select(op(G_SEXT, type, reg(S1, A)))
                    .by(s -> s.emit(
                            NEG.at(Math.max(32, type.bits())),
                            s.result(),
                            s.compute(AND.ri().at(32), s.get(A), Imm.of(1))));
            for (int bits = 8; bits < type.bits(); bits *= 2) {
                X86Row extension = signExtension(type, bits);
                table.select(op(G_SEXT, type, load(scalar(bits), address))).as(extension.fromMemory(), M);
                table.select(op(G_SEXT, type, reg(scalar(bits), A))).as(extension, A);
                table.select(op(G_SEXT_INREG, type, any(A), constant(bits))).as(extension, A);
            }
        }
    }
}
