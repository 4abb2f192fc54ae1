package dev.jisel.ir.internal;

import dev.jisel.ir.Attributes;
import dev.jisel.ir.GlobalValue;
import dev.jisel.ir.InputError;
import dev.jisel.ir.ModuleFlag;
import dev.jisel.ir.Names;
import dev.jisel.ir.PointerType;
import dev.jisel.ir.Type;
import dev.jisel.ir.Warnings;
import dev.jisel.ir.internal.debug.DebugNode;
import dev.jisel.ir.internal.debug.ModuleDebugInfo;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What the top level of a module defines. After parsing, any number of threads read it and add warnings. */
final class ModuleScope {
    final byte[] bytes;
    final SymbolTable<Type> types;
    final SymbolTable<GlobalValue> globals;
    final SymbolTable<Attributes> attributeGroups;
    final Map<String, String> flags = new LinkedHashMap<>();
    final Warnings warnings = new Warnings();
    /** The numbered metadata nodes. */
    final SymbolTable<DebugNode> metadata;

    final DebugParser debugNodes = new DebugParser(this);
    /** Null during the first pass over the top level, when types and attribute groups may still be undefined. */
    @Nullable
    TypeShapes shapes;

    PointerType codePointer = PointerType.PTR;

    ModuleScope(byte[] bytes) {
        this.bytes = bytes;
        types = new SymbolTable<>(bytes.length);
        globals = new SymbolTable<>(bytes.length);
        attributeGroups = new SymbolTable<>(bytes.length);
        metadata = new SymbolTable<>(bytes.length);
    }

    /** The type of a function's address under a data layout. */
    static PointerType codePointer(String layout) {
        return pointer("P", layout);
    }

    /** The type of an address in the space that a data layout gives after this letter. */
    static PointerType pointer(String letter, String layout) {
        for (String entry : layout.split("-", -1)) {
            int space = Word.numberAfter(letter, entry);
            if (space > 0) {
                return new PointerType(space);
            }
        }
        return PointerType.PTR;
    }

    /** Checks a module flag, and keeps it if its value is a string or an integer. */
    void addFlag(String key, @Nullable String value, int position) {
        SupportTable.require(Subject.MODULE_FLAG, key, Objects.requireNonNullElse(value, ""), position);
        if (value != null && flags.put(key, value) != null) {
            throw new InputError(position, "the module flag " + Names.stringLiteral(key) + " is given twice");
        }
    }

    /** Debug info counts only if the module states the version that LLVM has now. */
    boolean hasDebugInfo() {
        return ModuleDebugInfo.VERSION.equals(flags.get(ModuleFlag.DEBUG_INFO_VERSION.toString()));
    }

    boolean isFirstPass() {
        return shapes == null;
    }

    TypeShapes shapes() {
        return Objects.requireNonNull(shapes);
    }
}
