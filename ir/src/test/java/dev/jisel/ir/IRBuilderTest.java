package dev.jisel.ir;

import static dev.jisel.ir.AtomicOrdering.ACQUIRE;
import static dev.jisel.ir.AtomicOrdering.SEQ_CST;
import static dev.jisel.ir.Constants.i32;
import static dev.jisel.ir.Constants.i64;
import static dev.jisel.ir.FloatType.DOUBLE;
import static dev.jisel.ir.FloatType.FLOAT;
import static dev.jisel.ir.IntType.I1;
import static dev.jisel.ir.IntType.I32;
import static dev.jisel.ir.IntType.I64;
import static dev.jisel.ir.IntType.I8;
import static dev.jisel.ir.PointerType.PTR;
import static dev.jisel.ir.SpecialType.VOID;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jisel.ir.FunctionBuilder.Variable;
import dev.jisel.ir.GlobalValue.Linkage;
import dev.jisel.ir.Instruction.Kind;
import dev.jisel.ir.internal.ExpectedFile;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** What the builder makes, and what it refuses. The module jit runs its code. */
class IRBuilderTest {
    private final IRBuilder module = new IRBuilder("built");
    private final FunctionBuilder f = module.define("f", I64, I64, I1, PTR, DOUBLE);
    private final Value number = f.argument(0);
    private final Value flag = f.argument(1);
    private final Value pointer = f.argument(2);
    private final Value real = f.argument(3);

    private static Stream<Kind> kinds(IRModule built) {
        return built.functions().stream()
                .filter(function -> !function.isDeclaration())
                .flatMap(function -> function.readBody().blocks().stream())
                .flatMap(block -> block.instructions().stream())
                .map(Instruction::kind);
    }

    private void computations() {
        EnumSet.range(Kind.ADD, Kind.XOR).forEach(kind -> f.binary(kind, number, i64(3)));
        EnumSet.range(Kind.FADD, Kind.FREM).forEach(kind -> f.binary(kind, real, Constants.real(DOUBLE, 0.1)));
        f.binary(Kind.ADD, number, number, Instruction.Flag.NSW);
        Value narrow = f.cast(Kind.TRUNC, f.freeze(number), I8);
        EnumSet.of(Kind.ZEXT, Kind.SEXT).forEach(kind -> f.cast(kind, narrow, I32));
        f.cast(Kind.FPEXT, f.cast(Kind.FPTRUNC, f.fneg(real), FLOAT), DOUBLE);
        EnumSet.of(Kind.FPTOUI, Kind.FPTOSI, Kind.BITCAST).forEach(kind -> f.cast(kind, real, I64));
        EnumSet.of(Kind.UITOFP, Kind.SITOFP).forEach(kind -> f.cast(kind, number, FLOAT));
        EnumSet.of(Kind.PTRTOINT, Kind.PTRTOADDR).forEach(kind -> f.cast(kind, pointer, I64));
        f.cast(Kind.ADDRSPACECAST, f.cast(Kind.INTTOPTR, number, PTR), new PointerType(1));
        f.select(f.compare(Condition.F_OLT, real, real), f.compare(Condition.ULT, number, i64(9)), flag);
        Type pair = StructType.literal(List.of(I64, DOUBLE), false);
        f.extractValue(f.insertValue(Constants.zero(pair), real, 1), 0);
        Value vector = f.insertElement(Constants.poison(new VectorType(2, I64)), number, i32(0));
        f.extractElement(f.shuffle(vector, vector, 0, -1, 2), i32(2));
        f.store(f.load(DOUBLE, f.elementAddress(pair, f.alloca(pair), i32(0), i32(1))), f.alloca(DOUBLE, number, 32));
        f.fence(ACQUIRE);
        f.compareExchange(pointer, number, f.atomicUpdate("umax", pointer, number, SEQ_CST), SEQ_CST, ACQUIRE);
        f.intrinsic("llvm.ctpop.i64", I64, f.vaArg(pointer, I64));
    }

