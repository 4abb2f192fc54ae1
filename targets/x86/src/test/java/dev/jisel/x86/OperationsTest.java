package dev.jisel.x86;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Families of operations, each checked against the same thing in C. */
class OperationsTest {
    /** A float type's name in IR, in intrinsics and in C, and the ending of its functions in libm. */
    private record Real(String ir, String suffix, String c, String libm) {
        String fill(String text) {
            return text.replace("$T", ir).replace("$S", suffix).replace("$C", c).replace("$L", libm);
        }
    }

    private static final List<Real> REALS = List.of(
            new Real("float", "f32", "float", "f"),
            new Real("double", "f64", "double", ""),
            new Real("x86_fp80", "f80", "long double", "l"),
            new Real("fp128", "f128", "_Float128", "f128"));
    /** In the order whose bits mean equal, greater, less and unordered. */
    private static final List<String> CONDITIONS = List.of(
            "false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule", "une",
            "true");

    private final Suite suite = new Suite();

    @Test
    void everyFloatComparisonAsValueBranchAndSelect() {
        Map<String, String> uses = new TreeMap<>(
                Map.of(
                        "value", "%r = zext i1 %c to i32\n ret i32 %r",
                        "branch", "br i1 %c, label %y, label %n\n y: ret i32 1\n n: ret i32 0",
                        "inverted branch", "br i1 %c, label %y, label %n\n n: ret i32 0\n y: ret i32 1",
                        "negation", "%n = xor i1 %c, true\n %r = select i1 %n, i32 0, i32 %one\n ret i32 %r",
                        "select", "%r = select i1 %c, i32 %one, i32 0\n ret i32 %r",
                        "float select",
                                "%f = sitofp i32 %one to $T\n %s = select i1 %c, $T %f, $T zeroinitializer\n %r = fptosi $T %s to i32\n ret i32 %r"));
        for (Real real : REALS) {
            for (String condition : CONDITIONS) {
                uses.forEach((use, code) -> add(
                        real,
                        "fcmp " + condition + " as " + use,
                        "define i32 @SELF($T %a, $T %b, i32 %one) {\n %c = fcmp " + condition + " $T %a, %b\n" + code
                                + "\n}",
                        "int SELF($C, $C, int)",
                        "EACH($C, a) EACH($C, b) SAME(SELF(a, b, 1), " + CONDITIONS.indexOf(condition)
                                + " >> RELATION(a, b) & 1);"));
            }
        }
        suite.run();
    }

    @Test
    void mathIntrinsics() {
        for (Real real : REALS) {
            for (String name : List.of(
                    "sqrt",
                    "fabs",
                    "floor",
                    "ceil",
                    "trunc",
                    "rint",
                    "nearbyint",
                    "round",
                    "roundeven",
                    "sin",
                    "cos",
                    "tan",
                    "asin",
                    "acos",
                    "atan",
                    "sinh",
                    "cosh",
                    "tanh",
                    "exp",
                    "exp2",
                    "exp10",
                    "log",
                    "log2",
                    "log10")) {
                math(real, name, "$T %a", "$C", "EACH($C, a) SAME_REAL(SELF(a), " + name + "$L(a));");
            }
            for (String name : List.of("pow", "atan2", "copysign")) {
                math(
                        real,
                        name,
                        "$T %a, $T %b",
                        "$C, $C",
                        "EACH($C, a) EACH($C, b) SAME_REAL(SELF(a, b), " + name + "$L(a, b));");
            }
            for (String name : List.of("min", "max")) {
                String pairs = "EACH($C, a) EACH($C, b) ";
                math(
                        real,
                        name + "num",
                        "$T %a, $T %b",
                        "$C, $C",
                        pairs + "if (a || b) SAME_REAL(SELF(a, b), f" + name + "$L(a, b));");
                math(
                        real,
                        name + "imum",
                        "$T %a, $T %b",
                        "$C, $C",
                        pairs + "SAME_REAL(SELF(a, b), a != a || b != b ? NAN : BEFORE(a, b) == "
                                + (name.equals("min") ? 1 : 0) + " ? a : b);");
            }
            math(
                    real,
                    "fma",
                    "$T %a, $T %b, $T %c",
                    "$C, $C, $C",
                    "EACH($C, a) EACH($C, b) SAME_REAL(SELF(a, b, -a * b), fma$L(a, b, -a * b));");
            math(real, "ldexp", "$T %a, i32 %n", "$C, int", "EACH($C, a) SAME_REAL(SELF(a, -3), ldexp$L(a, -3));");
            math(real, "powi", "$T %a, i32 %n", "$C, int", "EACH($C, a) SAME_REAL(SELF(a, 2), a * a);");
            add(
                    real,
                    "frem",
                    "define $T @SELF($T %a, $T %b) {\n %r = frem $T %a, %b\n ret $T %r\n}",
                    "$C SELF($C, $C)",
                    "EACH($C, a) EACH($C, b) SAME_REAL(SELF(a, b), fmod$L(a, b));");
            for (String name : List.of("lround", "llround", "lrint", "llrint")) {
                add(
                        real,
                        name,
                        "define i64 @SELF($T %a) {\n %r = call i64 @llvm." + name + ".i64.$S($T %a)\n ret i64 %r\n}",
                        "long SELF($C)",
                        "EACH($C, a) if (fabs(a) < 1e18) SAME(SELF(a), " + name + "$L(a));");
            }
            for (int mask : new int[] {3, 4, 8, 16, 32, 64, 128, 256, 512, 96, 144, 264, 504, 516, 519, 960, 1020}) {
                add(
                        real,
                        "is.fpclass " + mask,
                        "define zeroext i1 @SELF($T %a) {\n %r = call i1 @llvm.is.fpclass.$S($T %a, i32 " + mask
                                + ")\n ret i1 %r\n}",
                        "_Bool SELF($C)",
                        "EACH($C, a) SAME(SELF(a), " + mask + " >> CLASS(a) & 1);");
            }
        }
        suite.run();
    }

