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
    PHI_INPUTS;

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
        };
    }

    private static String lines(int count, IntFunction<String> line) {
        return IntStream.range(0, count).mapToObj(line).collect(Collectors.joining("\n", "", "\n"));
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
