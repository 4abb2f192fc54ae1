package dev.jisel.testkit.internal;

import static dev.jisel.testkit.internal.ValueType.DOUBLE;
import static dev.jisel.testkit.internal.ValueType.I1;
import static dev.jisel.testkit.internal.ValueType.I64;
import static dev.jisel.testkit.internal.ValueType.integer;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Straight-line code over a function's variables. It makes no poison and never looks at the bits of a NaN. */
final class RandomOperations {
    /** The type of each variable. */
    final List<ValueType> types;
    /** The value that each variable has at this point. */
    final List<String> values = new ArrayList<>();

    private final Random random;
    private final Listing out;
    private final RandomShuffles shuffles;
    private final Repertoire repertoire;
    /** The places to load from and store to. */
    private final List<String> bases = new ArrayList<>(List.of("%memory", "%memory", "@global"));

    RandomOperations(Random random, Listing out, List<ValueType> types, Repertoire repertoire) {
        this.random = random;
        this.repertoire = repertoire;
        this.out = out;
        this.shuffles = new RandomShuffles(random, out);
        this.types = types;
        for (int i = random.nextInt(3); i > 0; i--) {
            String size = random.nextInt(3) > 0
                    ? "512"
                    : binary("add", I64, out.value("zext i8 " + load(integer(8), "%memory") + " to i64"), "512");
            String local = out.value("alloca i8, i64 " + size + ", align " + any("1", "16", "64"));
            out.add("call void @llvm.memcpy.p0.p0.i64(ptr " + local + ", ptr %memory, i64 512, i1 0)");
            bases.add(local);
        }
        for (ValueType type : types) {
            values.add(load(type, at("%memory", "i8", String.valueOf(random.nextInt(448)))));
        }
    }

    /** Gives a variable a new value, or changes memory. */
    void step() {
        int variable = random.nextInt(types.size());
        ValueType type = types.get(variable);
        switch (random.nextInt(20)) {
            case 0, 1 -> store(type, operand(type), address());
            case 2 -> update();
            case 3 -> values.set(variable, convert(call(), I64, type));
            case 4 -> values.set(variable, operand(type));
            default -> values.set(variable, expression(type, values.get(variable)));
        }
    }

    private String expression(ValueType type, String a) {
        if (random.nextInt(7) == 0) {
            return select(condition(), I1, type, operand(type), random.nextBoolean() ? a : operand(type));
        }
        if (type.lanes() > 0 && random.nextBoolean()) {
            return vectorExpression(type, a);
        }
        return type.floating() ? floatExpression(type, a) : integerExpression(type, a);
    }

    private String vectorExpression(ValueType type, String a) {
        return switch (random.nextInt(9)) {
            case 0, 1 -> shuffles.shuffle(type, a, operand(type), type.lanes());
            case 2 ->
                out.value("insertelement " + type + " " + a + ", " + type.element() + " " + operand(type.element())
                        + ", i64 " + lane(type));
            case 3, 4 -> select(mask(type.lanes()), I1.times(type.lanes()), type, a, operand(type));
            case 5 ->
                binary(
                        type.floating() ? "fadd" : "xor",
                        type,
                        a,
                        convert(mask(type.lanes()), I1.times(type.lanes()), type));
            case 6 -> reinterpreted(type);
            default -> {
                ValueType other = anyElement().times(type.lanes());
                yield type.lanes() * other.bits() > 512
                        ? a
                        : convert(expression(other, convert(a, type, other)), other, type);
            }
        };
    }

    private ValueType anyElement() {
        return random.nextBoolean()
                ? types.get(random.nextInt(types.size())).element()
                : integer(8 << random.nextInt(4));
    }

    private String lane(ValueType type) {
        return random.nextBoolean()
                ? String.valueOf(random.nextInt(type.lanes()))
                : binary("urem", I64, variable(I64), String.valueOf(type.lanes()));
    }

