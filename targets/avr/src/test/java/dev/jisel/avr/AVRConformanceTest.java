package dev.jisel.avr;

import dev.jisel.testkit.TargetConformance;

class AVRConformanceTest extends TargetConformance {
    AVRConformanceTest() {
        super("avr");
    }
}
