package dev.jisel.legalizer;

import static dev.jisel.ir.Condition.F_OEQ;
import static dev.jisel.mir.LLT.S1;
import static dev.jisel.mir.Opcode.COPY;
import static dev.jisel.mir.Opcode.G_CALL;
import static dev.jisel.mir.Opcode.G_FCMP;
import static dev.jisel.mir.Opcode.G_STORE;
import static dev.jisel.mir.Opcode.G_TAIL_CALL;

import dev.jisel.calllowering.Breakdown;
import dev.jisel.ir.DataLayout;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MemoryAccess;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.Operation;
import dev.jisel.mir.VReg;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a target can do: the types that its registers hold, and rules for the operations on them. A target lists what
 * it has, and the defaults find a way for the rest. Once filled in, a table serves any number of threads.
 */
public class LegalizerInfo {
    private static final int BUCKETS = 1024;

    /** Immutable, so that threads can race to add one: the worst outcome is that a decision is made again. */
    private record Decision(
            LegalityQuery query, Action action, @Nullable Decision next) {}

    private final List<LLT> registerTypes;
    private final BitSet registerTypeIds = new BitSet();
    private final List<LLT> integers = new ArrayList<>();
    private final Map<Opcode, List<RuleSet>> rules = new EnumMap<>(Opcode.class);
    private final @Nullable Decision[] decisions = new Decision[BUCKETS];
    private final LLT word;

    /** Values of any other type are kept in pieces of these. With {@code s1} among them, booleans are not widened. */
    public LegalizerInfo(List<LLT> registerTypes) {
        this(registerTypes, 1);
    }

    /** Integer register types of fewer bits than given are there for the lanes of vectors. The target only moves them, and computes in wider ones. */
    public LegalizerInfo(List<LLT> registerTypes, int narrowestComputed) {
        this.registerTypes = List.copyOf(registerTypes);
        for (LLT type : registerTypes) {
            registerTypeIds.set(type.id());
            if (type.isScalar() && type.bits() >= narrowestComputed) {
                int place = 0;
                while (place < integers.size() && integers.get(place).bits() < type.bits()) {
                    place++;
                }
                integers.add(place, type);
            }
        }
        word = integers.isEmpty() ? S1 : integers.get(integers.size() - 1);
        if (word.bits() < 8 || Integer.bitCount(word.bits()) != 1) {
            throw new IllegalArgumentException(
                    "the widest integer register type must be s8, s16, s32 or a further power of two");
        }
    }

    /** Starts rules for these opcodes. They come after any that an opcode has already. */
    public final RuleSet forOps(Opcode... opcodes) {
        RuleSet added = new RuleSet();
        for (Opcode opcode : opcodes) {
            List<RuleSet> sets = new ArrayList<>(rules.getOrDefault(opcode, List.of()));
            sets.add(added);
            rules.put(opcode, sets);
        }
        Arrays.fill(decisions, null);
        return added;
    }

    public final boolean isLegal(Operation operation) {
        return decide(operation) == Action.LEGAL;
    }

    /** Whether an opcode is legal with this as its one type, booleans aside; for memory, at full size and aligned. */
    public final boolean isLegal(Opcode opcode, LLT type) {
        LegalityQuery query = query(opcode, type);
        return decide(opcode, query.type0(), query.type1(), null, query.detail(), true) == Action.LEGAL;
    }

    final Action decide(Operation operation) {
        Opcode opcode = operation.opcode();
        if (opcode == COPY) {
            return holds(operation.operand(0)) && holds(operation.operand(1)) ? Action.LEGAL : Action.LOWER;
        }
        if (opcode.desc().is(InstrDesc.Trait.SITE)) {
            return Action.LEGAL; // Its live values are made so before it is asked about.
        }
        boolean call = opcode == G_CALL || opcode == G_TAIL_CALL;
        if (!opcode.isGeneric() || (call && !rules.containsKey(opcode) && holds(operation.use(0)))) {
            return Action.LEGAL;
        }
        return decide(
                opcode,
                operation.typeAt(0),
                operation.typeAt(1),
                operation.typeAt(2),
                detail(operation),
                isAligned(operation));
    }

    /** The step for an operation whose custom action has declined. */
    final Action decideByDefault(Operation operation) {
        LegalityQuery query = new LegalityQuery(
                operation.opcode(),
                operation.typeAt(0),
                operation.typeAt(1),
                operation.typeAt(2),
                detail(operation),
                isAligned(operation));
        return new DefaultRules(this, query).choose();
    }

    private static int detail(Operation operation) {
        return switch (operation.opcode()) {
            case G_LOAD, G_ZEXTLOAD, G_SEXTLOAD, G_STORE -> operation.access().bytes();
            case G_SEXT_INREG -> (int) operation.imm(2);
            case G_ICMP, G_FCMP, G_COMPARE_MASK -> operation.condition(1).ordinal();
            default -> 0;
        };
    }

    private static boolean isAligned(Operation operation) {
        MemoryAccess access = operation.memory();
        return access == null || access.alignment() >= access.bytes();
    }

    final Action decide(
            Opcode opcode, @Nullable LLT type0, @Nullable LLT type1, @Nullable LLT type2, int detail, boolean aligned) {
        int hash = ((opcode.ordinal() * 61 + (type0 == null ? 0 : type0.id())) * 61 + (type1 == null ? 0 : type1.id()))
                        * 61
                + detail;
        int bucket = hash & (BUCKETS - 1);
        Decision head = decisions[bucket];
        for (Decision known = head; known != null; known = known.next) {
            LegalityQuery key = known.query;
            if (key.opcode() == opcode
                    && key.type0() == type0
                    && key.type1() == type1
                    && key.type2() == type2
                    && key.detail() == detail
                    && key.aligned() == aligned) {
                return known.action;
            }
        }
        LegalityQuery query = new LegalityQuery(opcode, type0, type1, type2, detail, aligned);
        Action action = widenedBoolean(query);
        if (action == null) {
            action = listed(query);
        }
        if (action == null || (action.kind() == Action.Kind.NARROW && action.index() == query.booleanIndex())) {
            action = new DefaultRules(this, query).choose();
        }
        decisions[bucket] = new Decision(query, action, head);
        return action;
    }

