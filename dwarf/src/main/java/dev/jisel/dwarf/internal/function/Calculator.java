package dev.jisel.dwarf.internal.function;

import static dev.jisel.ir.internal.debug.Operations.AND;
import static dev.jisel.ir.internal.debug.Operations.ARGUMENT;
import static dev.jisel.ir.internal.debug.Operations.BREG0;
import static dev.jisel.ir.internal.debug.Operations.BREGX;
import static dev.jisel.ir.internal.debug.Operations.CONSTS;
import static dev.jisel.ir.internal.debug.Operations.CONSTU;
import static dev.jisel.ir.internal.debug.Operations.CONVERT;
import static dev.jisel.ir.internal.debug.Operations.DEREF;
import static dev.jisel.ir.internal.debug.Operations.DEREF_SIZE;
import static dev.jisel.ir.internal.debug.Operations.DIV;
import static dev.jisel.ir.internal.debug.Operations.DUP;
import static dev.jisel.ir.internal.debug.Operations.EQ;
import static dev.jisel.ir.internal.debug.Operations.FBREG;
import static dev.jisel.ir.internal.debug.Operations.LIT0;
import static dev.jisel.ir.internal.debug.Operations.MINUS;
import static dev.jisel.ir.internal.debug.Operations.MUL;
import static dev.jisel.ir.internal.debug.Operations.NE;
import static dev.jisel.ir.internal.debug.Operations.NEG;
import static dev.jisel.ir.internal.debug.Operations.NOT;
import static dev.jisel.ir.internal.debug.Operations.OR;
import static dev.jisel.ir.internal.debug.Operations.PLUS;
import static dev.jisel.ir.internal.debug.Operations.PLUS_UCONST;
import static dev.jisel.ir.internal.debug.Operations.REG0;
import static dev.jisel.ir.internal.debug.Operations.SHL;
import static dev.jisel.ir.internal.debug.Operations.SHR;
import static dev.jisel.ir.internal.debug.Operations.SHRA;
import static dev.jisel.ir.internal.debug.Operations.SIGNED_BITS;
import static dev.jisel.ir.internal.debug.Operations.SWAP;
import static dev.jisel.ir.internal.debug.Operations.TAG_OFFSET;
import static dev.jisel.ir.internal.debug.Operations.UNSIGNED_BITS;
import static dev.jisel.ir.internal.debug.Operations.XOR;
import static dev.jisel.ir.internal.debug.Operations.length;
import static dev.jisel.ir.internal.debug.Operations.namesArguments;

import dev.jisel.codegen.spi.CodeBuffer;
import dev.jisel.ir.Constant;
import dev.jisel.ir.DataLayout;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.LocalValue;
import dev.jisel.ir.Value;
import dev.jisel.ir.VectorType;
import dev.jisel.ir.internal.IntList;
import dev.jisel.ir.internal.debug.Recomputation;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.StackObject;
import dev.jisel.mir.internal.debug.MachineDebugInfo;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes the part of an expression that computes a number on DWARF's stack. That stack has one width, and IR has many.
 * So each entry is known to be right in its lowest bits only, and is extended where an operation reads the others.
 */
final class Calculator {
    private static final int SIGNED = 0x05;
    private static final int SIGNED_CHAR = 0x06;

    /** The width of a literal of an expression, which takes on that of the other operand. */
    private static final int ANY = Integer.MAX_VALUE;

    private final Moment moment;
    private final DataLayout layout;
    private final int stackBits;
    private final PhysReg frameBase;
    private final IntList widths = new IntList();
    private CodeBuffer out = new CodeBuffer();

    Calculator(Moment moment, DataLayout layout, int stackBits, PhysReg frameBase) {
        this.moment = moment;
        this.layout = layout;
        this.stackBits = stackBits;
        this.frameBase = frameBase;
    }

    /** What leaves the result of a meaning, plus a number, on the stack, right in so many bits; null if there is no way. */
    @Nullable
    CodeBuffer compute(Meaning meaning, long added, long bits, boolean signed) {
        out = new CodeBuffer();
        widths.size = 0;
        long[] operations = meaning.operations();
        List<Value> operands = meaning.operands();
        if (bits > stackBits
                || (!operands.isEmpty()
                        && !namesArguments(operations)
                        && !push(operands.get(0), Recomputation.MOST_STEPS))
                || !run(operations, operands)
                || widths.size == 0) {
            return null;
        }
        add(added);
        extend((int) bits, signed);
        return out;
    }

