package dev.jisel.testkit.abi;

import dev.jisel.calllowering.Location;
import dev.jisel.codegen.spi.Toolchain.Shim;
import dev.jisel.codegen.spi.Toolchain.Slot;
import dev.jisel.mir.PhysReg;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the driver printed about one run. */
final class Observation {
    /** Some bytes that the shim recorded, and where they are in the driver's arrays. */
    record Cell(String name, String array, int offset, ByteBuffer bytes) {
        int size() {
            return bytes.limit();
        }

        int get(int index) {
            return Byte.toUnsignedInt(bytes.get(index));
        }

        /** The C expression for one of the bytes. */
        String inC(int index) {
            return array + "[" + (offset + index) + "]";
        }

        boolean isStack() {
            return array.equals("abi_stack");
        }
    }

    final byte[] received;
    final List<Cell> arguments;
    final List<Cell> results;
    final List<Cell> preserved;
    final long stackBefore;
    final long stackAfter;
    private final ByteBuffer stack;

    Observation(ByteBuffer in, Call call, Compilers compilers) {
        received = take(in, call.image.length).array();
        arguments = cells(in, compilers.shim.arguments(), "abi_arguments");
        stack = take(in, Shim.STACK_BYTES);
        results = cells(in, compilers.shim.results(), "abi_results");
        preserved = cells(in, compilers.shim.preserved(), "abi_after");
        stackBefore = pointer(in, compilers);
        stackAfter = pointer(in, compilers);
    }

    static int size(Call call, Compilers compilers) {
        Shim shim = compilers.shim;
        return call.image.length
                + Compilers.bytes(shim.arguments())
                + Shim.STACK_BYTES
                + Compilers.bytes(shim.results())
                + Compilers.bytes(shim.preserved())
                + 2 * pointerBytes(compilers);
    }

    static int pointerBytes(Compilers compilers) {
        return compilers.machine.dataLayout().pointerBits(0) / 8;
    }

    /** The stack from an offset on. */
    Cell stack(int offset) {
        return new Cell("stack+" + offset, "abi_stack", offset, stack.slice(offset, Shim.STACK_BYTES - offset));
    }

    /** What was in a location, or null if the shim does not record it. */
    @Nullable
    Cell at(Location location, boolean result) {
        PhysReg register = location.register();
        if (register == null) {
            return location.offset() < Shim.STACK_BYTES ? stack((int) location.offset()) : null;
        }
        return named(result ? results : arguments, register.name());
    }

    static @Nullable Cell named(List<Cell> cells, @Nullable String name) {
        return cells.stream().filter(cell -> cell.name.equals(name)).findFirst().orElse(null);
    }

    private static long pointer(ByteBuffer in, Compilers compilers) {
        return ByteBuffer.wrap(Arrays.copyOf(take(in, pointerBytes(compilers)).array(), 8))
                .order(ByteOrder.LITTLE_ENDIAN)
                .getLong();
    }

    private static List<Cell> cells(ByteBuffer in, List<Slot> slots, String array) {
        int start = in.position();
        List<Cell> cells = new ArrayList<>();
        for (Slot slot : slots) {
            cells.add(new Cell(slot.register(), array, in.position() - start, take(in, slot.bytes())));
        }
        return cells;
    }

    private static ByteBuffer take(ByteBuffer in, int size) {
        byte[] bytes = new byte[size];
        in.get(bytes);
        return ByteBuffer.wrap(bytes);
    }
}
