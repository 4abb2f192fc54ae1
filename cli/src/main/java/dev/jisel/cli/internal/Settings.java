package dev.jisel.cli.internal;

import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.CompileOptions.FileType;
import dev.jisel.codegen.CompileOptions.FramePointer;
import dev.jisel.codegen.PassPoint;
import dev.jisel.codegen.Selector;
import dev.jisel.codegen.Stage;
import java.util.List;

/** Turns a command line into the library's options. */
final class Settings {
    private Settings() {}

    static CompileOptions of(Arguments given) throws UsageError {
        CompileOptions options = CompileOptions.DEFAULT
                .withTriple(given.value(Flag.TRIPLE, ""))
                .withCpu(given.value(Flag.CPU, ""))
                .withFeatures(given.list(Flag.FEATURES))
                .withAbi(given.value(Flag.ABI, ""))
                .withFileType(
                        given.choice(Flag.FILETYPE, "asm", "obj", "null") == 0 ? FileType.ASSEMBLY : FileType.OBJECT)
                .withOptimize(!given.has(Flag.LEVEL) || given.choice(Flag.LEVEL, "0", "1", "2", "3") > 0)
                .withPositionIndependent(given.choice(Flag.RELOCATION, "pic", "static") == 0)
                .withFramePointer(FramePointer.values()[given.choice(Flag.FRAME_POINTER, "none", "non-leaf", "all")])
                .withFunctionSections(given.isSet(Flag.FUNCTION_SECTIONS))
                .withDataSections(given.isSet(Flag.DATA_SECTIONS))
                .withSelector(
                        given.has(Flag.GLOBAL_ISEL) && !given.isSet(Flag.GLOBAL_ISEL)
                                ? Selector.DAG
                                : Selector.GLOBAL_ISEL)
                .withVerify(given.isSet(Flag.VERIFY));
        return withStages(
                given.has(Flag.THREADS) ? options.withThreads(given.count(Flag.THREADS, 1, 9999)) : options, given);
    }

    private static CompileOptions withStages(CompileOptions options, Arguments given) throws UsageError {
        String start = given.pass(Flag.START_AFTER);
        String after = given.pass(Flag.STOP_AFTER);
        String before = given.pass(Flag.STOP_BEFORE);
        String only = given.pass(Flag.RUN_PASS);
        if (only != null) {
            if (start != null || after != null || before != null) {
                throw new UsageError("-run-pass cannot be combined with -start-after, -stop-after or -stop-before");
            }
            return options.withStart(PassPoint.before(only)).withStop(PassPoint.after(only));
        }
        if (before != null && after != null) {
            throw new UsageError("-stop-after cannot be combined with -stop-before");
        }
        if (Stage.IRTRANSLATOR.toString().equals(before)) {
            throw new UsageError("there is no MIR before " + before);
        }
        PassPoint stop = before != null ? PassPoint.before(before) : after != null ? PassPoint.after(after) : null;
        if (start != null && stop != null && place(stop) >= 0 && place(stop) < place(PassPoint.after(start))) {
            throw new UsageError("cannot start after " + start + " and stop " + stop + ", which comes earlier");
        }
        return options.withStart(start == null ? null : PassPoint.after(start)).withStop(stop);
    }

    /** How many of the standard passes come before a point; -1 at a pass that a target adds. */
    private static int place(PassPoint point) {
        int place = 0;
        for (Stage stage : Stage.values()) {
            List<String> passes = stage.passes();
            if (stage.toString().equals(point.name())) {
                return place + (point.isAfter() ? passes.size() : 0);
            }
            if (passes.contains(point.name())) {
                return place + passes.indexOf(point.name()) + (point.isAfter() ? 1 : 0);
            }
            place += passes.size();
        }
        return -1;
    }
}
