package dev.jisel.avr;

import static dev.jisel.avr.AVRInstructions.*;
import static dev.jisel.avr.AVRPatterns.number;
import static dev.jisel.avr.AVRPatterns.source;
import static dev.jisel.avr.AVRRegisters.*;
import static dev.jisel.isel.Shapes.op;

import dev.jisel.isel.PatternTable;
import dev.jisel.isel.Selection;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.Operation;
import dev.jisel.mir.StackObject;
import dev.jisel.mir.SymbolRef;
import dev.jisel.mir.VReg;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The patterns that take an address. The frame is reached through Y, a lone byte through X, and all else through Z. */
final class AVRAddressPatterns {
    private AVRAddressPatterns() {}

    /** A symbol, a stack object or a number; or, if {@code base} is null, two registers. Either way plus an offset. */
    private record Address(@Nullable MachineOperand base, MachineOperand low, MachineOperand high, long offset) {
        boolean isAbsolute() {
            return base instanceof SymbolRef || base instanceof Imm;
        }

        MachineOperand absolute(int index) {
            return base instanceof SymbolRef symbol
                    ? symbol.plus(offset + index)
                    : Imm.of((((Imm) Objects.requireNonNull(base)).value() + offset + index) & 0xFFFF);
        }
    }

    static void add(PatternTable table) {
        table.select(op(AVRNodes.SYMBOL_ADDRESS)).by(AVRAddressPatterns::selectAddress);
        table.select(op(AVRNodes.FRAME_ADDRESS)).by(AVRAddressPatterns::selectAddress);
        table.select(op(AVRNodes.LOAD)).by(AVRAddressPatterns::load);
        table.select(op(AVRNodes.FLASH_LOAD)).by(AVRAddressPatterns::loadFlash);
        table.select(op(AVRNodes.STORE)).by(AVRAddressPatterns::store);
        table.select(op(AVRNodes.CALL_AT)).by(s -> call(s, CALL, ICALL));
        table.select(op(AVRNodes.TAIL_CALL_AT)).by(s -> call(s, TAIL, ITAIL));
    }

    /** The node whose two results these are, if any. */
    private static @Nullable Operation pairSource(Selection s, MachineOperand low, MachineOperand high) {
        Operation node = s.definition((VReg) low);
        return node != null && node.defCount() == 2 && node.operand(0) == low && node.operand(1) == high ? node : null;
    }

    /** Looks through one constant addition, and then for what names the address. */
    private static Address analyze(Selection s, MachineOperand low, MachineOperand high) {
        Operation sum = pairSource(s, low, high);
        Imm addend = sum != null && sum.desc() == AVRNodes.SUM ? number(s, sum, 2, 2) : null;
        if (sum == null || addend == null) {
            return new Address(base(s, low, high), low, high, 0);
        }
        MachineOperand base = base(s, sum.use(0), sum.use(1));
        // The address of code counts words, so the linker cannot add to it.
        boolean code = base instanceof SymbolRef symbol && !symbol.modifier().isEmpty();
        return new Address(code ? null : base, sum.use(0), sum.use(1), (short) addend.value());
    }

    private static @Nullable MachineOperand base(Selection s, MachineOperand low, MachineOperand high) {
        Operation node = pairSource(s, low, high);
        if (node != null && (node.desc() == AVRNodes.SYMBOL_ADDRESS || node.desc() == AVRNodes.FRAME_ADDRESS)) {
            return node.use(0);
        }
        Imm first = s.constant(low);
        Imm second = s.constant(high);
        return first == null || second == null ? null : Imm.of((first.value() & 0xFF) | second.value() << 8);
    }

    /** Builds the root's two results if they are the address of a symbol or a stack object; false if they are not. */
    static boolean selectAddress(Selection s) {
        VReg low = s.root().reg(0);
        VReg high = s.root().reg(1);
        Address address = analyze(s, low, high);
        if (address.base instanceof SymbolRef symbol) {
            String prefix = symbol.modifier().isEmpty() ? "" : symbol.modifier() + "_";
            s.emit(LI, low, symbol.plus(address.offset).with(prefix + "lo8"));
            s.emit(LI, high, symbol.plus(address.offset).with(prefix + "hi8"));
        } else if (address.base instanceof StackObject object) {
            s.emit(LEA_Y, low, high, object, Imm.of(address.offset));
        } else {
            return false;
        }
        return true;
    }

    private static Address operandAddress(Selection s) {
        return analyze(s, s.root().use(0), s.root().use(1));
    }

    /** Points Z at or below an access, and returns the displacement of its first byte. */
    private static long pointZ(Selection s, Address address, int bytes) {
        boolean near = address.offset >= 0 && address.offset + bytes - 1 <= AVRSequences.REACH;
        s.emit(Opcode.COPY.desc(), ZL, near ? address.low : s.root().use(0));
        s.emit(Opcode.COPY.desc(), ZH, near ? address.high : s.root().use(1));
        return near ? address.offset : 0;
    }

    private static void load(Selection s) {
        Operation load = s.root();
        Address address = operandAddress(s);
        int bytes = load.defCount();
        if (address.base == null && bytes == 1 && address.offset == 0) {
            s.emit(LD_X, load.reg(0), address.low, address.high);
            return;
        }
        long start = address.base == null ? pointZ(s, address, bytes) : address.offset;
        for (int i = 0; i < bytes; i++) {
            if (address.base instanceof StackObject object) {
                s.emit(LDD_Y, load.reg(i), object, Imm.of(start + i));
            } else if (address.isAbsolute()) {
                s.emit(LDS, load.reg(i), address.absolute(i));
            } else {
                s.emit(LDD_Z, load.reg(i), ZL, ZH, Imm.of(start + i));
            }
        }
    }

    /** The high byte goes first, as the chip's 16-bit I/O registers demand. */
    private static void store(Selection s) {
        Operation store = s.root();
        Address address = operandAddress(s);
        int bytes = store.useCount() - 2;
        if (address.base == null && bytes == 1 && address.offset == 0) {
            s.emit(ST_X, source(s, store.use(2)), address.low, address.high);
            return;
        }
        long start = address.base == null ? pointZ(s, address, bytes) : address.offset;
        for (int i = bytes - 1; i >= 0; i--) {
            MachineOperand value = source(s, store.use(2 + i));
            if (address.base instanceof StackObject object) {
                s.emit(STD_Y, value, object, Imm.of(start + i));
            } else if (address.isAbsolute()) {
                s.emit(STS, address.absolute(i), value);
            } else {
                s.emit(STD_Z, value, ZL, ZH, Imm.of(start + i));
            }
        }
    }

    private static void loadFlash(Selection s) {
        Operation load = s.root();
        for (int i = 0; i < load.defCount(); i++) {
            s.emit(LPM, load.reg(i), ZL, ZH, i == 0 ? load.use(0) : ZL, i == 0 ? load.use(1) : ZH);
        }
    }

    private static void call(Selection s, AVRRow direct, AVRRow indirect) {
        int defs = s.root().defCount();
        List<MachineOperand> operands = new ArrayList<>(List.of(s.root().operands()));
        Address callee = operandAddress(s);
        if (callee.base instanceof SymbolRef symbol && callee.offset == 0) {
            operands.set(defs, symbol.with(""));
            operands.remove(defs + 1);
            s.emit(direct, defs, operands.toArray(new MachineOperand[0]));
        } else {
            s.emit(indirect, defs, s.root().operands());
        }
    }
}
