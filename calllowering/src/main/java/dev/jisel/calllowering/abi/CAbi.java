package dev.jisel.calllowering.abi;

import dev.jisel.calllowering.abi.CType.Scalar;
import dev.jisel.ir.ArrayType;
import dev.jisel.ir.InputError;
import dev.jisel.ir.IntType;
import dev.jisel.ir.StructType;
import dev.jisel.ir.Type;
import java.util.ArrayList;
import java.util.List;

/** A target's classification of C types: how a C signature becomes one in IR. */
public abstract class CAbi {
    private final CLayout layout;

    protected CAbi(CLayout layout) {
        this.layout = layout;
    }

    /** Classifies the values of one call in order, and keeps count of the registers that they take. */
    protected interface Classifier {
        /** Called first, and never for {@code void}. */
        Passing result(CType type);

        Passing argument(CType type, boolean variadic);
    }

    protected abstract Classifier newClassifier();

    public final CLayout layout() {
        return layout;
    }

    /**
     * How each value of a call is passed.
     *
     * @throws InputError if C cannot pass one of the types in its place
     */
    public final Signature<Passing> classify(Signature<CType> signature) {
        if (signature.values().stream().anyMatch(CType.Array.class::isInstance)) {
            throw new InputError("an array cannot be passed or returned; pass a pointer");
        }
        Classifier classifier = newClassifier();
        Passing result = signature.result() == Scalar.VOID ? Passing.IGNORED : classifier.result(signature.result());
        List<Passing> arguments = new ArrayList<>();
        for (CType type : signature.arguments()) {
            boolean variadic = arguments.size() >= signature.named();
            if (type == Scalar.VOID) {
                throw new InputError("an argument cannot be void");
            }
            if (variadic && type instanceof Scalar scalar && scalar.isPromoted()) {
                throw new InputError("a variadic " + type + " must be promoted first");
            }
            arguments.add(classifier.argument(type, variadic));
        }
        return new Signature<>(result, arguments, signature.named(), signature.variadic());
    }

    /** The IR signature that the pieces of a classified call make up. Several pieces of a result make a struct. */
    public static Signature<Param> toIR(Signature<Passing> call) {
        List<Param> returned =
                call.result().pieces().stream().map(Passing.Piece::param).toList();
        List<Param> arguments = new ArrayList<>(call.result().isSret() ? returned : List.of());
        int named = arguments.size();
        for (int i = 0; i < call.arguments().size(); i++) {
            call.arguments().get(i).pieces().forEach(piece -> arguments.add(piece.param()));
            named = i < call.named() ? arguments.size() : named;
        }
        Param result = returned.isEmpty() || call.result().isSret()
                ? Param.VOID
                : returned.size() == 1
                        ? returned.get(0)
                        : Param.of(StructType.literal(
                                returned.stream().map(Param::type).toList(), false));
        return new Signature<>(result, arguments, named, call.variadic());
    }

    /** A scalar as itself. An integer narrower than {@code int} is extended by its sign. */
    protected final Passing direct(Scalar scalar) {
        Type type = layout.typeOf(scalar);
        return Passing.of(
                type instanceof IntType integer && integer.bits() < layout.intBits()
                        ? Param.extended(type, scalar.isSigned())
                        : Param.of(type));
    }

    /** An argument that is copied into the argument area, at no less than the given alignment. */
    protected final Passing byval(CType type, int leastAlignment) {
        return Passing.of(Param.byval(bytes(type), Math.max(leastAlignment, layout.alignment(type))));
    }

    /** A result that is stored through a pointer. */
    protected final Passing sret(CType type) {
        return Passing.of(Param.sret(bytes(type), layout.alignment(type)));
    }

    private Type bytes(CType type) {
        return new ArrayType(layout.size(type), IntType.I8);
    }
}
