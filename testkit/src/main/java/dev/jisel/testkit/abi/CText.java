package dev.jisel.testkit.abi;

import dev.jisel.calllowering.abi.CType;
import dev.jisel.testkit.abi.Call.Value;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes the caller and the callee of a call in C. The number keeps the names of several calls apart. */
record CText(Call call, int number) {
    static final String HEADER = "extern unsigned char abi_in[], abi_out[];\n";

    /** With the attribute of another convention than C's, the call goes past the shim. */
    String callerAndCallee(String caller, String callee, @Nullable String attribute) {
        StringJoiner parameters = new StringJoiner(", ").setEmptyValue("void");
        StringJoiner arguments = new StringJoiner(", ");
        StringBuilder stores = new StringBuilder();
        for (Value value : call.arguments()) {
            arguments.add(in("abi_in", value));
            if (!call.isVariadic(value)) {
                parameters.add(type(value) + " a" + value.number());
                stores.append("  " + in("abi_out", value) + " = a" + value.number() + ";\n");
            }
        }
        if (call.source.variadic()) {
            parameters.add("...");
            stores.append("  __builtin_va_list list;\n  __builtin_va_start(list, a" + call.source.named() + ");\n"
                    + reads("list") + "  __builtin_va_end(list);\n");
        }
        Value result = call.values.get(0);
        String marked = attribute == null ? "" : "__attribute__((" + attribute + ")) ";
        boolean returns = result.shape().cType() != CType.Scalar.VOID;
        return "\n" + typedefs(call.values)
                + (attribute == null
                        ? type(result) + " shim_" + number + "(" + parameters + ") __asm__(\"abi_shim\");\n"
                        : "extern " + type(result) + " (" + marked + "*shim_" + number + ")(" + parameters
                                + ") __asm__(\"abi_callee\");\n")
                + "void " + caller + "(void) {\n  " + (returns ? in("abi_out", result) + " = " : "") + "shim_" + number
                + "(" + arguments + ");\n}\n"
                + marked + type(result) + " " + callee + "(" + parameters + ") {\n" + stores
                + (returns ? "  return " + in("abi_in", result) + ";\n" : "") + "}\n";
    }

    /** A function that takes the variadic arguments from the {@code va_list} of a callee that is written in IR. */
    String reader(String name) {
        return typedefs(variadic()) + "void " + name + "(__builtin_va_list *list) {\n" + reads("*list") + "}\n";
    }

    private List<Value> variadic() {
        return call.values.stream().filter(call::isVariadic).toList();
    }

    private String reads(String list) {
        return variadic().stream()
                .map(value -> "  " + in("abi_out", value) + " = __builtin_va_arg(" + list + ", " + type(value) + ");\n")
                .collect(Collectors.joining());
    }

    private String typedefs(List<Value> values) {
        return values.stream()
                .filter(value -> !(value.shape().cType() instanceof CType.Scalar))
                .map(value -> "typedef " + value.shape().cType() + " " + type(value) + ";\n")
                .collect(Collectors.joining());
    }

    private String type(Value value) {
        return value.shape().cType() instanceof CType.Scalar scalar
                ? scalar.toString()
                : "t" + number + "_" + value.number();
    }

    private String in(String buffer, Value value) {
        return "*(" + type(value) + " *)(" + buffer + " + " + value.offset() + ")";
    }
}
