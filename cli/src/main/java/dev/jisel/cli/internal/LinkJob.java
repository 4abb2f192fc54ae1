package dev.jisel.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jisel.cli.internal.Archive.Member;
import dev.jisel.codegen.CompileException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Puts objects in the place of the bitcode among the inputs of a link, so that the linker generates no code. */
final class LinkJob {
    private static final String BITCODE = "BC\u00C0\u00DE";

    /** A longer command line goes into a response file. */
    private static final int MOST_CHARACTERS = 100_000;

    private static final Pattern DYNAMIC = Pattern.compile("--?(Bdynamic|dy|call_shared)");
    private static final Pattern STATIC = Pattern.compile("--?(B?static|dn|non_shared)");
    private static final Pattern WITH_VALUE = Pattern.compile("-[lL]|--?plugin(-opt)?");
    private static final Pattern FOR_PLUGIN = Pattern.compile("--?plugin(-opt)?=.*");

    private final ClangJob job;
    private final Caller caller;
    private final Scratch scratch;
    private final Units units;
    private final List<String> options = new ArrayList<>(List.of("-function-sections", "-data-sections"));
    private final List<String> folders = new ArrayList<>();
    private final Map<Path, String> replaced = new HashMap<>();

    LinkJob(ClangJob job, Caller caller, Units units) {
        this.job = job;
        this.caller = caller;
        this.scratch = caller.scratch();
        this.units = units;
    }

    ClangJob compileInputs() throws IOException, CompileException, UsageError {
        List<String> words = takeOptions();
        boolean dynamic = true;
        for (int i = 1; i < words.size(); i++) {
            String word = words.get(i);
            dynamic = DYNAMIC.matcher(word).matches()
                    || (dynamic && !STATIC.matcher(word).matches());
            Path file = words.get(i - 1).equals("-o")
                    ? null
                    : word.startsWith("-l")
                            ? library(word.substring(2), dynamic)
                            : word.startsWith("-") ? null : Path.of(word);
            if (file != null && Files.isRegularFile(caller.locate(file)) && Files.isReadable(caller.locate(file))) {
                if (!replaced.containsKey(file)) {
                    replaced.put(file, compile(file));
                }
                words.set(i, replaced.get(file).isEmpty() ? word : replaced.get(file));
            }
        }
        if (words.get(0).endsWith("lld")) {
            // Should a script bring in more bitcode, lld fails on this name and does not compile it.
            words.add("--lto-newpm-passes=jisel-compiles-only-the-bitcode-on-the-command-line");
        }
        if (words.stream().mapToInt(String::length).sum() < MOST_CHARACTERS) {
            return new ClangJob(words);
        }
        String all = words.stream().skip(1).map(ClangJob::quoted).collect(Collectors.joining("\n"));
        return new ClangJob(List.of(words.get(0), "@" + scratch.write("arguments", all.getBytes(UTF_8))));
    }

    /** Returns the command without what is meant for LLVM's plug-in, and with each library in one word. */
    private List<String> takeOptions() {
        List<String> words = new ArrayList<>();
        for (int i = 0; i < job.words().size(); i++) {
            String word = job.words().get(i);
            if (WITH_VALUE.matcher(word).matches() && i + 1 < job.words().size()) {
                word += (word.length() > 2 ? "=" : "") + job.words().get(++i);
            }
            if (word.startsWith("-L")) {
                folders.add(word.substring(2));
            }
            if (!FOR_PLUGIN.matcher(word).matches()) {
                words.add(word);
            } else if (word.matches("--?plugin-opt=(O\\d|mcpu=.*)")) {
                options.add("-" + word.substring(word.indexOf('=') + 1));
            }
        }
        return words;
    }

    /** The file that the linker takes for {@code -l}, if it lies in a folder that the command names. */
    private @Nullable Path library(String name, boolean dynamic) {
        List<String> names = name.startsWith(":")
                ? List.of(name.substring(1))
                : dynamic ? List.of("lib" + name + ".so", "lib" + name + ".a") : List.of("lib" + name + ".a");
        return folders.stream()
                .flatMap(folder -> names.stream().map(file -> Path.of(folder, file)))
                .filter(file -> Files.exists(caller.locate(file)))
                .findFirst()
                .orElse(null);
    }

    /** The file that takes the place of one with bitcode; else an empty text. */
    private String compile(Path file) throws IOException, CompileException, UsageError {
        Member whole = Archive.map(caller.locate(file));
        if (whole.startsWith(BITCODE)) {
            return scratch.write(whole.name(), units.compileBitcode(file.toString(), whole.bytes(), options));
        }
        List<Member> members = Archive.read(caller.locate(file));
        if (members.stream().noneMatch(member -> member.startsWith(BITCODE))) {
            return "";
        }
        List<Member> objects = new ArrayList<>();
        for (Member member : members) {
            if (member.startsWith(BITCODE)) {
                byte[] object = units.compileBitcode(file + "(" + member.name() + ")", member.bytes(), options);
                objects.add(new Member(member.name(), ByteBuffer.wrap(object)));
            } else if (member.startsWith("\177ELF")) {
                objects.add(member);
            }
        }
        return scratch.write(whole.name(), Archive.write(objects));
    }
}
