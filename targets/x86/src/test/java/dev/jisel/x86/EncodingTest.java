package dev.jisel.x86;

import static dev.jisel.mir.MachineOperand.Absent.NO_REGISTER;
import static dev.jisel.x86.X86Registers.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jisel.codegen.spi.CodeBuffer;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.OperandInfo.Kind;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.Symbol;
import dev.jisel.mir.SymbolRef;
import dev.jisel.testkit.internal.conformance.Assembly;
import dev.jisel.x86.X86Row.Field;
import dev.jisel.x86.X86Row.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What the conformance suite's samples of each row leave to chance: address forms, symbols, the accumulator and padding. */
class EncodingTest {
    private static final List<PhysReg> GENERAL =
            Stream.concat(GR64.registers().stream(), Stream.of(RSP)).toList();
    private static final SymbolRef SYMBOL = new SymbolRef(Symbol.external("far"));

    private final X86Encoder encoder = new X86Encoder(true);
    private final Assembly assembly = new Assembly(encoder);

    @Test
    void everyRowWithSymbolsAndWithTheAccumulator() {
        VexForms.buildRows();
        for (X86Row row : X86Row.all()) {
            // The call for a thread-local address is run in programs, and a gather has no address with a symbol.
            if (row == X86Instructions.JMP
                    || row == X86Instructions.JCC
                    || row == SystemInstructions.TLS_ADDRESS
                    || Stream.of(row.fields).anyMatch(field -> field.role() == Role.GATHERED)) {
                continue;
            }
            List<List<List<MachineOperand>>> choices =
                    Stream.of(row.fields).map(field -> choices(row, field)).toList();
            // Each choice for each operand, with the first choice for the others.
            for (int varied = 0; varied < choices.size(); varied++) {
                for (List<MachineOperand> choice : choices.get(varied)) {
                    List<MachineOperand> operands = new ArrayList<>();
                    for (int i = 0; i < choices.size(); i++) {
                        operands.addAll(i == varied ? choice : choices.get(i).get(0));
                    }
                    add(row, operands);
                }
            }
        }
        assertThat(assembly.pieces()).hasSizeGreaterThan(X86Row.all().size());
        compareWithAssembler();
    }

    @Test
    void everyAddress() {
        List<MachineOperand> none = List.of(NO_REGISTER);
        for (MachineOperand base :
                Stream.concat(GENERAL.stream(), none.stream()).toList()) {
            for (MachineOperand index :
                    Stream.concat(GR64.registers().stream(), none.stream()).toList()) {
                for (int scale = 1; scale <= (index == NO_REGISTER ? 1 : 8); scale *= 2) {
                    for (long offset : new long[] {0, 1, 127, 128, -128, -129, Integer.MAX_VALUE, Integer.MIN_VALUE}) {
                        add(X86Instructions.MOV_RM.at(32), List.of(RCX, base, Imm.of(scale), index, Imm.of(offset)));
                    }
                }
            }
        }
        compareWithAssembler();
    }

    @Test
    void branchesAreShortExactlyWhereTheyReach() {
        for (int condition = -1; condition < 16; condition++) {
            for (int gap : new int[] {0, 125, 126, 127, 128, 129, 300}) {
                MachineBasicBlock target = assembly.function().newBlock();
                MachineInstr branch = condition < 0
                        ? new MachineInstr(X86Instructions.JMP, 0, target)
                        : new MachineInstr(X86Instructions.JCC, 0, target, Imm.of(condition));
                assembly.addBranch(branch, gap, true);
                assembly.addBranch(branch, gap, false);
            }
        }
        compareWithAssembler();
    }

    @Test
    void paddingIsTheRecommendedNoOperations() {
        for (int bytes = 1; bytes <= 8; bytes++) {
            CodeBuffer code = new CodeBuffer();
            encoder.pad(bytes, code);
            assembly.add("padding", ".nops " + bytes, code);
        }
        compareWithAssembler();
    }

    private List<List<MachineOperand>> choices(X86Row row, Field field) {
        if (field.role() == Role.MEMORY) {
            return addresses(row);
        }
        List<? extends MachineOperand> choices = switch (field.role()) {
            case CONDITION -> LongStream.range(0, 16).mapToObj(Imm::of).toList();
            case IMMEDIATE, SHRINKING_IMMEDIATE -> immediates(field.bits());
            case DESTINATION -> List.of(SYMBOL);
            case IMPLIED -> List.of(field.info().fixed());
            case HIDDEN ->
                List.of(
                        field.info().kind() == Kind.JUMP_TABLE
                                ? assembly.function().addJumpTable(List.of())
                                : RAX);
            default ->
                field.bits() >= 128 ? List.of(XMM.get(1), XMM.get(9)) : field.bits() == 80 ? X86Registers.FP : GENERAL;
        };
        return choices.stream().map(List::<MachineOperand>of).toList();
    }

    private static List<Imm> immediates(int bits) {
        long most = Long.MAX_VALUE >> (64 - bits);
        return LongStream.of(0, 1, 2, -1, 127, 128, -128, -129, 0x1234, most, -most - 1)
                .filter(value -> value <= most && value >= -most - 1)
                .mapToObj(Imm::of)
                .toList();
    }

    private static List<List<MachineOperand>> addresses(X86Row row) {
        List<List<MachineOperand>> all = new ArrayList<>();
        for (MachineOperand base : List.of(RAX, RSP, RBP, R12, R13, NO_REGISTER)) {
            for (MachineOperand index : List.of(NO_REGISTER, RBP, R12)) {
                for (long offset : new long[] {0, -128, 128}) {
                    all.add(List.of(base, Imm.of(index == R12 ? 8 : 1), index, Imm.of(offset)));
                }
            }
        }
        all.add(List.of(RIP, Imm.of(1), NO_REGISTER, SYMBOL.plus(-24)));
        all.add(List.of(
                RIP, Imm.of(1), NO_REGISTER, row == X86Instructions.MOV64GOT ? SYMBOL.with("GOTPCREL") : SYMBOL));
        return all;
    }

    private void add(X86Row row, List<MachineOperand> operands) {
        assembly.add(new MachineInstr(row, row.defCount(), operands.toArray(new MachineOperand[0])));
    }

    private void compareWithAssembler() {
        assertThat(assembly.faults(X86Toolchain.ASSEMBLER)).isEmpty();
    }
}
