package dev.jisel.avr;

import static dev.jisel.avr.AVRForm.*;
import static dev.jisel.avr.AVRRegisters.*;

import dev.jisel.avr.AVRRow.Code;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MachineOperand.Cond;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.PhysReg;
import org.jspecify.annotations.Nullable;

/** The rows that stand for several forms. A branch's immediate counts bytes from the end of the branch. */
final class AVRSequences {
    /** The largest displacement of {@code ldd} and {@code std}, and the largest immediate of {@code adiw}. */
    static final int REACH = 63;

    /** The address in memory of the I/O register 0. */
    static final int FIRST_PORT = 0x20;

    private static final Imm RAMPZ = Imm.of(0x3B);
    private static final Imm SPL = Imm.of(0x3D);
    private static final Imm SPH = Imm.of(0x3E);
    private static final Imm SREG = Imm.of(0x3F);

    private AVRSequences() {}

    static Imm lowByte(long value) {
        return Imm.of(value & 0xFF);
    }

    /** The lower registers take no immediate, so they borrow an upper one. */
    static void constant(MachineOperand[] o, Code code) {
        MachineOperand value = o[1] instanceof Imm number ? lowByte(number.value()) : o[1];
        if (UPPER.contains((PhysReg) o[0])) {
            code.put(LDI, o[0], value);
        } else if (value instanceof Imm number && number.value() == 0) {
            code.put(MOV, o[0], ZERO);
        } else {
            code.put(MOV, TMP, ZH);
            code.put(LDI, ZH, value);
            code.put(MOV, o[0], ZH);
            code.put(MOV, ZH, TMP);
        }
    }

    static void sign(MachineOperand[] o, Code code) {
        code.put(ADD, o[0], o[0]);
        code.put(SBC, o[0], o[0]);
    }

    /** A product goes to r1 and r0, of which {@code half} is the one that is wanted. */
    static void product(PhysReg half, MachineOperand[] o, Code code) {
        code.put(MUL, o[1], o[2]);
        code.put(MOV, o[0], half);
        code.put(EOR, ZERO, ZERO);
    }

    static void wordProduct(MachineOperand[] o, Code code) {
        code.put(MUL, o[2], o[4]);
        movePair(o[0], o[1], TMP, ZERO, code);
        code.put(MUL, o[2], o[5]);
        code.put(ADD, o[1], TMP);
        code.put(MUL, o[3], o[4]);
        code.put(ADD, o[1], TMP);
        code.put(EOR, ZERO, ZERO);
    }

    /** The processor shifts by one bit at a time: so many times over, or in a loop. */
    static void shift(Opcode opcode, MachineOperand[] o, Code code) {
        int bytes = o.length / 2;
        if (o[2 * bytes] instanceof Imm count) {
            for (int i = 0; i < count.value(); i++) {
                shiftOnce(opcode, o, bytes, code);
            }
            return;
        }
        code.put(MOV, TMP, o[2 * bytes]);
        code.put(RJMP, Imm.of(2L * bytes));
        shiftOnce(opcode, o, bytes, code);
        code.put(DEC, TMP);
        code.put(BRPL, Imm.of(-2L * bytes - 4));
    }

    private static void shiftOnce(Opcode opcode, MachineOperand[] o, int bytes, Code code) {
        for (int i = 0; i < bytes; i++) {
            if (opcode == Opcode.G_SHL) {
                code.put(i == 0 ? ADD : ADC, o[i], o[i]);
            } else {
                code.put(i > 0 ? ROR : opcode == Opcode.G_ASHR ? ASR : LSR, o[bytes - 1 - i]);
            }
        }
    }

    static void set(MachineOperand[] o, Code code) {
        code.put(LDI, o[0], Imm.of(1));
        code.put(branch(((Cond) o[1]).condition()), Imm.of(2));
        code.put(LDI, o[0], Imm.of(0));
    }

    static void select(MachineOperand[] o, Code code) {
        code.put(SBRC, o[1], Imm.of(0));
        code.put(MOV, o[0], o[2]);
    }

    /** The I/O registers have shorter and quicker instructions than other addresses. */
    private static @Nullable Imm port(MachineOperand address) {
        return address instanceof Imm number && number.value() >= FIRST_PORT && number.value() < FIRST_PORT + 64
                ? Imm.of(number.value() - FIRST_PORT)
                : null;
    }

