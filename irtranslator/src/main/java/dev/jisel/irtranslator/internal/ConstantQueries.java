package dev.jisel.irtranslator.internal;

import dev.jisel.ir.BasicBlock;
import dev.jisel.ir.Condition;
import dev.jisel.ir.Constant;
import dev.jisel.ir.DataLayout;
import dev.jisel.ir.Function;
import dev.jisel.ir.FunctionBody;
import dev.jisel.ir.GlobalValue;
import dev.jisel.ir.GlobalVariable;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.IntType;
import dev.jisel.ir.SpecialType;
import dev.jisel.ir.Value;
import dev.jisel.ir.internal.ElementWalk;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Answers {@code llvm.is.constant} and {@code llvm.objectsize} in a function's IR, and cuts the edges that a constant rules out.
 * Code behind such an edge may name a symbol that nobody defines, or hold assembly that needs a constant, so this runs at every level.
 */
final class ConstantQueries {
    /** A further round is needed only where a branch depends on a phi that an earlier cut has made constant. */
    private static final int MOST_ROUNDS = 16;

    private static final int LONGEST_ADDRESS = 32;

    private final DataLayout layout;
    private final @Nullable Value[] known;
    private final boolean[] reachable;

    private ConstantQueries(FunctionBody body, DataLayout layout) {
        this.layout = layout;
        this.known = new Value[body.valueCount()];
        this.reachable = new boolean[body.blocks().size()];
    }

    static void answer(FunctionBody body, DataLayout layout, ControlFlow control) {
        if (!hasQuery(body)) {
            return;
        }
        ConstantQueries queries = new ConstantQueries(body, layout);
        int rounds = 0;
        while (queries.fold(control.reversePostorder()) && rounds < MOST_ROUNDS) {
            rounds++;
        }
        // A phi may have been passed before the value that comes back to it was known.
        for (BasicBlock block : body.blocks()) {
            block.instructions().forEach(queries::substitute);
        }
    }

    private static boolean hasQuery(FunctionBody body) {
        for (BasicBlock block : body.blocks()) {
            if (block.terminator().kind() == Instruction.Kind.BR && onlyTarget(block.terminator()) != null) {
                return true;
            }
            List<Instruction> instructions = block.instructions();
            for (int i = 0; i < instructions.size(); i++) {
                Instruction call = instructions.get(i);
                if (call.kind() == Instruction.Kind.CALL
                        && (calls(call, "llvm.is.constant") || calls(call, "llvm.objectsize"))) {
                    return true;
                }
            }
        }
        return false;
    }

    private static boolean calls(Instruction instruction, String prefix) {
        return instruction.kind() == Instruction.Kind.CALL
                && instruction.operandCount() > 1
                && instruction.operand(0) instanceof Function callee
                && callee.name().startsWith(prefix);
    }

    /** Returns whether an edge was cut. */
    private boolean fold(List<BasicBlock> order) {
        Arrays.fill(reachable, false);
        order.forEach(block -> reachable[block.index()] = true);
        boolean cut = false;
        for (BasicBlock block : order) {
            for (Instruction instruction : block.instructions()) {
                substitute(instruction);
                if (known[instruction.id()] == null) {
                    known[instruction.id()] = instruction.kind() == Instruction.Kind.PHI
                            ? onlyInput(instruction, block)
                            : valueOf(instruction);
                }
            }
            Instruction last = block.terminator();
            BasicBlock taken = onlyTarget(last);
            if (taken != null) {
                block.instructions()
                        .set(
                                block.instructions().size() - 1,
                                new Instruction(
                                        Instruction.Kind.BR,
                                        SpecialType.VOID,
                                        new Value[] {taken},
                                        0,
                                        null,
                                        last.id(),
                                        last.position()));
                cut = true;
            }
        }
        return cut;
    }

    private void substitute(Instruction user) {
        for (int i = 0; i < user.operandCount(); i++) {
            Value value = user.operand(i) instanceof Instruction operand ? known[operand.id()] : null;
            if (value != null) {
                user.setOperand(i, value);
            }
        }
    }

    private static @Nullable BasicBlock onlyTarget(Instruction last) {
        if (last.operandCount() < 2 || !(last.operand(0) instanceof Constant.Int value)) {
            return null;
        }
        if (last.kind() == Instruction.Kind.BR) {
            return last.block(value.value() != 0 ? 1 : 2);
        }
        for (int i = 2; i < last.operandCount(); i += 2) {
            if (value.equals(last.operand(i))) {
                return last.block(i + 1);
            }
        }
        return last.block(1);
    }

    private @Nullable Value onlyInput(Instruction phi, BasicBlock block) {
        Constant.Int only = null;
        for (int i = 0; i < phi.operandCount(); i += 2) {
            Instruction last = phi.block(i + 1).terminator();
            boolean leadsElsewhere =
                    last.kind() == Instruction.Kind.BR && last.operandCount() == 1 && last.block(0) != block;
            if (reachable[phi.block(i + 1).index()] && !leadsElsewhere) {
                if (!(phi.operand(i) instanceof Constant.Int input)
                        || (only != null && only.value() != input.value())) {
                    return null;
                }
                only = input;
            }
        }
        return only;
    }

