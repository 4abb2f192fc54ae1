package dev.jisel.x86;

import static dev.jisel.mir.MachineOperand.Absent.NO_REGISTER;
import static dev.jisel.x86.X86Registers.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jisel.codegen.spi.AssemblyText;
import dev.jisel.codegen.spi.CodeBuffer;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.OperandInfo.Kind;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.Symbol;
import dev.jisel.mir.SymbolRef;
import dev.jisel.testkit.Workspace;
import dev.jisel.x86.X86Row.Field;
import dev.jisel.x86.X86Row.Role;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The encoder's bytes and relocations are those that an assembler makes of the printer's text. */
class EncodingTest {
    private static final List<PhysReg> GENERAL =
            Stream.concat(GR64.registers().stream(), Stream.of(RSP)).toList();
    private static final SymbolRef SYMBOL = new SymbolRef(Symbol.external("far"));
    private static final Map<Integer, String> RELOCATIONS = Map.of(2, "PC32", 4, "PLT32", 42, "REX_GOTPCRELX");

    private final Random random = new Random(1);
    private final X86Encoder encoder = new X86Encoder(true);
    private final MachineFunction function = new MachineFunction(Symbol.external("f"), 0, LLT.pointer(0, 64));
    private final CodeBuffer code = new CodeBuffer();
    private final List<Piece> pieces = new ArrayList<>();

    /** Some text, and where its bytes end. */
    private record Piece(String text, int end) {}

    @Test
    void everyRow() {
        for (X86Row row : X86Row.all()) {
            // Branches have their own test, and the call for a thread-local address is run in programs.
            if (row == X86Instructions.JMP || row == X86Instructions.JCC || row == SystemInstructions.TLS_ADDRESS) {
                continue;
            }
            // Each choice for each operand, with the other operands at random.
            int rounds = 1;
            List<List<List<MachineOperand>>> choices = new ArrayList<>();
            for (Field field : row.fields) {
                choices.add(choices(row, field));
                rounds = Math.max(rounds, choices.get(choices.size() - 1).size());
            }
            for (int round = 0; round < 2 * rounds; round++) {
                List<MachineOperand> operands = new ArrayList<>();
                for (List<List<MachineOperand>> options : choices) {
                    operands.addAll(options.get(round < options.size() ? round : random.nextInt(options.size())));
                }
                add(row, operands);
            }
            // The accumulator has shorter forms for some immediates.
            if (choices.size() > 1 && row.fields[0].role() == Role.RM) {
                for (List<MachineOperand> last : choices.get(choices.size() - 1)) {
                    List<MachineOperand> operands = new ArrayList<>(List.of(RAX));
                    choices.subList(1, choices.size() - 1).forEach(options -> operands.addAll(options.get(0)));
                    operands.addAll(last);
                    if (row.fields[0].bits() < 128) {
                        add(row, operands);
                    }
                }
            }
        }
        assertThat(pieces).hasSizeGreaterThan(X86Row.all().size());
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
                branch(condition, gap, true);
                branch(condition, gap, false);
            }
        }
        compareWithAssembler();
    }

    @Test
    void paddingIsTheRecommendedNoOperations() {
        for (int bytes = 1; bytes <= 8; bytes++) {
            encoder.pad(bytes, code);
            pieces.add(new Piece(".nops " + bytes, code.size()));
        }
        compareWithAssembler();
    }

    private void branch(int condition, int gap, boolean forward) {
        MachineBasicBlock target = function.addBlock();
        MachineInstr branch = condition < 0
                ? new MachineInstr(X86Instructions.JMP, 0, target)
                : new MachineInstr(X86Instructions.JCC, 0, target, Imm.of(condition));
        String label = new AssemblyText().label(target) + ":\n";
        String zeros = ".zero " + gap + "\n";
        int size = encoder.branchSize(branch, forward ? gap + 2 : -gap);
        code.putZeros(forward ? 0 : gap);
        encoder.encodeBranch(branch, size, forward ? gap + size : -gap, code);
        code.putZeros(forward ? gap : 0);
        pieces.add(
                new Piece(forward ? text(branch) + "\n" + zeros + label : label + zeros + text(branch), code.size()));
    }

    private List<List<MachineOperand>> choices(X86Row row, Field field) {
        if (field.role() == Role.MEMORY) {
            return addresses(row);
        }
        List<? extends MachineOperand> choices = switch (field.role()) {
            case CONDITION -> LongStream.range(0, 16).mapToObj(Imm::of).toList();
            case IMMEDIATE, SHRINKING_IMMEDIATE -> immediates(field.bits());
            case DESTINATION -> List.of(SYMBOL);
            case IMPLIED -> List.of(RCX);
            case HIDDEN -> List.of(field.info().kind() == Kind.JUMP_TABLE ? function.addJumpTable(List.of()) : RAX);
            default -> field.bits() == 128 ? XMM : GENERAL;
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
        MachineInstr instr = new MachineInstr(row, row.defCount(), operands.toArray(new MachineOperand[0]));
        encoder.encode(instr, code);
        pieces.add(new Piece(text(instr), code.size()));
    }

    private String text(MachineInstr instr) {
        AssemblyText text = new AssemblyText();
        encoder.print(instr, text);
        return text.toString();
    }

    private void compareWithAssembler() {
        try (Workspace work = new Workspace()) {
            work.write(
                    "all.s", String.join("\n", pieces.stream().map(Piece::text).toList()) + "\n");
            work.run("llvm-mc-22", "-triple=" + Build.TRIPLE, "-filetype=obj", "all.s", "-o", "all.o");
            work.run("objcopy", "-O", "binary", "-j", ".text", "all.o", "all.bin");
            byte[] expected = work.read("all.bin");
            byte[] actual = code.toBytes();
            int start = 0;
            for (Piece piece : pieces) {
                assertThat(hex(actual, start, piece.end)).as(piece.text).isEqualTo(hex(expected, start, piece.end));
                start = piece.end;
            }
            assertThat(actual.length).isEqualTo(expected.length);
            List<String> relocations = Pattern.compile("(\\p{XDigit}+) R_X86_64_(\\w+) +(\\S+)")
                    .matcher(work.run("objdump", "-r", "all.o"))
                    .results()
                    .map(match -> match.group(1) + " " + match.group(2) + " " + match.group(3))
                    .toList();
            assertThat(code.relocations().stream()
                            .map(entry -> "%016x %s %s-0x%016x"
                                    .formatted(
                                            entry.offset(),
                                            RELOCATIONS.get(entry.type()),
                                            entry.symbol().name(),
                                            -entry.addend()))
                            .toList())
                    .isEqualTo(relocations);
        }
    }

    private static String hex(byte[] bytes, int from, int to) {
        return HexFormat.of().formatHex(Arrays.copyOfRange(bytes, from, to));
    }
}
