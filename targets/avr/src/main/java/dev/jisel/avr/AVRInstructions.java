package dev.jisel.avr;

import static dev.jisel.avr.AVRRegisters.*;
import static dev.jisel.mir.InstrDesc.Trait.*;

import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.InstrDesc.Trait;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MachineOperand.Cond;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.OperandInfo;
import dev.jisel.mir.OperandInfo.Kind;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.Symbol;
import dev.jisel.mir.SymbolRef;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** The rows. Most are one form; {@link AVRSequences} expands the others. */
final class AVRInstructions {
    static final List<InstrDesc> ALL = new ArrayList<>();

    /** The widest value, in bytes, that one row shifts. */
    static final int WIDEST_SHIFT = 8;

    private static final OperandInfo DEF = OperandInfo.def(GPR);
    private static final OperandInfo USE = OperandInfo.use(GPR);
    private static final OperandInfo TIED = USE.tied(0);
    private static final OperandInfo UPPER_DEF = OperandInfo.def(UPPER);
    private static final OperandInfo IMM = OperandInfo.of(Kind.IMMEDIATE);
    private static final OperandInfo ADDRESS =
            OperandInfo.of(Kind.IMMEDIATE_OR_SYMBOL).within(0, 0xFFFF);
    private static final OperandInfo BYTE = IMM.within(Byte.MIN_VALUE, 0xFF);
    private static final OperandInfo NEAR = IMM.within(0, AVRSequences.REACH);
    private static final OperandInfo OFFSET = IMM.within(-0xFFFF, 0x1FFFF);
    private static final OperandInfo PORT = IMM.within(0, 31);
    private static final OperandInfo BIT = IMM.within(0, 7);
    private static final OperandInfo SYMBOL = OperandInfo.of(Kind.SYMBOL);
    private static final OperandInfo CONDITION = OperandInfo.of(Kind.CONDITION);
    private static final OperandInfo BLOCK = OperandInfo.of(Kind.BLOCK);
    private static final OperandInfo SLOT = OperandInfo.of(Kind.ADDRESS);

    private static final Set<Trait> PURE = Set.of();
    private static final Set<Trait> FLAGS = Set.of(WRITES_FLAGS);
    private static final Set<Trait> COMMUTES = Set.of(WRITES_FLAGS, COMMUTATIVE);
    private static final Set<Trait> CARRIES = Set.of(READS_FLAGS, WRITES_FLAGS);
    private static final Set<Trait> EFFECT = Set.of(SIDE_EFFECTS);
    private static final Set<Trait> JUMPS = Set.of(TERMINATOR, BARRIER);
    static final Set<Trait> CALLS = Set.of(Trait.CALL, SIDE_EFFECTS, VARIADIC_DEFS, VARIADIC_USES);
    static final Set<Trait> LEAVES = Set.of(TERMINATOR, BARRIER, RETURN, VARIADIC_USES);

