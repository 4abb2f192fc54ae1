package dev.jisel.irtranslator.internal;

import static dev.jisel.mir.Opcode.*;

import dev.jisel.calllowering.Leaf;
import dev.jisel.ir.ArrayType;
import dev.jisel.ir.AtomicOrdering;
import dev.jisel.ir.Attributes;
import dev.jisel.ir.BasicBlock;
import dev.jisel.ir.DataLayout;
import dev.jisel.ir.Function;
import dev.jisel.ir.FunctionBody;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.Names;
import dev.jisel.ir.StructType;
import dev.jisel.ir.Type;
import dev.jisel.ir.Value;
import dev.jisel.ir.internal.SupportTable;
import dev.jisel.mir.CodeBuilder;
import dev.jisel.mir.MemoryAccess;
import dev.jisel.mir.VReg;
import dev.jisel.mir.internal.debug.MachineDebugInfo;
import java.util.ArrayList;
import java.util.List;

/** Translates one function: walks its blocks, and handles memory and aggregates itself. */
public final class FunctionTranslator {
    private final FunctionBody body;
    private final Values values;
    private final CodeBuilder builder;
    private final DataLayout layout;
    private final ControlFlow control;
    private final Stack stack;
    private final Exceptions exceptions;
    private final Calls calls;

    public FunctionTranslator(FunctionBody body, Values values) {
        this.body = body;
        this.values = values;
        this.builder = values.builder();
        this.layout = values.layout();
        this.control = new ControlFlow(body, values);
        builder.setPosition(body.function().header().position());
        this.stack = new Stack(values);
        this.exceptions = new Exceptions(body.function(), values, control);
        this.calls = new Calls(body, values, stack, exceptions, control);
    }

    public void run() {
        try {
            SupportTable.checkDefinition(body.function().attributes());
            ConstantQueries.answer(body, layout, control);
            List<BasicBlock> order = control.reversePostorder();
            for (BasicBlock block : order) {
                control.enter(block);
                if (block.index() == 0) {
                    calls.enterFunction();
                    stack.keepArguments(body);
                    stack.share(body, order);
                }
                translate(block);
            }
            control.finish();
            MachineDebugInfo debug = builder.function().debug();
            if (debug != null) {
                DebugValues.link(values, debug);
            }
        } catch (InputError error) {
            throw error.orAt(builder.position());
        }
    }

    private void translate(BasicBlock block) {
        List<Instruction> instructions = block.instructions();
        for (int i = 0; i < instructions.size(); i++) {
            Instruction instruction = instructions.get(i);
            builder.setPosition(instruction.position());
            switch (instruction.kind()) {
                case CALL -> {
                    admit(instruction);
                    if (calls.call(instruction, instructions.get(i + 1))) {
                        return;
                    }
                }
                case RET -> calls.leaveFunction(instruction);
                case BR -> control.branch(instruction);
                case SWITCH ->
                    new Switches(control, values, instruction)
                            .lower(values.environment().target().usesJumpTables()
                                    && !body.function().attributes().function().has(Attributes.Key.NO_JUMP_TABLES));
                case INDIRECTBR -> control.indirectBranch(instruction);
                case UNREACHABLE -> {}
                case INVOKE -> {
                    admit(instruction);
                    exceptions.invoke(instruction, () -> calls.call(instruction, instruction));
                }
                case CALLBR -> {
                    admit(instruction);
                    calls.call(instruction, instruction);
                }
                case RESUME -> exceptions.resume(instruction);
                case PHI, LANDINGPAD -> control.phi(instruction);
                case FENCE, CMPXCHG, ATOMICRMW -> Atomics.translate(instruction, values);
                case VA_ARG -> calls.nextArgument(instruction);
                case ALLOCA -> stack.allocate(instruction, block.index() == 0);
                case LOAD -> load(instruction);
                case STORE -> store(instruction);
                case SELECT -> select(instruction);
                case FREEZE -> freeze(instruction);
                case EXTRACTVALUE, INSERTVALUE -> accessMember(instruction);
                default -> values.define(instruction, values.operators().compute(instruction));
            }
        }
    }

