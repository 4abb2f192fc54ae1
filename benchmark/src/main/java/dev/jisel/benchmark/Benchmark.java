package dev.jisel.benchmark;

import static dev.jisel.benchmark.Commands.with;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Prints jisel's compile time, the speed and size of its code, and how its time and memory grow, each beside llc's. */
public final class Benchmark {
    private static final Path ROOT =
            Path.of(System.getProperty("jisel.root", ".")).toAbsolutePath().normalize();
    private static final List<String> PARTS = List.of("compile", "code", "scaling");
    private static final List<String> LLC = List.of("llc-22", "-O2", "-relocation-model=pic", "-filetype=obj");
    private static final String LAUNCHER =
            System.getenv().getOrDefault("JISEL", ROOT.resolve("jisel").toString());
    private static final List<String> GISEL = List.of(LAUNCHER, "compile", "-filetype=obj");
    private static final List<String> DAG = with(GISEL, "-global-isel=0");
    private static final int LARGEST = 50_000;
    /** This much IR makes the launcher start the optimizing JIT, and warms that up. */
    private static final long WARMING_BYTES = 45_000_000;

    private final Commands commands;

    private Benchmark(Commands commands) {
        this.commands = commands;
    }

    public static void main(String[] arguments) throws InterruptedException {
        List<String> parts = Stream.of(arguments).filter(PARTS::contains).toList();
        List<Path> files = Stream.of(arguments)
                .filter(word -> !PARTS.contains(word))
                .map(word -> Path.of(word).toAbsolutePath())
                .toList();
        if (!files.stream().allMatch(Files::isRegularFile)) {
            System.err.println("usage: benchmark/run [compile] [code] [scaling] [FILE.ll...]");
            System.exit(2);
        }
        try (Commands commands = new Commands()) {
            // The launcher may have to build the project first, which has no time limit.
            new ProcessBuilder(LAUNCHER, "--version").inheritIO().start().waitFor();
            Benchmark benchmark = new Benchmark(commands);
            List<Path> modules = files.isEmpty() ? benchmark.ownPrograms() : files;
            for (String part : parts.isEmpty() ? PARTS : parts) {
                switch (part) {
                    case "compile" -> benchmark.compileTime(modules);
                    case "code" -> benchmark.code(modules);
                    default -> benchmark.scaling();
                }
            }
        } catch (IOException e) {
            System.err.println("benchmark: error: " + e.getMessage());
            System.exit(1);
        }
    }

    private List<Path> ownPrograms() throws IOException, InterruptedException {
        List<Path> modules = new ArrayList<>();
        try (Stream<Path> sources = Files.list(ROOT.resolve("benchmark/programs"))) {
            for (Path source : sources.sorted().toList()) {
                Path module = commands.path(source.getFileName().toString().replaceAll("[.]c+$", ".ll"));
                commands.output(with(List.of("clang-22", "-O2", "-S", "-emit-llvm"), source, "-o", module));
                modules.add(module);
            }
        }
        return modules;
    }

    private void compileTime(List<Path> modules) throws IOException, InterruptedException {
        row("\ncompile time", "llc, s", "gisel cold", "gisel warm", "dag cold", "dag warm");
        for (Path module : modules) {
            double llc = once(LLC, module);
            row(
                    module.getFileName(),
                    llc,
                    once(GISEL, module) / llc,
                    warm(GISEL, module) / llc,
                    once(DAG, module) / llc,
                    warm(DAG, module) / llc);
        }
    }

    private double once(List<String> compiler, Path module) throws IOException, InterruptedException {
        return commands.seconds(with(compiler, module, "-o", "out.o"));
    }

    /** What one more copy of a module costs a process that has compiled many. */
    private double warm(List<String> compiler, Path module) throws IOException, InterruptedException {
        // Both runs must get the same JIT, so a small module stays below the mark in both.
        long needed = WARMING_BYTES / Files.size(module) + 1;
        int copies = needed > 500 ? 200 : (int) needed;
        List<String> command = new ArrayList<>(with(compiler, "-j1", "--out-dir", "out"));
        for (int i = 0; i < 2 * copies; i++) {
            Path copy = commands.path("copy" + i + ".ll");
            Files.deleteIfExists(copy);
            command.add(Files.createSymbolicLink(copy, module).toString());
        }
        return (commands.seconds(command) - commands.seconds(command.subList(0, command.size() - copies))) / copies;
    }

