package dev.jisel.cli.internal;

import dev.jisel.codegen.spi.Target;
import dev.jisel.ir.Names;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.lang.model.SourceVersion;

/** {@code jisel targets --new}: writes the sources of {@code examples/toy} under another name, as a project of their own. */
final class Scaffold {
    /** Names of up to this length leave each line where the formatter wants it. */
    private static final int LONGEST_NAME = 16;

    private static final Pattern NAME = Pattern.compile("[A-Za-z][A-Za-z0-9_]{0," + (LONGEST_NAME - 1) + "}");
    private static final Pattern PLACEHOLDER = Pattern.compile("[Tt]oy|@VERSION@");
    private static final List<String> CLASSES = List.of(
            "Target",
            "Registers",
            "Row",
            "Instructions",
            "CallingConvention",
            "CallLowering",
            "LegalizerInfo",
            "Patterns",
            "InstrInfo",
            "FrameLowering",
            "Encoder",
            "Toolchain");

    private final String architecture;
    private final Map<String, String> replacements;

    private Scaffold(String name) throws IOException {
        this.architecture = name.toLowerCase(Locale.ROOT);
        this.replacements = Map.of(
                "toy",
                architecture,
                "Toy",
                Character.toUpperCase(name.charAt(0)) + name.substring(1),
                "@VERSION@",
                Help.version().strip().substring("jisel ".length()));
    }

    static int run(Arguments given, List<Target> targets, Terminal terminal) throws UsageError, IOException {
        for (Flag flag : Command.TARGETS.flags) {
            if (given.has(flag) && flag != Flag.NEW && flag != Flag.STACK_TRACE) {
                throw new UsageError(Flag.NEW + " does not go with " + flag);
            }
        }
        if (given.files().size() != 1 || given.files().get(0).isEmpty()) {
            throw new UsageError(
                    Flag.NEW + " takes a name and one folder, as in 'jisel targets --new mycpu mycpu-target'");
        }
        String name = given.value(Flag.NEW, "");
        checkName(name, targets);
        Scaffold scaffold = new Scaffold(name);
        String folder = given.files().get(0);
        try {
            scaffold.write(Path.of(folder));
        } catch (IOException | InvalidPathException error) {
            terminal.cannot(folder, "write the project", error);
            return Main.BAD_INPUT;
        }
        terminal.print("Wrote the target " + scaffold.architecture + " to " + folder
                + ", where README.md lists the next steps.\n"
                + scaffold.fill("""
                        Run 'mvn -Dquick -DskipTests install' once in jisel's sources, and then in the new folder:
                          mvn package
                          jisel --plugin target/toy.jar targets --check toy
                        """));
        return Main.SUCCESS;
    }

    private static void checkName(String name, List<Target> targets) throws UsageError {
        String architecture = name.toLowerCase(Locale.ROOT);
        if (!NAME.matcher(name).matches()) {
            throw new UsageError(Names.stringLiteral(name)
                    + " cannot name a target. It becomes the first part of a triple and a Java package, so it has "
                    + "at most " + LONGEST_NAME + " ASCII letters, digits and underscores, and starts with a letter");
        }
        if (SourceVersion.isKeyword(architecture)) {
            throw new UsageError(
                    "'" + architecture + "' cannot name a target: it becomes a package, and Java reserves this word");
        }
        if (targets.stream().anyMatch(target -> target.architectures().contains(architecture))) {
            throw new UsageError(
                    "there is a target named '" + architecture + "' already, which would hide the new one");
        }
    }

    /** The resource for each file of the project. */
    private static Map<String, String> files() {
        Map<String, String> files = new TreeMap<>(Map.of(
                "pom.xml", "scaffold/pom.xml", "README.md", "scaffold/README.md", ".gitignore", "scaffold/gitignore"));
        Stream.concat(
                        CLASSES.stream().map(part -> "src/main/java/org/example/toy/Toy" + part + ".java"),
                        Stream.of(
                                "src/main/java/org/example/toy/package-info.java",
                                "src/main/resources/META-INF/services/" + Target.class.getName(),
                                "src/test/java/org/example/toy/ToyConformanceTest.java",
                                "src/test/java/org/example/toy/ToySelectionTest.java"))
                .forEach(file -> files.put(file, "/toy/" + file));
        return files;
    }

    private void write(Path folder) throws IOException {
        Files.createDirectories(folder);
        try (Stream<Path> present = Files.list(folder)) {
            if (present.findAny().isPresent()) {
                throw new IOException("the folder is not empty; name a new or an empty one");
            }
        }
        for (Map.Entry<String, String> entry : files().entrySet()) {
            Path file = folder.resolve(fill(entry.getKey()));
            Files.createDirectories(file.getParent());
            try (InputStream in = Objects.requireNonNull(Scaffold.class.getResourceAsStream(entry.getValue()))) {
                Files.writeString(file, fill(new String(in.readAllBytes(), StandardCharsets.UTF_8)));
            }
        }
    }

    private String fill(String template) {
        return PLACEHOLDER
                .matcher(template)
                .replaceAll(word -> Matcher.quoteReplacement(replacements.get(word.group())));
    }
}