    static final AVRRow ADD = binary(AVRForm.ADD, COMMUTES);
    static final AVRRow ADC = binary(AVRForm.ADC, CARRIES);
    static final AVRRow SUB = binary(AVRForm.SUB, FLAGS);
    static final AVRRow SBC = binary(AVRForm.SBC, CARRIES);
    static final AVRRow AND = binary(AVRForm.AND, COMMUTES);
    static final AVRRow OR = binary(AVRForm.OR, COMMUTES);
    static final AVRRow EOR = binary(AVRForm.EOR, COMMUTES);
    static final AVRRow SUBI = immediate(AVRForm.SUBI, FLAGS);
    static final AVRRow SBCI = immediate(AVRForm.SBCI, CARRIES);
    static final AVRRow ANDI = immediate(AVRForm.ANDI, FLAGS);
    static final AVRRow ORI = immediate(AVRForm.ORI, FLAGS);
    static final AVRRow COM = unary(AVRForm.COM, FLAGS);
    static final AVRRow NEG = unary(AVRForm.NEG, FLAGS);
    static final AVRRow INC = unary(AVRForm.INC, FLAGS);
    static final AVRRow DEC = unary(AVRForm.DEC, FLAGS);
    static final AVRRow SWAP = unary(AVRForm.SWAP, PURE);
    static final AVRRow SIGN = row("SIGN", FLAGS, AVRSequences::sign, DEF, TIED);
    static final AVRRow MUL = row("MUL", FLAGS, (o, code) -> AVRSequences.product(TMP, o, code), DEF, USE, USE);
    static final AVRRow MULH = row("MULH", FLAGS, (o, code) -> AVRSequences.product(ZERO, o, code), DEF, USE, USE);
    static final AVRRow MUL16 =
            row("MUL16", FLAGS, AVRSequences::wordProduct, DEF.early(), DEF.early(), USE, USE, USE, USE);
    static final AVRRow SOFT_MUL8 = arithmeticHelper("SOFT_MUL", "__mulqi3", range(24, 24), 22, 24, range(22, 24));
    static final AVRRow SOFT_MUL16 = arithmeticHelper("SOFT_MUL", "__mulhi3", range(24, 25), 22, 24, range(21, 25));
    private static final Map<Opcode, List<AVRRow>> SHIFTS = Map.of(
            Opcode.G_SHL,
            shifts(Opcode.G_SHL),
            Opcode.G_LSHR,
            shifts(Opcode.G_LSHR),
            Opcode.G_ASHR,
            shifts(Opcode.G_ASHR));
    private static final Map<Opcode, List<AVRRow>> DIVISIONS = Map.of(
            Opcode.G_SDIV,
            divisions("", true),
            Opcode.G_SREM,
            divisions("", false),
            Opcode.G_UDIV,
            divisions("u", true),
            Opcode.G_UREM,
            divisions("u", false));

    static final AVRRow CP = plain(AVRForm.CP, FLAGS, USE, USE);
    static final AVRRow CPC = plain(AVRForm.CPC, CARRIES, USE, USE);
    static final AVRRow CPI = plain(AVRForm.CPI, FLAGS, OperandInfo.use(UPPER), BYTE);
    static final AVRRow SET = row("SET", Set.of(READS_FLAGS), AVRSequences::set, UPPER_DEF, CONDITION);
    static final AVRRow SELECT = row("SELECT", PURE, AVRSequences::select, DEF, USE, USE, TIED);

    static final AVRRow MOV = plain(AVRForm.MOV, PURE, DEF, USE);
    static final AVRRow MOVW = row("MOVW", PURE, (o, code) -> code.put(AVRForm.MOVW, o[0], o[2]), DEF, DEF, USE, USE);
    static final AVRRow LI =
            row("LI", Set.of(REMATERIALIZABLE), AVRSequences::constant, DEF, ADDRESS.within(Byte.MIN_VALUE, 0xFF));

    static final AVRRow LDS = row("LDS", Set.of(LOADS), AVRSequences::loadAbsolute, DEF, ADDRESS);
    static final AVRRow STS = row("STS", Set.of(STORES), AVRSequences::storeAbsolute, ADDRESS, USE);
    static final AVRRow SBI = plain(AVRForm.SBI, EFFECT, PORT, BIT);
    static final AVRRow CBI = plain(AVRForm.CBI, EFFECT, PORT, BIT);
    static final AVRRow LD_X = some(AVRForm.LD_X, Set.of(LOADS), List.of(0), DEF, USE.in(XL), USE.in(XH));
    static final AVRRow ST_X = some(AVRForm.ST_X, Set.of(STORES), List.of(0), USE, USE.in(XL), USE.in(XH));
    static final AVRRow LDD_Z = some(AVRForm.LDD_Z, Set.of(LOADS), List.of(0, 3), DEF, USE.in(ZL), USE.in(ZH), NEAR);
    static final AVRRow STD_Z = some(AVRForm.STD_Z, Set.of(STORES), List.of(3, 0), USE, USE.in(ZL), USE.in(ZH), NEAR);
    static final AVRRow LPM =
            some(AVRForm.LPM, Set.of(LOADS), List.of(0), DEF, DEF.in(ZL), DEF.in(ZH), USE.in(ZL), USE.in(ZH));
    static final AVRRow LDD_Y =
            row("LDD_Y", Set.of(LOADS), (o, code) -> AVRSequences.accessFrame(true, o, code), DEF, SLOT, OFFSET);
    static final AVRRow STD_Y =
            row("STD_Y", Set.of(STORES), (o, code) -> AVRSequences.accessFrame(false, o, code), USE, SLOT, OFFSET);
    static final AVRRow LEA_Y = row("LEA_Y", FLAGS, AVRSequences::frameAddress, UPPER_DEF, UPPER_DEF, SLOT, OFFSET);
    static final AVRRow ADD_Y = row(
            "ADD_Y",
            Set.of(WRITES_FLAGS, SIDE_EFFECTS),
            (o, code) -> AVRSequences.addToPair(YL, YH, ((Imm) o[0]).value(), code),
            OFFSET);

