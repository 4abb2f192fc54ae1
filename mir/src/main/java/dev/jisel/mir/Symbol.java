package dev.jisel.mir;

import dev.jisel.ir.Constant;
import dev.jisel.ir.GlobalAlias;
import dev.jisel.ir.GlobalValue;
import dev.jisel.ir.Value;

/**
 * A name that the linker resolves. Symbols compare by value.
 *
 * @param name the name in the object file, with one character for each byte
 */
public record Symbol(String name, Reach reach) {
    /** How code can get at a symbol. */
    public enum Reach {
        /** Defined in the executable or shared object that holds the code. */
        LOCAL,
        /** Possibly defined in another one. */
        PREEMPTIBLE,
        /** Possibly defined nowhere, with address 0. */
        WEAK
    }

    /** Whether code can reach this symbol by its distance, and not only through the global offset table. */
    public boolean isDirect(boolean positionIndependent) {
        return reach == Reach.LOCAL || (reach == Reach.PREEMPTIBLE && !positionIndependent);
    }

    /** A function of the C library or the compiler's runtime. */
    public static Symbol external(String name) {
        return new Symbol(name, Reach.PREEMPTIBLE);
    }

    public static Symbol of(GlobalValue global) {
        GlobalValue.Header header = global.header();
        boolean local = header.dsoLocal()
                || header.linkage().isLocal()
                || header.visibility() != GlobalValue.Visibility.DEFAULT;

        Reach reach = header.linkage() == GlobalValue.Linkage.EXTERN_WEAK
                ? Reach.WEAK
                : local && !isResolvedAtLoad(global) ? Reach.LOCAL : Reach.PREEMPTIBLE;
        return new Symbol(nameOf(global), reach);
    }

    private static boolean isResolvedAtLoad(GlobalValue global) {
        Value target = global;
        while (target instanceof GlobalAlias alias) {
            if (alias.isIfunc()) {
                return true;
            }
            target = alias.target();
        }
        return false;
    }

    /** The label of a block whose address is taken. */
    public static Symbol of(Constant.BlockAddress address) {
        String function = address.function().name();
        return new Symbol(".Lblock" + function.length() + "." + function + "." + address.block(), Reach.LOCAL);
    }

    private static String nameOf(GlobalValue global) {
        String name = global.name();
        if (name.startsWith("\1")) {
            return name.substring(1);
        }
        return global.header().linkage() == GlobalValue.Linkage.PRIVATE ? ".L" + name : name;
    }
}
