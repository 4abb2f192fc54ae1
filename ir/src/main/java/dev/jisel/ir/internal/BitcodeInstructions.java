package dev.jisel.ir.internal;

import dev.jisel.ir.AtomicOrdering;
import dev.jisel.ir.BasicBlock;
import dev.jisel.ir.CallAttributes;
import dev.jisel.ir.Constant;
import dev.jisel.ir.FunctionType;
import dev.jisel.ir.GlobalValue;
import dev.jisel.ir.InlineAsm;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.Instruction.Access;
import dev.jisel.ir.Instruction.Atomic;
import dev.jisel.ir.Instruction.Kind;
import dev.jisel.ir.Instruction.Tail;
import dev.jisel.ir.IntType;
import dev.jisel.ir.SpecialType;
import dev.jisel.ir.Type;
import dev.jisel.ir.Value;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads and checks the instructions of one body in bitcode. */
final class BitcodeInstructions {
    private static final int BLOCK_COUNT = 1;
    private static final int BINARY = 2;
    private static final int CAST = 3;
    private static final int EXTRACT_ELEMENT = 6;
    private static final int INSERT_ELEMENT = 7;
    private static final int SHUFFLE = 8;
    private static final int RET = 10;
    private static final int BR = 11;
    private static final int SWITCH = 12;
    private static final int INVOKE = 13;
    private static final int UNREACHABLE = 15;
    private static final int PHI = 16;
    private static final int ALLOCA = 19;
    private static final int LOAD = 20;
    private static final int VA_ARG = 23;
    private static final int EXTRACT_VALUE = 26;
    private static final int INSERT_VALUE = 27;
    private static final int COMPARE = 28;
    private static final int SELECT = 29;
    private static final int INDIRECT_BR = 31;
    private static final int SAME_LOCATION = 33;
    private static final int CALL = 34;
    private static final int LOCATION = 35;
    private static final int FENCE = 36;
    private static final int RESUME = 39;
    private static final int ATOMIC_LOAD = 41;
    private static final int ADDRESS = 43;
    private static final int STORE = 44;
    private static final int ATOMIC_STORE = 45;
    private static final int CMPXCHG = 46;
    private static final int LANDING_PAD = 47;
    private static final int FIRST_FUNCLET = 48;
    private static final int BUNDLE = 55;
    private static final int NEGATE = 56;
    private static final int CALL_BR = 57;
    private static final int FREEZE = 58;
    private static final int ATOMIC_RMW = 59;
    private static final int BLOCK_ADDRESS_USERS = 60;
    private static final int FIRST_DEBUG_RECORD = 61;
    private static final int LAST_DEBUG_RECORD = 66;

    private static final List<String> FUNCLETS =
            List.of("cleanupret", "catchret", "catchpad", "cleanuppad", "catchswitch");
    private static final AtomicOrdering[] ORDERINGS = AtomicOrdering.values();
    private static final int SINGLE_THREAD = 0;
    private static final int IN_ALLOCA = 1 << 5;

    /** The bits that a call has around its convention. */
    private static final int TAIL = 1;

    private static final int MUST_TAIL = 1 << 14;
    private static final int NO_TAIL = 1 << 16;
    private static final int FAST_MATH = 1 << 17;

    private final BitcodeFunction body;
    private final BitcodeTypes types;
    private final TypeShapes shapes;
    private final List<Value> scratch = new ArrayList<>();
    /** The records of the operand bundles of the call that comes next. */
    private final List<Fields> bundleRecords = new ArrayList<>();
    /** The id of the instruction that is being read. */
    private int id;

    BitcodeInstructions(BitcodeFunction body) {
        this.body = body;
        types = body.module.types;
        shapes = body.module.scope.shapes();
    }

    static boolean isInstruction(int code) {
        return switch (code) {
            case BLOCK_COUNT, SAME_LOCATION, LOCATION, BUNDLE, BLOCK_ADDRESS_USERS -> false;
            default -> code < FIRST_DEBUG_RECORD || code > LAST_DEBUG_RECORD;
        };
    }

    /** Those of funclets count, so that a body that ends with one lasts until it is refused. */
    static boolean isTerminator(int code) {
        return switch (code) {
            case RET,
                    BR,
                    SWITCH,
                    INDIRECT_BR,
                    INVOKE,
                    CALL_BR,
                    RESUME,
                    UNREACHABLE,
                    FIRST_FUNCLET,
                    FIRST_FUNCLET + 1,
                    FIRST_FUNCLET + 4 -> true;
            default -> false;
        };
    }

