package dev.jisel.interp.internal;

import dev.jisel.ir.ArrayType;
import dev.jisel.ir.DataLayout;
import dev.jisel.ir.GlobalVariable;
import dev.jisel.ir.PointerType;
import dev.jisel.ir.StructType;
import dev.jisel.ir.Type;
import dev.jisel.ir.Value;
import dev.jisel.ir.VectorType;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks accesses, and lays values out in regions. */
public final class Memory {
    private static final long MOST_BYTES = 1 << 28;

    private final DataLayout layout;
    private long allocated;

    Memory(DataLayout layout) {
        this.layout = layout;
    }

    public Region allocate(String name, long size, long alignment) {
        return allocate(name, size, alignment, null);
    }

    Region allocate(String name, long size, long alignment, @Nullable Value origin) {
        if (size < 0 || size > MOST_BYTES - allocated) {
            throw new Inconclusive(Inconclusive.Kind.LIMIT, "more than " + (MOST_BYTES >> 20) + " MiB of memory");
        }
        allocated += size;
        return new Region(name, (int) size, (int) Math.min(alignment, 1 << 30), origin);
    }

    /** Ends a region for good. */
    public void release(Region region) {
        allocated -= region.size();
        region.setAlive(false);
    }

    /**
     * The region in which an access falls; its offset is the pointer's {@code bits}.
     *
     * @throws Inconclusive if the access is not allowed
     */
    public static Region reach(Scalar pointer, long bytes, long alignment, boolean writes) {
        Region region = pointer.base();
        if (region == null) {
            throw pointer.require("an access through").signum() == 0
                    ? Inconclusive.undefined("an access through null")
                    : Inconclusive.unspecified("an access at a numeric address");
        }
        if (region.origin() instanceof GlobalVariable variable && variable.initializer() == null) {
            throw Inconclusive.unsupported("an access of a variable of another module");
        }
        if (region.isSealed()) {
            throw Inconclusive.unsupported("a look into " + region);
        }
        if (!region.isAlive()) {
            throw Inconclusive.undefined("an access of an object outside its lifetime");
        }
        if (bytes < 0 || pointer.bits().compareTo(BigInteger.valueOf(region.size() - bytes)) > 0) {
            throw Inconclusive.undefined("an access outside its object");
        }
        if (alignment > region.alignment() || pointer.bits().longValue() % alignment != 0) {
            throw Inconclusive.undefined("an access that may be misaligned");
        }
        if (writes && !region.isWritable()) {
            throw Inconclusive.undefined("a store to a constant");
        }
        return region;
    }

    /** An alignment of 0 is that of the type. */
    public Datum load(Type type, Scalar pointer, long alignment) {
        return read(type, reach(type, pointer, alignment, false), pointer.bits().intValue());
    }

    public void store(Type type, Datum value, Scalar pointer, long alignment) {
        write(type, value, reach(type, pointer, alignment, true), pointer.bits().intValue());
    }

    private Region reach(Type type, Scalar pointer, long alignment, boolean writes) {
        return reach(pointer, layout.storeSize(type), alignment == 0 ? layout.alignment(type) : alignment, writes);
    }

    /** Reads with no check. */
    public Datum read(Type type, Region region, int offset) {
        if (!isSpread(type)) {
            if (type.equals(PointerType.PTR)) {
                region.expectPointer(offset, (int) layout.storeSize(type));
            }
            Scalar bytes = region.read(offset, (int) layout.storeSize(type));
            int width = (int) layout.bits(type);
            // An integer of an odd width is defined only if a store of that width may have left its spare bits.
            if (!type.equals(type.scalar()) || bytes.bits().bitLength() <= width || bytes.base() != null) {
                return Casts.split(Casts.resize(bytes, width, false), type);
            }
            return Scalar.anything(width);
        }
        List<Type> types = Datum.memberTypes(type);
        List<Datum> members = new ArrayList<>(types.size());
        for (int i = 0; i < types.size(); i++) {
            members.add(read(types.get(i), region, offset + offsetOf(type, i)));
        }
        return new Datum.Group(members);
    }

    /** Writes with no check. */
    public void write(Type type, Datum value, Region region, int offset) {
        if (!isSpread(type)) {
            region.write(offset, Casts.join(value));
            return;
        }
        region.forget(offset, (int) layout.storeSize(type));
        List<Type> types = Datum.memberTypes(type);
        for (int i = 0; i < types.size(); i++) {
            write(types.get(i), value.members().get(i), region, offset + offsetOf(type, i));
        }
    }

    /** Whether each member has bytes of its own. */
    private boolean isSpread(Type type) {
        return type.isAggregate() || (type instanceof VectorType && layout.bits(type.scalar()) % 8 == 0);
    }

    int offsetOf(Type type, int member) {
        if (type instanceof StructType struct) {
            return (int) layout.layout(struct).offset(member);
        }
        return (int) (member
                * (type instanceof ArrayType array
                        ? layout.allocSize(array.element())
                        : layout.storeSize(type.scalar())));
    }
}
