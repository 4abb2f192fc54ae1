package dev.jisel.ir;

/** A formal argument. Its id is its index. */
public record Argument(int id, Type type) implements LocalValue {}
