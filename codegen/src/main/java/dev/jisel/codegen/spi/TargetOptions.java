package dev.jisel.codegen.spi;

/** The configuration of a target. The processor, the features ({@code +a,-b}) and the ABI are empty if not given. */
public record TargetOptions(String triple, String cpu, String features, String abi, boolean positionIndependent) {}
