package dev.jisel.compare.internal;

import dev.jisel.compare.internal.Dialect.Name;
import dev.jisel.compare.internal.Dialect.Shape;
import dev.jisel.compare.internal.Dialect.Use;
import dev.jisel.compare.internal.Diff.Pair;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Decides whether paired lines differ in more than their names. Two registers correspond once paired lines have written
 * them, and two labels if they are paired. Assembly text does not show all that an instruction reads and writes, so
 * this is exact only about the operands that it sees.
 */
final class Renaming {
    private final List<Shape> left;
    private final List<Shape> right;
    private final List<Pair> pairs;
    /** The registers that paired lines write anywhere, as left and right. */
    private final Set<List<String>> partners = new HashSet<>();
    /** The registers that lines without a partner write. Those lines show the difference already. */
    private final Set<String> looseLeft = new HashSet<>();

    private final Set<String> looseRight = new HashSet<>();
    /** For each side, the pair that defines each label. */
    private final Map<String, Pair> leftLabels = new HashMap<>();

    private final Map<String, Pair> rightLabels = new HashMap<>();
    /** For each side, the pair that has last written each register since a label, a branch or a call. */
    private final Map<String, Pair> leftWriters = new HashMap<>();

    private final Map<String, Pair> rightWriters = new HashMap<>();

    Renaming(List<Shape> left, List<Shape> right, List<Pair> pairs) {
        this.left = left;
        this.right = right;
        this.pairs = pairs;
        for (Pair pair : pairs) {
            String leftResult = result(left, pair.left());
            String rightResult = result(right, pair.right());
            if (!pair.same()) {
                looseLeft.add(leftResult);
                looseRight.add(rightResult);
            } else if (left.get(pair.left()).mask().equals(":")) {
                leftLabels.put(left.get(pair.left()).names().get(0).name(), pair);
                rightLabels.put(right.get(pair.right()).names().get(0).name(), pair);
            } else {
                partners.add(List.of(leftResult, rightResult));
            }
        }
    }

    /** The register that a line writes; empty if there is none, or no line. */
    private static String result(List<Shape> shapes, int index) {
        return index < 0
                ? ""
                : shapes.get(index).names().stream()
                        .filter(name -> name.use() == Use.WRITE)
                        .map(Name::name)
                        .findFirst()
                        .orElse("");
    }

    /** The pairs, of which those whose names disagree are no longer the same. */
    List<Pair> check() {
        List<Pair> checked = new ArrayList<>();
        for (Pair pair : pairs) {
            checked.add(!pair.same() || agrees(pair) ? pair : new Pair(pair.left(), pair.right(), false));
            follow(pair, left, pair.left(), leftWriters);
            follow(pair, right, pair.right(), rightWriters);
        }
        return checked;
    }

    private static void follow(Pair pair, List<Shape> shapes, int index, Map<String, Pair> writers) {
        String result = result(shapes, index);
        if (!result.isEmpty()) {
            writers.put(result, pair);
        } else if (index >= 0) {
            writers.clear();
        }
    }

    private boolean agrees(Pair pair) {
        List<Name> leftNames = left.get(pair.left()).names();
        List<Name> rightNames = right.get(pair.right()).names();
        return IntStream.range(0, leftNames.size()).allMatch(i -> {
            String l = leftNames.get(i).name();
            String r = rightNames.get(i).name();
            return switch (leftNames.get(i).use()) {
                case WRITE -> true;
                case READ -> holdTheSame(l, r);
                case LABEL ->
                    !leftLabels.containsKey(l)
                            || !rightLabels.containsKey(r)
                            || leftLabels.get(l).equals(rightLabels.get(r));
            };
        });
    }

    private boolean holdTheSame(String l, String r) {
        Pair leftWriter = leftWriters.get(l);
        Pair rightWriter = rightWriters.get(r);
        if (leftWriter != null && rightWriter != null && leftWriter.same() && rightWriter.same()) {
            return leftWriter.equals(rightWriter);
        }
        return l.equals(r) || partners.contains(List.of(l, r)) || looseLeft.contains(l) || looseRight.contains(r);
    }
}
