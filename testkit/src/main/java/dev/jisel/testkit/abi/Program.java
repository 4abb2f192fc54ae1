package dev.jisel.testkit.abi;

import dev.jisel.codegen.CompileException;
import dev.jisel.testkit.Workspace;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A batch of calls as one program, which can make each call with any two of the compilers. */
final class Program implements AutoCloseable {
    private static final Pattern FUNCTION = Pattern.compile("calle[re]_[a-z0-9_]+_([0-9]+)");
    private static final Pattern GIVEN_UP = Pattern.compile("fallback path for " + FUNCTION);
    private static final Pattern LINE = Pattern.compile("=([0-9a-f]+);");

    /** Why a call is not in the program. A bug is an internal error of jisel. */
    record Refusal(Party peer, String message, boolean bug) {}

    final Map<Integer, Refusal> refusals = new HashMap<>();
    /** How each run that did not return has ended. */
    final Map<Run, String> crashes = new HashMap<>();

    final Map<Run, Observation> observations = new HashMap<>();

    private final Workspace work = new Workspace();
    private final Sources sources;
    private final Compilers compilers;
    private final List<String> objects = new ArrayList<>(Compilers.RUNTIME);
    private final List<Run> runs = new ArrayList<>();

    Program(Sources sources) {
        this.sources = sources;
        this.compilers = sources.compilers();
    }

    /** Compiles and links. Returns the message of a failure that no single call is to blame for yet, or null. */
    @Nullable
    String build() {
        compilers.installRuntime(work);
        // jisel comes last, so that it spends no time on what the other compiler refuses.
        sources.peers().stream()
                .sorted(Comparator.reverseOrder())
                .forEach(peer -> compile(
                        peer, IntStream.range(0, sources.calls().size()).boxed().toList()));
        for (int number = 0; number < sources.calls().size(); number++) {
            for (Party caller : refusals.containsKey(number) ? List.<Party>of() : sources.peers()) {
                for (Party callee : sources.peers()) {
                    runs.add(new Run(number, caller, callee));
                }
            }
        }
        if (runs.isEmpty()) {
            return null;
        }
        objects.add("table.o");
        Workspace.Outcome outcome = work.attempt(
                compilers.compile(sources.tableCompiler(), work.write("table.c", sources.table(runs)), "table.o"),
                Compilers.COMPILE_TIME);
        if (outcome.succeeded()) {
            outcome = work.attempt(compilers.link(objects), Compilers.COMPILE_TIME);
        }
        return outcome.succeeded() ? null : firstError(outcome.output());
    }

    /** Where a compiler fails, drops the call that its message names, if any, and tries each half of the rest. */
    private void compile(Party peer, List<Integer> candidates) {
        List<Integer> numbers = candidates.stream()
                .filter(number -> !refusals.containsKey(number))
                .toList();
        Refusal refusal = numbers.isEmpty() ? null : attempt(peer, numbers);
        if (refusal == null) {
            return;
        }
        Matcher named = FUNCTION.matcher(refusal.message);
        int blamed = numbers.size() == 1 ? numbers.get(0) : named.find() ? Integer.parseInt(named.group(1)) : -1;
        if (numbers.contains(blamed)) {
            refusals.put(blamed, new Refusal(peer, firstError(refusal.message), refusal.bug));
        }
        compile(peer, numbers.subList(0, numbers.size() / 2));
        compile(peer, numbers.subList(numbers.size() / 2, numbers.size()));
    }

    private @Nullable Refusal attempt(Party peer, List<Integer> numbers) {
        String source = peer + Sources.extension(peer);
        String object = peer + "-" + objects.size() + ".o";
        String text = sources.module(peer, numbers);
        if (peer.isOwn()) {
            try {
                work.write(object, compilers.own(peer).compile(source, text).bytes());
            } catch (CompileException refused) {
                return new Refusal(peer, refused.diagnostic().message(), false);
            } catch (RuntimeException | AssertionError bug) {
                return new Refusal(peer, bug.toString(), true);
            }
        } else {
            Workspace.Outcome outcome =
                    work.attempt(compilers.compile(peer, work.write(source, text), object), Compilers.COMPILE_TIME);
            GIVEN_UP.matcher(outcome.output())
                    .results()
                    .forEach(match -> refusals.put(
                            Integer.valueOf(match.group(1)),
                            new Refusal(peer, "it falls back to SelectionDAG", false)));
            if (!outcome.succeeded()) {
                return new Refusal(peer, outcome.output().replaceAll("(?m)^.*(warning|remark):.*\n", ""), false);
            }
        }
        objects.add(object);
        return null;
    }

    private static String firstError(String output) {
        return output.lines()
                .filter(line -> line.matches("(?i).*(error|undefined|Running pass '[^F]).*"))
                .findFirst()
                .or(() -> output.lines().findFirst())
                .orElse("it ends with no message")
                .strip();
    }

    /**
     * Makes the runs that pass the test. A crash or a hang is blamed on a run only if that run was the first of its
     * process, since an earlier one may have done the damage.
     */
    void execute(Predicate<Run> wanted) {
        Deque<Integer> pending = IntStream.range(0, runs.size())
                .boxed()
                .filter(i -> wanted.test(runs.get(i))
                        && !observations.containsKey(runs.get(i))
                        && !crashes.containsKey(runs.get(i)))
                .collect(Collectors.toCollection(ArrayDeque::new));
        byte[] file = pending.isEmpty() ? new byte[0] : work.read("program");
        int flags = new String(file, StandardCharsets.ISO_8859_1).indexOf(Compilers.MARKER) + Compilers.MARKER.length();
        while (!pending.isEmpty()) {
            Arrays.fill(file, flags, flags + runs.size(), (byte) '0');
            pending.forEach(i -> file[flags + i] = '1');
            Workspace.Outcome outcome = work.attempt(
                    compilers.run(work.path(work.write("program", file)).toString()), compilers.toolchain.patience());
            int before = pending.size();
            read(outcome.output(), pending);
            if (pending.size() == before) {
                crashes.put(
                        runs.get(pending.remove()),
                        outcome.finished()
                                ? "the program crashes (status " + outcome.status() + ")"
                                : "the program hangs");
            }
        }
    }

    private void read(String output, Deque<Integer> pending) {
        ByteBuffer bytes = ByteBuffer.allocate(output.length() / 2).order(ByteOrder.LITTLE_ENDIAN);
        LINE.matcher(output)
                .results()
                .map(line -> line.group(1))
                .takeWhile(digits -> digits.length() % 2 == 0)
                .forEach(digits -> bytes.put(HexFormat.of().parseHex(digits)));
        bytes.flip();
        while (!pending.isEmpty()) {
            Run run = runs.get(pending.element());
            Call call = sources.calls().get(run.number());
            if (bytes.remaining() < 2 + Observation.size(call, compilers)
                    || Short.toUnsignedInt(bytes.getShort()) != pending.element()) {
                return;
            }
            observations.put(run, new Observation(bytes, call, compilers));
            pending.remove();
        }
    }

    @Override
    public void close() {
        work.close();
    }
}
