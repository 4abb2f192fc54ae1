package dev.jisel.compare.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.ir.Function;
import dev.jisel.ir.Names;
import dev.jisel.mir.Symbol;
import dev.jisel.testkit.Tools;
import dev.jisel.testkit.Workspace;
import dev.jisel.testkit.internal.check.Commands;
import dev.jisel.testkit.internal.check.CompareError;
import dev.jisel.testkit.internal.check.Input;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** llc with one of its selectors. One run gives the object and the times, and a second the listings. */
public final class LlcBackend implements Backend {
    /** llc stops at its first fatal error, so each function that causes one costs another run. */
    private static final int MOST_FATAL_FUNCTIONS = 20;

    private static final Pattern BLAMED = Pattern.compile(
            "on function '@(.*)'$|^In function: (.*)|in function (\\S+) ", Pattern.MULTILINE | Pattern.UNIX_LINES);
    private static final Pattern ERROR = Pattern.compile("(?:LLVM ERROR|error): (.*)", Pattern.UNIX_LINES);
    private static final String STAGES =
            "irtranslator,legalizer,regbankselect,instruction-select,finalize-isel,virtregrewriter,regallocfast,prologepilog";

    private final Side side;
    private final List<String> command = new ArrayList<>();

    /** The program is empty if llc is to be found on the {@code PATH}. */
    public LlcBackend(Side side, String program, TargetMachine machine, CompileOptions options) throws CompareError {
        this.side = side;
        command.add(find(program));
        command.addAll(Commands.toolchain(machine).llcOptions());
        Collections.addAll(
                command,
                options.optimize() ? "-O2" : "-O0",
                "-relocation-model=" + (options.positionIndependent() ? "pic" : "static"),
                "-function-sections=" + options.functionSections(),
                "-data-sections=" + options.dataSections(),
                "-global-isel=" + (side == Side.LLC_GISEL));
        if (!options.cpu().isEmpty()) {
            command.add("-mcpu=" + options.cpu());
        }
        if (options.framePointer() != CompileOptions.FramePointer.NONE) {
            command.add("-frame-pointer="
                    + (options.framePointer() == CompileOptions.FramePointer.ALL ? "all" : "non-leaf"));
        }
        // llc reports each fall-back and goes on. At -O0 it would otherwise use a third selector, FastISel.
        command.addAll(
                side == Side.LLC_GISEL
                        ? List.of("-global-isel-abort=2", "-pass-remarks-missed=gisel")
                        : List.of("-fast-isel=0"));
    }

    /** Adds options of the user's, which come last and so win. */
    public LlcBackend with(List<String> options) {
        command.addAll(options);
        return this;
    }

    private static String find(String program) throws CompareError {
        if (program.contains("/")) {
            Path file = Path.of(program).toAbsolutePath();
            if (Files.isRegularFile(file) && Files.isExecutable(file)) {
                return file.toString();
            }
            throw new CompareError(program + " is no program");
        }
        List<String> names = program.isEmpty() ? List.of("llc-22", "llc") : List.of(program);
        return names.stream()
                .filter(Tools::isInstalled)
                .findFirst()
                .orElseThrow(() -> new CompareError("found no " + String.join(" or ", names)
                        + " on the PATH; Debian has it in llvm-22, or --llc names the program"));
    }

    private Workspace.Outcome llc(Workspace workspace, String... arguments) {
        return llc(List.of(), workspace, arguments);
    }

    private Workspace.Outcome llc(List<String> wrapper, Workspace workspace, String... arguments) {
        List<String> words = new ArrayList<>(wrapper);
        words.addAll(command);
        words.add("module.ll");
        Collections.addAll(words, arguments);
        return Commands.run(workspace, words, Commands.TOOL_LIMIT);
    }

    @Override
    public Build build(Input input, boolean stages) throws CompareError {
        Build build = new Build(side);
        try (Workspace workspace = new Workspace()) {
            if (compileWhatItCan(workspace, input, build)) {
                Workspace.Outcome listing = llc(
                        workspace,
                        "-o",
                        "module.s",
                        "-pass-remarks-analysis=prologepilog",
                        "-print-after=" + (stages ? STAGES : "prologepilog"));
                if (!listing.succeeded()) {
                    throw new CompareError(side + ": " + reason(listing));
                }
                Set<String> staged = input.chosen().stream()
                        .filter(function -> stages)
                        .map(Function::name)
                        .collect(Collectors.toSet());
                String assembly = new String(workspace.read("module.s"), StandardCharsets.ISO_8859_1);
                record(
                        input,
                        LlcListing.read(assembly, listing.output(), staged::contains),
                        workspace.read("module.o"),
                        times(workspace.read("times.json")),
                        build);
            }
        }
        return build;
    }

