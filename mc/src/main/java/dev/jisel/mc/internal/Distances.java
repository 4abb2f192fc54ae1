package dev.jisel.mc.internal;

import dev.jisel.codegen.spi.Encoder;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The distances between symbols that an object holds. Each becomes a number or relocations once all are defined. */
final class Distances {
    private record Distance(Chunk chunk, int offset, int size, ObjectSymbol plus, ObjectSymbol minus, long addend) {}

    private final Encoder encoder;
    private final List<Distance> pending = new ArrayList<>();

    Distances(Encoder encoder) {
        this.encoder = encoder;
    }

    /** Notes that these bytes of a chunk, which are zero, stand for a distance. */
    void add(Chunk chunk, int offset, int size, ObjectSymbol plus, ObjectSymbol minus, long addend) {
        pending.add(new Distance(chunk, offset, size, plus, minus, addend));
    }

    void resolve() {
        Map<Integer, Integer> relative = encoder.format().relative();
        Encoder.Relaxation relaxation = encoder.relaxation();
        for (Distance distance : pending) {
            Chunk chunk = distance.chunk;
            ObjectSymbol plus = distance.plus;
            ObjectSymbol minus = distance.minus;
            if (plus.chunk != null
                    && plus.chunk == minus.chunk
                    && plus.info.binding() != SymbolInfo.Binding.WEAK
                    && !plus.chunk.section.has(Section.MERGE)
                    && plus.chunk.isRigid(plus.value, minus.value)) {
                requireFit(plus.value - minus.value + distance.addend, distance.size);
                chunk.data.set(distance.offset, plus.value - minus.value + distance.addend, distance.size);
            } else if (minus.chunk == chunk
                    && (relaxation == null
                            || (relative.containsKey(distance.size) && chunk.isRigid(distance.offset, minus.value)))) {
                chunk.fix(
                        distance.offset,
                        type(relative, distance.size),
                        plus,
                        distance.addend + distance.offset - minus.value);
            } else if (relaxation != null) {
                chunk.fix(distance.offset, type(relaxation.add(), distance.size), plus, distance.addend);
                chunk.fix(distance.offset, type(relaxation.subtract(), distance.size), minus, 0);
            } else {
                throw new InputError("an object file cannot hold the distance from " + Names.quoted(minus.name) + " to "
                        + Names.quoted(plus.name));
            }
        }
    }

    /** A number may fill its bytes as a signed or as an unsigned one. */
    static void requireFit(long value, int size) {
        if (size < 8 && value >> (8 * size - 1) != -1 && value >>> (8 * size) != 0) {
            throw new InputError(value + " does not fit " + 8 * size + " bits");
        }
    }

    /** The relocation type for a value of this size. */
    static int type(Map<Integer, Integer> types, int size) {
        Integer type = types.get(size);
        if (type == null) {
            throw new InputError("an address of " + size + " bytes is not supported");
        }
        return type;
    }
}
