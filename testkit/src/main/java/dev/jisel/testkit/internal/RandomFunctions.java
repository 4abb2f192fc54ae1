package dev.jisel.testkit.internal;

import static dev.jisel.testkit.internal.ValueType.I1;
import static dev.jisel.testkit.internal.ValueType.I64;
import static dev.jisel.testkit.internal.ValueType.integer;
import static dev.jisel.testkit.internal.ValueType.real;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.StringJoiner;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Random functions {@code void (ptr memory, ptr results)} that keep many variables live through branches, loops and
 * calls. Each reads and writes 512 bytes of {@code memory} and of {@code @global}, may call {@code @opaque}, and at the
 * end stores its variables 64 bytes apart in {@code results}. {@code @functions} lists them, with a null at the end.
 */
public final class RandomFunctions {
    private static final String OPAQUE = "declare i64 @opaque(i64, i64, i64, i64, i64, i64, i64, i64, double)\n";
    private static final int WIDEST = 260;
    private static final int MOST_VARIABLES = 48;
    private static final int[] WIDTHS = {1, 5, 8, 8, 13, 16, 16, 24, 32, 32, 32, 33, 48, 64, 64, 64, 65, 128, 128, 200};

    private static final int[] LENGTHS = {1, 2, 2, 3, 4, 4, 4, 5, 6, 7, 8, 8, 12, 16, 17, 32};

    private final Random random;
    private final String name;
    private final Listing out = new Listing();
    private final List<ValueType> types = new ArrayList<>();
    private final RandomOperations code;
    private final Repertoire repertoire;

    /** With a signature of its own, the function also passes aggregates around; these are the functions that it calls. */
    private @Nullable List<String> declarations;

    /** The variables' values at the end of a block. */
    private record Edge(String block, List<String> values) {}

    private RandomFunctions(
            Random random, String name, List<ValueType> palette, int mostVariables, Repertoire repertoire) {
        this.random = random;
        this.repertoire = repertoire;
        this.name = name;
        for (int i = random.nextInt(random.nextBoolean() && !repertoire.tiny() ? 10 : mostVariables); i >= 0; i--) {
            types.add(palette.get(random.nextInt(palette.size())));
        }
        this.code = new RandomOperations(random, out, types, repertoire);
    }

    private static List<ValueType> mostlyScalars(Random random, List<Integer> floatWidths) {
        List<ValueType> palette = new ArrayList<>(List.of(I64));
        for (int i = random.nextInt(5); i >= 0; i--) {
            palette.add(
                    switch (random.nextInt(12)) {
                        case 0, 1, 2 -> real(32 << random.nextInt(2));
                        case 3 -> real(floatWidths.get(random.nextInt(floatWidths.size())));
                        case 4 ->
                            (random.nextBoolean() ? real(32 << random.nextInt(2)) : integer(8 << random.nextInt(4)))
                                    .times(2 + random.nextInt(3));
                        default -> integer(WIDTHS[random.nextInt(WIDTHS.length)]);
                    });
        }
        return palette;
    }

    /** Vectors of at most 64 bytes, many of one length and many of 16 bytes. */
    private static List<ValueType> vectors(Random random) {
        List<ValueType> palette = new ArrayList<>();
        int lanes = LENGTHS[random.nextInt(LENGTHS.length)];
        for (int i = random.nextInt(3); i >= 0; i--) {
            ValueType element = switch (random.nextInt(12)) {
                case 0, 1, 2 -> real(32 << random.nextInt(2));
                case 3 -> I1;
                case 4 -> random.nextInt(3) == 0 ? real(16) : integer(WIDTHS[random.nextInt(WIDTHS.length - 1)]);
                default -> integer(8 << random.nextInt(4));
            };
            int bits = Math.max(8, Integer.highestOneBit(2 * element.bits() - 1));
            palette.add(element.times(random.nextInt(3) == 0 ? 128 / bits : Math.min(lanes, 512 / bits)));
        }
        return palette;
    }

    /** A module of {@code count} functions, which use the float types of the given widths. */
    public static String module(long seed, int count, List<Integer> floatWidths) {
        Random random = new Random(seed);
        return module(
                count,
                name -> new RandomFunctions(
                                random, name, mostlyScalars(random, floatWidths), MOST_VARIABLES, Repertoire.ALL)
                        .body(3));
    }

    /** A module of {@code count} functions whose variables are vectors. */
    public static String vectorModule(long seed, int count) {
        Random random = new Random(seed);
        return module(count, name -> new RandomFunctions(random, name, vectors(random), 2, Repertoire.ALL).body(1));
    }

