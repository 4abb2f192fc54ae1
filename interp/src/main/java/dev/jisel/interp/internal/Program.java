package dev.jisel.interp.internal;

import dev.jisel.ir.DataLayout;
import dev.jisel.ir.Function;
import dev.jisel.ir.IRModule;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.IntType;
import dev.jisel.ir.Names;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Runs a module from {@code main}, with the most common functions of the C library. */
public final class Program implements Interpreter.Outside {
    private static final Pattern DIRECTIVE = Pattern.compile("%(0?)(\\d{0,3})(hh|h|ll|l|z|j|t|)(.?)", Pattern.DOTALL);

    /** How many arguments the functions need that do not need one. */
    private static final Map<String, Integer> ARGUMENTS =
            Map.of("abort", 0, "calloc", 2, "strcpy", 2, "strcmp", 2, "strncmp", 3, "memcmp", 3, "bcmp", 3);

    /** The status that a shell shows for a program that aborts. */
    private static final int ABORTED = 134;

    /** What a program has printed, with one character for each byte, and its status. */
    public record Ending(int status, String output) {}

    private static final class Exit extends RuntimeException {
        private static final long serialVersionUID = 1;
        final int status;

        Exit(int status) {
            super(null, null, false, false);
            this.status = status;
        }
    }

    private final StringBuilder output = new StringBuilder();
    private final Interpreter interpreter;

    private Program(DataLayout layout, long steps) {
        this.interpreter = new Interpreter(layout, this, steps, new HashMap<>());
    }

    /**
     * Runs a program that has no arguments.
     *
     * @throws Inconclusive if the run proves nothing
     */
    public static Ending run(IRModule module, DataLayout layout, long steps) {
        Function main = module.functions().stream()
                .filter(function -> function.name().equals("main") && !function.isDeclaration())
                .findFirst()
                .orElseThrow(() -> Inconclusive.unsupported("a main of another module"));
        if (module.variables().stream().anyMatch(variable -> variable.name().matches("llvm.global_[cd]tors"))) {
            throw Inconclusive.unsupported("constructors and destructors");
        }
        Program program = new Program(layout, steps);
        int status;
        try {
            Datum result = program.interpreter.call(
                    main,
                    main.functionType().parameters().stream()
                            .map(type -> Datum.of(
                                    type,
                                    leaf -> leaf instanceof IntType integer
                                            ? Scalar.of(integer.bits(), 1)
                                            : Scalar.anything((int) layout.bits(leaf))))
                            .toList());
            if (!(result instanceof Scalar)) {
                throw Inconclusive.unspecified("a main with no status");
            }
            status = number(result);
        } catch (Exit exit) {
            status = exit.status;
        }
        if (status == ABORTED && !program.output.isEmpty()) {
            throw Inconclusive.unspecified("what is printed before an abort");
        }
        return new Ending(status & 255, program.output.toString());
    }

    private static int number(Datum value) {
        return value.lane(0).require("a call with").intValue();
    }