    private Constant.@Nullable Int valueOf(Instruction instruction) {
        if (!(instruction.type() instanceof IntType type) || type.bits() > Long.SIZE) {
            return null;
        }
        if (calls(instruction, "llvm.is.constant")) {
            return integer(type, isManifest(instruction.operand(1)) ? 1 : 0);
        }
        if (calls(instruction, "llvm.objectsize")
                && instruction.operandCount() > 2
                && instruction.operand(2) instanceof Constant.Int least) {
            long size = bytesLeft(instruction.operand(1));
            return integer(type, size >= 0 && size >>> (type.bits() - 1) == 0 ? size : least.value() != 0 ? 0 : -1);
        }
        if (calls(instruction, "llvm.expect")) {
            return integerAt(instruction, 1);
        }
        Constant.Int left = integerAt(instruction, 0);
        Constant.Int right = integerAt(instruction, 1);
        return switch (instruction.kind()) {
            case ZEXT -> left == null ? null : integer(type, unsigned(left));
            case SEXT, TRUNC, FREEZE -> left == null ? null : integer(type, left.value());
            case SELECT ->
                left != null
                        ? integerAt(instruction, left.value() != 0 ? 1 : 2)
                        : right != null && right.equals(instruction.operand(2)) ? right : null;
            case ICMP ->
                compare(instruction.detail(Instruction.Comparison.class).condition(), left, right);
            case AND, OR -> {
                Constant.Int absorbing = integer(type, instruction.kind() == Instruction.Kind.AND ? 0 : -1);
                yield absorbing.equals(left) || absorbing.equals(right)
                        ? absorbing
                        : compute(instruction.kind(), left, right);
            }
            default -> compute(instruction.kind(), left, right);
        };
    }

    private static Constant.@Nullable Int compute(
            Instruction.Kind kind, Constant.@Nullable Int left, Constant.@Nullable Int right) {
        if (left == null || right == null) {
            return null;
        }
        IntType type = left.type();
        long a = unsigned(left);
        long b = unsigned(right);
        return switch (kind) {
            case ADD -> integer(type, a + b);
            case SUB -> integer(type, a - b);
            case MUL -> integer(type, a * b);
            case UDIV -> b == 0 ? null : integer(type, Long.divideUnsigned(a, b));
            case AND -> integer(type, a & b);
            case OR -> integer(type, a | b);
            case XOR -> integer(type, a ^ b);
            case SHL -> integer(type, a << b);
            case LSHR -> integer(type, a >>> b);
            case ASHR -> integer(type, left.value() >> b);
            default -> null;
        };
    }

    /** An unknown size is all ones or zero, which decides some comparisons with any value. */
    private static Constant.@Nullable Int compare(
            Condition condition, Constant.@Nullable Int left, Constant.@Nullable Int right) {
        if (right == null) {
            return left == null ? null : compare(condition.swapped(), null, left);
        }
        if (left == null) {
            Constant.Int lowest = compare(condition, integer(right.type(), 0), right);
            return condition.isEquality()
                            || condition.isSigned()
                            || !Objects.equals(lowest, compare(condition, integer(right.type(), -1), right))
                    ? null
                    : lowest;
        }
        int order = condition.isSigned()
                ? Long.compare(left.value(), right.value())
                : Long.compareUnsigned(left.value(), right.value());
        return integer(IntType.I1, condition.holdsFor(order) ? 1 : 0);
    }

    private static boolean isManifest(Value value) {
        return value instanceof Constant.Aggregate aggregate
                ? aggregate.elements().stream().allMatch(ConstantQueries::isManifest)
                : value instanceof Constant
                        && !(value instanceof GlobalValue
                                || value instanceof Constant.Expression
                                || value instanceof Constant.BlockAddress);
    }

    /** The bytes from an address to the end of its variable, or -1 if that is not known. */
    private long bytesLeft(Value address) {
        long offset = 0;
        Value base = address;
        for (int steps = 0; steps < LONGEST_ADDRESS; steps++) {
            Value step = base instanceof Constant.Expression expression ? expression.operation() : base;
            if (!(step instanceof Instruction element) || element.kind() != Instruction.Kind.GETELEMENTPTR) {
                break;
            }
            ElementWalk walk = new ElementWalk(element, layout);
            for (int i = 1; i < element.operandCount(); i++) {
                if (!(element.operand(i) instanceof Constant.Int index)) {
                    return -1;
                }
                offset += index.value() * walk.stride(i);
            }
            offset += walk.memberOffset();
            base = element.operand(0);
        }
        long size = sizeOf(base);
        return size < 0 ? -1 : offset < 0 || offset > size ? 0 : size - offset;
    }

    private long sizeOf(Value object) {
        if (object instanceof Instruction alloca
                && alloca.detail() instanceof Instruction.Allocation allocation
                && alloca.operand(0) instanceof Constant.Int count) {
            return unsigned(count) * layout.allocSize(allocation.type());
        }
        // Any other definition may be replaced by one of another size.
        return object instanceof GlobalVariable variable
                        && !variable.isDeclaration()
                        && variable.header().dsoLocal()
                        && (variable.header().linkage().isLocal()
                                || variable.header().linkage() == GlobalValue.Linkage.EXTERNAL)
                ? layout.allocSize(variable.valueType())
                : -1;
    }

    private static Constant.@Nullable Int integerAt(Instruction instruction, int operand) {
        return operand < instruction.operandCount() && instruction.operand(operand) instanceof Constant.Int value
                ? value
                : null;
    }

    private static Constant.Int integer(IntType type, long value) {
        return new Constant.Int(type, value << -type.bits() >> -type.bits());
    }

    private static long unsigned(Constant.Int value) {
        return value.value() & (-1L >>> -value.type().bits());
    }
}