    /** A vector of booleans. */
    private String mask(int lanes) {
        ValueType type = I1.times(lanes);
        ValueType compared = anyElement().times(lanes);
        return switch (random.nextInt(8)) {
            case 0 ->
                binary(any("and", "or", "xor"), type, mask(lanes), random.nextBoolean() ? mask(lanes) : constant(type));
            case 1 -> shuffles.shuffle(type, mask(lanes), random.nextBoolean() ? mask(lanes) : constant(type), lanes);
            case 2 ->
                random.nextBoolean() ? variable(type) : select(mask(lanes), type, type, mask(lanes), operand(type));
            default -> compare(lanes * compared.bits() > 512 ? integer(8).times(lanes) : compared);
        };
    }

    /** The bits of a value with lanes of another width, or with none. */
    private String reinterpreted(ValueType type) {
        int bits = type.bits() * Math.max(1, type.lanes());
        ValueType element = random.nextInt(4) == 0 ? I1 : anyElement();
        boolean fits = bits % element.bits() == 0 && bits / element.bits() <= 64 && element.bits() != 80;
        ValueType from = fits ? element.times(bits / element.bits()) : integer(bits);
        String value = fits && from.bits() == 1 ? mask(from.lanes()) : variable(from);
        return cast("bitcast", from.floating() ? withoutNan(from, value) : value, from, type);
    }

    private String toScalar(String value, ValueType from, ValueType to) {
        ValueType element = from.element();
        return switch (random.nextInt(4)) {
            case 0 ->
                convert(
                        cast("bitcast", mask(from.lanes()), I1.times(from.lanes()), integer(from.lanes())),
                        integer(from.lanes()),
                        to);
            case 1 ->
                convert(
                        out.value("call " + element + " @llvm.vector.reduce."
                                + (from.floating()
                                        ? any("fadd", "fmul")
                                        : any("add", "mul", "and", "or", "xor", "smin", "smax", "umin", "umax"))
                                + "." + from.suffix() + "("
                                + (from.floating() ? element + " " + constant(element) + ", " : "") + from + " " + value
                                + ")"),
                        element,
                        to);
            default ->
                convert(
                        out.value("extractelement " + from + " " + value + ", i32 " + random.nextInt(from.lanes())),
                        element,
                        to);
        };
    }

    private String broadcast(ValueType type, String element) {
        return type.lanes() == 0
                ? element
                : out.value("shufflevector " + type + " "
                        + out.value("insertelement " + type + " poison, " + type.element() + " " + element + ", i32 0")
                        + ", " + type + " poison, " + integer(32).times(type.lanes()) + " zeroinitializer");
    }

    private String integerExpression(ValueType type, String a) {
        String b = operand(type);
        return switch (random.nextInt(type.bits() == 1 ? 5 : 16)) {
            case 0, 1, 2 -> binary(any("add", "sub", "mul", "and", "or", "xor", "add", "xor"), type, a, b);
            case 3 -> binary(any("add", "sub", "xor"), type, b, a);
            case 4 -> binary(any("add", "xor", "sub"), type, a, convert(condition(), I1, type));
            case 5 -> binary(any("shl", "lshr", "ashr"), type, a, splat(type, random.nextInt(type.bits())));
            case 6 ->
                binary(
                        any("shl", "lshr", "ashr"),
                        type,
                        a,
                        Integer.bitCount(type.bits()) == 1
                                ? binary("and", type, b, splat(type, type.bits() - 1))
                                : binary("urem", type, b, splat(type, type.bits())));
            case 7 -> binary(any("udiv", "sdiv", "urem", "srem"), type, a, divisor(type));
            case 8 ->
                binary(
                        any("udiv", "sdiv", "urem", "srem"),
                        type,
                        a,
                        binary("or", type, binary("and", type, b, splat(type, -2)), splat(type, 2)));
            case 9 ->
                intrinsic(
                        any("smin", "smax", "umin", "umax", "sadd.sat", "uadd.sat", "ssub.sat", "usub.sat"),
                        type,
                        a,
                        b);
            // llc stops at a funnel shift of more than 128 bits by a variable amount.
            case 10 ->
                intrinsic(
                        any("fshl", "fshr"),
                        type,
                        a,
                        random.nextBoolean() ? a : b,
                        type.bits() > 128 ? constant(type) : operand(type));
            case 11 ->
                binary(
                        "xor",
                        type,
                        b,
                        random.nextBoolean()
                                ? intrinsic(
                                        any("ctpop", "bitreverse", type.bits() % 16 == 0 ? "bswap" : "ctpop"), type, a)
                                : out.value("call " + type + " @llvm." + any("ctlz.", "cttz.", "abs.") + type.suffix()
                                        + "(" + type + " " + a + ", i1 0)"));
            case 12 -> overflow(type, a, b);
            case 13 ->
                binary(
                        any("shl", "lshr", "ashr"),
                        type,
                        a,
                        broadcast(
                                type,
                                binary("urem", type.element(), variable(type.element()), String.valueOf(type.bits()))));
            case 14 -> binary("mul", type, halved(type, a), halved(type, b));
            default -> binary("add", type, binary("shl", type, a, splat(type, random.nextInt(4))), b);
        };
    }

