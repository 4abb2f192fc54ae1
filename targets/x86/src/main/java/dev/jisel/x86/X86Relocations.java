package dev.jisel.x86;

import dev.jisel.ir.InputError;
import dev.jisel.mir.SymbolRef;

/** The psABI's relocation types, by the place of a symbol and its modifier. */
final class X86Relocations {
    static final int R_X86_64_PC32 = 2;
    static final int R_X86_64_PLT32 = 4;
    static final int R_X86_64_TLSGD = 19;
    static final int R_X86_64_GOTPCRELX = 41;

    static final int R_X86_64_64 = 1;
    static final int R_X86_64_GOTPCREL = 9;
    static final int R_X86_64_32 = 10;
    static final int R_X86_64_32S = 11;
    private static final int R_X86_64_16 = 12;
    private static final int R_X86_64_8 = 14;
    private static final int R_X86_64_PC8 = 15;
    private static final int R_X86_64_DTPOFF64 = 17;
    private static final int R_X86_64_TPOFF64 = 18;
    private static final int R_X86_64_TLSLD = 20;
    private static final int R_X86_64_DTPOFF32 = 21;
    private static final int R_X86_64_GOTTPOFF = 22;
    private static final int R_X86_64_TPOFF32 = 23;
    static final int R_X86_64_PC64 = 24;
    private static final int R_X86_64_GOTOFF64 = 25;
    private static final int R_X86_64_SIZE32 = 32;
    private static final int R_X86_64_SIZE64 = 33;
    static final int R_X86_64_REX_GOTPCRELX = 42;

    private X86Relocations() {}

    /** For an address that is relative to {@code rip}. */
    static int relative(SymbolRef target, X86Row.Code code, boolean hasRex) {
        return switch (target.modifier()) {
            case "" -> R_X86_64_PC32;
            case "PLT" -> R_X86_64_PLT32;
            case "GOTTPOFF" -> R_X86_64_GOTTPOFF;
            case "TLSGD" -> R_X86_64_TLSGD;
            case "TLSLD" -> R_X86_64_TLSLD;
            case "GOTPCREL" ->
                target.offset() != 0 || !isRelaxable(code)
                        ? R_X86_64_GOTPCREL
                        : hasRex ? R_X86_64_REX_GOTPCRELX : R_X86_64_GOTPCRELX;
            default -> throw unsupported(target);
        };
    }

    /** The linker may replace the load from the table in a move or a lea, a test, a call, a jump and the eight arithmetic operations. */
    private static boolean isRelaxable(X86Row.Code code) {
        int opcode = code.opcode();
        return code.prefix() != 0x66
                && (opcode == 0x8B
                        || opcode == 0x8D
                        || opcode == 0x85
                        || (opcode & ~0x38) == 3
                        || (opcode == 0xFF && (code.digit() == 2 || code.digit() == 4)));
    }

    static int branch(SymbolRef target, int bytes) {
        if (!target.modifier().isEmpty() && (bytes == 1 || !target.modifier().equals("PLT"))) {
            throw unsupported(target);
        }
        return bytes == 1
                ? R_X86_64_PC8
                : target.offset() == 0 || !target.modifier().isEmpty() ? R_X86_64_PLT32 : R_X86_64_PC32;
    }

    /** For an immediate or a displacement, which the processor may extend to 64 bits with its sign. */
    static int absolute(SymbolRef target, int bytes, boolean extended) {
        int type = !target.modifier().isEmpty()
                ? modified(target.modifier(), bytes)
                : switch (bytes) {
                    case 1 -> R_X86_64_8;
                    case 2 -> R_X86_64_16;
                    case 4 -> extended ? R_X86_64_32S : R_X86_64_32;
                    default -> R_X86_64_64;
                };
        if (type == 0) {
            throw unsupported(target);
        }
        return type;
    }

    /** 0 if there is none. */
    static int modified(String modifier, int bytes) {
        return switch (modifier + "/" + bytes) {
            case "TPOFF/4" -> R_X86_64_TPOFF32;
            case "TPOFF/8" -> R_X86_64_TPOFF64;
            case "DTPOFF/4" -> R_X86_64_DTPOFF32;
            case "DTPOFF/8" -> R_X86_64_DTPOFF64;
            case "SIZE/4" -> R_X86_64_SIZE32;
            case "SIZE/8" -> R_X86_64_SIZE64;
            case "GOTOFF/8" -> R_X86_64_GOTOFF64;
            default -> 0;
        };
    }

    private static InputError unsupported(SymbolRef target) {
        return new InputError("the modifier '" + target.modifier() + "' is not supported in this place");
    }
}
