package dev.jisel.regbank;

import dev.jisel.mir.LLT;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.Operation;
import dev.jisel.mir.RegisterBank;
import dev.jisel.mir.RegisterClass;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The other banks that a target's operations can work in, and what each way costs. A value is <em>at home</em> in the bank of
 * its type. An operation with no row here has all its values at home. Costs count instructions, roughly. The table is read-only
 * once it is filled.
 */
public final class BankMappings {
    static final BankMappings NONE = new BankMappings();

    /** One way to do an operation: a bank for each of its first type indices. All other values are at home. */
    public record Mapping(int cost, List<RegisterBank> banks) {
        /** The bank of the values with a type index, or null for their home. */
        public @Nullable RegisterBank bank(int typeIndex) {
            return typeIndex >= 0 && typeIndex < banks.size() ? banks.get(typeIndex) : null;
        }
    }

    /** The mappings of an operation at one type. The first has all values at home. */
    public final class Row {
        private final Opcode opcode;
        private final LLT type;
        private final List<Mapping> mappings = new ArrayList<>();
        private @Nullable Predicate<Operation> condition;

        private Row(Opcode opcode, LLT type, int cost) {
            this.opcode = opcode;
            this.type = type;
            mappings.add(new Mapping(cost, List.of()));
        }

        /** Limits the row to some operations. The first row that fits an operation counts. */
        public Row when(Predicate<Operation> condition) {
            this.condition = condition;
            return this;
        }

        /** Adds a mapping, for which the target must have a pattern {@code on} these banks. */
        public Row or(int cost, RegisterBank... banks) {
            mappings.add(new Mapping(cost, List.of(banks)));
            if (cost < mappings.get(0).cost) {
                cheaperAway.add(opcode);
            }
            return this;
        }
    }

    private record Guest(LLT type, RegisterClass registerClass) {}

    private record Crossing(RegisterBank one, RegisterBank other, int cost) {}

    private final Map<Opcode, List<Row>> rows = new EnumMap<>(Opcode.class);
    private final Set<Opcode> cheaperAway = EnumSet.noneOf(Opcode.class);
    private final List<Guest> guests = new ArrayList<>();
    private final List<Crossing> crossings = new ArrayList<>();
    private final List<RegisterBank> banks = new ArrayList<>();
    private final List<RegisterBank> lodgings = new ArrayList<>();

    /** Starts the row of an operation whose first type is the given one, with its cost at home. */
    public Row forOp(Opcode opcode, LLT type, int cost) {
        Row row = new Row(opcode, type, cost);
        if (!rows.containsKey(opcode)) {
            rows.put(opcode, new ArrayList<>());
        }
        Objects.requireNonNull(rows.get(opcode)).add(row);
        return row;
    }

    /**
     * Says that two types of one size, each at home in its class, can live in the other's class too, and what a copy between the
     * two banks costs. This adds the rows for their loads, stores, phis and bit casts. The target must have patterns for the loads
     * and stores, and for copies both ways.
     */
    public void share(LLT one, RegisterClass oneHome, LLT other, RegisterClass otherHome, int copyCost) {
        crossings.add(new Crossing(oneHome.bank(), otherHome.bank(), copyCost));
        addGuest(one, oneHome.bank(), other, otherHome, copyCost);
        addGuest(other, otherHome.bank(), one, oneHome, copyCost);
    }

    /**
     * Says that a type can also live in a class whose bank is no type's home, and what a copy from or to there costs. This adds the
     * rows for its loads, stores and phis. Inline assembly, stack maps and {@code setjmp} know nothing of such a bank, so a function
     * with any of them does not use it.
     */
    public void lodge(LLT type, RegisterBank home, RegisterClass away, int copyCost) {
        crossings.add(new Crossing(home, away.bank(), copyCost));
        lodgings.add(away.bank());
        addBank(home);
        addGuest(type, away);
    }

    private void addBank(RegisterBank bank) {
        if (!banks.contains(bank)) {
            banks.add(bank);
        }
    }

    private void addGuest(LLT type, RegisterBank home, LLT host, RegisterClass away, int copyCost) {
        addGuest(type, away);
        forOp(Opcode.G_BITCAST, type, copyCost)
                .when(cast -> cast.reg(1).type() == host)
                .or(0, away.bank(), away.bank())
                .or(0, home, home);
    }

    private void addGuest(LLT type, RegisterClass away) {
        RegisterBank bank = away.bank();
        guests.add(new Guest(type, away));
        addBank(bank);
        Predicate<Operation> whole = access -> access.access().bytes() == type.bytes();
        forOp(Opcode.G_LOAD, type, 1).when(whole).or(1, bank);
        forOp(Opcode.G_STORE, type, 1).when(whole).or(1, bank);
        forOp(Opcode.G_PHI, type, 0).or(0, bank);
    }

    /** The ways to do an operation, with the one at home first; none if it has no row. */
    public List<Mapping> of(Operation operation) {
        List<Row> candidates = rows.get(operation.opcode());
        for (int i = 0; candidates != null && i < candidates.size(); i++) {
            Row row = candidates.get(i);
            if (row.type == operation.typeAt(0) && (row.condition == null || row.condition.test(operation))) {
                return row.mappings;
            }
        }
        return List.of();
    }

    /** Whether any of these mappings uses a bank that was named to {@link #lodge}. */
    public boolean usesLodging(List<Mapping> mappings) {
        for (Mapping mapping : mappings) {
            if (!Collections.disjoint(mapping.banks, lodgings)) {
                return true;
            }
        }
        return false;
    }

    /** Whether any operation with this opcode costs less away from home. Only such a one is a reason to leave it. */
    public boolean mayGain(Opcode opcode) {
        return cheaperAway.contains(opcode);
    }

    /** The banks that hold values of other banks' types. */
    public List<RegisterBank> banks() {
        return Collections.unmodifiableList(banks);
    }

    /** The class for a type in a bank that is not its home; null if it cannot live there. */
    public @Nullable RegisterClass classAway(LLT type, RegisterBank bank) {
        for (Guest guest : guests) {
            if (guest.type == type && guest.registerClass.bank() == bank) {
                return guest.registerClass;
            }
        }
        return null;
    }

    /** The cost of a copy between two banks, or -1 if there is no such copy. */
    public int copyCost(RegisterBank to, RegisterBank from) {
        for (int i = 0; i < crossings.size(); i++) {
            Crossing crossing = crossings.get(i);
            if ((crossing.one == to && crossing.other == from) || (crossing.one == from && crossing.other == to)) {
                return crossing.cost;
            }
        }
        return to == from ? 0 : -1;
    }
}
