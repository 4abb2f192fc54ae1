package dev.jisel.cli.internal;

import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Jisel;
import dev.jisel.compare.internal.FileReport;
import dev.jisel.compare.internal.Request;
import dev.jisel.compare.internal.Request.Extra;
import dev.jisel.compare.internal.Side;
import dev.jisel.ir.Source;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.InvalidPathException;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The options that {@code compare} has for one file and for many, and the outputs that they name. */
final class CompareOptions {
    private final Arguments given;
    private final Terminal terminal;
    final Request request;
    private boolean failed;

    CompareOptions(Arguments given, Terminal terminal, List<String> inputs, List<String> linked) throws UsageError {
        this.given = given;
        this.terminal = terminal;
        CompileOptions options = Settings.of(given);
        SideChoice left = SideChoice.of(given, Flag.LEFT, Side.GISEL);
        SideChoice right = SideChoice.of(given, Flag.RIGHT, Side.DAG);
        if (given.has(Flag.LLC) && !left.isLlc() && !right.isLlc()) {
            throw new UsageError(Flag.LLC + " needs llc or llc-gisel as " + Flag.LEFT + " or " + Flag.RIGHT);
        }
        this.request = new Request(
                options,
                Jisel.targets(),
                left.contender(given),
                right.contender(given),
                choice(given),
                extras(given),
                linked,
                Duration.ofSeconds(given.count(Flag.TIMEOUT, 60, 999_999)));
        checkOutputs(given, Stream.concat(inputs.stream(), linked.stream()).toList());
    }

    private static @Nullable Pattern choice(Arguments given) throws UsageError {
        try {
            return given.has(Flag.FUNCTION) ? Pattern.compile(given.value(Flag.FUNCTION, "")) : null;
        } catch (PatternSyntaxException error) {
            throw new UsageError(Flag.FUNCTION + " takes a regular expression: " + error.getDescription());
        }
    }

    private static Set<Extra> extras(Arguments given) throws UsageError {
        // The launcher says whether standard output is a terminal, which Java 17 cannot tell.
        boolean coloured = given.has(Flag.COLOR)
                ? given.isSet(Flag.COLOR)
                : Boolean.getBoolean("jisel.terminal")
                        && System.getenv().getOrDefault("NO_COLOR", "").isEmpty();
        Map<Extra, Boolean> wanted = new EnumMap<>(Map.of(
                Extra.RUN,
                given.isSet(Flag.RUN),
                Extra.CHECK,
                given.isSet(Flag.CHECK),
                Extra.PAGE,
                given.has(Flag.HTML),
                Extra.COLOUR,
                coloured));
        wanted.values().removeIf(is -> !is);
        return wanted.keySet();
    }

    private static List<String> outputs(Arguments given) {
        return Stream.of(Flag.HTML, Flag.JSON, Flag.REDUCE)
                .filter(given::has)
                .map(flag -> given.value(flag, ""))
                .toList();
    }

    private static void checkOutputs(Arguments given, List<String> inputs) throws UsageError {
        List<String> outputs = outputs(given);
        if (inputs.contains("") || outputs.contains("")) {
            throw new UsageError("a file name is empty");
        }
        if (Set.copyOf(outputs).size() < outputs.size()) {
            throw new UsageError((given.has(Flag.REDUCE) ? "two outputs" : "the page and the JSON")
                    + " would both be written to " + outputs.get(1));
        }
        for (String output : outputs) {
            if (inputs.stream().anyMatch(name -> new InputFile(name).isOverwrittenBy(output))) {
                throw new UsageError("the output " + output + " would overwrite an input");
            }
        }
    }

    /** Compares a file, and tells a terminal what is wrong with it. Null if it cannot be read. */
    @Nullable
    FileReport compare(InputFile file, Terminal messages, Consumer<String> screen) {
        try {
            FileReport report = FileReport.of(request, new Source(file.name(), file.read(terminal)), screen);
            report.errors().forEach(messages.err()::println);
            Throwable bug = report.bug();
            if (bug != null) {
                Main.reportBug(
                        file.name(), bug, given.value(Flag.STACK_TRACE, "0").matches("1|true"), messages);
            }
            return report;
        } catch (IOException | InvalidPathException error) {
            messages.cannot(file.name(), "read the file", error);
        } catch (OutOfMemoryError error) {
            messages.error(file.name(), "out of memory; allow more with JISEL_JAVA_OPTS=-Xmx16g");
        }
        return null;
    }

    static int status(@Nullable FileReport report) {
        return report == null
                ? Main.BAD_INPUT
                : report.bug() != null ? Main.BUG : report.passed() ? Main.SUCCESS : Main.BAD_INPUT;
    }

    /** Prints text, unless a report has standard output to itself. */
    void show(String subject, String text) {
        if (!outputs(given).contains(Terminal.STANDARD_STREAM)) {
            write(subject, Terminal.STANDARD_STREAM, text.getBytes(StandardCharsets.UTF_8));
        }
    }

    /** Writes the output that an option names, if it is given and there is something to write. */
    void write(String subject, Flag output, Supplier<byte @Nullable []> content) {
        byte[] bytes = given.has(output) ? content.get() : null;
        if (bytes != null) {
            write(subject, given.value(output, ""), bytes);
        }
    }

    /** After a failure, which is told as one of the subject, nothing more is written. */
    private void write(String subject, String output, byte[] bytes) {
        if (failed) {
            return;
        }
        boolean standard = output.equals(Terminal.STANDARD_STREAM);
        try {
            if (standard) {
                terminal.out().write(bytes);
            } else {
                OutputFile.write(output, bytes);
            }
        } catch (IOException | InvalidPathException error) {
            failed = true;
            terminal.cannot(subject, standard ? "write to standard output" : "write " + output, error);
        }
    }

    /** The status that the outputs give. */
    int written() {
        return failed ? Main.BAD_INPUT : Main.SUCCESS;
    }
}