    static final AVRRow PUSH = plain(AVRForm.PUSH, EFFECT, USE);
    static final AVRRow POP = plain(AVRForm.POP, EFFECT, DEF);
    static final AVRRow GET_SP = row("GET_SP", EFFECT, AVRSequences::getStackPointer, DEF, DEF);
    static final AVRRow SET_SP = row("SET_SP", EFFECT, AVRSequences::setStackPointer, USE, USE);

    /** Like {@link #JUMP}, it becomes a longer sequence if it does not reach. */
    static final AVRRow BRANCH = row(
            "BRANCH",
            Set.of(TERMINATOR, READS_FLAGS),
            (o, code) -> code.put(AVRForm.branch(((Cond) o[0]).condition()), o[1]),
            CONDITION,
            BLOCK);

    static final AVRRow JUMP = plain(AVRForm.RJMP, JUMPS, BLOCK);
    static final AVRRow IJMP = some(AVRForm.IJMP, JUMPS, List.of(), USE.in(ZL), USE.in(ZH));
    static final AVRRow IJMP_TABLE =
            row("IJMP_TABLE", JUMPS, IJMP.expansion, USE.in(ZL), USE.in(ZH), OperandInfo.of(Kind.JUMP_TABLE));
    static final AVRRow CALL = row("CALL", CALLS, (o, code) -> code.put(AVRForm.CALL, callee(o)), SYMBOL);
    static final AVRRow ICALL = some(AVRForm.ICALL, CALLS, List.of(), USE.in(ZL), USE.in(ZH));
    static final AVRRow TAIL = some(AVRForm.JMP, LEAVES, List.of(0), SYMBOL);
    static final AVRRow ITAIL = row("ITAIL", LEAVES, IJMP.expansion, USE.in(ZL), USE.in(ZH));
    static final AVRRow RET = some(AVRForm.RET, LEAVES, List.of());
    static final AVRRow RETI = some(AVRForm.RETI, LEAVES, List.of());
    static final AVRRow SEI = plain(AVRForm.SEI, EFFECT);
    static final AVRRow SAVE_STATUS = row("SAVE_STATUS", EFFECT, (o, code) -> AVRSequences.saveStatus(code));
    static final AVRRow RESTORE_STATUS = row("RESTORE_STATUS", EFFECT, (o, code) -> AVRSequences.restoreStatus(code));
    static final AVRRow PUSH_RAMPZ = row("PUSH_RAMPZ", EFFECT, (o, code) -> AVRSequences.pushFlashPage(code));
    static final AVRRow POP_RAMPZ = row("POP_RAMPZ", EFFECT, (o, code) -> AVRSequences.popFlashPage(code));
    static final AVRRow BLOCK_INTERRUPTS = row("BLOCK_INTERRUPTS", EFFECT, AVRSequences::blockInterrupts, DEF);
    static final AVRRow SET_STATUS =
            row("SET_STATUS", Set.of(SIDE_EFFECTS, WRITES_FLAGS), AVRSequences::setStatus, USE);
    static final AVRRow BREAK = plain(AVRForm.BREAK, EFFECT);
    static final AVRRow TRAP = row("TRAP", EFFECT, helper("abort"));

    private AVRInstructions() {}

    /** Shifts this many bytes. The count comes last, as an immediate or else in a register. */
    static AVRRow shift(Opcode opcode, int bytes, boolean known) {
        return Objects.requireNonNull(SHIFTS.get(opcode)).get(2 * (bytes - 1) + (known ? 0 : 1));
    }

    /** The quotient or the remainder of two values of 1, 2 or 4 bytes. */
    static AVRRow division(Opcode opcode, int bytes) {
        return Objects.requireNonNull(DIVISIONS.get(opcode)).get(bytes / 2);
    }