    /**
     * A module of the functions from number {@code first} up to {@code end}, each with a random signature. A function
     * depends only on the seed and its number. {@code @global} is defined, and there is no {@code @functions}.
     */
    public static String withSignatures(long seed, int first, int end, Repertoire repertoire) {
        StringBuilder text = new StringBuilder("@global = global [512 x i8] c\"");
        new Random(seed).ints(512, 0, 256).forEach(value -> text.append("\\%02X".formatted(value)));
        text.append("\"\n").append(OPAQUE);
        for (int i = first; i < end; i++) {
            Random random = new Random(new SplittableRandom(seed * 1_000_003 + i).nextLong());
            boolean vectors = random.nextInt(repertoire.tiny() ? 8 : 4) == 0;
            List<ValueType> palette = vectors ? vectors(random) : mostlyScalars(random, Repertoire.ALL.floatWidths());
            if (random.nextBoolean()) {
                int lanes = vectors ? 1 + random.nextInt(19) : 0;
                palette.add(integer(1
                                + random.nextInt(vectors ? Math.min(128, Integer.highestOneBit(512 / lanes)) : WIDEST))
                        .times(lanes));
            }
            palette.replaceAll(repertoire::admit);
            int most = vectors ? 2 : repertoire.tiny() ? 4 : random.nextInt(8) == 0 ? MOST_VARIABLES : 6;
            text.append(new RandomFunctions(random, "@f" + i, palette, most, repertoire)
                    .define(vectors || repertoire.tiny() ? 1 : 1 + random.nextInt(2)));
        }
        return text.toString();
    }

    private static String module(int count, Function<String, Listing> bodies) {
        StringBuilder text = new StringBuilder("@global = external global [512 x i8]\n" + OPAQUE);
        StringBuilder table = new StringBuilder("@functions = constant [" + (count + 1) + " x ptr] [");
        for (int i = 0; i < count; i++) {
            text.append("define void @f" + i + "(ptr %memory, ptr %results)" + bodies.apply("@f" + i));
            table.append("ptr @f" + i + ", ");
        }
        return text + table.toString() + "ptr null]\n";
    }

    private Listing body(int depth) {
        compute(depth);
        out.add("ret void");
        return out;
    }

    private void compute(int depth) {
        statements(depth, 3 + random.nextInt(8));
        for (int i = 0; i < types.size(); i++) {
            code.store(types.get(i), code.values.get(i), code.at("%results", "i8", String.valueOf(64 * i)));
        }
    }

    /** The whole definition, with further parameters and a result. */
    private String define(int depth) {
        List<String> callees = new ArrayList<>();
        declarations = callees;
        StringBuilder parameters = new StringBuilder("ptr %memory, ptr %results");
        for (int i = random.nextInt(repertoire.tiny() ? 4 : 8); i > 0; i--) {
            Bundle parameter = bundle();
            parameters.append(", " + parameter.type() + extension(parameter) + " %p" + i);
            parameter.unpack(out, "%p" + i, code.values);
        }
        compute(depth);
        Bundle result = bundle();
        out.add("ret " + result.type() + " " + result.pack(out, code.values));
        return String.join("", callees) + "define" + convention() + extension(result) + " " + result.type() + " " + name
                + "(" + parameters + ")" + out;
    }

    private Bundle bundle() {
        return Bundle.random(random, types, repertoire.tiny() ? 1 : 2);
    }

    private String convention() {
        return random.nextInt(4) == 0 ? " fastcc" : "";
    }

    private String extension(Bundle bundle) {
        return bundle.type().startsWith("i")
                ? List.of("", "", " signext", " zeroext").get(random.nextInt(4))
                : "";
    }

    /** Sends variables through a call, through memory, or through a choice between two aggregates. */
    private void passAround(List<String> callees) {
        Bundle bundle = bundle();
        String type = bundle.type();
        String value = switch (random.nextInt(4)) {
            case 0 -> {
                String one = bundle.pack(out, code.values);
                code.step();
                yield out.value("select i1 " + code.condition() + ", " + type + " " + one + ", " + type + " "
                        + bundle.pack(out, code.values));
            }
            case 1 -> {
                String slot = out.atEntry("alloca " + type);
                out.add("store " + type + " " + bundle.pack(out, code.values) + ", ptr " + slot);
                code.step();
                yield out.value("load " + type + ", ptr " + slot);
            }
            default -> {
                StringJoiner parameters = new StringJoiner(", ", "(", ")\n");
                StringJoiner arguments = new StringJoiner(", ", "(", ")");
                for (int i = random.nextInt(repertoire.tiny() ? 4 : 10); i > 0; i--) {
                    Bundle argument = bundle();
                    String parameter = argument.type() + extension(argument);
                    parameters.add(parameter);
                    arguments.add(parameter + " " + argument.pack(out, code.values));
                }
                String callee = convention() + extension(bundle) + " " + type + " " + name + ".callee" + callees.size();
                callees.add("declare" + callee + parameters);
                yield out.value("call" + callee + arguments);
            }
        };
        bundle.unpack(out, value, code.values);
    }

