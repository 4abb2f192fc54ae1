package dev.jisel.ir.internal;

import dev.jisel.ir.ArrayType;
import dev.jisel.ir.Attributes;
import dev.jisel.ir.BasicBlock;
import dev.jisel.ir.CallAttributes;
import dev.jisel.ir.Constant;
import dev.jisel.ir.FunctionType;
import dev.jisel.ir.GlobalValue;
import dev.jisel.ir.InlineAsm;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.LocalValue;
import dev.jisel.ir.Metadata;
import dev.jisel.ir.Names;
import dev.jisel.ir.PointerType;
import dev.jisel.ir.SpecialType;
import dev.jisel.ir.StructType;
import dev.jisel.ir.Type;
import dev.jisel.ir.Value;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;

/** Spells types, values and attributes, and remembers what the text refers to. */
final class ValuePrinter {
    /** The named structs met so far, in order. */
    final List<StructType> structs = new ArrayList<>();
    /** Whether the text refers to {@code !0}, which stands for any metadata node. */
    boolean usesNode;
    /** What comes before the id in the name of a local value. */
    String localPrefix = "v";

    private final Set<StructType> known = new HashSet<>();

    static String lowerCase(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    String type(Type type) {
        note(type);
        return type.toString();
    }

    private void note(Type type) {
        if (type instanceof StructType struct) {
            if (struct.name() == null) {
                struct.members().forEach(this::note);
            } else if (known.add(struct)) {
                structs.add(struct);
            }
        } else if (type instanceof ArrayType array) {
            note(array.element());
        } else if (type instanceof FunctionType function) {
            note(function.result());
            function.parameters().forEach(this::note);
        }
    }

    String typed(Value value) {
        return type(value.type()) + " " + value(value);
    }

    String value(Value value) {
        if (value instanceof LocalValue local) {
            return "%" + localPrefix + local.id();
        }
        if (value instanceof BasicBlock block) {
            return "%" + Names.quoted(block.name());
        }
        if (value instanceof InlineAsm asm) {
            return (asm.sideEffects() ? "asm sideeffect " : "asm ") + (asm.alignsStack() ? "alignstack " : "")
                    + (asm.intel() ? "inteldialect " : "") + Names.stringLiteral(asm.template()) + ", "
                    + Names.stringLiteral(asm.constraints());
        }
        if (value instanceof Metadata metadata) {
            String string = metadata.string();
            usesNode |= string == null;
            return string == null
                    ? "!0"
                    : (metadata.inTuple() ? "!{!" : "!")
                            + Names.stringLiteral(string)
                            + (metadata.inTuple() ? "}" : "");
        }
        return constant((Constant) value);
    }

    private String constant(Constant constant) {
        if (constant instanceof GlobalValue global) {
            return "@" + Names.quoted(global.name());
        }
        if (constant instanceof Constant.Int integer) {
            return integer.type().bits() == 1 ? Boolean.toString(integer.value() != 0) : Long.toString(integer.value());
        }
        if (constant instanceof Constant.WideInt wide) {
            return wide.value().toString();
        }
        if (constant instanceof Constant.Real real) {
            return real(real);
        }
        if (constant instanceof Constant.Undefined undefined) {
            return undefined.poison() ? "poison" : "undef";
        }
        if (constant instanceof Constant.Bytes bytes) {
            return "c" + Names.stringLiteral(bytes.bytes());
        }
        if (constant instanceof Constant.Aggregate aggregate) {
            return aggregate(aggregate);
        }
        if (constant instanceof Constant.Expression expression) {
            return expression(expression.operation());
        }
        if (constant instanceof Constant.BlockAddress address) {
            return "blockaddress(" + constant(address.function()) + ", %" + Names.quoted(address.block()) + ")";
        }
        return constant.type() instanceof PointerType
                ? "null"
                : constant.type() == SpecialType.TOKEN ? "none" : "zeroinitializer";
    }

    private static String real(Constant.Real real) {
        HexFormat hex = HexFormat.of().withUpperCase();
        long low = real.bits().longValue();
        long high = real.bits().shiftRight(64).longValue();
        return Literals.prefix(real.type())
                + switch (real.type()) {
                    case HALF, BFLOAT -> hex.toHexDigits((short) low);
                    case FLOAT -> hex.toHexDigits(widen((int) low));
                    case DOUBLE -> hex.toHexDigits(low);
                    case X86_FP80 -> hex.toHexDigits((short) high) + hex.toHexDigits(low);
                    case FP128 -> hex.toHexDigits(low) + hex.toHexDigits(high);
                };
    }

    /** A float is written as the bits of a double. The processor's conversion would make a signalling NaN quiet. */
    private static long widen(int bits) {
        float value = Float.intBitsToFloat(bits);
        return Float.isNaN(value) ? (long) bits << 29 | 0x7FFL << 52 : Double.doubleToRawLongBits(value);
    }

    private String aggregate(Constant.Aggregate aggregate) {
        StringJoiner text;
        if (aggregate.type() instanceof StructType struct) {
            text = struct.isPacked() ? new StringJoiner(", ", "<{ ", " }>") : new StringJoiner(", ", "{ ", " }");
        } else {
            text = aggregate.type() instanceof ArrayType
                    ? new StringJoiner(", ", "[", "]")
                    : new StringJoiner(", ", "<", ">");
        }
        for (Constant element : aggregate.elements()) {
            text.add(typed(element));
        }
        return text.toString();
    }

    private String expression(Instruction operation) {
        return opcode(operation) + " (" + typedOperands(operation) + ")";
    }

    /** The opcode with its flags and predicate. */
    static String opcode(Instruction operation) {
        StringBuilder text = new StringBuilder(operation.kind().toString());
        for (Instruction.Flag flag : Instruction.Flag.values()) {
            if (operation.has(flag)) {
                text.append(' ').append(lowerCase(flag));
            }
        }
        if (operation.detail() instanceof Instruction.Comparison comparison) {
            text.append(' ').append(comparison.condition());
        }
        return text.toString();
    }

    /** All operands with their types, and the other type that a cast or a {@code getelementptr} names. */
    String typedOperands(Instruction operation) {
        StringJoiner text = new StringJoiner(", ");
        if (operation.detail() instanceof Instruction.Indexing indexing) {
            text.add(type(indexing.sourceType()));
        }
        for (int i = 0; i < operation.operandCount(); i++) {
            text.add(typed(operation.operand(i)));
        }
        return text + (TypeRules.isCast(operation.kind()) ? " to " + type(operation.type()) : "");
    }

    /** Each attribute with a space before it. */
    String attributes(Attributes attributes) {
        StringBuilder text = new StringBuilder();
        Type pointee = attributes.pointeeType();
        boolean typed = false;
        for (Attributes.Flag flag : Attributes.Flag.values()) {
            if (attributes.has(flag) && flag != Attributes.Flag.UWTABLE_SYNC) {
                // LLVM accepts optnone only together with noinline, which the model drops.
                text.append(flag == Attributes.Flag.OPTNONE ? " noinline " : " ")
                        .append(lowerCase(flag))
                        .append(
                                flag == Attributes.Flag.UWTABLE && attributes.has(Attributes.Flag.UWTABLE_SYNC)
                                        ? "(sync)"
                                        : "");
                if (pointee != null && AttributeNames.isTyped(flag)) {
                    text.append('(').append(type(pointee)).append(')');
                    typed = true;
                }
            }
        }
        if (pointee != null && !typed) {
            text.append(" elementtype(").append(type(pointee)).append(')');
        }
        if (attributes.alignment() != 0) {
            text.append(" align ").append(attributes.alignment());
        }
        if (attributes.stackAlignment() != 0) {
            text.append(" alignstack(").append(attributes.stackAlignment()).append(')');
        }
        Map<String, String> strings = new TreeMap<>(attributes.strings());
        strings.remove("alloc-variant-zeroed"); // LLVM accepts it only together with allockind, which the model drops.
        strings.forEach((key, value) -> text.append(' ')
                .append(Names.stringLiteral(key))
                .append(value.isEmpty() ? "" : "=" + Names.stringLiteral(value)));
        return text.toString();
    }

    /** The convention and the attributes of the result, each with a space before it. */
    String beforeResult(CallAttributes attributes) {
        return (attributes.convention().equals("ccc") ? "" : " " + attributes.convention())
                + attributes(attributes.result());
    }

    static String addressSpace(Type pointer, PointerType implied) {
        return pointer.equals(implied) ? "" : " addrspace(" + ((PointerType) pointer).addressSpace() + ")";
    }
}
