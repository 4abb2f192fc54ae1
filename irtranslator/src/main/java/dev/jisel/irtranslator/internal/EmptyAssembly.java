package dev.jisel.irtranslator.internal;

import dev.jisel.calllowering.Leaf;
import dev.jisel.ir.InlineAsm;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.PointerType;
import dev.jisel.ir.Value;
import dev.jisel.mir.CodeBuilder;
import dev.jisel.mir.LLT;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.VReg;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Translates inline assembly with an empty template and no named register, which programs use as a barrier. It runs no
 * instruction, so an output has the value of the input that is tied to it, and otherwise any value.
 */
final class EmptyAssembly {

    /** An output: a leaf of the result, or else the memory that an argument points to. */
    private record Output(int leaf, @Nullable Value address) {}

    private EmptyAssembly() {}

    static void translate(Instruction call, InlineAsm assembly, Values values) {

        CodeBuilder builder = values.builder();
        List<VReg> results = new ArrayList<>();
        for (Leaf leaf : Leaf.of(call.type(), values.layout())) {
            results.add(builder.constant(leaf.type(), 0));
        }
        List<Output> outputs = new ArrayList<>();
        int leaves = 0;
        int operand = 1;
        for (String constraint : assembly.constraints().split(",", -1)) {
            if (InlineAssembly.isHarmless(constraint)) {
                continue;
            }
            Constraint parsed = Constraint.parse(constraint, 0);
            boolean direct = parsed.output() && !parsed.indirect();
            if (direct ? leaves == results.size() : operand > call.argumentCount()) {
                throw InlineAssembly.unsupported(constraint);
            }
            if (parsed.output()) {
                outputs.add(direct ? new Output(leaves++, null) : new Output(-1, call.operand(operand++)));
            } else if (parsed.tie() >= 0) {
                int tied = parsed.tie();
                Value input = call.operand(operand++);
                if (tied >= outputs.size()
                        || !(parsed.indirect()
                                ? input.equals(outputs.get(tied).address)
                                : pass(values, input, outputs.get(tied), results))) {
                    throw InlineAssembly.unsupported(constraint);
                }
            } else {
                operand++;
            }
        }
        builder.emit(Opcode.MEMBARRIER);
        values.define(call, results);
    }

    /** Gives an output the value of an input; false if their types do not allow it. */
    private static boolean pass(Values values, Value given, Output output, List<VReg> results) {
        if (output.address != null && output.address.type() instanceof PointerType) {
            values.store(given, values.get(output.address), 1, false);
            return true;
        }
        if (output.address != null || given.type().isAggregate()) {
            return false;
        }
        CodeBuilder builder = values.builder();
        VReg input = values.get(given);
        LLT type = results.get(output.leaf).type();
        if (type != input.type()
                && (type.isFloat() || input.type().isFloat())
                && type.bits() != input.type().bits()) {
            return false;
        }
        VReg bits = type == input.type()
                ? input
                : builder.resize(
                        Opcode.G_ZEXT,
                        type.asScalar(),
                        builder.reinterpret(input.type().asScalar(), input));
        results.set(output.leaf, builder.reinterpret(type, bits));
        return true;
    }
}
