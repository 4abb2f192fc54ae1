package dev.jisel.testkit.abi;

import dev.jisel.calllowering.CallConv;
import dev.jisel.calllowering.abi.CAbi;
import dev.jisel.calllowering.abi.CLayout;
import dev.jisel.calllowering.abi.CType;
import dev.jisel.calllowering.abi.CType.Array;
import dev.jisel.calllowering.abi.CType.Complex;
import dev.jisel.calllowering.abi.CType.Composite;
import dev.jisel.calllowering.abi.CType.Member;
import dev.jisel.calllowering.abi.CType.Scalar;
import dev.jisel.calllowering.abi.Passing;
import dev.jisel.calllowering.abi.Signature;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.codegen.spi.Toolchain;
import dev.jisel.ir.InputError;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** C signatures. Most structs are small, since those are the ones that conventions take apart. */
final class CLanguage extends Language<CType> {
    /** In order of simplicity. */
    private static final List<Scalar> USUAL =
            List.of(Scalar.INT, Scalar.FLOAT, Scalar.DOUBLE, Scalar.LONG_LONG, Scalar.SIGNED_CHAR);

    private static final List<Scalar> LANES = List.of(
            Scalar.SIGNED_CHAR,
            Scalar.SHORT,
            Scalar.INT,
            Scalar.LONG_LONG,
            Scalar.FLOAT16,
            Scalar.FLOAT,
            Scalar.DOUBLE);

    private final CAbi abi;
    private final Predicate<CType> known;
    private final @Nullable Predicate<CType> unnamed;
    private final CLayout sizes;
    private final List<Scalar> integers;

    CLanguage(TargetMachine machine) {
        this(machine, machine.callLowering().conventions().get(0), type -> true, type -> true);
    }

    /** Makes only types that pass the tests. Without the one for unnamed arguments, no call is variadic. */
    CLanguage(TargetMachine machine, CallConv convention, Predicate<CType> known, @Nullable Predicate<CType> unnamed) {
        super(machine, convention);
        this.unnamed = unnamed;
        this.known = known;
        CAbi own = machine.cAbi();
        if (own == null) {
            throw new InputError("this target does not classify C types");
        }
        abi = own;
        sizes = own.layout();
        integers = Stream.of(Scalar.values())
                .filter(scalar -> scalar.isInteger() && sizes.has(scalar))
                .toList();
    }

    @Override
    boolean hasVariadics() {
        return unnamed != null && super.hasVariadics();
    }

    @Override
    CType nothing() {
        return Scalar.VOID;
    }

    @Override
    CType plain() {
        return Scalar.INT;
    }

    @Override
    CType filler(boolean floating) {
        return floating ? Scalar.DOUBLE : Scalar.INT;
    }

    @Override
    CType random(Random random, Role role) {
        if (hasWideVectors() && random.nextInt(5) == 0) {
            return wide(random, 2);
        }
        return random.nextInt(5) < 3 ? composite(random, 2) : number(random);
    }

    /** A vector of 32 bytes, or a struct or a union that may count as one. Chance alone would seldom make these. */
    private CType wide(Random random, int depth) {
        if (depth == 0 || random.nextBoolean()) {
            return new CType.Vector(pick(random, LANES), 32);
        }
        CType inner = wide(random, depth - 1);
        List<Member> members =
                new ArrayList<>(List.of(Member.of(random.nextInt(5) == 0 ? new Array(inner, 1) : inner)));
        boolean union = random.nextBoolean();
        if (random.nextInt(union ? 2 : 4) == 0) {
            members.add(random.nextInt(2), member(random, 1));
        }
        return new Composite(union, members, random.nextInt(8) == 0, alignment(random, 10));
    }

    /** A vector or a {@code _Float16}, which the target or a compiler may lack. */
    private CType extension(Random random) {
        return switch (random.nextInt(6)) {
            case 0, 1 -> Scalar.FLOAT16;
            case 2 -> new Complex(Scalar.FLOAT16);
            default ->
                new CType.Vector(pick(random, LANES), hasWideVectors() ? pick(random, 8, 16, 32) : pick(random, 8, 16));
        };
    }

    private CType number(Random random) {
        if (random.nextInt(7) == 0) {
            CType type = extension(random);
            if (sizes.has(type) && known.test(type)) {
                return type;
            }
        }
        Scalar real = pick(
                random,
                List.of(Scalar.FLOAT, Scalar.FLOAT, Scalar.FLOAT, Scalar.DOUBLE, Scalar.DOUBLE, Scalar.LONG_DOUBLE));
        int choice = random.nextInt(20);
        return choice == 0
                ? Scalar.POINTER
                : choice < 3 ? new Complex(real) : choice < 11 ? real : pick(random, integers);
    }

    private CType composite(Random random, int depth) {
        List<Member> members = Stream.generate(() -> member(random, depth))
                .limit(pick(random, 0, 1, 1, 1, 2, 2, 2, 2, 2, 3, 3, 4, 6))
                .toList();
        return new Composite(
                random.nextInt(6) == 0, members, random.nextInt(8) == 0, members.isEmpty() ? 0 : alignment(random, 10));
    }

    private static int alignment(Random random, int rarity) {
        return random.nextInt(rarity) == 0 ? pick(random, 2, 4, 8, 8, 16, 16, 32, 64) : 0;
    }

