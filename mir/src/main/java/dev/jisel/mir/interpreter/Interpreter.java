package dev.jisel.mir.interpreter;

import static java.math.BigInteger.ONE;

import dev.jisel.mir.JumpTable;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.StackObject;
import dev.jisel.mir.Symbol;
import dev.jisel.mir.SymbolRef;
import dev.jisel.mir.VReg;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Runs generic MIR. Values are unsigned numbers: a float is its bit pattern, and a vector has lane 0 in its low bits.
 * Physical registers are variables that all functions share, so arguments and results travel by {@code COPY}.
 *
 * <p>Undefined bits are seeded garbage, so that a program that relies on them gives results that depend on the seed.
 * What has no defined outcome at all, such as a division by zero, throws {@link ExecutionError}.
 */
public final class Interpreter {
    /** Stands for the functions that have no MIR. It finds arguments, and leaves results, in registers and memory. */
    @FunctionalInterface
    public interface CallHandler {
        void call(String name, Interpreter interpreter);
    }

    private static final long DEFAULT_STEP_LIMIT = 10_000_000;
    private static final int DYNAMIC_STACK_BYTES = 1 << 14;

    private final Garbage garbage;
    private final Memory memory;
    private final Evaluator evaluator;
    private final Map<PhysReg, BigInteger> registers = new HashMap<>();
    private final Map<String, MachineFunction> functions = new HashMap<>();
    private final Map<String, Long> addresses = new HashMap<>();
    private final Map<Long, String> names = new HashMap<>();
    private final ArrayDeque<Activation> calls = new ArrayDeque<>();
    private @Nullable CallHandler handler;
    private long stepLimit = DEFAULT_STEP_LIMIT;

    /** Of the area for dynamic allocations; 0 until a program needs it. */
    private long stackTop;

    private long stackPointer;

    public Interpreter(long seed) {
        garbage = new Garbage(seed);
        memory = new Memory(garbage);
        evaluator = new Evaluator(garbage);
    }

    public Memory memory() {
        return memory;
    }

    /** Makes a function callable by its symbol. */
    public void define(MachineFunction function) {
        functions.put(function.symbol().name(), function);
    }

    /** Gives a symbol the address of an object in {@link #memory}. Any other symbol names an empty object. */
    public void bind(String name, long address) {
        addresses.put(name, address);
        names.put(address, name);
    }

    public void setCallHandler(CallHandler handler) {
        this.handler = handler;
    }

    /** Sets how many instructions one {@link #run} may execute. The default is ten million. */
    public void setStepLimit(long stepLimit) {
        this.stepLimit = stepLimit;
    }

    /** Sets the low bits of a register, and leaves those above them undefined. */
    public void set(PhysReg register, int bits, BigInteger value) {
        registers.put(register, IntegerSemantics.wrap(value, bits).setBit(bits));
    }

    /** The low bits of a register. */
    public BigInteger get(PhysReg register, int bits) {
        // A one above the value marks how many bits are defined.
        BigInteger marked = registers.getOrDefault(register, ONE);
        int defined = marked.bitLength() - 1;
        return IntegerSemantics.wrap(garbage.above(marked.clearBit(defined), defined, bits), bits);
    }

    /** Runs a function until it returns. */
    public void run(MachineFunction function) {
        define(function);
        int outer = calls.size();
        enter(function, calls.isEmpty() ? 0 : calls.element().outgoing);
        try {
            for (long steps = 0; calls.size() > outer; steps++) {
                if (steps == stepLimit) {
                    throw new ExecutionError("the limit of " + stepLimit + " steps is reached");
                }
                execute(calls.element(), calls.element().advance());
            }
        } finally {
            while (calls.size() > outer) {
                leave();
            }
        }
    }

    private void enter(MachineFunction function, long incoming) {
        for (MachineFunction.PoolEntry entry : function.constantPool()) {
            long address = addresses.computeIfAbsent(
                    entry.symbol().name(), name -> memory.allocate(entry.size(), entry.size()));
            memory.write(address, entry.size(), entry.bits());
        }
        calls.push(new Activation(function, memory, incoming, stackPointer));
    }

    private void leave() {
        Activation done = calls.pop();
        done.release();
        stackPointer = done.entryStackPointer;
    }

    private void execute(Activation frame, MachineInstr instr) {
        switch (instr.opcode()) {
            case ADJCALLSTACKDOWN, ADJCALLSTACKUP, MEMBARRIER, G_DEBUGTRAP -> {}
            case COPY -> copy(frame, instr);
            case G_FRAME_INDEX -> setAddress(frame, instr, frame.address((StackObject) instr.operand(1)));
            case G_GLOBAL_VALUE -> setAddress(frame, instr, addressOf((SymbolRef) instr.operand(1)));
            case G_LOAD, G_ZEXTLOAD, G_SEXTLOAD -> frame.set(instr.reg(0), load(frame, instr));
            case G_STORE -> memory.write(accessed(frame, instr), instr.access().bytes(), frame.get(instr.reg(0)));
            case G_STACKSAVE -> setAddress(frame, instr, stackPointer());
            case G_STACKRESTORE -> moveStackPointer(frame.get(instr.reg(0)).longValue());
            case G_DYN_STACKALLOC -> {
                long alignment = Math.max(instr.imm(2), frame.function.frame().callAlignment());
                moveStackPointer((stackPointer() - frame.get(instr.reg(1)).longValue()) & -alignment);
                setAddress(frame, instr, stackPointer);
            }
            case G_BR -> frame.jump(instr.parent(), instr.block(0));
            case G_BRCOND -> {
                if (IntegerSemantics.truth(frame.get(instr.reg(0)))) {
                    frame.jump(instr.parent(), instr.block(1));
                }
            }
            case G_BRJT -> frame.jump(instr.parent(), entry((JumpTable) instr.operand(1), frame.get(instr.reg(0))));
            case G_BRINDIRECT -> frame.jump(instr.parent(), labelled(instr.parent(), nameAt(frame.get(instr.reg(0)))));
            case G_CALL -> call(nameAt(frame.get((VReg) instr.use(0))), frame.outgoing);
            case G_TAIL_CALL -> {
                String callee = nameAt(frame.get(instr.reg(0)));
                leave();
                call(callee, frame.incoming);
            }
            case G_RETURN -> leave();
            case G_TRAP -> throw new ExecutionError("the program traps");
            default -> compute(frame, instr);
        }
    }

