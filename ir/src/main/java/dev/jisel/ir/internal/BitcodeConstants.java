package dev.jisel.ir.internal;

import dev.jisel.ir.ArrayType;
import dev.jisel.ir.Constant;
import dev.jisel.ir.FloatType;
import dev.jisel.ir.GlobalValue;
import dev.jisel.ir.InlineAsm;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.Instruction.Kind;
import dev.jisel.ir.IntType;
import dev.jisel.ir.Limits;
import dev.jisel.ir.SpecialType;
import dev.jisel.ir.StructType;
import dev.jisel.ir.Type;
import dev.jisel.ir.Value;
import dev.jisel.ir.VectorType;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The constants of a module or a function in bitcode, with inline assembly among them. They refer to each other by
 * number and in any order, so each is made when it is first asked for.
 */
final class BitcodeConstants {
    private static final int SET_TYPE = 1;
    private static final int NULL = 2;
    private static final int UNDEF = 3;
    private static final int INTEGER = 4;
    private static final int WIDE_INTEGER = 5;
    private static final int FLOAT = 6;
    private static final int AGGREGATE = 7;
    private static final int STRING = 8;
    private static final int C_STRING = 9;
    private static final int BINARY = 10;
    private static final int CAST = 11;
    private static final int EXTRACT_ELEMENT = 14;
    private static final int INSERT_ELEMENT = 15;
    private static final int SHUFFLE = 16;
    private static final int RESIZING_SHUFFLE = 19;
    private static final int BLOCK_ADDRESS = 21;
    private static final int DATA = 22;
    private static final int POISON = 26;
    private static final int LOCAL_EQUIVALENT = 27;
    private static final int NO_CFI = 29;
    private static final int ASSEMBLY = 30;
    private static final int ADDRESS_IN_RANGE = 31;
    private static final int ADDRESS = 32;
    private static final int PTRAUTH = 33;
    private static final int PTRAUTH_WITH_SYMBOL = 34;

    /** An operation may be compiled anew at each use, so it counts as this many parts. */
    private static final int OPERATION_PARTS = 64;

    /** The number of the first, and that after the last. */
    final int first;

    final int end;

    private final BitcodeModule module;
    private final @Nullable BitcodeConstants outer;
    private Records records;
    private final IntList places = new IntList();
    private final List<Type> types = new ArrayList<>();
    private final @Nullable Value[] made;
    /** For each constant that is made, how deeply it nests and how many parts it has when it is written out. */
    private final int[] depths;

    private final long[] sizes;
    /** The constant that is being made, and how many are waiting for it. */
    private int current;

    private int waiting;

    BitcodeConstants(BitcodeModule module, @Nullable BitcodeConstants outer, int first, Records records) {
        this.module = module;
        this.outer = outer;
        this.first = first;
        this.records = records;
        Type type = IntType.I32;
        for (int i = 0; i < records.size(); i++) {
            if (records.code(i) == SET_TYPE) {
                Fields in = records.get(i);
                type = module.types.any(in);
                type = type == SpecialType.TOKEN ? type : TypeRules.element(type, in.position);
            } else {
                places.add(i);
                types.add(type);
            }
        }
        end = first + types.size();
        made = new Value[types.size()];
        depths = new int[made.length];
        sizes = new long[made.length];
    }

    /** Makes them all, after which any number of threads may ask for them. */
    void makeAll() {
        for (int i = 0; i < made.length; i++) {
            own(i);
        }
        records = new Records(records.position);
    }

    /** Tells each function of the blocks whose addresses are among some constants. */
    static void takeAddresses(BitcodeModule module, Records records) {
        for (int i = 0; i < records.size(); i++) {
            if (records.code(i) == BLOCK_ADDRESS) {
                module.blockAddress(records.get(i));
            }
        }
    }

    /** The global, constant or inline assembly with a number. */
    Value value(long id, Fields user) {
        if (id >= first && id < end) {
            return own((int) id - first);
        }
        return outer != null ? outer.value(id, user) : module.global(id, user);
    }