    /** What the target's own rules say, if anything. */
    private @Nullable Action listed(LegalityQuery query) {
        for (RuleSet set : rules.getOrDefault(query.opcode(), List.of())) {
            Action action = set.match(query, fitsRegisters(query));
            if (action != null) {
                return action;
            }
        }
        return null;
    }

    /** The step for an operation that would be legal but for its {@code s1} boolean. */
    private @Nullable Action widenedBoolean(LegalityQuery query) {
        int index = query.booleanIndex();
        if (index >= 0 && query.type(index) == S1 && listed(query) != Action.LEGAL) {
            for (LLT type : integers) {
                if (listed(query.withType(index, type)) == Action.LEGAL) {
                    return Action.widen(index, type);
                }
            }
        }
        return null;
    }

    /** Whether the target has the operation: as an instruction, a custom action or a libcall that it lists. */
    final boolean has(LegalityQuery query) {
        Action action = listed(query);
        return action == Action.LEGAL
                || action == Action.LIBCALL
                || (action != null && action.kind() == Action.Kind.CUSTOM)
                || widenedBoolean(query) != null;
    }

    final boolean has(Opcode opcode, LLT type) {
        return has(query(opcode, type));
    }

    final boolean has(Opcode opcode, LLT type0, LLT type1, int detail) {
        return has(new LegalityQuery(opcode, type0, type1, null, detail, true));
    }

    /** Whether the target has the operation for an integer of at least this width. */
    final boolean hasAtLeast(Opcode opcode, int bits) {
        for (LLT type : integers) {
            if (type.bits() >= bits && has(opcode, type)) {
                return true;
            }
        }
        return false;
    }

    private LegalityQuery query(Opcode opcode, LLT type) {
        if (opcode.desc().is(InstrDesc.Trait.LOADS) || opcode == G_STORE) {
            for (LLT address : registerTypes) {
                if (address.isPointer()) {
                    return new LegalityQuery(opcode, type, address, null, type.bytes(), true);
                }
            }
        }
        int detail = opcode == G_FCMP ? F_OEQ.ordinal() : 0;
        LegalityQuery query =
                new LegalityQuery(opcode, type, opcode.operandOfType(1) < 0 ? null : type, null, detail, true);
        return query.booleanIndex() < 0 ? query : query.withType(query.booleanIndex(), type.withElement(holder(1)));
    }

    final boolean fitsRegisters(LegalityQuery query) {
        for (int i = 0; i < LegalityQuery.TYPE_INDICES; i++) {
            LLT type = query.typeOrNull(i);
            if (type != null && !isRegisterType(type)) {
                return false;
            }
        }
        return true;
    }

    private boolean holds(MachineOperand operand) {
        return !(operand instanceof VReg value) || isRegisterType(value.type());
    }

    public final boolean isRegisterType(LLT type) {
        return registerTypeIds.get(type.id());
    }

    public final List<LLT> registerTypes() {
        return registerTypes;
    }

    /** The integer register types in which the target computes, narrowest first. */
    final List<LLT> integers() {
        return integers;
    }

    /** The widest integer register type. */
    final LLT word() {
        return word;
    }

    /** The narrowest integer register type with this many bits, or the word if there is none. */
    final LLT holder(int bits) {
        for (LLT type : integers) {
            if (type.bits() >= bits) {
                return type;
            }
        }
        return word;
    }

    /** How a value of any type is cut into registers. */
    public final Breakdown breakDown(LLT type) {
        if (isRegisterType(type)) {
            return Breakdown.whole(type);
        }
        if (!type.isVector()) {
            return Breakdown.inIntegers(type, holder(type.bits()));
        }
        LLT part = vectorFor(type);
        if (part != null) {
            return inVectors(type, part);
        }
        return Breakdown.laneByLane(type, breakDown(type.element()));
    }

    /** Whether the target can add in its vector registers, and not only move them. */
    final boolean computesOnVectors() {
        for (LLT type : registerTypes) {
            if (type.isVector() && has(Opcode.G_ADD, type)) {
                return true;
            }
        }
        return false;
    }

    /** The first register type with these lanes, which must be the narrowest; null if there is none, or if the target does not compute on vectors. */
    final @Nullable LLT vectorOf(LLT lane) {
        for (LLT type : registerTypes) {
            if (type.isVector() && type.element() == lane) {
                return computesOnVectors() ? type : null;
            }
        }
        return null;
    }

    /** The narrowest such register type that holds a vector, or else the widest. */
    final @Nullable LLT vectorFor(LLT type) {
        LLT best = vectorOf(type.element());
        for (LLT other : registerTypes) {
            if (best != null
                    && best.length() < type.length()
                    && other.element() == type.element()
                    && other.length() > best.length()) {
                best = other;
            }
        }
        return best;
    }

    /** A vector in registers of one type, of which the last is padded. */
    static Breakdown inVectors(LLT type, LLT register) {
        return new Breakdown(
                LLT.vector((int) DataLayout.alignTo(type.length(), register.length()), type.element()), register);
    }

    /** The widest integer that libgcc's helpers take. */
    final int widestLibcall() {
        return Math.max(64, 2 * word.bits());
    }
}
