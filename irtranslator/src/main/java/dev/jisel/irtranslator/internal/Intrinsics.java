package dev.jisel.irtranslator.internal;

import static dev.jisel.mir.Opcode.*;

import dev.jisel.ir.Attributes;
import dev.jisel.ir.Condition;
import dev.jisel.ir.Function;
import dev.jisel.ir.GlobalValue;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.Names;
import dev.jisel.irtranslator.TargetLowering;
import dev.jisel.irtranslator.internal.MaskedAccess.Layout;
import dev.jisel.mir.CodeBuilder;
import dev.jisel.mir.FrameInfo;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.VReg;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The intrinsics that can be translated, by name. */
public final class Intrinsics {
    /** A translation, for calls of the {@linkplain IntrinsicCall#hasShape shape}. */
    record Rule(String shape, Consumer<IntrinsicCall> translation) {}

    private static final int FLOAT_CLASSES = 10;
    private static final Pattern TYPE_SUFFIXES = Pattern.compile("\\.(v\\d+)?(i|f|bf|p)?\\d.*");

    private final Map<Function, Rule> rules = new ConcurrentHashMap<>();

    void translate(Function intrinsic, IntrinsicCall call) {
        Rule rule = rules.computeIfAbsent(intrinsic, function -> {
            TargetLowering.Intrinsic own = call.values().environment().target().intrinsic(function.name());
            return own != null ? new Rule("*=*", each -> ofTarget(own, each)) : rule(baseName(function.name()));
        });
        if (rule == null) {
            throw new InputError("the intrinsic @" + Names.display(intrinsic.name()) + " is not supported");
        }
        call.require(call.hasShape(rule.shape));
        rule.translation.accept(call);
    }

    private static void ofTarget(TargetLowering.Intrinsic intrinsic, IntrinsicCall call) {
        VReg[] arguments = call.arguments();
        List<LLT> results = call.values().leafTypes(call.instruction());
        if (!results.equals(intrinsic.results())
                || !Arrays.stream(arguments).map(VReg::type).toList().equals(intrinsic.parameters())) {
            throw new InputError(
                    "this intrinsic takes " + intrinsic.parameters() + " and gives " + intrinsic.results());
        }
        call.values().define(call.instruction(), intrinsic.translation().apply(call.builder(), arguments));
    }

    /** The name without {@code llvm.} and without the suffixes that name types. */
    private static String baseName(String name) {
        return TYPE_SUFFIXES.matcher(name.substring("llvm.".length())).replaceFirst("");
    }