    /** Leaves out each function that llc dies of, until it writes an object. */
    private boolean compileWhatItCan(Workspace workspace, Input input, Build build) throws CompareError {
        String text = input.text();
        while (true) {
            workspace.write("module.ll", text.getBytes(StandardCharsets.ISO_8859_1));
            Workspace.Outcome result = llc(
                    workspace,
                    "-filetype=obj",
                    "-o",
                    "module.o",
                    "-save-temp-labels",
                    "-time-trace",
                    "-time-trace-granularity=50",
                    "-time-trace-file=times.json");
            if (result.succeeded()) {
                if (!Files.exists(workspace.path("module.o"))) {
                    throw new CompareError(command.get(0) + " writes no object; is it llc?");
                }
                return true;
            }
            Matcher blamed = BLAMED.matcher(result.output());
            String name = blamed.find()
                    ? Stream.of(blamed.group(1), blamed.group(2), blamed.group(3))
                            .filter(Objects::nonNull)
                            .findFirst()
                            .orElseThrow()
                    : null;
            if (name == null
                    || build.outcomes().containsKey(name)
                    || build.outcomes().size() == MOST_FATAL_FUNCTIONS) {
                build.setFailure(reason(result));
                return false;
            }
            build.outcomes().put(name, Outcome.refused(reason(result), ""));
            text = IrEdits.without(input, build.outcomes().keySet());
        }
    }

    private static String reason(Workspace.Outcome result) {
        Matcher error = ERROR.matcher(result.output());
        return error.find()
                ? Names.display(error.group(1))
                : result.finished() ? "llc ends with status " + result.status() : "llc does not end in time";
    }

    /** The nanoseconds by function name. */
    private static Map<String, Long> times(byte[] trace) throws CompareError {
        Map<String, Long> times = new HashMap<>();
        try {
            for (JsonNode event : Json.MAPPER.readTree(trace).path("traceEvents")) {
                if (event.path("name").asText().equals("OptFunction")) {
                    times.merge(
                            event.at("/args/detail").asText(),
                            1000 * event.path("dur").asLong(),
                            Long::sum);
                }
            }
        } catch (IOException error) {
            throw new CompareError("cannot read llc's times: " + error.getMessage());
        }
        return times;
    }

    private static void record(
            Input input, Map<String, LlcListing> listings, byte[] object, Map<String, Long> times, Build build) {
        ElfObject symbols = new ElfObject(object);
        for (Function function : input.definitions()) {
            LlcListing listing = listings.getOrDefault(
                    function.name(), listings.get(Symbol.of(function).name()));
            if (listing != null) {
                String stages = listing.columns.isEmpty() ? "" : Json.pack(listing.columns);
                build.outcomes()
                        .put(
                                function.name(),
                                listing.refusal != null
                                        ? Outcome.refused(listing.refusal, "")
                                        : Outcome.compiled(
                                                listing.assembly,
                                                symbols.functionSize(
                                                        Symbol.of(function).name()),
                                                listing.spills,
                                                listing.frameSize,
                                                times.getOrDefault(Names.display(function.name()), 0L),
                                                stages));
            }
        }
        if (build.outcomes().values().stream().allMatch(outcome -> outcome.figures() != null)) {
            build.setObject(object);
        }
    }

    @Override
    public byte[] object(String text) throws CompareError {
        try (Workspace workspace = new Workspace()) {
            workspace.write("module.ll", text.getBytes(StandardCharsets.ISO_8859_1));
            // On some random functions llc loops until memory is full. These seconds and KiB are ten times what it
            // needs.
            String limits = "ulimit -t " + (10 + text.length() / 20_000) + "; ulimit -d "
                    + (1_000_000L + text.length() / 2) + "; exec \"$@\"";
            Workspace.Outcome result =
                    llc(List.of("sh", "-c", limits, "sh"), workspace, "-filetype=obj", "-o", "module.o");
            if (!result.succeeded()) {
                throw new CompareError(side + ": " + reason(result));
            }
            return workspace.read("module.o");
        }
    }
}