    private boolean run(long[] operations, List<Value> operands) {
        boolean signed = false;
        for (int i = 0; i < operations.length; i += length(operations[i])) {
            int operation = (int) operations[i];
            long first = length(operation) > 1 ? operations[i + 1] : 0;
            if (operation == ARGUMENT) {
                if (first < 0
                        || first >= operands.size()
                        || !push(operands.get((int) first), Recomputation.MOST_STEPS)) {
                    return false;
                }
            } else if (operation == CONSTU || operation == CONSTS || (operation >= LIT0 && operation < REG0)) {
                constant(operation < LIT0 ? first : operation - LIT0, ANY);
            } else if (widths.size == 0) {
                return false;
            } else if (operation == CONVERT) {
                if (!resize(first, signed)) {
                    return false;
                }
                signed = operations[i + 2] == SIGNED || operations[i + 2] == SIGNED_CHAR;
            } else if (operation == SIGNED_BITS || operation == UNSIGNED_BITS) {
                constant(first, ANY);
                if (!binary(SHR) || !resize(operations[i + 2], false) || !resize(stackBits, operation == SIGNED_BITS)) {
                    return false;
                }
            } else if (!apply(operation, first)) {
                return false;
            }
        }
        return true;
    }

    /** Ordered comparisons and remainders are not among these, since LLVM writes them alike for both signs. */
    private boolean apply(int operation, long operand) {
        switch (operation) {
            case PLUS_UCONST -> add(operand);
            case NOT, NEG -> out.put(operation);
            case TAG_OFFSET -> {}
            case DUP -> {
                out.put(DUP);
                widths.add(width());
            }
            case DEREF, DEREF_SIZE -> {
                long bytes = operation == DEREF ? layout.pointerBits(0) / Byte.SIZE : operand;
                extend(stackBits, false);
                widths.size--;
                return bytes > 0 && load(bytes * Byte.SIZE);
            }
            default -> {
                return binary(operation);
            }
        }
        return true;
    }

    private boolean binary(int operation) {
        if (widths.size < 2) {
            return false;
        }
        int width = Math.min(widths.get(widths.size - 2), width());
        switch (operation) {
            case PLUS, MINUS, MUL, AND, OR, XOR -> {}
            case SHL -> extend(stackBits, false);
            case SHR, SHRA, DIV, EQ, NE -> {
                boolean signed = operation == SHRA || operation == DIV;
                setWidth(operation == EQ || operation == NE ? width : width());
                extend(stackBits, signed);
                if (width < stackBits) {
                    out.put(SWAP);
                    setWidth(width);
                    extend(stackBits, signed);
                    out.put(SWAP);
                }
            }
            default -> {
                return false;
            }
        }
        out.put(operation);
        widths.size--;
        setWidth(operation == EQ || operation == NE ? ANY : width);
        return true;
    }

    private int width() {
        return widths.get(widths.size - 1);
    }

    private void setWidth(int width) {
        widths.items[widths.size - 1] = width;
    }

    private boolean resize(long bits, boolean signed) {
        if (bits <= 0 || bits > stackBits) {
            return false;
        }
        extend((int) bits, signed);
        setWidth((int) bits);
        return true;
    }

    /** Makes the top of the stack right in at least so many bits. */
    private void extend(int bits, boolean signed) {
        int width = width();
        if (width >= bits) {
            return;
        }
        literal(signed ? stackBits - width : (1L << width) - 1, out);
        out.put(signed ? SHL : AND);
        if (signed) {
            literal(stackBits - (long) width, out);
            out.put(SHRA);
        }
        setWidth(stackBits);
    }

    private void add(long number) {
        if (number > 0) {
            out.put(PLUS_UCONST);
            out.putUnsigned(number);
        } else if (number < 0) {
            literal(number, out);
            out.put(PLUS);
        }
    }

