package org.example.toy;

import dev.jisel.testkit.TargetConformance;

/** The checks of {@code jisel targets --check}: the tables, the encodings, and the ladder of programs. */
class ToyConformanceTest extends TargetConformance {
    ToyConformanceTest() {
        super("toy");
    }
}
