package dev.jisel.compare.internal;

import dev.jisel.testkit.internal.check.CompareError;
import dev.jisel.testkit.internal.check.Input;
import dev.jisel.testkit.internal.check.ObjectCompiler;

/** A compiler that stands on one side of a comparison. */
public interface Backend extends ObjectCompiler {
    /** Compiles and measures the module. With {@code stages}, keeps each chosen function as every stage leaves it. */
    Build build(Input input, boolean stages) throws CompareError;
}
