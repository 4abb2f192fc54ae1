package dev.jisel.examples.sprout;

import static dev.jisel.ir.Constants.i64;
import static dev.jisel.ir.IntType.I1;
import static dev.jisel.ir.IntType.I64;

import dev.jisel.examples.sprout.Routine.Op;
import dev.jisel.examples.sprout.Routine.Step;
import dev.jisel.ir.BasicBlock;
import dev.jisel.ir.Condition;
import dev.jisel.ir.FunctionBuilder;
import dev.jisel.ir.FunctionBuilder.Variable;
import dev.jisel.ir.IRBuilder;
import dev.jisel.ir.IRModule;
import dev.jisel.ir.Instruction.Kind;
import dev.jisel.ir.SpecialType;
import dev.jisel.ir.StructType;
import dev.jisel.ir.Type;
import dev.jisel.ir.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Compiles a routine for small integers alone. Where that bet is lost, the code deoptimizes: it hands the state before the
 * step to the interpreter. The id of each site is the number of its step.
 */
final class RoutineCompiler {
    static final String PRINT = "sprout.print";

    /** The id of the site that leaves at once, since calls nest too deeply. */
    static final int TOO_DEEP = -1;

    private static final Type CHECKED = StructType.literal(List.of(I64, I1), false);
    private static final int NEARLY_ALWAYS = 2000;

    private final Routine routine;
    private final Words words;
    private final IRBuilder module;
    private final FunctionBuilder code;
    private final Value depth;
    private final List<Variable> locals = new ArrayList<>();
    private final List<Value> stack = new ArrayList<>();
    private final Map<Integer, BasicBlock> targets = new HashMap<>();
    private int at = TOO_DEEP;

    /** Where the guards of the current step lead. */
    private @Nullable BasicBlock exit;

    private RoutineCompiler(Routine routine, Words words) {
        this.routine = routine;
        this.words = words;
        this.module = new IRBuilder(routine.name);
        this.code = module.define(symbol(routine), I64, wordTypes(1 + routine.parameters));
        this.depth = code.argument(0);
    }

    /** The function takes the depth of the call, and then the arguments. */
    static String symbol(Routine routine) {
        return "sprout:" + routine.name;
    }

    static Type[] wordTypes(int count) {
        return Collections.nCopies(count, I64).toArray(new Type[0]);
    }

    static IRModule compile(Routine routine, Words words) {
        return new RoutineCompiler(routine, words).build();
    }

    private IRModule build() {
        for (String name : routine.locals) {
            int index = locals.size();
            locals.add(
                    code.variable(name, index < routine.parameters ? code.argument(1 + index) : i64(Words.small(0))));
        }
        guard(code.compare(Condition.SGT, depth, i64(Interpreter.DEEPEST)));
        for (Step step : routine.steps) {
            if (step.op() == Op.JUMP || step.op() == Op.JUMP_IF_ZERO) {
                target(step.operand());
            }
        }
        for (at = 0; at < routine.steps.size(); at++) {
            if (targets.containsKey(at) || code.isTerminated()) {
                if (!code.isTerminated()) {
                    code.branch(target(at));
                }
                code.enter(target(at));
            }
            exit = null;
            translate(routine.steps.get(at));
        }
        return module.build();
    }

    private BasicBlock target(int step) {
        return targets.computeIfAbsent(step, key -> code.block("step" + step));
    }

    private void translate(Step step) {
        int operand = step.operand();
        switch (step.op()) {
            case CONSTANT -> stack.add(i64(words.of(routine.constants.get(operand))));
            case LOAD -> stack.add(code.get(locals.get(operand)));
            case STORE -> code.set(locals.get(operand), stack.removeLast());
            case JUMP -> code.branch(target(operand));
            case JUMP_IF_ZERO -> code.branch(is(stack.removeLast(), Words.small(0)), target(operand), target(at + 1));
            case CALL -> call(stack.subList(stack.size() - operand - 1, stack.size()));
            case PRINT -> code.call(module.declare(PRINT, SpecialType.VOID, I64), stack.removeLast());
            case DROP -> stack.removeLast();
            case RETURN -> code.ret(stack.removeLast());
            default -> {
                // The operands stay on the stack until the last guard, since the interpreter would do the step again.
                Value result = compute(step.op(), stack.get(stack.size() - 2), stack.getLast());
                stack.removeLast();
                stack.set(stack.size() - 1, result);
            }
        }
    }

    private Value compute(Op op, Value a, Value b) {
        if (op == Op.EQUAL) {
            return truth(code.compare(Condition.EQ, a, b));
        }
        guard(is(code.binary(Kind.AND, code.binary(Kind.AND, a, b), i64(1)), 0));
        return switch (op) {
            case LESS -> truth(code.compare(Condition.SLT, a, b));
            case ADD -> checked("sadd", a, code.sub(b, i64(1)));
            case SUBTRACT -> checked("ssub", a, code.sub(b, i64(1)));
            case MULTIPLY -> code.add(checked("smul", untag(a), code.sub(b, i64(1))), i64(1));
            default -> {
                guard(is(b, Words.small(0)));
                Value result = code.binary(op == Op.DIVIDE ? Kind.SDIV : Kind.SREM, untag(a), untag(b));
                yield code.add(checked("sadd", result, result), i64(1));
            }
        };
    }

    private Value checked(String operation, Value a, Value b) {
        Value pair = code.intrinsic("llvm." + operation + ".with.overflow.i64", CHECKED, a, b);
        guard(code.extractValue(pair, 1));
        return code.extractValue(pair, 0);
    }

    /** Deoptimizes if a condition holds, with the depth, the locals and the stack as the state. */
    private void guard(Value lost) {
        BasicBlock onward = code.block("guarded");
        boolean first = exit == null;
        BasicBlock leave = exit == null ? code.block("deoptimize") : exit;
        exit = leave;
        code.branch(lost, leave, 1, onward, NEARLY_ALWAYS);
        if (first) {
            code.enter(leave);
            List<Value> state = new ArrayList<>(List.of(depth));
            locals.forEach(local -> state.add(code.get(local)));
            state.addAll(stack);
            code.sites().deoptimize(at, state.toArray(new Value[0]));
        }
        code.enter(onward);
    }

    /** The operands are the callee and the arguments, which the result replaces. */
    private void call(List<Value> operands) {
        List<Value> arguments = new ArrayList<>(operands);
        arguments.addFirst(code.add(depth, i64(1)));
        operands.clear();
        Value result = InlineCache.site(code, at, arguments);
        BasicBlock thrown = code.block("thrown");
        BasicBlock returned = code.block("returned");
        code.branch(is(result, Words.THROWN), thrown, 1, returned, NEARLY_ALWAYS);
        code.enter(thrown);
        code.ret(result);
        code.enter(returned);
        stack.add(result);
    }

    private Value is(Value word, long expected) {
        return code.compare(Condition.EQ, word, i64(expected));
    }

    private Value untag(Value word) {
        return code.binary(Kind.ASHR, word, i64(1));
    }

    private Value truth(Value holds) {
        return code.select(holds, i64(Words.small(1)), i64(Words.small(0)));
    }
}
