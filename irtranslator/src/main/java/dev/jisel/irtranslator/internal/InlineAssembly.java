package dev.jisel.irtranslator.internal;

import dev.jisel.calllowering.Breakdown;
import dev.jisel.ir.Argument;
import dev.jisel.ir.Attributes;
import dev.jisel.ir.CallAttributes;
import dev.jisel.ir.InlineAsm;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Instruction;
import dev.jisel.irtranslator.AssemblyDialect;
import dev.jisel.irtranslator.internal.AssemblyOperand.Place;
import dev.jisel.mir.CodeBuilder;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.StackObject;
import dev.jisel.mir.Symbol;
import dev.jisel.mir.SymbolRef;
import dev.jisel.mir.VReg;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Translates inline assembly. Each operand gets its physical register here, so to later stages the statement looks like
 * a call with its own convention.
 */
final class InlineAssembly {
    private static final Set<String> NO_REGISTERS = Set.of("memory", "cc", "dirflag", "fpsr", "flags", "eflags");

    private final Instruction call;
    private final InlineAsm assembly;
    private final CallAttributes signature;
    private final Values values;
    private final ControlFlow control;
    private final CodeBuilder builder;
    private final AssemblyDialect dialect;
    private final AssemblyPlan plan;

    private InlineAssembly(
            Instruction call, InlineAsm assembly, CallAttributes signature, Values values, ControlFlow control) {
        this.call = call;
        this.assembly = assembly;
        this.signature = signature;
        this.values = values;
        this.control = control;
        this.builder = values.builder();
        this.dialect = values.environment().target().assemblyDialect(assembly.intel());
        this.plan = AssemblyPlan.of(call, assembly.constraints(), values, dialect, control.assemblyResults());
    }

    /** Translates a call of inline assembly, or a {@code callbr}, in a function with this signature. */
    static void translate(
            Instruction call, InlineAsm assembly, CallAttributes signature, Values values, ControlFlow control) {
        boolean jumps = call.kind() == Instruction.Kind.CALLBR;
        if (!jumps && assembly.template().isBlank() && !namesRegisters(assembly.constraints())) {
            EmptyAssembly.translate(call, assembly, values);
            return;
        }
        InlineAssembly statement = new InlineAssembly(call, assembly, signature, values, control);
        List<MachineBasicBlock> landings = statement.label(jumps ? call.operandCount() - call.argumentCount() - 2 : 0);
        Map<PhysReg, VReg> inputs = statement.send();
        if (jumps) {
            statement.jump(inputs, landings);
        } else {
            statement.emit(Opcode.INLINEASM.desc(), inputs);
            values.define(call, statement.receive());
        }
    }

    private static boolean namesRegisters(String constraints) {
        for (String constraint : constraints.split(",", -1)) {
            if (constraint.contains("{") && !isHarmless(constraint)) {
                return true;
            }
        }
        return false;
    }

    static boolean isHarmless(String constraint) {
        return constraint.isEmpty()
                || (constraint.startsWith("~{")
                        && constraint.endsWith("}")
                        && NO_REGISTERS.contains(constraint.substring(2, constraint.length() - 1)));
    }

    /** An edge out of the assembly cannot be split, so each label is that of a new block. */
    private List<MachineBasicBlock> label(int destinations) {
        List<MachineBasicBlock> landings = new ArrayList<>();
        for (AssemblyOperand operand : plan.operands) {
            if (operand.place == Place.LABEL) {
                MachineBasicBlock landing = control.newBlock();
                operand.symbol = ".Lgoto." + builder.function().number() + "." + landing.id();
                landing.setAddressLabel(new Symbol(operand.symbol, Symbol.Reach.LOCAL));
                landings.add(landing);
            } else if (operand.flag != null && destinations > 0) {
                throw new InputError("a flag as an output of asm goto is not supported");
            }
        }
        if (landings.size() != destinations) {
            throw new InputError("the inline assembly needs one constraint '!i' for each block that it may jump to");
        }
        return landings;
    }

    /** The statement ends a block of its own, and each way out of that receives the outputs for itself. */
    private void jump(Map<PhysReg, VReg> inputs, List<MachineBasicBlock> landings) {
        MachineBasicBlock source = control.newBlock();
        builder.branch(source);
        builder.enter(source);
        emit(Opcode.jumpingAssembly(), inputs);
        landings.add(0, control.newBlock());
        builder.emit(Opcode.G_BR, landings.get(0));
        for (int i = 0; i < landings.size(); i++) {
            source.addSuccessor(landings.get(i), i == 0 ? ControlFlow.LIKELY : ControlFlow.LIKELY / 16);
            builder.enter(landings.get(i));
            control.pass(receive());
            builder.branch(control.head(call.block(1 + call.argumentCount() + i)));
        }
    }

    private Breakdown breakDown(List<PhysReg> registers, LLT type) {
        Breakdown parts = AssemblyRegisters.breakDown(dialect, registers, type);
        if (parts == null) {
            throw new InputError(registers.get(0) + " cannot hold a value of type " + type);
        }
        return parts;
    }

    /** The type that a breakdown starts from: a vector in a register for scalars is just its bits. */
    private static LLT bits(LLT type, Breakdown parts) {
        return type.isVector() && !parts.carrier().isVector() ? type.asScalar() : type;
    }

    private VReg valueOf(AssemblyOperand input) {
        VReg given = values.get(input.argument());
        return input.constraint.indirect() ? builder.loadValue(input.type, given, 1, false) : given;
    }

