package dev.jisel.codegen;

/** The place in the pipeline right before or right after a pass or a whole {@link Stage}. */
public record PassPoint(String name, boolean isAfter) {
    public static PassPoint before(String passOrStage) {
        return new PassPoint(passOrStage, false);
    }

    public static PassPoint after(String passOrStage) {
        return new PassPoint(passOrStage, true);
    }

    @Override
    public String toString() {
        return (isAfter ? "after " : "before ") + name;
    }
}
