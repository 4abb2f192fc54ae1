package dev.jisel.examples.sprout;

import java.util.ArrayList;
import java.util.List;

/** A function, as code for a stack machine. The stack is empty at each jump and at its target. */
final class Routine {
    enum Op {
        /** Pushes a constant, which is a BigInteger, a String or a Routine. */
        CONSTANT,
        LOAD,
        STORE,
        ADD,
        SUBTRACT,
        MULTIPLY,
        DIVIDE,
        REMAINDER,
        LESS,
        EQUAL,
        JUMP,
        JUMP_IF_ZERO,
        /** Pops that many arguments, and the function below them. */
        CALL,
        PRINT,
        DROP,
        RETURN
    }

    record Step(Op op, int operand) {}

    final String name;
    final List<Step> steps = new ArrayList<>();
    final List<Object> constants = new ArrayList<>();

    /** The parameters come first. The others start as 0. */
    final List<String> locals = new ArrayList<>();

    int parameters;

    Routine(String name) {
        this.name = name;
    }

    @Override
    public String toString() {
        return name;
    }
}
