package dev.jisel.legalizer;

import dev.jisel.legalizer.internal.Bits;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.LLT;
import dev.jisel.mir.VReg;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The rules for some opcodes. The first one that matches decides; where none does, the defaults do. A method that takes
 * plain types compares them with type 0.
 */
public final class RuleSet {
    /** Classes rather than lambdas, which a cold JVM is slow to link. */
    private interface Rule {
        @Nullable
        Action match(LegalityQuery query);
    }

    private record ForTypes(
            @Nullable List<LLT> first, @Nullable List<LLT> second, Action action) implements Rule {
        @Override
        public @Nullable Action match(LegalityQuery query) {
            return (first == null || first.contains(query.type(0)))
                            && (second == null || second.contains(query.type(1)))
                    ? action
                    : null;
        }
    }

    private record When(Predicate<LegalityQuery> test, Action action) implements Rule {
        @Override
        public @Nullable Action match(LegalityQuery query) {
            return test.test(query) ? action : null;
        }
    }

    private record Clamp(int index, LLT min, LLT max) implements Rule {
        @Override
        public @Nullable Action match(LegalityQuery query) {
            LLT type = query.type(index);
            if (!type.isScalar()) {
                return null;
            }
            return type.bits() < min.bits()
                    ? Action.widen(index, min)
                    : type.bits() > max.bits() ? Action.narrow(index, max) : null;
        }
    }

    private record PowerOf2(int index) implements Rule {
        @Override
        public @Nullable Action match(LegalityQuery query) {
            LLT type = query.type(index);
            return type.isScalar() && Integer.bitCount(type.bits()) > 1
                    ? Action.widen(index, LLT.scalar(Bits.powerOf2Ceiling(type.bits())))
                    : null;
        }
    }

    private final List<Rule> rules = new ArrayList<>();

    RuleSet() {}

    /** Like every rule that calls something legal, this holds only where all its types are register types. */
    public RuleSet legalFor(LLT... types) {
        return legalFor(List.of(types));
    }

    public RuleSet legalFor(List<LLT> types) {
        return add(new ForTypes(types, null, Action.LEGAL));
    }

    /** Legal for any of the first types as type 0 with any of the second as type 1. */
    public RuleSet legalFor(List<LLT> first, List<LLT> second) {
        return add(new ForTypes(first, second, Action.LEGAL));
    }

    public RuleSet legalIf(Predicate<LegalityQuery> test) {
        return add(new When(test, Action.LEGAL));
    }

    /** Widens an integer whose width is no power of two. */
    public RuleSet widenToPowerOf2(int typeIndex) {
        return add(new PowerOf2(typeIndex));
    }

    /** Widens an integer that is narrower than {@code min}, and splits one that is wider than {@code max}. */
    public RuleSet clampScalar(int typeIndex, LLT min, LLT max) {
        return add(new Clamp(typeIndex, min, max));
    }

    public RuleSet libcallFor(LLT... types) {
        return add(new ForTypes(List.of(types), null, Action.LIBCALL));
    }

    public RuleSet libcallFor(List<LLT> first, List<LLT> second) {
        return add(new ForTypes(first, second, Action.LIBCALL));
    }

    public RuleSet customFor(CustomAction action, LLT... types) {
        return add(new ForTypes(List.of(types), null, Action.custom(action)));
    }

    public RuleSet customIf(Predicate<LegalityQuery> test, CustomAction action) {
        return add(new When(test, Action.custom(action)));
    }

    /**
     * A conversion of vectors between lanes of two widths, for which a row converts the first lanes of one register into those of another.
     * The wider lanes fill the register.
     */
    public RuleSet convertWith(Supplier<InstrDesc> row, LLT toRegister, LLT fromRegister) {
        int group = Math.min(toRegister.length(), fromRegister.length());
        LLT to = toRegister.element();
        LLT from = fromRegister.element();
        return customIf(
                query -> query.type(0).element() == to
                        && query.type(1).element() == from
                        && query.type(0).length() % group == 0,
                (conversion, b) -> {
                    VReg[] lanes = b.unmerge(from, conversion.reg(1));
                    for (int i = 0; i < lanes.length; i += group) {
                        VReg[] first = new VReg[fromRegister.length()];
                        Arrays.fill(first, b.undefined(from));
                        System.arraycopy(lanes, i, first, 0, group);
                        System.arraycopy(
                                b.unmerge(to, b.compute(row.get(), toRegister, b.merge(fromRegister, first))),
                                0,
                                lanes,
                                i,
                                group);
                    }
                    return CustomAction.replaceWith(b.merge(conversion.reg(0).type(), lanes));
                });
    }

    /** Moves, selects or compares the floats or pointers as integers; float arithmetic becomes a libcall. */
    public RuleSet softenFor(LLT... types) {
        return add(new ForTypes(List.of(types), null, Action.SOFTEN));
    }

    public RuleSet lowerFor(LLT... types) {
        return add(new ForTypes(List.of(types), null, Action.LOWER));
    }

    /** Works lane by lane on every vector that is left, even where a shorter vector is legal. */
    public RuleSet scalarize() {
        return add(new When(query -> query.type(0).isVector(), Action.SCALARIZE));
    }

    /** Expresses everything that is left in simpler operations. */
    public void lower() {
        add(new ForTypes(null, null, Action.LOWER));
    }

    /** Hands everything that is left to the action. */
    public void custom(CustomAction action) {
        add(new ForTypes(null, null, Action.custom(action)));
    }

    /** Refuses everything that is left. */
    public void unsupported() {
        add(new ForTypes(null, null, Action.UNSUPPORTED));
    }

    private RuleSet add(Rule rule) {
        rules.add(rule);
        return this;
    }

    @Nullable
    Action match(LegalityQuery query, boolean mayBeLegal) {
        for (Rule rule : rules) {
            Action action = rule.match(query);
            if (action != null && (mayBeLegal || action != Action.LEGAL)) {
                return action;
            }
        }
        return null;
    }
}
