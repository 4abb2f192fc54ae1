package dev.jisel.ir.internal;

import dev.jisel.ir.Attributes;
import dev.jisel.ir.GlobalValue.Linkage;
import dev.jisel.ir.GlobalValue.ThreadLocalModel;
import dev.jisel.ir.GlobalValue.Visibility;
import dev.jisel.ir.InputError;
import dev.jisel.ir.PointerType;
import dev.jisel.ir.SpecialType;
import dev.jisel.ir.Type;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a first pass learns about a global. Parts that are read later are kept as offsets or numbers, or -1. */
final class Declaration {
    /** The keyword that introduces a global. */
    enum Form {
        GLOBAL,
        CONSTANT,
        ALIAS,
        IFUNC,
        FUNCTION
    }

    final int position;
    Form form = Form.FUNCTION;
    Name name = Name.numbered(0);
    Linkage linkage = Linkage.EXTERNAL;
    boolean explicitLinkage;
    Visibility visibility = Visibility.DEFAULT;
    ThreadLocalModel threadLocal = ThreadLocalModel.NONE;
    boolean dsoLocal;
    boolean unnamedAddress;

    @Nullable
    PointerType pointer;

    @Nullable
    String section;

    @Nullable
    String codeModel;

    @Nullable
    String collector;

    @Nullable
    Name comdat;

    long alignment;
    Type valueType = SpecialType.VOID;
    /** The initializer of a variable, the target of an alias or the personality of a function. */
    int constantAt = -1;

    String convention = "ccc";
    Attributes result = Attributes.NONE;
    final List<Attributes> parameters = new ArrayList<>();
    final IntList parameterNamesAt = new IntList();
    final IntList debugAt = new IntList();
    int attributesAt = -1;
    int associatedAt = -1;
    int sanitizerAt = -1;
    int bodyAt = -1;
    int bodyEnd = -1;

    Declaration(int position) {
        this.position = position;
    }

    boolean isDefinition() {
        return form == Form.FUNCTION ? bodyAt >= 0 : constantAt >= 0;
    }

    InputError error(String complaint) {
        return new InputError(position, "@" + name + " " + complaint);
    }
}
