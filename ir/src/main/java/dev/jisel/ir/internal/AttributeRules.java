package dev.jisel.ir.internal;

import dev.jisel.ir.Attributes;
import dev.jisel.ir.Attributes.Flag;
import dev.jisel.ir.CallAttributes;
import dev.jisel.ir.FunctionType;
import dev.jisel.ir.InputError;
import dev.jisel.ir.IntType;
import dev.jisel.ir.Names;
import dev.jisel.ir.PointerType;
import dev.jisel.ir.Type;
import dev.jisel.ir.Warnings;
import dev.jisel.ir.internal.AttributeNames.Meaning;
import dev.jisel.ir.internal.AttributeNames.Place;
import java.util.Collections;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What makes attributes and calling conventions valid, in text and in bitcode. */
public final class AttributeRules {
    private static final long EXTENSIONS = Flag.SIGNEXT.bit() | Flag.ZEROEXT.bit();
    private static final long IN_MEMORY =
            Flag.BYVAL.bit() | Flag.SRET.bit() | Flag.BYREF.bit() | Flag.INALLOCA.bit() | Flag.PREALLOCATED.bit();
    private static final long ONE_OF_A_KIND =
            Flag.SRET.bit() | Flag.NEST.bit() | Flag.SWIFTSELF.bit() | Flag.SWIFTASYNC.bit() | Flag.SWIFTERROR.bit();
    private static final Attributes SIGNEXT = new Attributes(Flag.SIGNEXT.bit(), 0, 0, null, Map.of());
    private static final Attributes ZEROEXT = new Attributes(Flag.ZEROEXT.bit(), 0, 0, null, Map.of());
    static final int LARGEST_CONVENTION = 1023;
    private static final Subject[] STRINGS = {Subject.STRING, Subject.CALL_STRING, Subject.VARIABLE_STRING};

    private AttributeRules() {}

    /** The name of the convention with a number. */
    static String convention(int number, int position) {
        if (number >= 112 && number <= 123) {
            throw new InputError(position, "the calling convention riscv_vls_cc is not supported");
        }
        return switch (number) {
            case 0 -> "ccc";
            case 8 -> "fastcc";
            case 9 -> "coldcc";
            case 10 -> "ghccc";
            case 13 -> "anyregcc";
            case 14 -> "preserve_mostcc";
            case 15 -> "preserve_allcc";
            case 16 -> "swiftcc";
            case 17 -> "cxx_fast_tlscc";
            case 18 -> "tailcc";
            case 20 -> "swifttailcc";
            case 21 -> "preserve_nonecc";
            case 64 -> "x86_stdcallcc";
            case 65 -> "x86_fastcallcc";
            case 70 -> "x86_thiscallcc";
            case 77 -> "intel_ocl_bicc";
            case 78 -> "x86_64_sysvcc";
            case 79 -> "win64cc";
            case 80 -> "x86_vectorcallcc";
            case 83 -> "x86_intrcc";
            case 84 -> "avr_intrcc";
            case 85 -> "avr_signalcc";
            case 92 -> "x86_regcallcc";
            case 97 -> "aarch64_vector_pcs";
            case 98 -> "aarch64_sve_vector_pcs";
            case 107 -> "graalcc";
            case 110 -> "riscv_vector_cc";
            default -> "cc " + number;
        };
    }

    /** The number of the convention with a name. */
    public static int conventionNumber(String name) {
        for (int number = 0; number < 112; number++) {
            if (convention(number, InputError.NO_POSITION).equals(name)) {
                return number;
            }
        }
        if (!name.matches("cc \\d{1,4}")) {
            throw new InputError("the calling convention '" + name + "' is not supported");
        }
        return Integer.parseInt(name.substring("cc ".length()));
    }

