package dev.jisel.irtranslator.internal;

import dev.jisel.ir.BasicBlock;
import dev.jisel.ir.FunctionBody;
import dev.jisel.ir.InlineAsm;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.SpecialType;
import dev.jisel.ir.StructType;
import dev.jisel.ir.Type;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds where a function uses the results of its inline assembly. Few functions ever ask. */
final class AssemblyResults {
    private record Use(BasicBlock block, Instruction user) {}

    private final FunctionBody body;
    private @Nullable Map<Instruction, List<Use>> uses;

    AssemblyResults(FunctionBody body) {
        this.body = body;
    }

    /** A phi uses a value in the block that it comes from. */
    private List<Use> usesOf(Instruction statement) {
        if (uses == null) {
            uses = new HashMap<>();
            for (BasicBlock block : body.blocks()) {
                for (Instruction user : block.instructions()) {
                    for (int i = 0; i < user.operandCount(); i++) {
                        if (user.operand(i) instanceof Instruction used
                                && used.detail() instanceof Instruction.Call
                                && used.operand(0) instanceof InlineAsm) {
                            uses.computeIfAbsent(used, key -> new ArrayList<>())
                                    .add(new Use(
                                            user.kind() == Instruction.Kind.PHI ? user.block(i + 1) : block, user));
                        }
                    }
                }
            }
        }
        return uses.getOrDefault(statement, List.of());
    }

    /** Whether anything may read the result with this number. */
    boolean isRead(Instruction statement, int result) {
        boolean flat = statement.type() instanceof StructType struct
                && struct.members().stream().noneMatch(Type::isAggregate);
        return usesOf(statement).stream()
                .anyMatch(use -> !flat
                        || use.user.kind() != Instruction.Kind.EXTRACTVALUE
                        || use.user.detail(Instruction.Path.class).indices().get(0) == result);
    }

    /** For each of these blocks, the {@code callbr} instructions whose results are live at its start. */
    Map<BasicBlock, Set<Instruction>> liveJumps(List<BasicBlock> reachable) {
        Map<BasicBlock, Set<Instruction>> live = new HashMap<>();
        Map<BasicBlock, List<BasicBlock>> predecessors = null;
        for (BasicBlock home : reachable) {
            Instruction jump = home.terminator();
            if (jump.kind() != Instruction.Kind.CALLBR || jump.type() == SpecialType.VOID) {
                continue;
            }
            predecessors = predecessors != null ? predecessors : predecessors(reachable);
            ArrayDeque<BasicBlock> pending = new ArrayDeque<>();
            usesOf(jump).forEach(use -> pending.add(use.block));
            for (BasicBlock block = pending.poll(); block != null; block = pending.poll()) {
                if (block != home
                        && live.computeIfAbsent(block, key -> new LinkedHashSet<>())
                                .add(jump)) {
                    pending.addAll(predecessors.getOrDefault(block, List.of()));
                }
            }
        }
        return live;
    }

    private static Map<BasicBlock, List<BasicBlock>> predecessors(List<BasicBlock> blocks) {
        Map<BasicBlock, List<BasicBlock>> predecessors = new LinkedHashMap<>();
        for (BasicBlock block : blocks) {
            for (int i = 0; i < block.terminator().operandCount(); i++) {
                if (block.terminator().operand(i) instanceof BasicBlock successor) {
                    predecessors
                            .computeIfAbsent(successor, key -> new ArrayList<>())
                            .add(block);
                }
            }
        }
        return predecessors;
    }
}
