package dev.jisel.testkit.internal.check;

import dev.jisel.ir.IRParser;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Names;
import dev.jisel.ir.Source;
import dev.jisel.testkit.Tools;
import dev.jisel.testkit.Workspace;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Shrinks a module with {@code llvm-reduce}. Its test is a script that asks this process about each candidate, so no
 * JVM has to start for one.
 */
public final class Reducer {
    /** The script writes a candidate's name to descriptor 3, and reads its status from descriptor 4. */
    private static final String TEST = "#!/bin/sh\necho \"$1\" >&3\nread status <&4\nexit $status\n";

    private static final String WRAPPER = "exec \"$@\" 3>&1 4<&0 </dev/null >log 2>&1";

    /** These would bring in poison, or need a target. */
    private static final String SKIPPED = "--skip-delta-passes=operands-poison,target-features-attr,module-data";

    /** llvm-reduce states the order of uses, which means nothing to a program, and which jisel does not read. */
    private static final Pattern USE_LISTS =
            Pattern.compile("^[; ]*uselistorder(_bb)? .*\\n", Pattern.MULTILINE | Pattern.UNIX_LINES);

    /** What must stay true of a module. */
    public interface Symptom {
        boolean showsIn(Input candidate) throws CompareError;
    }

    private final String program;
    private final Duration limit;

    /** After the limit it gives the smallest module so far. */
    public Reducer(Duration limit) throws CompareError {
        this.program = Stream.of("llvm-reduce-22", "llvm-reduce")
                .filter(Tools::isInstalled)
                .findFirst()
                .orElseThrow(() -> new CompareError(
                        "found no llvm-reduce-22 or llvm-reduce on the PATH; Debian has it in llvm-22"));
        this.limit = limit;
    }

    /** The side gives a wrong value, in a call that the interpreter finds well defined. */
    public static Symptom wrong(Referee referee, Finding finding) {
        return wrong(referee, finding, 0, Referee.ROUNDS);
    }

    static Symptom wrong(Referee referee, Finding finding, int first, int end) {
        Pattern choice = Pattern.compile("^" + Pattern.quote(Names.display(finding.function())) + "$");
        return candidate -> referee
                .check(
                        new Input(candidate.source(), candidate.module(), choice),
                        List.of(finding.side()),
                        first,
                        end,
                        false)
                .findings()
                .stream()
                .anyMatch(other -> other.kind() == finding.kind()
                        && (other.kind() == Finding.Kind.WRONG || gist(other).equals(gist(finding))));
    }

    /** The side fails to compile as it does for this module; null if it does not fail. */
    public static @Nullable Symptom failure(Contestant side, Input input) {
        String gist = failure(side, input.source());
        return gist == null ? null : candidate -> gist.equals(failure(side, candidate.source()));
    }

    private static @Nullable String failure(Contestant side, Source source) {
        try {
            side.backend()
                    .object(new String(source.bytes(), StandardCharsets.ISO_8859_1).substring(source.textStart()));
            return null;
        } catch (CompareError | RuntimeException | AssertionError | StackOverflowError failure) {
            return gist(Finding.of(side, "", failure));
        }
    }

    /** A message without the numbers and names that change as the module shrinks. */
    static String gist(Finding finding) {
        return finding.kind()
                + finding.detail().lines().findFirst().orElse("").replaceAll("[%@][-\\w.$]+|0x\\p{XDigit}+|\\d+", "");
    }

    public static Input parse(String name, byte[] text) {
        Source source = new Source(name, text);
        return new Input(source, IRParser.parse(source), Pattern.compile(""));
    }

    public byte[] reduce(Source source, Symptom symptom) throws CompareError {
        try (Workspace workspace = new Workspace()) {
            workspace.write("input.ll", Arrays.copyOfRange(source.bytes(), source.textStart(), source.bytes().length));
            workspace.path(workspace.write("test", TEST)).toFile().setExecutable(true);
            Process process = new ProcessBuilder(
                            "sh",
                            "-c",
                            WRAPPER,
                            "sh",
                            program,
                            "--test=./test",
                            SKIPPED,
                            "--skip-verify-interesting-after-counting-chunks",
                            "-o",
                            "output.ll",
                            "input.ll")
                    .directory(workspace.path(".").toFile())
                    .start();
            try {
                byte[] smallest = serve(process, workspace, symptom);
                if (smallest == null) {
                    throw new CompareError(program + " cannot reduce the module: "
                            + new String(workspace.read("log"), StandardCharsets.UTF_8).strip());
                }
                return new String(smallest, StandardCharsets.ISO_8859_1)
                        .replaceFirst("\\A(; ModuleID.*\n)?(source_filename.*\n+)?", "")
                        .getBytes(StandardCharsets.ISO_8859_1);
            } finally {
                process.destroyForcibly().onExit().join();
            }
        } catch (IOException error) {
            throw new CompareError("cannot run " + program + ": " + error.getMessage());
        }
    }

    /** Answers the script, and returns the last candidate that has the symptom. */
    private byte @Nullable [] serve(Process process, Workspace workspace, Symptom symptom)
            throws IOException, CompareError {
        long start = System.nanoTime();
        byte[] smallest = null;
        try (BufferedReader requests = process.inputReader(StandardCharsets.UTF_8);
                Writer answers = process.outputWriter(StandardCharsets.UTF_8)) {
            for (String name = requests.readLine(); name != null; name = requests.readLine()) {
                byte[] text = USE_LISTS
                        .matcher(new String(workspace.read(name), StandardCharsets.ISO_8859_1))
                        .replaceAll("")
                        .getBytes(StandardCharsets.ISO_8859_1);
                if (smallest != null && System.nanoTime() - start > limit.toNanos()) {
                    Files.deleteIfExists(workspace.path(name));
                    process.destroyForcibly();
                    break;
                }
                boolean shows;
                try {
                    shows = symptom.showsIn(parse(name, text));
                } catch (InputError refused) {
                    shows = false;
                }
                smallest = shows ? text : smallest;
                answers.write(shows ? "0\n" : "1\n");
                answers.flush();
            }
        }
        return smallest;
    }
}
