package dev.jisel.ir;

import org.jspecify.annotations.Nullable;

/** A variable, function or alias. As a value it is its own address. */
public abstract sealed class GlobalValue implements Constant permits GlobalVariable, Function, GlobalAlias {
    /** How the linker treats a symbol. A plain declaration is {@code EXTERNAL}. */
    public enum Linkage {
        EXTERNAL,
        EXTERN_WEAK,
        AVAILABLE_EXTERNALLY,
        LINKONCE,
        LINKONCE_ODR,
        WEAK,
        WEAK_ODR,
        COMMON,
        APPENDING,
        INTERNAL,
        PRIVATE;

        public boolean isLocal() {
            return this == INTERNAL || this == PRIVATE;
        }
    }

    /** ELF visibility. */
    public enum Visibility {
        DEFAULT,
        HIDDEN,
        PROTECTED
    }

    /** The thread-local storage model that the module asks for. */
    public enum ThreadLocalModel {
        NONE,
        GENERAL_DYNAMIC,
        LOCAL_DYNAMIC,
        INITIAL_EXEC,
        LOCAL_EXEC
    }

    /** A group of sections of which the linker keeps one copy, unless {@code deduplicate} is false. */
    public record Comdat(String name, boolean deduplicate) {}

    /** What variables, functions and aliases have in common. An alignment of 0 means that none is given. */
    public record Header(
            String name,
            int position,
            Linkage linkage,
            Visibility visibility,
            boolean dsoLocal,
            boolean unnamedAddress,
            ThreadLocalModel threadLocal,
            PointerType type,
            @Nullable String section,
            @Nullable Comdat comdat,
            long alignment) {}

    private @Nullable GlobalValue associated;

    public abstract Header header();

    /** The global that {@code !associated} names: the linker keeps this one only if it keeps that one. */
    public final @Nullable GlobalValue associated() {
        return associated;
    }

    public final void setAssociated(@Nullable GlobalValue associated) {
        this.associated = associated;
    }

    /** Whether this module gives no definition to emit; true for {@code available_externally} too. */
    public abstract boolean isDeclaration();

    /** Whether this is a function, or an alias that is declared as one. */
    public final boolean isCode() {
        return this instanceof Function
                || (this instanceof GlobalAlias alias
                        && (alias.valueType() instanceof FunctionType || alias.target() instanceof Function));
    }

    /** The name without its {@code @}; see {@link Names}. */
    public final String name() {
        return header().name();
    }

    @Override
    public final PointerType type() {
        return header().type();
    }
}
