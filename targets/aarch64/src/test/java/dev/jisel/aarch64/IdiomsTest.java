package dev.jisel.aarch64;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jisel.codegen.CompileException;
import dev.jisel.codegen.CompileOptions.FileType;
import dev.jisel.testkit.Workspace;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Random C of the shapes that patterns fold and that {@link AccessJoining} joins. Other values of {@code jisel.seed} give other functions. */
class IdiomsTest {
    private static final List<String> TYPES = List.of(
            "unsigned", "int", "unsigned long", "long", "unsigned char", "signed char", "unsigned short", "short");
    private final Random random = new Random(Long.getLong("jisel.seed", 0));

    private String oneOf(String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    /** A shift by less than 32 is defined in each type, and one by more only in {@code long}. */
    private String value(int depth) {
        if (depth == 0) {
            return oneOf(
                    "a",
                    "b",
                    "c",
                    "d",
                    "((" + TYPES.get(random.nextInt(TYPES.size())) + " *)in)["
                            + oneOf("1", "2", "3", "a & 15", "(int)(b % 8) + 8") + "]");
        }
        String inner = "(" + value(depth - 1) + ")";
        long run = ((1L << random.nextInt(1, 33)) - 1) << (random.nextInt(3) * random.nextInt(16));
        return switch (random.nextInt(12)) {
            case 0, 1 -> inner + oneOf(" << ", " >> ") + random.nextInt(1, 32);
            case 2 -> oneOf("(long)", "(unsigned long)") + inner + oneOf(" << ", " >> ") + random.nextInt(1, 64);
            case 3, 4 -> inner + oneOf(" & ", " & ", " | ", " ^ ", " + ", " - ") + run;
            case 5 -> "(" + TYPES.get(random.nextInt(TYPES.size())) + ")" + inner;
            case 6 -> oneOf("~", "-", "1 + ", "a * b + ", "(long)b * b + ") + inner;
            case 7 ->
                "(" + value(0) + " & ~" + run + oneOf("", "L") + ") | (" + inner + " << "
                        + Long.numberOfTrailingZeros(run) % 32 + " & " + run + ")";
            case 8 -> condition(depth - 1) + " ? " + inner + " : " + oneOf("0", "1", "-1", "a + 1", "~b", "-c", "d");
            default ->
                inner + oneOf(" + ", " - ", " * ", " & ", " | ", " ^ ") + "(" + value(random.nextInt(depth)) + ")";
        };
    }

    private String condition(int depth) {
        return "("
                + switch (random.nextInt(depth == 0 ? 2 : 4)) {
                    case 0 ->
                        "(" + value(depth) + ")" + oneOf(" < ", " > ", " <= ", " >= ", " == ", " != ")
                                + oneOf("0", "0", "3", "-7", "31", "32", "4096", value(0));
                    case 1 -> "(" + value(0) + " & " + (1L << random.nextInt(40)) + ")" + oneOf(" == 0", " != 0");
                    default -> condition(depth - 1) + oneOf(" & ", " | ") + condition(random.nextInt(depth));
                }
                + ")";
    }

    private String statement() {
        String type = oneOf("int", "long", "float", "double");
        return switch (random.nextInt(8)) {
            case 0 -> "if " + condition(2) + " ((volatile long *)out)[" + random.nextInt(16) + "] = " + value(1) + ";";
            case 1 ->
                "for (%s *p = in, *q = out; p < in + 16 && *p & 3; ) *q++ = *p++;"
                        .formatted(oneOf("int", "long", "char"));
            case 3 ->
                "{ %s *p = in; do *(volatile long *)out += *++p; while (*p & 3); }".formatted(oneOf("int", "short"));
            case 2 ->
                "((%s *)out)[%d] = ((%1$s *)%s)[%d];"
                        .formatted(type, random.nextInt(4), oneOf("in", "out"), random.nextInt(4));
            default ->
                "((%s *)out)[%d] = %s;".formatted(oneOf("int", "long"), random.nextInt(8), value(random.nextInt(1, 4)));
        };
    }

    @Test
    void agreeWithLlcAndUseTheShortForms() throws CompileException {
        List<String> names = IntStream.range(0, Integer.getInteger("jisel.functions", 150))
                .mapToObj(i -> "n" + i)
                .toList();
        StringBuilder source = new StringBuilder();
        for (String name : names) {
            source.append(
                    "void test_" + name
                            + "(void *in, void *out) {\nunsigned a = *(int *)in; int b = ((int *)in)[1]; unsigned long c = ((long *)in)[1]; long d = ((long *)in)[2];\n");
            Stream.generate(this::statement)
                    .limit(8)
                    .forEach(line -> source.append(line).append('\n'));
            source.append("}\n");
        }
        try (Workspace work = new Workspace(Duration.ofMinutes(5))) {
            String ir = Builds.holdAgainstLlc(work, source.toString(), names);
            String assembly = new String(
                    work.read(Builds.compile(work, ir, Builds.OPTIONS.withFileType(FileType.ASSEMBLY))), UTF_8);
            for (String form :
                    "ubfx sbfx ubfiz bfi bfxil madd ccmp csinc csinv csneg cbz tbz bic ldp stp ldrsw uxtw lsl ], ]!"
                            .split(" ", -1)) {
                assertThat(assembly.contains(form)).as(form).isTrue();
            }
        }
    }
}
