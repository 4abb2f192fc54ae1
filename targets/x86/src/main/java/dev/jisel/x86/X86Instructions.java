package dev.jisel.x86;

import static dev.jisel.mir.InstrDesc.Trait.*;
import static dev.jisel.x86.X86Registers.*;
import static dev.jisel.x86.X86Row.*;
import static dev.jisel.x86.X86Row.Role.BOTH;
import static dev.jisel.x86.X86Row.Role.DESTINATION;
import static dev.jisel.x86.X86Row.Role.HIDDEN;
import static dev.jisel.x86.X86Row.Role.IN_OPCODE;
import static dev.jisel.x86.X86Row.Role.REG;
import static dev.jisel.x86.X86Row.Role.RM;

import dev.jisel.mir.InstrDesc.Trait;
import dev.jisel.mir.OperandInfo;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The integer and control instructions. Names end in the kinds of their operands: register, memory, immediate. */
final class X86Instructions {
    private static final Set<Trait> PURE = Set.of();
    private static final Set<Trait> ARITHMETIC = Set.of(WRITES_FLAGS);
    private static final Set<Trait> UPDATE = Set.of(WRITES_FLAGS, LOADS, STORES);
    private static final Set<Trait> CONSTANT = Set.of(REMATERIALIZABLE);

    /** An instruction at each of the widths from {@code narrowest} to 64 bits. */
    static final class Sized {
        private final @Nullable X86Row[] rows = new X86Row[4];

        Sized(int narrowest, IntFunction<X86Row> row) {
            for (int bits = narrowest; bits <= 64; bits *= 2) {
                rows[Integer.numberOfTrailingZeros(bits / 8)] = row.apply(bits);
            }
        }

        X86Row at(int bits) {
            return Objects.requireNonNull(rows[Integer.numberOfTrailingZeros(Math.max(1, bits / 8))]);
        }
    }

    /** The forms of a two-operand operation. */
    record Binary(Sized rr, Sized ri, Sized rm, Sized mr, Sized mi) {}

    /** The forms of a shift: by an immediate, and by {@code cl}. */
    record Shift(Sized ri, Sized rc) {}

    static final Binary ADD = binary("add", 0, Set.of(WRITES_FLAGS, COMMUTATIVE));
    static final Binary OR = binary("or", 1, Set.of(WRITES_FLAGS, COMMUTATIVE));
    static final Binary ADC = binary("adc", 2, Set.of(READS_FLAGS, WRITES_FLAGS, COMMUTATIVE));
    static final Binary SBB = binary("sbb", 3, Set.of(READS_FLAGS, WRITES_FLAGS));
    static final Binary AND = binary("and", 4, Set.of(WRITES_FLAGS, COMMUTATIVE));
    static final Binary SUB = binary("sub", 5, ARITHMETIC);
    static final Binary XOR = binary("xor", 6, Set.of(WRITES_FLAGS, COMMUTATIVE));
    static final Binary CMP = comparison();
    static final Sized TEST_RR = new Sized(
            8, n -> row("TEST" + n + "rr", "test" + suffix(n), sized(n, 0x85), ARITHMETIC, in(RM, n), in(REG, n)));
    static final Sized TEST_RI = new Sized(
            8,
            n -> row(
                            "TEST" + n + "ri",
                            "test" + suffix(n),
                            sized(n, 0xF7).accumulator(n == 8 ? 0xA8 : 0xA9),
                            ARITHMETIC,
                            in(RM, n),
                            immediate(Math.min(n, 32)))
                    .withMemoryForm("TEST" + n + "mi"));

    static final Shift ROL = shift("rol", 0);
    static final Shift ROR = shift("ror", 1);
    static final Shift SHL = shift("shl", 4);
    static final Shift SHR = shift("shr", 5);
    static final Shift SAR = shift("sar", 7);
    static final Shift SHLD = doubleShift("shld", 0x0FA4);
    static final Shift SHRD = doubleShift("shrd", 0x0FAC);