    static boolean hasResult(Records records, int index, BitcodeTypes types) {
        int code = records.code(index);
        if (code != CALL && code != INVOKE && code != CALL_BR) {
            return code != STORE && code != ATOMIC_STORE && code != FENCE && !isTerminator(code);
        }
        Fields in = records.get(index);
        in.next();
        boolean fastMath = (in.next() & FAST_MATH) != 0;
        if (code != CALL) {
            in.next();
        }
        for (long left = code == CALL_BR ? in.next() : code == INVOKE || fastMath ? 1 : 0; left != 0; left--) {
            in.next();
        }
        return types.function(in).result() != SpecialType.VOID;
    }

    /** Takes a record that is no instruction. Debug info is left out. */
    void note(Records records, int index) {
        int code = records.code(index);
        if (code == BUNDLE) {
            bundleRecords.add(records.get(index));
        } else if (code == BLOCK_COUNT && records.get(index).next() != body.blocks.size()) {
            throw records.get(index).damaged("the number of blocks is wrong");
        }
    }

    /** Reads an instruction that gets this id, and has this {@code !prof} node, if any. */
    Instruction read(Fields in, int id, @Nullable Long profile) {
        this.id = id;
        Instruction instruction = switch (in.code) {
            case BINARY -> binary(in);
            case CAST -> cast(in);
            case COMPARE -> compare(in);
            case NEGATE -> negate(in);
            case FREEZE -> operation(in, Kind.FREEZE, 0, null, body.typed(in));
            case SELECT -> select(in);
            case EXTRACT_ELEMENT -> operation(in, Kind.EXTRACTELEMENT, 0, null, body.typed(in), body.typed(in));
            case INSERT_ELEMENT, SHUFFLE -> lanes(in);
            case EXTRACT_VALUE, INSERT_VALUE -> member(in);
            case ADDRESS -> address(in);
            case PHI -> phi(in);
            case VA_ARG -> nextVariadic(in);
            case LANDING_PAD -> landingPad(in);
            case ALLOCA -> alloca(in);
            case LOAD, ATOMIC_LOAD -> load(in);
            case STORE, ATOMIC_STORE -> store(in);
            case FENCE -> fence(in);
            case CMPXCHG -> compareExchange(in);
            case ATOMIC_RMW -> readModifyWrite(in);
            case CALL -> call(in, Kind.CALL);
            case INVOKE -> call(in, Kind.INVOKE);
            case CALL_BR -> call(in, Kind.CALLBR);
            case RET -> ret(in);
            case BR -> branch(in, profile);
            case SWITCH -> switchOn(in, profile);
            case INDIRECT_BR -> indirectBranch(in);
            case RESUME -> make(in, Kind.RESUME, SpecialType.VOID, null, body.typed(in));
            case UNREACHABLE -> make(in, Kind.UNREACHABLE, SpecialType.VOID, null);
            default ->
                throw in.code >= FIRST_FUNCLET && in.code < FIRST_FUNCLET + FUNCLETS.size()
                        ? in.unsupported(FUNCLETS.get(in.code - FIRST_FUNCLET) + " (funclet exception handling)")
                        : in.unknown("instruction " + in.code);
        };
        in.finish();
        return instruction;
    }

    private Instruction make(Fields in, Kind kind, Type type, Instruction.@Nullable Detail detail, Value... operands) {
        return new Instruction(kind, type, operands, 0, detail, id, in.position);
    }

    private Instruction operation(
            Fields in, Kind kind, long flags, Instruction.@Nullable Detail detail, Value... operands) {
        Type type = TypeRules.result(kind, operands, detail, in.position);
        return new Instruction(kind, type, operands, BitcodeOperations.flags(kind, flags), detail, id, in.position);
    }

    private Value[] takeScratch() {
        Value[] operands = new Value[scratch.size()];
        for (int i = 0; i < operands.length; i++) {
            operands[i] = scratch.get(i);
        }
        scratch.clear();
        return operands;
    }

    private Instruction binary(Fields in) {
        Value left = body.typed(in);
        Value right = body.value(left.type(), in);
        Kind kind = BitcodeOperations.on(left.type(), BitcodeOperations.integerOperation(in));
        return operation(in, kind, in.optional(), null, left, right);
    }

    private Instruction cast(Fields in) {
        Value source = body.typed(in);
        Type type = types.value(in);
        Kind kind = BitcodeOperations.cast(in);
        TypeRules.cast(kind, source.type(), type, in.position);
        return new Instruction(
                kind, type, new Value[] {source}, BitcodeOperations.flags(kind, in.optional()), null, id, in.position);
    }