    @Override
    public Datum call(Interpreter caller, Function callee, Instruction call, List<Datum> in) {
        int before = output.length();
        switch (in.size() < ARGUMENTS.getOrDefault(callee.name(), 1) ? "" : callee.name()) {
            case "exit" -> throw new Exit(number(in.get(0)));
            case "abort" -> throw new Exit(ABORTED);
            case "putchar" -> {
                output.append((char) (number(in.get(0)) & 255));
                return Casts.resize(
                        Casts.resize(in.get(0).lane(0), 8, false),
                        in.get(0).lane(0).width(),
                        false);
            }
            case "puts" -> {
                output.append(string(in.get(0))).append('\n');
                return open(call);
            }
            case "printf" -> {
                print(string(in.get(0)), in.listIterator(1));
                return Datum.of(
                        call.type(), type -> Scalar.of(caller.operations.width(type), output.length() - before));
            }
            case "strlen" -> {
                return Datum.of(
                        call.type(),
                        type -> Scalar.of(
                                caller.operations.width(type), string(in.get(0)).length()));
            }
            case "memcmp", "bcmp", "strcmp", "strncmp" -> {
                return order(callee.name(), call, in);
            }
            case "strcpy" -> {
                String text = string(in.get(1)) + '\0';
                for (int i = 0; i < text.length(); i++) {
                    caller.memory().store(IntType.I8, Scalar.of(8, text.charAt(i)), at(in.get(0), i), 1);
                }
                return in.get(0);
            }
            case "malloc", "calloc" -> {
                boolean clears = callee.name().equals("calloc");
                BigInteger size = size(in.get(0)).multiply(clears ? size(in.get(1)) : BigInteger.ONE);
                Region object = caller.memory()
                        .allocate(
                                "a heap object",
                                size.bitLength() > 62 ? -1 : size.longValue(),
                                caller.layout.pointerBits(0) / 4);
                object.fill(0, clears ? object.size() : 0, Scalar.of(8, 0));
                return caller.pointer(object, 0);
            }
            case "free" -> {
                Region region = in.get(0).lane(0).base();
                if (region != null) {
                    caller.memory().release(Memory.reach(in.get(0).lane(0), 0, 1, true));
                }
                return open(call);
            }
            default -> throw Inconclusive.unsupported("a call of @" + Names.quoted(callee.name()));
        }
    }

    private Datum open(Instruction call) {
        return Datum.of(call.type(), type -> Scalar.anything(interpreter.operations.width(type)));
    }

    private static BigInteger size(Datum value) {
        return value.lane(0).require("a length of");
    }

    private static Scalar at(Datum pointer, long offset) {
        return Integers.apply(
                Instruction.Kind.ADD, pointer.lane(0), Scalar.of(pointer.lane(0).width(), offset));
    }

    private int character(Datum pointer, long offset) {
        return number(interpreter.memory().load(IntType.I8, at(pointer, offset), 1));
    }

    /** Where the two differ, the number is the library's choice. */
    private Datum order(String name, Instruction call, List<Datum> in) {
        long length = in.size() < 3
                ? Long.MAX_VALUE
                : size(in.get(2)).min(Scalar.mask(63)).longValue();
        for (long i = 0; i < length; i++) {
            int next = character(in.get(0), i);
            if (next != character(in.get(1), i)) {
                return open(call);
            }
            if (next == 0 && name.startsWith("str")) {
                break;
            }
        }
        return Datum.of(call.type(), type -> Scalar.of(interpreter.operations.width(type), 0));
    }

    private String string(Datum pointer) {
        StringBuilder text = new StringBuilder();
        for (int next = character(pointer, 0); next != 0; next = character(pointer, text.length())) {
            text.append((char) next);
        }
        return text.toString();
    }

    private void print(String format, Iterator<Datum> arguments) {
        output.append(DIRECTIVE.matcher(format).replaceAll(directive -> {
            String conversion = directive.group(4);
            if (conversion.equals("%")) {
                return "%";
            }
            if (!arguments.hasNext()
                    || !conversion.matches("[diuxXcs]")
                    || directive.group(3).startsWith("h")) {
                throw Inconclusive.unsupported("printf's " + directive.group());
            }
            String text =
                    convert(conversion, directive.group(3), arguments.next().lane(0));
            boolean zeros = !directive.group(1).isEmpty();
            String padding =
                    (zeros ? "0" : " ").repeat(Math.max(0, Integer.parseInt("0" + directive.group(2)) - text.length()));
            return Matcher.quoteReplacement(
                    zeros && text.startsWith("-") ? "-" + padding + text.substring(1) : padding + text);
        }));
    }

    private String convert(String conversion, String length, Scalar value) {
        if (conversion.equals("s")) {
            return string(value);
        }
        BigInteger bits = value.require("printing");
        if (value.width() > 32 ? length.isEmpty() : length.equals("ll")) {
            throw Inconclusive.undefined("a printf argument of another type");
        }
        return switch (conversion) {
            case "c" -> String.valueOf((char) (bits.intValue() & 255));
            case "u" -> bits.toString();
            case "x" -> bits.toString(16);
            case "X" -> bits.toString(16).toUpperCase(Locale.ROOT);
            default -> value.signed().toString();
        };
    }
}
