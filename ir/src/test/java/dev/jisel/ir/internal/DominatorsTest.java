package dev.jisel.ir.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class DominatorsTest {
    @Property(seed = "1", tries = 300)
    void agreesWithTheDefinition(@ForAll @IntRange(min = 1, max = 24) int size, @ForAll long seed) {
        Random random = new Random(seed);
        int[][] graph = new int[size][];
        Arrays.setAll(
                graph,
                i -> random.ints(1 + random.nextInt(3) - random.nextInt(8) / 7, 0, size)
                        .toArray());
        Dominators dominators = new Dominators(graph);
        BitSet reachable = reachableWithout(graph, -1);
        List<Integer> order =
                Arrays.stream(dominators.reversePostorder()).boxed().toList();
        assertThat(order)
                .containsExactlyInAnyOrderElementsOf(reachable.stream().boxed().toList());
        for (int a = 0; a < size; a++) {
            assertThat(dominators.isReachable(a)).isEqualTo(reachable.get(a));
            BitSet avoiding = reachableWithout(graph, a);
            for (int b = 0; b < size; b++) {
                assertThat(dominators.dominates(a, b)).isEqualTo(!avoiding.get(b));
            }
            // Dominators come in order, so the last one before a node is its immediate dominator.
            int closest = -1;
            for (int i = 0; i < order.indexOf(a); i++) {
                closest = dominators.dominates(order.get(i), a) ? order.get(i) : closest;
            }
            assertThat(dominators.immediateDominator(a)).isEqualTo(closest);
        }
    }

    private static BitSet reachableWithout(int[][] graph, int removed) {
        BitSet seen = new BitSet();
        Deque<Integer> work = new ArrayDeque<>(List.of(0));
        while (!work.isEmpty()) {
            int node = work.pop();
            if (node != removed && !seen.get(node)) {
                seen.set(node);
                Arrays.stream(graph[node]).forEach(work::push);
            }
        }
        return seen;
    }
}