    private Instruction compare(Fields in) {
        Value left = body.typed(in);
        Value right = body.value(left.type(), in);
        Instruction.Comparison comparison = BitcodeOperations.comparison(in);
        return operation(
                in, comparison.condition().isFloat() ? Kind.FCMP : Kind.ICMP, in.optional(), comparison, left, right);
    }

    private Instruction negate(Fields in) {
        Value value = body.typed(in);
        in.below(1); // The number of the one unary operation.
        return operation(in, Kind.FNEG, in.optional(), null, value);
    }

    private Instruction select(Fields in) {
        Value first = body.typed(in);
        Value second = body.value(first.type(), in);
        Value condition = body.typed(in);
        return operation(in, Kind.SELECT, in.optional(), null, condition, first, second);
    }

    private Instruction lanes(Fields in) {
        boolean shuffles = in.code == SHUFFLE;
        Value vector = body.typed(in);
        Value second = body.value(shuffles ? vector.type() : vector.type().scalar(), in);
        return operation(
                in, shuffles ? Kind.SHUFFLEVECTOR : Kind.INSERTELEMENT, 0, null, vector, second, body.typed(in));
    }

    private Instruction member(Fields in) {
        Value aggregate = body.typed(in);
        Value inserted = in.code == INSERT_VALUE ? body.typed(in) : null;
        Type type = aggregate.type();
        List<Integer> indices = new ArrayList<>();
        do {
            int index = in.below(Integer.MAX_VALUE);
            type = TypeRules.step(type, index, in.position);
            indices.add(index);
        } while (in.left() > 0);
        Instruction.Path path = new Instruction.Path(List.copyOf(indices));
        if (inserted == null) {
            return make(in, Kind.EXTRACTVALUE, type, path, aggregate);
        }
        TypeRules.requireType(inserted.type(), type, in.position);
        return make(in, Kind.INSERTVALUE, aggregate.type(), path, aggregate, inserted);
    }

    private Instruction address(Fields in) {
        long flags = in.next();
        Instruction.Indexing indexing = new Instruction.Indexing(types.sized(in));
        do {
            scratch.add(body.typed(in));
        } while (in.left() > 0);
        return operation(in, Kind.GETELEMENTPTR, flags, indexing, takeScratch());
    }

    private Instruction phi(Fields in) {
        Type type = types.value(in);
        TypeRules.require(type != SpecialType.TOKEN, Kind.PHI, "ordinary values", type, in.position);
        while (in.left() > 1) {
            scratch.add(body.numbered(body.nextNumber() - (int) in.signed(), type, in));
            scratch.add(body.block(in));
        }
        in.optional(); // Fast-math flags.
        return make(in, Kind.PHI, type, null, takeScratch());
    }

    private Instruction nextVariadic(Fields in) {
        Value list = body.pointer(Kind.VA_ARG, body.value(types.value(in), in), in);
        return make(in, Kind.VA_ARG, types.value(in), null, list);
    }

    private Instruction landingPad(Fields in) {
        Type type = types.value(in);
        boolean cleanup = in.flag();
        for (int left = in.below(in.left()); left > 0; left--) {
            boolean filter = in.flag();
            if (!(body.typed(in) instanceof Constant clause)) {
                throw in.damaged("a clause is not a constant");
            }
            InstructionRules.checkClause(clause, filter, in.position);
            scratch.add(clause);
        }
        if (!cleanup && scratch.isEmpty()) {
            throw in.damaged("a landingpad has no clause");
        }
        return make(in, Kind.LANDINGPAD, type, new Instruction.Landing(cleanup), takeScratch());
    }

    /** The alignment lies in bits 0 to 4, and goes on in bits 8 to 10. */
    private Instruction alloca(Fields in) {
        Type type = types.sized(in);
        Type countType = types.value(in);
        TypeRules.require(countType instanceof IntType, Kind.ALLOCA, "an integer count", countType, in.position);
        Value count = body.numbered(in.below(Integer.MAX_VALUE), countType, in);
        int packed = in.below(1 << 11);
        if ((packed & IN_ALLOCA) != 0) {
            throw in.unsupported("alloca inalloca");
        }
        long alignment = in.alignment((packed & 31) | packed >> 8 << 5);
        Type pointer = in.left() > 0 ? in.pointer(in.next()) : body.module.stackPointer;
        return make(in, Kind.ALLOCA, pointer, new Instruction.Allocation(type, alignment), count);
    }

