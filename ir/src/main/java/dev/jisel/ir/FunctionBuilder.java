package dev.jisel.ir;

import dev.jisel.ir.Instruction.Access;
import dev.jisel.ir.Instruction.Call;
import dev.jisel.ir.Instruction.Flag;
import dev.jisel.ir.Instruction.Kind;
import dev.jisel.ir.internal.BodyDraft;
import dev.jisel.ir.internal.CallRules;
import dev.jisel.ir.internal.InstructionRules;
import dev.jisel.ir.internal.ModuleDraft;
import dev.jisel.ir.internal.TypeRules;
import dev.jisel.ir.internal.Variables;
import dev.jisel.ir.internal.WellFormed;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Builds the body of a function. Each instruction goes to the end of the current block, which at first is the entry. A
 * call that would make the IR invalid throws {@link InputError} and adds nothing.
 */
public final class FunctionBuilder {
    private static final int NOWHERE = InputError.NO_POSITION;
    private static final Access PLAIN = new Access(0, false, AtomicOrdering.NOT_ATOMIC);

    /** A value that may be set anywhere, and that takes no memory: the builder adds the phis for it. */
    public static final class Variable {
        private final Variables.Slot slot;

        private Variable(Variables.Slot slot) {
            this.slot = slot;
        }

        public Type type() {
            return slot.type;
        }
    }

    private final ModuleDraft module;
    private final BodyDraft body;

    FunctionBuilder(ModuleDraft module, BodyDraft body) {
        this.module = module;
        this.body = body;
    }

    /** The function, to call or to take the address of. */
    public Function function() {
        return body.function;
    }

    public Value argument(int index) {
        if (index < 0 || index >= body.arguments.size()) {
            throw new InputError("a function of type " + function().functionType() + " has no argument " + index);
        }
        return body.arguments.get(index);
    }

    /** Sets the function that the unwinder asks about the landing pads. */
    public void setPersonality(Constant personality) {
        body.setPersonality(personality);
    }

    /**
     * Says where in the source the instructions from here on come from, for debuggers and profilers. Lines and columns
     * count from 1, and 0 is none. The first location is also that of the function.
     */
    public void setLocation(String file, int line, int column) {
        body.setLocation(file, line, column);
    }

    // Blocks

    /** A new block. Its name need not be unique. Blocks lie in the order in which they are first entered. */
    public BasicBlock block(String name) {
        return body.addBlock(name);
    }

    /** Makes a block the current one. The one before may be entered again and finished later. */
    public void enter(BasicBlock block) {
        body.enter(block);
    }

    public BasicBlock currentBlock() {
        return body.current();
    }

    /** Whether the current block has its terminator. */
    public boolean isTerminated() {
        return body.isTerminated();
    }

    /** A {@code blockaddress}. */
    public Constant addressOf(BasicBlock block) {
        return body.addressOf(block);
    }

    // Variables

    /** A new variable, which is set here. Every path to a {@link #get} must set it. The name is for messages. */
    public Variable variable(String name, Value initial) {
        return new Variable(body.variables.add(name, initial));
    }

    public Value get(Variable variable) {
        return body.variables.get(variable.slot);
    }

    public void set(Variable variable, Value value) {
        body.variables.set(variable.slot, value);
    }

    /** A phi of one's own. It needs one {@link #addIncoming} for each edge into its block. */
    public Value phi(Type type) {
        TypeRules.require(module.requireValue(type) != SpecialType.TOKEN, Kind.PHI, "ordinary values", type, NOWHERE);
        return body.addPhi(type);
    }

    public void addIncoming(Value phi, Value value, BasicBlock from) {
        body.addIncoming(phi, value, from);
    }

    // Computing

    public Value add(Value left, Value right) {
        return binary(Kind.ADD, left, right);
    }

    public Value sub(Value left, Value right) {
        return binary(Kind.SUB, left, right);
    }

    public Value mul(Value left, Value right) {
        return binary(Kind.MUL, left, right);
    }

    /** Any operation from {@link Kind#ADD} to {@link Kind#FREM}. */
    public Value binary(Kind kind, Value left, Value right, Flag... flags) {
        TypeRules.requireKind(TypeRules.isBinary(kind), kind, "binary operation");
        return compute(kind, flags, null, left, right);
    }

    public Value fneg(Value value) {
        return compute(Kind.FNEG, null, value);
    }

    public Value freeze(Value value) {
        return compute(Kind.FREEZE, null, value);
    }