    private static @Nullable Rule rule(String name) {
        return switch (name) {
            case "lifetime.start",
                    "lifetime.end",
                    "assume",
                    "donothing",
                    "sideeffect",
                    "prefetch",
                    "va_end",
                    "invariant.end",
                    "var.annotation",
                    "codeview.annotation",
                    "pseudoprobe",
                    "fake.use",
                    "experimental.noalias.scope.decl",
                    "dbg.declare",
                    "dbg.value",
                    "dbg.label",
                    "dbg.assign" -> new Rule("v=*", call -> {});
            case "invariant.start" ->
                new Rule("p=*", call -> call.define(call.builder().undefined(call.type())));
            case "annotation", "ptr.annotation" -> identity("x=_xxx" + (name.startsWith("ptr") ? "x" : ""));
            case "ssa.copy", "arithmetic.fence" -> identity("x=_");
            case "allow.runtime.check", "allow.ubsan.check" ->
                new Rule("i=*", call -> call.define(call.builder().constant(call.type(), 1)));
            case "expect" -> identity("I=II");
            case "expect.with.probability" -> identity("I=IIf");
            case "launder.invariant.group", "strip.invariant.group" -> identity("p=p");
            case "threadlocal.address" ->
                new Rule("p=p", call -> {
                    call.require(call.instruction().operand(1) instanceof GlobalValue global
                            && global.header().threadLocal() != GlobalValue.ThreadLocalModel.NONE);
                    call.define(call.argument(0));
                });
            case "is.constant" ->
                new Rule("i=*", call -> call.define(call.builder().constant(call.type(), 0)));
            case "objectsize" ->
                new Rule(
                        "i=pccc",
                        call -> call.define(call.builder().constant(call.type(), call.constant(1) != 0 ? 0 : -1)));
            case "trap" -> trap("v=", G_TRAP);
            case "ubsantrap" -> trap("v=c", G_TRAP);
            case "debugtrap" -> trap("v=", G_DEBUGTRAP);

            case "memcpy", "memcpy.inline", "memmove" ->
                new Rule("v=xxic", call -> MemoryCalls.copy(call, name.equals("memmove"), name.endsWith("inline")));
            case "memset", "memset.inline" ->
                new Rule("v=xbic", call -> MemoryCalls.fill(call, name.endsWith("inline")));
            case "experimental.stackmap" -> new Rule("v=*", StackMaps::stackMap);
            case "experimental.patchpoint", "experimental.patchpoint.void" -> new Rule("*=*", StackMaps::patchPoint);
            case "va_start" -> new Rule("v=p", Intrinsics::vaStart);
            case "va_copy" ->
                new Rule(
                        "v=pp",
                        call -> call.lowering()
                                .memory()
                                .copy(
                                        call.builder(),
                                        call.pointer(0),
                                        call.pointer(1),
                                        call.builder()
                                                .constant(
                                                        LLT.S32,
                                                        call.lowering()
                                                                .vaListSize(call.lowering()
                                                                        .conventionOf(call.function()))),
                                        false,
                                        false,
                                        true));
            case "stacksave" ->
                new Rule("p=", call -> call.define(dynamicStack(call).build(G_STACKSAVE, call.type())));
            case "stackrestore" -> new Rule("v=p", call -> dynamicStack(call).emit(G_STACKRESTORE, call.argument(0)));
            case "frameaddress", "returnaddress" ->
                new Rule("p=c", call -> Stack.walk(call, name.startsWith("return")));
            case "addressofreturnaddress" -> new Rule("p=", NamedRegisters::addressOfReturnAddress);
            case "read_register", "read_volatile_register" -> new Rule("I=", NamedRegisters::read);
            case "write_register" -> new Rule("v=*", NamedRegisters::write);
            case "eh.typeid.for" ->
                new Rule(
                        "i=p",
                        call -> call.define(call.builder()
                                .constant(
                                        call.type(),
                                        call.exceptions()
                                                .typeNumber(call.instruction().operand(1)))));
            case "ptrmask" -> new Rule("p=pi", Intrinsics::maskPointer);
            case "load.relative" -> new Rule("p=pi", Intrinsics::loadRelative);

            case "smin" -> direct("I=II", G_SMIN);
            case "smax" -> direct("I=II", G_SMAX);
            case "umin" -> direct("I=II", G_UMIN);
            case "umax" -> direct("I=II", G_UMAX);
            case "scmp" -> threeWay(Condition.SGT);
            case "ucmp" -> threeWay(Condition.UGT);
            case "abs" -> new Rule("I=Ic", Intrinsics::absolute);
            case "ctlz" -> flagged(G_CTLZ, G_CTLZ_ZERO_UNDEF);
            case "cttz" -> flagged(G_CTTZ, G_CTTZ_ZERO_UNDEF);
            case "ctpop" -> direct("I=I", G_CTPOP);
            case "bswap" -> new Rule("I=I", Intrinsics::swapBytes);
            case "bitreverse" -> direct("I=I", G_BITREVERSE);
            case "fshl" -> funnel(G_FSHL, G_ROTL);
            case "fshr" -> funnel(G_FSHR, G_ROTR);
            case "uadd.sat" -> direct("I=II", G_UADDSAT);
            case "sadd.sat" -> direct("I=II", G_SADDSAT);
            case "usub.sat" -> direct("I=II", G_USUBSAT);
            case "ssub.sat" -> direct("I=II", G_SSUBSAT);
            case "ushl.sat" -> direct("I=II", G_USHLSAT);
            case "sshl.sat" -> direct("I=II", G_SSHLSAT);
            case "uadd.with.overflow" -> overflow(G_UADDO);
            case "sadd.with.overflow" -> overflow(G_SADDO);
            case "usub.with.overflow" -> overflow(G_USUBO);
            case "ssub.with.overflow" -> overflow(G_SSUBO);
            case "umul.with.overflow" -> overflow(G_UMULO);
            case "smul.with.overflow" -> overflow(G_SMULO);

            case "fabs" -> direct("F=F", G_FABS);
            case "sqrt" -> direct("F=F", G_FSQRT);
            case "floor" -> direct("F=F", G_FFLOOR);
            case "ceil" -> direct("F=F", G_FCEIL);
            case "trunc" -> direct("F=F", G_INTRINSIC_TRUNC);
            case "round" -> direct("F=F", G_INTRINSIC_ROUND);
            case "roundeven" -> direct("F=F", G_INTRINSIC_ROUNDEVEN);
            case "rint" -> direct("F=F", G_FRINT);
            case "nearbyint" -> direct("F=F", G_FNEARBYINT);
            case "copysign" -> direct("F=FF", G_FCOPYSIGN);
            case "minimumnum" -> new Rule("F=FF", call -> MathCalls.ignoringNaNs(call, G_FMINNUM));
            case "maximumnum" -> new Rule("F=FF", call -> MathCalls.ignoringNaNs(call, G_FMAXNUM));
            case "minnum" -> direct("F=FF", G_FMINNUM);
            case "maxnum" -> direct("F=FF", G_FMAXNUM);
            case "minimum" -> direct("F=FF", G_FMINIMUM);
            case "maximum" -> direct("F=FF", G_FMAXIMUM);
            case "canonicalize" -> new Rule("F=F", MathCalls::canonicalize);
            case "fma" -> direct("F=FFF", G_FMA);
            case "fmuladd" -> new Rule("F=FFF", call -> call.define(multiplyAndAdd(call, call.arguments())));
            case "fptosi.sat" -> direct("i=F", G_FPTOSI_SAT);
            case "fptoui.sat" -> direct("i=F", G_FPTOUI_SAT);
            case "is.fpclass" -> new Rule("i=Fc", Intrinsics::testClass);
            case "masked.load" -> new Rule("x=*", call -> MaskedAccess.load(call, Layout.CONSECUTIVE));
            case "masked.gather" -> new Rule("x=*", call -> MaskedAccess.load(call, Layout.SCATTERED));
            case "masked.expandload" -> new Rule("x=*", call -> MaskedAccess.load(call, Layout.PACKED));
            case "masked.store" -> new Rule("v=*", call -> MaskedAccess.store(call, Layout.CONSECUTIVE));
            case "masked.scatter" -> new Rule("v=*", call -> MaskedAccess.store(call, Layout.SCATTERED));
            case "masked.compressstore" -> new Rule("v=*", call -> MaskedAccess.store(call, Layout.PACKED));
            case "experimental.vp.strided.load" -> new Rule("x=pxxx", MaskedAccess::loadStrided);
            case "experimental.vp.strided.store" -> new Rule("v=xpxxx", MaskedAccess::storeStrided);
            case "vector.reverse" -> new Rule("x=_", VectorIntrinsics::reverse);
            case "vector.extract" -> new Rule("x=xc", VectorIntrinsics::extract);
            case "vector.insert" -> new Rule("x=_xc", VectorIntrinsics::insert);
            case "vector.splice", "vector.splice.left" -> new Rule("x=__c", call -> VectorIntrinsics.splice(call, 1));
            case "vector.splice.right" -> new Rule("x=__c", call -> VectorIntrinsics.splice(call, -1));
            case "vector.interleave2", "vector.interleave3", "vector.interleave4" ->
                new Rule("x=*", VectorIntrinsics::interleave);
            case "vector.deinterleave2", "vector.deinterleave3", "vector.deinterleave4" ->
                new Rule("*=x", VectorIntrinsics::deinterleave);
            case "experimental.vector.extract.last.active" -> new Rule("x=xx_", VectorIntrinsics::lastActiveLane);
            case "stepvector" ->
                new Rule("I=", call -> call.define(VectorIntrinsics.steps(call.builder(), call.type())));
            case "get.active.lane.mask" -> new Rule("x=II", VectorIntrinsics::activeLanes);
            case "experimental.cttz.elts" -> new Rule("x=Ic", VectorIntrinsics::countTrailingZeroLanes);
            case "vector.reduce.add" -> reduction("e=I", G_ADD);
            case "vector.reduce.mul" -> reduction("e=I", G_MUL);
            case "vector.reduce.and" -> reduction("e=I", G_AND);
            case "vector.reduce.or" -> reduction("e=I", G_OR);
            case "vector.reduce.xor" -> reduction("e=I", G_XOR);
            case "vector.reduce.smin" -> reduction("e=I", G_SMIN);
            case "vector.reduce.smax" -> reduction("e=I", G_SMAX);
            case "vector.reduce.umin" -> reduction("e=I", G_UMIN);
            case "vector.reduce.umax" -> reduction("e=I", G_UMAX);
            case "vector.reduce.fadd" -> reduction("e=eF", G_FADD);
            case "vector.reduce.fmul" -> reduction("e=eF", G_FMUL);
            case "vector.reduce.fmin" -> reduction("e=F", G_FMINNUM);
            case "vector.reduce.fmax" -> reduction("e=F", G_FMAXNUM);
            case "vector.reduce.fminimum" -> reduction("e=F", G_FMINIMUM);
            case "vector.reduce.fmaximum" -> reduction("e=F", G_FMAXIMUM);
            default ->
                name.startsWith(ConstrainedFloats.PREFIX)
                        ? ConstrainedFloats.rule(name.substring(ConstrainedFloats.PREFIX.length()))
                        : MathCalls.rule(name);
        };
    }

