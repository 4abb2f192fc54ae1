package dev.jisel.cli.internal;

import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Jisel;
import dev.jisel.ir.InputError;
import java.io.IOException;
import java.util.List;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.DefaultParser;
import org.apache.commons.cli.Option;
import org.apache.commons.cli.Options;
import org.apache.commons.cli.ParseException;

/** {@code jisel abi}: its options, and the choice between {@code explain} and {@code test}. */
final class AbiCommand {
    private static final String HELP = """
        usage: jisel abi explain [options] SIGNATURE
               jisel abi test [options] --against PEER
               jisel abi test [options] --caller PEER --callee PEER

        explain shows where a call puts each value of an IR signature, such as '{i64, i64} (i128, ptr, ..., double)'.
        Types after the dots are passed for them.
        test builds callers and callees with random signatures by two compilers, runs them, and shrinks what goes wrong.

          -mtriple=, -mcpu=, -mattr=, -target-abi=   the target; default the host
          --against PEER    test jisel against PEER, in both directions
          --caller PEER     test one direction; either side is jisel if not given
          --callee PEER
          --count N         how many signatures; default 1000
          --seed S          default random
          --out DIR         where the reproducers go; default abi-mismatches
          --json FILE       also write the report as JSON, to - for standard output
          -O0, -O2          jisel's optimization level; default 2

        Peers: jisel, dag, gcc, clang, llc, llc-gisel
        Exit status: 0 success, 1 a mismatch, bad input or a missing tool, 2 wrong usage, 70 a bug in jisel
        """;
    private static final List<String> TARGET_OPTIONS = List.of("mtriple", "mcpu", "mattr", "target-abi");
    private static final List<String> TEST_OPTIONS =
            List.of("against", "caller", "callee", "count", "seed", "out", "json");

    private final CommandLine line;

    private AbiCommand(List<String> words, boolean test) throws UsageError {
        Options options = new Options().addOption("h", "help", false, "").addOption(null, "stack-trace", false, "");
        TARGET_OPTIONS.forEach(name -> options.addOption(null, name, true, ""));
        if (test) {
            TEST_OPTIONS.forEach(name -> options.addOption(null, name, true, ""));
            options.addOption(new Option("O", true, ""));
        }
        try {
            line = DefaultParser.builder()
                    .setAllowPartialMatching(false)
                    .setStripLeadingAndTrailingQuotes(false)
                    .get()
                    .parse(options, words.toArray(new String[0]));
        } catch (ParseException error) {
            throw new UsageError(String.valueOf(error.getMessage()));
        }
    }

    static int run(List<String> words, Terminal terminal) throws UsageError, IOException {
        String action = words.isEmpty() ? "" : words.get(0);
        boolean help = List.of("help", "--help", "-help", "-h").contains(action);
        if (!help && !action.equals("explain") && !action.equals("test")) {
            throw new UsageError("abi takes 'explain' or 'test'");
        }
        AbiCommand command = new AbiCommand(words.subList(1, words.size()), action.equals("test"));
        List<String> operands = command.line.getArgList();
        try {
            if (help || command.line.hasOption("help")) {
                terminal.print(HELP);
            } else if (action.equals("test")) {
                if (!operands.isEmpty()) {
                    throw new UsageError("abi test takes only options, not '" + operands.get(0) + "'");
                }
                return new AbiTestCommand(command, terminal).run();
            } else if (operands.size() != 1) {
                throw new UsageError("abi explain takes one signature, in quotes, such as 'i32 (ptr, double)'");
            } else {
                return AbiExplanation.run(operands.get(0), new Jisel(command.options()).machine(), terminal);
            }
            return Main.SUCCESS;
        } catch (InputError error) {
            terminal.error("jisel", String.valueOf(error.getMessage()));
            return Main.BAD_INPUT;
        }
    }

    boolean has(String option) {
        return line.hasOption(option);
    }

    /** As with {@code compile}, the last value counts. */
    String value(String option, String fallback) {
        String[] values = line.getOptionValues(option);
        return values == null ? fallback : values[values.length - 1];
    }

    CompileOptions options() throws UsageError {
        if (!value("O", "2").matches("[0-3]")) {
            throw new UsageError("-O takes one of 0, 1, 2, 3, not '" + value("O", "") + "'");
        }
        return CompileOptions.DEFAULT
                .withTriple(value("mtriple", ""))
                .withCpu(value("mcpu", ""))
                .withFeatures(has("mattr") ? String.join(",", line.getOptionValues("mattr")) : "")
                .withAbi(value("target-abi", ""))
                .withOptimize(!value("O", "2").equals("0"));
    }
}
