package dev.jisel.codegen.internal;

import dev.jisel.codegen.spi.Target;
import org.jspecify.annotations.Nullable;

/** What a target adds so that its objects can be loaded into the running process. Its pointers have 64 bits. */
public interface InProcess {
    /** A service, of each target that has this. */
    interface Provider {
        Target target();

        InProcess inProcess();
    }

    /** The room for the code of {@link #jump}. */
    int JUMP_BYTES = 8;

    /** What a relocation wants of its symbol. */
    enum Need {
        ADDRESS,
        /** The address, or that of code that jumps there. */
        CALL,
        /** The address of a word that holds the address. */
        SLOT,
        /** The address of two words for {@code __tls_get_addr}. */
        THREAD_SLOT
    }

    /** The field that a relocation fills: a little-endian number, which may count from the field's own place. */
    record Field(Need need, int bytes, boolean relative, boolean signed) {}

    /** Null for a type of relocation that cannot be loaded. */
    @Nullable
    Field field(int type);

    /** The code at {@code place} for a jump to the address in {@code slot}. It changes no register. */
    byte[] jump(long place, long slot);

    /** One instruction at {@code place} that calls {@code target}, of the same size for any two that are near. */
    byte[] call(long place, long target);

    /** The code of a function that only returns. */
    byte[] emptyFunction();

    /**
     * The assembly of a function that changes no register and no flag. It saves the registers of its caller, hands their
     * address to the C function {@code observer}, and loads them back.
     */
    String stopRoutine(String name, String observer);

    /** Where that routine saves a register, by its DWARF number. */
    int savedAt(int register);

    /** The DWARF numbers of the registers with a role. That of the return address is where the routine saves it. */
    record Roles(int stackPointer, int framePointer, int returnAddress, int integerResult, int floatResult) {}

    Roles roles();

    /** Where things are above the stack pointer of a function whose frame has a fixed size. */
    record Above(long framePointer, long returnAddress, long callersStack) {}

    Above above(long frameSize);
}
