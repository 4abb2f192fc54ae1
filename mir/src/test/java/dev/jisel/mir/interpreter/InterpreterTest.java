package dev.jisel.mir.interpreter;

import static dev.jisel.ir.Condition.EQ;
import static dev.jisel.mir.LLT.S64;
import static dev.jisel.mir.LLT.S8;
import static dev.jisel.mir.Opcode.G_ADD;
import static dev.jisel.mir.Opcode.G_ANYEXT;
import static dev.jisel.mir.Opcode.G_BRJT;
import static dev.jisel.mir.Opcode.G_CALL;
import static dev.jisel.mir.Opcode.G_PHI;
import static dev.jisel.mir.Opcode.G_PTR_ADD;
import static dev.jisel.mir.Opcode.G_RETURN;
import static dev.jisel.mir.Opcode.G_SEXTLOAD;
import static dev.jisel.mir.Opcode.G_TAIL_CALL;
import static dev.jisel.mir.Opcode.G_UDIV;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineIRBuilder;
import dev.jisel.mir.MemoryAccess;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.Symbol;
import dev.jisel.mir.VReg;
import java.math.BigInteger;
import java.util.List;
import org.junit.jupiter.api.Test;

class InterpreterTest {
    private static final LLT P0 = LLT.pointer(0, 64);
    private static final PhysReg R0 = new PhysReg("r0", 0, 0, 1);

    private final MachineFunction function = new MachineFunction(Symbol.external("f"), 0, P0);
    private final MachineIRBuilder b = new MachineIRBuilder(function).atEnd(function.addBlock());
    private final Interpreter interpreter = new Interpreter(1);

    private VReg r0() {
        VReg value = function.newVReg(S64);
        b.copy(value, R0);
        return value;
    }

    private void returns(VReg value) {
        b.copy(R0, value);
        b.emit(G_RETURN, R0);
    }

    private long run(long argument) {
        interpreter.set(R0, 64, BigInteger.valueOf(argument));
        interpreter.run(function);
        return interpreter.get(R0, 64).longValue();
    }

    @Test
    void recursesAndCallsTheHandler() {
        MachineBasicBlock base = function.addBlock();
        MachineBasicBlock step = function.addBlock();
        VReg n = r0();
        b.branch(b.compare(EQ, n, 0), base, 1, step, 1);
        b.atEnd(base).emit(G_TAIL_CALL, b.symbolAddress(Symbol.external("seven")));
        b.atEnd(step).copy(R0, b.binary(G_ADD, n, -1));
        b.emit(G_CALL, b.symbolAddress(function.symbol()), R0);
        returns(b.add(r0(), n));
        interpreter.setCallHandler(
                (name, state) -> state.set(R0, 64, BigInteger.valueOf(name.equals("seven") ? 7 : 0)));
        assertThat(run(20_000)).isEqualTo(20_000L * 20_001 / 2 + 7);
    }

    @Test
    void followsJumpTablesIntoPhisAndReadsThePool() {
        MachineBasicBlock entry = b.block();
        MachineBasicBlock other = function.addBlock();
        MachineBasicBlock join = function.addBlock();
        VReg five = b.constant(S64, 5);
        b.emit(G_BRJT, r0(), function.addJumpTable(List.of(join, other)));
        VReg pooled = b.atEnd(other)
                .load(
                        G_SEXTLOAD,
                        S64,
                        b.symbolAddress(function.poolConstant(BigInteger.valueOf(0xfe01), 2)),
                        new MemoryAccess(2, 2));
        b.branch(join);
        returns(b.atEnd(join).build(G_PHI, S64, five, entry, pooled, other));
        assertThat(run(0)).isEqualTo(5);
        assertThat(run(1)).isEqualTo(-511);
        assertThatThrownBy(() -> run(2)).isInstanceOf(ExecutionError.class).hasMessageContaining("no entry 2");
    }

    @Test
    void undefinedBitsVary() {
        returns(b.resize(G_ANYEXT, S64, b.constant(S8, 3)));
        long first = run(0);
        assertThat(first & 255).isEqualTo(3);
        assertThat(run(0)).isNotEqualTo(first);
    }

    @Test
    void anAccessPastAnObjectIsAnError() {
        VReg address = b.build(G_PTR_ADD, P0, b.frameIndex(function.frame().addLocal(9, 8)), r0());
        b.storeValue(b.constant(S64, 77), address, 1, false);
        returns(b.loadValue(S64, address, 1, false));
        assertThat(run(1)).isEqualTo(77);
        assertThatThrownBy(() -> run(2)).isInstanceOf(ExecutionError.class).hasMessageContaining("out of bounds");
    }

    @Test
    void divisionByZeroIsAnError() {
        returns(b.binary(G_UDIV, b.constant(S64, 1), r0()));
        assertThatThrownBy(() -> run(0)).isInstanceOf(ExecutionError.class).hasMessage("division by zero");
    }

    @Test
    void anEndlessLoopMeetsTheStepLimit() {
        b.branch(b.block());
        interpreter.setStepLimit(100);
        assertThatThrownBy(() -> run(0)).isInstanceOf(ExecutionError.class).hasMessageContaining("100 steps");
    }
}
