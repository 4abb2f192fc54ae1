package dev.jisel.testkit.internal.check;

import dev.jisel.interp.internal.Datum;
import dev.jisel.interp.internal.Inconclusive;
import dev.jisel.interp.internal.Interpreter;
import dev.jisel.interp.internal.Memory;
import dev.jisel.interp.internal.Region;
import dev.jisel.interp.internal.Scalar;
import dev.jisel.ir.Attributes;
import dev.jisel.ir.Constant;
import dev.jisel.ir.Function;
import dev.jisel.ir.GlobalVariable;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.PointerType;
import dev.jisel.ir.SpecialType;
import dev.jisel.ir.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One call with made-up arguments, and all that it does by the interpreter. */
final class Probe {
    static final int BUFFER_BYTES = 4096;
    static final int ALIGNMENT = 64;

    /** As in {@code check.c}. */
    private static final int MOST_OBJECTS = 48;

    private static final int TAPE_BYTES = 1 << 15;
    private static final int STEPS = 20_000;

    /** How many bytes past the last one in use are watched for stray stores. */
    private static final int MARGIN = 16;

    /** A pointer that an object starts with. Objects are numbered by their places, and -1 is null. */
    record Link(int from, int offset, int to, int displacement) {}

    /** An entry of the tape. The first is the call itself. */
    record Call(Entry entry, int start) {
        int offset(int value) {
            return start + entry.offsets().get(value);
        }
    }

    /** Ends a run at a call that does not return. */
    static final class Left extends RuntimeException {
        private static final long serialVersionUID = 1;

        Left() {
            super(null, null, false, false);
        }
    }

    final Subject subject;

    /** The tape, the buffers, and then the globals that the call names. */
    final List<Place> places = new ArrayList<>();

    final List<Link> links = new ArrayList<>();
    final List<Call> calls = new ArrayList<>();
    final Set<Function> running = new HashSet<>();

    /** The made-up values on the tape, by their offsets. */
    final Map<Integer, byte[]> given = new LinkedHashMap<>();

    private final Samples samples;
    private final Memory memory;
    private final Region tape;
    private final Interpreter interpreter;
    private int end = Entry.WORD;

    /**
     * Interprets the call.
     *
     * @throws Inconclusive if it proves nothing
     */
    Probe(Subject subject, Function function, Samples samples) {
        this.subject = subject;
        this.samples = samples;
        this.interpreter = new Interpreter(
                subject.layout,
                (caller, callee, call, arguments) -> answer(callee, call, arguments),
                STEPS,
                subject.bodies);
        this.memory = interpreter.memory();
        this.tape = memory.allocate("the tape", TAPE_BYTES, 1);
        places.add(new Place(tape, 0, 0, 0));
        Call call = append(function);
        given.put(0, tape.bytes(Entry.WORD));
        List<Datum> arguments = new ArrayList<>();
        for (int i = 0; i < call.entry.result(); i++) {
            arguments.add(invent(call, i));
        }
        try {
            record(call, call.entry.result(), interpreter.call(function, arguments));
        } catch (Left left) {
            // There is no result, and all else counts as it is now.
        }
        running.addAll(interpreter.entered());
        places.replaceAll(place -> new Place(
                place.region(),
                Math.min(
                        place.region().size(),
                        place.region() == tape ? end : place.region().extent() + MARGIN),
                place.filling(),
                place.phase()));
        for (Region region : interpreter.globals()) {
            if (region.origin() instanceof GlobalVariable || region.origin() instanceof Function) {
                boolean watched = region.isWritable();
                if (watched || places.size() < MOST_OBJECTS / 2) {
                    add(new Place(region, watched ? region.size() : 0, 0, 0));
                }
            }
        }
    }

    Function function() {
        return calls.get(0).entry.function();
    }

    private void add(Place place) {
        if (places.size() == MOST_OBJECTS) {
            throw new Inconclusive(Inconclusive.Kind.LIMIT, "more than " + MOST_OBJECTS + " objects");
        }
        places.add(place);
    }

    private Call append(Function function) {
        Call call = new Call(Entry.of(function, subject.layout), end);
        end += call.entry.size();
        if (end > TAPE_BYTES) {
            throw new Inconclusive(Inconclusive.Kind.LIMIT, "too many calls out of the module");
        }
        tape.write(0, Scalar.of(8 * Entry.WORD, end));
        calls.add(call);
        return call;
    }

