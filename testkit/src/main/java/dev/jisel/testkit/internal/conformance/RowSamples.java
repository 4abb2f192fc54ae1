package dev.jisel.testkit.internal.conformance;

import dev.jisel.ir.Condition;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.OperandInfo;
import dev.jisel.mir.Symbol;
import dev.jisel.mir.SymbolRef;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes up instructions of a row, such that each operand takes each value that it is likely to go wrong with. */
final class RowSamples {
    private static final int MOST_TRIES = 2000;
    private static final int RANDOM_NUMBERS = 8;

    private final Random random = new Random(1);
    private final MachineFunction function;
    private final List<MachineOperand> further;

    /** The further operands are tried wherever the row admits them. */
    RowSamples(MachineFunction function, List<MachineOperand> further) {
        this.function = function;
        this.further = further;
    }

    /** None if no operands are found that the row accepts. */
    List<MachineInstr> of(InstrDesc row) {
        List<List<MachineOperand>> choices = new ArrayList<>();
        int rounds = 1;
        for (int i = 0; i < row.operandCount(); i++) {
            List<MachineOperand> some = choices(row.operand(i));
            if (some.isEmpty()) {
                return List.of();
            }
            Collections.shuffle(some, random);
            choices.add(some);
            rounds = Math.max(rounds, some.size());
        }
        MachineInstr sample = null;
        for (int tries = 0; sample == null && tries < MOST_TRIES; tries++) {
            sample = accepted(
                    row,
                    choices.stream()
                            .map(some -> some.get(random.nextInt(some.size())))
                            .toArray(MachineOperand[]::new));
        }
        List<MachineInstr> samples = new ArrayList<>();
        // Operands may depend on each other, so each changes on its own, and stays as it was if the row objects.
        for (int round = 0; sample != null && round < rounds; round++) {
            samples.add(sample);
            for (int i = 0; i < choices.size(); i++) {
                MachineOperand[] operands = sample.operands();
                operands[i] = choices.get(i).get(round % choices.get(i).size());
                sample = Objects.requireNonNullElse(accepted(row, operands), sample);
            }
        }
        if (sample != null) {
            samples.add(sample);
        }
        return samples;
    }

    private static @Nullable MachineInstr accepted(InstrDesc row, MachineOperand[] operands) {
        for (int i = row.defCount(); i < operands.length; i++) {
            int tie = row.operand(i).tiedTo();
            operands[i] = tie >= 0 ? operands[tie] : operands[i];
            for (int result = 0; result < row.defCount(); result++) {
                if (row.operand(result).earlyClobber() && result != tie && operands[i] == operands[result]) {
                    return null;
                }
            }
        }
        MachineInstr instr = new MachineInstr(row, row.defCount(), operands);
        boolean distinct = Stream.of(operands).limit(row.defCount()).distinct().count() == row.defCount();
        return distinct && row.fault(instr) == null ? instr : null;
    }

    private List<MachineOperand> choices(OperandInfo info) {
        if (info.fixed() != null) {
            return new ArrayList<>(List.of(info.fixed()));
        }
        Set<MachineOperand> all = new LinkedHashSet<>(further);
        if (info.registerClass() != null) {
            all.addAll(info.registerClass().registers());
        }
        switch (info.kind()) {
            case IMMEDIATE, IMMEDIATE_OR_SYMBOL ->
                numbers(info.range()).mapToObj(Imm::of).forEach(all::add);
            case SYMBOL -> all.add(new SymbolRef(Symbol.external("far")));
            case CONDITION ->
                Stream.of(Condition.values()).map(MachineOperand.Cond::new).forEach(all::add);
            case BLOCK -> all.add(function.newBlock());
            case JUMP_TABLE -> all.add(function.addJumpTable(List.of()));
            default -> {}
        }
        all.removeIf(operand -> !info.kind().accepts(operand)
                || (info.range() != null && !info.range().admits(operand)));
        return new ArrayList<>(all);
    }

    /** The ends of the range, each single bit, the edges of bytes and words, and some at random. */
    private LongStream numbers(OperandInfo.@Nullable Range range) {
        long least = range == null ? Long.MIN_VALUE : range.least();
        long most = range == null ? Long.MAX_VALUE : range.most();
        return Stream.of(
                        LongStream.of(least, most, 0, 3, -1, -8, 127, -128, -129, 255),
                        LongStream.range(0, Long.SIZE)
                                .map(bit -> 1L << bit)
                                .filter(value -> value <= 1 << 16 || (value & 0x1010_1010_8000_0000L) != 0),
                        LongStream.range(0, RANDOM_NUMBERS)
                                .map(i -> least < most
                                        ? random.nextLong(least, most)
                                                >> (range == null ? random.nextInt(Long.SIZE) : 0)
                                        : least))
                .flatMapToLong(some -> some);
    }
}
