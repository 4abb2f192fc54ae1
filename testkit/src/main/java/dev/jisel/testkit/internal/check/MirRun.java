package dev.jisel.testkit.internal.check;

import dev.jisel.interp.internal.Region;
import dev.jisel.ir.GlobalValue;
import dev.jisel.ir.GlobalVariable;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.Symbol;
import dev.jisel.mir.interpreter.ExecutionError;
import dev.jisel.mir.interpreter.Interpreter;
import dev.jisel.mir.interpreter.Memory;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Repeats a probe in the interpreter of generic MIR, in place of {@code check.c} and a processor. */
final class MirRun {
    private final Probe probe;
    private final Interpreter interpreter = new Interpreter(0);
    private final Memory memory = interpreter.memory();
    private final Map<GlobalValue, Long> addresses = new HashMap<>();

    private MirRun(Probe probe) {
        this.probe = probe;
    }

    /**
     * What the functions of the probe's harness leave in memory.
     *
     * @throws ExecutionError if they cannot be run to the end
     */
    static List<Place.Seen> of(Probe probe, List<MachineFunction> functions) {
        return new MirRun(probe).run(functions);
    }

    private List<Place.Seen> run(List<MachineFunction> functions) {
        for (Region region : probe.initialGlobals()) {
            if (region.origin() instanceof GlobalVariable variable) {
                long start = address(variable, region);
                write(start, region.bytes(region.size()));
                region.addresses().forEach((offset, pointer) -> {
                    Region base = pointer.base();
                    if (base != null && base.origin() instanceof GlobalValue target) {
                        memory.write(
                                start + offset,
                                pointer.width() / 8,
                                pointer.bits().add(BigInteger.valueOf(address(target, base))));
                    }
                });
            }
        }
        List<Long> starts = new ArrayList<>();
        for (Place place : probe.places) {
            if (place.region().origin() instanceof GlobalValue global) {
                starts.add(address(global, place.region()));
            } else {
                long start = memory.allocate(place.size(), Probe.ALIGNMENT);
                write(start, place.filled(place.size()));
                starts.add(start);
            }
        }
        interpreter.bind("check_tape", starts.get(0));
        probe.given.forEach((offset, bytes) -> write(starts.get(0) + offset, bytes));
        for (Probe.Link link : probe.links) {
            memory.write(
                    starts.get(link.from()) + link.offset(),
                    probe.subject.layout.pointerBits(0) / 8,
                    BigInteger.valueOf(link.to() < 0 ? 0 : starts.get(link.to()) + link.displacement()));
        }
        functions.forEach(interpreter::define);
        interpreter.setCallHandler((name, state) -> {
            throw name.equals(Entry.LEAVE)
                    ? new Probe.Left()
                    : new ExecutionError("the function " + name + " is not defined");
        });
        try {
            interpreter.run(functions.stream()
                    .filter(function -> function.symbol().name().equals(Harness.caller(0)))
                    .findFirst()
                    .orElseThrow());
        } catch (Probe.Left left) {
            // Memory counts as it is now.
        }
        List<Place.Seen> seen = new ArrayList<>();
        for (int i = 0; i < starts.size(); i++) {
            byte[] bytes = new byte[probe.places.get(i).size()];
            for (int at = 0; at < bytes.length; at++) {
                bytes[at] = memory.read(starts.get(i) + at, 1).byteValue();
            }
            seen.add(new Place.Seen(starts.get(i), bytes));
        }
        return seen;
    }

    private long address(GlobalValue global, Region region) {
        return addresses.computeIfAbsent(global, key -> {
            long address = memory.allocate(region.size(), region.alignment());
            interpreter.bind(Symbol.of(global).name() + Subject.SUFFIX, address);
            return address;
        });
    }

    private void write(long address, byte[] bytes) {
        for (int i = 0; i < bytes.length; i++) {
            memory.write(address + i, 1, BigInteger.valueOf(bytes[i]));
        }
    }
}
