package dev.jisel.codegen.internal;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;

/** The names that a misspelt one may stand for. */
public final class NearNames {
    private static final int MOST = 3;
    private static final int FARTHEST = 3;

    private NearNames() {}

    /** The few known names that take the fewest edits, if those are few. */
    public static List<String> of(String name, Collection<String> known) {
        List<String> nearest = new ArrayList<>();
        int least = Math.min(FARTHEST, 1 + name.length() / 3);
        for (String candidate : known) {
            int distance = Math.abs(name.length() - candidate.length()) > least
                    ? Integer.MAX_VALUE
                    : distance(name.toLowerCase(Locale.ROOT), candidate);
            if (distance < least) {
                nearest.clear();
                least = distance;
            }
            if (distance == least && nearest.size() < MOST) {
                nearest.add(candidate);
            }
        }
        return nearest;
    }

    /** How many characters have to be added, dropped or replaced. */
    private static int distance(String from, String to) {
        int[] row = new int[to.length() + 1];
        Arrays.setAll(row, column -> column);
        for (int i = 0; i < from.length(); i++) {
            int diagonal = row[0]++;
            for (int j = 0; j < to.length(); j++) {
                int replaced = diagonal + (from.charAt(i) == to.charAt(j) ? 0 : 1);
                diagonal = row[j + 1];
                row[j + 1] = Math.min(replaced, 1 + Math.min(row[j], diagonal));
            }
        }
        return row[to.length()];
    }
}
