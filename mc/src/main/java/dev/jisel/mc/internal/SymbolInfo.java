package dev.jisel.mc.internal;

import dev.jisel.ir.GlobalValue;

/** What an object file says of a symbol besides its place. */
public record SymbolInfo(Binding binding, Kind kind, GlobalValue.Visibility visibility) {
    public static final SymbolInfo LABEL = new SymbolInfo(Binding.LOCAL, Kind.NONE, GlobalValue.Visibility.DEFAULT);

    /** In the order of ELF's numbers. */
    public enum Binding {
        LOCAL,
        GLOBAL,
        WEAK
    }

    /** With ELF's number and the assembler's word. */
    public enum Kind {
        NONE(0, "notype"),
        OBJECT(1, "object"),
        FUNCTION(2, "function"),
        THREAD_LOCAL(6, "tls_object"),
        IFUNC(10, "gnu_indirect_function");
        public final int number;
        final String word;

        Kind(int number, String word) {
            this.number = number;
            this.word = word;
        }
    }

    SymbolInfo with(Binding other) {
        return new SymbolInfo(other, kind, visibility);
    }

    SymbolInfo with(Kind other) {
        return new SymbolInfo(binding, other, visibility);
    }

    SymbolInfo with(GlobalValue.Visibility other) {
        return new SymbolInfo(binding, kind, other);
    }

    public static SymbolInfo of(GlobalValue global, Kind kind) {
        Binding binding = switch (global.header().linkage()) {
            case INTERNAL, PRIVATE -> Binding.LOCAL;
            case EXTERN_WEAK, LINKONCE, LINKONCE_ODR, WEAK, WEAK_ODR -> Binding.WEAK;
            default -> Binding.GLOBAL;
        };
        return new SymbolInfo(binding, kind, global.header().visibility());
    }
}
