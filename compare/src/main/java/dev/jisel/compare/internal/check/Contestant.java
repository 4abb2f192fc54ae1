package dev.jisel.compare.internal.check;

import dev.jisel.compare.internal.Backend;

/** A compiler under judgement, with the name that reports give it. */
public record Contestant(String name, Backend backend) {}
