package dev.jisel.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jisel.codegen.CompileException;
import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.CompileOptions.FileType;
import dev.jisel.codegen.Jisel;
import dev.jisel.codegen.Selector;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.OperandInfo;
import dev.jisel.testkit.Workspace;
import dev.jisel.testkit.internal.RandomFunctions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Functions that compute the same on x86-64, RV64, RV32 and AArch64, under both selectors, as llc's code for x86-64 does. */
class EveryTargetTest {
    private static final String DRIVER =
            Path.of("src/test/resources/every-target/driver.c").toAbsolutePath().toString();
    private static final List<String> ORDERINGS = List.of("monotonic", "acquire", "release", "acq_rel", "seq_cst");

    /** Other values of {@code jisel.seed} give other functions. */
    @Test
    void randomVectorFunctions() throws CompileException {
        check(RandomFunctions.vectorModule(Long.getLong("jisel.seed", 0), 20), 20);
    }

    @Test
    void atomicsOfEveryWidthAndOperation() throws CompileException {
        List<String> bodies = new ArrayList<>();
        for (int bits = 8; bits <= 128; bits *= 2) {
            for (String operation :
                    "xchg add sub and nand or xor max min umax umin uinc_wrap udec_wrap usub_cond usub_sat"
                            .split(" ", -1)) {
                bodies.add(atomic(bits, bodies.size(), "%old = atomicrmw " + operation + " ptr %p, INT %b ORDER"));
            }
            bodies.add(atomic(
                    bits,
                    bodies.size(),
                    "%old = load atomic INT, ptr %p seq_cst, ALIGN\n store atomic INT %b, ptr %p release, ALIGN"));
            bodies.add(atomic(bits, bodies.size(), """
    %now = load INT, ptr %p
    %odd = trunc INT %b to i1
    %guess = select i1 %odd, INT %now, INT %b
    %pair = cmpxchg ptr %p, INT %guess, INT %b ORDER monotonic
    %old = extractvalue {INT, i1} %pair, 0
    %done = extractvalue {INT, i1} %pair, 1
    store i1 %done, ptr @global"""));
        }
        for (Map.Entry<Integer, String> type :
                new TreeMap<>(Map.of(16, "half", 32, "float", 64, "double")).entrySet()) {
            for (String operation : List.of("xchg", "fadd", "fsub", "fmax", "fmin", "fmaximum", "fminimum")) {
                bodies.add(atomic(type.getKey(), bodies.size(), """
     %byte = load i8, ptr %p
     %start = sitofp i8 %byte to REAL
     store REAL %start, ptr %p
     %small = trunc INT %b to i8
     %operand = sitofp i8 %small to REAL
     %real = atomicrmw UPDATE ptr %p, REAL %operand ORDER
     %old = bitcast REAL %real to INT""".replace("REAL", type.getValue())
                        .replace("UPDATE", operation)));
            }
        }
        StringBuilder ir = new StringBuilder("@global = external global i8\n");
        StringBuilder table = new StringBuilder();
        for (int i = 0; i < bodies.size(); i++) {
            ir.append("define void @f" + i + "(ptr %memory, ptr %results) {\n" + bodies.get(i) + "}\n");
            table.append("ptr @f" + i + ", ");
        }
        check(
                ir + "@functions = constant [" + (bodies.size() + 1) + " x ptr] [" + table + "ptr null]\n",
                bodies.size());
    }

    /**
     * A body around code that changes {@code %p} by {@code %b}. The number picks the ordering, and the place in a word.
     */
    private static String atomic(int bits, int number, String code) {
        return ("%p = getelementptr INT, ptr %memory, i32 " + (8 + number % 8) + "\n%b = load INT, ptr %memory\n" + code
                        + "\nstore INT %old, ptr %results\nret void\n")
                .replace("INT", "i" + bits)
                .replace("ALIGN", "align " + bits / 8)
                .replace("ORDER", ORDERINGS.get(number % ORDERINGS.size()));
    }

    private static void check(String ir, int count) throws CompileException {
        try (Workspace work = new Workspace()) {
            work.run(
                    "llc-22",
                    "-O0",
                    "-fast-isel=false",
                    "-mtriple=x86_64-linux-gnu",
                    "-mattr=+cx16",
                    "-filetype=obj",
                    work.write("f.ll", ir),
                    "-o",
                    "llc.o");
            List<String> expected = List.of();
            for (String arch : List.of("x86_64", "riscv64", "riscv32", "aarch64")) {
                gcc(work, arch, "-O2", "-ffreestanding", "-fno-stack-protector", "-c", DRIVER);
                if (expected.isEmpty()) {
                    expected = run(work, arch, "llc.o");
                    assertThat(expected).hasSize(count);
                }
                CompileOptions plain = CompileOptions.DEFAULT
                        .withTriple(arch + "-linux-gnu")
                        .withVerify(true)
                        .withFileType(FileType.OBJECT);
                List<CompileOptions> ways = new ArrayList<>(List.of(plain, plain.withSelector(Selector.DAG)));
                if (arch.equals("aarch64") && ir.contains("atomic")) {
                    Collections.addAll(ways, plain.withFeatures("+lse"), plain.withFeatures("+outline-atomics"));
                }
                for (CompileOptions options : ways) {
                    assertThat(run(
                                    work,
                                    arch,
                                    work.write(
                                            "f.o",
                                            new Jisel(options)
                                                    .compile("f.ll", ir)
                                                    .bytes())))
                            .as("%s", options)
                            .containsExactlyElementsOf(expected);
                }
            }
        }
    }

    private static void gcc(Workspace work, String arch, String... arguments) {
        List<String> all = new ArrayList<>(
                switch (arch) {
                    case "riscv64" -> List.of("-march=rv64imafdc", "-mabi=lp64d", "-mno-relax");
                    case "riscv32" -> List.of("-march=rv32imafdc", "-mabi=ilp32d", "-mno-relax");
                    default -> List.<String>of();
                });
        Collections.addAll(all, arguments);
        work.run(
                arch.startsWith("riscv") ? "riscv64-unknown-elf-gcc" : arch + "-linux-gnu-gcc",
                all.toArray(new String[0]));
    }

    private static List<String> run(Workspace work, String arch, String object) {
        gcc(work, arch, "-static", "-nostdlib", "-Wl,--no-relax", "driver.o", object, "-lgcc", "-o", "program");
        return work.run(arch.equals("x86_64") ? "env" : "qemu-" + arch, "./program")
                .lines()
                .toList();
    }

    @Test
    void everyRowStatesTheRangeOfItsImmediates() {
        for (String triple : List.of("x86_64-linux-gnu", "riscv64-linux-gnu", "avr", "aarch64-linux-gnu")) {
            for (InstrDesc row : new Jisel(CompileOptions.DEFAULT.withTriple(triple))
                    .machine()
                    .instructions()) {
                assertThat(IntStream.range(0, row.operandCount()).mapToObj(row::operand))
                        .as("%s on %s", row, triple)
                        .noneMatch(info -> info.kind().includes(OperandInfo.Kind.IMMEDIATE) && info.range() == null);
            }
        }
    }
}