    private void sites(Function callee) {
        SiteBuilder sites = f.sites();
        sites.stackMap(1, 0, number, real);
        sites.patchPoint(2, 16, callee, I64, List.of(number), flag);
        Value token = sites.statepoint(
                3,
                callee.functionType(),
                callee,
                List.of(number),
                List.of(real),
                List.of(f.load(new PointerType(1), pointer)));
        f.store(sites.gcResult(token), sites.gcRelocate(token, 0, 0));
    }

    @Test
    void everyInstructionAndGlobalIsBuiltAndReadsBack() throws IOException {
        GlobalVariable node = module.global("nœud", Constants.zero(new ArrayType(2, PTR)));
        module.initialize(
                node,
                Constants.aggregate(
                        node.valueType(), List.of(Constants.elementAddress(PTR, node, i32(1)), module.string("é"))));
        module.alias(IRBuilder.header("other", Linkage.WEAK), node.valueType(), false, node);
        Function callee = module.declare("callee", I64, I64);
        FunctionBuilder start = module.define("start", VOID);
        start.ret();
        module.addConstructor(start.function(), 101);
        f.setPersonality(module.declare("personality", new FunctionType(I32, List.of(), true)));
        computations();
        f.setLocation("main.src", 3, 0);
        sites(callee);
        f.setLocation("included.src", 40, 7);

        List<BasicBlock> blocks = Stream.of("next", "next", "7", "pad", "jump", "join", "never")
                .map(f::block)
                .toList();
        f.switchOn(f.call(callee, number), blocks.get(0), Map.of(i64(2), blocks.get(1), i64(-1), blocks.get(2)));
        f.enter(blocks.get(0));
        Value result = f.invoke(callee, blocks.get(5), blocks.get(3), number);
        f.enter(blocks.get(1));
        f.callBranch(
                new FunctionType(VOID, List.of(), false),
                new InlineAsm("", "!i", true, false, false),
                List.of(blocks.get(4), blocks.get(2)));
        f.enter(blocks.get(2));
        f.sites().deoptimize(4, number);
        f.enter(blocks.get(3));
        f.resume(f.landingPad(StructType.literal(List.of(PTR, I32), false), true, node));
        f.enter(blocks.get(4));
        f.indirectBranch(f.addressOf(blocks.get(5)), blocks.get(5));
        f.enter(blocks.get(5));
        Value phi = f.phi(I64);
        f.addIncoming(phi, result, blocks.get(0));
        f.addIncoming(phi, i64(0), blocks.get(4));
        f.branch(flag, blocks.get(2), 100, blocks.get(6), 1);
        f.enter(blocks.get(6));
        f.unreachable();

        IRModule built = module.build();
        assertThat(kinds(built)).containsAll(EnumSet.allOf(Kind.class));
        String text = IRPrinter.print(built);
        ExpectedFile.check(Path.of("src/test/resources/dev/jisel/ir/built.ll"), text);
        assertThat(IRPrinter.print(IRParser.parse(new Source("built", text.getBytes(StandardCharsets.UTF_8)))))
                .isEqualTo(text);
    }

    @Test
    void onlyAVariableThatChangesGetsPhisHoweverLongTheFunction() {
        Variable changing = f.variable("changing", number);
        Variable steady = f.variable("steady", number);
        for (int i = 0; i < 20_000; i++) {
            BasicBlock loop = f.block("loop");
            BasicBlock after = f.block("after");
            f.branch(loop);
            f.enter(loop);
            f.set(changing, f.add(f.get(changing), number));
            f.branch(flag, loop, after);
            f.enter(after);
        }
        f.ret(f.add(f.get(steady), f.get(changing)));
        assertThat(kinds(module.build()).filter(kind -> kind == Kind.PHI)).hasSize(20_000);
    }

    private static void refused(ThrowingCallable misuse, String message) {
        assertThatThrownBy(misuse).isInstanceOf(InputError.class).hasMessageContaining(message);
    }

