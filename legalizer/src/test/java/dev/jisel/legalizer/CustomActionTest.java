package dev.jisel.legalizer;

import static dev.jisel.ir.Condition.UGT;
import static dev.jisel.mir.LLT.S1;
import static dev.jisel.mir.LLT.S32;
import static dev.jisel.mir.LLT.S64;
import static dev.jisel.mir.LLT.S8;
import static dev.jisel.mir.Opcode.G_ADD;
import static dev.jisel.mir.Opcode.G_AND;
import static dev.jisel.mir.Opcode.G_CONSTANT;
import static dev.jisel.mir.Opcode.G_ICMP;
import static dev.jisel.mir.Opcode.G_LOAD;
import static dev.jisel.mir.Opcode.G_MUL;
import static dev.jisel.mir.Opcode.G_OR;
import static dev.jisel.mir.Opcode.G_PTR_ADD;
import static dev.jisel.mir.Opcode.G_STORE;
import static dev.jisel.mir.Opcode.G_SUB;
import static dev.jisel.mir.Opcode.G_UADDO;
import static dev.jisel.mir.Opcode.G_XOR;
import static dev.jisel.mir.Opcode.G_ZEXT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jisel.ir.InputError;
import dev.jisel.mir.CodeBuilder;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineIRBuilder;
import dev.jisel.mir.VReg;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class CustomActionTest {
    private static final LLT NEAR = LLT.pointer(0, 32);
    private static final LLT FAR = LLT.pointer(1, 64);

    private final LegalizerInfo rules = new LegalizerInfo(List.of(S32, NEAR));
    private final Trial trial = new Trial(new Machine("custom", rules, NEAR), new Random(1));
    private final MachineIRBuilder b = trial.b;

    CustomActionTest() {
        rules.forOps(G_CONSTANT, G_ADD, G_AND, G_OR, G_XOR, G_ICMP).legalFor(S32);
        rules.forOps(G_PTR_ADD).legalFor(NEAR);
        rules.forOps(G_LOAD, G_STORE).legalFor(S32);
    }

    private static VReg near(CodeBuilder builder, VReg far) {
        return builder.reinterpret(NEAR, builder.unmerge(S32, builder.reinterpret(S64, far))[0]);
    }

    @Test
    void replacesAStoreAndALoadThroughAPointerThatFitsNoRegister() {
        rules.forOps(G_STORE)
                .customFor(
                        (instr, builder) -> {
                            builder.store(instr.reg(0), near(builder, instr.reg(1)), instr.access());
                            return CustomAction.replaceWith();
                        },
                        S32);
        rules.forOps(G_LOAD)
                .customFor(
                        (instr, builder) -> CustomAction.replaceWith(
                                builder.load(G_LOAD, S32, near(builder, instr.reg(1)), instr.access())),
                        S32);
        VReg slot = b.frameIndex(trial.function.frame().addLocal(8, 4));
        VReg far = b.reinterpret(FAR, b.resize(G_ZEXT, S64, b.reinterpret(S32, slot)));
        b.storeValue(trial.input(S64), far, 4, false);
        trial.output(b.loadValue(S64, far, 4, false));
        trial.check();
        assertThat(trial.count(G_STORE)).isEqualTo(2);
    }

    @Test
    void replacesBothResults() {
        rules.forOps(G_UADDO)
                .customFor(
                        (instr, builder) -> CustomAction.replaceWith(
                                builder.add(instr.reg(2), instr.reg(3)),
                                builder.compare(UGT, instr.reg(2), builder.not(instr.reg(3)))),
                        S32);
        trial.output(b.build(G_UADDO, List.of(S32, S1), trial.input(S32), trial.input(S32)));
        trial.check();
        assertThat(trial.count(G_XOR)).isEqualTo(1);
    }

    @Test
    void mayUpdateItsOperandsInPlace() {
        rules.forOps(G_STORE).customIf(query -> query.type(1) == FAR, (store, builder) -> {
            store.setOperand(1, near(builder, store.reg(1)));
            return CustomAction.update();
        });
        VReg slot = b.frameIndex(trial.function.frame().addLocal(4, 4));
        b.storeValue(trial.input(S32), b.reinterpret(FAR, b.resize(G_ZEXT, S64, b.reinterpret(S32, slot))), 4, false);
        trial.output(b.loadValue(S32, slot, 4, false));
        trial.check();
        assertThat(trial.count(G_STORE)).isEqualTo(1);
    }

    @Test
    void anUpdateThatChangesNothingIsAnError() {
        rules.forOps(G_SUB).custom((instr, builder) -> CustomAction.update());
        trial.output(b.sub(trial.input(S32), trial.input(S32)));
        assertThatThrownBy(trial::legalize).hasMessageContaining("changed no operand");
    }

    @Test
    void mayDecline() {
        rules.forOps(G_MUL).custom((instr, builder) -> CustomAction.decline());
        trial.output(b.mul(trial.input(S32), trial.input(S32)));
        trial.check();
        assertThat(trial.libcalls()).containsExactly("__mulsi3");
    }

    @Test
    void aMissingResultIsAnError() {
        rules.forOps(G_UADDO).custom((instr, builder) -> CustomAction.replaceWith(instr.reg(2)));
        trial.output(b.build(G_UADDO, List.of(S32, S1), trial.input(S32), trial.input(S32)));
        assertThatThrownBy(trial::legalize)
                .hasMessage("cannot legalize G_UADDO (s32, s1): its custom action gave 1 results, not 2");
    }

    @Test
    void aResultOfTheWrongTypeIsAnError() {
        rules.forOps(G_SUB).custom((instr, builder) -> CustomAction.replaceWith(builder.constant(S8, 0)));
        trial.output(b.sub(trial.input(S32), trial.input(S32)));
        assertThatThrownBy(trial::legalize).hasMessageContaining("a result of type s8, not s32");
    }

    @Test
    void noProgressIsAnErrorThatNamesTheInstruction() {
        rules.forOps(G_SUB)
                .custom((instr, builder) ->
                        CustomAction.replaceWith(builder.sub(builder.sub(instr.reg(1), instr.reg(2)), instr.reg(2))));
        b.setPosition(7);
        trial.output(b.sub(trial.input(S32), trial.input(S32)));
        assertThatThrownBy(trial::legalize)
                .hasMessage("cannot legalize G_SUB (s32): the rules make no progress on it")
                .isInstanceOfSatisfying(
                        InputError.class, error -> assertThat(error.position()).isEqualTo(7));
    }

    @Test
    void whatHasNoRuleAndNoRecipeIsRefused() {
        trial.output(b.loadValue(S32, trial.input(FAR), 4, false));
        assertThatThrownBy(trial::legalize)
                .isInstanceOf(InputError.class)
                .hasMessageStartingWith("cannot legalize G_LOAD (s32, p1)");
    }
}
