package dev.jisel.testkit.internal.check;

import dev.jisel.ir.Names;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The result of a check.
 *
 * @param checked how many functions have run on all sides
 * @param calls how many calls they had
 * @param unchecked why each other function has not, by its name
 * @param findings at most one for each function and side
 */
public record Verdict(int checked, int calls, Map<String, String> unchecked, List<Finding> findings) {
    static final Verdict NONE = new Verdict(0, 0, Map.of(), List.of());
    private static final int EXAMPLES = 3;

    Verdict plus(Verdict other) {
        Map<String, String> both = new LinkedHashMap<>(unchecked);
        both.putAll(other.unchecked);
        return new Verdict(
                checked + other.checked,
                calls + other.calls,
                both,
                Stream.concat(findings.stream(), other.findings.stream()).toList());
    }

    /** How many functions have been tried. */
    public int functions() {
        return checked + unchecked.size();
    }

    /** The findings of wrong code and of crashes of jisel.  */
    public List<Finding> faults() {
        return findings.stream().filter(Finding::isFault).toList();
    }

    public String text() {
        return faults().stream().map(finding -> "\n" + finding.text()).collect(Collectors.joining()) + summary();
    }

    /** The counts, and why functions are not checked. */
    public String summary() {
        StringBuilder text = new StringBuilder();
        text.append("\nChecked " + checked + " of " + functions() + " functions with " + calls + " calls"
                + (faults().isEmpty() && checked > 0 ? "; all agree with the interpreter.\n" : ".\n"));
        Map<String, List<String>> byReason = new TreeMap<>();
        unchecked.forEach((name, why) ->
                byReason.computeIfAbsent(why, key -> new ArrayList<>()).add("@" + Names.quoted(name)));
        byReason.entrySet().stream()
                .sorted(Comparator.comparingInt(entry -> -entry.getValue().size()))
                .forEach(entry -> {
                    List<String> names = entry.getValue();
                    text.append("  " + names.size() + " not checked: " + entry.getKey() + " ("
                            + String.join(", ", names.subList(0, Math.min(EXAMPLES, names.size())))
                            + (names.size() > EXAMPLES ? ", ...)\n" : ")\n"));
                });
        return text.toString();
    }
}
