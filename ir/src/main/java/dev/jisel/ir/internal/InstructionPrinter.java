package dev.jisel.ir.internal;

import dev.jisel.ir.ArrayType;
import dev.jisel.ir.AtomicOrdering;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.Instruction.Access;
import dev.jisel.ir.Instruction.Kind;
import dev.jisel.ir.PointerType;
import dev.jisel.ir.SpecialType;
import dev.jisel.ir.Value;
import java.util.StringJoiner;

/** Spells instructions. */
public final class InstructionPrinter {
    private final ValuePrinter values;
    private final PointerType codePointer;

    public InstructionPrinter() {
        this(new ValuePrinter(), PointerType.PTR);
    }

    InstructionPrinter(ValuePrinter values, PointerType codePointer) {
        this.values = values;
        this.codePointer = codePointer;
    }

    public String print(Instruction instruction) {
        StringBuilder text = new StringBuilder();
        if (instruction.type() != SpecialType.VOID) {
            text.append(values.value(instruction)).append(" = ");
        }
        if (instruction.detail() instanceof Instruction.Call call && call.tail() != Instruction.Tail.NONE) {
            text.append(ValuePrinter.lowerCase(call.tail())).append(' ');
        }
        text.append(ValuePrinter.opcode(instruction)).append(operands(instruction));
        if (instruction.detail() instanceof Instruction.Path path) {
            path.indices().forEach(index -> text.append(", ").append(index));
        } else if (instruction.detail() instanceof Instruction.Weights weights) {
            text.append(", !prof !{!\"branch_weights\"");
            weights.weights().forEach(weight -> text.append(", i32 ").append(weight));
            text.append('}');
        }
        return text.toString();
    }

    private String operands(Instruction instruction) {
        Kind kind = instruction.kind();
        if (TypeRules.isBinary(kind) || kind == Kind.ICMP || kind == Kind.FCMP) {
            return " " + typed(instruction, 0) + ", " + values.value(instruction.operand(1));
        }
        return switch (kind) {
            case UNREACHABLE -> "";
            case RET -> instruction.operandCount() == 0 ? " void" : " " + typed(instruction, 0);
            case SWITCH -> switchOn(instruction);
            case INDIRECTBR -> " " + typed(instruction, 0) + "," + destinations(instruction, 1);
            case CALL, INVOKE, CALLBR -> call(instruction);
            case PHI -> phi(instruction);
            case ALLOCA -> alloca(instruction);
            case LOAD, STORE -> access(instruction);
            case FENCE, CMPXCHG, ATOMICRMW -> atomic(instruction);
            case VA_ARG -> " " + typed(instruction, 0) + ", " + values.type(instruction.type());
            case LANDINGPAD -> landingPad(instruction);
            default -> " " + values.typedOperands(instruction);
        };
    }

    private String typed(Instruction instruction, int operand) {
        return values.typed(instruction.operand(operand));
    }

    private String switchOn(Instruction instruction) {
        StringJoiner text =
                new StringJoiner(" ", " " + typed(instruction, 0) + ", " + typed(instruction, 1) + " [", "]");
        for (int i = 2; i < instruction.operandCount(); i += 2) {
            text.add(typed(instruction, i) + ", " + typed(instruction, i + 1));
        }
        return text.toString();
    }

    private String destinations(Instruction instruction, int first) {
        StringJoiner text = new StringJoiner(", ", " [", "]");
        for (int i = first; i < instruction.operandCount(); i++) {
            text.add(typed(instruction, i));
        }
        return text.toString();
    }

    private String phi(Instruction phi) {
        StringJoiner text = new StringJoiner(",", " " + values.type(phi.type()), "");
        for (int i = 0; i < phi.operandCount(); i += 2) {
            text.add(" [ " + values.value(phi.operand(i)) + ", " + values.value(phi.operand(i + 1)) + " ]");
        }
        return text.toString();
    }