    /** Often a value whose high half is known. */
    private String halved(ValueType type, String value) {
        int half = type.bits() / 2;
        return switch (random.nextInt(4)) {
            case 0 -> binary("lshr", type, value, splat(type, half));
            case 1 ->
                binary(
                        "and",
                        type,
                        value,
                        splat(type, BigInteger.ONE.shiftLeft(half).subtract(BigInteger.ONE)));
            case 2 ->
                convert(
                        convert(value, type, integer(half).times(type.lanes())),
                        integer(half).times(type.lanes()),
                        type);
            default -> value;
        };
    }

    private String overflow(ValueType type, String a, String b) {
        ValueType flag = I1.times(type.lanes());
        String pair = "{" + type + ", " + flag + "} ";
        String both = out.value("call " + pair + "@llvm." + any("s", "u") + any("add", "sub", "mul") + ".with.overflow."
                + type.suffix() + "(" + type + " " + a + ", " + type + " " + b + ")");
        String result = out.value("extractvalue " + pair + both + ", 0");
        String overflowed = out.value("extractvalue " + pair + both + ", 1");
        return random.nextBoolean()
                ? select(overflowed, flag, type, b, result)
                : binary("add", type, result, convert(overflowed, flag, type));
    }

    private String floatExpression(ValueType type, String a) {
        return switch (random.nextInt(10)) {
            case 0 -> out.value("fneg " + type + " " + a);
            case 1 ->
                intrinsic(
                        type.bits() > 64 || !repertoire.library() ? "fabs" : any("fabs", "sqrt", "floor", "trunc"),
                        type,
                        a);
            case 2 -> intrinsic("copysign", type, a, withoutNan(type, operand(type)));
            case 3 -> {
                String b = operand(type);
                yield select(
                        binary("fcmp " + any("olt", "ogt", "ole", "oge", "ult", "uge"), type, a, b),
                        I1.times(type.lanes()),
                        type,
                        a,
                        b);
            }
            default -> binary(any("fadd", "fsub", "fmul", "fdiv", "fadd"), type, a, operand(type));
        };
    }

    String condition() {
        return switch (random.nextInt(8)) {
            case 0 -> variable(I1);
            case 1 -> binary(any("and", "or", "xor"), I1, condition(), condition());
            default -> compare(types.get(random.nextInt(types.size())).element());
        };
    }

    private String compare(ValueType type) {
        if (type.floating()) {
            return binary(
                    "fcmp " + any("o", "u") + any("eq", "ne", "lt", "le", "gt", "ge"),
                    type,
                    variable(type),
                    operand(type));
        }
        String predicate = "icmp " + any("eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge");
        return random.nextInt(4) == 0
                ? binary(
                        predicate,
                        type,
                        binary(any("and", "sub"), type, variable(type), operand(type)),
                        "zeroinitializer")
                : binary(predicate, type, variable(type), operand(type));
    }

