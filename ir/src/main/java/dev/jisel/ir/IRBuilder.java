package dev.jisel.ir;

import dev.jisel.ir.GlobalValue.Header;
import dev.jisel.ir.GlobalValue.Linkage;
import dev.jisel.ir.internal.Headers;
import dev.jisel.ir.internal.ModuleDraft;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Builds a module without text. One thread at a time may use it and its {@link FunctionBuilder}s.
 *
 * <pre>{@code
 * IRBuilder module = new IRBuilder("demo");
 * FunctionBuilder square = module.define("square", I64, I64);
 * square.ret(square.mul(square.argument(0), square.argument(0)));
 * byte[] code = jisel.compile(module.build()).bytes();
 * }</pre>
 *
 * <p>A call that would make the IR invalid throws {@link InputError} and changes nothing. Names are Java strings, and
 * become UTF-8.
 */
public final class IRBuilder {
    private final ModuleDraft draft;

    /** A module for whatever target compiles it. The name is for messages. */
    public IRBuilder(String name) {
        this(name, "", "");
    }

    /** Either of the triple and the data layout may be empty. */
    public IRBuilder(String name, String triple, String dataLayout) {
        this.draft = new ModuleDraft(name, triple, dataLayout);
    }

    /** A header with default visibility, and no section, comdat or alignment. */
    public static Header header(String name, Linkage linkage) {
        return Headers.of(Names.encode(name), linkage, InputError.NO_POSITION);
    }

    /** A function that another module defines. If this one has it already, with this type, that is returned. */
    public Function declare(String name, Type result, Type... parameters) {
        return declare(name, new FunctionType(result, List.of(parameters), false));
    }

    public Function declare(String name, FunctionType type) {
        return declare(header(name, Linkage.EXTERNAL), type, CallAttributes.PLAIN);
    }

    public Function declare(Header header, FunctionType type, CallAttributes attributes) {
        return draft.function(header, type, attributes, false);
    }

    /** Starts an external function, which may have been declared before. Several may be under way at once. */
    public FunctionBuilder define(String name, Type result, Type... parameters) {
        return define(
                header(name, Linkage.EXTERNAL),
                new FunctionType(result, List.of(parameters), false),
                CallAttributes.PLAIN);
    }

    public FunctionBuilder define(Header header, FunctionType type, CallAttributes attributes) {
        return new FunctionBuilder(draft, draft.startBody(draft.function(header, type, attributes, true)));
    }

    /** An external variable. */
    public GlobalVariable global(String name, Constant initializer) {
        return global(header(name, Linkage.EXTERNAL), initializer.type(), false, initializer);
    }

    /** A variable or a constant. Without an initializer, another module defines it. */
    public GlobalVariable global(Header header, Type type, boolean constant, @Nullable Constant initializer) {
        return draft.variable(header, type, constant, initializer);
    }

    /** Replaces an initializer, as by one that names the variable itself or a later one. */
    public void initialize(GlobalVariable variable, Constant initializer) {
        draft.initialize(variable, initializer);
    }

    /** A private constant that holds a text in UTF-8 and a zero after it. */
    public GlobalVariable string(String text) {
        Constant bytes = Constants.string(text);
        return global(header(draft.freeName(".str"), Linkage.PRIVATE), bytes.type(), true, bytes);
    }

    /** A second name for an address; or, as an {@code ifunc}, for what the function {@code target} returns. */
    public GlobalAlias alias(Header header, Type type, boolean ifunc, Constant target) {
        return draft.alias(header, type, ifunc, target);
    }

    /** Has a function run when the module is loaded. Lower priorities come first, and C++ uses 65535. */
    public void addConstructor(Function function, int priority) {
        draft.addToList("llvm.global_ctors", function, priority);
    }

    /** Has a function run when the module is unloaded. Lower priorities come last. */
    public void addDestructor(Function function, int priority) {
        draft.addToList("llvm.global_dtors", function, priority);
    }

    /**
     * Ends the building, and turns the variables of each function into SSA. Any number of threads may compile the result.
     *
     * @throws InputError for a fault that only a whole function shows, such as a block that has no terminator
     */
    public IRModule build() {
        return draft.finish();
    }
}
