package dev.jisel.benchmark;

import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A way in which one function can grow. */
enum Shape {
    INSTRUCTIONS,
    LIVE_VALUES,
    CALLS,
    SWITCH_CASES,
    PHI_INPUTS,
    NESTED_LOOPS,
    ROTATING_PHIS,
    VALUES_ACROSS_CALLS,
    VALUES_IN_A_LOOP,
    AGGREGATE_MEMBERS;

    /** A module of several functions of this shape and size. */
    String module(int functions, int size) {
        return "declare i64 @next(i64)\n"
                + lines(functions, i -> "define i64 @f" + i + "(ptr %p, i64 %v0) {\nentry:\n" + body(size) + "}");
    }

    private String body(int size) {
        String result = "ret i64 %v" + size + "\n";
        return switch (this) {
            case INSTRUCTIONS ->
                lines(
                                size,
                                i -> "%v" + (i + 1) + " = "
                                        + List.of("add", "mul", "xor").get(i % 3) + " i64 %v" + i + ", %v"
                                        + Math.max(0, i - 3))
                        + result;
            case LIVE_VALUES ->
                lines(size, i -> "%x" + i + " = load volatile i64, ptr %p") + "call i64 @next(i64 0)\n"
                        + lines(size, i -> "%v" + (i + 1) + " = sub i64 %x" + i + ", %v" + i) + result;
            case CALLS ->
                lines(size, i -> """
    %v# = call i64 @next(i64 %v@)
    %c# = icmp eq i64 %v#, %v0
    br i1 %c#, label %out, label %b#
    b#:""".replace("#", String.valueOf(i + 1)).replace("v@", "v" + i)) + result
                        + "out:\nret i64 0\n";
            case SWITCH_CASES ->
                "switch i64 %v0, label %out [\n"
                        + lines(size, i -> "i64 " + ((long) i / 50 * 1000 + i % 50) + ", label %b" + i) + "]\n"
                        + lines(size, i -> "b" + i + ":\nstore i64 " + i + ", ptr %p\nbr label %out")
                        + "out:\nret i64 0\n";
            case PHI_INPUTS ->
                lines(size, i -> """
    %x# = load volatile i64, ptr %p
    %c# = icmp eq i64 %x#, #
    br i1 %c#, label %out, label %b@
    b@:""".replace("#", String.valueOf(i)).replace("@", String.valueOf(i + 1)))
                        + "br label %out\nout:\n%r = phi i64 "
                        + lines(size, i -> "[%x" + i + ", " + (i == 0 ? "%entry" : "%b" + i) + "],") + "[0, %b" + size
                        + "]\nret i64 %r\n";
            case NESTED_LOOPS ->
                "br label %h0\n"
                        + lines(
                                size,
                                i -> numbered(
                                        "h#:\n%i# = phi i64 [0, " + (i == 0 ? "%entry" : "%h" + (i - 1))
                                                + "], [%n#, %l#]\nbr label %h@",
                                        i))
                        + numbered("h#:\nbr label %l#\nl#:\nbr label %l" + (size - 1) + "\n", size)
                        + lines(size, i -> numbered("""
    l#:
    store volatile i64 %i#, ptr %p
    %n# = add i64 %i#, 1
    %c# = icmp ult i64 %n#, %v0
    br i1 %c#, label %h#, label\s""" + (i == 0 ? "%out" : "%l" + (i - 1)), i))
                        + "out:\nret i64 0\n";
            case ROTATING_PHIS ->
                "br label %loop\nloop:\n"
                        + lines(size, i -> numbered("%x# = phi i64 [#, %entry], [%x@, %loop]", i))
                        + numbered("%x# = load volatile i64, ptr %p\n", size)
                        + "%c = icmp eq i64 %x0, %v0\nbr i1 %c, label %out, label %loop\nout:\nret i64 %x1\n";
            case VALUES_ACROSS_CALLS, VALUES_IN_A_LOOP ->
                lines(size, i -> "%x" + i + " = load volatile i64, ptr %p") + "br label %b0\nb0:\n"
                        + lines(size, i -> numbered("""
    %r# = call i64 @next(i64 #)
    %c# = icmp eq i64 %r#, 0
    br i1 %c#, label %out, label %b@
    b@:""", i))
                        + lines(size, i -> numbered("%v@ = sub i64 %x#, %v#", i))
                        + (this == VALUES_IN_A_LOOP ? "br i1 %c0, label %b0, label %end\nend:\n" : "")
                        + result + "out:\nret i64 0\n";
            case AGGREGATE_MEMBERS ->
                "%a = load T, ptr %p\ncall i64 @next(i64 0)\nstore T %a, ptr %p\nret i64 0\n"
                        .replace("T", "[" + size / 2 + " x {float, double}]");
        };
    }

    /** Puts a number for each {@code #}, and the next one for each {@code @} that no name follows. */
    private static String numbered(String text, int number) {
        return text.replace("#", String.valueOf(number)).replaceAll("@(?!next)", String.valueOf(number + 1));
    }

    private static String lines(int count, IntFunction<String> line) {
        return IntStream.range(0, count).mapToObj(line).collect(Collectors.joining("\n", "", "\n"));
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
