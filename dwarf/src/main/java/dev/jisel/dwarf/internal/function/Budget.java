package dev.jisel.dwarf.internal.function;

/** Bounds the work on a function's variables, which is their number times the size of their scopes. */
final class Budget {
    private static final long STEPS_FOR_ANY_FUNCTION = 1L << 25;
    private static final long STEPS_FOR_AN_INSTRUCTION = 512;

    private long left;

    Budget(int instructions) {
        left = STEPS_FOR_ANY_FUNCTION + STEPS_FOR_AN_INSTRUCTION * instructions;
    }

    /** Whether there were so many steps left. */
    boolean spend(long steps) {
        left -= steps;
        return left >= 0;
    }

    boolean isSpent() {
        return left < 0;
    }
}