    /** Any conversion from {@link Kind#TRUNC} to {@link Kind#ADDRSPACECAST}. */
    public Value cast(Kind kind, Value value, Type type, Flag... flags) {
        TypeRules.requireKind(TypeRules.isCast(kind), kind, "cast");
        return body.add(
                kind,
                TypeRules.cast(kind, value.type(), module.requireValue(type), NOWHERE),
                bits(kind, flags),
                null,
                value);
    }

    /** An {@code icmp} or an {@code fcmp}, as the condition says. */
    public Value compare(Condition condition, Value left, Value right) {
        return compute(condition.isFloat() ? Kind.FCMP : Kind.ICMP, new Instruction.Comparison(condition), left, right);
    }

    public Value select(Value condition, Value ifTrue, Value ifFalse) {
        return compute(Kind.SELECT, null, condition, ifTrue, ifFalse);
    }

    public Value extractValue(Value aggregate, int... path) {
        return body.add(Kind.EXTRACTVALUE, member(aggregate, path), 0, path(path), aggregate);
    }

    public Value insertValue(Value aggregate, Value member, int... path) {
        TypeRules.requireType(member.type(), member(aggregate, path), NOWHERE);
        return body.add(Kind.INSERTVALUE, aggregate.type(), 0, path(path), aggregate, member);
    }

    public Value extractElement(Value vector, Value index) {
        return compute(Kind.EXTRACTELEMENT, null, vector, index);
    }

    public Value insertElement(Value vector, Value element, Value index) {
        return compute(Kind.INSERTELEMENT, null, vector, element, index);
    }

    /** A {@code shufflevector}. A lane of -1 is poison. */
    public Value shuffle(Value left, Value right, int... lanes) {
        List<Constant> mask = Arrays.stream(lanes)
                .mapToObj(lane -> lane == -1 ? Constants.poison(IntType.I32) : Constants.i32(lane))
                .toList();
        return compute(
                Kind.SHUFFLEVECTOR,
                null,
                left,
                right,
                Constants.aggregate(new VectorType(lanes.length, IntType.I32), mask));
    }

    // Memory

    /** A place in the frame. Its {@code alloca} goes to the entry block, so a loop makes no new ones. */
    public Value alloca(Type type) {
        return body.addToEntry(
                PointerType.PTR, new Instruction.Allocation(module.requireSized(type), 0), Constants.i32(1));
    }

    /** An {@code alloca} here, of a number of elements. An alignment of 0 is that of the type. */
    public Value alloca(Type type, Value count, long alignment) {
        TypeRules.require(count.type() instanceof IntType, Kind.ALLOCA, "an integer count", count.type(), NOWHERE);
        return body.add(
                Kind.ALLOCA,
                PointerType.PTR,
                0,
                new Instruction.Allocation(module.requireSized(type), WellFormed.alignment(alignment)),
                count);
    }

    /** A {@code getelementptr}. */
    public Value elementAddress(Type type, Value base, Value... indices) {
        return compute(
                Kind.GETELEMENTPTR,
                new Instruction.Indexing(module.requireSized(type)),
                WellFormed.prepend(base, indices));
    }

    /** The address must be aligned for the type. */
    public Value load(Type type, Value address) {
        return load(type, address, PLAIN);
    }

    public Value load(Type type, Value address, Access access) {
        return body.add(
                Kind.LOAD, type, 0, access(Kind.LOAD, module.requireValue(type), access), pointer(Kind.LOAD, address));
    }

    public void store(Value value, Value address) {
        store(value, address, PLAIN);
    }

    public void store(Value value, Value address, Access access) {
        body.add(
                Kind.STORE,
                SpecialType.VOID,
                0,
                access(Kind.STORE, value.type(), access),
                value,
                pointer(Kind.STORE, address));
    }

    public void fence(AtomicOrdering ordering) {
        body.add(Kind.FENCE, SpecialType.VOID, 0, atomic(Kind.FENCE, ordering, AtomicOrdering.NOT_ATOMIC, ""));
    }

    /** A {@code cmpxchg}, which gives the old value and whether it was replaced. */
    public Value compareExchange(
            Value address, Value expected, Value replacement, AtomicOrdering success, AtomicOrdering failure) {
        Kind kind = Kind.CMPXCHG;
        TypeRules.requireType(replacement.type(), expected.type(), NOWHERE);
        InstructionRules.checkOrdering(kind, failure, true, NOWHERE);
        return body.add(
                kind,
                InstructionRules.exchanged(expected.type(), NOWHERE),
                0,
                atomic(kind, success, failure, ""),
                pointer(kind, address),
                expected,
                replacement);
    }

