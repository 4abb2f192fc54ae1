package dev.jisel.cli.internal;

import static dev.jisel.cli.internal.Flag.ABI;
import static dev.jisel.cli.internal.Flag.AGAINST;
import static dev.jisel.cli.internal.Flag.CALLEE;
import static dev.jisel.cli.internal.Flag.CALLER;
import static dev.jisel.cli.internal.Flag.CHECK;
import static dev.jisel.cli.internal.Flag.COLOR;
import static dev.jisel.cli.internal.Flag.COUNT;
import static dev.jisel.cli.internal.Flag.DATA_SECTIONS;
import static dev.jisel.cli.internal.Flag.FUNCTION;
import static dev.jisel.cli.internal.Flag.HELP;
import static dev.jisel.cli.internal.Flag.HTML;
import static dev.jisel.cli.internal.Flag.JSON;
import static dev.jisel.cli.internal.Flag.LEFT;
import static dev.jisel.cli.internal.Flag.LEVEL;
import static dev.jisel.cli.internal.Flag.LINK;
import static dev.jisel.cli.internal.Flag.LLC;
import static dev.jisel.cli.internal.Flag.OUTPUT;
import static dev.jisel.cli.internal.Flag.REDUCE;
import static dev.jisel.cli.internal.Flag.RELOCATION;
import static dev.jisel.cli.internal.Flag.REPRODUCERS;
import static dev.jisel.cli.internal.Flag.RIGHT;
import static dev.jisel.cli.internal.Flag.RUN;
import static dev.jisel.cli.internal.Flag.SEED;
import static dev.jisel.cli.internal.Flag.STACK_TRACE;
import static dev.jisel.cli.internal.Flag.TIMEOUT;
import static dev.jisel.cli.internal.Flag.TRIPLE;
import static dev.jisel.cli.internal.Flag.VERIFY;
import static dev.jisel.cli.internal.Flag.VERSION;
import static dev.jisel.cli.internal.Flag.VIEW_DAGS;

import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** The commands, with the options that each takes. */
enum Command {
    COMPILE(
            "compile",
            "[options] FILE.ll|FILE.bc|FILE.mir|- [-o OUT|-]",
            "Compiles LLVM IR or MIR to assembly or an ELF object.",
            EnumSet.range(OUTPUT, VIEW_DAGS)),
    CC(
            "cc",
            "CLANG-ARGUMENTS...",
            "Compiles and links C as clang does, with jisel as the back end.",
            EnumSet.noneOf(Flag.class)),
    CXX(
            "c++",
            "CLANG-ARGUMENTS...",
            "Compiles and links C++ as clang++ does, with jisel as the back end.",
            EnumSet.noneOf(Flag.class)),
    RUN_PROGRAM(
            "run",
            "[options] FILE.ll|FILE.bc|- [ARGUMENTS...]",
            "Compiles LLVM IR into memory and runs its main. Needs JDK 22 or later.",
            EnumSet.of(LEVEL, Flag.CPU, Flag.FEATURES, Flag.FRAME_POINTER, Flag.GLOBAL_ISEL, Flag.THREADS, VERIFY),
            Flag.LOAD,
            Flag.PERF_MAP),
    COMPARE(
            "compare",
            "[options] FILE.ll|DIR...",
            "Builds modules in two ways, and shows how the code differs.",
            EnumSet.range(LEVEL, DATA_SECTIONS),
            VERIFY,
            LEFT,
            RIGHT,
            FUNCTION,
            HTML,
            JSON,
            RUN,
            CHECK,
            REDUCE,
            LINK,
            TIMEOUT,
            Flag.BASELINE,
            Flag.THRESHOLD,
            LLC,
            COLOR),
    FUZZ(
            "fuzz",
            "[options]",
            "Holds the code for random functions against the interpreter, and shrinks what is wrong.",
            EnumSet.range(LEVEL, DATA_SECTIONS),
            VERIFY,
            LEFT,
            RIGHT,
            LLC,
            Flag.THREADS,
            COUNT,
            Flag.SECONDS,
            SEED,
            REPRODUCERS),
    ABI_EXPLAIN(
            "abi explain",
            "[options] SIGNATURE",
            "Shows where a call puts each value of a signature in IR or in C.",
            EnumSet.range(TRIPLE, ABI),
            Flag.CONVENTION),
    ABI_TEST(
            "abi test",
            "[options] --against PEER",
            "Has two compilers call each other with random signatures, and shrinks what goes wrong.",
            EnumSet.range(LEVEL, ABI),
            JSON,
            Flag.CONVENTION,
            AGAINST,
            Flag.PEER,
            Flag.IR_PEER,
            Flag.ALL,
            CALLER,
            CALLEE,
            COUNT,
            SEED,
            REPRODUCERS),
    STACKMAPS("stackmaps", "FILE.o", "Prints the stack maps of an object.", EnumSet.noneOf(Flag.class)),
    TARGETS(
            "targets",
            "[--check [options] [TRIPLE...] | --new NAME DIR]",
            "Lists the targets, checks their tables, their encodings and their code, or starts a new one.",
            EnumSet.range(TRIPLE, RELOCATION),
            CHECK,
            Flag.NEW);

    final String spelling;
    final String operands;
    final String summary;

    @SuppressWarnings("ImmutableEnumChecker") // It cannot be modified.
    final Set<Flag> flags;

    Command(String spelling, String operands, String summary, EnumSet<Flag> flags, Flag... more) {
        this.spelling = spelling;
        this.operands = operands;
        this.summary = summary;
        Collections.addAll(flags, more);
        Collections.addAll(flags, STACK_TRACE, HELP, VERSION);
        this.flags = Collections.unmodifiableSet(flags);
    }

    /** The command that a command line starts with. */
    static Command of(List<String> words) throws UsageError {
        for (Command command : values()) {
            if (Collections.indexOfSubList(words, command.words()) == 0) {
                return command;
            }
        }
        if (words.indexOf("abi") == 0) {
            throw new UsageError("abi takes 'explain' or 'test'");
        }
        throw new UsageError((words.isEmpty() ? "no command given" : "unknown command '" + words.get(0) + "'")
                + "; the commands are compile, cc, c++, run, compare, fuzz, abi, stackmaps and targets");
    }

    /** Whether all that follows the command is clang's. */
    boolean wrapsClang() {
        return this == CC || this == CXX;
    }

    List<String> words() {
        return List.of(spelling.split(" "));
    }

    @Override
    public String toString() {
        return spelling;
    }
}
