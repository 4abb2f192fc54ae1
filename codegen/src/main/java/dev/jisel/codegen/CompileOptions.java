package dev.jisel.codegen;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.ILoggerFactory;
import org.slf4j.helpers.NOPLoggerFactory;

/** How to compile. Options are immutable: each {@code with} method returns a changed copy. */
public final class CompileOptions implements Cloneable {
    /** Assembly for the module's own triple, optimized, position-independent, on all cores. */
    public static final CompileOptions DEFAULT = new CompileOptions();

    /** What to write. */
    public enum FileType {
        ASSEMBLY,
        OBJECT
    }

    /** Which functions keep a frame pointer, besides those that need one or whose attributes ask for one. */
    public enum FramePointer {
        NONE,
        NON_LEAF,
        ALL
    }

    private String triple = "";
    private String cpu = "";
    private String features = "";
    private String abi = "";
    private FileType fileType = FileType.ASSEMBLY;
    private FramePointer framePointer = FramePointer.NONE;
    private Selector selector = Selector.GLOBAL_ISEL;
    private boolean optimize = true;
    private boolean positionIndependent = true;
    private boolean functionSections;
    private boolean dataSections;
    private boolean verify;
    private @Nullable PassPoint start;
    private @Nullable PassPoint stop;
    private StageListener listener = new StageListener() {};
    private ILoggerFactory loggers = new NOPLoggerFactory();
    private int threads = Runtime.getRuntime().availableProcessors();

    private CompileOptions() {}

    private CompileOptions with(Consumer<CompileOptions> change) {
        try {
            CompileOptions copy = (CompileOptions) clone();
            change.accept(copy);
            return copy;
        } catch (CloneNotSupportedException e) {
            throw new AssertionError(e);
        }
    }

    /** The triple; if empty, the module's, or else the host's. */
    public String triple() {
        return triple;
    }

    public CompileOptions withTriple(String value) {
        return with(copy -> copy.triple = value);
    }

    public String cpu() {
        return cpu;
    }

    public CompileOptions withCpu(String value) {
        return with(copy -> copy.cpu = value);
    }

    /** Features as {@code +a,-b}. */
    public String features() {
        return features;
    }

    public CompileOptions withFeatures(String value) {
        return with(copy -> copy.features = value);
    }

    public String abi() {
        return abi;
    }

    public CompileOptions withAbi(String value) {
        return with(copy -> copy.abi = value);
    }

    public FileType fileType() {
        return fileType;
    }

    public CompileOptions withFileType(FileType value) {
        return with(copy -> copy.fileType = value);
    }

    public FramePointer framePointer() {
        return framePointer;
    }

    public CompileOptions withFramePointer(FramePointer value) {
        return with(copy -> copy.framePointer = value);
    }

    public Selector selector() {
        return selector;
    }

    public CompileOptions withSelector(Selector value) {
        return with(copy -> copy.selector = value);
    }

    /** False for {@code -O0}. */
    public boolean optimize() {
        return optimize;
    }

    public CompileOptions withOptimize(boolean value) {
        return with(copy -> copy.optimize = value);
    }

    public boolean positionIndependent() {
        return positionIndependent;
    }

    public CompileOptions withPositionIndependent(boolean value) {
        return with(copy -> copy.positionIndependent = value);
    }

    public boolean functionSections() {
        return functionSections;
    }

    public CompileOptions withFunctionSections(boolean value) {
        return with(copy -> copy.functionSections = value);
    }

    public boolean dataSections() {
        return dataSections;
    }

    public CompileOptions withDataSections(boolean value) {
        return with(copy -> copy.dataSections = value);
    }

    /** Whether MIR is verified after each pass, and register allocation is checked. */
    public boolean verify() {
        return verify;
    }

    public CompileOptions withVerify(boolean value) {
        return with(copy -> copy.verify = value);
    }

    /** For MIR input, the last stage that it has been through; if null, its properties tell. */
    public @Nullable Stage startAfter() {
        return stageBefore(start);
    }

    public CompileOptions withStartAfter(@Nullable Stage value) {
        return withStart(value == null ? null : PassPoint.after(value.toString()));
    }

    /** If not null, the output is the MIR text after this stage, whatever the file type. */
    public @Nullable Stage stopAfter() {
        return stageBefore(stop);
    }

    public CompileOptions withStopAfter(@Nullable Stage value) {
        return withStop(value == null ? null : PassPoint.after(value.toString()));
    }

    /** As {@link #startAfter}, for any place in the pipeline. The two are one option. */
    public @Nullable PassPoint start() {
        return start;
    }

    public CompileOptions withStart(@Nullable PassPoint value) {
        return with(copy -> copy.start = value);
    }

    /** As {@link #stopAfter}, for any place in the pipeline. The two are one option. */
    public @Nullable PassPoint stop() {
        return stop;
    }

    public CompileOptions withStop(@Nullable PassPoint value) {
        return with(copy -> copy.stop = value);
    }

    private static @Nullable Stage stageBefore(@Nullable PassPoint point) {
        for (Stage stage : Stage.values()) {
            if (point != null && point.isAfter() && point.name().equals(stage.toString())) {
                return stage;
            }
        }
        return null;
    }

    public StageListener listener() {
        return listener;
    }

    public CompileOptions withListener(StageListener value) {
        return with(copy -> copy.listener = value);
    }

    /** Where traces go, at debug level under {@link Stage#loggerName()}. By default nowhere, so no logging starts. */
    public ILoggerFactory loggers() {
        return loggers;
    }

    public CompileOptions withLoggers(ILoggerFactory value) {
        return with(copy -> copy.loggers = value);
    }

    /** The most threads to compile one module with. The output does not depend on it. */
    public int threads() {
        return threads;
    }

    public CompileOptions withThreads(int value) {
        if (value < 1) {
            throw new IllegalArgumentException("at least one thread is needed");
        }
        return with(copy -> copy.threads = value);
    }
}
