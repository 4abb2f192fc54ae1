package dev.jisel.mir.interpreter;

import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.StackObject;
import dev.jisel.mir.VReg;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One running call of a function: its values, its place and its stack objects. */
final class Activation {
    final MachineFunction function;

    /** Where the caller's stack arguments start, and where this function puts those of its own calls. */
    final long incoming;

    final long outgoing;
    final long entryStackPointer;

    private final Memory memory;
    private final @Nullable BigInteger[] values;
    private final long[] addresses;
    private @Nullable MachineInstr next;

    Activation(MachineFunction function, Memory memory, long incoming, long entryStackPointer) {
        this.function = function;
        this.memory = memory;
        this.incoming = incoming;
        this.entryStackPointer = entryStackPointer;
        values = new BigInteger[function.vregCount()];
        next = function.entry().first();
        List<StackObject> objects = function.frame().objects();
        long argumentBytes = 0;
        for (StackObject object : objects) {
            if (object.kind() == StackObject.Kind.OUTGOING) {
                argumentBytes = Math.max(argumentBytes, object.offset() + object.size());
            }
        }
        outgoing = memory.allocate(argumentBytes, function.frame().callAlignment());
        addresses = new long[objects.size()];
        for (StackObject object : objects) {
            addresses[object.id()] = switch (object.kind()) {
                case LOCAL, GUARD, SPILL -> memory.allocate(object.size(), object.alignment());
                case INCOMING ->
                    isOwn(object) ? memory.allocate(object.size(), object.alignment()) : incoming + object.offset();
                case OUTGOING -> outgoing + object.offset();
            };
        }
    }

    /** What lies below the incoming arguments, such as a register save area, is in the function's own frame too. */
    private static boolean isOwn(StackObject object) {
        return object.kind() == StackObject.Kind.INCOMING
                ? object.offset() < 0
                : object.kind() != StackObject.Kind.OUTGOING;
    }

    void release() {
        memory.free(outgoing);
        for (StackObject object : function.frame().objects()) {
            if (isOwn(object)) {
                memory.free(addresses[object.id()]);
            }
        }
    }

    long address(StackObject object) {
        return addresses[object.id()];
    }

    BigInteger get(VReg register) {
        BigInteger value = values[register.id()];
        if (value == null) {
            throw new ExecutionError(register + " is used before it is defined");
        }
        return value;
    }

    void set(VReg register, BigInteger value) {
        values[register.id()] = IntegerSemantics.wrap(value, register.type().bits());
    }

    MachineInstr advance() {
        MachineInstr instr = next;
        if (instr == null) {
            throw new ExecutionError("control runs off the end of a block");
        }
        next = instr.next();
        return instr;
    }

    /** Takes an edge. The phis read all their inputs before any of them is written. */
    void jump(MachineBasicBlock from, MachineBasicBlock to) {
        ArrayDeque<BigInteger> inputs = new ArrayDeque<>();
        for (MachineInstr phi = to.first(); phi != null && phi.isPhi(); phi = phi.next()) {
            int operand = 2;
            while (operand < phi.operandCount() && phi.operand(operand) != from) {
                operand += 2;
            }
            if (operand >= phi.operandCount()) {
                throw new ExecutionError(phi + " has no input from " + from);
            }
            inputs.add(get(phi.reg(operand - 1)));
        }
        for (next = to.first(); next != null && next.isPhi(); next = next.next()) {
            set(next.reg(0), inputs.remove());
        }
    }
}
