package dev.jisel.irtranslator.internal;

import dev.jisel.ir.InputError;
import dev.jisel.irtranslator.AssemblyDialect;
import dev.jisel.irtranslator.AssemblyDialect.RegisterStack;
import dev.jisel.irtranslator.internal.AssemblyOperand.Place;
import dev.jisel.mir.CodeBuilder;
import dev.jisel.mir.LLT;
import dev.jisel.mir.StackObject;
import dev.jisel.mir.VReg;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The operands of one statement on a stack of registers, which is empty before and after. The assembly pops each input
 * whose place is also an output's or a clobber's, and leaves its outputs on top of the other inputs.
 */
final class AssemblyStack {
    private static final int SLOT_BYTES = 16;

    private final @Nullable RegisterStack stack;

    /** Both from the top downwards. */
    private final List<AssemblyOperand> inputs = new ArrayList<>(0);

    private final List<AssemblyOperand> outputs = new ArrayList<>(0);

    /** A bit for each depth that an output or a clobber names. */
    private int overwritten;

    private int popped;

    AssemblyStack(AssemblyDialect dialect) {
        this.stack = dialect.registerStack();
    }

    private RegisterStack stack() {
        return Objects.requireNonNull(stack);
    }

    boolean holds(LLT type) {
        return stack != null && stack.holds(type);
    }

    /** False if the code names no register of the stack. */
    boolean clobber(String code) {
        int depth = stack == null ? RegisterStack.NOWHERE : stack.depth(code);
        overwritten |= depth >= 0 ? 1 << depth : 0;
        return depth >= 0;
    }

    /** Gives an operand its depth, if its constraint allows the stack. */
    boolean admit(AssemblyOperand operand) {
        for (String code : holds(operand.type) ? operand.constraint.codes() : List.<String>of()) {
            operand.depth = stack().depth(code);
            if (operand.depth != RegisterStack.NOWHERE) {
                return true;
            }
        }
        return false;
    }

    /** Puts the inputs that may lie anywhere below all others, and checks that no gap is left. */
    void arrange(List<AssemblyOperand> operands) {
        int named = 0;
        for (AssemblyOperand operand : operands) {
            if (operand.place == Place.STACK) {
                (operand.output ? outputs : inputs).add(operand);
                operand.depth = operand.tie != null
                        ? operand.tie.depth
                        : operand.output && operand.depth == RegisterStack.ANYWHERE
                                ? outputs.size() - 1
                                : operand.depth;
                int bit = operand.depth >= 0 ? 1 << operand.depth : 0;
                overwritten |= operand.output ? bit : 0;
                named |= operand.output ? 0 : bit;
            }
        }
        int next = Integer.bitCount(named);
        for (AssemblyOperand input : inputs) {
            input.depth = input.depth == RegisterStack.ANYWHERE ? next++ : input.depth;
        }
        popped = Integer.bitCount(named & overwritten);
        if (!isDense(inputs) || !isDense(outputs) || (named & overwritten) != (1 << popped) - 1) {
            throw new InputError("the operands of the inline assembly, and those that it pops, must start at the top of"
                    + " the register stack and leave no gap");
        }
        if (stack != null && Math.max(0, outputs.size() - popped) + inputs.size() > stack.capacity()) {
            throw new InputError("the inline assembly has more operands than the register stack holds");
        }
    }

    private static boolean isDense(List<AssemblyOperand> operands) {
        operands.sort(Comparator.comparingInt(operand -> operand.depth));
        for (int i = 0; i < operands.size(); i++) {
            if (operands.get(i).depth != i) {
                return false;
            }
        }
        return true;
    }

    String spell(AssemblyOperand operand) {
        return stack().spell(operand.depth);
    }

    /** All inputs are in memory before the first is pushed, since computing one may need the stack. */
    void push(CodeBuilder builder, Function<AssemblyOperand, VReg> values) {
        List<StackObject> slots = new ArrayList<>();
        for (AssemblyOperand input : inputs) {
            StackObject slot = builder.function().frame().addLocal(SLOT_BYTES, SLOT_BYTES);
            builder.storeValue(values.apply(input), builder.frameIndex(slot), SLOT_BYTES, true);
            slots.add(slot);
        }
        for (int i = slots.size() - 1; i >= 0; i--) {
            stack().push(builder, slots.get(i), inputs.get(i).type);
        }
    }

    /** Empties the stack, and returns the slots that hold the outputs. */
    Map<AssemblyOperand, StackObject> pop(CodeBuilder builder) {
        Map<AssemblyOperand, StackObject> slots = new HashMap<>();
        for (AssemblyOperand output : outputs) {
            StackObject slot = builder.function().frame().addLocal(SLOT_BYTES, SLOT_BYTES);
            stack().pop(builder, slot, output.type);
            slots.put(output, slot);
        }
        for (int i = popped; i < inputs.size(); i++) {
            stack().drop(builder);
        }
        return slots;
    }
}
