package dev.jisel.compare.internal;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.github.difflib.algorithm.Change;
import com.github.difflib.algorithm.myers.MyersDiffWithLinearSpace;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Two listings side by side. Lines are paired by their shape, and {@link Renaming} then says whether the names in a
 * pair agree.
 *
 * @param left the left listing, without the labels that nothing names
 */
record Diff(List<Line> left, List<Line> right, List<Pair> pairs) {
    /** Longer listings are paired piece by piece, since the time grows with the square of the differences. */
    private static final int PIECE = 5000;

    /** The places of a line in each listing, or -1 where it has no partner. */
    @JsonFormat(shape = JsonFormat.Shape.ARRAY)
    record Pair(int left, int right, boolean same) {}

    static Diff of(List<Line> leftListing, List<Line> rightListing, Dialect dialect) {
        List<Line> left = new ArrayList<>();
        List<Line> right = new ArrayList<>();
        List<Dialect.Shape> leftShapes = shapes(leftListing, dialect, left);
        List<Dialect.Shape> rightShapes = shapes(rightListing, dialect, right);
        List<Pair> pairs = new ArrayList<>();
        long pieces = Math.max(left.size(), right.size()) / PIECE + 1L;
        for (long piece = 0; piece < pieces; piece++) {
            int l = (int) (left.size() * piece / pieces);
            int r = (int) (right.size() * piece / pieces);
            align(
                    masks(leftShapes.subList(l, (int) (left.size() * (piece + 1) / pieces))),
                    masks(rightShapes.subList(r, (int) (right.size() * (piece + 1) / pieces))),
                    l,
                    r,
                    pairs);
        }
        return new Diff(left, right, new Renaming(leftShapes, rightShapes, pairs).check());
    }

    /** Adds the lines that matter to {@code kept}, and returns their shapes. */
    private static List<Dialect.Shape> shapes(List<Line> lines, Dialect dialect, List<Line> kept) {
        List<Dialect.Shape> all = lines.stream().map(dialect::shape).toList();
        Set<Dialect.Name> named = new HashSet<>();
        IntStream.range(0, all.size())
                .filter(i -> !lines.get(i).isLabel())
                .forEach(i -> named.addAll(all.get(i).names()));
        List<Dialect.Shape> shapes = new ArrayList<>();
        for (int i = 0; i < all.size(); i++) {
            if (!lines.get(i).isLabel() || named.containsAll(all.get(i).names())) {
                kept.add(lines.get(i));
                shapes.add(all.get(i));
            }
        }
        return shapes;
    }

    private static List<String> masks(List<Dialect.Shape> shapes) {
        return shapes.stream().map(Dialect.Shape::mask).toList();
    }

    private static void align(List<String> left, List<String> right, int leftStart, int rightStart, List<Pair> pairs) {

        boolean[] deleted = new boolean[left.size() + 1];
        boolean[] inserted = new boolean[right.size() + 1];
        for (Change change : new MyersDiffWithLinearSpace<String>().computeDiff(left, right, null)) {
            Arrays.fill(deleted, change.startOriginal, change.endOriginal, true);
            Arrays.fill(inserted, change.startRevised, change.endRevised, true);
        }
        int l = 0;
        int r = 0;
        while (l < left.size() || r < right.size()) {
            boolean same = !deleted[l] && !inserted[r];
            pairs.add(new Pair(
                    same || deleted[l] ? leftStart + l++ : -1, same || inserted[r] ? rightStart + r++ : -1, same));
        }
    }

    long changedLines() {
        return pairs.stream().filter(pair -> !pair.same()).count();
    }
}
