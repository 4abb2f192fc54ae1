package dev.jisel.interp.internal;

import dev.jisel.ir.Argument;
import dev.jisel.ir.Attributes;
import dev.jisel.ir.BasicBlock;
import dev.jisel.ir.Condition;
import dev.jisel.ir.Constant;
import dev.jisel.ir.Function;
import dev.jisel.ir.FunctionBody;
import dev.jisel.ir.InlineAsm;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.IntType;
import dev.jisel.ir.LocalValue;
import dev.jisel.ir.SpecialType;
import dev.jisel.ir.Type;
import dev.jisel.ir.Value;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One call of a function: its values, its stack and its control flow. */
final class Activation {
    private static final Pattern TYPE_SUFFIXES = Pattern.compile("\\.(v\\d+)?(i|f|bf|p)\\d.*");

    private final Interpreter interpreter;
    private final Memory memory;
    private final FunctionBody body;
    private final Datum[] values;
    private final List<VariadicLists.Extra> extras;
    private final List<Region> stack = new ArrayList<>();

    Activation(Interpreter interpreter, FunctionBody body, List<VariadicLists.Extra> extras) {
        this.extras = extras;
        this.interpreter = interpreter;
        this.memory = interpreter.memory();
        this.body = body;
        this.values = new Datum[body.valueCount()];
    }

    Datum run(List<Datum> arguments) {
        for (Argument argument : body.arguments()) {
            values[argument.id()] =
                    receive(body.function().attributes().parameter(argument.id()), arguments.get(argument.id()));
        }
        BasicBlock block = body.blocks().get(0);
        while (true) {
            for (Instruction instruction : block.instructions()) {
                try {
                    interpreter.step();
                    if (instruction.kind() == Instruction.Kind.RET) {
                        Datum result = instruction.operandCount() == 0 ? Datum.Group.VOID : get(instruction.operand(0));
                        unwind(0);
                        return result;
                    }
                    if (instruction.kind().isTerminator()) {
                        block = enter(block, successor(instruction));
                    } else if (instruction.kind() != Instruction.Kind.PHI) {
                        define(instruction, execute(instruction));
                    }
                } catch (Inconclusive end) {
                    throw end.at(instruction.position());
                }
            }
        }
    }

    private Datum receive(Attributes attributes, Datum argument) {
        Type type = attributes.pointeeType();
        if (type == null || !attributes.has(Attributes.Flag.BYVAL)) {
            return argument;
        }
        Region copy = push(interpreter.layout.allocSize(type), attributes.alignment(), type, null);
        Scalar original = argument.lane(0);
        copy.copy(
                0,
                Memory.reach(original, copy.size(), 1, false),
                original.bits().intValue(),
                copy.size());
        return interpreter.pointer(copy, 0);
    }

    private Region push(long size, long alignment, Type type, @Nullable Instruction origin) {
        stack.add(memory.allocate(
                "a stack object", size, alignment != 0 ? alignment : interpreter.layout.alignment(type), origin));
        return stack.get(stack.size() - 1);
    }

    private void unwind(int kept) {
        while (stack.size() > kept) {
            memory.release(stack.remove(stack.size() - 1));
        }
    }

    private void define(Instruction instruction, Datum value) {
        if (instruction.type() != SpecialType.VOID) {
            values[instruction.id()] = value;
        }
    }

    private Datum get(Value value) {
        if (value instanceof LocalValue local) {
            return values[local.id()];
        }
        return value instanceof Constant constant ? interpreter.constant(constant) : Datum.Group.VOID;
    }

    private Scalar scalar(Instruction instruction, int operand) {
        return get(instruction.operand(operand)).lane(0);
    }

    private List<Datum> operands(Instruction instruction, int first, int end) {
        List<Datum> operands = new ArrayList<>(end - first);
        for (int i = first; i < end; i++) {
            operands.add(get(instruction.operand(i)));
        }
        return operands;
    }

