package dev.jisel.calllowering;

import dev.jisel.mir.LLT;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.OperationBuilder;
import dev.jisel.mir.VReg;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * How a value becomes register-sized parts. It first grows into the {@code carrier}: a scalar, or each lane of a
 * vector, is extended, and a vector gains undefined lanes. The carrier is then cut into equal parts, low part first.
 *
 * @param wholeLanes how many lanes at the start of a vector stay uncut, each as a part of its own type
 */
public record Breakdown(LLT carrier, LLT part, int wholeLanes) {
    public Breakdown(LLT carrier, LLT part) {
        this(carrier, part, 0);
    }

    /** A value that travels in one piece of this type. */
    public static Breakdown whole(LLT type) {
        return new Breakdown(type, type);
    }

    /** A scalar that travels in as many integers of this type as it needs. */
    public static Breakdown inIntegers(LLT type, LLT part) {
        return new Breakdown(LLT.scalar((type.bits() + part.bits() - 1) / part.bits() * part.bits()), part);
    }

    /** A vector whose lanes each travel as a scalar with the given breakdown would. */
    public static Breakdown laneByLane(LLT vector, Breakdown lane) {
        return new Breakdown(vector.withElement(lane.carrier), lane.part);
    }

    public int partCount() {
        return wholeLanes + (carrier.bits() - wholeLanes * carrier.element().bits()) / part.bits();
    }

    /** The type of one of the parts. */
    public LLT part(int index) {
        return index < wholeLanes ? carrier.element() : part;
    }

    /** The lanes behind the whole ones are cut as integers. */
    private LLT carriedLane(int index) {
        return wholeLanes > 0 && index >= wholeLanes ? carrier.element().asScalar() : carrier.element();
    }

    /** Builds the parts of a value. */
    public VReg[] split(OperationBuilder builder, VReg value, Opcode extension) {
        LLT type = value.type();
        if (type == part) {
            return new VReg[] {value};
        }
        if (!type.isVector()) {
            return builder.unmerge(part, convert(builder, value, carrier, extension));
        }
        if (type == carrier && part.isVector()) {
            return builder.unmerge(part, value);
        }
        VReg[] lanes = Arrays.copyOf(builder.unmerge(type.element(), value), carrier.length());
        for (int i = 0; i < lanes.length; i++) {
            lanes[i] = i < type.length()
                    ? convert(builder, lanes[i], carriedLane(i), extension)
                    : builder.undefined(carrier.element());
        }
        if (part.isVector()) {
            return builder.unmerge(part, builder.merge(carrier, lanes));
        }
        List<VReg> parts = new ArrayList<>();
        for (int i = 0; i < lanes.length; i++) {
            Collections.addAll(parts, i < wholeLanes ? new VReg[] {lanes[i]} : builder.unmerge(part, lanes[i]));
        }
        return parts.toArray(new VReg[0]);
    }

    /** Builds a value of the given type from its parts. */
    public VReg join(OperationBuilder builder, LLT type, VReg... parts) {
        if (!type.isVector()) {
            return convert(builder, builder.merge(carrier, parts), type, Opcode.G_ANYEXT);
        }
        if (type == carrier && part.isVector()) {
            return builder.merge(type, parts);
        }
        VReg[] lanes = new VReg[type.length()];
        VReg[] carried = part.isVector() ? builder.unmerge(carrier.element(), builder.merge(carrier, parts)) : parts;
        for (int i = 0, next = 0; i < lanes.length; i++) {
            int count =
                    i < wholeLanes || part.isVector() ? 1 : carrier.element().bits() / part.bits();
            VReg lane = builder.merge(carriedLane(i), Arrays.copyOfRange(carried, next, next + count));
            next += count;
            lanes[i] = convert(builder, lane, type.element(), Opcode.G_ANYEXT);
        }
        return builder.merge(type, lanes);
    }

    private static VReg convert(OperationBuilder builder, VReg value, LLT type, Opcode extension) {
        if (value.type() == type) {
            return value;
        }
        VReg bits = builder.reinterpret(value.type().asScalar(), value);
        VReg resized = builder.resize(extension, type.asScalar(), bits);
        // A float inside a wider one is NaN-boxed: all the other bits are ones.
        boolean boxed = value.type().isFloat()
                && type.isFloat()
                && type.bits() > bits.type().bits();
        return builder.reinterpret(
                type,
                boxed ? builder.binary(Opcode.G_OR, resized, -1L << bits.type().bits()) : resized);
    }
}
