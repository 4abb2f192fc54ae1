package dev.jisel.mir.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.jisel.ir.Condition;
import dev.jisel.ir.Diagnostic;
import dev.jisel.ir.InputError;
import dev.jisel.mir.FrameInfo;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MemoryAccess;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.StackObject;
import dev.jisel.mir.Symbol;
import dev.jisel.mir.SymbolRef;
import dev.jisel.mir.VReg;
import dev.jisel.mir.verifier.MachineVerifier;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MirTextTest {
    private static final ToyTarget TARGET = ToyTarget.INSTANCE;
    /** Version 1 as it was released. This text must stay readable. */
    private static final String VERSION_1 = ToyTarget.MODULE + """
        ---
        name:          local @f
        number:        3
        properties:    [ssa, legalized]
        registerIds:   7
        blockIds:      3
        frame:         [dynamic, no-red-zone]
        callAlignment: 16
        stack:
          - { id: 0, kind: incoming, size: 8, alignment: 8, offset: 16 }
        constants:
          - { id: 0, size: 4, bits: 0x3f800000 }
        jumpTables:
          - { id: 0, blocks: [%bb.2, %bb.2] }
        body:          |
          bb.0:
            successors: %bb.2(5)
            %0:gpr(s64) = COPY $r0
            %1:_(p0) = G_GLOBAL_VALUE target-flags(GOT) weak @"a b" - 8
            %2:_(<2 x f32>) = G_LOAD %1 :: (volatile load 8, align 4)
            %3:_(s1) = G_ICMP intpred(slt), %0, %0
            %5:word = LOAD %stack.0
            G_BRJT %0, %jump-table.0

          bb.2 (align 16, address-taken local @.Lhere):
            predecessors: %bb.0
            G_RETURN $r0
        ...
        """;

    @Test
    void versionOneReadsBackAsItIsWrittenOrSaved() {
        for (String text : List.of(
                VERSION_1,
                "\uFEFF" + VERSION_1.replace("\n", " \r\n").replace("    ", "\t"),
                VERSION_1.replace("$r0\n", "$r0 ; caf\u00e9\n"))) {
            MachineFunction function = ToyTarget.parse(text);
            MachineVerifier.verify(function, TARGET, operation -> true);
            assertThat(ToyTarget.MODULE + MirPrinter.print(function, TARGET)).isEqualTo(VERSION_1);
        }
    }

    @Test
    void theEmbeddedModuleReadsBack() {
        String printed = MirPrinter.print(new MirParser(ToyTarget.source(ToyTarget.MODULE)).module());
        assertThat(printed).contains("\n  define void @f()");
        assertThat(MirPrinter.print(new MirParser(ToyTarget.source(printed)).module()))
                .isEqualTo(printed);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        version 2 | version 3 | 1:21: error: MIR version 3 needs a newer jisel
        jisel MIR | other MIR | 1:1: error: expected '# jisel MIR version 2'
        void @f | vod @f | 3:10: error:
        local @f | @g | 8:1: error: the IR module does not define @g
        legalized | tidy | 10:22: error: unknown property 'tidy'
        7 | 2000000000 | 11:16: error: expected a number from 0 to
        alignment: 8 | alignment: 6 | 16:50: error: expected a power of two
        G_LOAD %1 | G_LODE %1 | 26:23: error: unknown instruction 'G_LODE'
        G_LOAD %1 | G_LOAD %4 | 26:30: error: %4 is never defined
        %stack.0 | %stack.1 | 28:27: error: the function has no stack object 1
        %bb.2(5) | %bb.1(5) | 23:17: error: the function has no block %bb.1
        rs: %bb.0 | rs: %bb.2 | 32:5: error: the blocks that list %bb.2 as a successor are [%bb.0]
        """)
    void errorsPointIntoTheFile(String good, String bad, String expected) {
        String text = VERSION_1.replace(good, bad);
        InputError error = catchThrowableOfType(InputError.class, () -> ToyTarget.parse(text));
        assertThat(ToyTarget.source(text)
                        .diagnose(Diagnostic.Severity.ERROR, error.position(), error.getMessage())
                        .toString())
                .startsWith("test.mir:" + expected);
    }

    @Test
    void aFileThatIsCutOffIsRefused() {
        for (int length = 0; length < VERSION_1.length() - 1; length++) {
            String text = VERSION_1.substring(0, length);
            assertThat(catchThrowable(() -> ToyTarget.parse(text))).as(text).isInstanceOf(InputError.class);
        }
    }

    @Property(tries = 3000, seed = "1")
    void damagedTextGivesOnlyInputErrors(@ForAll long seed) {
        Random random = new Random(seed);
        StringBuilder text = new StringBuilder(VERSION_1);
        int at = random.nextInt(text.length() - 12);
        int from = random.nextInt(text.length() - 12);
        text.replace(at, at + random.nextInt(6), VERSION_1.substring(from, from + random.nextInt(6)));
        Throwable thrown = catchThrowable(
                () -> MachineVerifier.verify(ToyTarget.parse(text.toString()), TARGET, operation -> true));
        if (thrown != null) {
            assertThat(thrown).as(text.toString()).isInstanceOf(InputError.class);
        }
    }

    @Property(tries = 300, seed = "1")
    void anyFunctionReadsBack(@ForAll long seed) {
        MachineFunction function = randomFunction(new Random(seed));
        String text = MirPrinter.print(function, TARGET);
        MachineFunction read = ToyTarget.parse(ToyTarget.MODULE + text);
        assertThat(MirPrinter.print(read, TARGET)).isEqualTo(text);
        assertThat(state(read)).isEqualTo(state(function));
    }

    /** What a function holds, found without the printer. */
    private static List<Object> state(MachineFunction function) {
        List<Object> state = new ArrayList<>(List.of(
                function.vregCount(),
                function.blockIdCount(),
                function.properties(),
                List.copyOf(function.constantPool())));
        for (MachineBasicBlock block : function.blocks()) {
            Collections.addAll(
                    state,
                    block + " " + block.predecessors() + block.successors(),
                    block.addressLabel(),
                    block.alignment());
            for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
                Collections.addAll(
                        state,
                        instr.desc(),
                        instr.toString(),
                        instr.memory(),
                        instr.reg(0).type(),
                        instr.reg(0).useCount());
            }
        }
        return state;
    }

    private static MachineFunction randomFunction(Random random) {
        MachineFunction function = new MachineFunction(Symbol.external("f"), random.nextInt(9), LLT.pointer(0, 64));
        function.properties().add(pick(random, List.of(MachineFunction.Property.values())));
        function.frame().set(pick(random, List.of(FrameInfo.Flag.values())));
        function.poolConstant(new BigInteger(128, random), 1 << random.nextInt(5));
        List<MachineOperand> operands = new ArrayList<>(TARGET.registers().registers());
        List<VReg> results = new ArrayList<>();
        for (int i = random.nextInt(6); i >= 0; i--) {
            function.newBlock();
            MachineBasicBlock block = function.addBlock();
            block.setAlignment(1 << random.nextInt(3));
            block.setAddressLabel(random.nextBoolean() ? symbol(random) : null);
            function.newVReg(LLT.S8);
            LLT element = pick(
                    random,
                    List.of(
                            LLT.scalar(1 + random.nextInt(300)),
                            LLT.BF16,
                            LLT.F80,
                            LLT.pointer(0, 64),
                            LLT.pointer(7, 16)));
            VReg result = function.newVReg(LLT.vector(1 + random.nextInt(3), element));
            if (random.nextBoolean()) {
                result.setBank(pick(random, TARGET.registers().banks()));
            }
            if (random.nextBoolean()) {
                result.setRegisterClass(pick(random, TARGET.registers().classes()));
            }
            results.add(result);
            Collections.addAll(
                    operands,
                    block,
                    result,
                    MachineOperand.Absent.NO_REGISTER,
                    function.addJumpTable(function.blocks()),
                    function.frame()
                            .add(
                                    pick(random, List.of(StackObject.Kind.values())),
                                    random.nextInt(99),
                                    4,
                                    random.nextInt()),
                    MachineOperand.Imm.of(random.nextLong()),
                    new MachineOperand.WideImm(
                            new BigInteger(99, random).setBit(99).negate()),
                    new MachineOperand.Cond(pick(random, List.of(Condition.values()))),
                    new SymbolRef(
                            symbol(random),
                            pick(random, List.of(0L, 7L, Long.MIN_VALUE)),
                            symbol(random).name()));
        }
        Collections.shuffle(function.blocks(), random);
        for (VReg result : results) {
            MachineInstr instr = new MachineInstr(
                    pick(
                            random,
                            List.of(
                                    Opcode.G_STORE.desc(),
                                    Opcode.PHI.desc(),
                                    TARGET.instructions().get(3))),
                    1,
                    result,
                    pick(random, operands),
                    pick(random, operands),
                    pick(random, operands));
            instr.setMemory(
                    random.nextBoolean() ? new MemoryAccess(1 + random.nextInt(9), 2, random.nextBoolean()) : null);
            pick(random, function.blocks()).insert(instr, null);
            pick(random, function.blocks()).addSuccessor(pick(random, function.blocks()), 1 + random.nextInt(1000));
        }
        return function;
    }

    private static Symbol symbol(Random random) {
        StringBuilder name = new StringBuilder();
        random.ints(random.nextInt(4), 0, 256).forEach(name::appendCodePoint);
        return new Symbol(name.toString(), pick(random, List.of(Symbol.Reach.values())));
    }

    private static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
