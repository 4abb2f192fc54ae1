package dev.jisel.x86;

import static dev.jisel.mir.LLT.*;
import static dev.jisel.x86.X86PackedPatterns.*;

import dev.jisel.ir.Condition;
import dev.jisel.ir.InputError;
import dev.jisel.irtranslator.TargetLowering.Intrinsic;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.Operation;
import dev.jisel.mir.VReg;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The intrinsics {@code llvm.x86.sse.*} and {@code llvm.x86.sse2.*}. Nearly each is the instruction that its name
 * spells.
 */
final class X86Intrinsics {
    private X86Intrinsics() {}

    /** The name is without its family. */
    static @Nullable Intrinsic find(String name) {
        String mnemonic = name.replace(".128", "").replace(".", "");
        LLT floats = name.endsWith("ps") || name.contains("ss") ? V4F32 : V2F64;
        if (mnemonic.matches("ps(ll|rl)i?[wdq]|psrai?[wd]")) {
            return shift(mnemonic.replace("i", ""), mnemonic.contains("i"));
        }
        if (name.matches("u?comi(eq|lt|le|gt|ge|neq)\\.s[sd]")) {
            return compareFirst(name.substring(name.indexOf('i') + 1, name.indexOf('.')), floats);
        }
        return switch (mnemonic) {
            case "pmaddwd" -> direct(mnemonic, V4S32, V8S16, V8S16);
            case "pmulhw", "pmulhuw", "pavgw" -> direct(mnemonic, V8S16, V8S16, V8S16);
            case "pavgb" -> direct(mnemonic, V16S8, V16S8, V16S8);
            case "psadbw" -> direct(mnemonic, V2S64, V16S8, V16S8);
            case "packsswb", "packuswb" -> direct(mnemonic, V16S8, V8S16, V8S16);
            case "packssdw" -> direct(mnemonic, V8S16, V4S32, V4S32);
            case "pmovmskb" -> direct(mnemonic, S32, V16S8);
            case "movmskps", "movmskpd", "cvtss2si", "cvtsd2si" -> direct(mnemonic, S32, floats);
            case "minps", "maxps", "minpd", "maxpd", "minss", "maxss", "minsd", "maxsd" ->
                direct(mnemonic, floats, floats, floats);
            case "rcpps", "rsqrtps" -> direct(mnemonic, V4F32, V4F32);
            case "cvtps2dq", "cvttps2dq" -> direct(mnemonic, V4S32, V4F32);
            case "cvtpd2dq", "cvttpd2dq" -> direct(mnemonic, V4S32, V2F64);
            case "cvtpd2ps" -> direct(mnemonic, V4F32, V2F64);
            case "cvtss2si64" -> direct(PackedInstructions.CVTSS2SI64, S64, V4F32);
            case "cvtsd2si64" -> direct(PackedInstructions.CVTSD2SI64, S64, V2F64);
            case "cvttss2si", "cvttss2si64", "cvttsd2si", "cvttsd2si64" -> {
                LLT result = name.endsWith("64") ? S64 : S32;
                yield direct(
                        (floats == V4F32 ? SseInstructions.CVTTSS2SI : SseInstructions.CVTTSD2SI).at(result.bits()),
                        result,
                        floats);
            }
            case "cvtsd2ss" -> intoFirstLane(SseInstructions.CVTS2S.at(64), V4F32, V2F64);
            case "rcpss", "rsqrtss" -> intoFirstLane(PackedInstructions.get(mnemonic.replace("ss", "ps")), V4F32);
            case "cmpps", "cmppd", "cmpss", "cmpsd" ->
                Intrinsic.value(
                        floats,
                        List.of(floats, floats, S8),
                        (b, given) -> b.compute(
                                PackedInstructions.get(mnemonic), floats, given[0], given[1], predicate(given[2])));
            case "mfence" -> effect(SystemInstructions.MFENCE);
            case "lfence" -> effect(SystemInstructions.LFENCE);
            case "sfence" -> effect(SystemInstructions.SFENCE);
            case "pause" -> effect(SystemInstructions.PAUSE);
            case "clflush" -> onMemory(SystemInstructions.CLFLUSH);
            case "ldmxcsr" -> onMemory(SystemInstructions.LDMXCSR);
            case "stmxcsr" -> onMemory(SystemInstructions.STMXCSR);
            case "maskmovdqu" ->
                Intrinsic.effect(
                        List.of(V16S8, V16S8, X86Patterns.P0),
                        (b, given) -> b.emit(SystemInstructions.MASKMOVDQU, given));
            default -> null;
        };
    }

    private static Intrinsic direct(String mnemonic, LLT result, LLT... parameters) {
        return direct(PackedInstructions.get(mnemonic), result, parameters);
    }

    private static Intrinsic direct(X86Row row, LLT result, LLT... parameters) {
        return Intrinsic.value(result, List.of(parameters), (b, given) -> b.compute(row, result, given));
    }

    private static Intrinsic effect(X86Row row) {
        return Intrinsic.effect(List.of(), (b, given) -> b.emit(row));
    }

    private static Intrinsic onMemory(X86Row row) {
        return Intrinsic.effect(
                List.of(X86Patterns.P0), (b, given) -> b.emit(row, X86Addresses.at(given[0], Imm.of(0))));
    }

    /** The first argument, with the first lane computed from the last argument. */
    private static Intrinsic intoFirstLane(X86Row row, LLT... parameters) {
        return Intrinsic.value(V4F32, List.of(parameters), (b, given) -> {
            VReg[] lanes = b.unmerge(F32, given[0]);
            lanes[0] = b.unmerge(F32, b.compute(row, V4F32, given[given.length - 1]))[0];
            return b.merge(V4F32, lanes);
        });
    }

    private static Imm predicate(VReg value) {
        Operation constant = value.definedBy(Opcode.G_CONSTANT);
        if (constant == null || constant.imm(1) < 0 || constant.imm(1) > 7) {
            throw new InputError("the predicate must be a constant from 0 to 7");
        }
        return Imm.of(constant.imm(1));
    }

    private static Intrinsic shift(String mnemonic, boolean byScalar) {
        LLT type = mnemonic.endsWith("w") ? V8S16 : mnemonic.endsWith("d") ? V4S32 : V2S64;
        return !byScalar
                ? direct(mnemonic, type, type, type)
                : Intrinsic.value(
                        type,
                        List.of(type, S32),
                        (b, given) -> b.compute(
                                PackedInstructions.get(mnemonic),
                                type,
                                given[0],
                                b.reinterpret(F64, b.resize(Opcode.G_ZEXT, S64, given[1]))));
    }

    private static Intrinsic compareFirst(String relation, LLT type) {
        Condition condition =
                relation.equals("neq") ? Condition.F_UNE : Condition.valueOf("F_O" + relation.toUpperCase(Locale.ROOT));
        return Intrinsic.value(
                S32,
                List.of(type, type),
                (b, given) -> b.resize(
                        Opcode.G_ZEXT,
                        S32,
                        b.compare(
                                condition,
                                b.unmerge(type.element(), given[0])[0],
                                b.unmerge(type.element(), given[1])[0])));
    }
}
