package dev.jisel.testkit.internal.check;

/** A compiler under judgement, with the name that reports give it. */
public record Contestant(String name, ObjectCompiler backend) {}
