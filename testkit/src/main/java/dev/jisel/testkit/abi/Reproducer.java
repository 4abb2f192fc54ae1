package dev.jisel.testkit.abi;

import dev.jisel.codegen.CompileException;
import dev.jisel.codegen.CompileOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A folder that shows one fault without the test kit. It holds jisel's objects, so it needs no jisel either. */
record Reproducer(Call call, Verdict.Failed verdict, Compilers compilers) {
    private static final String SCRIPT = """
        #!/bin/sh
        # jisel ABI reproducer, version 1. mismatch.txt describes the fault.
        # Status 1: the fault is there. 0: the two sides agree. 2: the program cannot be built.
        # Set JISEL to the jisel command to compile jisel's side again, rather than link the stored object.
        case $JISEL in [!/]*/*) JISEL=$PWD/$JISEL ;; esac
        cd "$(dirname "$0")" || exit 2
        for tool in %s; do
          command -v "$tool" >/dev/null || { echo "$tool is not on the PATH" >&2; exit 2; }
        done
        {
          %s
        } || exit %d
        timeout %d %s >output.txt 2>&1
        if grep -q agree output.txt; then
          echo "The two sides agree."
        else
          echo "The mismatch is reproduced:"
          cat mismatch.txt
          exit 1
        fi
        """;

    void write(Path folder, String description) throws IOException {
        Files.createDirectories(folder);
        Sources sources = new Sources(
                List.of(call),
                compilers,
                Stream.of(verdict.from(), verdict.to()).distinct().toList());
        boolean bug = verdict.fault().kind() == Mismatch.Kind.COMPILER_BUG;
        List<String> steps = new ArrayList<>();
        List<String> objects = new ArrayList<>(Compilers.join(Compilers.RUNTIME, List.of("table.o")));
        for (Party peer : sources.peers()) {
            String source = peer + Sources.extension(peer);
            String object = peer + ".o";
            String text = sources.module(peer, List.of(0));
            Files.writeString(folder.resolve(source), text);
            objects.add(object);
            if (!peer.isOwn()) {
                steps.add(shell(compilers.compile(peer, source, object)));
            } else if (bug) {
                steps.add("\"${JISEL:-jisel}\" " + shell(compileAgain(peer, source, object)));
            } else {
                String stored = peer + ".stored.o";
                Files.write(folder.resolve(stored), compile(peer, source, text));
                steps.add("if [ -z \"$JISEL\" ]; then cp " + stored + " " + object + "; else \"$JISEL\" "
                        + shell(compileAgain(peer, source, object)) + "; fi");
            }
        }
        compilers.compileRuntime().forEach(command -> steps.add(shell(command)));
        steps.add(shell(compilers.compile(sources.tableCompiler(), "table.c", "table.o")));
        steps.add(shell(compilers.link(objects)));
        Files.writeString(folder.resolve("table.c"), sources.table(List.of(new Run(0, verdict.from(), verdict.to()))));
        Files.writeString(
                folder.resolve("driver.c"),
                "#define ABI_WRONG (" + verdict.fault().condition() + ")\n" + compilers.driver());
        Files.writeString(folder.resolve("shim.s"), compilers.shim.assembly());
        Files.writeString(folder.resolve("mismatch.txt"), description + "\n");
        String script = SCRIPT.formatted(
                shell(compilers.tools(sources.peers()).stream()
                                .map(tool -> tool.command().get(0))
                                .distinct()
                                .toList())
                        + (bug ? " \"${JISEL:-jisel}\"" : ""),
                String.join(" &&\n  ", steps),
                bug ? 1 : 2,
                2 * compilers.toolchain.patience().toSeconds() + 1,
                shell(compilers.run("./program")));
        Files.writeString(folder.resolve("run.sh"), script).toFile().setExecutable(true, false);
    }

    private byte[] compile(Party peer, String source, String text) {
        try {
            return compilers.own(peer).compile(source, text).bytes();
        } catch (CompileException e) {
            throw new IllegalStateException("what compiled in a batch does not compile alone", e);
        }
    }

    private List<String> compileAgain(Party peer, String source, String object) {
        CompileOptions options = compilers.options;
        return Stream.of(
                        "compile",
                        "-mtriple=" + options.triple(),
                        "-mcpu=" + options.cpu(),
                        "-mattr=" + options.features(),
                        "-target-abi=" + options.abi(),
                        options.optimize() ? "-O2" : "-O0",
                        "-global-isel=" + (peer.kind() == Peer.DAG ? 0 : 1),
                        "-filetype=obj",
                        source,
                        "-o",
                        object)
                .filter(word -> !word.endsWith("="))
                .toList();
    }

    private static String shell(List<String> words) {
        return words.stream()
                .map(word -> word.matches("[-+=,./\\w]+") ? word : "'" + word.replace("'", "'\\''") + "'")
                .collect(Collectors.joining(" "));
    }
}
