package dev.jisel.regalloc.internal;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineIRBuilder;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.OperandInfo;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.RegisterBank;
import dev.jisel.mir.RegisterClass;
import dev.jisel.mir.RegisterInfo;
import dev.jisel.mir.StackObject;
import dev.jisel.mir.Symbol;
import dev.jisel.mir.VReg;
import java.util.List;
import java.util.Set;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** Each test shows a right allocation passing and a slightly wrong one failing. */
class AllocationCheckerTest {
    private static final PhysReg R0 = new PhysReg("r0", 0, 0, 1);
    private static final PhysReg R1 = new PhysReg("r1", 1, 1, 2);
    private static final PhysReg SAVED = new PhysReg("saved", 2, 2, 4);
    private static final PhysReg PAIR = new PhysReg("pair", 0, 0, 3);
    private static final PhysReg SP = new PhysReg("sp", 3, 3, 8);
    private static final RegisterBank BANK = new RegisterBank("gpr");
    private static final RegisterClass GPR = new RegisterClass("gpr", BANK, 8, List.of(R0, R1, SAVED));
    private static final RegisterInfo REGISTERS =
            new RegisterInfo(List.of(R0, R1, SAVED, PAIR, SP), List.of(BANK), List.of(GPR), List.of(SAVED), SP, SAVED);
    private static final InstrDesc DEFINE = new InstrDesc("DEFINE", List.of(OperandInfo.def(GPR)), Set.of(), List.of());
    private static final InstrDesc CALL = new InstrDesc("CALL", List.of(), Set.of(InstrDesc.Trait.CALL), List.of());

    private final MachineFunction function = new MachineFunction(Symbol.external("f"), 0, LLT.pointer(0, 64));
    private final VReg a = function.newVReg(GPR);
    private final VReg b = function.newVReg(GPR);
    private final StackObject slot = function.frame().add(StackObject.Kind.SPILL, 8, 8, 0);
    private AllocationChecker checker;

    @Test
    void aValueThatAnotherOverwrites() {
        accepts(() -> twoValues(R1));
        rejects(() -> twoValues(R0), a + " is read from");
    }

    @Test
    void aRegisterOfAnotherClass() {
        rejects(() -> twoValues(SP), "is not in class gpr");
    }

    private void twoValues(PhysReg second) {
        start(function.addBlock());
        define(a, R0);
        define(b, second);
        checker.use(a, R0);
        checker.check();
    }

    @Test
    void aValueThatACallOrAnOverlappingRegisterSpoils() {
        Runnable call = () -> checker.execute(new MachineInstr(CALL, 0), new MachineOperand[0]);
        for (Runnable spoil : List.of(call, () -> checker.move(PAIR, SP))) {
            accepts(() -> keep(SAVED, spoil));
            accepts(() -> keep(slot, spoil));
            rejects(() -> keep(R1, spoil), a + " is read from");
        }
    }

    private void keep(MachineOperand place, Runnable between) {
        start(function.addBlock());
        define(a, R0);
        checker.move(place, R0);
        between.run();
        checker.move(R0, place);
        checker.use(a, R0);
        checker.check();
    }

    @Test
    void aCycleOfPhisWithoutATemporary() {
        accepts(() -> swapInLoop(slot));
        rejects(() -> swapInLoop(R0), "is read from");
    }

    private void swapInLoop(MachineOperand temporary) {
        MachineBasicBlock entry = function.addBlock();
        MachineBasicBlock loop = function.addBlock();
        entry.addSuccessor(loop, 1);
        loop.addSuccessor(loop, 1);
        VReg x = function.newVReg(GPR);
        VReg y = function.newVReg(GPR);
        start(entry);
        define(a, R0);
        define(b, R1);
        checker.enterBlock(loop);
        checker.use(x, R0);
        checker.use(y, R1);
        MachineIRBuilder builder = new MachineIRBuilder(function).atEnd(loop);
        for (MachineInstr phi : List.of(
                builder.emit(Opcode.PHI, x, a, entry, y, loop), builder.emit(Opcode.PHI, y, b, entry, x, loop))) {
            checker.phiInput(phi, 1);
            checker.phiInput(phi, 3);
        }
        checker.enterEdge(loop, loop);
        checker.move(temporary, R0);
        checker.move(R0, R1);
        checker.move(R1, temporary);
        checker.check();
    }

    private void start(MachineBasicBlock entry) {
        checker = new AllocationChecker(REGISTERS, true);
        checker.enterBlock(entry);
    }

    private void define(VReg value, PhysReg register) {
        checker.execute(new MachineInstr(DEFINE, 1, register), new MachineOperand[] {value});
    }

    private static void accepts(ThrowingCallable allocation) {
        assertThatCode(allocation).doesNotThrowAnyException();
    }

    private static void rejects(ThrowingCallable allocation, String reason) {
        assertThatThrownBy(allocation).hasMessageContainingAll("wrong allocation", reason);
    }
}
