package dev.jisel.irtranslator.internal;

import dev.jisel.ir.ArrayType;
import dev.jisel.ir.BasicBlock;
import dev.jisel.ir.Constant;
import dev.jisel.ir.Function;
import dev.jisel.ir.GlobalValue;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.SpecialType;
import dev.jisel.ir.Value;
import dev.jisel.mir.Clause;
import dev.jisel.mir.CodeBuilder;
import dev.jisel.mir.FrameInfo;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.Symbol;
import dev.jisel.mir.SymbolRef;
import dev.jisel.mir.VReg;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Translates {@code invoke}, {@code landingpad} and {@code resume}. Each invoke gets a block for its call, whose last
 * successor is a block that the unwinder enters; the landing pad's value is a phi of what those blocks receive.
 */
final class Exceptions {
    private final Values values;
    private final CodeBuilder builder;
    private final ControlFlow control;
    private final Function function;
    /** The types that the function names, each with its number. A null pointer catches everything. */
    private final Map<MachineOperand, Integer> types = new HashMap<>();

    Exceptions(Function function, Values values, ControlFlow control) {
        this.function = function;
        this.values = values;
        this.builder = values.builder();
        this.control = control;
    }

    /** The number by which the personality routine reports that it has caught a type. */
    int typeNumber(Value type) {
        return types.computeIfAbsent(operand(type), key -> types.size() + 1);
    }

    private static MachineOperand operand(Value type) {
        if (type instanceof GlobalValue global) {
            return new SymbolRef(Symbol.of(global));
        }
        if (type instanceof Constant.Zero) {
            return MachineOperand.Imm.of(0);
        }
        throw new InputError("the type of an exception must be a global or null");
    }

    void invoke(Instruction invoke, Runnable call) {
        if (!(function.personality() instanceof GlobalValue)) {
            throw new InputError("a function with an invoke needs a function as its personality");
        }
        BasicBlock normal = invoke.block(invoke.operandCount() - 2);
        BasicBlock pad = invoke.block(invoke.operandCount() - 1);
        Instruction landing = landingOf(pad);
        builder.function().frame().set(FrameInfo.Flag.LANDING_PADS);
        MachineBasicBlock calling = control.newBlock();
        MachineBasicBlock returned = control.newBlock();
        MachineBasicBlock unwound = control.newBlock();
        builder.branch(calling);
        builder.enter(calling);
        call.run();
        describe(landing);
        builder.emit(Opcode.G_BR, returned);
        builder.block().addSuccessor(returned, ControlFlow.LIKELY);
        builder.block().addSuccessor(unwound, 1);

        builder.enter(unwound);
        List<VReg> received = values.environment().calls().lowerLandingPad(builder);
        if (landing.type() != SpecialType.TOKEN) {
            control.pass(List.of(
                    received.get(0),
                    builder.resize(Opcode.G_ZEXT, values.leafTypes(landing).get(1), received.get(1))));
        }
        builder.branch(control.head(pad));

        builder.enter(returned);
        builder.branch(control.head(normal));
    }

    private Instruction landingOf(BasicBlock pad) {
        for (Instruction instruction : pad.instructions()) {
            if (instruction.kind() == Instruction.Kind.LANDINGPAD) {
                if (instruction.type() == SpecialType.TOKEN) {
                    return instruction;
                }
                List<LLT> leaves = values.leafTypes(instruction);
                if (leaves.size() != 2
                        || leaves.get(0) != builder.function().pointerType()
                        || !leaves.get(1).isScalar()) {
                    throw new InputError(instruction.position(), "a landingpad must give a pointer and an integer");
                }
                return instruction;
            }
        }
        throw new InputError("an invoke must unwind to a landingpad");
    }

    private void describe(Instruction landing) {
        for (int i = 0; i < landing.operandCount(); i++) {
            Value clause = landing.operand(i);
            if (!(clause.type() instanceof ArrayType filter)) {
                clause(Clause.CATCH, clause);
                continue;
            }
            for (int j = 0; j < filter.length(); j++) {
                clause(
                        Clause.ALLOW,
                        clause instanceof Constant.Aggregate list
                                ? list.elements().get(j)
                                : clause);
            }
            clause(Clause.FILTER, null);
        }
        if (landing.detail(Instruction.Landing.class).cleanup() || landing.operandCount() == 0) {
            clause(Clause.CLEANUP, null);
        }
    }

    private void clause(Clause clause, @Nullable Value type) {
        builder.emit(
                Opcode.EH_CLAUSE,
                MachineOperand.Imm.of(clause.ordinal()),
                MachineOperand.Imm.of(type == null ? 0 : typeNumber(type)),
                type == null ? MachineOperand.Imm.of(0) : operand(type));
    }

    void resume(Instruction resume) {
        Value thrown = resume.operand(0);
        List<VReg> leaves = thrown.type() == SpecialType.TOKEN ? List.of() : values.leaves(thrown);
        if (leaves.isEmpty() || !leaves.get(0).type().isPointer()) {
            throw new InputError("resume needs the value of a landingpad");
        }
        values.environment().calls().lowerLibcall(builder, "_Unwind_Resume", null, false, leaves.get(0));
    }
}
