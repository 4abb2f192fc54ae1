package dev.jisel.x86;

import static dev.jisel.mir.MachineOperand.Absent.NO_REGISTER;
import static dev.jisel.x86.X86Instructions.*;

import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.InstrDesc.Trait;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineIRBuilder;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.PhysReg;
import dev.jisel.x86.X86Instructions.Binary;
import dev.jisel.x86.X86Instructions.Sized;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The shorter forms that only show once registers are known. Most differ in what they do to the flags. */
final class X86Peephole {
    /** What later instructions read of the flags. */
    private enum Needed {
        NOTHING,
        ZERO_OR_SIGN,
        ALL
    }

    private static final int FARTHEST_TEST = 4;

    private X86Peephole() {}

    static void run(MachineBasicBlock block) {
        Needed needed = Needed.NOTHING;
        MachineInstr onlyReader = null;
        for (MachineInstr instr = block.last(); instr != null; instr = instr.previous()) {
            if (!(instr.desc() instanceof X86Row row)) {
                continue;
            }
            if (row == SseInstructions.MOVAPS && ((PhysReg) instr.operand(0)).overlaps((PhysReg) instr.operand(1))) {
                instr.erase(); // A copy between a register and its own low half.
                continue;
            }
            if (keepsUpperLanes(row) && instr.operand(0) != instr.operand(1)) {
                // Otherwise it would wait for whatever has last written its register.
                X86Row zero = row.code.vex() == 0
                        ? SseInstructions.ZERO
                        : Objects.requireNonNull(SseInstructions.ZERO.narrow);
                new MachineIRBuilder(block.function()).before(instr).emit(zero, instr.operand(0));
                continue;
            }
            if ((needed == Needed.ZERO_OR_SIGN && isRepeatedTest(instr, row))
                    || (onlyReader != null && skipsBoolean(instr, onlyReader))) {
                needed = onlyReader != null && !readsZeroOrSign(onlyReader, (X86Row) onlyReader.desc())
                        ? Needed.ALL
                        : needed;
                instr.erase();
                continue;
            }
            instr = replace(instr, needed == Needed.NOTHING ? withOtherFlags(instr, row) : null);
            instr = replace(instr, needed != Needed.ALL ? asStep(instr) : null);
            needed = instr.is(Trait.WRITES_FLAGS) ? Needed.NOTHING : needed;
            onlyReader = instr.is(Trait.READS_FLAGS) && needed == Needed.NOTHING
                    ? instr
                    : instr.is(Trait.READS_FLAGS) || needed == Needed.NOTHING ? null : onlyReader;
            if (instr.is(Trait.READS_FLAGS)) {
                needed = needed != Needed.ALL && readsZeroOrSign(instr, row) ? Needed.ZERO_OR_SIGN : Needed.ALL;
            }
        }
    }

    /** Whether a row is a scalar square root or a conversion between floats, whose source is in another register. */
    private static boolean keepsUpperLanes(X86Row row) {
        int opcode = row.code.opcode();
        return (opcode == 0x0F5A || opcode == 0x0F51)
                && (row.code.prefix() == 0xF2 || row.code.prefix() == 0xF3)
                && row.fields.length == 2
                && row.fields[1] != X86Row.MEMORY;
    }

    private static MachineInstr replace(MachineInstr instr, @Nullable MachineInstr better) {
        if (better == null) {
            return instr;
        }
        better.setPosition(instr.position());
        instr.parent().insert(better, instr);
        instr.erase();
        return better;
    }

    static boolean readsZeroOrSign(MachineInstr instr, X86Row row) {
        long pair = row.fields[row.fields.length - 1] == X86Row.CC ? instr.imm(instr.operandCount() - 1) / 2 : 0;
        return pair == 2 || pair == 4;
    }

    /** Whether a register is tested whose value has just set the flags. */
    private static boolean isRepeatedTest(MachineInstr test, X86Row row) {
        int bits = row == TEST_RR.at(32) ? 32 : 64;
        if (row != TEST_RR.at(bits) || test.operand(0) != test.operand(1)) {
            return false;
        }
        MachineInstr source = lastChange(test, test.operand(0));
        // A shift by zero leaves the flags alone.
        return source != null
                && setsZeroAndSign(source.desc(), bits)
                && source.operand(0) == test.operand(0)
                && !(source.operand(2) instanceof Imm amount && amount.value() == 0);
    }

