package dev.jisel.testkit.internal.check;

import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.codegen.spi.Toolchain;
import dev.jisel.ir.Names;
import dev.jisel.testkit.Workspace;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Links objects with the user's files and the C library, or a stand-in where there is none, and runs the program. */
public final class Runner {
    private static final Pattern LINE = Pattern.compile("=([0-9a-f]*+);|!([0-9a-f]{2});");

    private final Toolchain toolchain;
    private final boolean hosted;
    private final List<String> linker;
    private final List<String> launcher;
    private final List<String> linked = new ArrayList<>();
    private final Duration timeout;
    private final Map<String, byte[]> compiled = new HashMap<>();

    public Runner(TargetMachine machine, CompileOptions options, List<String> files, Duration timeout)
            throws CompareError {
        this.toolchain = Commands.toolchain(machine);
        Toolchain.Tool gcc = toolchain.hostedGcc();
        Toolchain.Tool emulator = toolchain.runner();
        this.hosted = gcc != null;
        this.linker = new ArrayList<>(Commands.installed(gcc != null ? gcc : toolchain.gcc()));
        this.launcher = emulator == null ? List.of() : Commands.installed(emulator);
        this.timeout = timeout;
        if (hosted && !options.positionIndependent()) {
            linker.add("-no-pie");
        }
        for (String file : files) {
            if (!file.startsWith("-l") && !Files.isReadable(Path.of(file))) {
                throw new CompareError("cannot read " + file + ", which is to be linked");
            }
            linked.add(
                    file.startsWith("-l")
                            ? file
                            : Path.of(file).toAbsolutePath().toString());
        }
    }

    /** The program always has the same name, since it may print that. */
    public Behaviour run(List<byte[]> objects) throws CompareError {
        try (Workspace workspace = new Workspace()) {
            link(objects, workspace);
            List<String> command = new ArrayList<>(launcher);
            command.add("./program");
            Workspace.Outcome run = Commands.run(workspace, command, timeout);
            Integer status = run.finished() ? run.status() : null;
            return hosted ? new Behaviour(status, run.output()) : decode(status, run.output());
        }
    }

    /** Reads what {@code freestanding.c} writes. A program that crashes writes no status, and has the emulator's. */
    private static Behaviour decode(@Nullable Integer emulatorStatus, String lines) {
        Integer status = emulatorStatus;
        StringBuilder output = new StringBuilder();
        for (Matcher line = LINE.matcher(lines); line.find(); ) {
            if (line.group(1) != null) {
                // A crash may garble a line.
                String digits = line.group(1);
                output.append(new String(
                        HexFormat.of().parseHex(digits, 0, digits.length() & -2), StandardCharsets.ISO_8859_1));
            } else {
                status = HexFormat.fromHexDigits(line.group(2));
            }
        }
        return new Behaviour(status, output.toString());
    }

    private void link(List<byte[]> objects, Workspace workspace) throws CompareError {
        List<String> link = new ArrayList<>(linker);
        Collections.addAll(link, "-o", "program");
        for (int i = 0; i < objects.size(); i++) {
            link.add(workspace.write("build" + i + ".o", objects.get(i)));
        }
        link.addAll(linked);
        if (hosted) {
            link.add("-lm");
        } else {
            link.add(
                    workspace.write("shim.o", compile("shim.s", toolchain.shim().assembly())));
            link.add(workspace.write(
                    "freestanding.o", compile("freestanding.c", Resources.read(Runner.class, "freestanding.c"))));
            link.addAll(toolchain.linkOptions());
            link.add("-lgcc");
        }
        Workspace.Outcome outcome = Commands.run(workspace, link, Commands.TOOL_LIMIT);
        if (!outcome.succeeded()) {
            throw new CompareError(
                    linker.get(0) + " cannot link the program" + (hosted ? "" : ", for which there is no C library")
                            + ":\n" + Names.display(outcome.output()).strip());
        }
    }

    /** The object of a C or assembly file that many programs need. Each name is compiled once. */
    public synchronized byte[] compile(String name, String text) throws CompareError {
        byte[] object = compiled.get(name);
        if (object == null) {
            List<String> command = new ArrayList<>(linker);
            Collections.addAll(command, "-O1", hosted ? "-fhosted" : "-ffreestanding");
            object = Commands.compile(command, name, text.getBytes(StandardCharsets.UTF_8));
            compiled.put(name, object);
        }
        return object;
    }
}