    private String call() {
        List<String> arguments = new ArrayList<>();
        for (int i = 0; i < 8; i++) {
            arguments.add("i64 " + (i % 3 == 1 ? variable(I64) : operand(I64)));
        }
        arguments.add("double " + (repertoire.admit(DOUBLE).floating() ? withoutNan(DOUBLE, operand(DOUBLE)) : "1.0"));
        return out.value("call i64 @opaque(" + String.join(", ", arguments) + ")");
    }

    /** Reads, changes and writes one place, sometimes with other code in between. */
    private void update() {
        ValueType type = integer(8 << random.nextInt(4));
        String address = address();
        String old = load(type, address);
        if (random.nextInt(3) == 0) {
            step();
        }
        store(type, binary(any("add", "sub", "and", "or", "xor"), type, old, operand(type)), address);
    }

    private String operand(ValueType type) {
        return switch (random.nextInt(8)) {
            case 0, 1 -> constant(type);
            case 2 -> load(type, address());
            default -> variable(type);
        };
    }

    /** A variable of this type, or some other one converted to it. */
    String variable(ValueType type) {
        int chosen = random.nextInt(types.size());
        for (int tries = random.nextInt(8); tries > 0 && !types.get(chosen).equals(type); tries--) {
            chosen = random.nextInt(types.size());
        }
        return convert(values.get(chosen), types.get(chosen), type);
    }

    private String convert(String value, ValueType from, ValueType to) {
        if (from.equals(to)) {
            return value;
        }
        if (from.lanes() > 0 && to.lanes() == 0) {
            return toScalar(value, from, to);
        }
        if (from.lanes() != to.lanes() && from.lanes() > 0) {
            return convert(
                    shuffles.shuffle(from, value, random.nextBoolean() ? value : constant(from), to.lanes()),
                    from.times(to.lanes()),
                    to);
        }
        if (from.lanes() != to.lanes() && random.nextBoolean()) {
            return broadcast(to, convert(value, from, to.element()));
        }
        if (from.lanes() != to.lanes()) {
            return out.value("insertelement " + to + " " + constant(to) + ", " + to.element() + " "
                    + convert(value, from, to.element()) + ", i32 " + random.nextInt(to.lanes()));
        }
        if (from.floating() == to.floating()) {
            boolean narrows = from.bits() > to.bits();
            return cast(
                    to.floating() ? (narrows ? "fptrunc" : "fpext") : (narrows ? "trunc" : any("zext", "sext")),
                    value,
                    from,
                    to);
        }
        if ((to.floating() ? from : to).bits() > 128) {
            ValueType middle = I64.times(to.lanes());
            return convert(convert(value, from, middle), middle, to);
        }
        if (from.floating() && to.bits() >= 16 && random.nextBoolean()) {
            String small = binary(
                    "fcmp olt",
                    from,
                    intrinsic("fabs", from, value),
                    convert(
                            splat(integer(16).times(from.lanes()), 30000),
                            integer(16).times(from.lanes()),
                            from));
            return cast("fptosi", select(small, I1.times(from.lanes()), from, value, "zeroinitializer"), from, to);
        }
        return to.floating()
                ? cast(any("sitofp", "uitofp"), value, from, to)
                : out.value("call " + to + " @llvm." + any("fptosi", "fptoui") + ".sat." + to.suffix() + "."
                        + from.suffix() + "(" + from + " " + value + ")");
    }

    /** Somewhere in the first 448 bytes of one of the bases. */
    private String address() {
        String base = bases.get(random.nextInt(bases.size()));
        if (random.nextBoolean()) {
            base = at(base, any("i8", "i16", "i32", "i64", "[3 x i32]"), binary("and", I64, variable(I64), "15"));
        }
        return at(base, "i8", String.valueOf(random.nextInt(random.nextBoolean() ? 16 : 256)));
    }