    /**
     * Whether an instruction turns a boolean back into the flags that it was just made from, and can go. The one reader
     * of its flags is changed to read those.
     */
    private static boolean skipsBoolean(MachineInstr instr, MachineInstr reader) {
        X86Row row = (X86Row) reader.desc();
        int last = reader.operandCount() - 1;
        boolean hasCondition = row.fields[row.fields.length - 1] == X86Row.CC;
        // Only a pattern that needs a carry shifts for its flags, and it drops the result.
        boolean isTest = hasCondition
                ? instr.desc() == TEST_RI.at(8) && reader.imm(last) / 2 == 2
                : instr.desc() == SHR.ri().at(32);
        MachineInstr source =
                isTest && instr.imm(instr.operandCount() - 1) == 1 ? lastChange(instr, instr.operand(0)) : null;
        if (source == null || source.desc() != SETCC || source.operand(0) != instr.operand(0)) {
            return false;
        }
        if (hasCondition) {
            reader.setOperand(last, Imm.of(source.imm(1) ^ (~reader.imm(last) & 1)));
        }
        return hasCondition || source.imm(1) == X86FlagPatterns.BELOW.value();
    }

    /** The nearest instruction above that writes a register or the flags. */
    private static @Nullable MachineInstr lastChange(MachineInstr below, MachineOperand register) {
        MachineInstr instr = below.previous();
        for (int i = 0;
                i < FARTHEST_TEST && instr != null && instr.opcode() == Opcode.TARGET;
                i++, instr = instr.previous()) {
            if (instr.is(Trait.WRITES_FLAGS) || (instr.defCount() > 0 && instr.operand(0) == register)) {
                return instr;
            }
        }
        return null;
    }

    private static boolean setsZeroAndSign(InstrDesc row, int bits) {
        for (Binary forms : List.of(ADD, SUB, AND, OR, XOR)) {
            if (row == forms.rr().at(bits)
                    || row == forms.ri().at(bits)
                    || row == forms.rm().at(bits)) {
                return true;
            }
        }
        return row == SHR.ri().at(bits) || row == SAR.ri().at(bits);
    }

    /** An addition of one or minus one that leaves the carry as it is; or null. */
    private static @Nullable MachineInstr asStep(MachineInstr instr) {
        int last = instr.operandCount() - 1;
        if (last < 2 || !(instr.operand(last) instanceof Imm amount) || Math.abs(amount.value()) != 1) {
            return null;
        }
        for (int bits = 8; bits <= 64; bits *= 2) {
            boolean inRegister = instr.desc() == ADD.ri().at(bits);
            if (inRegister || instr.desc() == ADD.mi().at(bits)) {
                Sized step = amount.value() > 0 ? (inRegister ? INC : INC_M) : (inRegister ? DEC : DEC_M);
                return new MachineInstr(step.at(bits), instr.defCount(), Arrays.copyOf(instr.operands(), last));
            }
        }
        return null;
    }

    /** A shorter instruction with the same result, or null. It may absorb the move before it. */
    private static @Nullable MachineInstr withOtherFlags(MachineInstr instr, X86Row row) {
        if (row == MOV32RI) {
            return instr.imm(1) == 0 ? new MachineInstr(MOV32R0, 1, instr.operand(0)) : null;
        }
        if (row == LEA.at(64)) {
            return asAddition(instr);
        }
        MachineInstr move = instr.previous();
        if (move == null
                || instr.operandCount() != 3
                || (move.desc() != MOV_RR.at(64) && move.desc() != MOV_RR.at(32))
                || move.operand(0) != instr.operand(0)
                || instr.operand(2) == instr.operand(0)) {
            return null;
        }
        for (int bits = move.desc() == MOV_RR.at(64) ? 64 : 32; bits >= 32; bits -= 32) {
            boolean register = row == ADD.rr().at(bits);
            if (register || row == ADD.ri().at(bits)) {
                move.erase();
                return new MachineInstr(
                        LEA.at(bits),
                        1,
                        instr.operand(0),
                        move.operand(1),
                        Imm.of(1),
                        register ? instr.operand(2) : NO_REGISTER,
                        register ? Imm.of(0) : instr.operand(2));
            }
        }
        return null;
    }

    private static @Nullable MachineInstr asAddition(MachineInstr lea) {
        MachineOperand result = lea.operand(0);
        if (lea.operand(3) == NO_REGISTER) {
            return lea.operand(1) == result
                    ? new MachineInstr(ADD.ri().at(64), 1, result, result, lea.operand(4))
                    : null;
        }
        MachineOperand other =
                lea.operand(1) == result ? lea.operand(3) : lea.operand(3) == result ? lea.operand(1) : NO_REGISTER;
        return other instanceof PhysReg && lea.imm(2) == 1 && lea.imm(4) == 0
                ? new MachineInstr(ADD.rr().at(64), 1, result, result, other)
                : null;
    }
}
