package dev.jisel.aarch64;

import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.InstrDesc.Trait;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MachineOperand.Imm;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The loads or the stores of one kind of register, in each addressing mode. */
final class Access {
    private static final List<Size> FLOATS = List.of(Size.H, Size.S, Size.D, Size.Q);
    private static final IdentityHashMap<Family, Access> BY_OFFSET_FORM = new IdentityHashMap<>();

    static final Access LOAD = new Access("ldr?", "", "Rd", 0x38400000, AArch64Instructions.INTEGERS);
    static final Access STORE = new Access("str?", "", "Rt", 0x38000000, AArch64Instructions.INTEGERS);
    static final Access LOAD_SIGNED_W = new Access("ldrs!", "w", "Wd", 0x38C00000, List.of(Size.B, Size.H));
    static final Access LOAD_SIGNED_X = new Access("ldrs!", "x", "Xd", 0x38800000, List.of(Size.B, Size.H, Size.S));
    static final Access LOAD_FLOAT = new Access("ldr", "f", "Fd", 0x3C400000, FLOATS);
    static final Access STORE_FLOAT = new Access("str", "f", "Ft", 0x3C000000, FLOATS);

    /** An access that changes its base: before it is made, or after. */
    private record Indexed(Family before, Family after) {}

    /** With an offset in units of the size, or in bytes. */
    private record Offsets(Family scaled, Family unscaled) {}

    final Family byRegister;
    final Family byExtended;
    final Family byLowBits;
    private final Indexed indexed;

    /** Null for the loads that extend. */
    final @Nullable Family pair;

    private final @Nullable Indexed indexedPair;
    private final Offsets plain;

    /** The same rows with side effects, which no pass joins with another. */
    private final Offsets pinned;

    private Access(String mnemonic, String kind, String value, int bits, List<Size> sizes) {
        Trait effect = mnemonic.startsWith("ld") ? Trait.LOADS : Trait.STORES;
        BiFunction<String, Integer, Family> form = (text, mode) -> new Family(
                mnemonic + "/" + kind + text.replace("%", value), bits | mode, Size.Code.MEMORY, sizes, effect);
        byRegister = form.apply("r %, [An, Xm$lsl]", 0x206800);
        byExtended = form.apply("e %, [An, Wm, $extend$scale]", 0x200800);
        byLowBits = form.apply("low %, [An, $symbol]", 0x1000000);
        indexed =
                new Indexed(form.apply("pre %, [Au, $unscaled]!", 0xC00), form.apply("post %, [Au], $unscaled", 0x400));
        plain = offsets(mnemonic + "/" + kind + "i " + value, bits, sizes, effect);
        pinned = offsets(mnemonic + "/" + kind + "volatile " + value, bits, sizes, effect, Trait.SIDE_EFFECTS);
        boolean floating = kind.equals("f");
        String two = value + ", " + value.charAt(0) + (effect == Trait.LOADS ? "e" : "a");
        BiFunction<String, Integer, Family> pairForm = (text, mode) -> new Family(
                mnemonic.substring(0, 2) + "p/" + kind + text.replace("%", two),
                (bits & 0x4400000) | mode,
                floating ? Size.Code.FLOAT_PAIR : Size.Code.WIDTH,
                sizes.subList(floating ? 1 : 2, 4),
                effect);
        boolean pairs = floating || kind.isEmpty();
        pair = pairs ? pairForm.apply("i %, [An, $paired]", 0x29000000) : null;
        indexedPair = pairs
                ? new Indexed(
                        pairForm.apply("pre %, [Au, $paired]!", 0x29800000),
                        pairForm.apply("post %, [Au], $paired", 0x28800000))
                : null;
        for (Offsets forms : List.of(plain, pinned)) {
            BY_OFFSET_FORM.put(forms.scaled, this);
            BY_OFFSET_FORM.put(forms.unscaled, this);
        }
        if (pair != null) {
            BY_OFFSET_FORM.put(pair, this);
        }
    }

    private static Offsets offsets(String start, int bits, List<Size> sizes, Trait... traits) {
        return new Offsets(
                new Family(start + ", [On$offset]", bits | 0x1000000, Size.Code.MEMORY, sizes, traits),
                new Family(
                        start.substring(0, 2) + "u" + start.substring(2) + ", [On, $unscaled]",
                        bits,
                        Size.Code.MEMORY,
                        sizes,
                        traits));
    }

    static Access of(boolean store, boolean floating) {
        return floating ? (store ? STORE_FLOAT : LOAD_FLOAT) : store ? STORE : LOAD;
    }

    /** Null unless an instruction ends in a base, which it leaves as it is, and an offset. */
    static @Nullable Access withOffset(InstrDesc desc) {
        return desc instanceof AArch64Row row && row.isAccess() ? BY_OFFSET_FORM.get(row.family) : null;
    }

    static boolean reaches(long offset, Size size) {
        return isScaled(offset, size) || (offset >= -256 && offset < 256);
    }

    private static boolean isScaled(long offset, Size size) {
        return offset >= 0 && offset >> size.log() < 4096 && offset % (size.bits / 8) == 0;
    }

    /** The row for an offset that it {@link #reaches}. */
    AArch64Row at(Size size, long offset, boolean isVolatile) {
        Offsets forms = isVolatile ? pinned : plain;
        return (isScaled(offset, size) ? forms.scaled : forms.unscaled).at(size);
    }

    /** The access of one value or of a pair, at an offset that it reaches. */
    MachineInstr staying(Size size, List<MachineOperand> values, MachineOperand base, long offset) {
        return values.size() == 1
                ? at(size, offset, false).with(values.get(0), base, Imm.of(offset))
                : Objects.requireNonNull(pair).at(size).with(values.get(0), values.get(1), base, Imm.of(offset));
    }

    /** The access of one value or of a pair, which adds to its base before or after. */
    MachineInstr moving(Size size, List<MachineOperand> values, MachineOperand base, long step, boolean before) {
        Indexed forms = values.size() == 1 ? indexed : Objects.requireNonNull(indexedPair);
        AArch64Row row = (before ? forms.before : forms.after).at(size);
        List<MachineOperand> operands = new ArrayList<>(values);
        operands.addAll(row.is(Trait.LOADS) ? values.size() : 0, List.of(base, base));
        operands.add(Imm.of(step));
        return row.with(operands.toArray(new MachineOperand[0]));
    }
}
