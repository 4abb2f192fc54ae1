package dev.jisel.testkit.abi;

import static dev.jisel.ir.FloatType.DOUBLE;
import static dev.jisel.ir.FloatType.FLOAT;
import static dev.jisel.ir.IntType.I32;
import static dev.jisel.ir.IntType.I64;
import static dev.jisel.ir.PointerType.PTR;

import dev.jisel.calllowering.CallConv;
import dev.jisel.calllowering.Leaf;
import dev.jisel.calllowering.abi.CAbi;
import dev.jisel.calllowering.abi.CType;
import dev.jisel.calllowering.abi.Param;
import dev.jisel.calllowering.abi.Passing;
import dev.jisel.calllowering.abi.Signature;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.codegen.spi.Toolchain;
import dev.jisel.ir.ArrayType;
import dev.jisel.ir.FloatType;
import dev.jisel.ir.IntType;
import dev.jisel.ir.SpecialType;
import dev.jisel.ir.StructType;
import dev.jisel.ir.Type;
import dev.jisel.ir.VectorType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * IR signatures. Variadic arguments are of the types that C has, because C code reads them from the {@code va_list}.
 */
final class IRLanguage extends Language<Param> {
    /** In order of simplicity. */
    private static final List<Type> USUAL =
            List.of(I32, I64, DOUBLE, FLOAT, IntType.I8, IntType.I16, PTR, IntType.of(128));

    private final List<Type> floats;
    private final Map<Type, CType> variadic = new LinkedHashMap<>();

    IRLanguage(TargetMachine machine, CallConv convention) {
        super(machine, convention);
        floats = List.of(
                FloatType.HALF,
                FLOAT,
                FLOAT,
                DOUBLE,
                DOUBLE,
                FloatType.FP128,
                machine.callLowering().longDouble().format());
        CAbi abi = machine.cAbi();
        for (CType.Scalar scalar : CType.Scalar.values()) {
            if (abi != null
                    && scalar != CType.Scalar.VOID
                    && scalar != CType.Scalar.FLOAT16
                    && !scalar.isPromoted()
                    && abi.layout().has(scalar)) {
                variadic.putIfAbsent(abi.layout().typeOf(scalar), scalar);
            }
        }
        if (hasWideVectors()) {
            variadic.put(new VectorType(4, FLOAT), new CType.Vector(CType.Scalar.FLOAT, 16));
            variadic.put(new VectorType(8, FLOAT), new CType.Vector(CType.Scalar.FLOAT, 32));
            variadic.put(new VectorType(8, I32), new CType.Vector(CType.Scalar.INT, 32));
        }
    }

    @Override
    Param nothing() {
        return Param.VOID;
    }

    @Override
    Param plain() {
        return Param.of(I32);
    }

    @Override
    Param filler(boolean floating) {
        return Param.of(floating ? DOUBLE : IntType.of(layout.pointerBits(0)));
    }

    @Override
    Param random(Random random, Role role) {
        if (role == Role.VARIADIC) {
            return Param.of(pick(random, List.copyOf(variadic.keySet())));
        }
        int choice = random.nextInt(20);
        if (role == Role.RESULT ? choice < 6 : choice == 0) {
            // A few like members fill the result registers, or just overflow them.
            return Param.of(StructType.literal(Collections.nCopies(1 + random.nextInt(5), member(random, 0)), false));
        }
        if (role != Role.RESULT && choice < (role == Role.FIRST ? 6 : 3)) {
            Type content = member(random, 2);
            int alignment = Math.min(64, Math.max(layout.alignment(content), pick(random, 1, 1, 1, 8, 16, 32, 64)));
            return choice < 3 ? Param.byval(content, alignment) : Param.sret(content, alignment);
        }
        Type type = member(random, 2);
        return type instanceof IntType && random.nextBoolean()
                ? Param.extended(type, random.nextBoolean())
                : Param.of(type);
    }

