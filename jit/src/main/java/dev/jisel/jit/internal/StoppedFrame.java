package dev.jisel.jit.internal;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.jisel.codegen.StackMapReader;
import dev.jisel.codegen.internal.InProcess;
import dev.jisel.ir.Type;
import dev.jisel.jit.Frame;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Reads and writes the frame and the saved registers of a function that waits for a handler. */
final class StoppedFrame implements Frame {
    private final InProcess host;
    private final LoadedSite site;
    private final long stack;

    /** The address of the saved registers; 0 in a caller, where a statepoint needs none but the two for the frame. */
    private final long registers;

    /** The frame whose handler runs. */
    private final StoppedFrame innermost;

    private final Thread thread = Thread.currentThread();
    private final List<Object> values;
    private boolean resumed;

    private StoppedFrame(
            InProcess host, LoadedSite site, long stack, long registers, @Nullable StoppedFrame innermost) {
        this.host = host;
        this.site = site;
        this.stack = stack;
        this.registers = registers;
        this.innermost = innermost == null ? this : innermost;
        List<Object> read = new ArrayList<>();
        for (Type type : site.types) {
            read.add(new Boxes(site.layout, bytes(site.record.places().get(site.firstValue() + read.size()), type))
                    .of(type, 0));
        }
        this.values = List.copyOf(read);
    }

    /** What the routine that stops calls. */
    static void stop(InProcess host, long registers) throws Throwable {
        InProcess.Roles roles = host.roles();
        LoadedSite site = Sites.returningTo(Libc.read(registers + host.savedAt(roles.returnAddress())));
        if (site == null) {
            throw new IllegalStateException(Support.STOP + " was called, but not through a statepoint");
        }
        StoppedFrame frame = new StoppedFrame(
                host, site, Libc.read(registers + host.savedAt(roles.stackPointer())), registers, null);
        Carrier result = site.result();
        long bits = 0;
        try {
            Frame.Handler handler = site.handler;
            if (handler == null) {
                throw new IllegalStateException("the site " + frame.id() + " in @" + site.function + " has no handler");
            }
            Object answer = handler.handle(frame);
            bits = result == Carrier.VOID ? 0 : result.bits(answer);
        } finally {
            frame.resumed = true;
            if (result != Carrier.VOID) {
                int register = site.recordsResult
                        ? number(site.record.places().getFirst())
                        : result == Carrier.FLOAT || result == Carrier.DOUBLE
                                ? roles.floatResult()
                                : roles.integerResult();
                Libc.write(registers + host.savedAt(register), bits);
            }
        }
    }

    private static int number(StackMapReader.Place place) {
        return Objects.requireNonNull(place.register()).number();
    }

    /** The address that a Direct or an Indirect location gives. */
    private long address(StackMapReader.Place place) {
        int register = number(place);
        if (registers != 0) {
            return Libc.read(registers + host.savedAt(register)) + place.offset();
        }
        return stack + (register == host.roles().stackPointer() ? 0 : above().framePointer()) + place.offset();
    }

    private InProcess.Above above() {
        if (site.record.frameSize() < 0) {
            throw new IllegalStateException("the frame of @" + site.function + " has no fixed size");
        }
        return host.above(site.record.frameSize());
    }

    /** The value in its layout in memory. */
    private byte[] bytes(StackMapReader.Place place, Type type) {
        int size = (int) site.layout.storeSize(type);
        return switch (place.kind()) {
            case REGISTER -> copy(registers + host.savedAt(number(place)), size);
            case INDIRECT -> copy(address(place), size);
            case DIRECT -> extend(address(place), size);
            case CONSTANT -> extend(place.offset(), size);
        };
    }

    private static byte[] copy(long address, int size) {
        return Libc.MEMORY.asSlice(address, size).toArray(JAVA_BYTE);
    }

    private static byte[] extend(long number, int size) {
        byte[] bytes = new byte[size];
        for (int i = 0; i < size; i++) {
            bytes[i] = (byte) (number >> Math.min(63, 8 * i));
        }
        return bytes;
    }

    @Override
    public long id() {
        return site.record.id();
    }

    @Override
    public String function() {
        return site.function;
    }

    @Override
    public List<Type> types() {
        return site.types;
    }

    @Override
    public List<Object> values() {
        return values;
    }

    private void requireStopped() {
        if (Thread.currentThread() != thread || innermost.resumed) {
            throw new IllegalStateException("a frame can be walked and changed only by its handler");
        }
    }

    @Override
    public void relocate(LongUnaryOperator newAddress) {
        requireStopped();
        List<StackMapReader.Place> places = site.record.places();
        // Pairs may share slots, so nothing is written until all is read.
        Map<Long, Long> changes = new HashMap<>();
        Map<Long, Long> moved = new HashMap<>(Map.of(0L, 0L));
        for (int i = site.firstValue() + values.size(); i < places.size(); ) {
            StackMapReader.Place base = places.get(i++);
            boolean isRoot = i > places.size() - site.roots;
            StackMapReader.Place derived = isRoot ? base : places.get(i++);
            if (base.kind() != (isRoot ? StackMapReader.Kind.DIRECT : StackMapReader.Kind.INDIRECT)) {
                continue;
            }
            for (int lane = 0; lane < derived.size(); lane += Long.BYTES) {
                long baseSlot = address(base) + lane % base.size();
                long old = Libc.MEMORY.get(JAVA_LONG_UNALIGNED, baseSlot);
                long distance = moved.computeIfAbsent(old, newAddress::applyAsLong) - old;
                changes.put(baseSlot, old + distance);
                if (derived.kind() == StackMapReader.Kind.INDIRECT) {
                    long slot = address(derived) + lane;
                    changes.put(slot, Libc.MEMORY.get(JAVA_LONG_UNALIGNED, slot) + distance);
                }
            }
        }
        changes.forEach((slot, pointer) -> Libc.MEMORY.set(JAVA_LONG_UNALIGNED, slot, pointer));
    }

    @Override
    public @Nullable Frame caller() {
        requireStopped();
        InProcess.Above above = above();
        LoadedSite outer = Sites.returningTo(Libc.read(stack + above.returnAddress()));
        return outer == null || !outer.isStatepoint
                ? null
                : new StoppedFrame(host, outer, stack + above.callersStack(), 0, innermost);
    }
}