    static final Sized NOT = new Sized(
            8, n -> row("NOT" + n + "r", "not" + suffix(n), sized(n, 0xF7).digit(2), PURE, out(RM, n), TIED));
    static final Sized NEG = new Sized(
            8, n -> row("NEG" + n + "r", "neg" + suffix(n), sized(n, 0xF7).digit(3), ARITHMETIC, out(RM, n), TIED));
    static final Sized INC = step("inc", 0, false);
    static final Sized DEC = step("dec", 1, false);
    static final Sized INC_M = step("inc", 0, true);
    static final Sized DEC_M = step("dec", 1, true);
    static final Sized BSWAP = new Sized(
            32, n -> row("BSWAP" + n + "r", "bswap" + suffix(n), sized(n, 0x0FC8), PURE, out(IN_OPCODE, n), TIED));
    static final Sized BSF = new Sized(
            32, n -> row("BSF" + n + "rr", "bsf" + suffix(n), sized(n, 0x0FBC), ARITHMETIC, out(REG, n), in(RM, n)));
    static final Sized BSR = new Sized(
            32, n -> row("BSR" + n + "rr", "bsr" + suffix(n), sized(n, 0x0FBD), ARITHMETIC, out(REG, n), in(RM, n)));
    static final Sized IMUL_RR = new Sized(
            32,
            n -> row(
                            "IMUL" + n + "rr",
                            "imul" + suffix(n),
                            sized(n, 0x0FAF),
                            Set.of(WRITES_FLAGS, COMMUTATIVE),
                            out(REG, n),
                            TIED,
                            in(RM, n))
                    .withMemoryForm("IMUL" + n + "rm"));
    static final Sized IMUL_RI = new Sized(
            32,
            n -> row(
                            "IMUL" + n + "rri",
                            "imul" + suffix(n),
                            sized(n, 0x69),
                            ARITHMETIC,
                            out(REG, n),
                            in(RM, n),
                            shrinking(n))
                    .withMemoryForm("IMUL" + n + "rmi"));
    static final Sized MUL_WIDE = wide("mul", 4, implicitIn(RAX));
    static final Sized IMUL_WIDE = wide("imul", 5, implicitIn(RAX));
    static final Sized DIV = wide("div", 6, implicitIn(RAX), implicitIn(RDX));
    static final Sized IDIV = wide("idiv", 7, implicitIn(RAX), implicitIn(RDX));
    static final Sized SIGN_FILL = new Sized(
            32,
            n -> row(
                    n == 32 ? "CDQ" : "CQO",
                    n == 32 ? "cltd" : "cqto",
                    sized(n, 0x99),
                    PURE,
                    implicitOut(RDX),
                    implicitIn(RAX)));

    static final Sized MOV_RR =
            new Sized(32, n -> row("MOV" + n + "rr", "mov" + suffix(n), sized(n, 0x89), PURE, out(RM, n), in(REG, n)));
    static final Sized MOV_RM = new Sized(
            32, n -> row("MOV" + n + "rm", "mov" + suffix(n), sized(n, 0x8B), Set.of(LOADS), out(REG, n), MEMORY));
    static final Sized MOV_MR = new Sized(
            8, n -> row("MOV" + n + "mr", "mov" + suffix(n), sized(n, 0x89), Set.of(STORES), MEMORY, in(REG, n)));
    static final Sized MOV_MI = new Sized(
            8,
            n -> row(
                    "MOV" + n + "mi",
                    "mov" + suffix(n),
                    sized(n, 0xC7),
                    Set.of(STORES),
                    MEMORY,
                    immediate(Math.min(n, 32))));
    static final X86Row MOV32RI = row("MOV32ri", "movl", sized(32, 0xB8), CONSTANT, out(IN_OPCODE, 32), immediate(32));
    static final X86Row MOV64RI32 = row("MOV64ri32", "movq", sized(64, 0xC7), CONSTANT, out(RM, 64), immediate(32));
    static final X86Row MOV64RI =
            row("MOV64ri", "movabsq", sized(64, 0xB8), CONSTANT, out(IN_OPCODE, 64), immediate(64));
    static final X86Row MOV32R0 = row("MOV32r0", "xorl", sized(32, 0x31), ARITHMETIC, out(BOTH, 32));
    static final X86Row MOV64GOT = row("MOV64got", "movq", sized(64, 0x8B), CONSTANT, out(REG, 64), MEMORY);
    static final X86Row MOVZX8 = extension("MOVZX32", "movzbl", 0x0FB6, 32, 8);
    static final X86Row MOVZX16 = extension("MOVZX32", "movzwl", 0x0FB7, 32, 16);
    static final Sized MOVSX8 = new Sized(32, n -> extension("MOVSX" + n, "movsb" + suffix(n), 0x0FBE, n, 8));
    static final Sized MOVSX16 = new Sized(32, n -> extension("MOVSX" + n, "movsw" + suffix(n), 0x0FBF, n, 16));
    static final X86Row MOVSX32 = extension("MOVSX64", "movslq", 0x63, 64, 32);
    static final Sized LEA =
            new Sized(32, n -> row("LEA" + n + "r", "lea" + suffix(n), sized(n, 0x8D), PURE, out(REG, n), MEMORY));
    /** The address of a symbol or a stack object. */
    static final X86Row LEA64ADDR = row("LEA64addr", "leaq", sized(64, 0x8D), CONSTANT, out(REG, 64), MEMORY);

    static final X86Row SETCC = row("SETCCr", "set", code(0, 0x0F90), Set.of(READS_FLAGS), out(RM, 8), CC);
    static final Sized CMOV = new Sized(
            32,
            n -> row("CMOV" + n + "rr", "cmov", sized(n, 0x0F40), Set.of(READS_FLAGS), out(REG, n), TIED, in(RM, n), CC)
                    .withMemoryForm("CMOV" + n + "rm"));