    private Instruction load(Fields in) {
        Value address = body.pointer(Kind.LOAD, body.typed(in), in);
        Type type = types.value(in);
        return make(in, Kind.LOAD, type, access(in, Kind.LOAD, type, in.code == ATOMIC_LOAD), address);
    }

    private Instruction store(Fields in) {
        Value address = body.pointer(Kind.STORE, body.typed(in), in);
        Value value = body.typed(in);
        return make(
                in,
                Kind.STORE,
                SpecialType.VOID,
                access(in, Kind.STORE, value.type(), in.code == ATOMIC_STORE),
                value,
                address);
    }

    private static Access access(Fields in, Kind kind, Type type, boolean atomic) {
        long alignment = in.alignment(in.next());
        boolean isVolatile = in.flag();
        AtomicOrdering ordering = AtomicOrdering.NOT_ATOMIC;
        if (atomic) {
            ordering = ordering(in, kind, false);
            in.next(); // An access that is ordered for all threads is ordered for one.
        }
        return InstructionRules.access(kind, type, alignment, isVolatile, ordering, in.position);
    }

    private static AtomicOrdering ordering(Fields in, Kind kind, boolean onFailure) {
        AtomicOrdering ordering = ORDERINGS[in.below(ORDERINGS.length)];
        InstructionRules.checkOrdering(kind, ordering, onFailure, in.position);
        return ordering;
    }

    private Instruction fence(Fields in) {
        Access access = new Access(0, false, ordering(in, Kind.FENCE, false));
        return make(
                in,
                Kind.FENCE,
                SpecialType.VOID,
                new Atomic(access, AtomicOrdering.NOT_ATOMIC, "", in.next() == SINGLE_THREAD));
    }

    private Instruction compareExchange(Fields in) {
        Kind kind = Kind.CMPXCHG;
        Value address = body.pointer(kind, body.typed(in), in);
        Value expected = body.typed(in);
        Value replacement = body.value(expected.type(), in);
        boolean isVolatile = in.flag();
        AtomicOrdering success = ordering(in, kind, false);
        boolean single = in.next() == SINGLE_THREAD;
        AtomicOrdering failure = ordering(in, kind, true);
        in.next(); // A weak one may fail spuriously, but need not.
        Atomic atomic = new Atomic(new Access(in.alignment(in.next()), isVolatile, success), failure, "", single);
        return make(
                in,
                kind,
                InstructionRules.exchanged(expected.type(), in.position),
                atomic,
                address,
                expected,
                replacement);
    }

    private Instruction readModifyWrite(Fields in) {
        Kind kind = Kind.ATOMICRMW;
        Value address = body.pointer(kind, body.typed(in), in);
        Value value = body.typed(in);
        String operation = InstructionRules.UPDATES.get(in.below(InstructionRules.UPDATES.size()));
        InstructionRules.checkUpdate(operation, value.type(), in.position);
        boolean isVolatile = in.flag();
        AtomicOrdering ordering = ordering(in, kind, false);
        boolean single = in.next() == SINGLE_THREAD;
        Access access = new Access(in.alignment(in.next()), isVolatile, ordering);
        return make(
                in,
                kind,
                value.type(),
                new Atomic(access, AtomicOrdering.NOT_ATOMIC, operation, single),
                address,
                value);
    }

