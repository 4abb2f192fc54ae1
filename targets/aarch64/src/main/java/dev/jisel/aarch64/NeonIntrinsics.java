package dev.jisel.aarch64;

import static dev.jisel.aarch64.AArch64LegalizerInfo.P0;
import static dev.jisel.mir.LLT.*;
import static dev.jisel.mir.Opcode.*;

import dev.jisel.irtranslator.TargetLowering.Intrinsic;
import dev.jisel.legalizer.LegalizerInfo;
import dev.jisel.mir.CodeBuilder;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.VReg;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The intrinsics {@code llvm.aarch64.neon.*}. Nearly each is the instruction that its name spells, on the types that follow the name. */
record NeonIntrinsics(LegalizerInfo rules) {
    /** The name is without its prefix. */
    @Nullable
    Intrinsic find(String name) {
        List<String> words = List.of(name.replaceFirst("\\.laneq?\\.", "lane.").split("\\.", -1));
        List<LLT> types = words.stream()
                .skip(1)
                .map(NeonIntrinsics::type)
                .filter(Objects::nonNull)
                .toList();
        String stem = words.get(0)
                .replaceFirst("^vs([lr]i)$", "s$1")
                .replaceFirst("^vcvtfp2fx([su])$", "fcvtz$1/fixed")
                .replaceFirst("^vcvtfx([su])2fp$", "$1cvtf/fixed");
        if (types.isEmpty()
                || types.size() > 2
                || !words.stream().skip(1).allMatch(word -> word.equals("p0") || type(word) != null)) {
            return null;
        }
        LLT first = types.get(0);
        LLT last = types.get(types.size() - 1);
        if (stem.matches("[suf](add|max|min)v|[su]addlv|f(max|min)nmv")) {
            return last.isVector() ? reduction(stem, first, last) : null;
        }
        if (stem.matches("(ld|st)[2-4]lane|ld[2-4]r") || (stem.matches("(ld|st)(1x)?[2-4]") && !first.isVector())) {
            return members(stem, first);
        }
        if (stem.matches("sqr?dmulhlane")) {
            return byLane(direct(Neon.get(stem.replace("lane", "")), first, null), first, last);
        }
        Family family = Neon.find(stem);
        if (family == null || stem.matches("dup.*|u?mov.*|ext|addv")) {
            return null;
        }
        return stem.startsWith("ld") || stem.startsWith("st")
                ? structures(family, first)
                : direct(family, first, types.size() > 1 ? last : null);
    }

    /** The type that a word such as {@code v4i32} names, if it fits a register. */
    private static @Nullable LLT type(String word) {
        Matcher parts = Pattern.compile("(?:v(\\d\\d?))?(i8|[if](?:16|32|64))").matcher(word);
        if (!parts.matches()) {
            return null;
        }
        int bits = Integer.parseInt(parts.group(2).substring(1));
        int length = parts.group(1) == null ? 1 : Integer.parseInt(parts.group(1));
        return Size.find(bits, length) == null
                ? null
                : LLT.vector(
                        length,
                        parts.group(2).charAt(0) == 'i' ? LLT.scalar(bits) : bits == 16 ? F16 : bits == 32 ? F32 : F64);
    }

    private static LLT filled(LLT type) {
        return LLT.vector(128 / type.element().bits(), type.element());
    }

    /** A register whose first lanes are a value. */
    private VReg padded(CodeBuilder b, VReg value) {
        if (value.type().isVector()) {
            return rules.breakDown(value.type()).split(b, value, G_ANYEXT)[0];
        }
        return b.splat(filled(value.type()), value);
    }

    private VReg firstLanes(CodeBuilder b, LLT type, VReg register) {
        return type.isVector() ? rules.breakDown(type).join(b, type, register) : b.unmerge(type, register)[0];
    }

    /** A scalar is computed in the first lane of a vector. */
    private @Nullable Intrinsic direct(Family family, LLT result, @Nullable LLT stated) {
        int bits = result.element().bits();
        boolean widens = family.fields.get(0).view() == 'U';
        int narrow = widens ? bits / 2 : bits;
        boolean pairs = family.mnemonic.endsWith("lp");
        Size size = Stream.of(
                        Size.find(narrow, result.length()),
                        Size.find(narrow, 64 / narrow),
                        Size.find(narrow, 128 / narrow))
                .filter(each -> family.has(each) && (each.isFull() || !pairs))
                .findFirst()
                .orElse(null);
        if (size == null || (stated != null && (stated.element().bits() != narrow || stated.bits() != result.bits()))) {
            return null;
        }
        AArch64Row row = family.at(size);
        List<LLT> parameters = new ArrayList<>(row.operand(1).tiedTo() >= 0 ? List.of(result) : List.of());
        for (Family.Field field : family.fields.subList(1, family.fields.size())) {
            parameters.add(
                    switch (field.view()) {
                        case '$' -> S32;
                        case 'T' -> LLT.vector(16, S8);
                        case 'U' -> result.withElement(LLT.scalar(2 * narrow));
                        default -> stated != null ? stated : widens ? result.withElement(LLT.scalar(narrow)) : result;
                    });
        }
        return Intrinsic.value(result, parameters, (b, given) -> {
            MachineOperand[] uses = new MachineOperand[given.length];
            Arrays.setAll(
                    uses,
                    i -> row.operand(1 + i).range() != null
                            ? AArch64TargetLowering.lastImmediate(row, given[i])
                            : padded(b, given[i]));
            return firstLanes(b, result, b.compute(row, filled(result), uses));
        });
    }

