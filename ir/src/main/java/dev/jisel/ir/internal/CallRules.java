package dev.jisel.ir.internal;

import dev.jisel.ir.BasicBlock;
import dev.jisel.ir.CallAttributes;
import dev.jisel.ir.Function;
import dev.jisel.ir.FunctionType;
import dev.jisel.ir.InlineAsm;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.Instruction.Kind;
import dev.jisel.ir.Metadata;
import dev.jisel.ir.PointerType;
import dev.jisel.ir.SpecialType;
import dev.jisel.ir.Value;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks a call that a builder is given whole, by the rules that the readers apply piece by piece. */
public final class CallRules {
    private static final int NOWHERE = InputError.NO_POSITION;

    private CallRules() {}

    /** The operands are the arguments, and then those of the bundles. */
    public static void check(ModuleDraft module, Kind kind, Instruction.Call call, Value callee, List<Value> operands) {
        FunctionType type = WellFormed.type(call.type());
        String intrinsic = intrinsic(callee);
        TypeRules.require(callee.type() instanceof PointerType, kind, "a pointer to call", callee.type(), NOWHERE);
        InstructionRules.checkCallee(kind, callee, NOWHERE);
        if (kind != Kind.CALL && call.tail() != Instruction.Tail.NONE) {
            throw new InputError("only a call can be marked " + ValuePrinter.lowerCase(call.tail()));
        }
        int count = operands.size();
        List<Instruction.Bundle> earlier = new ArrayList<>();
        for (Instruction.Bundle bundle : call.bundles()) {
            InstructionRules.checkBundle(
                    bundle.tag(), earlier, callee instanceof InlineAsm ? "asm" : intrinsic, NOWHERE);
            earlier.add(bundle);
            count -= bundle.size();
            if (bundle.size() < 0 || count < 0) {
                throw new InputError("the call has fewer operands than its bundles take");
            }
        }
        List<Value> arguments = operands.subList(0, count);
        if (operands.stream().anyMatch(BasicBlock.class::isInstance)) {
            throw new InputError("a block cannot be an argument; take its address");
        }
        InstructionRules.checkArguments(type, arguments, intrinsic != null, NOWHERE);
        if (intrinsic != null) {
            InstructionRules.intrinsic((Function) callee, type, NOWHERE);
            IntrinsicSignatures.check(intrinsic, type, arguments, NOWHERE);
        }
        if (type.result() != SpecialType.VOID) {
            module.requireValue(type.result());
        }
        CallAttributes attributes = call.attributes();
        TypeShapes shapes = module.scope.shapes();
        module.checkAttributes(attributes, count);
        AttributeRules.check(attributes.result(), type.result(), true, shapes, NOWHERE);
        for (int i = 0; i < count; i++) {
            AttributeRules.check(attributes.parameter(i), arguments.get(i).type(), false, shapes, NOWHERE);
        }
        AttributeRules.checkSignature(attributes, type, NOWHERE);
    }

    private static @Nullable String intrinsic(Value callee) {
        return callee instanceof Function function && function.name().startsWith("llvm.") ? function.name() : null;
    }

    /** Whether an operand of a call is one that only a call can have. */
    static boolean isNoValue(Value[] operands, int index) {
        boolean intrinsic = intrinsic(operands[0]) != null;
        return index == 0
                ? intrinsic || operands[0] instanceof InlineAsm
                : intrinsic && operands[index] instanceof Metadata;
    }
}
