package org.example.toy;

import dev.jisel.mir.PhysReg;
import dev.jisel.mir.RegisterBank;
import dev.jisel.mir.RegisterClass;
import dev.jisel.mir.RegisterInfo;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The registers, and the class that the allocator takes them from. */
final class ToyRegisters {
    private static final List<PhysReg> X = IntStream.range(0, 32)
            .mapToObj(i -> new PhysReg("x" + i, i, i, i == 0 ? 0 : 1L << i))
            .toList();

    static final PhysReg ZERO = X.get(0);
    static final PhysReg RA = X.get(1);
    static final PhysReg SP = X.get(2);
    static final PhysReg FP = X.get(8);
    static final PhysReg BP = X.get(9);

    /** In no class, so that far offsets, far branches and tail calls may overwrite it at any time. */
    static final PhysReg SCRATCH = X.get(6);

    /** Holds the callee of a tail call. It carries no argument, and no epilogue restores it. */
    static final PhysReg TAIL_CALLEE = X.get(7);

    static final List<PhysReg> ARGUMENTS = X.subList(10, 18);
    static final List<PhysReg> RESULTS = X.subList(10, 12);
    static final List<PhysReg> SAVED = join(X.subList(8, 10), X.subList(18, 28));

    /** In order of preference: those that cost nothing to use come first. The frame pointer is left out. */
    static final RegisterClass GPR = new RegisterClass(
            "gpr",
            new RegisterBank("gprb"),
            4,
            join(join(ARGUMENTS, List.of(X.get(5), TAIL_CALLEE)), join(X.subList(28, 32), SAVED.subList(1, 12))));

    static final RegisterInfo INFO = new RegisterInfo(X, List.of(GPR.bank()), List.of(GPR), SAVED, SP, FP);

    private ToyRegisters() {}

    private static List<PhysReg> join(List<PhysReg> first, List<PhysReg> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
