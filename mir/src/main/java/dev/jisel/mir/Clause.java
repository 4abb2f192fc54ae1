package dev.jisel.mir;

/** What an {@code EH_CLAUSE} says of the exceptions that a landing pad takes. */
public enum Clause {
    /** It takes those of a type. */
    CATCH,
    /** Adds a type to the filter that follows. */
    ALLOW,
    /** It takes all but those of the types that were allowed. */
    FILTER,
    /** It runs for any exception that some frame catches. */
    CLEANUP
}
