package dev.jisel.testkit.abi;

import dev.jisel.calllowering.ArgFlags;
import dev.jisel.calllowering.ArgValue;
import dev.jisel.calllowering.CallConv;
import dev.jisel.calllowering.CallPlan;
import dev.jisel.calllowering.CallPlan.Assignment;
import dev.jisel.calllowering.Location;
import dev.jisel.calllowering.abi.Param;
import dev.jisel.calllowering.abi.Signature;
import dev.jisel.calllowering.abi.SignaturePlan;
import dev.jisel.codegen.CompileException;
import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Jisel;
import dev.jisel.codegen.Selector;
import dev.jisel.codegen.Stage;
import dev.jisel.codegen.spi.Target;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.ir.InputError;
import dev.jisel.ir.PointerType;
import dev.jisel.ir.Source;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.RegisterSet;
import dev.jisel.mir.interpreter.ExecutionError;
import dev.jisel.mir.interpreter.Interpreter;
import dev.jisel.mir.interpreter.Memory;
import dev.jisel.mir.text.MirParser;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/**
 * What must hold of any convention, checked with no outside tool. A check that fails throws {@link AssertionError}.
 *
 * <ul>
 *   <li>Each part has a location. Locations are aligned, and none overlaps another.
 *   <li>A result that the target's hook does not demote has registers, and a call carries the convention's clobber set.
 *   <li>The selected code of a caller and of a callee uses the planned locations.
 *   <li>With GlobalISel, a lowered caller and callee deliver every byte in the interpreter. SelectionDAG leaves no generic
 *       MIR to interpret.
 * </ul>
 */
public final class ConventionProperties {
    private final TargetMachine machine;
    private final CallConv convention;
    private final IRLanguage language;
    private final Jisel selecting;
    private final @Nullable Jisel translating;

    /** For the target and the selector that the options name. */
    public ConventionProperties(CompileOptions options) {
        this(options, Jisel.targets());
    }

    public ConventionProperties(CompileOptions options, List<Target> targets) {
        this(options, targets, "ccc");
    }

    /** For the convention that IR calls by this name. */
    public ConventionProperties(CompileOptions options, List<Target> targets, String convention) {
        CompileOptions checked = options.withVerify(true).withThreads(1);
        selecting = new Jisel(checked.withStopAfter(Stage.INSTRUCTION_SELECT), targets);
        translating = options.selector() == Selector.DAG
                ? null
                : new Jisel(checked.withStopAfter(Stage.IRTRANSLATOR), targets);
        machine = selecting.machine();
        this.convention = machine.callLowering().convention(convention);
        language = new IRLanguage(machine, this.convention);
    }

    public TargetMachine machine() {
        return machine;
    }

    public CallConv convention() {
        return convention;
    }

    /** Checks all the properties. Returns false, with nothing checked, if the convention refuses the signature. */
    public boolean check(Signature<Param> signature) {
        SignaturePlan plan;
        try {
            plan = SignaturePlan.of(signature, machine.callLowering(), convention, machine.dataLayout());
        } catch (InputError refused) {
            return false;
        }
        try {
            checkLocations(plan.arguments());
            checkLocations(plan.results());

            Call call = language.call(signature);
            List<MachineFunction> selected = lower(selecting, call);
            SelectedCall.checkCaller(selected.get(0), signature, plan);
            SelectedCall.checkCallee(selected.get(1), signature, plan);
            SelectedCall.checkClobbers(selected.get(0), selected.get(1), convention);
            if (translating != null) {
                checkDelivery(translating, signature);
            }
            return true;
        } catch (AssertionError | ExecutionError | CompileException fault) {
            throw new AssertionError(signature + ": " + fault.getMessage(), fault);
        }
    }

    /** Checks this many of the random signatures that {@link Signatures#ir} makes. */
    public void checkRandom(int count, long seed) {
        Random random = new Random(seed);
        for (int i = 0; i < count; i++) {
            check(language.random(random));
        }
    }