    private BasicBlock successor(Instruction branch) {
        int last = branch.operandCount() - 1;
        switch (branch.kind()) {
            case BR -> {
                return branch.block(
                        last == 0 || scalar(branch, 0).require("a branch on").signum() == 0 ? last : 1);
            }
            case SWITCH -> {
                BigInteger value = scalar(branch, 0).require("a branch on");
                for (int i = 2; i < last; i += 2) {
                    if (scalar(branch, i).bits().equals(value)) {
                        return branch.block(i + 1);
                    }
                }
                return branch.block(1);
            }
            case INDIRECTBR -> {
                for (int i = 1; i <= last; i++) {
                    if (scalar(branch, 0)
                            .equals(interpreter.constant(new Constant.BlockAddress(
                                    body.function(), branch.block(i).name())))) {
                        return branch.block(i);
                    }
                }
                throw scalar(branch, 0).isKnown()
                        ? Inconclusive.undefined("an indirect branch to none of its destinations")
                        : Inconclusive.unspecified("an indirect branch to a computed address");
            }
            case INVOKE -> {
                define(branch, call(branch, operands(branch, 1, last - 1)));
                return branch.block(last - 1);
            }
            case UNREACHABLE -> throw Inconclusive.undefined("unreachable code");
            default -> throw Inconclusive.unsupported(branch.kind().toString());
        }
    }

    /** All phis of a block read before any writes. */
    private BasicBlock enter(BasicBlock from, BasicBlock block) {
        List<Datum> incoming = new ArrayList<>();
        for (Instruction phi : block.instructions()) {
            if (phi.kind() != Instruction.Kind.PHI) {
                break;
            }
            int edge = 0;
            while (phi.block(edge + 1) != from) {
                edge += 2;
            }
            incoming.add(get(phi.operand(edge)));
        }
        for (int i = 0; i < incoming.size(); i++) {
            define(block.instructions().get(i), incoming.get(i));
        }
        return block;
    }

    private Datum execute(Instruction instruction) {
        int count = instruction.operandCount();
        return switch (instruction.kind()) {
            case CALL -> call(instruction, operands(instruction, 1, 1 + instruction.argumentCount()));
            case ALLOCA -> {
                Instruction.Allocation allocation = instruction.detail(Instruction.Allocation.class);
                BigInteger size = scalar(instruction, 0)
                        .require("an alloca of")
                        .multiply(BigInteger.valueOf(interpreter.layout.allocSize(allocation.type())));
                yield interpreter.pointer(
                        push(
                                size.bitLength() > 62 ? -1 : size.longValue(),
                                allocation.alignment(),
                                allocation.type(),
                                instruction),
                        0);
            }
            case LOAD ->
                memory.load(
                        instruction.type(),
                        scalar(instruction, 0),
                        instruction.detail(Instruction.Access.class).alignment());
            case STORE -> {
                Value value = instruction.operand(0);
                memory.store(
                        value.type(),
                        get(value),
                        scalar(instruction, 1),
                        instruction.detail(Instruction.Access.class).alignment());
                yield Datum.Group.VOID;
            }
            case CMPXCHG, ATOMICRMW -> update(instruction, operands(instruction, 0, count));
            case FENCE -> Datum.Group.VOID;
            case VA_ARG -> interpreter.variadics.next(scalar(instruction, 0), instruction.type());
            case LANDINGPAD -> throw Inconclusive.unsupported(instruction.kind().toString());
            default -> interpreter.operations.compute(instruction, operands(instruction, 0, count));
        };
    }

