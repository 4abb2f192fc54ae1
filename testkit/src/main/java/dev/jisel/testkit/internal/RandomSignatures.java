package dev.jisel.testkit.internal;

import static dev.jisel.testkit.internal.ValueType.integer;
import static dev.jisel.testkit.internal.ValueType.real;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/**
 * Two modules that call each other with random signatures, to be built by different compilers. Both sides work out
 * every scalar from the 512 bytes of {@code @noise}, and the receiver calls {@code @check(signature, scalar, equal)}.
 *
 * @param callers defines {@code @call_all}
 * @param signatures the text of each signature, for messages
 * @param checks how many calls of {@code @check} a run makes
 */
public record RandomSignatures(String callers, String callees, List<String> signatures, int checks) {
    private static final String DECLARATIONS =
            "@noise = external global [512 x i8]\ndeclare void @check(i32, i32, i32)\n\n";
    private static final int[] WIDTHS = {1, 7, 8, 16, 24, 32, 32, 33, 64, 64, 65, 96, 128, 129, 200, 256};
    private static final int[] LENGTHS = {1, 2, 2, 3, 4, 4, 5, 7, 8, 9, 16};

    /** A scalar or a vector inside a value; {@code path} is its indices for {@code extractvalue}. */
    private record Member(ValueType type, String path, int offset) {}

    private record Value(String type, String attribute, List<Member> members) {}

    /** Makes {@code count} signatures, which use the float types of the given widths. */
    public static RandomSignatures generate(long seed, int count, List<Integer> floatWidths) {
        Generator generator = new Generator(new Random(seed), floatWidths);
        Listing all = new Listing();
        for (int i = 0; i < count; i++) {
            generator.signature();
            all.add("call void @caller" + i + "()");
        }
        all.add("ret void");
        return new RandomSignatures(
                DECLARATIONS + generator.callers + "define void @call_all()" + all,
                DECLARATIONS + generator.callees,
                generator.signatures,
                generator.checks);
    }

    private static final class Generator {
        final StringBuilder callers = new StringBuilder();
        final StringBuilder callees = new StringBuilder();
        final List<String> signatures = new ArrayList<>();
        int checks;
        private final Random random;
        private final List<Integer> floatWidths;

        Generator(Random random, List<Integer> floatWidths) {
            this.random = random;
            this.floatWidths = floatWidths;
        }

        void signature() {
            int number = signatures.size();
            Listing caller = new Listing();
            Listing callee = new Listing();
            List<String> parameters = new ArrayList<>();
            List<String> arguments = new ArrayList<>();
            for (int i = random.nextInt(12); i > 0; i--) {
                Value value = value();
                parameters.add(value.type + " " + value.attribute + "%a" + i);
                arguments.add(value.type + " " + value.attribute + build(value, caller));
                check(value, "%a" + i, callee);
            }
            Value result = value();
            String head = result.attribute + result.type + " @callee" + number;
            String signature = head + "(" + String.join(", ", parameters) + ")";
            callee.add("ret " + result.type + " " + build(result, callee));
            check(result, caller.value("call " + head + "(" + String.join(", ", arguments) + ")"), caller);
            caller.add("ret void");
            callees.append("define " + signature + callee);
            callers.append("declare " + signature + "\ndefine void @caller" + number + "()" + caller);
            signatures.add(signature);
        }

        private Value value() {
            Value value = nested(2);
            boolean integer = value.type.matches("i[0-9]+");
            return integer
                    ? new Value(value.type, List.of("", "signext ", "zeroext ").get(random.nextInt(3)), value.members)
                    : value;
        }

        private Value nested(int depth) {
            if (depth == 0 || random.nextInt(4) > 0) {
                ValueType scalar = random.nextInt(3) == 0
                        ? real(floatWidths.get(random.nextInt(floatWidths.size())))
                        : integer(WIDTHS[random.nextInt(WIDTHS.length)]);
                boolean vector = random.nextInt(3) == 0;
                ValueType type = vector ? scalar.times(LENGTHS[random.nextInt(LENGTHS.length)]) : scalar;
                return new Value(type.toString(), "", List.of(new Member(type, "", random.nextInt(400))));
            }
            int count = random.nextInt(6);
            boolean array = random.nextInt(3) == 0;
            Value element = nested(depth - 1);
            List<Value> fields = new ArrayList<>(Collections.nCopies(count, element));
            if (!array) {
                fields.replaceAll(unused -> nested(depth - 1));
            }
            List<Member> members = new ArrayList<>();
            for (int i = 0; i < count; i++) {
                for (Member member : fields.get(i).members) {
                    members.add(new Member(member.type, ", " + i + member.path, random.nextInt(400)));
                }
            }
            String struct =
                    "{" + String.join(", ", fields.stream().map(Value::type).toList()) + "}";
            return new Value(
                    array
                            ? "[" + count + " x " + element.type + "]"
                            : random.nextInt(4) == 0 ? "<" + struct + ">" : struct,
                    "",
                    members);
        }

        private static String build(Value value, Listing out) {
            String whole = "zeroinitializer";
            for (Member member : value.members) {
                ValueType type = member.type;
                String part = type.lanes() == 0 ? scalar(member, 0, out) : "zeroinitializer";
                for (int lane = 0; lane < type.lanes(); lane++) {
                    part = out.value("insertelement " + type + " " + part + ", " + type.element() + " "
                            + scalar(member, lane, out) + ", i32 " + lane);
                }
                whole = member.path.isEmpty()
                        ? part
                        : out.value("insertvalue " + value.type + " " + whole + ", " + type + " " + part + member.path);
            }
            return whole;
        }

        private void check(Value value, String whole, Listing out) {
            for (Member member : value.members) {
                ValueType type = member.type;
                String part = member.path.isEmpty()
                        ? whole
                        : out.value("extractvalue " + value.type + " " + whole + member.path);
                for (int lane = 0; lane < Math.max(1, type.lanes()); lane++) {
                    String got = type.lanes() == 0
                            ? part
                            : out.value("extractelement " + type + " " + part + ", i32 " + lane);
                    String equal = out.value((type.floating() ? "fcmp oeq " : "icmp eq ") + type.element() + " " + got
                            + ", " + scalar(member, lane, out));
                    out.add("call void @check(i32 " + signatures.size() + ", i32 " + checks++ + ", i32 "
                            + out.value("zext i1 " + equal + " to i32") + ")");
                }
            }
        }

        /** An integer is cut from a wider one, so that the bits above it are noise too. */
        private static String scalar(Member member, int lane, Listing out) {
            ValueType type = member.type.element();
            ValueType loaded = integer(type.floating() ? 16 : (type.bits() + 64) & -64);
            String noise = out.value("load volatile " + loaded + ", ptr getelementptr (i8, ptr @noise, i64 "
                    + (member.offset + lane) + "), align 1");
            return out.value((type.floating() ? "sitofp " : "trunc ") + loaded + " " + noise + " to " + type);
        }
    }
}
