package dev.jisel.cli.internal;

import dev.jisel.codegen.Stage;
import dev.jisel.codegen.spi.Processors;
import dev.jisel.codegen.spi.Target;
import dev.jisel.testkit.abi.Peer;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.Locale;
import java.util.Objects;

/** What {@code --help} and {@code --version} print. */
final class Help {
    private Help() {}

    static String overview() {
        StringBuilder text = new StringBuilder("jisel compiles LLVM IR to assembly or ELF objects.\n\n");
        for (Command command : Command.values()) {
            text.append("  jisel " + command + " " + command.operands + "\n      " + command.summary + "\n");
        }
        return text + """

                Every command but cc and c++ takes --help, which lists its options, and --plugin JAR, which adds the targets in a jar.
                Exit status: 0 success, 1 bad or unsupported input or a mismatch, 2 wrong usage, 70 a bug in jisel
                """;
    }

    static String of(Command command) {
        if (command.wrapsClang()) {
            return "usage: jisel " + command + " " + command.operands + "\n\n" + command.summary + """


                    Environment:
                      JISEL_FLAGS    options for the back end, such as -global-isel=0
                      JISEL_SAVE_IR  a folder that gets the IR of each unit, for jisel compare
                      JISEL_CLANG    the clang to use (default clang-22)
                    """;
        }
        StringBuilder text = new StringBuilder("usage: jisel " + command + " " + command.operands + "\n\n"
                + command.summary + "\n" + notes(command) + "\nOptions, with one dash or two:\n");
        for (Flag flag : command.flags) {
            text.append(String.format("  %-34s %s\n", flag.usage(), flag.help));
        }
        return text.toString();
    }

    private static String notes(Command command) {
        return switch (command) {
            case COMPILE -> stages();
            case ABI_EXPLAIN ->
                "Example: '{i64, i64} (i128, ptr, ..., double)'. Types after the dots are passed for them.\n";
            case ABI_TEST -> "Peers: " + String.join(", ", Arguments.names(Peer.values())) + "\n";
            default -> "";
        };
    }

    static String version() throws IOException {
        try (InputStream in = Objects.requireNonNull(Help.class.getResourceAsStream("version.txt"))) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    private static String stages() {
        StringBuilder text = new StringBuilder("\nStages, and the passes of those that have several:\n");
        for (Stage stage : Stage.values()) {
            text.append(
                    "  " + stage + (stage.passes().size() > 1 ? ": " + String.join(", ", stage.passes()) : "") + "\n");
        }
        return text.toString();
    }

    /** What {@code -mcpu=help} and {@code -mattr=help} print. */
    static String of(Target target) {
        Processors table = target.processors();
        String name = target.architectures().get(0);
        if (table == null) {
            return name + " has no table of processors and features\n";
        }
        StringBuilder text = new StringBuilder("Processors of " + name + ", for -mcpu:\n");
        table.processors().stream().sorted().forEach(processor -> text.append("  " + processor + "\n"));
        text.append("\nFeatures of " + name + ", for -mattr=+FEATURE or -mattr=-FEATURE:\n");
        table.features().stream()
                .sorted(Comparator.comparing(Processors.Feature::name))
                .forEach(feature -> text.append(String.format(
                        "  %-32s %s: %s%s\n",
                        feature.name(),
                        feature.support().name().toLowerCase(Locale.ROOT),
                        feature.reason(),
                        feature.implied().isEmpty() ? "" : "; implies " + String.join(", ", feature.implied()))));
        return text.toString();
    }
}