    private Datum update(Instruction instruction, List<Datum> in) {
        Instruction.Atomic atomic = instruction.detail(Instruction.Atomic.class);
        Type type = instruction.operand(1).type();
        Scalar address = in.get(0).lane(0);
        long alignment = atomic.access().alignment();
        Datum old = memory.load(type, address, alignment);
        if (instruction.kind() == Instruction.Kind.ATOMICRMW) {
            memory.store(
                    type,
                    Datum.ofLanes(
                            type,
                            i -> PureIntrinsics.update(
                                    atomic.operation(),
                                    type.scalar(),
                                    old.lane(i),
                                    in.get(1).lane(i))),
                    address,
                    alignment);
            return old;
        }
        Scalar equal = Integers.compare(Condition.EQ, old.lane(0), in.get(1).lane(0));
        memory.store(type, Integers.select(equal, in.get(2), old), address, alignment);
        return new Datum.Group(List.of(old, equal));
    }

    private Datum call(Instruction call, List<Datum> arguments) {
        Value callee = call.operand(0);
        if (callee instanceof InlineAsm assembly) {
            return barrier(assembly, call, arguments);
        }
        if (callee instanceof Function function && function.name().startsWith("llvm.")) {
            return intrinsic(
                    TYPE_SUFFIXES
                            .matcher(function.name().substring("llvm.".length()))
                            .replaceFirst(""),
                    call,
                    arguments);
        }
        return interpreter.call(scalar(call, 0), call, arguments);
    }

    /** Inline assembly with no instructions. It has no outputs, or one in the register of its first input. */
    private static Datum barrier(InlineAsm assembly, Instruction call, List<Datum> arguments) {
        String constraints = assembly.constraints();
        if (assembly.template().isBlank() && !constraints.contains("=")) {
            return Datum.Group.VOID;
        }
        if (assembly.template().isBlank()
                && constraints.matches("=r,0(,.*)?")
                && call.type().equals(call.operand(1).type())) {
            return arguments.get(0);
        }
        throw Inconclusive.unsupported("inline assembly");
    }

    private Datum intrinsic(String name, Instruction call, List<Datum> in) {
        switch (name) {
            case "donothing",
                    "sideeffect",
                    "va_end",
                    "prefetch",
                    "dbg.declare",
                    "dbg.value",
                    "dbg.label",
                    "dbg.assign",
                    "fake.use",
                    "var.annotation",
                    "experimental.noalias.scope.decl",
                    "experimental.stackmap" -> {}
            case "expect",
                    "expect.with.probability",
                    "ssa.copy",
                    "threadlocal.address",
                    "launder.invariant.group",
                    "strip.invariant.group",
                    "annotation",
                    "ptr.annotation",
                    "arithmetic.fence" -> {
                return in.get(0);
            }
            case "assume" -> {
                if (in.get(0).lane(0).require("an assumption of").signum() == 0) {
                    throw Inconclusive.undefined("a false assumption");
                }
            }
            case "va_start" -> interpreter.variadics.start(in.get(0).lane(0), extras);
            case "va_copy" ->
                interpreter.variadics.copy(in.get(0).lane(0), in.get(1).lane(0));
            case "ptrmask" -> {
                return Datum.ofLanes(
                        call.type(),
                        i -> Integers.apply(
                                Instruction.Kind.AND,
                                in.get(0).lane(i),
                                in.get(1).lane(i)));
            }
            case "lifetime.start", "lifetime.end" -> {
                Region object = in.get(in.size() - 1).lane(0).base();
                if (object != null) {
                    object.setAlive(name.endsWith("start"));
                }
            }
            case "stacksave" -> {
                return interpreter.pointer(push(0, 1, IntType.I8, null), 0);
            }
            case "stackrestore" -> {
                int saved = stack.indexOf(in.get(0).lane(0).base());
                if (saved < 0) {
                    throw Inconclusive.undefined("a stack pointer that was not saved");
                }
                unwind(saved + 1);
            }
            default -> {
                Datum result = MemoryIntrinsics.call(memory, name, call, in);
                result = result != null ? result : PureIntrinsics.call(name, call, in);
                if (result == null) {
                    throw Inconclusive.unsupported("llvm." + name);
                }
                return result;
            }
        }
        return Datum.Group.VOID;
    }
}
