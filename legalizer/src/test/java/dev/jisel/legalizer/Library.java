package dev.jisel.legalizer;

import static dev.jisel.ir.Condition.F_OGT;
import static dev.jisel.ir.Condition.F_OLT;
import static dev.jisel.ir.Condition.F_UNO;
import static dev.jisel.mir.LLT.F128;
import static dev.jisel.mir.LLT.F16;
import static dev.jisel.mir.LLT.F32;
import static dev.jisel.mir.LLT.F64;
import static dev.jisel.mir.LLT.F80;
import static dev.jisel.mir.LLT.S128;
import static dev.jisel.mir.LLT.S32;
import static dev.jisel.mir.LLT.S64;
import static dev.jisel.mir.Opcode.G_ANYEXT;
import static dev.jisel.mir.Opcode.G_CALL;
import static dev.jisel.mir.Opcode.G_FADD;
import static dev.jisel.mir.Opcode.G_FCEIL;
import static dev.jisel.mir.Opcode.G_FDIV;
import static dev.jisel.mir.Opcode.G_FFLOOR;
import static dev.jisel.mir.Opcode.G_FMA;
import static dev.jisel.mir.Opcode.G_FMUL;
import static dev.jisel.mir.Opcode.G_FNEARBYINT;
import static dev.jisel.mir.Opcode.G_FPEXT;
import static dev.jisel.mir.Opcode.G_FPTOSI;
import static dev.jisel.mir.Opcode.G_FPTOUI;
import static dev.jisel.mir.Opcode.G_FPTRUNC;
import static dev.jisel.mir.Opcode.G_FREM;
import static dev.jisel.mir.Opcode.G_FRINT;
import static dev.jisel.mir.Opcode.G_FSQRT;
import static dev.jisel.mir.Opcode.G_FSUB;
import static dev.jisel.mir.Opcode.G_INTRINSIC_ROUND;
import static dev.jisel.mir.Opcode.G_INTRINSIC_ROUNDEVEN;
import static dev.jisel.mir.Opcode.G_INTRINSIC_TRUNC;
import static dev.jisel.mir.Opcode.G_MUL;
import static dev.jisel.mir.Opcode.G_RETURN;
import static dev.jisel.mir.Opcode.G_SDIV;
import static dev.jisel.mir.Opcode.G_SITOFP;
import static dev.jisel.mir.Opcode.G_SREM;
import static dev.jisel.mir.Opcode.G_TRUNC;
import static dev.jisel.mir.Opcode.G_UDIV;
import static dev.jisel.mir.Opcode.G_UITOFP;
import static dev.jisel.mir.Opcode.G_UREM;
import static dev.jisel.mir.Opcode.G_ZEXT;
import static java.math.BigInteger.ZERO;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jisel.calllowering.LibcallLowering;
import dev.jisel.legalizer.internal.Bits;
import dev.jisel.mir.CodeBuilder;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineIRBuilder;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.Symbol;
import dev.jisel.mir.VReg;
import dev.jisel.mir.interpreter.Interpreter;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A calling convention that puts everything in registers, and libgcc and libm as the interpreter would compute them.
 */
final class Library implements LibcallLowering {
    private static final List<PhysReg> REGISTERS = IntStream.range(0, 4096)
            .mapToObj(i -> new PhysReg("r" + i, i, i, 0))
            .toList();
    private static final Map<String, LLT> MODES =
            Map.of("si", S32, "di", S64, "ti", S128, "hf", F16, "sf", F32, "df", F64, "xf", F80, "tf", F128);
    private static final Map<String, Opcode> INTEGER =
            Map.of("mul", G_MUL, "div", G_SDIV, "udiv", G_UDIV, "mod", G_SREM, "umod", G_UREM);
    private static final Map<String, Opcode> FLOAT = Map.of("add", G_FADD, "sub", G_FSUB, "mul", G_FMUL, "div", G_FDIV);
    private static final Map<String, Opcode> CONVERSIONS = Map.of(
            "extend", G_FPEXT, "trunc", G_FPTRUNC, "fix", G_FPTOSI, "fixuns", G_FPTOUI, "float", G_SITOFP, "floatun",
            G_UITOFP);
    private static final Map<String, Opcode> LIBM = Map.of(
            "fmod",
            G_FREM,
            "fma",
            G_FMA,
            "sqrt",
            G_FSQRT,
            "floor",
            G_FFLOOR,
            "ceil",
            G_FCEIL,
            "trunc",
            G_INTRINSIC_TRUNC,
            "round",
            G_INTRINSIC_ROUND,
            "roundeven",
            G_INTRINSIC_ROUNDEVEN,
            "rint",
            G_FRINT,
            "nearbyint",
            G_FNEARBYINT);
    private static final Pattern LIBGCC = Pattern.compile("__([a-z]+?)([hsdxt][if])([hsdxt][if])?[23]?");

    private final Machine machine;
    private final Map<String, MachineFunction> called = new HashMap<>();