    private Instruction call(Fields in, Kind kind) {
        long list = in.next();
        int bits = in.below(FAST_MATH << 1);
        int number = (kind == Kind.INVOKE ? bits : bits >> 1) & AttributeRules.LARGEST_CONVENTION;
        List<BasicBlock> successors = List.of();
        Tail tail = Tail.NONE;
        if (kind == Kind.CALL) {
            tail = (bits & MUST_TAIL) != 0
                    ? Tail.MUSTTAIL
                    : (bits & NO_TAIL) != 0 ? Tail.NOTAIL : (bits & TAIL) != 0 ? Tail.TAIL : tail;
            if ((bits & FAST_MATH) != 0) {
                in.next();
            }
        } else {
            successors = new ArrayList<>();
            successors.add(body.block(in));
            for (int left = kind == Kind.INVOKE ? 1 : in.below(in.left()); left > 0; left--) {
                successors.add(body.block(in));
            }
        }
        FunctionType type = types.function(in);
        if (type.result() != SpecialType.VOID) {
            shapes.requireValue(type.result(), in.position);
        }
        Value callee = body.pointer(kind, body.callee(in), in);
        InstructionRules.checkCallee(kind, callee, in.position);
        String intrinsic = callee instanceof GlobalValue global && global.name().startsWith("llvm.")
                ? InstructionRules.intrinsic(global, type, in.position).name()
                : null;
        readArguments(in, type, intrinsic != null);
        if (intrinsic != null) {
            IntrinsicSignatures.check(intrinsic, type, scratch, in.position);
        }
        CallAttributes attributes =
                body.module.attributes.of(in, list, AttributeRules.convention(number, in.position), scratch.size());
        AttributeRules.check(attributes.result(), type.result(), true, shapes, in.position);
        for (int i = 0; i < scratch.size(); i++) {
            InstructionRules.checkArgument(scratch.get(i).type(), intrinsic != null, in.position);
            AttributeRules.check(attributes.parameter(i), scratch.get(i).type(), false, shapes, in.position);
        }
        AttributeRules.checkSignature(attributes, type, in.position);
        List<Instruction.Bundle> bundles =
                bundleRecords.isEmpty() ? List.of() : readBundles(callee instanceof InlineAsm ? "asm" : intrinsic, in);
        scratch.add(0, callee);
        scratch.addAll(successors);
        return make(in, kind, type.result(), new Instruction.Call(type, attributes, tail, bundles), takeScratch());
    }

    /** Those of {@code llvm.assume} are only hints. */
    private List<Instruction.Bundle> readBundles(@Nullable String callee, Fields call) {
        List<Instruction.Bundle> bundles = new ArrayList<>();
        for (Fields in : "llvm.assume".equals(callee) ? List.<Fields>of() : bundleRecords) {
            String tag = body.module.bundleTags.get(in.below(body.module.bundleTags.size()));
            InstructionRules.checkBundle(tag, bundles, callee, call.position);
            int first = scratch.size();
            while (in.left() > 0) {
                scratch.add(body.typed(in));
            }
            bundles.add(new Instruction.Bundle(tag, scratch.size() - first));
        }
        bundleRecords.clear();
        return List.copyOf(bundles);
    }

    /** Metadata has numbers of its own, but is given by its distance like a value. */
    private void readArguments(Fields in, FunctionType type, boolean intrinsic) {
        for (Type parameter : type.parameters()) {
            if (intrinsic && parameter == SpecialType.METADATA) {
                scratch.add(body.metadata().argument(body.relative(in), in));
            } else {
                scratch.add(body.value(parameter, in));
            }
        }
        while (type.variadic() && in.left() > 0) {
            scratch.add(body.typed(in));
        }
    }

    private Instruction ret(Fields in) {
        Value[] operands = in.left() == 0 ? OperandParser.NO_OPERANDS : new Value[] {body.typed(in)};
        InstructionRules.checkReturn(
                body.function, operands.length == 0 ? SpecialType.VOID : operands[0].type(), in.position);
        return make(in, Kind.RET, SpecialType.VOID, null, operands);
    }

    private Instruction.@Nullable Weights weights(Fields in, @Nullable Long profile, int count) {
        return profile == null ? null : body.metadata().weights(profile, count, in);
    }

    private Instruction branch(Fields in, @Nullable Long profile) {
        BasicBlock taken = body.block(in);
        if (in.left() == 0) {
            return make(in, Kind.BR, SpecialType.VOID, null, taken);
        }
        BasicBlock other = body.block(in);
        return make(in, Kind.BR, SpecialType.VOID, weights(in, profile, 2), body.value(IntType.I1, in), taken, other);
    }

    private Instruction switchOn(Fields in, @Nullable Long profile) {
        Type type = types.value(in);
        TypeRules.require(type instanceof IntType, Kind.SWITCH, "an integer", type, in.position);
        scratch.add(body.value(type, in));
        scratch.add(body.block(in));
        Set<Number> seen = new HashSet<>();
        while (in.left() > 0) {
            Value match = body.constants.constant(in.next(), type, in);
            InstructionRules.checkCase(match, seen, in.position);
            scratch.add(match);
            scratch.add(body.block(in));
        }
        return make(in, Kind.SWITCH, SpecialType.VOID, weights(in, profile, scratch.size() / 2), takeScratch());
    }

    private Instruction indirectBranch(Fields in) {
        scratch.add(body.pointer(Kind.INDIRECTBR, body.value(types.value(in), in), in));
        while (in.left() > 0) {
            scratch.add(body.block(in));
        }
        return make(in, Kind.INDIRECTBR, SpecialType.VOID, null, takeScratch());
    }
}