    private Type member(Random random, int depth) {
        if (hasWideVectors() && random.nextInt(5) == 0) {
            return new VectorType(pick(random, 3, 4, 4, 4, 5, 6, 8, 8, 8, 12, 16, 16, 17, 32, 32, 64), scalar(random));
        }
        int choice = random.nextInt(depth > 0 ? 20 : 15);
        if (choice < 13) {
            return scalar(random);
        }
        if (choice < 15) {
            return new VectorType(pick(random, 1, 2, 2, 2, 3, 4, 4, 5, 7, 8, 9, 16), scalar(random));
        }
        int count = pick(random, 0, 1, 2, 2, 3, 3, 4, 5);
        if (choice == 15) {
            return new ArrayType(count, member(random, depth - 1));
        }
        return StructType.literal(
                Stream.generate(() -> member(random, depth - 1)).limit(count).toList(), random.nextInt(5) == 0);
    }

    private Type scalar(Random random) {
        return switch (random.nextInt(12)) {
            case 0 -> PTR;
            case 1, 2, 3, 4 -> pick(random, floats);
            case 5 -> IntType.of(1 + random.nextInt(260));
            case 6 -> IntType.of(pick(random, 7, 9, 24, 31, 33, 63, 65, 96, 127, 129, 256));
            default -> IntType.of(pick(random, 1, 8, 8, 16, 32, 32, 64, 64, 128, 128));
        };
    }

    @Override
    boolean allows(Role role, Param param) {
        if (role == Role.VARIADIC) {
            return param.attributes().flags() == 0 && variadic.containsKey(param.type());
        }
        if (param.isByval() || param.isSret()) {
            return layout.allocSize(param.content()) > 0
                    && (role == Role.FIRST || (role == Role.NAMED && param.isByval()));
        }
        return true;
    }

    @Override
    boolean isValid(Signature<Param> signature) {
        return super.isValid(signature)
                && (signature.result().equals(Param.VOID)
                        || signature.arguments().stream().noneMatch(Param::isSret));
    }

    @Override
    List<Param> simpler(Param param) {
        List<Param> found = new ArrayList<>(List.of(Param.of(param.type())));
        int alignment = (int) param.attributes().alignment();
        if (param.isByval() || param.isSret()) {
            BiFunction<Type, Integer, Param> pointer = param.isByval() ? Param::byval : Param::sret;
            found.add(pointer.apply(param.content(), Math.max(1, alignment / 2)));
            simpler(param.content()).forEach(type -> found.add(pointer.apply(type, alignment)));
        } else {
            for (Type type : simpler(param.type())) {
                found.add(type instanceof IntType ? new Param(type, param.attributes()) : Param.of(type));
            }
        }
        return found;
    }

    private List<Type> simpler(Type type) {
        List<Type> found = new ArrayList<>();
        if (type instanceof StructType struct) {
            List<Type> members = struct.members();
            found.addAll(members);
            found.add(StructType.literal(members, false));
            found.add(StructType.literal(Collections.nCopies(members.size(), I32), false));
            for (int i = 0; i < members.size(); i++) {
                found.add(StructType.literal(replaced(members, i, List.of()), struct.isPacked()));
            }
            for (int i = 0; i < members.size(); i++) {
                if (members.get(i) instanceof StructType inner) {
                    found.add(StructType.literal(replaced(members, i, inner.members()), struct.isPacked()));
                }
                for (Type other : simpler(members.get(i))) {
                    found.add(StructType.literal(replaced(members, i, List.of(other)), struct.isPacked()));
                }
            }
        } else if (type instanceof ArrayType array) {
            found.add(array.element());
            found.add(new ArrayType(Math.max(0, array.length() - 1), array.element()));
            simpler(array.element()).forEach(element -> found.add(new ArrayType(array.length(), element)));
        } else if (type instanceof VectorType vector) {
            found.add(vector.element());
            for (int length : new int[] {1, 2, 3, vector.length() / 2, vector.length() - 1}) {
                found.add(new VectorType(Math.max(1, length), vector.element()));
            }
            simpler(vector.element()).forEach(element -> found.add(new VectorType(vector.length(), element)));
        } else {
            found.addAll(USUAL);
            if (type instanceof IntType integer) {
                for (int bits :
                        new int[] {1, Integer.highestOneBit(integer.bits()), Integer.highestOneBit(integer.bits()) + 1
                        }) {
                    found.add(IntType.of(bits));
                }
            }
        }
        return found.stream().filter(other -> weight(other) < weight(type)).toList();
    }

