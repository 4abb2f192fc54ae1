package dev.jisel.codegen.internal.emit;

import dev.jisel.ir.GlobalValue;

/** What an object file says of a symbol besides its place. */
record SymbolInfo(Binding binding, Kind kind, GlobalValue.Visibility visibility) {
    static final SymbolInfo LABEL = new SymbolInfo(Binding.LOCAL, Kind.NONE, GlobalValue.Visibility.DEFAULT);

    /** In the order of ELF's numbers. */
    enum Binding {
        LOCAL,
        GLOBAL,
        WEAK
    }

    /** In the order of ELF's numbers. */
    enum Kind {
        NONE,
        OBJECT,
        FUNCTION
    }

    static SymbolInfo of(GlobalValue global, Kind kind) {
        Binding binding = switch (global.header().linkage()) {
            case INTERNAL, PRIVATE -> Binding.LOCAL;
            case EXTERN_WEAK, LINKONCE, LINKONCE_ODR, WEAK, WEAK_ODR -> Binding.WEAK;
            default -> Binding.GLOBAL;
        };
        return new SymbolInfo(binding, kind, global.header().visibility());
    }
}
