package dev.jisel.examples.sprout;

import static dev.jisel.ir.Constants.i64;
import static dev.jisel.ir.IntType.I64;

import dev.jisel.ir.BasicBlock;
import dev.jisel.ir.Condition;
import dev.jisel.ir.Constants;
import dev.jisel.ir.Function;
import dev.jisel.ir.FunctionBuilder;
import dev.jisel.ir.IRBuilder;
import dev.jisel.ir.IRModule;
import dev.jisel.ir.PointerType;
import dev.jisel.ir.Value;
import dev.jisel.jit.Frame;
import dev.jisel.jit.JitModule;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The handler of a call site, which runs only when the site meets a callee that it does not know. It then redirects the
 * site to a stub that calls that routine directly. The stub has a site of its own for any other callee, so stubs form a chain.
 *
 * @param known the number of stubs in front of this site
 */
record InlineCache(Sprout sprout, JitModule module, int known) implements Frame.Handler {
    private static final int LONGEST_CHAIN = 4;
    private static final int CALL_BYTES = 5;
    private static final String STUB = "sprout.stub";

    /** The arguments are the depth, the callee and the callee's arguments. As live values, the handler sees them too. */
    static Value site(FunctionBuilder code, long id, List<Value> arguments) {
        return code.sites()
                .patchPoint(
                        id,
                        CALL_BYTES,
                        Constants.zero(PointerType.PTR),
                        I64,
                        arguments,
                        arguments.toArray(new Value[0]));
    }

    @Override
    public Object handle(Frame frame) {
        List<Object> words = frame.values();
        Object callee = sprout.words.value((long) words.get(1));
        List<Object> arguments = sprout.words.values(words.subList(2, words.size()));
        if (callee instanceof Routine routine
                && routine.parameters == arguments.size()
                && sprout.isCompiled(routine)
                && known < LONGEST_CHAIN) {
            JitModule stub = sprout.load(stub(routine));
            stub.onStackMap(0, new InlineCache(sprout, stub, known + 1));
            module.redirect(frame.id(), stub.address(STUB));
            sprout.trace("a call site learns of " + routine);
        }
        return sprout.words.of(sprout.call(callee, arguments, (long) words.getFirst()));
    }

    private IRModule stub(Routine routine) {
        IRBuilder builder = new IRBuilder("stub for " + routine);
        FunctionBuilder code = builder.define(STUB, I64, RoutineCompiler.wordTypes(2 + routine.parameters));
        List<Value> arguments = new ArrayList<>(IntStream.range(0, 2 + routine.parameters)
                .mapToObj(code::argument)
                .toList());
        BasicBlock hit = code.block("hit");
        BasicBlock miss = code.block("miss");
        code.branch(code.compare(Condition.EQ, arguments.get(1), i64(sprout.words.of(routine))), hit, miss);
        code.enter(miss);
        code.ret(site(code, 0, arguments));
        code.enter(hit);
        arguments.remove(1);
        Function target =
                builder.declare(RoutineCompiler.symbol(routine), I64, RoutineCompiler.wordTypes(arguments.size()));
        code.ret(code.call(target, arguments.toArray(new Value[0])));
        return builder.build();
    }
}