    private String call(Instruction instruction) {
        Instruction.Call call = instruction.detail(Instruction.Call.class);
        Value callee = instruction.operand(0);
        int end = 1 + instruction.argumentCount();
        StringJoiner arguments = new StringJoiner(", ", "(", ")");
        for (int i = 1; i < end; i++) {
            Value argument = instruction.operand(i);
            arguments.add(values.type(argument.type())
                    + values.attributes(call.attributes().parameter(i - 1)) + " " + values.value(argument));
        }
        if (call.tail() == Instruction.Tail.MUSTTAIL && call.type().variadic()) {
            arguments.add("...");
        }
        StringJoiner bundles = new StringJoiner(", ", " [ ", " ]").setEmptyValue("");
        for (Instruction.Bundle bundle : call.bundles()) {
            StringJoiner operands = new StringJoiner(", ", "\"" + bundle.tag() + "\"(", ")");
            for (int i = 0; i < bundle.size(); i++) {
                operands.add(typed(instruction, end++));
            }
            bundles.add(operands.toString());
        }
        return values.beforeResult(call.attributes()) + ValuePrinter.addressSpace(callee.type(), codePointer) + " "
                + values.type(call.type().variadic() ? call.type() : call.type().result()) + " " + values.value(callee)
                + arguments
                + values.attributes(call.attributes().function())
                + bundles
                + (instruction.kind() == Kind.CALL ? "" : " to " + typed(instruction, end))
                + (instruction.kind() == Kind.INVOKE ? " unwind " + typed(instruction, end + 1) : "")
                + (instruction.kind() == Kind.CALLBR ? destinations(instruction, end + 1) : "");
    }

    private String alloca(Instruction instruction) {
        Instruction.Allocation allocation = instruction.detail(Instruction.Allocation.class);
        String count = typed(instruction, 0);
        String space = ValuePrinter.addressSpace(instruction.type(), PointerType.PTR);
        return " " + values.type(allocation.type()) + (count.equals("i32 1") ? "" : ", " + count)
                + alignment(allocation.alignment()) + (space.isEmpty() ? "" : "," + space);
    }

    private String access(Instruction instruction) {
        Access access = instruction.detail(Access.class);
        return (access.ordering() == AtomicOrdering.NOT_ATOMIC ? "" : " atomic")
                + (access.isVolatile() ? " volatile " : " ")
                + (instruction.kind() == Kind.LOAD ? values.type(instruction.type()) + ", " : "")
                + values.typedOperands(instruction)
                + ordering(access.ordering())
                + alignment(access.alignment());
    }

    private String atomic(Instruction instruction) {
        Instruction.Atomic atomic = instruction.detail(Instruction.Atomic.class);
        return (atomic.access().isVolatile() ? " volatile" : "")
                + (atomic.operation().isEmpty() ? "" : " " + atomic.operation())
                + (instruction.kind() == Kind.FENCE ? "" : " " + values.typedOperands(instruction))
                + (atomic.singleThread() ? " syncscope(\"singlethread\")" : "")
                + ordering(atomic.access().ordering())
                + ordering(atomic.failureOrdering())
                + alignment(atomic.access().alignment());
    }

    private String landingPad(Instruction pad) {
        StringBuilder text = new StringBuilder(" ").append(values.type(pad.type()));
        text.append(pad.detail(Instruction.Landing.class).cleanup() ? " cleanup" : "");
        for (int i = 0; i < pad.operandCount(); i++) {
            text.append(pad.operand(i).type() instanceof ArrayType ? " filter " : " catch ")
                    .append(typed(pad, i));
        }
        return text.toString();
    }

    private static String ordering(AtomicOrdering ordering) {
        return ordering == AtomicOrdering.NOT_ATOMIC ? "" : " " + ValuePrinter.lowerCase(ordering);
    }

    private static String alignment(long alignment) {
        return alignment == 0 ? "" : ", align " + alignment;
    }
}
