package dev.jisel.mir.verifier;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jisel.ir.InputError;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.text.ToyTarget;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MachineVerifierTest {
    private static final String VALUES =
            "bb.0: / %0(s32) = COPY $r0 / %1(s64) = COPY $r1 / %2(p0) = COPY $r1 / %3(f32) = COPY $f0 / ";

    private static MachineFunction function(String properties, String body) {
        return ToyTarget.parse(ToyTarget.file(
                "properties: [" + properties + "] / stack: / - { id: 0, kind: local, size: 8, alignment: 8 }", body));
    }

    private static void verify(MachineFunction function) {
        MachineVerifier.verify(function, ToyTarget.INSTANCE, operation -> operation.opcode() != Opcode.G_MUL);
    }

    private static void assertFault(MachineFunction function, String fault) {
        assertThatThrownBy(() -> verify(function))
                .isInstanceOf(InputError.class)
                .hasMessageContaining(fault);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        %4(s32) = G_ADD %0 | in @f, bb.0, '%4:_(s32) = G_ADD %0': the number of uses is 1, not 2
        G_ADD %0, %0 | the number of results is 0, not 1
        %4(s32) = G_ADD %0, 1 | operand 2 must be a register
        %4(s32) = G_ADD %0, $r0 | operand 2 must be a virtual register
        %4(s32) = G_ADD %0, %1 | operand 2 must be of type s32, not s64
        %4(f32) = G_ADD %3, %3 | it takes integers
        %4(s32) = G_FADD %0, %0 | it takes floats
        %4(s8) = G_CONSTANT 255 | sign-extended from 8 bits
        %4(s32) = G_ZEXT %1 | must make integers wider
        %4(s64) = G_TRUNC %0 | must make integers narrower
        %4(s64) = G_BITCAST %2 | hold no pointers
        %4(p0) = G_PTR_ADD %2, %0 | an integer of its width
        %4(s1) = G_ICMP floatpred(oeq), %0, %0 | by an integer predicate
        %4(s96) = G_MERGE_VALUES %0, %0 | add up to the result
        %4(s96) = G_MERGE_VALUES %0, %1 | operand 2 must be of type s32
        %4(s16), %5(s16) = G_UNMERGE_VALUES %1 | add up to the integer or vector
        %4(<3 x s32>) = G_BUILD_VECTOR %0, %0 | one element for each lane
        %4(s32) = G_SEXT_INREG %0, 33 | some of the bits
        %4(s32) = G_LOAD %2 | the memory access is missing
        %4(s32) = G_LOAD %2 :: (load 8, align 8) | wider than the value
        G_STORE %3, %2 :: (store 2, align 2) | only an integer
        G_STORE %0, %1 :: (store 4, align 4) | must be a pointer
        %4(s32) = COPY %0 :: (load 4, align 4) | neither loads nor stores
        %4(s32) = COPY %1 | must keep the size
        G_RETURN %0 | must be a physical register
        G_RETURN / G_TRAP | it follows the terminator G_RETURN
        %4(s32) = G_PHI | phis must come first
        %0(s32) = COPY $r0 | %0 is defined twice
        %4(s32) = G_ADD %4, %0 | does not dominate
        G_BR %bb.1 / bb.1: | %bb.1 is not listed as a successor
        successors: %bb.1 / G_RETURN / bb.1: | no branch leads to its successor %bb.1
        successors: %bb.1, %bb.1 / G_BR %bb.1 / bb.1: | is listed twice
        successors: %bb.1 / bb.1: | falls through before the frame is built
        successors: %bb.1 / G_BRCOND %0, %bb.1 / bb.1: | a G_BR must follow it
        successors: %bb.0 / G_BR %bb.0 | the entry block has a predecessor
        successors: %bb.1 / G_BR %bb.1 / bb.1: / %4(s32) = G_PHI | no value for %bb.0
        successors: %bb.1 / G_BR %bb.1 / bb.1: / %4(s32) = G_PHI %0 | pairs of a value and a block
        successors: %bb.1 / G_BR %bb.1 / bb.1: / %4(s32) = G_PHI %0, %bb.1 | %bb.1 is not a predecessor
        successors: %bb.1 / G_BR %bb.1 / bb.1: / %4(s32) = G_PHI %0, %bb.0, %0, %bb.0 | two values for %bb.0
        successors: %bb.1 / G_BR %bb.1 / bb.1: / %4(s32) = G_PHI %4, %bb.0 | does not dominate
        successors: %bb.2 / G_BR %bb.2 / bb.1: / $r0 = COPY %4 / bb.2: / successors: %bb.1 / %4(s32) = COPY %0 / G_BR %bb.1 | must come first in the layout
        """)
    void findsFaultsInGenericCode(String code, String fault) {
        assertFault(function("ssa", VALUES + code), fault);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        legalized | %0(s32) = COPY $r0 / %1(s32) = G_MUL %0, %0 | not legal
        banked | %0(s32) = COPY $r0 | has no register bank
        selected | %0:gpr(s32) = COPY $r0 | has no register class
        selected | G_TRAP | a generic instruction is left
        selected | %0:real = LOAD $noreg | must be in class word
        no-vregs | %0:word = COPY $r0 | is a virtual register
        no-vregs | $f0 = LOAD $sp | must be in class word
        no-vregs | $r0 = NEG $r1 | the same register as operand 0
        no-vregs | $r0 = SWAP $r0 | written before operand 1 is read
        no-vregs | OUT $r1 | must be $r0
        framed | $r0 = LOAD %stack.0 | is a stack object
        framed | ADJCALLSTACKUP 0 | a call sequence is left
        framed | successors: %bb.2 / bb.1: / bb.2: | does not fall through to a successor
        """)
    void checksEachProperty(String property, String code, String fault) {
        assertFault(function(property, "bb.0: / " + code), fault);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        ssa | %0(s32) = COPY $r0 / %1(s32) = G_MUL %0, %0 / %2(s64) = LOAD %stack.0
        ssa, selected | %0:word(s8) = COPY $r0 / %1:word = NEG %0 / %2:word = COPY %0
        no-vregs, framed | successors: %bb.1 / $r0 = LOAD $sp / bb.1: / CFI_RESTORE_STATE / bb.2 (address-taken @x):
        """)
    void acceptsWhatAStageAllows(String properties, String code) {
        assertThatCode(() -> verify(function(properties, "bb.0: / " + code))).doesNotThrowAnyException();
    }

    @Test
    void findsFaultsThatTextCannotHold() {
        String body = VALUES + "successors: %bb.1 / G_BR %bb.1 / bb.1: / $r0 = COPY %0";
        MachineFunction function = function("ssa", body);
        function.blocks().get(1).predecessors().clear();
        assertFault(function, "its predecessors are [], but it is a successor of [%bb.0]");
        function = function("ssa", body);
        function.vreg(0).definingInstr().erase();
        assertFault(function, "%0 has no definition");
        function = function("ssa", body);
        function.newBlock()
                .insert(new MachineInstr(Opcode.COPY.desc(), 1, function.newVReg(LLT.S32), function.vreg(0)), null);
        assertFault(function, "%0 has a use count of 2, not 1");
    }
}