    @Test
    void misuseFailsAtItsCallAndLeavesNoTrace() {
        FunctionBuilder g = module.define("g", VOID, I64);
        Variable x = f.variable("x", number);
        refused(() -> f.add(number, i32(1)), "expected the type i64, found i32");
        refused(() -> f.add(real, real), "add needs integer operands, not double");
        refused(() -> f.binary(Kind.LOAD, number, number), "load is no binary operation");
        refused(() -> f.binary(Kind.AND, number, number, Instruction.Flag.NSW), "and does not take the flag nsw");
        refused(() -> f.cast(Kind.ZEXT, number, I32), "zext cannot convert i64 to i32");
        refused(() -> f.load(I64, number), "load needs a pointer, not i64");
        refused(() -> f.load(VOID, pointer), "the type void has no size");
        refused(() -> f.load(new VectorType(0, I8), pointer), "outside the limit");
        refused(() -> f.alloca(I8, number, 3), "not a power of two");
        refused(() -> f.extractValue(number, 0), "the type i64 has no member 0");
        refused(() -> f.argument(4), "has no argument 4");
        refused(() -> f.add(number, g.argument(0)), "a value of another function");
        refused(() -> f.branch(g.block("b")), "the block %b belongs to another function");
        refused(() -> g.get(x), "the variable x belongs to another function");
        refused(() -> f.set(x, real), "the variable x has the type i64, not double");
        refused(() -> f.branch(f.currentBlock()), "the entry block cannot be branched to");
        refused(() -> f.branch(number, f.block("a"), f.block("b")), "expected the type i1");
        refused(() -> f.call(g.function()), "too few arguments for the type void (i64)");
        refused(() -> f.call(new IRBuilder("other").declare("h", VOID)), "@h belongs to another module");
        refused(() -> f.intrinsic("llvm.ctpop.i64", I32, number), "cannot have the type i32 (i64)");
        refused(() -> f.add(number, new Constant.Zero(I64)), "no constant of type i64 in its normal form");
        refused(() -> f.phi(I64), "must come first in its block");
        refused(() -> f.setLocation("a", -1, 0), "a location needs");
        refused(() -> f.ret(), "the function returns i64, not void");
        refused(() -> Constants.integer(I8, 256), "256 does not fit i8");
        refused(() -> Constants.aggregate(new ArrayType(2, I64), List.of(i64(1))), "cannot have 1 elements");
        refused(() -> module.define("g", VOID, I64), "@g is defined twice");
        refused(() -> module.declare("g", I64), "@g has the type void (i64), not i64 ()");
        f.ret(number);
        refused(() -> f.ret(number), "the block %entry has its terminator");
        refused(module::build, "in @g: the block %entry does not end with a terminator");
        Value nothing = g.intrinsic("llvm.donothing", VOID);
        refused(() -> g.freeze(nothing), "this call has no result to use");
        g.ret();
        assertThat(kinds(module.build())).containsExactly(Kind.RET, Kind.CALL, Kind.RET);
        refused(() -> module.declare("late", VOID), "the module has been built");
    }

    @Test
    void aValueOfOneBranchIsRefusedAfterTheJoin() {
        BasicBlock taken = f.block("taken");
        BasicBlock join = f.block("join");
        f.branch(flag, taken, join);
        f.enter(taken);
        Value sum = f.add(number, number);
        Variable local = f.variable("local", sum);
        f.branch(join);
        f.enter(join);
        refused(() -> f.ret(sum), "a value of %taken does not dominate its use in %join");
        f.ret(f.get(local));
        refused(module::build, "in @f: the variable local is read on a path that does not set it");
    }

    @Test
    void anEdgeThatComesLaterIsJudgedAtTheEnd() {
        BasicBlock first = f.block("first");
        BasicBlock second = f.block("second");
        BasicBlock use = f.block("use");
        f.branch(flag, first, second);
        f.enter(first);
        Value sum = f.add(number, number);
        f.branch(use);
        f.enter(use);
        f.ret(sum);
        f.enter(second);
        f.branch(use);
        assertThatThrownBy(module::build)
                .hasMessageMatching("in @f, at 'ret i64 .*' in %use: the definition .* does not dominate this use");
    }
}