    /** The code of one compiler. The time is not a number for a module without {@code main}. */
    private record Code(double bytes, double seconds, String output) {}

    private void code(List<Path> modules) throws IOException, InterruptedException {
        row("\ngenerated code", "llc, s", "gisel time", "gisel size", "dag time", "dag size");
        for (Path module : modules) {
            Code llc = build(LLC, module);
            Code gisel = build(GISEL, module);
            Code dag = build(DAG, module);
            if (!gisel.output.equals(llc.output) || !dag.output.equals(llc.output)) {
                throw new IOException(module + " prints something else than with llc");
            }
            row(
                    module.getFileName(),
                    llc.seconds,
                    gisel.seconds / llc.seconds,
                    gisel.bytes / llc.bytes,
                    dag.seconds / llc.seconds,
                    dag.bytes / llc.bytes);
        }
    }

    private Code build(List<String> compiler, Path module) throws IOException, InterruptedException {
        commands.output(with(compiler, module, "-o", "out.o"));
        long bytes = commands.output(List.of("size", "-A", "out.o"))
                .lines()
                .filter(line -> line.startsWith(".text"))
                .mapToLong(line -> Long.parseLong(line.split(" +", -1)[1]))
                .sum();
        if (!commands.output(List.of("nm", "out.o")).contains(" T main\n")) {
            return new Code((double) bytes, Double.NaN, "");
        }
        commands.output(List.of("g++", "out.o", "-o", "program"));
        List<String> program = List.of(commands.path("program").toString());
        return new Code((double) bytes, commands.seconds(program), commands.output(program));
    }

    private interface Meter {
        double of(List<String> compiler, Path module) throws IOException, InterruptedException;
    }

    private void scaling() throws IOException, InterruptedException {
        // Ten small functions warm the JVM as one large one does, but only one of them is in memory at a time.
        scaling("time", "s", 10, this::once);
        scaling("memory", "MB", 1, (compiler, module) -> commands.megabytes(with(compiler, module, "-o", "out.o")));
    }

    /** The cost of one large function, and its growth over that of one of the functions that are a tenth as large. */
    private void scaling(String cost, String unit, int functions, Meter meter)
            throws IOException, InterruptedException {
        row(
                "\n" + cost + " for " + LARGEST,
                "llc, " + unit,
                "llc growth",
                "gisel, " + unit,
                "gisel growth",
                "dag, " + unit,
                "dag growth");
        Path empty = Files.writeString(commands.path("empty.ll"), Shape.CALLS.module(1, 1));
        for (Shape shape : Shape.values()) {
            Path large = Files.writeString(commands.path("large.ll"), shape.module(1, LARGEST));
            Path small = Files.writeString(commands.path("small.ll"), shape.module(functions, LARGEST / 10));
            List<Object> cells = new ArrayList<>(List.of(shape));
            for (List<String> compiler : List.of(LLC, with(GISEL, "-j1"), with(DAG, "-j1"))) {
                try {
                    double start = meter.of(compiler, empty);
                    double whole = meter.of(compiler, large);
                    double part = Double.isInfinite(whole) ? Double.NaN : meter.of(compiler, small);
                    Collections.addAll(cells, whole, functions * (whole - start) / (part - start));
                } catch (Commands.Failure failure) {
                    // llc overflows its stack on some shapes.
                    if (!compiler.equals(LLC)) {
                        throw failure;
                    }
                    Collections.addAll(cells, "fails", Double.NaN);
                }
            }
            row(cells.toArray());
        }
    }

    private static void row(Object... cells) {
        String title = cells[0].toString();
        StringBuilder line = new StringBuilder(
                title + " ".repeat(Math.max(0, 20 - title.strip().length())));
        for (int i = 1; i < cells.length; i++) {
            Object text = !(cells[i] instanceof Double number)
                    ? cells[i]
                    : number.isNaN()
                            ? "-"
                            : number.isInfinite() ? "timed out" : String.format(Locale.ROOT, "%.2f", number);
            line.append(String.format("%13s", text));
        }
        System.out.println(line);
    }
}