    static Attributes of(
            long flags,
            long alignment,
            long stackAlignment,
            @Nullable Type pointee,
            @Nullable Map<String, String> strings) {
        if (alignment == 0 && stackAlignment == 0 && pointee == null && strings == null) {
            if (flags == 0) {
                return Attributes.NONE;
            }
            if (flags == SIGNEXT.flags() || flags == ZEROEXT.flags()) {
                return flags == SIGNEXT.flags() ? SIGNEXT : ZEROEXT;
            }
        }
        return new Attributes(
                flags,
                alignment,
                stackAlignment,
                pointee,
                strings == null ? Map.of() : Collections.unmodifiableMap(strings));
    }

    static void admit(String name, Meaning meaning, Place place, int position) {
        SupportTable.Row row = meaning.refusal();
        if (row != null) {
            throw SupportTable.refusal(row.subject(), row.name(), "", row).orAt(position);
        }
        if ((meaning.places() & place.bit()) == 0) {
            throw new InputError(
                    position, "the attribute '" + name + "' does not apply to a " + ValuePrinter.lowerCase(place));
        }
    }

    /** A front end may invent string attributes for itself, so an unknown one gets only a warning. */
    static void checkString(String name, String value, Warnings warnings, int position) {
        boolean known = false;
        for (Subject subject : STRINGS) {
            if (SupportTable.find(subject, name, value) != null) {
                return;
            }
            for (SupportTable.Row row : SupportTable.named(name)) {
                known |= row.subject() == subject;
            }
        }
        if (known) {
            throw new InputError(
                    position,
                    "the attribute " + Names.stringLiteral(name) + " cannot have the value "
                            + Names.stringLiteral(value));
        }
        warnings.addOnce(position, "the attribute " + Names.stringLiteral(name) + " is unknown, and has no effect");
    }

    /** Checks that the attributes suit a parameter or result of the type. */
    static void check(Attributes attributes, Type type, boolean isResult, TypeShapes shapes, int position) {
        long extensions = attributes.flags() & EXTENSIONS;
        long inMemory = attributes.flags() & IN_MEMORY;
        if (extensions == EXTENSIONS
                || Long.bitCount(inMemory) > 1
                || ((attributes.has(Flag.INREG) || attributes.has(Flag.NEST)) && (inMemory & ~Flag.SRET.bit()) != 0)
                || (attributes.has(Flag.NEST) && (attributes.has(Flag.INREG) || attributes.has(Flag.SRET)))) {
            throw new InputError(position, "these attributes exclude each other");
        }
        if (extensions != 0 && !(type.scalar() instanceof IntType)) {
            throw new InputError(position, "signext and zeroext need an integer, not " + type);
        }
        if ((attributes.has(Flag.NEST) || attributes.has(Flag.SWIFTERROR)) && !(type instanceof PointerType)) {
            throw new InputError(position, "nest and swifterror need a pointer, not " + type);
        }
        if (inMemory != 0) {
            if (isResult || !(type instanceof PointerType)) {
                String name = Flag.values()[Long.numberOfTrailingZeros(inMemory)]
                        .name()
                        .toLowerCase(Locale.ROOT);
                throw new InputError(position, name + " needs a parameter that is a pointer");
            }
            shapes.requireSized(Objects.requireNonNull(attributes.pointeeType()), position);
        }
    }

    /** Checks what the parameters of a function or of a call ask for together. */
    static void checkSignature(CallAttributes attributes, FunctionType type, int position) {
        long seen = 0;
        for (int i = 0; i < attributes.parameters().size(); i++) {
            long special = attributes.parameter(i).flags() & ONE_OF_A_KIND;
            if ((seen & special) != 0) {
                throw new InputError(
                        position,
                        "only one parameter can be "
                                + ValuePrinter.lowerCase(Flag.values()[Long.numberOfTrailingZeros(seen & special)]));
            }
            if ((special & Flag.SRET.bit()) != 0
                    && i >= Math.min(2, type.parameters().size())) {
                throw new InputError(position, "only the first or the second named parameter can be sret");
            }
            seen |= special;
        }
    }
}