    Library(Machine machine) {
        this.machine = machine;
    }

    Map<String, MachineFunction> called() {
        return called;
    }

    /** The registers that carry a value, taken from a list, and the type in each. */
    record Place(LLT type, LLT part, List<PhysReg> registers) {
        static Place of(LegalizerInfo info, LLT type, Iterator<PhysReg> free) {
            LLT part = info.isRegisterType(type) ? type : info.word();
            return new Place(
                    type,
                    part,
                    Stream.generate(free::next)
                            .limit(Bits.partCount(type, part))
                            .toList());
        }

        private LLT padded() {
            return LLT.scalar(registers.size() * part.bits());
        }

        void write(CodeBuilder b, VReg value) {
            VReg[] parts = part == type
                    ? new VReg[] {value}
                    : b.unmerge(part, b.resize(G_ANYEXT, padded(), b.reinterpret(type.asScalar(), value)));
            for (int i = 0; i < parts.length; i++) {
                b.copy(registers.get(i), parts[i]);
            }
        }

        VReg read(CodeBuilder b) {
            VReg[] parts = new VReg[registers.size()];
            for (int i = 0; i < parts.length; i++) {
                parts[i] = b.function().newVReg(part);
                b.copy(parts[i], registers.get(i));
            }
            return part == type
                    ? parts[0]
                    : b.reinterpret(type, b.resize(G_TRUNC, type.asScalar(), b.merge(padded(), parts)));
        }

        void set(Interpreter interpreter, BigInteger value) {
            for (int i = 0; i < registers.size(); i++) {
                interpreter.set(
                        registers.get(i),
                        Math.min(part.bits(), type.bits() - i * part.bits()),
                        value.shiftRight(i * part.bits()));
            }
        }

        BigInteger get(Interpreter interpreter) {
            BigInteger value = ZERO;
            for (int i = registers.size() - 1; i >= 0; i--) {
                value = value.shiftLeft(part.bits()).or(interpreter.get(registers.get(i), part.bits()));
            }
            return value.and(Bits.mask(type.bits()));
        }
    }

    @Override
    public VReg lowerLibcall(CodeBuilder b, String name, LLT result, boolean signed, VReg... arguments) {
        Iterator<PhysReg> free = REGISTERS.iterator();
        List<Place> places = Stream.of(arguments)
                .map(argument -> Place.of(machine.info(), argument.type(), free))
                .toList();
        Place returned = Place.of(machine.info(), result, free);
        for (int i = 0; i < arguments.length; i++) {
            places.get(i).write(b, arguments[i]);
        }
        b.emit(G_CALL, b.symbolAddress(Symbol.external(name)));
        called.computeIfAbsent(name, key -> {
            MachineFunction function = new MachineFunction(Symbol.external(name), 1, machine.pointer());
            MachineIRBuilder body = new MachineIRBuilder(function).atEnd(function.addBlock());
            VReg value = compute(
                    body,
                    name,
                    result,
                    places.stream().map(place -> place.read(body)).toArray(VReg[]::new));
            assertThat(value.type()).as(name).isEqualTo(result);
            returned.write(body, value);
            body.emit(G_RETURN);
            return function;
        });
        return returned.read(b);
    }

    /** Works from the name alone, so that a wrong name gives a wrong result or none. */
    private VReg compute(CodeBuilder b, String name, LLT result, VReg[] arguments) {
        LLT type = arguments[0].type();
        Matcher helper = LIBGCC.matcher(name);
        if (!helper.matches()) {
            String suffix = type == F32 ? "f" : type == F64 ? "" : type == longDouble() ? "l" : "f128";
            assertThat(name).endsWith(suffix);
            return build(b, LIBM.get(name.substring(0, name.length() - suffix.length())), type, arguments);
        }
        String stem = helper.group(1);
        assertThat(type).as(name).isEqualTo(MODES.get(helper.group(2)));
        if (helper.group(3) != null) {
            return build(b, CONVERSIONS.get(stem), MODES.get(helper.group(3)), arguments);
        }
        Opcode opcode = (type.isFloat() ? FLOAT : INTEGER).get(stem);
        if (opcode != null) {
            return build(b, opcode, type, arguments);
        }
        VReg unordered = b.compare(F_UNO, arguments[0], arguments[1]);
        if (stem.equals("unord")) {
            return b.resize(G_ZEXT, result, unordered);
        }
        VReg order = b.sub(
                b.resize(G_ZEXT, result, b.compare(F_OGT, arguments[0], arguments[1])),
                b.resize(G_ZEXT, result, b.compare(F_OLT, arguments[0], arguments[1])));
        return b.select(unordered, b.constant(result, stem.startsWith("g") ? -2 : 2), order);
    }

    private static VReg build(CodeBuilder b, Opcode opcode, LLT type, VReg[] arguments) {
        return b.build(opcode, type, Arrays.copyOf(arguments, arguments.length, MachineOperand[].class));
    }

    @Override
    public LLT longDouble() {
        return machine.longDouble();
    }
}