    private void checkLocations(CallPlan plan) {
        List<PhysReg> registers = new ArrayList<>(List.of(machine.registers().stackPointer()));
        BitSet stack = new BitSet();
        LLT pointer = LLT.of(PointerType.PTR, machine.dataLayout());
        int stackAlignment = machine.callLowering().stackAlignment();
        for (Assignment assignment : plan.assignments()) {
            ArgFlags.ByValue byval =
                    assignment.byReference() ? null : assignment.value().flags().byval();
            int parts = byval != null
                    ? 1
                    : assignment.byReference()
                            ? convention
                                    .rules()
                                    .breakDown(new ArgValue(pointer, 0, ArgFlags.PLAIN))
                                    .partCount()
                            : assignment.breakdown().partCount();
            require(
                    assignment.locations().size() == parts,
                    assignment.value().type() + " has " + parts + " parts but the locations " + assignment.locations());
            int size = byval != null
                    ? (int) byval.size()
                    : assignment.byReference()
                            ? assignment.addressPart(pointer).bytes()
                            : assignment.breakdown().part().bytes();
            int alignment = byval != null
                    ? Math.min(byval.alignment(), Math.max(stackAlignment, plan.stackAlignment()))
                    : Math.min(stackAlignment, Integer.highestOneBit(2 * size - 1));
            for (Location location : assignment.locations()) {
                PhysReg register = location.register();
                int offset = (int) location.offset();
                if (register != null) {
                    require(
                            !registers.contains(register)
                                    && !RegisterSet.of(registers).overlaps(register),
                            location + " overlaps another location");
                    registers.add(register);
                } else {
                    require(
                            offset >= 0 && offset + size <= plan.stackBytes(),
                            location + " lies outside the argument area");
                    require(offset % alignment == 0, location + " is not aligned to " + alignment + " bytes");
                    require(stack.get(offset, offset + size).isEmpty(), location + " overlaps another location");
                    stack.set(offset, offset + size);
                }
            }
        }
    }

    /** The caller and the callee. */
    private List<MachineFunction> lower(Jisel jisel, Call call) throws CompileException {
        String text = IRText.HEADER
                + IRText.caller(call, convention.name(), "caller", "callee")
                + IRText.callee(
                        call,
                        convention.name(),
                        "callee",
                        null,
                        machine.callLowering().vaListSize(convention));
        return new MirParser(
                        new Source("call.mir", jisel.compile("call.ll", text).bytes()))
                .functions(machine);
    }

    private void checkDelivery(Jisel jisel, Signature<Param> signature) throws CompileException {
        Call call = language.call(signature);
        List<MachineFunction> functions = lower(jisel, call);
        if (!signature.result().equals(Param.VOID)
                && functions.stream()
                        .flatMap(SelectedCall::instructions)
                        .anyMatch(instr -> machine.instructions().contains(instr.desc()))) {
            // The target moves this result with instructions of its own, which the interpreter cannot run.
            checkDelivery(jisel, Language.with(signature, 0, Param.VOID));
            return;
        }
        Interpreter interpreter = new Interpreter(0);
        Memory memory = interpreter.memory();
        long in = memory.allocate(call.image.length, Call.BUFFER_ALIGNMENT);
        long out = memory.allocate(call.image.length, Call.BUFFER_ALIGNMENT);
        for (int i = 0; i < call.image.length; i++) {
            memory.write(in + i, 1, BigInteger.valueOf(call.image[i]));
        }
        interpreter.bind("abi_in", in);
        interpreter.bind("abi_out", out);
        interpreter.setCallHandler(this::copyMemory);
        interpreter.define(functions.get(1));
        interpreter.run(functions.get(0));
        byte[] received = new byte[call.image.length];
        for (int i = 0; i < received.length; i++) {
            received[i] = memory.read(out + i, 1).byteValue();
        }
        for (Call.Value value : call.values) {
            // Only C code can walk a va_list, so variadic arguments are left to the cross-check.
            require(
                    call.isVariadic(value) || call.firstWrong(value, received) < 0,
                    call.name(value) + " was sent as " + call.hex(value, call.image) + " and arrived as "
                            + call.hex(value, received));
        }
    }

    /** Stands for {@code memcpy}, whose three arguments are as wide as a pointer. */
    private void copyMemory(String name, Interpreter interpreter) {
        require(name.equals("memcpy"), "the lowered call calls " + name);
        ArgValue pointer = new ArgValue(LLT.of(PointerType.PTR, machine.dataLayout()), 0, ArgFlags.PLAIN);
        long[] arguments = machine
                .callLowering()
                .convention()
                .planArguments(Collections.nCopies(3, pointer), false)
                .assignments()
                .stream()
                .mapToLong(assignment -> {
                    int bits = assignment.breakdown().part().bits();
                    long value = 0;
                    for (int i = 0; i < assignment.locations().size(); i++) {
                        PhysReg register = Objects.requireNonNull(
                                assignment.locations().get(i).register(), "memcpy takes stack arguments");
                        value |= interpreter.get(register, bits).longValue() << (i * bits);
                    }
                    return value;
                })
                .toArray();
        interpreter
                .memory()
                .write(arguments[0], (int) arguments[2], interpreter.memory().read(arguments[1], (int) arguments[2]));
    }

    static void require(boolean condition, String fault) {
        if (!condition) {
            throw new AssertionError(fault);
        }
    }
}