    @Test
    void memoryIntrinsicsTouchExactlyTheirBytes() {
        for (int size : new int[] {0, 1, 2, 3, 7, 8, 9, 15, 16, 17, 31, 33, 63, 64, 65, 127, 128, 129, 300}) {
            for (String length : List.of(String.valueOf(size), "%n")) {
                for (String name : List.of("memcpy", "memmove", "memset")) {
                    boolean set = name.equals("memset");
                    for (int distance : name.equals("memmove") ? new int[] {-3, 3} : new int[] {400}) {
                        String source = set ? "0xAB" : "bytes + 5 + " + distance;
                        suite.add(
                                name + " of " + size + " at distance " + distance,
                                "define void @SELF(ptr %to, $X %x, i64 %n) {\n call void @llvm.$N.i64(ptr %to, $X %x, i64 $Z, i1 0)\n ret void\n}"
                                        .replace("$X", set ? "i8" : "ptr")
                                        .replace("$N", name + (set ? ".p0" : ".p0.p0"))
                                        .replace("$Z", length),
                                "void SELF(void *, " + (set ? "int" : "void *") + ", long)",
                                "SAME(EFFECT(SELF(bytes + 5, $A)), EFFECT($N(bytes + 5, $A)));"
                                        .replace("$A", source + ", " + size)
                                        .replace("$N", name));
                    }
                }
            }
        }
        suite.run();
    }

    @Test
    void switchesOfEveryShape() {
        for (int bits : new int[] {1, 5, 8, 16, 32, 64, 128}) {
            long most = Long.MAX_VALUE >> (64 - Math.min(bits, 64));
            List<long[]> shapes = List.of(
                    new long[0],
                    new long[] {1},
                    new long[] {-most - 1, -1, 0, most},
                    LongStream.range(0, 12).toArray(),
                    LongStream.range(-128, 128).toArray(),
                    LongStream.rangeClosed(most - 8, most).toArray(),
                    LongStream.range(-4, 5).map(i -> most + i).toArray(),
                    LongStream.range(-20, 20).filter(i -> i % 3 != 0).toArray(),
                    LongStream.range(0, 19).map(i -> i * i * i * 977).toArray(),
                    LongStream.range(0, 30).map(i -> i / 10 * 0x7FFFFFFAL + i).toArray());
            for (int shape = 0; shape < shapes.size(); shape++) {
                // With runs of 1 each case has its own block; with 4, neighbours share one.
                switchOn(bits, shapes.get(shape), 1, "shape " + shape);
                switchOn(bits, shapes.get(shape), 4, "shape " + shape);
            }
        }
        suite.run();
    }

    private void switchOn(int bits, long[] keys, int run, String label) {
        BigInteger modulus = BigInteger.ONE.shiftLeft(bits);
        List<BigInteger> cases = LongStream.of(keys)
                .mapToObj(key -> BigInteger.valueOf(key).mod(modulus))
                .distinct()
                .toList();
        StringBuilder table = new StringBuilder();
        StringBuilder blocks = new StringBuilder();
        List<String> inputs = new ArrayList<>(List.of("[-1, %entry]"));
        for (int i = 0; i < cases.size(); i++) {
            table.append(" i" + bits + " " + cases.get(i) + ", label %b" + i / run);
            if (i % run == 0) {
                blocks.append("b" + i / run + ": br label %end\n");
                inputs.add("[" + i / run + ", %b" + i / run + "]");
            }
        }
        String literals = String.join(
                "", cases.stream().map(key -> key.longValue() + "UL, ").toList());
        suite.add(
                "switch on i" + bits + ", " + label,
                "define i32 @SELF(i128 %wide) {\n entry: %x = " + (bits == 128 ? "bitcast" : "trunc")
                        + " i128 %wide to i" + bits
                        + "\n switch i" + bits + " %x, label %end [" + table + " ]\n" + blocks
                        + "end: %r = phi i32 " + String.join(", ", inputs) + "\n ret i32 %r\n}",
                "int SELF(__int128)",
                "check_switch(SELF, " + bits + ", (long[]){" + literals + "0}, " + cases.size() + ", " + run + ");");
    }

    private void math(Real real, String name, String parameters, String prototype, String check) {
        String callee = "@llvm." + name + ".$S" + (parameters.contains("i32") ? ".i32" : "");
        add(
                real,
                name,
                "define $T @SELF(" + parameters + ") {\n %r = call $T " + callee + "(" + parameters
                        + ")\n ret $T %r\n}",
                "$C SELF(" + prototype + ")",
                check);
    }

    private void add(Real real, String label, String function, String prototype, String check) {
        suite.add(label + " on " + real.ir, real.fill(function), real.fill(prototype), real.fill(check));
    }
}
