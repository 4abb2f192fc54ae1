package dev.jisel.regalloc.internal;

import dev.jisel.ir.InputError;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.RegisterClass;
import dev.jisel.mir.RegisterSet;
import dev.jisel.mir.analysis.Analyses;
import dev.jisel.mir.analysis.BlockFrequencies;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Hands out registers, longest piece first. A piece that finds none free evicts lighter ones, or else is split. */
final class Assignment {
    private static final int MOST_EVICTIONS = 12;
    /** Added to a piece's length, so that among short pieces the uses count and not the exact size. */
    private static final int LENGTH_BIAS = 25 * Positions.STEP;

    /** A piece longer than this gives way only to a much heavier one, since evicting it takes long. */
    private static final int LONG = 1000 * Positions.STEP;

    private final Positions positions;
    private final Occupancy[] files;
    private final BlockFrequencies frequencies;
    private final RegisterSet reserved;
    private final Splitter splitter;
    private final Segments segments;
    private final Regions regions;
    private final List<Piece> pieces = new ArrayList<>();

    /** The positions at which a split bundle enters a register, or its home stops being stale. */
    final BitSet transitions = new BitSet();

    private final PriorityQueue<Piece> queue = new PriorityQueue<>();
    /** Most pieces reach only to the next instruction. They come last, and need no sorting. */
    private final Queue<Piece> shortest = new ArrayDeque<>();

    /** The pieces that get what the others leave free, heaviest first. */
    private final PriorityQueue<Piece> waiting =
            new PriorityQueue<>((one, other) -> Float.compare(other.weight, one.weight));

    Assignment(Positions positions, Occupancy[] files, Analyses analyses, RegisterSet reserved) {
        this.positions = positions;
        this.files = files;
        this.frequencies = analyses.frequencies();
        this.reserved = reserved;
        this.splitter = new Splitter(positions, analyses, this::enqueue, this::postpone);
        this.segments = new Segments(positions, frequencies);
        this.regions = new Regions(positions, segments, this, splitter);
    }

    /** Every piece that was ever tried, by its number. Those with a register are the result. */
    List<Piece> pieces() {
        return pieces;
    }

    /** Who has the units of the register file that a bundle lives in. */
    Occupancy occupancy(Bundle bundle) {
        return files[bundle.registerClass.file()];
    }

    /** The register in which a bundle is at a position, or null if it is only at home. */
    @Nullable
    PhysReg registerAt(Bundle bundle, int position) {
        return bundle.isSplit() ? registerOfPiece(bundle, position) : bundle.whole.register;
    }

    private @Nullable PhysReg registerOfPiece(Bundle bundle, int position) {
        Occupancy occupancy = occupancy(bundle);
        for (long units = occupancy.assignedAt(position) & bundle.registerClass.units();
                units != 0;
                units &= units - 1) {
            Piece piece = pieces.get(occupancy.owner(units, position));
            if (piece.bundle == bundle) {
                return piece.register;
            }
        }
        return null;
    }

    void run(List<Bundle> bundles) {
        for (Bundle bundle : bundles) {
            Arrays.sort(bundle.whole.uses.items, 0, bundle.whole.uses.size);
            enqueue(bundle.whole);
        }
        assignQueued();
        while (!waiting.isEmpty()) {
            Piece piece = waiting.remove();
            regions.split(piece, candidates(piece));
            assignQueued();
        }
        placeStores();
    }

    private void placeStores() {
        Map<Bundle, List<Piece>> split = new LinkedHashMap<>();
        for (Piece piece : pieces) {
            if (piece.register != null && piece.bundle.isSplit()) {
                occupancy(piece.bundle).markAsSplit(piece, piece.register.units());
                for (int i = 0; i < piece.bounds.size; i += 2) {
                    transitions.set(piece.bounds.get(i));
                }
                if (piece.bundle.constant == null) {
                    split.computeIfAbsent(piece.bundle, key -> new ArrayList<>())
                            .add(piece);
                }
            }
        }
        Stores stores = new Stores(positions, segments);
        for (Map.Entry<Bundle, List<Piece>> entry : split.entrySet()) {
            stores.place(entry.getKey(), entry.getValue());
            Piece stale = entry.getKey().stale;
            for (int i = 1; stale != null && i < stale.bounds.size; i += 2) {
                transitions.set(stale.bounds.get(i));
            }
        }
    }

    private long candidates(Piece piece) {
        return piece.bundle.registerClass.units() & ~reserved.units(piece.bundle.registerClass.file());
    }

    private void assign(Piece piece, PhysReg register) {
        piece.register = register;
        piece.bundle.latestRegister = register;
        occupancy(piece.bundle).assign(piece, register.units());
    }

    /** Gives a new piece a register that is free. */
    void admit(Piece piece, PhysReg register) {
        measure(piece);
        piece.number = pieces.size();
        pieces.add(piece);
        assign(piece, register);
    }

    private void postpone(Piece piece) {
        measure(piece);
        waiting.add(piece);
    }

