package dev.jisel.interp.internal;

import dev.jisel.ir.Constant;
import dev.jisel.ir.DataLayout;
import dev.jisel.ir.Function;
import dev.jisel.ir.FunctionBody;
import dev.jisel.ir.GlobalAlias;
import dev.jisel.ir.GlobalValue;
import dev.jisel.ir.GlobalVariable;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.Names;
import dev.jisel.ir.Type;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;

/** Runs the functions of a module. Variables keep their contents from call to call. One thread at a time may use it. */
public final class Interpreter {
    private static final int DEEPEST = 400;

    /** What lies beyond the module. */
    public interface Outside {
        /** Answers a call of a function that the module only declares. It may end the run with any exception. */
        Datum call(Interpreter caller, Function callee, Instruction call, List<Datum> arguments);
    }

    final DataLayout layout;
    final Operations operations;
    final VariadicLists variadics = new VariadicLists(this);
    private final Memory memory;
    private final Outside outside;
    private final Map<Function, FunctionBody> bodies;
    private final Map<Constant, Region> regions = new LinkedHashMap<>();
    private final Deque<GlobalVariable> uninitialized = new ArrayDeque<>();
    private final Set<Function> entered = new HashSet<>();
    private long steps;
    private int depth;

    /**
     * Starts with each variable as the module initializes it.
     *
     * @param steps how many instructions may run in all
     * @param bodies holds the functions that have been read; runs of one module may share it
     */
    public Interpreter(DataLayout layout, Outside outside, long steps, Map<Function, FunctionBody> bodies) {
        this.layout = layout;
        this.operations = new Operations(layout);
        this.memory = new Memory(layout);
        this.outside = outside;
        this.steps = steps;
        this.bodies = bodies;
    }

    public Memory memory() {
        return memory;
    }

    /** The functions that have run so far. */
    public Set<Function> entered() {
        return Collections.unmodifiableSet(entered);
    }

    /** The regions of the globals that the run has named so far. */
    public Collection<Region> globals() {
        return Collections.unmodifiableCollection(regions.values());
    }

    /** A pointer in address space 0. */
    public Scalar pointer(Region region, long offset) {
        return Scalar.address(layout.pointerBits(0), region, BigInteger.valueOf(offset));
    }

    /**
     * Runs a function that the module defines.
     *
     * @throws Inconclusive if the run proves nothing
     */
    public Datum call(Function function, List<Datum> arguments) {
        return call(function, arguments, List.of());
    }

    private Datum call(Function function, List<Datum> arguments, List<VariadicLists.Extra> extras) {
        if (depth == DEEPEST) {
            throw new Inconclusive(Inconclusive.Kind.LIMIT, "more than " + DEEPEST + " nested calls");
        }
        depth++;
        entered.add(function);
        try {
            return new Activation(this, bodies.computeIfAbsent(function, Function::readBody), extras).run(arguments);
        } finally {
            depth--;
        }
    }

    Datum call(Scalar address, Instruction call, List<Datum> arguments) {
        Region base = address.base();
        if (base == null || address.bits().signum() != 0 || !(base.origin() instanceof Function callee)) {
            throw Inconclusive.undefined("a call of something that is no function");
        }
        if (callee.isDeclaration()) {
            return outside.call(this, callee, call, arguments);
        }
        Instruction.Call detail = call.detail(Instruction.Call.class);
        if (!detail.type().equals(callee.functionType())
                || !detail.attributes().convention().equals(callee.attributes().convention())) {
            throw Inconclusive.undefined("a call with another type or convention than its callee's");
        }
        return call(
                callee,
                arguments,
                VariadicLists.extras(
                        call, arguments, callee.functionType().parameters().size()));
    }

    void step() {
        if (--steps < 0) {
            throw new Inconclusive(Inconclusive.Kind.LIMIT, "too many steps");
        }
    }

    public Datum constant(Constant constant) {
        Datum value = evaluate(constant);
        // One variable may name the next in a chain of any length.
        while (!uninitialized.isEmpty()) {
            GlobalVariable variable = uninitialized.remove();
            Region region = Objects.requireNonNull(regions.get(variable));
            initialize(Objects.requireNonNull(variable.initializer()), region, 0);
            if (variable.isConstant()) {
                region.protect();
            }
        }
        return value;
    }

    private Datum evaluate(Constant constant) {
        Type type = constant.type();
        if (constant instanceof Constant.Int integer) {
            return Scalar.of(integer.type().bits(), integer.value());
        }
        if (constant instanceof Constant.WideInt integer) {
            return Scalar.of(integer.type().bits(), integer.value());
        }
        if (constant instanceof Constant.Real real) {
            return Scalar.of(real.type().bits(), real.bits());
        }
        if (constant instanceof Constant.Zero) {
            return Datum.of(type, leaf -> Scalar.of(operations.width(leaf), 0));
        }
        if (constant instanceof Constant.Undefined undefined) {
            return undefined.poison()
                    ? operations.poison(type)
                    : Datum.of(type, leaf -> Scalar.anything(operations.width(leaf)));
        }
        if (constant instanceof Constant.Aggregate aggregate) {
            return new Datum.Group(
                    aggregate.elements().stream().map(this::evaluate).toList());
        }
        if (constant instanceof Constant.Bytes text) {
            return new Datum.Group(text.bytes()
                    .chars()
                    .<Datum>mapToObj(character -> Scalar.of(8, character))
                    .toList());
        }
        if (constant instanceof Constant.Expression expression) {
            Instruction operation = expression.operation();
            return operations.compute(
                    operation,
                    IntStream.range(0, operation.operandCount())
                            .mapToObj(i -> evaluate((Constant) operation.operand(i)))
                            .toList());
        }
        if (constant instanceof GlobalAlias alias) {
            if (alias.isIfunc()) {
                throw Inconclusive.unsupported("an ifunc");
            }
            return evaluate(alias.target());
        }
        if (constant instanceof GlobalValue global && global.header().linkage() == GlobalValue.Linkage.EXTERN_WEAK) {
            throw Inconclusive.unspecified("the address of a weak declaration");
        }
        return Scalar.address(operations.width(type), regions.computeIfAbsent(constant, this::place), BigInteger.ZERO);
    }

    private Region place(Constant symbol) {
        String name = symbol instanceof GlobalValue global ? "@" + Names.quoted(global.name()) : "a block";
        if (!(symbol instanceof GlobalVariable variable)) {
            Region code = memory.allocate(name, 1, 1, symbol);
            code.protect();
            return code;
        }
        long stated = variable.header().alignment();
        if (variable.initializer() == null) {
            return memory.allocate(name, 0, Math.max(1, stated), symbol);
        }
        uninitialized.add(variable);
        long size = layout.allocSize(variable.valueType());
        // LLVM's optimizer counts on 16 bytes for a larger variable that states no alignment.
        return memory.allocate(
                name,
                size,
                stated != 0 ? stated : Math.max(layout.alignment(variable.valueType()), size > 16 ? 16 : 1),
                symbol);
    }

    private void initialize(Constant value, Region region, int offset) {
        if (value instanceof Constant.Zero) {
            region.fill(offset, (int) layout.storeSize(value.type()), Scalar.of(8, 0));
        } else if (value instanceof Constant.Aggregate aggregate && value.type().isAggregate()) {
            for (int i = 0; i < aggregate.elements().size(); i++) {
                initialize(aggregate.elements().get(i), region, offset + memory.offsetOf(value.type(), i));
            }
        } else if (!(value instanceof Constant.Undefined)) {
            memory.write(value.type(), evaluate(value), region, offset);
        }
    }
}
