package dev.jisel.ir;

/** What jisel does about something that its input may ask for. */
public enum Support {
    /** The code does what is asked. */
    HONOURED,
    /** The code is right without regard to it. */
    HARMLESS,
    /** Compiling ends in an error that names it. */
    REFUSED
}