    Constant constant(long id, Fields user) {
        if (!(value(id, user) instanceof Constant constant)) {
            throw user.damaged("inline assembly is used as a value");
        }
        if (constant instanceof GlobalValue global) {
            GlobalRules.requireAddress(global, user.position);
        }
        return constant;
    }

    Constant constant(long id, Type type, Fields user) {
        Constant constant = constant(id, user);
        TypeRules.requireType(constant.type(), type, user.position);
        return constant;
    }

    private Value own(int index) {
        Value value = made[index];
        if (value == null) {
            Fields in = records.get(places.get(index));
            if (waiting++ > Limits.NESTING) {
                throw TypeShapes.tooDeep(in.position, "constants");
            }
            int user = current;
            current = index;
            value = read(in, types.get(index));
            in.finish();
            TypeRules.requireType(value.type(), types.get(index), in.position);
            current = user;
            waiting--;
            if (depths[index] > Limits.NESTING) {
                throw TypeShapes.tooDeep(in.position, "constants");
            }
            if (sizes[index] > Limits.WRITTEN_OUT) {
                throw BitcodeTypes.tooLarge(in.position, "constant");
            }
            made[index] = value;
        }
        return value;
    }

    /** The constant that the next field names, as a part of the one that is being made. */
    private Constant part(Fields in) {
        long id = in.next();
        Constant part = constant(id, in);
        BitcodeConstants owner = id < first && outer != null ? outer : this;
        int index = (int) id - owner.first;
        depths[current] = Math.max(depths[current], 1 + (index < 0 ? 0 : owner.depths[index]));
        sizes[current] += 1 + (index < 0 ? 0 : owner.sizes[index]);
        return part;
    }

    private Constant typedPart(Fields in) {
        Type type = module.types.value(in);
        Constant part = part(in);
        TypeRules.requireType(part.type(), type, in.position);
        return part;
    }

    private Value read(Fields in, Type type) {
        return switch (in.code) {
            case NULL -> Literals.zero(type);
            case UNDEF, POISON -> new Constant.Undefined(type, in.code == POISON);
            case INTEGER -> splat(type, Literals.integer(integer(in, type), in.signed()));
            case WIDE_INTEGER -> splat(type, wide(in, integer(in, type)));
            case FLOAT -> splat(type, real(in, type.scalar()));
            case AGGREGATE, DATA -> aggregate(in, type);
            case STRING, C_STRING -> {
                String bytes = in.code == STRING ? in.rest() : in.rest() + "\0";
                yield new Constant.Bytes(new ArrayType(bytes.length(), IntType.I8), bytes);
            }
            case BLOCK_ADDRESS -> module.blockAddress(in);
            case LOCAL_EQUIVALENT, NO_CFI -> {
                in.next();
                GlobalValue global = module.global(in.next(), in);
                yield in.code == NO_CFI ? global : GlobalRules.localEquivalent(global, in.position);
            }
            case ASSEMBLY -> assembly(in);
            case PTRAUTH, PTRAUTH_WITH_SYMBOL -> throw in.unsupported("a ptrauth constant");
            default -> expression(in, type);
        };
    }

    private static IntType integer(Fields in, Type type) {
        if (type.scalar() instanceof IntType integer) {
            return integer;
        }
        throw in.damaged("an integer has the type " + type);
    }

    private static Constant splat(Type type, Constant element) {
        return type instanceof VectorType vector
                ? new Constant.Aggregate(type, Collections.nCopies(vector.length(), element))
                : element;
    }

    /** The words start with the lowest, and leave out the zeros at the top. */
    private static Constant wide(Fields in, IntType type) {
        ByteBuffer words = ByteBuffer.allocate(8 * in.index(in.left(), (type.bits() + 63) / 64 + 1));
        while (in.left() > 0) {
            words.putLong(8 * (in.left() - 1), in.signed());
        }
        BigInteger value = new BigInteger(1, words.array());
        return type.bits() <= 64
                ? Literals.integer(type, value.longValue())
                : new Constant.WideInt(type, Literals.signExtend(value, type.bits()));
    }

