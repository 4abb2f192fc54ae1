package dev.jisel.testkit.abi;

import dev.jisel.calllowering.CallConv;
import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Jisel;
import dev.jisel.codegen.Selector;
import dev.jisel.codegen.spi.Target;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.codegen.spi.Toolchain;
import dev.jisel.codegen.spi.Toolchain.Slot;
import dev.jisel.codegen.spi.Toolchain.Tool;
import dev.jisel.ir.InputError;
import dev.jisel.testkit.Tools;
import dev.jisel.testkit.Workspace;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The compilers of one target, and the commands that build a test program with them. */
final class Compilers {
    /** In the program's file, this is followed by a 1 or a 0 for each run: whether to make it. */
    static final String MARKER = "abi-chosen:";

    static final List<String> RUNTIME = List.of("driver.o", "shim.o");
    static final Duration COMPILE_TIME = Duration.ofMinutes(2);

    final CompileOptions options;
    final TargetMachine machine;
    final List<Target> targets;
    final CallConv convention;
    final Toolchain toolchain;
    final Toolchain.Shim shim;
    private final Jisel globalIsel;
    private final Jisel dag;
    private final Map<String, byte[]> runtime = new HashMap<>();

    Compilers(CompileOptions options, List<Target> targets, String convention) {
        this.targets = targets;
        this.options = options.withFileType(CompileOptions.FileType.OBJECT).withThreads(1);
        globalIsel = new Jisel(this.options.withSelector(Selector.GLOBAL_ISEL), targets);
        dag = new Jisel(this.options.withSelector(Selector.DAG), targets);
        machine = globalIsel.machine();
        this.convention = machine.callLowering().convention(convention);
        Toolchain own = machine.toolchain();
        if (own == null) {
            throw new InputError("this target does not say how its programs are built and run");
        }
        toolchain = own;
        shim = own.shim();
    }

    /** The shim knows only C's registers, so calls in other conventions go without it and only their values are checked. */
    boolean hasShim() {
        return convention == machine.callLowering().conventions().get(0);
    }

    /**
     * How a C compiler spells the convention; null for C's own.
     *
     * @throws InputError if it cannot
     */
    @Nullable
    String attribute(Party peer) {
        String attribute =
                hasShim() ? null : toolchain.conventionAttribute(peer.kind().toString(), convention.name());
        if (attribute == null && !hasShim()) {
            throw new InputError(peer + " cannot spell the convention '" + convention
                    + "'; test it against a compiler that reads IR");
        }
        return attribute;
    }

    Jisel own(Party peer) {
        return peer.kind() == Peer.DAG ? dag : globalIsel;
    }

    /** What a test of these peers runs. */
    List<Tool> tools(Collection<Party> peers) {
        List<Tool> tools = new ArrayList<>(List.of(toolchain.gcc()));
        Optional.ofNullable(toolchain.runner()).ifPresent(tools::add);
        peers.stream().filter(peer -> !peer.isOwn()).map(this::tool).forEach(tools::add);
        return tools;
    }

    /** What is to be installed before these peers can be tested; nothing if all is there. */
    List<String> missing(Collection<Party> peers) {
        return tools(peers).stream()
                .filter(tool -> !Tools.isInstalled(tool.command().get(0)))
                .map(tool -> tool.command().get(0) + " is not on the PATH"
                        + (tool.debianPackage().isEmpty()
                                ? ""
                                : "; it is in the Debian package " + tool.debianPackage()))
                .distinct()
                .toList();
    }

    private Tool tool(Party peer) {
        if (!peer.command().isEmpty()) {
            return new Tool(peer.command(), "");
        }
        return switch (peer.kind()) {
            case RUSTC -> {
                String target = toolchain.rustTarget();
                if (target == null) {
                    throw new InputError("rustc is no peer on this target");
                }
                yield new Tool(join(List.of("rustc", "--target=" + target), toolchain.rustOptions()), "rustc");
            }
            case CLANG -> llvm("clang", "clang-22", toolchain.clangOptions(), "-O1");
            case LLC -> llvm("llc", "llvm-22", toolchain.llcOptions(), "-O1", "-global-isel=0");
            // With this setting llc names each function that it gives up on, rather than stopping at the first.
            case LLC_GISEL ->
                llvm("llc", "llvm-22", toolchain.llcOptions(), "-O1", "-global-isel", "-global-isel-abort=2");
            default -> toolchain.gcc();
        };
    }

    private static Tool llvm(String program, String debianPackage, List<String> options, String... more) {
        String name = !Tools.isInstalled(program + "-22") && Tools.isInstalled(program) ? program : program + "-22";
        return new Tool(join(join(List.of(name), options), List.of(more)), debianPackage);
    }

    /** The command with which an outside compiler turns a source into an object. */
    List<String> compile(Party peer, String source, String object) {
        List<String> flags = peer.readsC()
                ? List.of(
                        "-c",
                        "-w",
                        "-Wno-psabi",
                        "-ffreestanding",
                        "-fno-strict-aliasing",
                        "-fno-stack-protector",
                        "-fno-asynchronous-unwind-tables")
                : peer.kind() == Peer.RUSTC
                        ? List.of(
                                "--crate-type=lib",
                                "--emit=obj",
                                "-Awarnings",
                                "-Copt-level=1",
                                "-Ccodegen-units=1",
                                "-Cpanic=abort",
                                "-Crelocation-model=static")
                        : List.of("-filetype=obj", "--disable-symbolication");
        return join(join(tool(peer).command(), flags), List.of(source, "-o", object));
    }

    List<List<String>> compileRuntime() {
        return List.of(
                join(compile(Party.of(Peer.GCC), "driver.c", "driver.o"), List.of("-O1")),
                compile(Party.of(Peer.GCC), "shim.s", "shim.o"));
    }

    List<String> link(List<String> objects) {
        return join(join(toolchain.gcc().command(), objects), join(toolchain.linkOptions(), List.of("-o", "program")));
    }

    List<String> run(String program) {
        Tool runner = toolchain.runner();
        return join(runner == null ? List.of() : runner.command(), List.of(program));
    }

    String driver() {
        try (InputStream in = Objects.requireNonNull(Compilers.class.getResourceAsStream("driver.c"))) {
            return "#define ABI_MARKER_BYTES " + MARKER.length() + "\n#define ABI_ARGUMENT_BYTES "
                    + bytes(shim.arguments())
                    + "\n#define ABI_RESULT_BYTES " + bytes(shim.results()) + "\n#define ABI_PRESERVED_BYTES "
                    + bytes(shim.preserved()) + "\n\n"
                    + new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Puts the objects of the driver and the shim into a workspace. They are built once. */
    synchronized void installRuntime(Workspace work) {
        if (runtime.isEmpty()) {
            work.write("driver.c", driver());
            work.write("shim.s", shim.assembly());
            for (List<String> command : compileRuntime()) {
                Workspace.Outcome outcome = work.attempt(command, COMPILE_TIME);
                if (!outcome.succeeded()) {
                    throw new ToolException(String.join(" ", command) + " failed:\n"
                            + outcome.output().strip());
                }
            }
            RUNTIME.forEach(name -> runtime.put(name, work.read(name)));
        }
        runtime.forEach(work::write);
    }

    static int bytes(List<Slot> slots) {
        return slots.stream().mapToInt(Slot::bytes).sum();
    }

    static List<String> join(List<String> one, List<String> other) {
        return Stream.concat(one.stream(), other.stream()).toList();
    }
}
