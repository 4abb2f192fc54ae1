package dev.jisel.cli.internal;

import dev.jisel.dag.DagPhase;
import dev.jisel.dag.DagView;
import dev.jisel.ir.Names;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Writes a Graphviz file for each function and phase, with a cluster for each block. */
final class DagFiles {
    /** Leaves room in a file name of 255 bytes for two names and a phase. */
    private static final int LONGEST_NAME = 100;

    private final Path folder;
    private volatile String stem = "";
    private volatile @Nullable IOException failure;

    private DagFiles(Path folder) {
        this.folder = folder;
    }

    /** Null unless the command line asks for them. */
    static @Nullable DagFiles of(Arguments given) throws UsageError {
        if (!given.has(Flag.VIEW_DAGS)) {
            return null;
        }
        if (!given.has(Flag.GLOBAL_ISEL) || given.isSet(Flag.GLOBAL_ISEL)) {
            throw new UsageError(Flag.VIEW_DAGS + " needs " + Flag.GLOBAL_ISEL + "=0");
        }
        return new DagFiles(Path.of(given.path(Flag.VIEW_DAGS, "")));
    }

    /** The functions to come are those of this file. */
    void start(String input) {
        String name = input.substring(input.lastIndexOf('/') + 1).replaceFirst("\\.ll$", "");
        stem = fileName(name.getBytes(StandardCharsets.UTF_8));
        failure = null;
    }

    /** Any thread may call this. A failure is kept for {@link #finish}, since the compiler would take it for a bug. */
    void write(String function, DagPhase phase, List<DagView> blocks) {
        String name = stem + "." + fileName(function.getBytes(StandardCharsets.ISO_8859_1)) + "."
                + (phase.ordinal() + 1) + "-" + phase + ".dot";
        try {
            if (!Files.isDirectory(folder)) {
                Files.createDirectories(folder);
            }
            OutputFile.write(
                    folder.resolve(name),
                    dot("@" + Names.display(function) + " after " + phase, blocks)
                            .getBytes(StandardCharsets.UTF_8));
        } catch (IOException error) {
            failure = error;
        }
    }

    void finish() throws IOException {
        IOException error = failure;
        if (error != null) {
            throw error;
        }
    }

    /**
     * Spells other bytes than letters, digits and {@code _.-} as {@code %XX}, and ends a name that is cut with its
     * hash.
     */
    private static String fileName(byte[] name) {
        StringBuilder text = new StringBuilder();
        for (byte b : name) {
            boolean plain =
                    (b > 0 && Character.isLetterOrDigit(b)) || b == '_' || (!text.isEmpty() && (b == '.' || b == '-'));
            text.append(
                    plain
                            ? Character.toString(b)
                            : "%" + HexFormat.of().withUpperCase().toHexDigits(b));
        }
        return text.length() <= LONGEST_NAME
                ? text.toString()
                : text.substring(0, LONGEST_NAME / 2) + "~" + UUID.nameUUIDFromBytes(name);
    }

    static String dot(String title, List<DagView> blocks) {
        StringBuilder text = new StringBuilder("digraph {\n  label=" + quote(title)
                + "; labelloc=t; rankdir=BT\n  node [shape=box, style=rounded, fontname=monospace]\n");
        for (int i = 0; i < blocks.size(); i++) {
            String prefix = "b" + i + "_t";
            text.append("  subgraph cluster_")
                    .append(i)
                    .append(" {\n    label=")
                    .append(quote(blocks.get(i).block()))
                    .append("; labelloc=b\n");
            for (DagView.Node node : blocks.get(i).nodes()) {
                text.append("    ")
                        .append(prefix)
                        .append(node.id())
                        .append(" [label=")
                        .append(quote(node.text()))
                        .append("]\n");
                for (DagView.Edge edge : node.operands()) {
                    text.append("    ")
                            .append(prefix)
                            .append(node.id())
                            .append(" -> ")
                            .append(prefix)
                            .append(edge.node())
                            .append(
                                    switch (edge.kind()) {
                                        case VALUE -> "\n";
                                        case CHAIN -> " [color=blue, style=dashed]\n";
                                        case GLUE -> " [color=red, style=bold]\n";
                                    });
                }
            }
            text.append("  }\n");
        }
        return text.append("}\n").toString();
    }

    /** Graphviz reads escapes and HTML entities even in a plain string. */
    private static String quote(String text) {
        return '"'
                + text.replace("\\", "\\\\")
                        .replace("\"", "\\\"")
                        .replace("&", "&amp;")
                        .replaceAll("\\p{Cc}", "?")
                + '"';
    }
}
