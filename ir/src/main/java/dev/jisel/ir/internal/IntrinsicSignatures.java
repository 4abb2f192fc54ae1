package dev.jisel.ir.internal;

import dev.jisel.ir.Constant;
import dev.jisel.ir.FloatType;
import dev.jisel.ir.FunctionType;
import dev.jisel.ir.InputError;
import dev.jisel.ir.IntType;
import dev.jisel.ir.Names;
import dev.jisel.ir.PointerType;
import dev.jisel.ir.SpecialType;
import dev.jisel.ir.StructType;
import dev.jisel.ir.Type;
import dev.jisel.ir.Value;
import dev.jisel.ir.VectorType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The signatures of the target-independent intrinsics, so that a translator can trust their operands. */
final class IntrinsicSignatures {
    /**
     * Each row is a signature, result first, and the intrinsics that have it.
     *
     * <ul>
     *   <li>{@code I}, {@code F}, {@code V}, {@code A}: integers, floats (either may be a vector), a vector, anything.
     *       Each of these letters stands for one type throughout a signature, and {@code J} is a second {@code I}.
     *   <li>{@code i} any scalar integer, {@code b} i1, {@code c} i8, {@code w} i32, {@code l} i64, {@code p} a
     *       pointer, {@code v} void, {@code e} the element of the vector.
     *   <li>{@code M}: one i1 for each element; {@code O}: an {@code I} and its overflow bit; {@code X}: an {@code F}
     *       and an {@code I}; {@code D}: two of {@code F}.
     *   <li>{@code #} in front of a letter asks for a constant, and {@code ?} for an argument that may be missing.
     * </ul>
     */
    private static final String TABLE = """
        II bswap bitreverse ctpop
        II#b abs ctlz cttz
        III smax smin umax umin sadd.sat uadd.sat ssub.sat usub.sat sshl.sat ushl.sat expect clmul
        IIIF expect.with.probability
        IIII fshl fshr
        III#w smul.fix umul.fix smul.fix.sat umul.fix.sat sdiv.fix udiv.fix sdiv.fix.sat udiv.fix.sat
        JII scmp ucmp
        OII sadd.with.overflow uadd.with.overflow ssub.with.overflow usub.with.overflow
        OII smul.with.overflow umul.with.overflow
        FF sqrt fabs floor ceil trunc rint nearbyint round roundeven canonicalize arithmetic.fence
        FF sin cos tan asin acos atan sinh cosh tanh exp exp2 exp10 log log2 log10
        FFF pow atan2 copysign minnum maxnum minimum maximum minimumnum maximumnum
        FFFF fma fmuladd
        FFi powi
        FFI ldexp
        XF frexp
        DF modf sincos sincospi
        IF lround llround lrint llrint fptosi.sat fptoui.sat
        MF#w is.fpclass
        vppi#b memcpy memmove memcpy.inline
        vpci#b memset memset.inline
        vppi#w memcpy.element.unordered.atomic memmove.element.unordered.atomic
        vpci#w memset.element.unordered.atomic
        v?lp lifetime.start lifetime.end
        vp va_start va_end stackrestore
        vpp va_copy clear_cache
        p stacksave thread.pointer addressofreturnaddress
        p#w returnaddress frameaddress
        pp threadlocal.address launder.invariant.group strip.invariant.group
        ppi ptrmask.p0 load.relative
        vp#w#w#w prefetch
        v trap debugtrap donothing sideeffect
        v#c ubsantrap
        vb assume
        bA is.constant
        AA ssa.copy
        ip#b#b#b objectsize
        wp eh.typeid.for
        eV vector.reduce.add vector.reduce.mul vector.reduce.and vector.reduce.or vector.reduce.xor
        eV vector.reduce.smax vector.reduce.smin vector.reduce.umax vector.reduce.umin
        eV vector.reduce.fmax vector.reduce.fmin vector.reduce.fmaximum vector.reduce.fminimum
        eeV vector.reduce.fadd vector.reduce.fmul
        VV vector.reverse""";

    private static final String VARIABLES = "IJFVA";
    private static final Map<String, String> SIGNATURES = new HashMap<>(256);

