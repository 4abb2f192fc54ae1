package dev.jisel.testkit.internal.check;

import dev.jisel.interp.internal.Inconclusive;
import dev.jisel.ir.Attributes;
import dev.jisel.ir.DataLayout;
import dev.jisel.ir.Function;
import dev.jisel.ir.Names;
import dev.jisel.ir.SpecialType;
import dev.jisel.ir.Type;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;

/**
 * How a call lies on the tape, the memory through which a harness passes all values: the number of the function, its
 * parameters, and then its result. The tape starts with the offset of its next entry.
 *
 * @param types those of the parameters and the result. A stub keeps what {@code byval} and {@code sret} point to.
 * @param offsets of each of them, and of the end
 */
record Entry(Function function, List<Type> types, List<Integer> offsets) {
    static final int WORD = 4;

    /** The function of {@code check.c} that ends a probe at a call that does not return. */
    static final String LEAVE = "check_leave";

    private static final int MOST_BYTES = 1 << 14;
    private static final Set<Attributes.Flag> PASSED =
            EnumSet.range(Attributes.Flag.SIGNEXT, Attributes.Flag.SWIFTASYNC);

    static Entry of(Function function, DataLayout layout) {
        List<Type> types = new ArrayList<>(function.functionType().parameters());
        for (int i = 0; i < types.size(); i++) {
            Attributes attributes = function.attributes().parameter(i);
            if (attributes.has(Attributes.Flag.INALLOCA)
                    || attributes.has(Attributes.Flag.PREALLOCATED)
                    || attributes.has(Attributes.Flag.SWIFTERROR)) {
                throw new Inconclusive(Inconclusive.Kind.UNSUPPORTED, "a parameter that only its front end can pass");
            }
            types.set(
                    i,
                    function.isDeclaration()
                            ? Objects.requireNonNullElse(attributes.pointeeType(), types.get(i))
                            : types.get(i));
        }
        types.add(function.functionType().result());
        List<Integer> offsets = new ArrayList<>(List.of(WORD));
        for (Type type : types) {
            if (type instanceof SpecialType && type != SpecialType.VOID) {
                throw new Inconclusive(Inconclusive.Kind.UNSUPPORTED, "a value of type " + type);
            }
            long end = offsets.get(offsets.size() - 1) + (type == SpecialType.VOID ? 0 : layout.storeSize(type));
            if (end > MOST_BYTES) {
                throw new Inconclusive(Inconclusive.Kind.LIMIT, "more than " + MOST_BYTES + " bytes of arguments");
            }
            offsets.add((int) end);
        }
        return new Entry(function, types, offsets);
    }

    /** The place of the result among the types. */
    int result() {
        return types.size() - 1;
    }

    boolean returns() {
        return !function.attributes().function().has(Attributes.Flag.NORETURN);
    }

    int size() {
        return offsets.get(types.size());
    }

    /** A function that calls this one with the arguments of the first entry, and stores the result there. */
    String caller(String name) {
        StringBuilder text = new StringBuilder("define internal void " + name + "()");
        for (Attributes.Key key :
                List.of(Attributes.Key.TARGET_CPU, Attributes.Key.TARGET_FEATURES, Attributes.Key.USE_SOFT_FLOAT)) {
            String value = function.attributes().function().get(key);
            text.append(value == null ? "" : " \"" + key + "\"=" + Names.stringLiteral(value));
        }
        text.append(" {\n").append(places(String.valueOf(WORD)));
        StringJoiner arguments = new StringJoiner(", ", "(", ")\n");
        for (int i = 0; i < result(); i++) {
            text.append(load(i, "%at" + i));
            arguments.add(types.get(i) + spell(function.attributes().parameter(i)) + " %value" + i);
        }
        boolean returns = types.get(result()) != SpecialType.VOID;
        return text + (returns ? "  %result = call " : "  call ")
                + function.attributes().convention()
                + spell(function.attributes().result()) + " " + function.functionType() + " " + Subject.symbol(function)
                + arguments + (returns ? store(result(), "%result", "%at" + result()) : "") + "  ret void\n}\n";
    }

    /** A body for a declaration, which stores the arguments in the next entry and takes the result from there. */
    String stub(int number, String prefix) {
        StringBuilder text = new StringBuilder("""
    entry:
      %%start = load i32, ptr @check_tape, align 1
      %%end = add i32 %%start, %d
      store i32 %%end, ptr @check_tape, align 1
    %s  store i32 %d, ptr %%base, align 1
    """.formatted(size(), places("%start"), number));
        for (int i = 0; i < result(); i++) {
            Attributes attributes = function.attributes().parameter(i);
            if (attributes.has(Attributes.Flag.SRET)) {
                text.append(load(i, "%at" + i)).append(store(i, "%value" + i, prefix + i));
            } else if (attributes.pointeeType() != null) {
                text.append(load(i, prefix + i)).append(store(i, "%value" + i, "%at" + i));
            } else {
                text.append(store(i, prefix + i, "%at" + i));
            }
        }
        Type type = types.get(result());
        if (!returns()) {
            return text + "  call void @" + LEAVE + "()\n  unreachable\n";
        }
        return text
                + (type == SpecialType.VOID
                        ? "  ret void\n"
                        : load(result(), "%at" + result()) + "  ret " + type + " %value" + result() + "\n");
    }

    private String places(String start) {
        StringBuilder text = new StringBuilder("  %base = getelementptr i8, ptr @check_tape, i32 " + start + "\n");
        for (int i = 0; i < types.size(); i++) {
            text.append("  %at" + i + " = getelementptr i8, ptr %base, i32 " + offsets.get(i) + "\n");
        }
        return text.toString();
    }

    private String load(int place, String address) {
        return "  %value" + place + " = load " + types.get(place) + ", ptr " + address + ", align 1\n";
    }

    private String store(int place, String value, String address) {
        return "  store " + types.get(place) + " " + value + ", ptr " + address + ", align 1\n";
    }

    private static String spell(Attributes attributes) {
        StringBuilder text = new StringBuilder();
        for (Attributes.Flag flag : PASSED) {
            if (attributes.has(flag)) {
                boolean typed =
                        flag == Attributes.Flag.BYVAL || flag == Attributes.Flag.SRET || flag == Attributes.Flag.BYREF;
                text.append(" " + flag.name().toLowerCase(Locale.ROOT)
                        + (typed ? "(" + attributes.pointeeType() + ")" : ""));
            }
        }
        return text
                + (attributes.alignment() == 0 ? "" : " align " + attributes.alignment())
                + (attributes.stackAlignment() == 0 ? "" : " alignstack(" + attributes.stackAlignment() + ")");
    }
}
