package dev.jisel.aarch64;

import dev.jisel.codegen.spi.AssemblyReader;
import dev.jisel.codegen.spi.CodeBuffer;
import dev.jisel.codegen.spi.Statement;
import dev.jisel.mir.SymbolRef;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads instructions by the texts of their rows. One that no row takes as it stands may be a shorthand for another. */
record AArch64AssemblyReader(AArch64Encoder encoder) implements AssemblyReader {
    private static final Syntax SYNTAX = new Syntax("//", ';', 4, true);

    /** Each rewrites a whole statement, whose commas have no space around them. They are tried in turn until a row fits. */
    private static final List<UnaryOperator<String>> SHORTHANDS = List.of(
            rule("^b(eq|ne|[hc]s|lo|cc|mi|pl|v[sc]|hi|ls|[gl][et]) ", "b.$1 "),
            rule("(v\\d+\\.)\\d+([bhsd]}?\\[)", "$1$2"),
            rule(",\\s*#?0]$", "]"),
            text -> Pattern.compile("(?i)v(\\d\\d?)(\\.\\w+)\\s*-\\s*v(\\d\\d?)\\2")
                    .matcher(text)
                    .replaceAll(AArch64AssemblyReader::range),
            text -> Pattern.compile("(?i)^(prfu?m) p(ld|li|st)l([123])(keep|strm)")
                    .matcher(text)
                    .replaceAll(AArch64AssemblyReader::prefetch),
            rule("^(ld|st)r(s?[bhw]? )", "$1ur$2"),
            rule("^prfm ", "prfum "),
            rule("^(fcm\\w+ .*,)#?0$", "$1#0.0"),
            rule("^fmov s(\\d+),#?0(\\.0*)?$", "fmov s$1,wzr"),
            rule("^fmov d(\\d+),#?0(\\.0*)?$", "fmov d$1,xzr"),
            rule("^mov (v\\d+\\.\\d+b),(v\\d+\\.\\d+b)$", "orr $1,$2,$2"),
            rule("^ror (\\w+),(\\w+),", "extr $1,$2,$2,"),
            rule("^bic(s? \\w+,\\w+),#?(.*)", "and$1,#~($2)"),
            rule("^udf #?(.*)", ".inst ($1) & 0xFFFF"),
            text -> Pattern.compile("(?i)^c(inc|inv|neg) (\\w+),(\\w+),(\\w\\w)$")
                    .matcher(text)
                    .replaceAll(AArch64AssemblyReader::select),
            text -> Pattern.compile("(?i)^(casp\\w* )([wx])(\\d+),\\2(\\d+),\\2(\\d+),\\2(\\d+)")
                    .matcher(text)
                    .replaceAll(AArch64AssemblyReader::pairs));

    private static UnaryOperator<String> rule(String pattern, String replacement) {
        Pattern compiled = Pattern.compile(pattern, Pattern.CASE_INSENSITIVE);
        return text -> compiled.matcher(text).replaceAll(replacement);
    }

    private static int number(MatchResult found, int group) {
        return Integer.parseInt(found.group(group));
    }

    private static String range(MatchResult found) {
        return IntStream.rangeClosed(0, (number(found, 3) - number(found, 1)) & 31)
                .mapToObj(i -> "v" + (number(found, 1) + i) % 32 + found.group(2))
                .collect(Collectors.joining(","));
    }

    /** What to prefetch lies where a load has its register. */
    private static String prefetch(MatchResult found) {
        int kind = List.of("ld", "li", "st").indexOf(found.group(2).toLowerCase(Locale.ROOT));
        return "$1 x" + (8 * kind + 2 * (number(found, 3) - 1) + (found.group(4).equalsIgnoreCase("strm") ? 1 : 0));
    }

    private static String select(MatchResult found) {
        int condition = Immediate.CONDITIONS.indexOf(
                found.group(4).toLowerCase(Locale.ROOT).replace("cs", "hs").replace("cc", "lo"));
        return condition < 0 ? "$0" : "cs$1 $2,$3,$3," + Immediate.CONDITIONS.get(condition ^ 1);
    }

    /** The rows name only the even register of each pair. */
    private static String pairs(MatchResult found) {
        return number(found, 4) == (number(found, 3) | 1)
                        && number(found, 6) == (number(found, 5) | 1)
                        && (number(found, 3) | number(found, 5)) % 2 == 0
                ? "$1$2$3,$2$5"
                : "$0";
    }

    @Override
    public Syntax syntax() {
        return SYNTAX;
    }

    /** The instructions of all extensions are always known. */
    @Override
    public @Nullable AssemblyReader after(Statement directive) {
        return directive.word().matches("\\.(arch|arch_extension|cpu)") ? this : null;
    }

    @Override
    public int dwarfNumber(String register) {
        Matcher numbered = Pattern.compile("([wxbhsdqv])([12]?\\d|3[01])").matcher(register);
        return numbered.matches()
                ? number(numbered, 2) + (numbered.group(1).matches("[wx]") ? 0 : 64)
                : register.matches("fp|lr|sp") ? 29 + List.of("fp", "lr", "sp").indexOf(register) : -1;
    }

    @Override
    public void read(Statement statement, CodeBuffer out) {
        if (readAsItStands(statement, out)) {
            return;
        }
        String text = statement.word() + " " + String.join(",", statement.operands());
        boolean known = !rows(statement).isEmpty();
        for (UnaryOperator<String> shorthand : SHORTHANDS) {
            String next = shorthand.apply(text);
            if (!next.equals(text) && readAsItStands(statement.with(next), out)) {
                return;
            }
            known |= !next.equals(text);
            text = next;
        }
        throw known ? statement.wrongOperands() : statement.unknown();
    }

    private static List<AArch64Row> rows(Statement statement) {
        return AssemblerRows.of(statement.word().split("\\.", 2)[0]);
    }

    private static boolean readAsItStands(Statement statement, CodeBuffer out) {
        for (AArch64Row row : rows(statement)) {
            String text = statement.word().substring(row.mnemonic.length()) + " " + statement.rest();
            if (text.startsWith(".") == (row == AArch64Instructions.BRANCH_IF)
                    && new AArch64Match(statement, row, text).writeTo(out)) {
                return true;
            }
        }
        switch (statement.word()) {
            case "mrs", "msr", "dc", "ic", "at", "tlbi" -> out.put(SystemOperands.encode(statement), 4);
            case ".inst" ->
                statement
                        .operands()
                        .forEach(word -> out.put(statement.number(word, Integer.MIN_VALUE, 0xFFFF_FFFFL), 4));
            case ".tlsdesccall" -> {
                if (!(statement.value(statement.rest()) instanceof SymbolRef descriptor)) {
                    return false;
                }
                out.relocate(
                        AArch64Encoder.relocation(Sequence.DESCRIPTOR_CALL, ""),
                        descriptor.symbol(),
                        descriptor.offset());
            }
            default -> {
                return false;
            }
        }
        return true;
    }
}