    private static AVRRow add(AVRRow row) {
        ALL.add(row);
        return row;
    }

    private static AVRRow row(String name, Set<Trait> traits, AVRRow.Expansion expansion, OperandInfo... operands) {
        return add(new AVRRow(name, List.of(operands), traits, List.of(), expansion));
    }

    /** One form, whose fields are the operands. */
    private static AVRRow plain(AVRForm form, Set<Trait> traits, OperandInfo... operands) {
        return row(form.name(), traits, (o, code) -> code.put(form, o), operands);
    }

    /** One form, whose fields are the operands with these indices. */
    private static AVRRow some(AVRForm form, Set<Trait> traits, List<Integer> indices, OperandInfo... operands) {
        AVRRow.Expansion expansion = (o, code) -> {
            MachineOperand[] fields = new MachineOperand[indices.size()];
            for (int i = 0; i < fields.length; i++) {
                fields[i] = o[indices.get(i)];
            }
            code.put(form, fields);
        };
        return row(form.name(), traits, expansion, operands);
    }

    private static AVRRow unary(AVRForm form, Set<Trait> traits) {
        return some(form, traits, List.of(0), DEF, TIED);
    }

    private static AVRRow binary(AVRForm form, Set<Trait> traits) {
        return some(form, traits, List.of(0, 2), DEF, TIED, USE);
    }

    private static AVRRow immediate(AVRForm form, Set<Trait> traits) {
        return some(
                form, traits, List.of(0, 2), UPPER_DEF, OperandInfo.use(UPPER).tied(0), BYTE);
    }

    /** The symbol follows however many results a call has. */
    private static MachineOperand callee(MachineOperand[] operands) {
        int index = 0;
        while (!(operands[index] instanceof SymbolRef)) {
            index++;
        }
        return operands[index];
    }

    private static List<AVRRow> shifts(Opcode opcode) {
        List<AVRRow> rows = new ArrayList<>();
        for (int bytes = 1; bytes <= WIDEST_SHIFT; bytes++) {
            for (OperandInfo count : List.of(IMM.within(0, Byte.SIZE * bytes - 1), USE)) {
                List<OperandInfo> operands = new ArrayList<>(Collections.nCopies(bytes, DEF));
                for (int i = 0; i < bytes; i++) {
                    operands.add(USE.tied(i));
                }
                operands.add(count);
                String name = opcode.name().substring(2) + 8 * bytes + (count.kind() == Kind.IMMEDIATE ? "I" : "");
                rows.add(add(new AVRRow(
                        name, operands, FLAGS, List.of(), (o, code) -> AVRSequences.shift(opcode, o, code))));
            }
        }
        return rows;
    }

    /** These helpers of libgcc leave both results in registers of their own, and keep more than a C function does. */
    private static List<AVRRow> divisions(String sign, boolean quotient) {
        String name = sign.toUpperCase(Locale.ROOT) + (quotient ? "DIV" : "REM");
        return List.of(
                arithmeticHelper(name, "__" + sign + "divmodqi4", range(24, 24), 22, quotient ? 24 : 25, range(22, 25)),
                arithmeticHelper(name, "__" + sign + "divmodhi4", range(24, 25), 22, quotient ? 22 : 24, range(21, 27)),
                arithmeticHelper(
                        name,
                        "__" + sign + "divmodsi4",
                        range(22, 25),
                        18,
                        quotient ? 18 : 22,
                        join(range(18, 27), range(30, 31))));
    }

    private static AVRRow arithmeticHelper(
            String name, String helper, List<PhysReg> left, int right, int result, List<PhysReg> clobbers) {
        int last = left.size() - 1;
        List<OperandInfo> operands = new ArrayList<>();
        range(result, result + last).forEach(register -> operands.add(DEF.in(register)));
        join(left, range(right, right + last)).forEach(register -> operands.add(USE.in(register)));
        return add(new AVRRow(name + 8 * left.size(), operands, FLAGS, clobbers, helper(helper)));
    }

    private static AVRRow.Expansion helper(String name) {
        return (o, code) -> code.put(AVRForm.CALL, new SymbolRef(Symbol.external(name)));
    }
}
