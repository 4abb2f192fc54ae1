package dev.jisel.cli.internal;

import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.CompileOptions.FileType;
import dev.jisel.codegen.CompileOptions.FramePointer;
import dev.jisel.codegen.Selector;
import dev.jisel.codegen.Stage;
import org.jspecify.annotations.Nullable;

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
        Stage start = given.stage(Flag.START_AFTER);
        Stage stop = given.stage(Flag.STOP_AFTER);
        Stage before = given.stage(Flag.STOP_BEFORE);
        Stage only = given.stage(Flag.RUN_PASS);
        if (only != null) {
            if (start != null || stop != null || before != null) {
                throw new UsageError("-run-pass cannot be combined with -start-after, -stop-after or -stop-before");
            }
            return options.withStartAfter(previous(only)).withStopAfter(only);
        }
        if (before != null) {
            if (stop != null) {
                throw new UsageError("-stop-after cannot be combined with -stop-before");
            }
            stop = previous(before);
            if (stop == null) {
                throw new UsageError("there is no MIR before " + before);
            }
        }
        if (start != null && stop != null && stop.compareTo(start) < 0) {
            throw new UsageError("cannot start after " + start + " and stop after " + stop + ", which comes earlier");
        }
        return options.withStartAfter(start).withStopAfter(stop);
    }

    private static @Nullable Stage previous(Stage stage) {
        return stage.ordinal() == 0 ? null : Stage.values()[stage.ordinal() - 1];
    }
}
