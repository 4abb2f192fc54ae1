package dev.jisel.examples.far;

import dev.jisel.codegen.spi.Processors;
import dev.jisel.codegen.spi.Target;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.codegen.spi.TargetOptions;
import dev.jisel.riscv.RISCVTarget;
import java.util.List;

/** Answers to triples that start with {@code riscv32far}. */
public final class FarTarget implements Target {
    @Override
    public List<String> architectures() {
        return List.of("riscv32far");
    }

    @Override
    public String description() {
        return "RV32 with 64-bit pointers in address space 1";
    }

    @Override
    public Processors processors() {
        return new RISCVTarget().processors();
    }

    @Override
    public TargetMachine createMachine(TargetOptions options) {
        TargetMachine base = baseFor(options);
        return new FarMachine(base, new FarInstructions(base));
    }

    static TargetMachine baseFor(TargetOptions options) {
        return new RISCVTarget()
                .createMachine(new TargetOptions(
                        "riscv32", options.cpu(), options.features(), options.abi(), options.positionIndependent()));
    }
}
