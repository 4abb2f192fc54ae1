package dev.jisel.jit.internal;

import java.lang.foreign.Arena;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Decides when a module's memory goes: once it is closed, no thread is in it, and the same holds for all the modules that
 * use it. Modules that use each other, through patch points, go together.
 */
final class Lifetime {
    /** What has the lifetime. Both steps run once, in this order, and with no lock held. */
    interface Owner {
        void runDestructors();

        void free();
    }

    private enum State {
        OPEN,
        /** Closed, and each thread that has entered shows by now. */
        CLOSED,
        FREED
    }

    private static final AtomicLong NUMBERS = new AtomicLong();

    final long number = NUMBERS.incrementAndGet();
    private final Caller maker = Caller.current();
    private final Owner owner;

    /** Shared by all modules that can use each other. It guards the state and the two sets. */
    private final Object lock;

    private final Set<Lifetime> users = new LinkedHashSet<>();
    private final Set<Lifetime> used = new HashSet<>();
    private State state = State.OPEN;
    private @Nullable Arena arena;
    private volatile boolean closed;

    /** Whether any thread but the maker has entered. */
    private volatile boolean shared;

    Lifetime(Owner owner, Object lock) {
        this.owner = owner;
        this.lock = lock;
    }

    boolean admits(Caller caller) {
        if (caller != maker && !shared) {
            shared = true;
        }
        return !closed;
    }

    boolean isClosed() {
        return closed;
    }

    /** Keeps another module in memory as long as this one. */
    void use(Lifetime other) {
        synchronized (lock) {
            if (other.state == State.FREED) {
                throw new IllegalStateException("the module at that address is closed");
            }
            if (other != this && used.add(other)) {
                other.users.add(this);
            }
        }
    }

    /** The scope of the segments that show the module's memory. */
    Arena arena() {
        synchronized (lock) {
            if (arena == null) {
                arena = Arena.ofShared();
            }
            return arena;
        }
    }

    void close() {
        closed = true;
        if (shared || Caller.current() != maker) {
            Caller.barrier();
        }
        synchronized (lock) {
            state = state == State.OPEN ? State.CLOSED : state;
        }
        freeIfIdle();
    }

    void freeIfIdle() {
        Deque<Lifetime> candidates = new ArrayDeque<>(List.of(this));
        while (!candidates.isEmpty()) {
            List<Lifetime> group = candidates.remove().claimWithUsers();
            group.forEach(each -> each.owner.runDestructors());
            group.forEach(each -> each.owner.free());
            synchronized (lock) {
                for (Lifetime each : group) {
                    each.used.forEach(other -> other.users.remove(each));
                    candidates.addAll(each.used);
                    each.used.clear();
                }
            }
        }
    }

    /** This module and all that use it, newest first, if all are idle; else none. */
    private List<Lifetime> claimWithUsers() {
        synchronized (lock) {
            Set<Lifetime> group = new HashSet<>();
            Deque<Iterator<Lifetime>> path = new ArrayDeque<>();
            path.push(List.of(this).iterator());
            while (!path.isEmpty()) {
                if (!path.getFirst().hasNext()) {
                    path.pop();
                    continue;
                }
                Lifetime next = path.getFirst().next();
                if (group.add(next)) {
                    if (!next.isIdle()) {
                        return List.of();
                    }
                    path.push(next.users.iterator());
                }
            }
            if (!group.stream().allMatch(Lifetime::revokeSegments)) {
                return List.of();
            }
            group.forEach(each -> each.state = State.FREED);
            List<Lifetime> ordered = new ArrayList<>(group);
            ordered.sort(Comparator.comparingLong(each -> -each.number));
            return ordered;
        }
    }

    private boolean isIdle() {
        return state == State.CLOSED && !(shared ? Caller.anyIsIn(this) : maker.isIn(this));
    }

    /** This fails while a segment is an argument of a downcall. The memory then stays until the next attempt. */
    private boolean revokeSegments() {
        try {
            if (arena != null) {
                arena.close();
                arena = null;
            }
            return true;
        } catch (IllegalStateException inUse) {
            return false;
        }
    }
}
