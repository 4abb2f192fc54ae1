package dev.jisel.testkit.abi;

import dev.jisel.calllowering.abi.Param;
import dev.jisel.calllowering.abi.Passing.Piece;
import dev.jisel.ir.FunctionType;
import dev.jisel.ir.IntType;
import dev.jisel.ir.Type;
import dev.jisel.mir.MemoryAccess;
import dev.jisel.testkit.abi.Call.Value;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Writes the caller and the callee of a call in IR, as a front end would. */
final class IRText {
    static final String HEADER = """
        @abi_in = external dso_local global i8, align 64
        @abi_out = external dso_local global i8, align 64
        @abi_callee = external dso_local global ptr
            declare dso_local void @abi_shim()
        declare void @llvm.memcpy.p0.p0.i32(ptr, ptr, i32, i1)
        declare void @llvm.va_start.p0(ptr)
        declare void @llvm.va_end.p0(ptr)
        """;

    /** As the target of a call, the function that the driver has chosen, with no shim in between. */
    static final String UNSHIMMED = "abi_callee";

    private static final String IN = "@abi_in";
    private static final String OUT = "@abi_out";

    private final Call call;

    /** The keyword and a blank; empty for C. */
    private final String convention;

    private final StringBuilder body = new StringBuilder();
    private int names;

    private IRText(Call call, String convention) {
        this.call = call;
        this.convention = convention.equals("ccc") ? "" : convention + " ";
    }

    /** An extended integer is cut from a wider one, so that the bits above it are not right by luck. */
    static boolean isCutFromNoise(Param param) {
        return param.isExtended() && ((IntType) param.type()).bits() < 64;
    }

    /** A function of no arguments that makes the call to {@code target}. */
    static String caller(Call call, String convention, String name, String target) {
        return new IRText(call, convention).caller(name, target);
    }

    /** The called function. If there are variadic arguments, it hands its {@code va_list} to {@code reader}, if any. */
    static String callee(Call call, String convention, String name, @Nullable String reader, int vaListSize) {
        return new IRText(call, convention).callee(name, reader, vaListSize);
    }

    private String caller(String name, String target) {
        StringJoiner arguments = new StringJoiner(", ");
        for (Value value : call.values) {
            if (!Call.isReturned(value)) {
                value.passing().pieces().forEach(piece -> arguments.add(piece.param() + " " + send(value, piece)));
            }
        }
        List<Type> named = call.ir.arguments().subList(0, call.ir.named()).stream()
                .map(Param::type)
                .toList();
        String type = new FunctionType(call.ir.result().type(), named, call.ir.variadic()).toString();
        String callee = target.equals(UNSHIMMED) ? value("load ptr, ptr @" + target) : "@" + target;
        String instruction = "call " + convention + call.ir.result().asResult()
                + type.substring(call.ir.result().type().toString().length()) + " " + callee + "(" + arguments + ")";
        if (call.ir.result().equals(Param.VOID)) {
            add(instruction);
        } else {
            String result = value(instruction);
            List<Piece> pieces = call.values.get(0).passing().pieces();
            for (int i = 0; i < pieces.size(); i++) {
                receive(
                        call.values.get(0),
                        pieces.get(i),
                        pieces.size() == 1
                                ? result
                                : value("extractvalue " + call.ir.result() + " " + result + ", " + i));
            }
        }
        return "\n; " + call.source + "\ndefine void @" + name + "() nounwind {\n" + body + "  ret void\n}\n";
    }

    private String callee(String name, @Nullable String reader, int vaListSize) {
        StringJoiner parameters = new StringJoiner(", ");
        for (Value value : call.values) {
            for (Piece piece : Call.isReturned(value) || call.isVariadic(value)
                    ? List.<Piece>of()
                    : value.passing().pieces()) {
                String parameter = "%p" + names++;
                parameters.add(piece.param() + " " + parameter);
                receive(value, piece, parameter);
            }
        }
        String declaration = "";
        if (call.ir.variadic()) {
            parameters.add("...");
            String list = value("alloca [" + vaListSize + " x i8], align 16");
            add("call void @llvm.va_start.p0(ptr " + list + ")");
            if (reader != null) {
                declaration = "declare dso_local void @" + reader + "(ptr)\n";
                add("call void @" + reader + "(ptr " + list + ")");
            }
            add("call void @llvm.va_end.p0(ptr " + list + ")");
        }
        String result =
                call.ir.result().equals(Param.VOID) ? "void" : call.ir.result().type() + " " + result();
        return declaration + "define " + convention + call.ir.result().asResult() + " @" + name + "(" + parameters
                + ") nounwind {\n" + body + "  ret " + result + "\n}\n";
    }

    private String result() {
        List<Piece> pieces = call.values.get(0).passing().pieces();
        String whole = "poison";
        for (int i = 0; i < pieces.size(); i++) {
            String part = send(call.values.get(0), pieces.get(i));
            whole = pieces.size() == 1
                    ? part
                    : value("insertvalue " + call.ir.result() + " " + whole + ", "
                            + pieces.get(i).param() + " " + part + ", " + i);
        }
        return whole;
    }

    private String send(Value value, Piece piece) {
        Param param = piece.param();
        long offset = value.offset() + piece.offset();
        if (param.isByval() || param.isSret()) {
            return address(param.isSret() ? OUT : IN, offset);
        }
        if (value.passing().byReference()) {
            String copy = value("alloca [" + value.shape().size() + " x i8], align "
                    + value.shape().alignment());
            copy(copy, address(IN, offset), value);
            return copy;
        }
        return isCutFromNoise(param)
                ? value("trunc i64 " + value("load volatile i64, " + access(IN, offset)) + " to " + param.type())
                : value("load " + param.type() + ", " + access(IN, offset));
    }

    private void receive(Value value, Piece piece, String name) {
        long offset = value.offset() + piece.offset();
        if (piece.param().isSret()) {
            copy(name, address(IN, offset), value);
        } else if (piece.param().isByval() || value.passing().byReference()) {
            copy(address(OUT, offset), name, value);
        } else {
            add("store " + piece.param().type() + " " + name + ", " + access(OUT, offset));
        }
    }

    private void copy(String to, String from, Value value) {
        add("call void @llvm.memcpy.p0.p0.i32(ptr " + to + ", ptr " + from + ", i32 "
                + value.shape().size() + ", i1 false)");
    }

    private static String address(String buffer, long offset) {
        return "getelementptr (i8, ptr " + buffer + ", i32 " + offset + ")";
    }

    private static String access(String buffer, long offset) {
        return "ptr " + address(buffer, offset) + ", align " + MemoryAccess.alignmentAt(Call.BUFFER_ALIGNMENT, offset);
    }

    private String value(String instruction) {
        String name = "%v" + names++;
        add(name + " = " + instruction);
        return name;
    }

    private void add(String instruction) {
        body.append("  ").append(instruction).append('\n');
    }
}
