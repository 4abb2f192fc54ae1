package dev.jisel.testkit.abi;

import dev.jisel.calllowering.abi.CLayout;
import dev.jisel.calllowering.abi.CType;
import dev.jisel.calllowering.abi.CType.Composite;
import dev.jisel.calllowering.abi.CType.Scalar;
import java.util.Objects;
import java.util.StringJoiner;

/** Writes the caller and the callee of a C call in Rust. */
final class RustText {
    static final String HEADER = """
        #![no_std]
        extern "C" {
            static abi_in: u8;
            static mut abi_out: u8;
        }
        unsafe fn sent<T>(offset: usize) -> T { (core::ptr::addr_of!(abi_in).wrapping_add(offset) as *const T).read_unaligned() }
        unsafe fn keep<T>(offset: usize, value: T) { (core::ptr::addr_of_mut!(abi_out).wrapping_add(offset) as *mut T).write_unaligned(value) }
        """;

    private final CLayout layout;
    private final int number;
    private final StringBuilder declarations = new StringBuilder();
    private int types;

    RustText(CLayout layout, int number) {
        this.layout = layout;
        this.number = number;
    }

    /** Whether stable Rust has a {@code repr(C)} type for this one. */
    static boolean canSpell(CType type) {
        return !type.contains(part -> part == Scalar.FLOAT16
                || part == Scalar.LONG_DOUBLE
                || part instanceof CType.Complex
                || part instanceof CType.Vector
                || (part instanceof Composite whole && !canSpell(whole)));
    }

    private static boolean canSpell(Composite whole) {
        return !(whole.union() && whole.members().isEmpty())
                && !(whole.packed()
                        && whole.contains(part -> part instanceof Composite inner && inner.alignment() != 0))
                && whole.members().stream().noneMatch(member -> member.isBitField() || member.alignment() != 0);
    }

    String callerAndCallee(Call call, String caller, String callee) {
        StringJoiner parameters = new StringJoiner(", ");
        StringJoiner arguments = new StringJoiner(", ");
        StringBuilder stores = new StringBuilder();
        for (Call.Value value : call.arguments()) {
            parameters.add("a" + value.number() + ": "
                    + type(Objects.requireNonNull(value.shape().cType())));
            arguments.add("sent(" + value.offset() + ")");
            stores.append("    keep(" + value.offset() + ", a" + value.number() + ");\n");
        }
        Call.Value result = call.values.get(0);
        String signature = "(" + parameters + ") -> "
                + type(Objects.requireNonNull(result.shape().cType()));
        return "\n" + declarations
                + """
            extern "C" { #[link_name = "abi_shim"] fn shim_%1$d%2$s; }
            #[no_mangle] pub unsafe extern "C" fn %3$s() { keep(%5$d, shim_%1$d(%6$s)) }
            #[no_mangle] pub unsafe extern "C" fn %4$s%2$s {
            %7$s    sent(%5$d)
            }
            """.formatted(number, signature, caller, callee, result.offset(), arguments, stores);
    }

    private String type(CType type) {
        if (type instanceof CType.Array array) {
            return "[" + type(array.element()) + "; " + array.length() + "]";
        }
        if (type instanceof Composite whole) {
            String name = "T" + number + "_" + types++;
            StringJoiner members = new StringJoiner(", ");
            for (int i = 0; i < whole.members().size(); i++) {
                members.add("m" + i + ": " + type(whole.members().get(i).type()));
            }
            declarations.append("#[derive(Clone, Copy)] #[repr(C" + (whole.packed() ? ", packed" : "")
                    + (whole.alignment() == 0 ? "" : ", align(" + whole.alignment() + ")") + ")] pub "
                    + (whole.union() ? "union " : "struct ") + name + " { " + members + " }\n");
            return name;
        }
        Scalar scalar = (Scalar) type;
        return switch (scalar) {
            case VOID -> "()";
            case BOOL -> "bool";
            case POINTER -> "*const u8";
            default -> (scalar.isFloat() ? "f" : scalar.isSigned() ? "i" : "u") + 8 * layout.size(scalar);
        };
    }
}
