package dev.jisel.ir.internal;

import dev.jisel.ir.Attributes;
import dev.jisel.ir.BasicBlock;
import dev.jisel.ir.CallAttributes;
import dev.jisel.ir.Constant;
import dev.jisel.ir.Function;
import dev.jisel.ir.FunctionBody;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.Instruction.Kind;
import dev.jisel.ir.Names;
import dev.jisel.ir.Value;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Checks what only a whole body shows: edges, phis, landing pads, dominance and {@code musttail}. */
final class FlowVerifier {
    /** The attributes on which a {@code musttail} call must agree with its caller. */
    private static final long PLACEMENT = Attributes.Flag.BYVAL.bit()
            | Attributes.Flag.SRET.bit()
            | Attributes.Flag.INREG.bit()
            | Attributes.Flag.BYREF.bit()
            | Attributes.Flag.INALLOCA.bit()
            | Attributes.Flag.PREALLOCATED.bit()
            | Attributes.Flag.SWIFTSELF.bit()
            | Attributes.Flag.SWIFTASYNC.bit()
            | Attributes.Flag.SWIFTERROR.bit();

    private final Function function;
    private final List<BasicBlock> blocks;
    private final int[][] predecessors;
    private final Dominators dominators;
    /** The block of each instruction, by its id. */
    private final int[] blockOf;
    /** For the phi being checked, by predecessor: the edges that have no entry yet, and the value of those that do. */
    private final int[] openEdges;

    private final @Nullable Value[] incoming;
    /** For each block, how many edges enter it from reachable blocks that it does not dominate; 0 until needed. */
    private final int[] entries;

    FlowVerifier(FunctionBody body) {
        function = body.function();
        blocks = body.blocks();
        blockOf = new int[body.valueCount()];
        openEdges = new int[blocks.size()];
        incoming = new Value[blocks.size()];
        entries = new int[blocks.size()];
        int[][] successors = new int[blocks.size()][];
        for (int i = 0; i < successors.length; i++) {
            BasicBlock block = blocks.get(i);
            successors[i] = successors(block.terminator());
            Arrays.fill(
                    blockOf,
                    block.instructions().get(0).id(),
                    block.terminator().id() + 1,
                    i);
        }
        predecessors = Dominators.reverse(successors);
        dominators = new Dominators(successors, predecessors);
    }

    private int[] successors(Instruction terminator) {
        int[] targets = new int[terminator.operandCount()];
        int count = 0;
        for (int i = 0; i < targets.length; i++) {
            if (terminator.operand(i) instanceof BasicBlock target) {
                if (target.index() == 0) {
                    throw error(terminator, "the entry block cannot be branched to");
                }
                boolean unwinds = terminator.kind() == Kind.INVOKE && i == targets.length - 1;
                targets[count++] = target.index();
                if (unwinds != isLandingPad(target)) {
                    throw error(
                            terminator,
                            unwinds
                                    ? "the block " + name(target) + " must start with a landingpad"
                                    : "only an unwind edge can enter the landing pad " + name(target));
                }
            }
        }
        return count == targets.length ? targets : Arrays.copyOf(targets, count);
    }

    /** Finds the first instruction after the phis by halving, since a block may have many phis and many edges. */
    private static boolean isLandingPad(BasicBlock block) {
        List<Instruction> instructions = block.instructions();
        int low = 0;
        int high = instructions.get(0).kind() == Kind.PHI ? instructions.size() - 1 : 0;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (instructions.get(middle).kind() == Kind.PHI) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return instructions.get(low).kind() == Kind.LANDINGPAD;
    }

    void verify() {
        for (int i = 0; i < blocks.size(); i++) {
            verify(blocks.get(i));
        }
    }

    private void verify(BasicBlock block) {
        List<Instruction> instructions = block.instructions();
        boolean reachable = dominators.isReachable(block.index());
        int phis = 0;
        while (instructions.get(phis).kind() == Kind.PHI) {
            verifyPhi(instructions.get(phis++), block);
        }
        for (int i = phis; i < instructions.size(); i++) {
            Instruction instruction = instructions.get(i);
            Kind kind = instruction.kind();
            if (kind == Kind.PHI) {
                throw error(instruction, "a phi must come before the other instructions of its block");
            }
            if (kind == Kind.LANDINGPAD && (i != phis || block.index() == 0)) {
                throw error(instruction, "a landingpad must come first in a block that an invoke unwinds to");
            }
            if ((kind == Kind.LANDINGPAD || kind == Kind.RESUME) && function.personality() == null) {
                throw error(instruction, kind + " needs a function with a personality");
            }
            if (instruction.detail() instanceof Instruction.Call call && call.tail() == Instruction.Tail.MUSTTAIL) {
                verifyMustTail(instructions, i, call);
            }
            if (reachable) {
                verifyOperands(instruction, block.index());
            }
        }
    }

