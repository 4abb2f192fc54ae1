package dev.jisel.x86;

import static dev.jisel.mir.InstrDesc.Trait.*;
import static dev.jisel.x86.X86Row.*;

import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.OperandInfo;
import dev.jisel.x86.X86Instructions.Sized;
import dev.jisel.x86.X86Row.Field;
import dev.jisel.x86.X86Row.Role;
import java.util.Set;

/** The instructions for atomic operations, thread-local storage and the state of the processor. */
final class SystemInstructions {
    static final int FS_PREFIX = 0x64;
    static final int GS_PREFIX = 0x65;
    private static final int LOCK_PREFIX = 0xF0;
    private static final Set<InstrDesc.Trait> ATOMIC = Set.of(LOADS, STORES, SIDE_EFFECTS, WRITES_FLAGS);

    static final Sized XCHG = new Sized(
            8,
            n -> row(
                    "XCHG" + n + "mr",
                    "xchg" + X86Instructions.suffix(n),
                    sized(n, 0x87),
                    ATOMIC,
                    out(Role.HIDDEN, n),
                    MEMORY,
                    exchanged(n)));
    static final Sized XADD = new Sized(
            8,
            n -> row(
                    "LXADD" + n,
                    "lock xadd" + X86Instructions.suffix(n),
                    sized(n, 0x0FC1).after(LOCK_PREFIX),
                    ATOMIC,
                    out(Role.HIDDEN, n),
                    MEMORY,
                    exchanged(n)));
    static final Sized CMPXCHG = new Sized(
            8,
            n -> row(
                    "LCMPXCHG" + n,
                    "lock cmpxchg" + X86Instructions.suffix(n),
                    sized(n, 0x0FB1).after(LOCK_PREFIX),
                    ATOMIC,
                    implicitOut(X86Registers.RAX),
                    MEMORY,
                    in(Role.REG, n),
                    implicitIn(X86Registers.RAX)));
    static final X86Row CMPXCHG16B = row(
            "LCMPXCHG16B",
            "lock cmpxchg16b",
            sized(64, 0x0FC7).digit(1).after(LOCK_PREFIX),
            ATOMIC,
            implicitOut(X86Registers.RAX),
            implicitOut(X86Registers.RDX),
            MEMORY,
            implicitIn(X86Registers.RAX),
            implicitIn(X86Registers.RDX),
            implicitIn(X86Registers.RBX),
            implicitIn(X86Registers.RCX));

    /** A processor with AVX reads all 16 bytes at once. */
    static final X86Row MOVAPS_ATOMIC =
            row("MOVAPSatomic", "movaps", code(0, 0x0F28), Set.of(LOADS, SIDE_EFFECTS), out(Role.REG, 128), MEMORY);

    static final X86Row MFENCE = row("MFENCE", "mfence", code(0x0F, 0xAEF0), Set.of(SIDE_EFFECTS));

    static final X86Row LFENCE = row("LFENCE", "lfence", code(0x0F, 0xAEE8), Set.of(SIDE_EFFECTS));
    static final X86Row SFENCE = row("SFENCE", "sfence", code(0x0F, 0xAEF8), Set.of(SIDE_EFFECTS));
    static final X86Row PAUSE = row("PAUSE", "pause", code(0xF3, 0x90), Set.of(SIDE_EFFECTS));
    static final X86Row EMMS = row("EMMS", "emms", code(0, 0x0F77), Set.of(SIDE_EFFECTS));
    static final X86Row RDTSC = row(
            "RDTSC",
            "rdtsc",
            code(0, 0x0F31),
            Set.of(SIDE_EFFECTS),
            implicitOut(X86Registers.RAX),
            implicitOut(X86Registers.RDX));
    static final X86Row CLFLUSH = row("CLFLUSH", "clflush", code(0, 0x0FAE).digit(7), Set.of(SIDE_EFFECTS), MEMORY);
    static final X86Row LDMXCSR = row("LDMXCSR", "ldmxcsr", code(0, 0x0FAE).digit(2), Set.of(SIDE_EFFECTS), MEMORY);
    static final X86Row STMXCSR = row("STMXCSR", "stmxcsr", code(0, 0x0FAE).digit(3), Set.of(SIDE_EFFECTS), MEMORY);
    static final X86Row MASKMOVDQU = row(
            "MASKMOVDQU",
            "maskmovdqu",
            code(0x66, 0x0FF7),
            Set.of(SIDE_EFFECTS),
            in(Role.REG, 128),
            in(Role.RM, 128),
            implicitIn(X86Registers.RDI));

    /** Loads from the thread's own block. */
    static final X86Row MOV64FS =
            row("MOV64fs", "movq", sized(64, 0x8B).after(FS_PREFIX), Set.of(LOADS), out(Role.REG, 64), MEMORY);

    /** The same for a kernel, which keeps the processor's block behind {@code gs}. */
    static final X86Row MOV64GS =
            row("MOV64gs", "movq", sized(64, 0x8B).after(GS_PREFIX), Set.of(LOADS), out(Role.REG, 64), MEMORY);

    /** Makes the call or the jump that follows as long as the indirect one that a kernel may patch in. */
    static final X86Row CS_PREFIX = row("CS_PREFIX", "cs", code(0, 0x2E), Set.of(SIDE_EFFECTS));

    /** An indirect jump within a function, by a thunk that takes the destination in {@code r11}. */
    static final X86Row JMP_THUNK = row(
            "JMP64thunk",
            "jmp",
            code(0, 0xE9),
            Set.of(InstrDesc.Trait.TERMINATOR, InstrDesc.Trait.BARRIER),
            new Field(Role.DESTINATION, 32, OperandInfo.of(OperandInfo.Kind.SYMBOL)),
            implicitIn(X86Registers.R11));

    /** The call of {@code __tls_get_addr}, padded as linkers expect it. */
    static final X86Row TLS_ADDRESS = row(
            "TLS_ADDR64",
            "",
            code(0, 0),
            Set.of(CALL, SIDE_EFFECTS, WRITES_FLAGS, VARIADIC_DEFS),
            new Field(Role.HIDDEN, 0, OperandInfo.of(OperandInfo.Kind.SYMBOL)));

    private SystemInstructions() {}

    private static Field exchanged(int bits) {
        return new Field(Role.REG, bits, TIED.info());
    }
}
