package dev.jisel.jit;

import static dev.jisel.ir.Constants.i64;
import static dev.jisel.ir.IntType.I1;
import static dev.jisel.ir.IntType.I64;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jisel.codegen.Selector;
import dev.jisel.ir.BasicBlock;
import dev.jisel.ir.Condition;
import dev.jisel.ir.FunctionBuilder;
import dev.jisel.ir.FunctionBuilder.Variable;
import dev.jisel.ir.IRBuilder;
import dev.jisel.ir.IRModule;
import dev.jisel.ir.Instruction.Kind;
import dev.jisel.ir.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Runs what the builder makes. */
class BuiltCodeTest extends WithJit {
    private static final int VARIABLES = 5;
    private static final int STEPS = 60;

    /** Each assignment is {@code to = 3 * left + right + 1}, and the low bit of a variable picks the next block. */
    private record Block(List<Assignment> assignments, int tested, int ifOdd, int ifEven) {}

    private record Assignment(int to, int left, int right) {}

    private static List<Block> randomGraph(Random random) {
        int size = 1 + random.nextInt(12);
        return Stream.generate(() -> new Block(
                        Stream.generate(() -> new Assignment(
                                        random.nextInt(VARIABLES),
                                        random.nextInt(VARIABLES),
                                        random.nextInt(VARIABLES)))
                                .limit(random.nextInt(3))
                                .toList(),
                        random.nextInt(VARIABLES),
                        random.nextInt(size),
                        random.nextInt(size)))
                .limit(size)
                .toList();
    }

    private static long simulate(List<Block> graph, long start) {
        long[] values = IntStream.range(0, VARIABLES).mapToLong(i -> start + i).toArray();
        Block block = graph.getFirst();
        for (int step = 0; step < STEPS; step++) {
            block.assignments.forEach(each -> values[each.to] = 3 * values[each.left] + values[each.right] + 1);
            block = graph.get((values[block.tested] & 1) != 0 ? block.ifOdd : block.ifEven);
        }
        return values[0] ^ values[1];
    }

    /** The blocks are filled in any order, and some are unreachable or in irreducible loops. */
    private static IRModule build(List<Block> graph, Random random) {
        IRBuilder module = new IRBuilder("random");
        FunctionBuilder f = module.define("f", I64, I64);
        List<Variable> variables = IntStream.range(0, VARIABLES)
                .mapToObj(i -> f.variable("v", f.add(f.argument(0), i64(i))))
                .toList();
        Variable steps = f.variable("steps", i64(0));
        List<BasicBlock> labels = graph.stream().map(block -> f.block("b")).toList();
        BasicBlock exit = f.block("exit");
        f.branch(labels.getFirst());
        f.enter(exit);
        f.ret(f.binary(Kind.XOR, f.get(variables.get(0)), f.get(variables.get(1))));
        List<Integer> order =
                new ArrayList<>(IntStream.range(0, graph.size()).boxed().toList());
        Collections.shuffle(order, random);
        for (int index : order) {
            Block block = graph.get(index);
            BasicBlock body = f.block("body");
            f.enter(labels.get(index));
            f.branch(f.compare(Condition.EQ, f.get(steps), i64(STEPS)), exit, body);
            f.enter(body);
            f.set(steps, f.add(f.get(steps), i64(1)));
            for (Assignment each : block.assignments) {
                Value product = f.mul(i64(3), f.get(variables.get(each.left)));
                f.set(variables.get(each.to), f.add(f.add(product, f.get(variables.get(each.right))), i64(1)));
            }
            f.branch(
                    f.cast(Kind.TRUNC, f.get(variables.get(block.tested)), I1),
                    labels.get(block.ifOdd),
                    labels.get(block.ifEven));
        }
        return module.build();
    }

    @Test
    void variablesInRandomGraphsKeepTheirValues() throws Exception {
        Random random = new Random(Long.getLong("jisel.seed", 1));
        try (Jit dag = open(VERIFIED.withSelector(Selector.DAG))) {
            for (int i = 0; i < 120; i++) {
                List<Block> graph = randomGraph(random);
                IRModule module = build(graph, random);
                long start = random.nextLong();
                for (Jit each : List.of(jit, dag)) {
                    assertThat(call(each.load(module).function("f"), start))
                            .as("%s", graph)
                            .isEqualTo(simulate(graph, start));
                }
            }
        }
    }

    @Test
    void aRefusalNamesTheFunctionAndTheInstruction() {
        IRBuilder module = new IRBuilder("built");
        FunctionBuilder f = module.define("f", I64);
        f.ret(f.intrinsic("llvm.unheard.of", I64));
        assertThatThrownBy(() -> jit.load(module.build()))
                .hasMessageMatching(
                        "built: error: in @f, at '.* = call i64 @llvm.unheard.of\\(\\)': the intrinsic .* is not supported");
    }
}