    private static Constant real(Fields in, Type type) {
        if (!(type instanceof FloatType real)) {
            throw in.damaged("a floating-point number has the type " + type);
        }
        BigInteger bits = unsigned(in.next());
        if (real == FloatType.X86_FP80) { // The top 64 bits come first.
            bits = bits.shiftLeft(16).or(BigInteger.valueOf(in.below(1 << 16)));
        } else if (real == FloatType.FP128) {
            bits = unsigned(in.next()).shiftLeft(64).or(bits);
        } else if (bits.bitLength() > real.bits()) {
            throw in.damaged("a floating-point number is too wide");
        }
        return new Constant.Real(real, bits);
    }

    private static BigInteger unsigned(long word) {
        BigInteger low = BigInteger.valueOf(word & Long.MAX_VALUE);
        return word < 0 ? low.setBit(63) : low;
    }

    /** The elements are other constants, or as data the numbers themselves. */
    private Constant aggregate(Fields in, Type type) {
        long length = type instanceof StructType struct
                ? struct.members().size()
                : type instanceof ArrayType array ? array.length() : TypeRules.lanes(type);
        if (in.left() != length || length == 0) {
            throw in.damaged("a constant has the wrong number of elements");
        }
        List<Constant> elements = new ArrayList<>(in.left());
        while (in.left() > 0) {
            Type member = TypeRules.member(type, elements.size());
            Constant element = in.code == AGGREGATE
                    ? part(in)
                    : member instanceof IntType integer ? Literals.integer(integer, in.next()) : real(in, member);
            TypeRules.requireType(element.type(), member, in.position);
            elements.add(element);
        }
        return new Constant.Aggregate(type, Collections.unmodifiableList(elements));
    }

    private InlineAsm assembly(Fields in) {
        module.types.function(in);
        int flags = in.below(16);
        String template = in.text(in.next());
        InstructionRules.checkAssembly(template, (flags & 8) != 0, in.position);
        return new InlineAsm(template, in.text(in.next()), (flags & 1) != 0, (flags & 2) != 0, (flags & 4) != 0);
    }

    private Constant expression(Fields in, Type type) {
        module.scope.shapes().requireValue(type, in.position);
        sizes[current] += OPERATION_PARTS;
        Kind kind;
        Value[] operands;
        Instruction.Indexing indexing = null;
        long flags = 0;
        switch (in.code) {
            case BINARY -> {
                kind = BitcodeOperations.on(type, BitcodeOperations.integerOperation(in));
                operands = new Value[] {part(in), part(in)};
                flags = in.optional();
            }
            case CAST -> {
                kind = BitcodeOperations.cast(in);
                operands = new Value[] {typedPart(in)};
            }
            case EXTRACT_ELEMENT -> {
                kind = Kind.EXTRACTELEMENT;
                operands = new Value[] {typedPart(in), typedPart(in)};
            }
            case INSERT_ELEMENT -> {
                kind = Kind.INSERTELEMENT;
                operands = new Value[] {part(in), part(in), typedPart(in)};
            }
            case SHUFFLE, RESIZING_SHUFFLE -> {
                kind = Kind.SHUFFLEVECTOR;
                operands = new Value[] {in.code == SHUFFLE ? part(in) : typedPart(in), part(in), part(in)};
            }
            case ADDRESS, ADDRESS_IN_RANGE -> {
                kind = Kind.GETELEMENTPTR;
                indexing = new Instruction.Indexing(module.types.sized(in));
                flags = in.next();
                if (in.code == ADDRESS_IN_RANGE) {
                    in.skipRange(in.next());
                }
                operands = new Value[Math.max(1, in.left() / 2)];
                for (int i = 0; i < operands.length; i++) {
                    operands[i] = typedPart(in);
                }
            }
            default -> throw in.unknown("constant " + in.code);
        }
        Type result = in.code == CAST
                ? TypeRules.cast(kind, operands[0].type(), type, in.position)
                : TypeRules.result(kind, operands, indexing, in.position);
        return new Constant.Expression(new Instruction(
                kind, result, operands, BitcodeOperations.flags(kind, flags), indexing, -1, in.position));
    }
}