    private void assignQueued() {
        while (!queue.isEmpty() || !shortest.isEmpty()) {
            Piece piece = queue.isEmpty() ? shortest.remove() : queue.remove();
            Occupancy occupancy = occupancy(piece.bundle);
            long candidates = candidates(piece);
            PhysReg register = choose(piece.bundle, occupancy.free(piece, candidates));
            register = register != null ? register : evictFor(piece, occupancy.obtainable(piece, candidates));
            if (register != null) {
                assign(piece, register);
            } else if (piece.weight == Float.POSITIVE_INFINITY) {
                throw tooFew(piece.bundle.registerClass);
            } else {
                splitter.split(piece);
            }
        }
    }

    static InputError tooFew(RegisterClass registerClass) {
        return new InputError("an instruction needs more registers of class " + registerClass + " than there are");
    }

    /** Sets the length and the weight, and returns the number of uses that need a register. */
    private int measure(Piece piece) {
        boolean constant = piece.bundle.recipe != null;
        float frequency = 0;
        int required = 0;
        for (int i = 0; i < piece.uses.size; i++) {
            // A constant that is in no register at its definition is simply not computed there.
            boolean counts = !constant || piece.usePosition(i) % Positions.STEP != Positions.DEF;
            required += counts && piece.useKind(i) == Piece.REQUIRED ? 1 : 0;
            frequency += counts ? frequencies.of(positions.block(piece.usePosition(i))) : 0;
        }
        piece.length = 0;
        for (int range = 0; range < piece.bounds.size; range += 2) {
            piece.length += piece.bounds.get(range + 1) - piece.bounds.get(range);
        }
        piece.weight = required > 0 && isOneInstruction(piece)
                ? Float.POSITIVE_INFINITY
                : (constant ? frequency / 2 : frequency) / (piece.length + LENGTH_BIAS);
        return required;
    }

    private static boolean isOneInstruction(Piece piece) {
        return Positions.floor(piece.start()) == Positions.floor(piece.end() - 1);
    }

    private void enqueue(Piece piece) {
        boolean constant = piece.bundle.recipe != null;
        int required = measure(piece);
        if (piece.uses.size == 0
                || (required == 0
                        && (constant || isOneInstruction(piece))
                        && piece.useKind(0) != Piece.PHI
                        && (constant || piece != piece.bundle.whole))) {
            return;
        }

        piece.number = pieces.size();
        pieces.add(piece);
        if (piece.length <= Positions.STEP) {
            shortest.add(piece);
        } else {
            queue.add(piece);
        }
    }

    private static @Nullable PhysReg choose(Bundle bundle, long free) {
        if (free == 0) {
            return null;
        }
        Bundle partner = bundle.partner == null ? bundle : bundle.partner.root();
        if (fits(bundle.latestRegister, bundle, free)) {
            return bundle.latestRegister;
        }
        if (fits(bundle.hint, bundle, free)) {
            return bundle.hint;
        }
        if (fits(partner.latestRegister, bundle, free)) {
            return partner.latestRegister;
        }
        PhysReg alias = bundle.registerClass.aliasOf(partner.latestRegister);
        return fits(alias, bundle, free) ? alias : bundle.registerClass.firstIn(free);
    }

    private static boolean fits(@Nullable PhysReg register, Bundle bundle, long free) {
        return register != null && (register.units() & ~free) == 0 && bundle.registerClass.contains(register);
    }

    /** Frees the register whose heaviest tenant is lightest, if that is lighter than the piece. */
    private @Nullable PhysReg evictFor(Piece piece, long obtainable) {
        PhysReg best = null;
        List<Piece> victims = List.of();
        float limit = piece.weight;
        for (PhysReg register : piece.bundle.registerClass.registers()) {
            List<Piece> tenants =
                    (register.units() & ~obtainable) == 0 ? tenants(piece, register.units(), limit) : null;
            if (tenants != null) {
                best = register;
                victims = tenants;
                limit = 0;
                for (Piece tenant : tenants) {
                    limit = Math.max(limit, tenant.weight);
                }
            }
        }
        for (Piece victim : victims) {
            occupancy(victim.bundle)
                    .release(victim, Objects.requireNonNull(victim.register).units());
            victim.register = null;
            queue.add(victim);
        }
        return best;
    }

    /** The pieces that stand in a piece's way in some units; null if they are many, or one weighs {@code limit}. */
    private @Nullable List<Piece> tenants(Piece piece, long units, float limit) {
        Occupancy occupancy = occupancy(piece.bundle);
        List<Piece> tenants = new ArrayList<>();
        for (long rest = units; rest != 0; rest &= rest - 1) {
            long unit = Long.lowestOneBit(rest);
            for (int range = 0; range < piece.bounds.size; range += 2) {
                int end = piece.bounds.get(range + 1);
                for (int at = occupancy.nextTaken(unit, piece.bounds.get(range), end); at < end; ) {
                    Piece tenant = pieces.get(occupancy.owner(unit, at));
                    if (!tenants.contains(tenant)) {
                        if (tenant.weight >= (tenant.length > LONG ? Math.min(limit, piece.weight / 1.5f) : limit)
                                || tenants.size() == MOST_EVICTIONS) {
                            return null;
                        }
                        tenants.add(tenant);
                    }
                    at = occupancy.nextTaken(unit, tenant.bounds.get(tenant.bounds.countUpTo(at)), end);
                }
            }
        }
        return tenants;
    }
}
