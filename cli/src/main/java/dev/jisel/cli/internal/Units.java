package dev.jisel.cli.internal;

import dev.jisel.codegen.Compilation;
import dev.jisel.codegen.CompileException;
import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.CompileOptions.FileType;
import dev.jisel.ir.Diagnostic;
import dev.jisel.ir.IRModule;
import dev.jisel.ir.IRParser;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Source;
import dev.jisel.ir.internal.AssemblyError;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.zip.CRC32;

/** Generates the code for {@code jisel cc}: in the place of clang's compiler, or for bitcode in a link. */
record Units(Clang clang) {
    /** What clang tells only its own back end, and which would change the object. */
    private static final Pattern REFUSED =
            Pattern.compile("-f(emulated-tls|no-zero-initialized-in-bss|basic-block-(sections=[^n]|address-map).*"
                    + "|split-machine-functions|stack-size-section)|-stack-usage-file|-exception-model=(?!dwarf).*");

    private static final Pattern PASSED_ON = Pattern.compile("-O\\w*|-f(function|data)-sections");

    /** Has clang write IR where it would write code, and compiles that. */
    void compile(ClangJob job) throws IOException, CompileException, UsageError {
        List<String> words = new ArrayList<>(job.words());
        List<String> options = options(job, words.get(job.action()).equals("-S") ? "asm" : "obj");
        String file = clang.scratch().name("unit");
        words.set(job.action(), keepsIr() ? "-emit-llvm" : "-emit-llvm-bc");
        words.set(words.lastIndexOf("-o") + 1, file);
        clang.run(new ClangJob(words));
        compile(job, file, options, job.value("-o"));
    }

    /** Makes an object of the bitcode that a job has written. */
    void compileOutput(ClangJob job, String object) throws IOException, CompileException, UsageError {
        compile(job, job.value("-o"), options(job, "obj"), object);
    }

    private List<String> options(ClangJob job, String fileType) {
        List<String> options = new ArrayList<>(List.of("-O0"));
        for (String word : job.words()) {
            if (REFUSED.matcher(word).matches()) {
                throw new InputError("clang's option '" + word + "' is not supported");
            }
            if (word.equals("-generate-type-units")) {
                clang.terminal()
                        .err()
                        .println("jisel: warning: debug info: type units are left out; each unit has its types");
            }
            if (PASSED_ON.matcher(word).matches()) {
                options.add(word.startsWith("-f") ? "-" + word.substring(2) : word.equals("-O0") ? word : "-O2");
            }
        }
        Collections.addAll(
                options,
                "-relocation-model=" + (job.value("-mrelocation-model").equals("static") ? "static" : "pic"),
                "-mcpu=" + job.value("-target-cpu"),
                "-filetype=" + fileType);
        return options;
    }

    private void compile(ClangJob job, String file, List<String> options, String output)
            throws IOException, CompileException, UsageError {
        String source = job.words().get(job.words().size() - 1);
        byte[] ir = Files.readAllBytes(Path.of(file));
        byte[] code = compile(keepsIr() ? keep(source, ir) : source, ir, options, job);
        if (output.equals(Terminal.STANDARD_STREAM)) {
            clang.terminal().out().write(code);
        } else {
            clang.caller().write(output, code);
        }
    }

    /** Bitcode that is made for a link has been through only part of the optimizer, and may still hold coroutines. */
    byte[] compileBitcode(String name, byte[] bitcode, List<String> options)
            throws IOException, CompileException, UsageError {
        String level =
                options.stream().filter(option -> option.startsWith("-O")).reduce("-O2", (earlier, later) -> later);
        String file = clang.scratch().name("unit");
        clang.run(new ClangJob(List.of(
                clang.program(),
                "-cc1",
                "-w",
                "-triple",
                triple(bitcode),
                level,
                "-vectorize-loops",
                "-vectorize-slp",
                keepsIr() ? "-emit-llvm" : "-emit-llvm-bc",
                "-o",
                file,
                "-x",
                "ir",
                clang.scratch().write("bitcode", bitcode))));
        byte[] ir = Files.readAllBytes(Path.of(file));
        List<String> all = new ArrayList<>(options);
        all.add("-filetype=obj");
        return compile(keepsIr() ? keep(name, ir) : name, ir, all, new ClangJob(List.of()));
    }

    private static String triple(byte[] ir) {
        IRModule.Directive triple = IRParser.parse(new Source("", ir)).triple();
        return triple == null ? "" : triple.text();
    }

    boolean keepsIr() {
        return !clang.caller().variable("JISEL_SAVE_IR").isEmpty();
    }

    /** The checksum tells units of one name apart. */
    private String keep(String source, byte[] text) throws IOException {
        CRC32 sum = new CRC32();
        sum.update(text);
        Path file = Files.createDirectories(Path.of(clang.caller().variable("JISEL_SAVE_IR")))
                .resolve(String.format("%.100s-%08x.ll", source.replaceAll(".*[/(]|\\.[^./]*$", ""), sum.getValue()));
        OutputFile.write(file, text);
        return file.toString();
    }

    private byte[] compile(String name, byte[] ir, List<String> given, ClangJob job)
            throws IOException, CompileException, UsageError {
        List<String> words = new ArrayList<>(given);
        String flags = clang.caller().variable("JISEL_FLAGS").strip();
        words.addAll(flags.isEmpty() ? List.of() : List.of(flags.split("\\s+")));
        Set<Flag> known = EnumSet.range(Flag.LEVEL, Flag.DATA_SECTIONS);
        Collections.addAll(known, Flag.FILETYPE, Flag.GLOBAL_ISEL, Flag.VERIFY, Flag.THREADS);
        Arguments arguments = new Arguments(words, known);
        if (!arguments.files().isEmpty()) {
            throw new UsageError("'" + arguments.files().get(0) + "' is no option");
        }
        CompileOptions options = Settings.of(arguments);
        try {
            return compile(name, ir, words, options);
        } catch (CompileException error) {
            if (!(error.getCause() instanceof AssemblyError) || options.fileType() != FileType.OBJECT) {
                throw error;
            }
            clang.note("jisel: note: clang assembles " + name + ", because "
                    + error.diagnostic().message());
            return assemble(compile(name, ir, words, options.withFileType(FileType.ASSEMBLY)), triple(ir), job);
        }
    }

    private byte[] compile(String name, byte[] ir, List<String> words, CompileOptions options) throws CompileException {
        Compilation result = clang.caller()
                .compiler(List.of(words, options.fileType()), options)
                .compile(name, ir);
        for (Diagnostic warning : result.warnings()) {
            clang.terminal().err().println(warning);
        }
        return result.bytes();
    }

    private byte[] assemble(byte[] assembly, String triple, ClangJob job) throws IOException {
        String object = clang.scratch().name("object");
        List<String> words = new ArrayList<>(
                List.of(clang.program(), "-cc1as", "-triple", triple, "-filetype", "obj", "-o", object));
        for (String option : List.of("-target-cpu", "-target-feature", "-target-abi", "-I")) {
            job.values(option).forEach(value -> Collections.addAll(words, option, value));
        }
        words.add(clang.scratch().write("assembly.s", assembly));
        clang.run(new ClangJob(words));
        return Files.readAllBytes(Path.of(object));
    }
}
