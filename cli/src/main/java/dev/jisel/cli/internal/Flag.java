package dev.jisel.cli.internal;

/** The options of all commands. One with no value is a switch, which may be given {@code =0} or {@code =1}. */
enum Flag {
    OUTPUT("o", "FILE", "the output, or - for standard output; default STEM.s or STEM.o"),
    OUT_DIR("out-dir", "DIR", "compile several files, each to DIR/STEM.s or DIR/STEM.o"),
    FILETYPE("filetype", "asm|obj|null", "default asm"),
    LEVEL("O", "0|1|2|3", "optimization level; default 2"),
    TRIPLE("mtriple", "TRIPLE", "default: that of the module, if any, else the host's"),
    CPU("mcpu", "CPU", "the processor of functions that state none; native, or help for a list"),
    FEATURES("mattr", "+A,-B", "features, after each function's own; help for a list"),
    ABI("target-abi", "ABI", "default: that of the module, if any, else the target's"),
    RELOCATION("relocation-model", "pic|static", "default pic"),
    FRAME_POINTER("frame-pointer", "none|non-leaf|all", "which functions keep a frame pointer that they do not need"),
    FUNCTION_SECTIONS("function-sections", "", "a section for each function"),
    DATA_SECTIONS("data-sections", "", "a section for each variable"),
    GLOBAL_ISEL("global-isel", "", "select with GlobalISel, which is the default; =0 for SelectionDAG"),
    THREADS("j", "N", "threads; default all cores"),
    VERIFY("verify-machineinstrs", "", "verify the MIR after each pass, and check register allocation"),
    RESIDENT("resident", "", "let the resident compiler of jisel cc do the work, if it can"),
    STOP_AFTER("stop-after", "PASS", "write the MIR after a pass or a stage"),
    STOP_BEFORE("stop-before", "PASS", "write the MIR before a pass or a stage"),
    START_AFTER("start-after", "PASS", "take MIR input as having been through a pass or a stage"),
    RUN_PASS("run-pass", "PASS", "run one pass or stage, and write the MIR"),
    PRINT_AFTER("print-after", "PASS,...", "show the MIR after these passes or stages on standard error"),
    PRINT_AFTER_ALL("print-after-all", "", "show the MIR after every pass"),
    TIME_PASSES("time-passes", "", "show the time of each stage and pass"),
    DEBUG_ONLY("debug-only", "STAGE,...", "trace these stages, or phases of SelectionDAG"),
    VIEW_DAGS("view-dags", "DIR", "write a Graphviz file for each function and phase of SelectionDAG"),
    LEFT("left", "SIDE", "gisel, dag, llc or llc-gisel; default gisel"),
    RIGHT("right", "SIDE", "the same; default dag"),
    FUNCTION("function", "REGEX", "show only these functions, each with a diff"),
    HTML("html", "FILE", "write a page with every stage of both sides"),
    JSON("json", "FILE", "also write the report as JSON; - for standard output"),
    RUN("run", "", "link and run both builds, and bisect a mismatch"),
    REDUCE("reduce", "OUT.ll", "shrink a mismatch, a crash or a refusal with llvm-reduce"),
    LINK("link", "FILE...", "sources, objects and archives to link with both"),
    TIMEOUT("timeout", "SECONDS", "the limit for each run; default 60"),
    BASELINE("baseline", "OLD.json", "fail if the code has become worse than in this report"),
    THRESHOLD("threshold", "PERCENT", "how much the code may grow beside the baseline; default 0"),
    LLC("llc", "PROGRAM", "default: llc-22 or llc on the PATH"),
    COLOR("color", "", "colour the output; default: on a terminal"),
    CONVENTION("convention", "NAME", "the calling convention, as IR spells it; default ccc"),
    AGAINST("against", "PEER", "test jisel against a peer, in both directions"),
    CALLER("caller", "PEER", "in place of -against, test one direction; default jisel"),
    CALLEE("callee", "PEER", "the other side of -caller; default jisel"),
    PEER("peer", "NAME=COMMAND", "a further peer: a C compiler with gcc's options"),
    IR_PEER("ir-peer", "NAME=COMMAND", "a further peer: a compiler of IR with llc's options"),
    ALL("all", "", "also shrink known differences, and what a compiler gets wrong against itself"),
    COUNT("count", "N", "how many signatures or functions; default 1000"),
    SECONDS("seconds", "N", "start no more functions after this time"),
    SEED("seed", "S", "default random"),
    REPRODUCERS("out", "DIR", "where the reproducers go; default abi-mismatches or fuzz-findings"),
    CHECK(
            "check",
            "",
            "compare: hold each function against the interpreter; targets: check tables, encodings and code"),
    NEW("new", "NAME", "write a Maven project with a small working target of this name to DIR"),
    LOAD("load", "LIBRARY", "a shared library in which to look for symbols; any number of times"),
    PERF_MAP("perf-map", "", "name the functions in /tmp/perf-PID.map"),
    STACK_TRACE("stack-trace", "", "show the Java stack trace of a bug in jisel"),
    HELP("help", "", "show this text"),
    VERSION("version", "", "show the version");

    final String spelling;
    final String value;
    final String help;

    Flag(String spelling, String value, String help) {
        this.spelling = spelling;
        this.value = value;
        this.help = help;
    }

    boolean isSwitch() {
        return value.isEmpty();
    }

    String usage() {
        return this
                + (isSwitch() || this == LEVEL || this == THREADS ? "" : this == OUTPUT || this == OUT_DIR ? " " : "=")
                + value;
    }

    @Override
    public String toString() {
        return "-" + spelling;
    }
}