    private VReg baseOf(AssemblyOperand memory) {
        return memory.slot != null ? builder.frameIndex(memory.slot) : values.get(Objects.requireNonNull(memory.base));
    }

    /** Puts the inputs into memory and on the stack of registers, and returns what each register is to hold. */
    private Map<PhysReg, VReg> send() {
        Map<PhysReg, VReg> inputs = new LinkedHashMap<>();
        Map<PhysReg, AssemblyOperand> owners = new HashMap<>();
        for (AssemblyOperand operand : plan.operands) {
            boolean memory = operand.place == Place.MEMORY;
            AssemblyOperand home = Objects.requireNonNullElse(operand.tie, operand);
            if (memory && !operand.output && !operand.constraint.indirect() && (home.output || home.temporary)) {
                values.store(operand.argument(), home.temporary ? baseOf(home) : values.get(home.argument()), 1, false);
            }
            if (operand.registers.isEmpty() || (operand.output && !memory)) {
                continue;
            }
            AssemblyOperand owner = owners.get(operand.registers.get(0));
            if (owner != null && owner.contents() != null && owner.contents() == operand.contents()) {
                continue;
            }
            VReg value = memory ? baseOf(operand) : valueOf(operand);
            Breakdown parts = breakDown(operand.registers, value.type());
            VReg[] split =
                    parts.split(builder, builder.reinterpret(bits(value.type(), parts), value), extension(operand));
            for (int i = 0; i < split.length; i++) {
                if (owners.put(operand.registers.get(i), operand) != null) {
                    throw new InputError("two inputs of the inline assembly ask for " + operand.registers.get(i));
                }
                inputs.put(operand.registers.get(i), split[i]);
            }
        }
        plan.stack.push(builder, this::valueOf);
        if (assembly.alignsStack()) {
            // A function with a call sequence keeps its stack aligned, and has no red zone.
            builder.emit(Opcode.ADJCALLSTACKDOWN, MachineOperand.Imm.of(0));
            builder.emit(Opcode.ADJCALLSTACKUP, MachineOperand.Imm.of(0));
        }
        return inputs;
    }

    /** Programs count on what llc leaves in the upper bits: an argument as it came, and else a value as it is loaded. */
    private Opcode extension(AssemblyOperand input) {
        boolean signed = input.argument instanceof Argument argument
                && signature.parameter(argument.id()).has(Attributes.Flag.SIGNEXT);
        return signed || dialect.signExtends(input.type) ? Opcode.G_SEXT : Opcode.G_ZEXT;
    }

    private void emit(InstrDesc row, Map<PhysReg, VReg> inputs) {
        Set<PhysReg> written = new LinkedHashSet<>(plan.clobbered);
        Set<MachineOperand> read = new LinkedHashSet<>(inputs.keySet());
        for (AssemblyOperand operand : plan.operands) {
            if (operand.output && operand.place == Place.REGISTERS) {
                written.addAll(operand.registers);
            } else if (operand.slot != null && operand.registers.isEmpty()) {
                read.add(operand.slot);
            }
        }
        // Cantor's pairing: no other statement has this number, and neither the form of the input nor debug info
        // changes it.
        long diagonal = (long) builder.function().number() + call.id();
        String text = new AssemblyTemplate(assembly, plan, dialect, diagonal * (diagonal + 1) / 2 + call.id()).text();
        List<MachineOperand> all = new ArrayList<>(written);
        all.add(new SymbolRef(new Symbol(text + "\n", Symbol.Reach.LOCAL)));
        all.addAll(read);
        inputs.forEach(builder::copy);
        builder.insert(row, written.size(), null, all.toArray(new MachineOperand[0]));
    }

    /** Takes the outputs from their places, stores the indirect ones, and returns the results. */
    private List<VReg> receive() {
        Map<PhysReg, VReg> received = new HashMap<>();
        List<AssemblyOperand> outputs =
                plan.operands.stream().filter(operand -> operand.output).toList();
        for (AssemblyOperand output : outputs) {
            for (PhysReg register :
                    output.place == Place.REGISTERS && !output.discarded ? output.registers : List.<PhysReg>of()) {
                LLT part = breakDown(output.registers, output.type).part();
                if (received.put(register, builder.build(Opcode.COPY, part, register)) != null) {
                    throw new InputError("two outputs of the inline assembly ask for " + register);
                }
            }
        }
        Map<AssemblyOperand, StackObject> popped = plan.stack.pop(builder);
        List<VReg> results = new ArrayList<>();
        for (AssemblyOperand output : outputs) {
            if (output.place == Place.MEMORY && !output.temporary) {
                continue;
            }
            StackObject slot = output.temporary ? output.slot : popped.get(output);
            VReg value = slot != null
                    ? builder.loadValue(output.type, builder.frameIndex(slot), slot.alignment(), true)
                    : output.discarded ? builder.undefined(output.type) : join(output, received);
            if (output.argument != null) {
                builder.storeValue(value, values.get(output.argument), 1, false);
            } else {
                results.add(value);
            }
        }
        return results;
    }

    private VReg join(AssemblyOperand output, Map<PhysReg, VReg> received) {
        Breakdown parts = breakDown(output.registers, output.type);
        VReg value = builder.reinterpret(
                output.type,
                parts.join(
                        builder,
                        bits(output.type, parts),
                        output.registers.stream().map(received::get).toArray(VReg[]::new)));
        return output.flag != null ? builder.binary(Opcode.G_AND, value, 1) : value;
    }

    static InputError unsupported(String constraint) {
        return new InputError("the inline assembly constraint '" + constraint + "' is not supported here");
    }
}