    private void constant(long value, int width) {
        literal(value, out);
        widths.add(width);
    }

    static void literal(long value, CodeBuffer out) {
        if (value >= 0 && value < 32) {
            out.put(LIT0 + (int) value);
        } else if (value >= 0) {
            out.put(CONSTU);
            out.putUnsigned(value);
        } else {
            out.put(CONSTS);
            out.putSigned(value);
        }
    }

    /** Replaces an address, whose width has been taken off, by what lies there. */
    private boolean load(long bits) {
        out.put(DEREF_SIZE);
        out.put((int) (bits + 7) / Byte.SIZE);
        widths.add((int) bits);
        return bits <= stackBits;
    }

    /** Writes what pushes an address in a stack object. */
    void address(StackObject object, long added, CodeBuffer to) {
        MachineDebugInfo.Address address = moment.address(object);
        if (address.base() == frameBase) {
            to.put(FBREG);
        } else {
            register(BREG0, BREGX, address.base(), to);
        }
        to.putSigned(address.offset() + added);
    }

    static void register(int compact, int extended, PhysReg register, CodeBuffer to) {
        int number = register.dwarfNumber();
        to.put(number < 32 ? compact + number : extended);
        if (number >= 32) {
            to.putUnsigned(number);
        }
    }

    private boolean push(Value value, int steps) {
        long bits = value.type() instanceof VectorType || value.type().isAggregate() ? 0 : layout.bits(value.type());
        if (bits == 0 || bits > stackBits) {
            return false;
        }
        if (value instanceof Constant.Int || value instanceof Constant.Zero) {
            constant(value instanceof Constant.Int number ? number.value() : 0, (int) bits);
            return true;
        }
        if (!(value instanceof LocalValue local)) {
            return false;
        }
        List<Moment.Found> parts = Locator.cover(moment.find(local));
        if (Locator.gapless(parts) >= bits) {
            join(parts, (int) bits);
            return true;
        }
        return steps > 0
                && value instanceof Instruction instruction
                && Recomputation.isPossible(instruction)
                && push(instruction.operand(0), steps - 1)
                && recompute(instruction, (int) bits, steps - 1);
    }

    private void join(List<Moment.Found> parts, int bits) {
        for (Moment.Found found : parts) {
            if (found.source() instanceof PhysReg register) {
                register(BREG0, BREGX, register, out);
                out.put(0);
            } else if (found.source() instanceof StackObject object) {
                address(object, 0, out);
            } else {
                literal(((MachineOperand.Imm) found.source()).value(), out);
            }
            if (found.held() && found.source() instanceof StackObject) {
                load(found.part().bits());
            } else {
                widths.add(found.part().bits());
            }
            extend(bits - found.part().offset(), false);
            if (found.part().offset() > 0) {
                literal(found.part().offset(), out);
                out.put(SHL);
                out.put(OR);
                widths.size--;
            }
        }
        setWidth(bits);
    }

    /** Goes on from an instruction's first operand to its result. */
    private boolean recompute(Instruction instruction, int bits, int steps) {
        if (instruction.kind() == Instruction.Kind.GETELEMENTPTR) {
            Strides strides = new Strides(instruction, layout);
            for (int i = 0; i < strides.indices.size(); i++) {
                if (!push(strides.indices.get(i), steps) || !resize(bits, true)) {
                    return false;
                }
                if (strides.strides.get(i) != 1) {
                    constant(strides.strides.get(i), ANY);
                    binary(MUL);
                }
                binary(PLUS);
            }
            add(strides.constant);
            return true;
        }
        if (instruction.operandCount() == 1) {
            return resize(bits, instruction.kind() == Instruction.Kind.SEXT);
        }
        return push(instruction.operand(1), steps)
                && binary(
                        switch (instruction.kind()) {
                            case ADD -> PLUS;
                            case SUB -> MINUS;
                            case MUL -> MUL;
                            case SHL -> SHL;
                            case LSHR -> SHR;
                            case ASHR -> SHRA;
                            case AND -> AND;
                            case OR -> OR;
                            case XOR -> XOR;
                            default -> throw new IllegalStateException(instruction.kind() + " cannot be recomputed");
                        });
    }
}
