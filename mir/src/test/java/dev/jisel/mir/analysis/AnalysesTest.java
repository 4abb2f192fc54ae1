package dev.jisel.mir.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.text.ToyTarget;
import org.junit.jupiter.api.Test;

class AnalysesTest {
    /** A loop of blocks 1 to 3 around one of block 2. */
    private final MachineFunction function = ToyTarget.parse(ToyTarget.file("", """
            bb.0: / successors: %bb.1 / bb.1: / successors: %bb.2 / bb.2: / successors: %bb.2, %bb.3
            bb.3: / successors: %bb.1, %bb.4 / bb.4: / bb.5:"""));

    private MachineBasicBlock block(int id) {
        return function.blocks().get(id);
    }

    @Test
    void loopsNestAndRunMoreOftenFurtherIn() {
        MachineLoops loops = function.analyses().loops();
        assertThat(loops.loop(block(2)).parent()).isSameAs(loops.loop(block(3)));
        assertThat(loops.loop(block(3)).header()).isSameAs(block(1));
        assertThat(loops.loop(block(4))).isNull();
        assertThat(function.blocks())
                .extracting(function.analyses().frequencies()::of)
                .containsExactly(1f, 16f, 256f, 16f, 1f, 0f);
    }

    @Test
    void anAnalysisIsKeptUntilAnEdgeChanges() {
        MachineDominators dominators = function.analyses().dominators();
        assertThat(dominators.immediateDominator(block(4))).isSameAs(block(3));
        assertThat(dominators.immediateDominator(block(5))).isNull();
        assertThat(function.analyses().dominators()).isSameAs(dominators);
        block(0).addSuccessor(block(4), 1);
        assertThat(function.analyses().dominators().dominates(block(3), block(4)))
                .isFalse();
    }
}