    private void record(Call call, int value, Datum datum) {
        Type type = call.entry.types().get(value);
        if (type != SpecialType.VOID) {
            memory.write(type, datum, tape, call.offset(value));
        }
    }

    private Datum invent(Call call, int value) {
        boolean mayBeNull = value == call.entry.result();
        Datum datum = Datum.of(
                call.entry.types().get(value),
                leaf -> leaf instanceof PointerType ? pointer(leaf, mayBeNull) : samples.number(leaf));
        record(call, value, datum);
        int start = call.offset(value);
        int stop = call.offset(value + 1);
        given.put(start, Arrays.copyOfRange(tape.bytes(stop), start, stop));
        tape.addresses()
                .subMap(start, stop)
                .forEach((offset, address) -> links.add(new Link(0, offset, indexOf(address.base()), 0)));
        return datum;
    }

    /** The place of a region; -1 if it has none. */
    int indexOf(@Nullable Region region) {
        return IntStream.range(0, places.size())
                .filter(i -> places.get(i).region() == region)
                .findFirst()
                .orElse(-1);
    }

    private Scalar pointer(Type type, boolean mayBeNull) {
        if (!type.equals(PointerType.PTR)) {
            throw new Inconclusive(Inconclusive.Kind.UNSUPPORTED, "a pointer into another address space");
        }
        if (mayBeNull && samples.isNull()) {
            return Scalar.of(subject.layout.pointerBits(0), 0);
        }
        int number = places.size();
        Place buffer = new Place(
                memory.allocate("buffer" + number, BUFFER_BYTES, ALIGNMENT), 0, samples.filling(), samples.phase());
        add(buffer);
        List<Region> shared = new ArrayList<>();
        buffer.region().invent(buffer.filled(BUFFER_BYTES), offset -> {
            // Where the fields of a struct are the bounds of one array, they must point into one object.
            if (samples.sharesBuffers() && shared.isEmpty()) {
                shared.add(Objects.requireNonNull(pointer(type, false).base()));
            }
            Region target = shared.isEmpty() ? pointer(type, true).base() : shared.get(0);
            Scalar inner = target == null
                    ? Scalar.of(subject.layout.pointerBits(0), 0)
                    : interpreter.pointer(target, samples.displacement(offset));
            links.add(
                    new Link(number, offset, indexOf(inner.base()), inner.bits().intValue()));
            return inner;
        });
        return interpreter.pointer(buffer.region(), 0);
    }

    private Datum answer(Function callee, Instruction instruction, List<Datum> arguments) {
        Instruction.Call detail = instruction.detail(Instruction.Call.class);
        if (!detail.type().equals(callee.functionType())
                || !detail.attributes().convention().equals(callee.attributes().convention())) {
            throw new Inconclusive(
                    Inconclusive.Kind.UNDEFINED, "a call with another type or convention than its callee's");
        }
        Call call = append(callee);
        if (call.entry.returns() && detail.attributes().function().has(Attributes.Flag.NORETURN)) {
            throw new Inconclusive(
                    Inconclusive.Kind.UNSUPPORTED, "a call that does not return, of a function that may");
        }
        tape.write(
                call.start, Scalar.of(8 * Entry.WORD, subject.module.functions().indexOf(callee)));
        for (int i = 0; i < call.entry.result(); i++) {
            Attributes attributes = callee.attributes().parameter(i);
            Type type = call.entry.types().get(i);
            if (attributes.has(Attributes.Flag.SRET)) {
                memory.store(type, invent(call, i), arguments.get(i).lane(0), 1);
            } else {
                record(
                        call,
                        i,
                        attributes.pointeeType() == null
                                ? arguments.get(i)
                                : memory.load(type, arguments.get(i).lane(0), 1));
            }
        }
        if (!call.entry.returns()) {
            throw new Left();
        }
        return invent(call, call.entry.result());
    }

    Memory memory() {
        return memory;
    }

    /** The globals that the call names, as the module initializes them. */
    Collection<Region> initialGlobals() {
        Interpreter fresh = new Interpreter(
                subject.layout, (caller, callee, call, arguments) -> Datum.Group.VOID, 0, subject.bodies);
        interpreter.globals().forEach(region -> fresh.constant((Constant) Objects.requireNonNull(region.origin())));
        return fresh.globals();
    }
}
