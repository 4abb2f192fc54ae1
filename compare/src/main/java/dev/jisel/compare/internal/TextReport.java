package dev.jisel.compare.internal;

import dev.jisel.compare.internal.Comparison.Row;
import dev.jisel.ir.Names;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes a comparison for a terminal. */
public final class TextReport {
    private static final List<String> MEASURES = List.of("instructions", "bytes", "spills", "frame", "time (ms)");
    private static final int WIDEST_LISTING = 60;
    private static final int LONGEST_QUOTE = 100;
    private static final String RED = "31";
    private static final String GREEN = "32";
    private static final String BOLD = "1";

    private final Comparison comparison;
    private final boolean coloured;

    public TextReport(Comparison comparison, boolean coloured) {
        this.comparison = comparison;
        this.coloured = coloured;
    }

    /** A name from IR, as text that a terminal takes for nothing else. */
    static String name(String name) {
        return printable(Names.display(name));
    }

    static String printable(String text) {
        return text.replaceAll("[\\p{Cc}\\p{Cf}]", "?");
    }

    private String paint(String code, String text) {
        return coloured && !text.isBlank() ? "\033[" + code + "m" + text + "\033[0m" : text;
    }

    /** The name comes last, where any length of it leaves the figures in their columns. */
    public String table() {
        List<String> total =
                cells(comparison.leftTotal(), comparison.rightTotal(), Long.toString(comparison.changedLines()));
        List<String> sides = new ArrayList<>();
        MEASURES.forEach(measure -> Collections.addAll(sides, comparison.left.toString(), comparison.right.toString()));
        sides.add("lines");
        List<List<String>> body = comparison.rows.stream()
                .map(row -> cells(
                        row.left().figures(),
                        row.right().figures(),
                        row.isComplete() ? Long.toString(row.diff().changedLines()) : "-"))
                .toList();
        int[] widths = new int[sides.size()];
        Arrays.fill(widths, "changed".length() - 1);
        Stream.concat(body.stream(), Stream.of(sides, total))
                .forEach(cells -> Arrays.setAll(
                        widths, i -> Math.max(widths[i], cells.get(i).length())));
        widths[widths.length - 1]++;
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < MEASURES.size(); i++) {
            text.append(right(MEASURES.get(i), widths[2 * i] + 1 + widths[2 * i + 1]))
                    .append("  ");
        }
        text.append(right("changed", widths[widths.length - 1]))
                .append('\n')
                .append(paint(BOLD, line(sides, widths) + "function"))
                .append('\n');
        for (int i = 0; i < body.size(); i++) {
            Row row = comparison.rows.get(i);
            text.append(line(body.get(i), widths))
                    .append(name(row.function().name()))
                    .append('\n')
                    .append(refusals(row));
        }
        int complete = comparison.complete().size();
        String counted = complete == body.size() ? "" : " that both sides compile";
        return text.append(paint(
                        BOLD,
                        line(total, widths) + "total of " + complete + (complete == 1 ? " function" : " functions")
                                + counted))
                .append('\n')
                .toString();
    }

    private static List<String> cells(@Nullable Figures left, @Nullable Figures right, String changed) {
        List<String> cells = new ArrayList<>();
        for (int i = 0; i < MEASURES.size(); i++) {
            Collections.addAll(cells, cells(left).get(i), cells(right).get(i));
        }
        cells.add(changed);
        return cells;
    }

    private static List<String> cells(@Nullable Figures figures) {
        return figures == null
                ? Collections.nCopies(MEASURES.size(), "-")
                : List.of(
                        Long.toString(figures.instructions()),
                        Long.toString(figures.bytes()),
                        Long.toString(figures.spills()),
                        Long.toString(figures.frameSize()),
                        String.format(Locale.ROOT, "%.2f", figures.compileNanos() / 1e6));
    }

    private static String line(List<String> cells, int[] widths) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < widths.length; i++) {
            text.append(right(cells.get(i), widths[i])).append(i % 2 == 0 && i + 1 < widths.length ? " " : "  ");
        }
        return text.toString();
    }

    private static String right(String text, int width) {
        return " ".repeat(Math.max(0, width - text.length())) + text;
    }

    private static String left(String text, int width) {
        return text + " ".repeat(Math.max(0, width - text.length()));
    }

    private String refusals(Row row) {
        return refusal(comparison.left, row.left()) + refusal(comparison.right, row.right());
    }

    private String refusal(String side, Outcome outcome) {
        return outcome.figures() != null
                ? ""
                : paint(RED, "    " + side + " cannot compile it: " + printable(outcome.reason())) + "\n";
    }

    /** Each function side by side, with the marks of {@code diff -y}. */
    public String diffs() {
        StringBuilder text = new StringBuilder();
        for (Row row : comparison.rows) {
            Diff diff = row.diff();
            int width = Math.min(
                    WIDEST_LISTING,
                    diff.left().stream()
                            .mapToInt(line -> line.text().length())
                            .reduce("llc-gisel".length(), Math::max));
            text.append('\n')
                    .append(paint(BOLD, "@" + name(row.function().name())))
                    .append(
                            row.isComplete() && diff.changedLines() == 0
                                    ? ": the same but for the names of registers and labels\n"
                                    : "\n")
                    .append(refusals(row));
            text.append(paint(BOLD, left(comparison.left.toString(), width) + "   " + comparison.right))
                    .append('\n');
            for (Diff.Pair pair : diff.pairs()) {
                String l = left(
                        pair.left() < 0
                                ? ""
                                : printable(diff.left().get(pair.left()).text()),
                        width);
                String r = pair.right() < 0
                        ? ""
                        : printable(diff.right().get(pair.right()).text());
                String mark = pair.left() < 0 ? " > " : pair.right() < 0 ? " < " : " | ";
                text.append((pair.same() ? l + "   " + r : paint(RED, l) + mark + paint(GREEN, r)).stripTrailing())
                        .append('\n');
            }
        }
        return text.toString();
    }

    public String trial(Trial trial) {
        String finding =
                trial.finding().lines().map(part -> printable(part) + '\n').collect(Collectors.joining());
        if (trial.matches()) {
            return "\n" + (trial.passed() ? paint(GREEN, "The runs agree") : paint(RED, "The runs agree, wrongly"))
                    + ": each "
                    + trial.left().ending() + " and prints the same "
                    + trial.left().output().length() + " bytes.\n" + finding;
        }
        StringBuilder text = new StringBuilder("\n")
                .append(paint(RED, "The runs differ"))
                .append(": ")
                .append(comparison.left)
                .append(' ')
                .append(trial.left().ending())
                .append(", ")
                .append(comparison.right)
                .append(' ')
                .append(trial.right().ending())
                .append(".\n");
        String[] left = trial.left().output().split("(?<=\n)", -1);
        String[] right = trial.right().output().split("(?<=\n)", -1);
        int line = Arrays.mismatch(left, right);
        if (line >= 0) {
            text.append("The output differs from line ")
                    .append(line + 1)
                    .append(":\n")
                    .append(quote(comparison.left, left, line))
                    .append(quote(comparison.right, right, line));
        }
        return text.append(finding).toString();
    }

    private static String quote(String side, String[] lines, int index) {
        String line = index < lines.length ? lines[index] : "";
        String shown = name(line.substring(0, Math.min(LONGEST_QUOTE, line.length() - (line.endsWith("\n") ? 1 : 0))));
        return "    " + side + ": "
                + (line.isEmpty() ? "(the end)" : shown + (line.length() > LONGEST_QUOTE + 1 ? "..." : "")) + "\n";
    }
}