    private void verifyOperands(Instruction user, int block) {
        for (int i = 0; i < user.operandCount(); i++) {
            if (user.operand(i) instanceof Instruction definition
                    && !(blockOf[definition.id()] == block
                            ? definition.id() < user.id()
                            : reaches(definition, block))) {
                throw notDominated(user, i + 1);
            }
        }
    }

    /** Whether the value is defined on every path to the end of a reachable block. */
    private boolean reaches(Instruction definition, int block) {
        if (definition.kind() != Kind.INVOKE) {
            return dominators.dominates(blockOf[definition.id()], block);
        }
        // The result exists only on the normal edge, which must then be the one way into its target.
        int normal = normalTarget(definition).index();
        if (!dominators.isReachable(blockOf[definition.id()])
                || !dominators.dominates(normal, block)
                || dominators.dominates(normal, blockOf[definition.id()])) {
            return false;
        }
        if (entries[normal] == 0) {
            for (int predecessor : predecessors[normal]) {
                if (dominators.isReachable(predecessor) && !dominators.dominates(normal, predecessor)) {
                    entries[normal]++;
                }
            }
        }
        return entries[normal] == 1;
    }

    private static BasicBlock normalTarget(Instruction invoke) {
        return invoke.block(invoke.operandCount() - 2);
    }

    private void verifyPhi(Instruction phi, BasicBlock block) {
        int[] edges = predecessors[block.index()];
        for (int predecessor : edges) {
            openEdges[predecessor]++;
            incoming[predecessor] = null;
        }
        for (int i = 0; i < phi.operandCount(); i += 2) {
            Value value = phi.operand(i);
            BasicBlock from = phi.block(i + 1);
            int source = from.index();
            if (openEdges[source]-- == 0) {
                throw error(
                        phi,
                        "the phi has more entries for " + name(from) + " than there are edges from it to "
                                + name(block));
            }
            Value earlier = incoming[source];
            if (earlier != null && !same(earlier, value)) {
                throw error(phi, "the phi has different values for " + name(from));
            }
            incoming[source] = value;
            if (value instanceof Instruction definition
                    && dominators.isReachable(source)
                    && !reaches(definition, source)
                    && !(definition == from.terminator() && normalTarget(definition) == block)) {
                throw notDominated(phi, i / 2 + 1);
            }
        }
        for (int predecessor : edges) {
            if (openEdges[predecessor] > 0) {
                throw error(phi, "the phi lacks an entry for an edge from " + name(blocks.get(predecessor)));
            }
        }
    }

    private static boolean same(Value a, Value b) {
        if (a == b) {
            return true;
        }
        if (a instanceof Constant.Expression x && b instanceof Constant.Expression y) {
            Instruction first = x.operation();
            Instruction second = y.operation();
            boolean same = first.kind() == second.kind()
                    && first.type().equals(second.type())
                    && first.operandCount() == second.operandCount()
                    && Objects.equals(first.detail(), second.detail());
            for (int i = 0; same && i < first.operandCount(); i++) {
                same = same(first.operand(i), second.operand(i));
            }
            return same;
        }
        if (a instanceof Constant.Aggregate x && b instanceof Constant.Aggregate y) {
            boolean same = x.type().equals(y.type());
            for (int i = 0; same && i < x.elements().size(); i++) {
                same = same(x.elements().get(i), y.elements().get(i));
            }
            return same;
        }
        return a.equals(b);
    }

    private void verifyMustTail(List<Instruction> instructions, int index, Instruction.Call call) {
        Instruction instruction = instructions.get(index);
        Instruction result = instruction;
        Instruction next = instructions.get(index + 1);
        if (next.kind() == Kind.BITCAST && next.operand(0) == instruction) {
            result = next;
            next = instructions.get(index + 2);
        }
        if (next.kind() != Kind.RET
                || (next.operandCount() > 0
                        && next.operand(0) != result
                        && !(next.operand(0) instanceof Constant.Undefined))) {
            throw error(instruction, "a musttail call must be followed by a ret of its result");
        }
        CallAttributes caller = function.attributes();
        String convention = call.attributes().convention();
        boolean matches = convention.equals(caller.convention())
                && call.type().result().equals(function.functionType().result());
        if (!convention.equals("tailcc") && !convention.equals("swifttailcc")) {
            matches &= call.type().equals(function.functionType());
            for (int i = 0; matches && i < call.type().parameters().size(); i++) {
                Attributes own = caller.parameter(i);
                Attributes passed = call.attributes().parameter(i);
                matches = ((own.flags() ^ passed.flags()) & PLACEMENT) == 0
                        && Objects.equals(own.pointeeType(), passed.pointeeType());
            }
        }
        if (!matches) {
            throw error(instruction, "a musttail call must have the signature and the convention of its caller");
        }
    }

    private static InputError notDominated(Instruction user, int operand) {
        return error(user, "the definition of operand " + operand + " does not dominate this use");
    }

    private static InputError error(Instruction instruction, String message) {
        return new InputError(instruction.position(), message);
    }

    private static String name(BasicBlock block) {
        return "%" + Names.display(block.name());
    }
}
