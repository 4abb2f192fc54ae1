package dev.jisel.dwarf.internal.function;

import dev.jisel.ir.InputError;
import dev.jisel.ir.internal.debug.DebugField;
import dev.jisel.ir.internal.debug.DebugKind;
import dev.jisel.ir.internal.debug.DebugNode;
import org.jspecify.annotations.Nullable;

/** Follows the chains of metadata that lead from a thing to the one around it. Damaged input may close them to a circle. */
public final class Nesting {
    private static final int DEEPEST = 100_000;
    private static final int POINTER = 0x0f;
    private static final int REFERENCE = 0x10;
    private static final int RVALUE_REFERENCE = 0x42;
    private static final int MEMBER_POINTER = 0x1f;
    private static final int ENUMERATION = 0x04;
    private static final int SIGNED = 0x05;
    private static final int SIGNED_CHAR = 0x06;

    private Nesting() {}

    public static void check(int depth, DebugNode node) {
        if (depth > DEEPEST) {
            throw new InputError(node.position, "debug info nests in a circle, or more than " + DEEPEST + " deep");
        }
    }

    /** The scope that a part in another file belongs to. */
    public static @Nullable DebugNode withoutFiles(@Nullable DebugNode scope) {
        DebugNode node = scope;
        for (int depth = 0; node != null && node.kind() == DebugKind.BLOCK_FILE; depth++) {
            check(depth, node);
            node = node.node(DebugField.SCOPE);
        }
        return node;
    }

    /** The type behind names and qualifiers. */
    private static @Nullable DebugNode underlying(@Nullable DebugNode type, boolean throughEnums) {
        DebugNode node = type;
        for (int depth = 0; node != null && isAlias(node, throughEnums); depth++) {
            check(depth, node);
            node = node.node(DebugField.BASE_TYPE);
        }
        return node;
    }

    private static boolean isAlias(DebugNode type, boolean throughEnums) {
        return switch ((int) type.number(DebugField.TAG)) {
            case POINTER, REFERENCE, RVALUE_REFERENCE, MEMBER_POINTER -> false;
            case ENUMERATION -> throughEnums;
            default -> type.kind() == DebugKind.DERIVED_TYPE;
        };
    }

    /** The size of a type, or 0 if it is not known. */
    public static long bits(@Nullable DebugNode type) {
        DebugNode sized = underlying(type, false);
        return sized == null ? 0 : sized.number(DebugField.SIZE);
    }

    public static boolean isSigned(@Nullable DebugNode type) {
        DebugNode basic = underlying(type, true);
        long encoding = basic == null ? 0 : basic.number(DebugField.ENCODING);
        return encoding == SIGNED || encoding == SIGNED_CHAR;
    }
}