    /** With no instruction across these lanes, neighbours are combined until one is left. */
    private @Nullable Intrinsic reduction(String stem, LLT result, LLT vector) {
        Size size = Size.of(vector);
        boolean widens = stem.endsWith("lv");
        String name = widens || stem.startsWith("f") || !stem.contains("add") ? stem : "addv";
        Family across = Neon.find(name);
        Family pairwise = Neon.get(name.substring(0, name.length() - 1) + "p");
        LLT lane = widens ? LLT.scalar(2 * size.bits) : vector.element();
        boolean atOnce = across != null && across.has(size);
        if ((!atOnce && !pairwise.has(widens ? Size.full(size.bits) : size))
                || lane.isFloat() != stem.startsWith("f")
                || (lane != result && (lane.isFloat() || result != S32))) {
            return null;
        }
        return Intrinsic.value(result, List.of(vector), (b, given) -> {
            VReg rest = padded(b, given[0]);
            if (across != null && atOnce) {
                rest = b.compute(across.at(size), filled(lane), rest);
            } else if (widens) {
                rest = b.compute(pairwise.at(Size.full(size.bits)), filled(lane), rest);
            }
            for (int lanes = size.lanes; !atOnce && !widens && lanes > 1; lanes /= 2) {
                rest = b.compute(pairwise.at(size), filled(lane), rest, rest);
            }
            return b.resize(stem.startsWith("s") ? G_SEXT : G_ZEXT, result, firstLanes(b, lane, rest));
        });
    }

    /** A load or a store of several vectors, whose lanes may alternate in memory. */
    private @Nullable Intrinsic structures(Family family, LLT type) {
        if (!family.has(Size.of(type))) {
            return null;
        }
        AArch64Row row = family.at(type);
        int count = row.operandCount() - 1;
        List<LLT> vectors = Collections.nCopies(count, type);
        if (row.defCount() > 0) {
            return new Intrinsic(
                    vectors,
                    List.of(P0),
                    (b, given) -> Stream.of(b.compute(row, Collections.nCopies(count, filled(type)), null, given[0]))
                            .map(register -> firstLanes(b, type, register))
                            .toList());
        }
        return Intrinsic.effect(
                AArch64Registers.join(vectors, List.of(P0)),
                (b, given) -> b.emit(
                        row,
                        IntStream.rangeClosed(0, count)
                                .mapToObj(i -> i < count ? padded(b, given[i]) : given[i])
                                .toArray(MachineOperand[]::new)));
    }

    /** An intrinsic whose second vector is one lane of another, in all places. */
    private static @Nullable Intrinsic byLane(@Nullable Intrinsic whole, LLT type, LLT other) {
        return whole == null || !other.isVector() || other.element() != type.element()
                ? null
                : new Intrinsic(
                        List.of(type),
                        List.of(type, other, S32),
                        (b, given) -> whole.translation().apply(b, new VReg[] {
                            given[0], b.splat(type, b.build(G_EXTRACT_VECTOR_ELT, type.element(), given[1], given[2]))
                        }));
    }

    /** A load or a store of one structure. Each member goes to or from one lane of its own vector, or to all of its lanes. */
    private static Intrinsic members(String stem, LLT type) {
        int count = Integer.parseInt(stem.replace("1x", "").substring(2, 3));
        boolean store = stem.startsWith("st");
        boolean indexed = stem.endsWith("lane");
        LLT lane = type.element();
        List<LLT> vectors = Collections.nCopies(count, type);
        return new Intrinsic(
                store ? List.of() : vectors,
                AArch64Registers.join(store || indexed ? vectors : List.of(), indexed ? List.of(S64, P0) : List.of(P0)),
                (b, given) -> {
                    List<VReg> results = new ArrayList<>();
                    for (int i = 0; i < count; i++) {
                        VReg address = b.offset(given[given.length - 1], (long) i * lane.bytes());
                        if (store) {
                            b.storeValue(
                                    type.isVector()
                                            ? b.build(G_EXTRACT_VECTOR_ELT, lane, given[i], given[count])
                                            : given[i],
                                    address,
                                    1,
                                    false);
                        } else {
                            VReg member = b.loadValue(lane, address, 1, false);
                            results.add(
                                    indexed && type.isVector()
                                            ? b.build(G_INSERT_VECTOR_ELT, type, given[i], member, given[count])
                                            : b.splat(type, member));
                        }
                    }
                    return results;
                });
    }
}
