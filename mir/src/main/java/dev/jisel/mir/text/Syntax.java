package dev.jisel.mir.text;

import dev.jisel.mir.LLT;
import dev.jisel.mir.RegisterClass;
import java.util.Locale;

/** What the printer and the parser must spell alike. */
final class Syntax {
    /** The first line of a file is this and the version. */
    static final String HEADER = "# jisel MIR version ";

    static final int VERSION = 2;

    private Syntax() {}

    static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** The type that is left out after a register's class. */
    static LLT impliedType(RegisterClass registerClass) {
        return LLT.scalar(8 * registerClass.spillBytes());
    }
}