    String at(String base, String element, String index) {
        return out.value("getelementptr " + element + ", ptr " + base + ", i64 " + index);
    }

    private String load(ValueType type, String address) {
        // Random bits make floats that are huge or tiny, so most floats start as small integers.
        ValueType stored =
                type.floating() && random.nextInt(4) > 0 ? integer(16).times(type.lanes()) : inMemory(type);
        return convert(out.value("load " + stored + ", ptr " + address + ", align 1"), stored, type);
    }

    void store(ValueType type, String value, String address) {
        ValueType stored = inMemory(type);
        String bits = convert(type.floating() ? withoutNan(type, value) : value, type, stored);
        out.add("store " + stored + " " + bits + ", ptr " + address + ", align 1");
    }

    /** A type that holds the same values, with no padding bits and no invalid encodings. */
    private static ValueType inMemory(ValueType type) {
        int bits = type.floating() && type.bits() == 80 ? 128 : (type.bits() + 7) & -8;
        return new ValueType(type.floating(), bits, type.lanes());
    }

    private String withoutNan(ValueType type, String value) {
        return select(binary("fcmp uno", type, value, value), I1.times(type.lanes()), type, "zeroinitializer", value);
    }

    private String constant(ValueType type) {
        if (type.floating()) {
            ValueType source = DOUBLE.times(type.lanes());
            String number = any(
                    "0.0",
                    "-0.0",
                    "1.0",
                    "-2.5",
                    "0.125",
                    "1000.0",
                    type.bits() == 16 ? "65504.0" : "0x43E0000000000000");
            String literal = type.lanes() == 0
                    ? number
                    : "splat (" + (type.bits() > 64 ? DOUBLE : type.element()) + " " + number + ")";
            return type.bits() > 64 ? convert(literal, source, type) : literal;
        }
        if (type.lanes() == 0 || random.nextInt(3) == 0) {
            return splat(type, number(type.bits()));
        }
        return "<"
                + String.join(
                        ", ",
                        IntStream.range(0, type.lanes())
                                .mapToObj(lane -> type.element() + " " + number(type.bits()))
                                .toList())
                + ">";
    }

    private BigInteger number(int bits) {
        BigInteger number = switch (random.nextInt(4)) {
            case 0 -> BigInteger.valueOf(random.nextInt(13) - 2L);
            case 1 -> BigInteger.ONE.shiftLeft(random.nextInt(bits)).add(BigInteger.valueOf(random.nextInt(3) - 1L));
            case 2 ->
                BigInteger.ONE
                        .shiftLeft((8 << random.nextInt(4)) - random.nextInt(2))
                        .subtract(BigInteger.valueOf(random.nextInt(2)));
            default -> new BigInteger(1 + random.nextInt(bits), random);
        };
        return (random.nextInt(4) == 0 ? number.negate() : number).mod(BigInteger.ONE.shiftLeft(bits));
    }

    /** A constant that is neither 0 nor -1. */
    private String divisor(ValueType type) {
        BigInteger number = number(type.bits());
        return splat(type, number.signum() == 0 || number.bitCount() == type.bits() ? 2 : number);
    }

    private static String splat(ValueType type, Number number) {
        return type.lanes() == 0 ? number.toString() : "splat (" + type.element() + " " + number + ")";
    }

    String binary(String operation, ValueType type, String a, String b) {
        return out.value(operation + " " + type + " " + a + ", " + b);
    }

    private String cast(String operation, String value, ValueType from, ValueType to) {
        return out.value(operation + " " + from + " " + value + " to " + to);
    }

    private String select(String condition, ValueType flag, ValueType type, String a, String b) {
        return out.value("select " + flag + " " + condition + ", " + type + " " + a + ", " + type + " " + b);
    }

    private String intrinsic(String name, ValueType type, String... arguments) {
        return out.value("call " + type + " @llvm." + name + "." + type.suffix() + "(" + type + " "
                + String.join(", " + type + " ", arguments) + ")");
    }

    private String any(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