    /** An {@code atomicrmw}, with the operation as IR spells it. It gives the old value. */
    public Value atomicUpdate(String operation, Value address, Value value, AtomicOrdering ordering) {
        Kind kind = Kind.ATOMICRMW;
        require(InstructionRules.UPDATES.contains(operation), "atomicrmw has no operation '" + operation + "'");
        InstructionRules.checkUpdate(operation, value.type(), NOWHERE);
        return body.add(
                kind,
                value.type(),
                0,
                atomic(kind, ordering, AtomicOrdering.NOT_ATOMIC, operation),
                pointer(kind, address),
                value);
    }

    public Value vaArg(Value list, Type type) {
        return body.add(Kind.VA_ARG, module.requireValue(type), 0, null, pointer(Kind.VA_ARG, list));
    }

    // Calls

    /** A call with the type, the convention and the parameter attributes that the callee has. */
    public Value call(Function callee, Value... arguments) {
        return call(describe(callee), callee, arguments);
    }

    /** A call in the C convention of a pointer, or of {@link InlineAsm}. */
    public Value call(FunctionType type, Value callee, Value... arguments) {
        return call(new Call(type, CallAttributes.PLAIN, Instruction.Tail.NONE), callee, arguments);
    }

    /** Any call. The operands are the arguments, and then those of the bundles. */
    public Value call(Call call, Value callee, Value... operands) {
        return transfer(Kind.CALL, call, callee, List.of(operands), List.of());
    }

    /** Calls an intrinsic by its full name, such as {@code llvm.ctpop.i64}. It needs no declaration. */
    public Value intrinsic(String name, Type result, Value... arguments) {
        return call(
                module.intrinsic(
                        name,
                        new FunctionType(
                                result,
                                Arrays.stream(arguments).map(Value::type).toList(),
                                false)),
                arguments);
    }

    /** Ends the block with a call that may unwind. */
    public Value invoke(Function callee, BasicBlock normal, BasicBlock unwind, Value... arguments) {
        return invoke(describe(callee), callee, normal, unwind, arguments);
    }

    public Value invoke(Call call, Value callee, BasicBlock normal, BasicBlock unwind, Value... operands) {
        return transfer(Kind.INVOKE, call, callee, List.of(operands), List.of(normal, unwind));
    }

    /** Ends the block with a {@code callbr}. The first target is where the assembly falls through to. */
    public Value callBranch(FunctionType type, InlineAsm assembly, List<BasicBlock> targets, Value... arguments) {
        require(!targets.isEmpty(), "a callbr needs a block to fall through to");
        return transfer(
                Kind.CALLBR,
                new Call(type, CallAttributes.PLAIN, Instruction.Tail.NONE),
                assembly,
                List.of(arguments),
                targets);
    }

    /** A clause is the pointer to a type that is caught, or an array of them as a filter. */
    public Value landingPad(Type type, boolean cleanup, Constant... clauses) {
        require(cleanup || clauses.length > 0, "a landingpad needs a clause, or must be a cleanup");
        for (Constant clause : clauses) {
            InstructionRules.checkClause(clause, clause.type() instanceof ArrayType, NOWHERE);
        }
        return body.add(
                Kind.LANDINGPAD,
                module.requireValue(type),
                0,
                new Instruction.Landing(cleanup),
                Arrays.copyOf(clauses, clauses.length, Value[].class));
    }

    /** Stack maps, patch points and statepoints. */
    public SiteBuilder sites() {
        return new SiteBuilder(module, this);
    }

    // Terminators

    public void ret() {
        InstructionRules.checkReturn(function(), SpecialType.VOID, NOWHERE);
        end(Kind.RET, null);
    }

    public void ret(Value result) {
        InstructionRules.checkReturn(function(), result.type(), NOWHERE);
        end(Kind.RET, null, result);
    }

    public void branch(BasicBlock target) {
        end(Kind.BR, null, target);
    }

    public void branch(Value condition, BasicBlock ifTrue, BasicBlock ifFalse) {
        TypeRules.requireType(condition.type(), IntType.I1, NOWHERE);
        end(Kind.BR, null, condition, ifTrue, ifFalse);
    }

    /** The weights say how often each way is taken, beside the other. */
    public void branch(Value condition, BasicBlock ifTrue, int trueWeight, BasicBlock ifFalse, int falseWeight) {
        TypeRules.requireType(condition.type(), IntType.I1, NOWHERE);
        require(trueWeight >= 0 && falseWeight >= 0, "a weight cannot be negative");
        end(
                Kind.BR,
                new Instruction.Weights(List.of((long) trueWeight, (long) falseWeight)),
                condition,
                ifTrue,
                ifFalse);
    }