    /** Checks what the attributes of a call and of its callee ask for. */
    private void admit(Instruction call) {
        SupportTable.checkCall(call.detail(Instruction.Call.class).attributes());
        if (call.operand(0) instanceof Function callee) {
            SupportTable.checkCall(callee.attributes());
            String error = callee.attributes().function().get(Attributes.Key.DONTCALL_ERROR);
            String warning = callee.attributes().function().get(Attributes.Key.DONTCALL_WARN);
            if (error != null) {
                throw new InputError(forbidden(callee, Attributes.Key.DONTCALL_ERROR, error));
            }
            if (warning != null) {
                body.warnings().add(call.position(), forbidden(callee, Attributes.Key.DONTCALL_WARN, warning));
            }
        }
    }

    private static String forbidden(Function callee, Attributes.Key mark, String note) {
        return "a call of @" + Names.display(callee.name()) + ", which is marked \"" + mark + "\""
                + (note.isEmpty() ? "" : ": " + Names.display(note));
    }

    private Instruction.Access plainAccess(Instruction instruction, VReg address) {
        values.checkAddressSpace(instruction, address.type());
        return instruction.detail(Instruction.Access.class);
    }

    private static boolean isAtomic(Instruction access) {
        return access.detail(Instruction.Access.class).ordering() != AtomicOrdering.NOT_ATOMIC;
    }

    private void load(Instruction instruction) {
        if (isAtomic(instruction)) {
            Atomics.translate(instruction, values);
            return;
        }
        VReg address = values.accessed(instruction.operand(0));
        Instruction.Access access = plainAccess(instruction, address);
        int alignment = values.alignment(access.alignment(), instruction.type());
        if (!instruction.type().isAggregate()) {
            values.define(
                    instruction,
                    builder.loadValue(values.typeOf(instruction), address, alignment, access.isVolatile()));
            return;
        }
        List<VReg> leaves = new ArrayList<>();
        for (Leaf leaf : Leaf.of(instruction.type(), layout)) {
            leaves.add(builder.loadValue(
                    leaf.type(),
                    builder.offset(address, leaf.offset()),
                    MemoryAccess.alignmentAt(alignment, leaf.offset()),
                    access.isVolatile()));
        }
        values.define(instruction, leaves);
    }

    private void store(Instruction instruction) {
        if (isAtomic(instruction)) {
            Atomics.translate(instruction, values);
            return;
        }
        Value value = instruction.operand(0);
        VReg address = values.accessed(instruction.operand(1));
        Instruction.Access access = plainAccess(instruction, address);
        values.store(value, address, values.alignment(access.alignment(), value.type()), access.isVolatile());
    }

    private void select(Instruction instruction) {
        VReg condition = values.condition(instruction.operand(0));
        List<VReg> ifTrue = values.leaves(instruction.operand(1));
        List<VReg> ifFalse = values.leaves(instruction.operand(2));
        List<VReg> chosen = new ArrayList<>(ifTrue.size());
        for (int i = 0; i < ifTrue.size(); i++) {
            chosen.add(builder.select(condition, ifTrue.get(i), ifFalse.get(i)));
        }
        values.define(instruction, chosen);
    }

    private void freeze(Instruction instruction) {
        List<VReg> frozen = new ArrayList<>();
        for (VReg leaf : values.leaves(instruction.operand(0))) {
            frozen.add(builder.unary(G_FREEZE, leaf));
        }
        values.define(instruction, frozen);
    }

    private void accessMember(Instruction instruction) {
        Type member = instruction.operand(0).type();
        int start = 0;
        for (int index : instruction.detail(Instruction.Path.class).indices()) {
            if (member instanceof StructType struct) {
                for (int i = 0; i < index; i++) {
                    start += leafCount(struct.members().get(i));
                }
                member = struct.members().get(index);
            } else {
                member = ((ArrayType) member).element();
                start += index * leafCount(member);
            }
        }
        List<VReg> whole = values.leaves(instruction.operand(0));
        if (instruction.kind() == Instruction.Kind.EXTRACTVALUE) {
            values.define(instruction, whole.subList(start, start + leafCount(member)));
        } else {
            List<VReg> changed = new ArrayList<>(whole);
            for (VReg leaf : values.leaves(instruction.operand(1))) {
                changed.set(start++, leaf);
            }
            values.define(instruction, changed);
        }
    }

    private int leafCount(Type type) {
        return type.isAggregate() ? Leaf.of(type, layout).size() : 1;
    }
}