    private void compute(Activation frame, MachineInstr instr) {
        if (instr.isPhi() || !(instr.opcode().isGeneric() || instr.opcode() == Opcode.IMPLICIT_DEF)) {
            throw new ExecutionError("cannot interpret " + instr);
        }
        List<BigInteger> uses = new ArrayList<>(instr.useCount());
        for (int i = 0; i < instr.useCount(); i++) {
            if (instr.use(i) instanceof VReg register) {
                uses.add(frame.get(register));
            }
        }
        BigInteger[] results = evaluator.evaluate(instr, uses.toArray(new BigInteger[0]));
        for (int i = 0; i < results.length; i++) {
            frame.set(instr.reg(i), results[i]);
        }
    }

    private void copy(Activation frame, MachineInstr instr) {
        MachineOperand from = instr.operand(1);
        if (instr.operand(0) instanceof VReg to) {
            frame.set(to, from instanceof PhysReg source ? get(source, to.type().bits()) : frame.get((VReg) from));
        } else if (from instanceof VReg source) {
            set((PhysReg) instr.operand(0), source.type().bits(), frame.get(source));
        } else {
            registers.put((PhysReg) instr.operand(0), registers.getOrDefault((PhysReg) from, ONE));
        }
    }

    private BigInteger load(Activation frame, MachineInstr instr) {
        int bits = 8 * instr.access().bytes();
        BigInteger value = memory.read(accessed(frame, instr), instr.access().bytes());
        return switch (instr.opcode()) {
            case G_ZEXTLOAD -> value;
            case G_SEXTLOAD -> IntegerSemantics.signed(value, bits);
            default -> garbage.above(value, bits, instr.reg(0).type().bits());
        };
    }

    private long accessed(Activation frame, MachineInstr instr) {
        long address = frame.get(instr.reg(1)).longValue();
        if (stackTop != 0 && address >= stackTop - DYNAMIC_STACK_BYTES && address < stackPointer()) {
            throw new ExecutionError(
                    "an access at 0x" + Long.toHexString(address) + " is out of bounds, below the stack pointer");
        }
        return address;
    }

    private long stackPointer() {
        if (stackTop == 0) {
            stackTop = memory.allocate(DYNAMIC_STACK_BYTES, 16) + DYNAMIC_STACK_BYTES;
        }
        return stackPointer == 0 ? stackTop : stackPointer;
    }

    private void moveStackPointer(long address) {
        if (stackTop == 0 || address > stackTop || address < stackTop - DYNAMIC_STACK_BYTES) {
            throw new ExecutionError(
                    "the stack pointer leaves the " + DYNAMIC_STACK_BYTES + " bytes for dynamic allocations");
        }
        stackPointer = address;
    }

    private static void setAddress(Activation frame, MachineInstr instr, long address) {
        BigInteger value = BigInteger.valueOf(address);
        if (value.bitLength() > instr.reg(0).type().bits()) {
            throw new ExecutionError("the address space is full");
        }
        frame.set(instr.reg(0), value);
    }

    private long addressOf(SymbolRef reference) {
        String name = reference.symbol().name();
        if (!addresses.containsKey(name)) {
            bind(name, memory.allocate(0, 1));
        }
        return Objects.requireNonNull(addresses.get(name)) + reference.offset();
    }

    private String nameAt(BigInteger address) {
        String name = names.get(address.longValue());
        if (name == null) {
            throw new ExecutionError("there is no code at 0x" + address.toString(16));
        }
        return name;
    }

    private void call(String name, long arguments) {
        MachineFunction callee = functions.get(name);
        if (callee != null) {
            enter(callee, arguments);
        } else if (handler != null) {
            handler.call(name, this);
        } else {
            throw new ExecutionError("the function " + name + " is not defined");
        }
    }

    private static MachineBasicBlock entry(JumpTable table, BigInteger index) {
        if (index.compareTo(BigInteger.valueOf(table.targets().size())) >= 0) {
            throw new ExecutionError(table + " has no entry " + index);
        }
        return table.targets().get(index.intValue());
    }

    private static MachineBasicBlock labelled(MachineBasicBlock from, String name) {
        for (MachineBasicBlock successor : from.successors()) {
            Symbol label = successor.addressLabel();
            if (label != null && label.name().equals(name)) {
                return successor;
            }
        }
        throw new ExecutionError(name + " is no successor of " + from);
    }
}