    /** The order of the map does not change the code. */
    public void switchOn(Value value, BasicBlock otherwise, Map<Constant, BasicBlock> cases) {
        TypeRules.require(value.type() instanceof IntType, Kind.SWITCH, "an integer", value.type(), NOWHERE);
        Set<Number> seen = new HashSet<>();
        for (Constant match : cases.keySet()) {
            TypeRules.requireType(match.type(), value.type(), NOWHERE);
            InstructionRules.checkCase(match, seen, NOWHERE);
        }
        List<Value> operands = new ArrayList<>(List.of(value, otherwise));
        cases.entrySet().stream()
                .sorted(Comparator.comparing(entry -> entry.getKey() instanceof Constant.Int narrow
                        ? BigInteger.valueOf(narrow.value())
                        : ((Constant.WideInt) entry.getKey()).value()))
                .forEach(entry -> operands.addAll(List.of(entry.getKey(), entry.getValue())));
        end(Kind.SWITCH, null, operands.toArray(new Value[0]));
    }

    /** An {@code indirectbr}, which must list each block that the address may be. */
    public void indirectBranch(Value address, BasicBlock... targets) {
        end(Kind.INDIRECTBR, null, WellFormed.prepend(pointer(Kind.INDIRECTBR, address), targets));
    }

    public void resume(Value exception) {
        end(Kind.RESUME, null, exception);
    }

    public void unreachable() {
        end(Kind.UNREACHABLE, null);
    }

    private void end(Kind kind, Instruction.@Nullable Detail detail, Value... operands) {
        body.add(kind, SpecialType.VOID, 0, detail, operands);
    }

    private Value compute(Kind kind, Instruction.@Nullable Detail detail, Value... operands) {
        return compute(kind, new Flag[0], detail, operands);
    }

    private Value compute(Kind kind, Flag[] flags, Instruction.@Nullable Detail detail, Value... operands) {
        return body.add(kind, TypeRules.result(kind, operands, detail, NOWHERE), bits(kind, flags), detail, operands);
    }

    private static int bits(Kind kind, Flag[] flags) {
        int bits = 0;
        for (Flag flag : flags) {
            require(
                    TypeRules.takes(kind, flag),
                    kind + " does not take the flag " + flag.name().toLowerCase(Locale.ROOT));
            bits |= flag.bit();
        }
        return bits;
    }

    private static Type member(Value aggregate, int[] path) {
        require(path.length > 0, "a member needs at least one index");
        Type type = aggregate.type();
        for (int index : path) {
            type = TypeRules.step(type, index, NOWHERE);
        }
        return type;
    }

    private static Instruction.Path path(int[] path) {
        return new Instruction.Path(Arrays.stream(path).boxed().toList());
    }

    private static Value pointer(Kind kind, Value address) {
        TypeRules.require(address.type() instanceof PointerType, kind, "a pointer", address.type(), NOWHERE);
        return address;
    }

    private static Access access(Kind kind, Type type, Access access) {
        if (access.ordering() != AtomicOrdering.NOT_ATOMIC) {
            InstructionRules.checkOrdering(kind, access.ordering(), false, NOWHERE);
        }
        return InstructionRules.access(
                kind, type, WellFormed.alignment(access.alignment()), access.isVolatile(), access.ordering(), NOWHERE);
    }

    private static Instruction.Atomic atomic(
            Kind kind, AtomicOrdering ordering, AtomicOrdering failure, String operation) {
        InstructionRules.checkOrdering(kind, ordering, false, NOWHERE);
        return new Instruction.Atomic(new Access(0, false, ordering), failure, operation, false);
    }

    private static Call describe(Function callee) {
        CallAttributes declared = callee.attributes();
        return new Call(
                callee.functionType(),
                new CallAttributes(declared.convention(), Attributes.NONE, declared.result(), declared.parameters()),
                Instruction.Tail.NONE);
    }

    private Value transfer(Kind kind, Call call, Value callee, List<Value> operands, List<BasicBlock> targets) {
        CallRules.check(module, kind, call, callee, operands);
        List<Value> all = new ArrayList<>(operands);
        all.add(0, callee);
        all.addAll(targets);
        return body.add(kind, call.type().result(), 0, call, all.toArray(new Value[0]));
    }

    static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new InputError(otherwise);
        }
    }
}