    private static final Field BLOCK = new Field(DESTINATION, 32, OperandInfo.of(OperandInfo.Kind.BLOCK));
    private static final Field CALLEE = new Field(DESTINATION, 32, OperandInfo.of(OperandInfo.Kind.SYMBOL));
    private static final Set<Trait> JUMP = Set.of(TERMINATOR, BARRIER);
    static final Set<Trait> LEAVE = Set.of(TERMINATOR, BARRIER, RETURN, VARIADIC_USES);
    private static final Set<Trait> CALLS = Set.of(CALL, SIDE_EFFECTS, WRITES_FLAGS, VARIADIC_DEFS, VARIADIC_USES);

    static final X86Row JMP = row("JMP", "jmp", code(0, 0xE9), JUMP, BLOCK);
    static final X86Row JCC = row("JCC", "j", code(0, 0x0F80), Set.of(TERMINATOR, READS_FLAGS), BLOCK, CC);
    static final X86Row JMP64R = row("JMP64r", "jmpq*", code(0, 0xFF).digit(4), JUMP, in(RM, 64));
    static final X86Row JMP64TABLE = row(
            "JMP64table",
            "jmpq*",
            code(0, 0xFF).digit(4),
            JUMP,
            in(RM, 64),
            new Field(HIDDEN, 0, OperandInfo.of(OperandInfo.Kind.JUMP_TABLE)));
    static final X86Row CALL64 = row("CALL64pcrel32", "callq", code(0, 0xE8), CALLS, CALLEE);
    static final X86Row CALL64R = row("CALL64r", "callq*", code(0, 0xFF).digit(2), CALLS, in(RM, 64));
    static final X86Row TAILJMP = row("TAILJMPd64", "jmp", code(0, 0xE9), LEAVE, CALLEE);
    /** Through the one register that carries no argument and that the epilogue leaves alone. */
    static final X86Row TAILJMP_R = row(
            "TAILJMPr64",
            "jmpq*",
            code(0, 0xFF).digit(4),
            LEAVE,
            new Field(RM, 64, OperandInfo.use(GR64).in(R11)));

    /** For a convention that passes an argument in {@code r11}. */
    static final X86Row TAILJMP_R10 = row(
            "TAILJMPr10",
            "jmpq*",
            code(0, 0xFF).digit(4),
            LEAVE,
            new Field(RM, 64, OperandInfo.use(GR64).in(X86Registers.R10)));

    static final X86Row RET = row("RET64", "retq", code(0, 0xC3), LEAVE);
    static final X86Row RET_POP = row("RETI64", "retq", code(0, 0xC2), LEAVE, immediate(16));
    static final X86Row PUSH = row("PUSH64r", "pushq", code(0, 0x50), Set.of(SIDE_EFFECTS), in(IN_OPCODE, 64));
    static final X86Row POP = row("POP64r", "popq", code(0, 0x58), Set.of(SIDE_EFFECTS), out(IN_OPCODE, 64));
    static final X86Row UD2 = row("UD2", "ud2", code(0, 0x0F0B), Set.of(SIDE_EFFECTS));
    static final X86Row INT3 = row("INT3", "int3", code(0, 0xCC), Set.of(SIDE_EFFECTS));

    private X86Instructions() {}

    static String suffix(int bits) {
        return switch (bits) {
            case 8 -> "b";
            case 16 -> "w";
            case 32 -> "l";
            default -> "q";
        };
    }

    private static String name(String mnemonic, int bits, String form) {
        return mnemonic.toUpperCase(Locale.ROOT) + bits + form;
    }

    private static Field shrinking(int bits) {
        return bits == 8
                ? immediate(8)
                : new Field(
                        Role.SHRINKING_IMMEDIATE,
                        Math.min(bits, 32),
                        immediate(bits).info());
    }

    private static Code withImmediate(int bits, int digit) {
        return sized(bits, 0x81).digit(digit).accumulator(8 * digit + (bits == 8 ? 4 : 5));
    }

    private static Set<Trait> with(Set<Trait> traits, Set<Trait> more) {
        Set<Trait> all = EnumSet.copyOf(traits);
        all.addAll(more);
        all.remove(COMMUTATIVE);
        return all;
    }

