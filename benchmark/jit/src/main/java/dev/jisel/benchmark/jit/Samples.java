package dev.jisel.benchmark.jit;

import static dev.jisel.ir.Constants.i64;
import static dev.jisel.ir.IntType.I64;

import dev.jisel.ir.BasicBlock;
import dev.jisel.ir.Condition;
import dev.jisel.ir.Constants;
import dev.jisel.ir.FunctionBuilder;
import dev.jisel.ir.FunctionBuilder.Variable;
import dev.jisel.ir.IRBuilder;
import dev.jisel.ir.IRModule;
import dev.jisel.ir.Instruction.Kind;
import dev.jisel.ir.Value;

/** The modules that are measured. Each defines {@code i64 @f(i64)}. */
final class Samples {
    private static final int ROUNDS = 8;

    private Samples() {}

    /** 50 instructions: a loop with two phis around eight rounds of a hash. The seed makes each module another. */
    static IRModule fifty(long seed) {
        IRBuilder module = new IRBuilder("fifty");
        FunctionBuilder f = module.define("f", I64, I64);
        Variable hash = f.variable("hash", f.add(f.argument(0), i64(seed)));
        Variable left = f.variable("left", f.binary(Kind.AND, f.argument(0), i64(3)));
        BasicBlock loop = f.block("loop");
        BasicBlock done = f.block("done");
        f.branch(loop);
        f.enter(loop);
        Value x = f.get(hash);
        for (int round = 0; round < ROUNDS; round++) {
            Value mixed = f.binary(Kind.XOR, x, f.binary(Kind.LSHR, x, i64(13 + round)));
            x = f.sub(f.add(f.mul(mixed, i64(1_000_003 + 2 * round)), f.get(left)), x);
        }
        f.set(hash, x);
        f.set(left, f.sub(f.get(left), i64(1)));
        f.branch(f.compare(Condition.SGT, f.get(left), i64(0)), loop, done);
        f.enter(done);
        f.ret(f.binary(Kind.XOR, f.get(hash), f.argument(0)));
        return module.build();
    }

    /** What {@code labs} does. */
    static IRModule magnitude() {
        IRBuilder module = new IRBuilder("magnitude");
        FunctionBuilder f = module.define("f", I64, I64);
        f.ret(f.intrinsic("llvm.abs.i64", I64, f.argument(0), Constants.i1(false)));
        return module.build();
    }
}
