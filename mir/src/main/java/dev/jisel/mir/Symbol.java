package dev.jisel.mir;

import dev.jisel.ir.Constant;
import dev.jisel.ir.GlobalAlias;
import dev.jisel.ir.GlobalValue;
import dev.jisel.ir.GlobalVariable;
import dev.jisel.ir.Value;
import java.util.List;

/**
 * A name that the linker resolves. Symbols compare by value.
 *
 * @param name the name in the object file, with one character for each byte
 */
public record Symbol(String name, Reach reach) {
    /** In front of a name, says that what follows is the name in the object file. */
    public static final String VERBATIM = "\1";

    /** How the labels that the compiler makes begin. Those without a last dot go on with a number. */
    private static final List<String> LABELS = List.of(
            ".LBB",
            ".LCPI",
            ".LJTI",
            ".Lblock",
            ".Ldebug.",
            ".Lend.",
            ".Lexception.",
            ".Lgoto.",
            ".Llocal.",
            ".Lpatch.",
            ".Lpointer.",
            ".Lrenamed.",
            ".Lsite.");

    /** How code can get at a symbol. */
    public enum Reach {
        /** Defined in the executable or shared object that holds the code. */
        LOCAL,
        /** Possibly defined in another one, or too far away to be reached by its distance. */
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
                : local && !needsTable(global) ? Reach.LOCAL : Reach.PREEMPTIBLE;
        return new Symbol(nameOf(global), reach);
    }

    /** Whether a symbol stands for an ifunc, which the loader resolves, or for large data. */
    private static boolean needsTable(GlobalValue global) {
        Value base = global;
        for (GlobalAlias link : global instanceof GlobalAlias alias ? alias.chain() : List.<GlobalAlias>of()) {
            if (link.isIfunc()) {
                return true;
            }
            base = link.base();
        }
        return base instanceof GlobalVariable variable && "large".equals(variable.codeModel());
    }

    /** The label of a block whose address is taken. */
    public static Symbol of(Constant.BlockAddress address) {
        String function = address.function().name();
        return new Symbol(".Lblock" + function.length() + "." + function + "." + address.block(), Reach.LOCAL);
    }

    /** A name that could be taken for a label of the compiler's is changed if it is local, and else is marked. */
    private static String nameOf(GlobalValue global) {
        String name = global.name();
        GlobalValue.Linkage linkage = global.header().linkage();
        String spelled = name.startsWith(VERBATIM)
                ? name.substring(1)
                : linkage == GlobalValue.Linkage.PRIVATE ? ".L" + name : name;
        if (!spelled.startsWith(".L") || !isLabel(spelled)) {
            return spelled;
        }
        return linkage.isLocal() ? ".Lrenamed." + name.replace(VERBATIM, ".verbatim") : VERBATIM + spelled;
    }

    private static boolean isLabel(String name) {
        for (String prefix : LABELS) {
            if (name.startsWith(prefix)
                    && (prefix.endsWith(".")
                            || (name.length() > prefix.length() && Character.isDigit(name.charAt(prefix.length()))))) {
                return true;
            }
        }
        return false;
    }
}
