package dev.jisel.ir.internal;

import dev.jisel.ir.ArrayType;
import dev.jisel.ir.Attributes;
import dev.jisel.ir.Constant;
import dev.jisel.ir.Function;
import dev.jisel.ir.FunctionType;
import dev.jisel.ir.GlobalAlias;
import dev.jisel.ir.GlobalValue;
import dev.jisel.ir.GlobalValue.Linkage;
import dev.jisel.ir.GlobalVariable;
import dev.jisel.ir.InputError;
import dev.jisel.ir.IntType;
import dev.jisel.ir.Names;
import dev.jisel.ir.PointerType;
import dev.jisel.ir.SpecialType;
import dev.jisel.ir.StructType;
import dev.jisel.ir.Type;
import dev.jisel.ir.Value;
import dev.jisel.ir.internal.Declaration.Form;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;

/** What makes variables, aliases and function headers valid. */
final class GlobalRules {
    private GlobalRules() {}

    static void check(Declaration global, TypeShapes shapes) {
        Linkage linkage = global.linkage;
        boolean variable = global.form == Form.GLOBAL || global.form == Form.CONSTANT;
        boolean suits = switch (linkage) {
            case EXTERNAL -> true;
            case EXTERN_WEAK -> !global.isDefinition();
            case COMMON -> global.form == Form.GLOBAL && global.comdat == null;
            case APPENDING -> variable && global.valueType instanceof ArrayType;
            default -> global.isDefinition();
        };
        if (!suits) {
            throw global.error("cannot have " + linkage.name().toLowerCase(Locale.ROOT) + " linkage");
        }
        if (linkage.isLocal() && global.visibility != GlobalValue.Visibility.DEFAULT) {
            throw global.error("is local, so it cannot be hidden or protected");
        }
        if (variable && (global.valueType instanceof SpecialType || global.valueType instanceof FunctionType)) {
            throw global.error("cannot have the type " + global.valueType);
        }
        if (variable && global.isDefinition()) {
            shapes.requireSized(global.valueType, global.position);
        }
        if (global.form == Form.FUNCTION) {
            checkSignature(global, (FunctionType) global.valueType);
        }
    }

    private static void checkSignature(Declaration function, FunctionType type) {
        if (function.name.startsWith("llvm.")) {
            if (function.isDefinition()) {
                throw function.error("is an intrinsic, so it cannot have a body");
            }
            return;
        }
        if (type.variadic() && (function.convention.equals("fastcc") || function.convention.equals("coldcc"))) {
            throw function.error("is " + function.convention + ", so it cannot be variadic");
        }
        if (type.result() != SpecialType.VOID
                && !function.parameters.isEmpty()
                && function.parameters.get(0).has(Attributes.Flag.SRET)) {
            throw function.error("has an sret parameter, so it must return void");
        }
        boolean special = type.result() == SpecialType.TOKEN;
        for (Type parameter : type.parameters()) {
            special |= parameter instanceof SpecialType;
        }
        if (special) {
            throw function.error("is not an intrinsic, so it cannot take or return metadata or tokens");
        }
    }

    static void requireAddress(GlobalValue global, int position) {
        if (global instanceof Function && global.name().startsWith("llvm.")) {
            throw new InputError(position, "the intrinsic @" + Names.display(global.name()) + " has no address");
        }
    }

    /** What {@code dso_local_equivalent} of a global stands for. */
    static GlobalValue localEquivalent(GlobalValue global, int position) {
        if (!global.header().dsoLocal()) {
            throw new InputError(position, "dso_local_equivalent of a symbol that is not dso_local is not supported");
        }
        return global;
    }

    static void checkVariableAttributes(Declaration variable, Attributes attributes) {
        try {
            SupportTable.checkStrings(Subject.VARIABLE_STRING, attributes);
        } catch (InputError error) {
            throw error.orAt(variable.position);
        }
    }

    static void checkInitializer(Declaration declaration, GlobalVariable variable) {
        if (declaration.linkage == Linkage.COMMON && !isZero(Objects.requireNonNull(variable.initializer()))) {
            throw declaration.error("is common, so it must be zero");
        }
        if (declaration.name.is("llvm.global_ctors") || declaration.name.is("llvm.global_dtors")) {
            if (declaration.linkage != Linkage.APPENDING) {
                throw declaration.error("must have appending linkage");
            }
            if (!(variable.valueType() instanceof ArrayType array
                    && array.element() instanceof StructType entry
                    && entry.members().size() == 3
                    && IntType.I32.equals(entry.members().get(0))
                    && entry.members().get(1) instanceof PointerType
                    && entry.members().get(2) instanceof PointerType)) {
                throw declaration.error("must be an array of { i32, ptr, ptr }");
            }
        }
    }

    private static boolean isZero(Constant constant) {
        if (constant instanceof Constant.Aggregate aggregate) {
            for (Constant element : aggregate.elements()) {
                if (!isZero(element)) {
                    return false;
                }
            }
            return true;
        }
        return constant instanceof Constant.Zero
                || (constant instanceof Constant.Int integer && integer.value() == 0)
                || (constant instanceof Constant.WideInt wide && wide.value().signum() == 0)
                || (constant instanceof Constant.Real real && real.bits().signum() == 0)
                || (constant instanceof Constant.Bytes text
                        && text.bytes().replace("\0", "").isEmpty());
    }

    /** Checks that each alias leads to a definition, by a depth-first search with a stack of its own. */
    static void checkAliases(List<GlobalAlias> aliases) {
        Set<GlobalAlias> entered = new HashSet<>();
        Set<GlobalAlias> finished = new HashSet<>();
        ArrayDeque<GlobalAlias> stack = new ArrayDeque<>(aliases);
        while (!stack.isEmpty()) {
            GlobalAlias alias = stack.getFirst();
            if (!entered.add(alias)) {
                finished.add(stack.removeFirst());
                continue;
            }
            List<GlobalValue> targets = new ArrayList<>();
            collectGlobals(alias.target(), targets);
            if (alias.isIfunc()
                    && alias.target() instanceof GlobalValue resolver
                    && !(resolver instanceof GlobalAlias
                            || (resolver instanceof Function code
                                    && code.functionType().result() instanceof PointerType))) {
                throw error(alias, "needs a function that returns a pointer as its resolver");
            }
            if (!(alias.target() instanceof GlobalValue || alias.target() instanceof Constant.Expression)) {
                throw error(alias, "must lead to a definition");
            }
            for (GlobalValue target : targets) {
                if (target.isDeclaration() && alias.header().linkage() != Linkage.AVAILABLE_EXTERNALLY) {
                    throw error(alias, "must lead to a definition");
                }
                if (target instanceof GlobalAlias next && !finished.contains(next)) {
                    if (entered.contains(next)) {
                        throw error(alias, "leads back to itself");
                    }
                    stack.addFirst(next);
                }
            }
        }
    }

    private static InputError error(GlobalAlias alias, String complaint) {
        return new InputError(alias.header().position(), "the alias @" + Names.display(alias.name()) + " " + complaint);
    }

    private static void collectGlobals(Value value, List<GlobalValue> globals) {
        if (value instanceof GlobalValue global) {
            globals.add(global);
        } else if (value instanceof Constant.Expression expression) {
            for (int i = 0; i < expression.operation().operandCount(); i++) {
                collectGlobals(expression.operation().operand(i), globals);
            }
        }
    }
}
