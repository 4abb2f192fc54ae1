package dev.jisel.cli.internal;

import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Jisel;
import dev.jisel.ir.InputError;
import dev.jisel.testkit.abi.CrossCheck;
import dev.jisel.testkit.abi.Party;
import dev.jisel.testkit.abi.Peer;
import dev.jisel.testkit.abi.Report;
import dev.jisel.testkit.abi.ToolException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** {@code jisel abi test}: runs a {@link CrossCheck}, and reports on it. */
final class AbiTestCommand implements CrossCheck.Progress {

    private final Arguments given;
    private final Terminal terminal;
    private final Party caller;
    private final Party callee;
    private final int count;
    private final long seed;

    private final ProgressBar progress;

    AbiTestCommand(Arguments given, Terminal terminal) throws UsageError {
        this.given = given;
        this.terminal = terminal;
        this.progress = new ProgressBar(terminal);
        if (!given.files().isEmpty()) {
            throw new UsageError(
                    "abi test takes only options, not '" + given.files().get(0) + "'");
        }
        if (given.has(Flag.AGAINST) == (given.has(Flag.CALLER) || given.has(Flag.CALLEE))) {
            throw new UsageError("abi test takes either --against PEER, or --caller PEER and --callee PEER");
        }
        Map<String, Party> parties = parties();
        caller = party(parties, Flag.CALLER);
        callee = party(parties, given.has(Flag.AGAINST) ? Flag.AGAINST : Flag.CALLEE);
        count = given.count(Flag.COUNT, 1000, 999_999_999);
        seed = given.seed();
    }

    /** A command is cut at its blanks, with no quoting. */
    private Map<String, Party> parties() throws UsageError {
        Map<String, Party> parties = new LinkedHashMap<>();
        Stream.of(Peer.values()).forEach(peer -> parties.put(peer.toString(), Party.of(peer)));
        for (Flag flag : List.of(Flag.PEER, Flag.IR_PEER)) {
            for (String definition : given.values(flag)) {
                String[] parts = definition.split("=", 2);
                if (parts.length < 2 || parts[1].isBlank()) {
                    throw new UsageError(flag + " takes NAME=COMMAND, not '" + definition + "'");
                }
                List<String> command = new ArrayList<>(List.of(parts[1].strip().split("\\s+", -1)));
                // It runs in another folder.
                command.set(
                        0,
                        command.get(0).contains("/")
                                ? Path.of(command.get(0)).toAbsolutePath().toString()
                                : command.get(0));
                try {
                    parties.put(
                            parts[0], flag == Flag.PEER ? Party.ofC(parts[0], command) : Party.ofIR(parts[0], command));
                } catch (InputError error) {
                    throw new UsageError(flag + ": " + error.getMessage());
                }
            }
        }
        return parties;
    }

    private Party party(Map<String, Party> parties, Flag flag) throws UsageError {
        return List.copyOf(parties.values())
                .get(given.choice(flag, parties.keySet().toArray(new String[0])));
    }

    int run() throws UsageError, IOException {
        CompileOptions options = Settings.of(given);
        Path reproducers = Path.of(given.path(Flag.REPRODUCERS, "abi-mismatches"));
        String json = given.path(Flag.JSON, "");
        boolean bothWays = given.has(Flag.AGAINST);
        long start = System.nanoTime();
        Report report;
        try {
            CrossCheck check = new CrossCheck(options, Jisel.targets(), caller, callee, bothWays)
                    .inConvention(given.value(Flag.CONVENTION, "ccc"));
            report = (given.isSet(Flag.ALL) ? check.excusingNothing() : check).run(count, seed, this);
        } catch (ToolException | UncheckedIOException error) {
            terminal.error("jisel", String.valueOf(error.getMessage()));
            return Main.BAD_INPUT;
        } finally {
            progress.clear();
        }
        double seconds = (System.nanoTime() - start) / 1e9;
        boolean written =
                write(new AbiReport(report, options, caller, callee, bothWays, seed, seconds, reproducers), json);
        return written && report.mismatches().isEmpty() ? Main.SUCCESS : Main.BAD_INPUT;
    }

    private boolean write(AbiReport report, String json) throws IOException {
        boolean toFile = !json.isEmpty() && !json.equals(Terminal.STANDARD_STREAM);
        if (json.equals(Terminal.STANDARD_STREAM)) {
            terminal.err().print(report.text());
            terminal.print(report.json());
        } else {
            terminal.print(report.text());
        }
        String task = "write into " + report.reproducers();
        try {
            report.writeReproducers();
            if (toFile) {
                task = "write " + json;
                OutputFile.write(Path.of(json), report.json().getBytes(StandardCharsets.UTF_8));
            }
            return true;
        } catch (IOException error) {
            terminal.cannot("jisel", task, error);
            return false;
        }
    }

    @Override
    public void tested(int signatures) {
        progress.show(signatures, count, ", seed " + seed);
    }

    @Override
    public void shrinking(int failures) {
        progress.say("shrinking " + AbiReport.plural(failures, "failure"));
    }
}