    private static Binary binary(String word, int digit, Set<Trait> traits) {
        return foldable(new Binary(
                new Sized(
                        8,
                        n -> row(
                                name(word, n, "rr"),
                                word + suffix(n),
                                sized(n, 8 * digit + 1),
                                traits,
                                out(RM, n),
                                TIED,
                                in(REG, n))),
                new Sized(
                        8,
                        n -> row(
                                name(word, n, "ri"),
                                word + suffix(n),
                                withImmediate(n, digit),
                                with(traits, PURE),
                                out(RM, n),
                                TIED,
                                shrinking(n))),
                new Sized(
                        8,
                        n -> row(
                                name(word, n, "rm"),
                                word + suffix(n),
                                sized(n, 8 * digit + 3),
                                with(traits, Set.of(LOADS)),
                                out(REG, n),
                                TIED,
                                MEMORY)),
                new Sized(
                        8,
                        n -> row(
                                name(word, n, "mr"),
                                word + suffix(n),
                                sized(n, 8 * digit + 1),
                                with(traits, UPDATE),
                                MEMORY,
                                in(REG, n))),
                new Sized(
                        8,
                        n -> row(
                                name(word, n, "mi"),
                                word + suffix(n),
                                withImmediate(n, digit),
                                with(traits, UPDATE),
                                MEMORY,
                                shrinking(n)))));
    }

    private static Binary comparison() {
        Set<Trait> reads = Set.of(WRITES_FLAGS, LOADS);
        Sized ri = new Sized(
                8,
                n -> row("CMP" + n + "ri", "cmp" + suffix(n), withImmediate(n, 7), ARITHMETIC, in(RM, n), shrinking(n))
                        .withMemoryForm("CMP" + n + "mi"));
        return foldable(new Binary(
                new Sized(
                        8,
                        n -> row(
                                "CMP" + n + "rr",
                                "cmp" + suffix(n),
                                sized(n, 0x39),
                                ARITHMETIC,
                                in(RM, n),
                                in(REG, n))),
                ri,
                new Sized(8, n -> row("CMP" + n + "rm", "cmp" + suffix(n), sized(n, 0x3B), reads, in(REG, n), MEMORY)),
                new Sized(8, n -> row("CMP" + n + "mr", "cmp" + suffix(n), sized(n, 0x39), reads, MEMORY, in(REG, n))),
                new Sized(8, n -> ri.at(n).fromMemory())));
    }

    private static Binary foldable(Binary forms) {
        for (int bits = 8; bits <= 64; bits *= 2) {
            forms.rr.at(bits).memoryForm = forms.rm.at(bits);
        }
        return forms;
    }

    private static Sized step(String word, int digit, boolean inMemory) {
        return new Sized(
                8,
                n -> inMemory
                        ? row(
                                name(word, n, "m"),
                                word + suffix(n),
                                sized(n, 0xFF).digit(digit),
                                UPDATE,
                                MEMORY)
                        : row(
                                name(word, n, "r"),
                                word + suffix(n),
                                sized(n, 0xFF).digit(digit),
                                ARITHMETIC,
                                out(RM, n),
                                TIED));
    }

    private static Shift shift(String word, int digit) {
        return new Shift(
                new Sized(
                        8,
                        n -> row(
                                name(word, n, "ri"),
                                word + suffix(n),
                                sized(n, 0xC1).digit(digit),
                                ARITHMETIC,
                                out(RM, n),
                                TIED,
                                immediate(8))),
                new Sized(
                        8,
                        n -> row(
                                name(word, n, "rCL"),
                                word + suffix(n),
                                sized(n, 0xD3).digit(digit),
                                ARITHMETIC,
                                out(RM, n),
                                TIED,
                                CL)));
    }

    private static Shift doubleShift(String word, int opcode) {
        return new Shift(
                new Sized(
                        32,
                        n -> row(
                                name(word, n, "rri"),
                                word + suffix(n),
                                sized(n, opcode),
                                ARITHMETIC,
                                out(RM, n),
                                TIED,
                                in(REG, n),
                                immediate(8))),
                new Sized(
                        32,
                        n -> row(
                                name(word, n, "rrCL"),
                                word + suffix(n),
                                sized(n, opcode + 1),
                                ARITHMETIC,
                                out(RM, n),
                                TIED,
                                in(REG, n),
                                CL)));
    }

    /** A multiplication or a division with its results in {@code rax} and {@code rdx}. */
    private static Sized wide(String word, int digit, Field... implicit) {
        return new Sized(32, n -> {
            List<Field> fields = new ArrayList<>(List.of(implicitOut(RAX), implicitOut(RDX)));
            Collections.addAll(fields, implicit);
            fields.add(in(RM, n));
            return row(
                            name(word, n, "r"),
                            word + suffix(n),
                            sized(n, 0xF7).digit(digit),
                            ARITHMETIC,
                            fields.toArray(new Field[0]))
                    .withMemoryForm(name(word, n, "m"));
        });
    }

    private static X86Row extension(String name, String mnemonic, int opcode, int to, int from) {
        return row(name + "rr" + from, mnemonic, sized(to, opcode), PURE, out(REG, to), in(RM, from))
                .withMemoryForm(name + "rm" + from);
    }
}