    private static Rule identity(String shape) {
        return new Rule(shape, call -> call.define(call.argument(0)));
    }

    /** A function that takes the place of a trap is given the kind of a failed check. */
    private static Rule trap(String shape, Opcode opcode) {
        return new Rule(shape, call -> {
            String function = call.instruction()
                    .detail(Instruction.Call.class)
                    .attributes()
                    .function()
                    .get(Attributes.Key.TRAP_FUNC_NAME);
            if (function == null || function.isEmpty()) {
                call.builder().emit(opcode);
                return;
            }
            VReg[] kind = call.argumentCount() == 0
                    ? new VReg[0]
                    : new VReg[] {call.builder().constant(call.lowering().intType(), call.constant(0) & 0xFF)};
            call.lowering().lowerLibcall(call.builder(), function, null, false, kind);
        });
    }

    private static Rule direct(String shape, Opcode opcode) {
        return new Rule(shape, call -> call.define(call.builder().build(opcode, call.type(), call.arguments())));
    }

    private static Rule flagged(Opcode ifClear, Opcode ifSet) {
        return new Rule(
                "I=Ic",
                call -> call.define(call.builder().unary(call.constant(1) != 0 ? ifSet : ifClear, call.argument(0))));
    }

    private static void absolute(IntrinsicCall call) {
        VReg sum = call.distances().sumFor(call.instruction());
        call.define(sum != null ? sum : call.builder().unary(G_ABS, call.argument(0)));
    }