    static {
        for (String row : TABLE.split("\n", -1)) {
            String[] words = row.split(" ", -1);
            for (int i = 1; i < words.length; i++) {
                SIGNATURES.put("llvm." + words[i], words[0]);
            }
        }
    }

    private final @Nullable Type[] bound = new Type[VARIABLES.length()];
    /** The type that {@code M} and {@code e} refer to. */
    private final Type last;

    private IntrinsicSignatures(Type last) {
        this.last = last;
    }

    /** Checks a call of a listed intrinsic. Others are left to whoever knows them. */
    static void check(String name, FunctionType type, List<Value> arguments, int position) {
        String base = name;
        String signature = SIGNATURES.get(base);
        while (signature == null && endsWithType(base)) {
            base = base.substring(0, base.lastIndexOf('.'));
            signature = SIGNATURES.get(base);
        }
        if (signature == null) {
            return;
        }
        int next = 0;
        boolean valid = !type.variadic();
        Type subject = arguments.isEmpty()
                ? type.result()
                : arguments
                        .get(signature.charAt(0) == 'e' ? arguments.size() - 1 : 0)
                        .type();
        IntrinsicSignatures match = new IntrinsicSignatures(subject);
        valid &= match.fits(signature.charAt(0), type.result());
        for (int i = 1; valid && i < signature.length(); i++) {
            char letter = signature.charAt(i);
            char mark = signature.charAt(i - 1);
            if (letter == '#' || letter == '?') {
                continue;
            }
            if (next < arguments.size()
                    && match.fits(letter, arguments.get(next).type())) {
                if (!(arguments.get(next++) instanceof Constant.Int) && mark == '#') {
                    throw new InputError(
                            position,
                            "argument " + next + " of @" + Names.display(name) + " must be an integer constant");
                }
            } else {
                valid = mark == '?';
            }
        }
        if (!valid
                || next != arguments.size()
                || (base.equals("llvm.bswap") && TypeRules.bits(subject.scalar()) % 16 != 0)) {
            throw new InputError(position, "the intrinsic @" + Names.display(name) + " cannot have the type " + type);
        }
    }

    /** Whether the last part of the name spells a type, as {@code i32}, {@code p0} and {@code v4f32} do. */
    private static boolean endsWithType(String name) {
        int dot = name.lastIndexOf('.');
        return name.length() < 256 && dot > "llvm".length() && Character.isDigit(name.charAt(name.length() - 1));
    }

    private boolean fits(char letter, Type type) {
        return switch (letter) {
            case 'I', 'J' ->
                type.scalar() instanceof IntType
                        && TypeRules.lanes(type) == TypeRules.lanes(last)
                        && bind(letter, type);
            case 'F' -> type.scalar() instanceof FloatType && bind(letter, type);
            case 'V' -> type instanceof VectorType && bind(letter, type);
            case 'A' -> !(type instanceof SpecialType) && bind(letter, type);
            case 'i' -> type instanceof IntType;
            case 'b' -> IntType.I1.equals(type);
            case 'c' -> IntType.I8.equals(type);
            case 'w' -> IntType.I32.equals(type);
            case 'l' -> IntType.I64.equals(type);
            case 'p' -> type instanceof PointerType;
            case 'v' -> type == SpecialType.VOID;
            case 'e' -> type.equals(last.scalar());
            case 'M' -> type.equals(TypeRules.withLanes(TypeRules.lanes(last), IntType.I1));
            case 'O' -> isPair(type, 'I', 'M');
            case 'X' -> isPair(type, 'F', 'I');
            case 'D' -> isPair(type, 'F', 'F');
            default -> throw new IllegalArgumentException("no type is spelled " + letter);
        };
    }

    private boolean isPair(Type type, char first, char second) {
        return type instanceof StructType struct
                && struct.members().size() == 2
                && fits(first, struct.members().get(0))
                && fits(second, struct.members().get(1));
    }

    private boolean bind(char letter, Type type) {
        int variable = VARIABLES.indexOf(letter);
        if (bound[variable] == null) {
            bound[variable] = type;
        }
        return type.equals(bound[variable]);
    }
}