    private void statements(int depth, int count) {
        for (int i = 0; i < count; i++) {
            switch (depth == 0 ? -1 : random.nextInt(10)) {
                case 0 -> branch(depth - 1, 2);
                case 1 -> branch(depth - 1, 2 + random.nextInt(5));
                case 2, 3 -> loop(depth - 1);
                case 4 -> permute();
                case 5 -> {
                    if (declarations != null) {
                        passAround(declarations);
                    } else {
                        code.step();
                    }
                }
                default -> code.step();
            }
        }
    }

    /** Moves values between variables of one type, which makes cycles among the phis that follow. */
    private void permute() {
        for (int swaps = random.nextInt(3 * types.size()); swaps >= 0; swaps--) {
            int a = random.nextInt(types.size());
            int b = random.nextInt(types.size());
            if (types.get(a).equals(types.get(b))) {
                Collections.swap(code.values, a, b);
            }
        }
    }

    /** A branch or a switch. Its first way may lead straight to the join, over a critical edge. */
    private void branch(int depth, int ways) {
        String join = out.fresh();
        boolean direct = random.nextBoolean();
        List<String> labels = new ArrayList<>();
        for (int i = 0; i < ways; i++) {
            labels.add(i == 0 && direct ? join : out.fresh());
        }
        if (ways == 2) {
            branchOn(code.condition(), labels.get(0), labels.get(1));
        } else {
            ValueType type = integer(8 << random.nextInt(4));
            int stride = random.nextBoolean() ? 1 : 17;
            String value = code.binary(
                    "mul", type, code.binary("and", type, code.variable(type), "7"), String.valueOf(stride));
            StringBuilder cases = new StringBuilder();
            for (int i = 1; i < ways; i++) {
                cases.append(" " + type + " " + i * stride + ", label " + labels.get(i));
            }
            out.add("switch " + type + " " + value + ", label " + labels.get(0) + " [" + cases + " ]");
        }
        Edge before = edge();
        List<Edge> edges = new ArrayList<>();
        for (String label : labels) {
            if (label.equals(join)) {
                edges.add(before);
                continue;
            }
            out.start(label);
            Collections.copy(code.values, before.values);
            statements(depth, random.nextInt(3));
            edges.add(edge());
            out.add("br label " + join);
        }
        join(join, edges);
    }

    /**
     * A loop of a few rounds. It may have a second exit, and values from before its last permutation may outlive it.
     */
    private void loop(int depth) {
        String header = out.fresh();
        String exit = out.fresh();
        String counter = out.fresh();
        String entry = out.block();
        out.add("br label " + header);
        out.start(header);
        int firstPhi = out.add(counter + " = phi i32 [0, " + entry + "]");
        for (int i = 0; i < types.size(); i++) {
            code.values.set(i, out.value("phi " + types.get(i) + " [" + code.values.get(i) + ", " + entry + "]"));
        }
        List<Edge> exits = new ArrayList<>();
        statements(depth, random.nextInt(4));
        if (random.nextInt(3) == 0) {
            String rest = out.fresh();
            branchOn(code.binary("and", I1, code.condition(), code.condition()), exit, rest);
            exits.add(edge());
            out.start(rest);
        }
        Edge leaving = edge();
        permute();
        statements(0, random.nextInt(3));
        exits.add(random.nextBoolean() ? edge() : new Edge(out.block(), leaving.values));
        String next = out.value("add i32 " + counter + ", 1");
        String again =
                out.value("icmp ult i32 " + (random.nextBoolean() ? next : counter) + ", " + (2 + random.nextInt(3)));
        branchOn(again, header, exit);
        out.extend(firstPhi, ", [" + next + ", " + out.block() + "]");
        for (int i = 0; i < types.size(); i++) {
            out.extend(firstPhi + 1 + i, ", [" + code.values.get(i) + ", " + out.block() + "]");
        }
        join(exit, exits);
    }

    private void branchOn(String condition, String yes, String no) {
        switch (Math.max(random.nextInt(8), repertoire.tiny() ? 1 : 0)) {
            case 0 ->
                out.add("indirectbr ptr "
                        + out.value("select i1 " + condition + ", ptr blockaddress(" + name + ", " + yes
                                + "), ptr blockaddress(" + name + ", " + no + ")")
                        + ", [label " + yes + ", label " + no + "]");
            case 1, 2, 3 ->
                out.add("br i1 " + code.binary("xor", I1, condition, "true") + ", label " + no + ", label " + yes);
            default -> out.add("br i1 " + condition + ", label " + yes + ", label " + no);
        }
    }

    private Edge edge() {
        return new Edge(out.block(), List.copyOf(code.values));
    }

    private void join(String label, List<Edge> edges) {
        out.start(label);
        for (int i = 0; i < types.size(); i++) {
            String first = edges.get(0).values.get(i);
            boolean same = true;
            List<String> inputs = new ArrayList<>();
            for (Edge edge : edges) {
                same &= edge.values.get(i).equals(first);
                inputs.add("[" + edge.values.get(i) + ", " + edge.block + "]");
            }
            code.values.set(i, same ? first : out.value("phi " + types.get(i) + " " + String.join(", ", inputs)));
        }
    }
}