    private static Rule overflow(Opcode opcode) {
        return new Rule("o=II", call -> {
            VReg[] arguments = call.arguments();
            LLT type = arguments[0].type();
            call.define(call.builder().build(opcode, List.of(type, type.withElement(LLT.S1)), arguments));
        });
    }

    private static Rule funnel(Opcode shift, Opcode rotation) {
        return new Rule("I=III", call -> {
            VReg[] arguments = call.arguments();
            call.define(
                    arguments[0] == arguments[1]
                            ? call.builder().binary(rotation, arguments[0], arguments[2])
                            : call.builder().build(shift, call.type(), arguments));
        });
    }

    private static Rule threeWay(Condition greater) {
        return new Rule("i=II", call -> {
            CodeBuilder builder = call.builder();
            VReg above =
                    builder.resize(G_ZEXT, call.type(), builder.compare(greater, call.argument(0), call.argument(1)));
            VReg below = builder.resize(
                    G_ZEXT, call.type(), builder.compare(greater.swapped(), call.argument(0), call.argument(1)));
            call.define(builder.sub(above, below));
        });
    }

    private static Rule reduction(String shape, Opcode opcode) {
        return new Rule(shape, call -> VectorIntrinsics.reduce(call, opcode));
    }

    /** Fused where the target has an instruction for that. */
    static VReg multiplyAndAdd(IntrinsicCall call, VReg[] terms) {
        CodeBuilder builder = call.builder();
        return call.values().environment().isLegal().test(G_FMA, call.type().element())
                ? builder.build(G_FMA, terms[0].type(), terms)
                : builder.binary(G_FADD, builder.binary(G_FMUL, terms[0], terms[1]), terms[2]);
    }

    private static void swapBytes(IntrinsicCall call) {
        if (call.type().element().bits() % 16 != 0) {
            throw new InputError("llvm.bswap needs an even number of bytes");
        }
        call.define(call.builder().unary(G_BSWAP, call.argument(0)));
    }

    private static void testClass(IntrinsicCall call) {
        call.require(call.constant(1) >>> FLOAT_CLASSES == 0);
        call.define(call.builder()
                .build(G_IS_FPCLASS, call.type(), call.argument(0), MachineOperand.Imm.of(call.constant(1))));
    }

    private static CodeBuilder dynamicStack(IntrinsicCall call) {
        call.builder().function().frame().set(FrameInfo.Flag.DYNAMIC);
        return call.builder();
    }

    private static void vaStart(IntrinsicCall call) {
        if (!call.function().isVariadic()) {
            throw new InputError("llvm.va_start in a function that is not variadic");
        }
        call.lowering().lowerVaStart(call.builder(), call.function(), call.argument(0));
    }

    private static void maskPointer(IntrinsicCall call) {
        CodeBuilder builder = call.builder();
        LLT bits = call.type().asScalar();
        call.define(builder.reinterpret(
                call.type(),
                builder.and(
                        builder.reinterpret(bits, call.argument(0)), builder.resize(G_SEXT, bits, call.argument(1)))));
    }

    private static void loadRelative(IntrinsicCall call) {
        CodeBuilder builder = call.builder();
        LLT bits = call.type().asScalar();
        VReg base = call.argument(0);
        VReg entry = builder.build(G_PTR_ADD, call.type(), base, builder.resize(G_SEXT, bits, call.argument(1)));
        call.define(builder.build(
                G_PTR_ADD,
                call.type(),
                base,
                builder.resize(G_SEXT, bits, builder.loadValue(LLT.S32, entry, 4, false))));
    }
}