    private Member member(Random random, int depth) {
        int choice = random.nextInt(24);
        if (choice < 3) {
            Scalar type = pick(random, integers);
            int bits = (int) layout.bits(sizes.typeOf(type));
            return Member.bitField(
                    type,
                    pick(
                            random,
                            0,
                            1,
                            bits,
                            1 + random.nextInt(bits),
                            1 + random.nextInt(bits),
                            1 + random.nextInt(bits)),
                    random.nextInt(6) > 0);
        }
        CType type = depth > 0 && choice < 7
                ? composite(random, depth - 1)
                : choice == 7 ? Composite.struct() : number(random);
        // gcc takes an array of no vectors for a flexible one.
        int least = type instanceof CType.Vector ? 1 : 0;
        return new Member(
                random.nextInt(7) == 0 ? new Array(type, pick(random, least, 1, 1, 2, 2, 2, 3, 3, 4, 5, 9)) : type,
                -1,
                true,
                choice == 7 ? 0 : alignment(random, 25));
    }

    @Override
    boolean allows(Role role, CType type) {
        // Only C's convention classifies types, but all pass a small scalar as it is.
        boolean isC = convention == machine.callLowering().conventions().get(0);
        return !(type instanceof Array)
                && known.test(type)
                && (isC || (type instanceof Scalar && type != Scalar.FLOAT16 && sizes.size(type) <= 8))
                && (role != Role.VARIADIC || unnamed == null || unnamed.test(type))
                && !(role == Role.VARIADIC && type instanceof Scalar scalar && scalar.isPromoted());
    }

    @Override
    List<CType> simpler(CType type) {
        List<CType> found = new ArrayList<>();
        if (type instanceof Composite composite) {
            List<Member> members = composite.members();
            members.forEach(member -> found.add(member.type()));
            found.add(new Composite(false, members, composite.packed(), composite.alignment()));
            found.add(new Composite(composite.union(), members, false, composite.alignment()));
            found.add(new Composite(composite.union(), members, composite.packed(), 0));
            found.add(new Composite(composite.union(), members, composite.packed(), composite.alignment() / 2));
            for (int i = 0; i < members.size(); i++) {
                found.add(composite.withMembers(replaced(members, i, List.of())));
            }
            for (int i = 0; i < members.size(); i++) {
                for (Member other : simpler(members.get(i))) {
                    found.add(composite.withMembers(replaced(members, i, List.of(other))));
                }
            }
        } else if (type instanceof Array array) {
            found.add(array.element());
            found.add(new Array(array.element(), array.length() / 2));
            found.add(new Array(array.element(), Math.max(0, array.length() - 1)));
            simpler(array.element()).forEach(element -> found.add(new Array(element, array.length())));
        } else if (type instanceof Complex complex) {
            Collections.addAll(found, complex.part(), new Complex(Scalar.FLOAT), new Complex(Scalar.DOUBLE));
        } else {
            found.addAll(USUAL);
            if (type instanceof CType.Vector vector) {
                found.add(new CType.Vector(Scalar.INT, vector.bytes()));
            }
        }
        return found.stream().filter(other -> weight(other) < weight(type)).toList();
    }

    private List<Member> simpler(Member member) {
        List<Member> found = new ArrayList<>(List.of(Member.of(Scalar.INT), Member.of(member.type())));
        if (member.isBitField()) {
            found.add(Member.bitField((Scalar) member.type(), member.width(), true));
            found.add(Member.bitField((Scalar) member.type(), (member.width() + 1) / 2, member.named()));
            found.add(Member.bitField(Scalar.INT, Math.min(member.width(), sizes.intBits()), member.named()));
        } else {
            simpler(member.type()).forEach(type -> found.add(new Member(type, -1, true, member.alignment())));
        }
        return found;
    }

    @Override
    int weight(CType type) {
        if (type instanceof Composite composite) {
            int weight = (composite.union() ? 4 : 3) + (composite.packed() ? 1 : 0) + composite.alignment();
            for (Member member : composite.members()) {
                weight += weight(member.type()) + 2 + member.width() + member.alignment() + (member.named() ? 0 : 1);
            }
            return weight;
        }
        if (type instanceof Array array) {
            return 1 + array.length() + weight(array.element());
        }
        if (type instanceof Complex complex) {
            return 2 + weight(complex.part());
        }
        if (type instanceof CType.Vector vector) {
            return USUAL.size() + weight(vector.element());
        }
        return type == Scalar.VOID || USUAL.contains(type) ? USUAL.indexOf(type) + 1 : USUAL.size() + 1;
    }

    @Override
    String category(CType type) {
        if (type instanceof Composite composite) {
            return composite.union() ? "union" : "struct";
        }
        if (type instanceof CType.Vector) {
            return "vector";
        }
        return type instanceof Scalar scalar && !scalar.isFloat()
                ? sizes.size(type) > 8 ? "wide integer" : "integer"
                : type.toString();
    }

    @Override
    Signature<Passing> classify(Signature<CType> signature) {
        return abi.classify(signature);
    }

    @Override
    Call.Shape shape(CType type) {
        BitSet significant = new BitSet();
        BitSet zero = new BitSet();
        for (CLayout.Field leaf : sizes.leaves(type)) {
            int start = (int) leaf.bitOffset();
            if (leaf.member().named()) {
                significant.set(start, start + (int) sizes.bits(leaf));
            }
            if (leaf.type() == Scalar.BOOL && !leaf.member().isBitField()) {
                zero.set(start + 1, start + 8);
            }
        }
        return new Call.Shape((int) sizes.size(type), sizes.alignment(type), significant, zero, type);
    }

    @Override
    @Nullable
    String knownDifference(Toolchain toolchain, Peer peer, CType type) {
        return peer.readsC() ? toolchain.knownDifference(peer.toString(), type) : null;
    }

    @Override
    @Nullable
    String knownVariadicDifference(Toolchain toolchain, Peer peer, CType type) {
        return peer.readsC() ? toolchain.knownVariadicDifference(peer.toString(), type) : null;
    }
}
