package dev.jisel.testkit.internal;

import java.util.ArrayList;
import java.util.List;

/** The lines of a function body, with fresh names for values and blocks. */
final class Listing {
    private final List<String> lines = new ArrayList<>(List.of("entry:"));
    private String block = "%entry";
    private int names;

    String fresh() {
        return "%v" + names++;
    }

    /** Adds an instruction that has a result, and returns the result's name. */
    String value(String instruction) {
        String name = fresh();
        add(name + " = " + instruction);
        return name;
    }

    /** The same at the start of the function. */
    String atEntry(String instruction) {
        String name = fresh();
        extend(0, "\n  " + name + " = " + instruction);
        return name;
    }

    /** Adds an instruction, and returns its line for {@link #extend}. */
    int add(String instruction) {
        lines.add("  " + instruction);
        return lines.size() - 1;
    }

    void extend(int line, String more) {
        lines.set(line, lines.get(line) + more);
    }

    void start(String label) {
        block = label;
        lines.add(label.substring(1) + ":");
    }

    String block() {
        return block;
    }

    @Override
    public String toString() {
        return " {\n" + String.join("\n", lines) + "\n}\n\n";
    }
}
