package dev.jisel.ir;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Collects the warnings about one module. Any thread may add to it, and their timing does not change the result. */
public final class Warnings {
    /** Finding the line of each takes time, and nobody reads more. */
    private static final int MOST_SHOWN = 100;

    private final Map<String, Integer> firstPlaces = new HashMap<>();
    private final Map<Integer, Set<String>> byPlace = new TreeMap<>();

    /** Warns about a byte offset in the source. */
    public synchronized void add(int position, String message) {
        byPlace.computeIfAbsent(position, key -> new TreeSet<>()).add(message);
    }

    /** Warns only at the first place in the source for which this message is given. */
    public synchronized void addOnce(int position, String message) {
        firstPlaces.put(message, Math.min(position, firstPlaces.getOrDefault(message, position)));
    }

    /** The warnings in the order of the source. */
    public synchronized List<Diagnostic> diagnose(Source source) {
        for (Map.Entry<String, Integer> first : firstPlaces.entrySet()) {
            add(first.getValue(), first.getKey());
        }
        List<Diagnostic> all = new ArrayList<>();
        for (Map.Entry<Integer, Set<String>> place : byPlace.entrySet()) {
            for (String message : place.getValue()) {
                if (all.size() == MOST_SHOWN) {
                    all.add(source.diagnose(
                            Diagnostic.Severity.WARNING, InputError.NO_POSITION, "further warnings are left out"));
                    return all;
                }
                all.add(source.diagnose(Diagnostic.Severity.WARNING, place.getKey(), message));
            }
        }
        return all;
    }
}