    static void loadAbsolute(MachineOperand[] o, Code code) {
        Imm port = port(o[1]);
        code.put(port != null ? IN : AVRForm.LDS, o[0], port != null ? port : o[1]);
    }

    static void storeAbsolute(MachineOperand[] o, Code code) {
        Imm port = port(o[0]);
        code.put(port != null ? OUT : AVRForm.STS, port != null ? port : o[0], o[1]);
    }

    /** Y moves to a byte that is out of its reach, and back. The flags are kept, since a spill may come anywhere. */
    static void accessFrame(boolean load, MachineOperand[] o, Code code) {
        long offset = ((Imm) o[2]).value();
        Imm near = Imm.of(Math.max(0, Math.min(offset, REACH)));
        long detour = offset - near.value();
        if (detour != 0) {
            code.put(IN, TMP, SREG);
            addToPair(YL, YH, detour, code);
        }
        if (load) {
            code.put(LDD_Y, o[0], near);
        } else {
            code.put(STD_Y, near, o[0]);
        }
        if (detour != 0) {
            addToPair(YL, YH, -detour, code);
            code.put(OUT, SREG, TMP);
        }
    }

    static void frameAddress(MachineOperand[] o, Code code) {
        movePair(o[0], o[1], YL, YH, code);
        addToPair((PhysReg) o[0], (PhysReg) o[1], ((Imm) o[3]).value(), code);
    }

    static boolean isPair(MachineOperand low, MachineOperand high) {
        int number = ((PhysReg) low).encoding();
        return number % 2 == 0 && high == r(number + 1);
    }

    private static void movePair(
            MachineOperand low, MachineOperand high, PhysReg fromLow, PhysReg fromHigh, Code code) {
        if (isPair(low, high)) {
            code.put(MOVW, low, fromLow);
        } else {
            code.put(MOV, low, fromLow);
            code.put(MOV, high, fromHigh);
        }
    }

    /** Adds to two upper registers. */
    static void addToPair(PhysReg low, PhysReg high, long amount, Code code) {
        if (isPair(low, high) && low.encoding() >= 24 && Math.abs(amount) <= REACH) {
            code.put(amount < 0 ? SBIW : ADIW, low, Imm.of(Math.abs(amount)));
        } else {
            code.put(SUBI, low, lowByte(-amount));
            code.put(SBCI, high, lowByte(-amount >> 8));
        }
    }

    static void getStackPointer(MachineOperand[] o, Code code) {
        code.put(IN, o[0], SPL);
        if (code.subtarget().smallStack()) {
            code.put(MOV, o[1], ZERO);
        } else {
            code.put(IN, o[1], SPH);
        }
    }

    /** No interrupt may come between the halves. One more instruction runs after they are allowed again. */
    static void setStackPointer(MachineOperand[] o, Code code) {
        if (code.subtarget().smallStack()) {
            code.put(OUT, SPL, o[0]);
            return;
        }
        code.put(IN, TMP, SREG);
        code.put(CLI);
        code.put(OUT, SPH, o[1]);
        code.put(OUT, SREG, TMP);
        code.put(OUT, SPL, o[0]);
    }

    /** An interrupt may come within a row, when the temporary is in use and the zero register holds half a product. */
    static void saveStatus(Code code) {
        code.put(AVRForm.PUSH, ZERO);
        code.put(AVRForm.PUSH, TMP);
        code.put(IN, TMP, SREG);
        code.put(AVRForm.PUSH, TMP);
        code.put(EOR, ZERO, ZERO);
    }

    static void restoreStatus(Code code) {
        code.put(AVRForm.POP, TMP);
        code.put(OUT, SREG, TMP);
        code.put(AVRForm.POP, TMP);
        code.put(AVRForm.POP, ZERO);
    }

    static void pushFlashPage(Code code) {
        code.put(IN, TMP, RAMPZ);
        code.put(AVRForm.PUSH, TMP);
    }

    static void popFlashPage(Code code) {
        code.put(AVRForm.POP, TMP);
        code.put(OUT, RAMPZ, TMP);
    }

    static void blockInterrupts(MachineOperand[] o, Code code) {
        code.put(IN, o[0], SREG);
        code.put(CLI);
    }

    static void setStatus(MachineOperand[] o, Code code) {
        code.put(OUT, SREG, o[0]);
    }
}