    @Override
    int weight(Param param) {
        return weight(param.content())
                + (param.attributes().flags() == 0 ? 0 : 8)
                + Long.SIZE
                - Long.numberOfLeadingZeros(param.attributes().alignment());
    }

    private static int weight(Type type) {
        if (type instanceof StructType struct) {
            return (struct.isPacked() ? 4 : 3)
                    + struct.members().stream()
                            .mapToInt(member -> weight(member) + 1)
                            .sum();
        }
        if (type instanceof ArrayType array) {
            return 3 + (int) array.length() + weight(array.element());
        }
        if (type instanceof VectorType vector) {
            return 3 + vector.length() + weight(vector.element());
        }
        if (type == SpecialType.VOID || USUAL.contains(type)) {
            return USUAL.indexOf(type) + 1;
        }
        return USUAL.size() + (type instanceof IntType integer ? integer.bits() : 1);
    }

    @Override
    String category(Param param) {
        Type type = param.type();
        if (param.isByval() || param.isSret()) {
            return param.isByval() ? "byval" : "sret";
        }
        if (type instanceof IntType integer && integer.bits() != 128) {
            return integer.bits() > 64 ? "wide integer" : "integer";
        }
        return type.isAggregate()
                ? "aggregate"
                : type instanceof VectorType ? "vector" : type.equals(PTR) ? "integer" : type.toString();
    }

    @Override
    Signature<Passing> classify(Signature<Param> signature) {
        return new Signature<>(
                signature.result().equals(Param.VOID) ? Passing.IGNORED : Passing.of(signature.result()),
                signature.arguments().stream().map(Passing::of).toList(),
                signature.named(),
                signature.variadic());
    }

    @Override
    @Nullable
    String knownDifference(Toolchain toolchain, Peer peer, Param param) {
        return peer.isOwn() ? null : toolchain.knownDifference(peer.toString(), param.type());
    }

    @Override
    @Nullable
    String knownVariadicDifference(Toolchain toolchain, Peer peer, Param param) {
        return peer.isOwn() ? null : toolchain.knownVariadicDifference(peer.toString(), param.type());
    }

    @Override
    @Nullable
    String knownDifference(Toolchain toolchain, Peer peer, Signature<Param> signature, int index) {
        String reason = index == 0 && !peer.isOwn()
                ? toolchain.knownResultDifference(
                        peer.toString(), convention.name(), signature.result().type())
                : null;
        return reason != null ? reason : super.knownDifference(toolchain, peer, signature, index);
    }

    @Override
    Call.Shape shape(Param param) {
        Type type = param.content();
        BitSet significant = new BitSet();
        BitSet zero = new BitSet();
        for (Leaf leaf : Leaf.of(type, layout)) {
            int start = 8 * (int) leaf.offset();
            significant.set(start, start + leaf.type().bits());
            // A load may assume that a store of the same type wrote the rest of the last byte.
            if (!IRText.isCutFromNoise(param)) {
                zero.set(start + leaf.type().bits(), start + 8 * leaf.type().bytes());
            }
        }
        return type == SpecialType.VOID
                ? new Call.Shape(0, 1, significant, zero, null)
                : new Call.Shape(
                        (int) layout.allocSize(type),
                        (int) Math.max(
                                layout.alignment(type), param.attributes().alignment()),
                        significant,
                        zero,
                        variadic.get(type));
    }
}
