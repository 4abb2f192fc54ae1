package dev.jisel.ir.internal.debug;

/** The operations of an expression: those of DWARF (version 5, 7.7.1), and from 0x1000 on those that only LLVM knows. */
public final class Operations {
    public static final int ADDR = 0x03;
    public static final int DEREF = 0x06;
    public static final int CONST4U = 0x0c;
    public static final int CONST8U = 0x0e;
    public static final int CONSTU = 0x10;
    public static final int CONSTS = 0x11;
    public static final int DUP = 0x12;
    public static final int SWAP = 0x16;
    public static final int AND = 0x1a;
    public static final int DIV = 0x1b;
    public static final int MINUS = 0x1c;
    public static final int MUL = 0x1e;
    public static final int NEG = 0x1f;
    public static final int NOT = 0x20;
    public static final int OR = 0x21;
    public static final int PLUS = 0x22;
    public static final int PLUS_UCONST = 0x23;
    public static final int SHL = 0x24;
    public static final int SHR = 0x25;
    public static final int SHRA = 0x26;
    public static final int XOR = 0x27;
    public static final int EQ = 0x29;
    public static final int NE = 0x2e;
    public static final int LIT0 = 0x30;
    public static final int REG0 = 0x50;
    public static final int BREG0 = 0x70;
    public static final int REGX = 0x90;
    public static final int FBREG = 0x91;
    public static final int BREGX = 0x92;
    public static final int PIECE = 0x93;
    public static final int DEREF_SIZE = 0x94;
    public static final int FORM_TLS_ADDRESS = 0x9b;
    public static final int BIT_PIECE = 0x9d;
    public static final int IMPLICIT_VALUE = 0x9e;
    public static final int STACK_VALUE = 0x9f;

    /** Ends an expression that describes only some bits of its variable. The operands are their offset and number. */
    public static final int FRAGMENT = 0x1000;

    /** Reads the top of the stack as an integer of some bits and an encoding. The second of a pair converts it. */
    public static final int CONVERT = 0x1001;

    public static final int TAG_OFFSET = 0x1002;
    public static final int ENTRY_VALUE = 0x1003;

    /** Pushes an operand of the record. An expression without one starts with the only operand on the stack. */
    public static final int ARGUMENT = 0x1005;

    public static final int SIGNED_BITS = 0x1006;
    public static final int UNSIGNED_BITS = 0x1007;

    private Operations() {}

    /** How many numbers an operation takes up in an expression. */
    public static int length(long operation) {
        return switch ((int) operation) {
            case FRAGMENT, CONVERT, SIGNED_BITS, UNSIGNED_BITS, BREGX -> 3;
            case CONSTU, CONSTS, PLUS_UCONST, DEREF_SIZE, REGX, TAG_OFFSET, ENTRY_VALUE, ARGUMENT -> 2;
            default -> 1;
        };
    }

    /** The index of the first operation of a kind that has all its operands, or -1. */
    public static int find(long[] operations, int kind) {
        for (int i = 0; i + length(kind) <= operations.length; i += length(operations[i])) {
            if (operations[i] == kind) {
                return i;
            }
        }
        return -1;
    }

    public static boolean namesArguments(long[] operations) {
        return find(operations, ARGUMENT) >= 0;
    }
}
