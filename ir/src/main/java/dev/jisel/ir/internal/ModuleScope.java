package dev.jisel.ir.internal;

import dev.jisel.ir.Attributes;
import dev.jisel.ir.GlobalValue;
import dev.jisel.ir.PointerType;
import dev.jisel.ir.Type;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What the top level of a module defines. After parsing it is only read, by any number of threads. */
final class ModuleScope {
    final byte[] bytes;
    final SymbolTable<Type> types;
    final SymbolTable<GlobalValue> globals;
    final SymbolTable<Attributes> attributeGroups;
    /** The offset of each numbered metadata node. */
    final SymbolTable<Integer> metadata;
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

    boolean isFirstPass() {
        return shapes == null;
    }

    TypeShapes shapes() {
        return Objects.requireNonNull(shapes);
    }
}
