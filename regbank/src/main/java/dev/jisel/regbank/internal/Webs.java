package dev.jisel.regbank.internal;

import dev.jisel.ir.internal.IntList;
import dev.jisel.mir.FrameInfo;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.Operation;
import dev.jisel.mir.VReg;
import dev.jisel.mir.analysis.BlockFrequencies;
import dev.jisel.regbank.BankMappings;
import dev.jisel.regbank.BankMappings.Mapping;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds the webs of a function: the operations with a choice of banks, as far as the values between them connect them. */
public final class Webs {
    private final BankMappings table;
    private final BlockFrequencies frequencies;

    /** The uses of all values as linked lists, which start at a value's id. An index is one more than a place. */
    private final int[] firstUse;

    private final IntList nextUse = new IntList();
    private final IntList usedAt = new IntList();
    private final List<MachineInstr> users = new ArrayList<>();

    /** The operations and values that are in some web already. */
    private final IdentityHashMap<MachineInstr, Web.Node> nodes = new IdentityHashMap<>();

    private final Web.@Nullable Value[] values;

    /** Whether the function has code that knows only of the banks in which types are at home. */
    private boolean opaque;

    public Webs(MachineFunction function, BankMappings table) {
        this.table = table;
        this.frequencies = function.analyses().frequencies();
        this.firstUse = new int[function.vregCount()];
        this.values = new Web.Value[firstUse.length];
        this.opaque = function.frame().has(FrameInfo.Flag.RETURNS_TWICE)
                || function.frame().has(FrameInfo.Flag.SITES);
        for (MachineBasicBlock block : function.blocks()) {
            for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
                opaque |= instr.opcode() == Opcode.INLINEASM;
                for (int i = instr.defCount(); i < instr.operandCount(); i++) {
                    if (instr.operand(i) instanceof VReg value) {
                        users.add(instr);
                        usedAt.add(i);
                        nextUse.add(firstUse[value.id()]);
                        firstUse[value.id()] = users.size();
                    }
                }
            }
        }
    }

    /** The type index of an operand, or -1. */
    public static int typeIndex(Operation instr, int operand) {
        return instr.isPhi() ? 0 : instr.info(operand).typeIndex();
    }

    /** The web of an operation; null if that has been found before. */
    public @Nullable Web around(MachineInstr seed) {
        Web web = new Web(table);
        if (nodes.containsKey(seed) || node(seed, 0, web) == null) {
            return null;
        }
        for (int next = 0; next < web.nodes.size(); next++) {
            MachineInstr instr = web.nodes.get(next).instr;
            for (int i = 0; i < instr.operandCount(); i++) {
                // An operand without a choice may be the repair of an earlier web, which has no place in the tables.
                if (instr.operand(i) instanceof VReg value
                        && hasChoice(web.nodes.get(next).mappings, instr, i)
                        && values[value.id()] == null) {
                    add(value, web);
                }
            }
        }
        return web;
    }

    private void add(VReg register, Web web) {
        MachineInstr definition = Objects.requireNonNull(register.definingInstr());
        Web.Value value = new Web.Value(
                register, weight(definition.parent()), table.banks().size());
        values[register.id()] = value;
        web.values.add(value);
        value.definition = definition.defCount() == 1 ? node(definition, 0, web) : null;
        if (value.definition != null) {
            value.definition.result = value;
        }
        for (int use = firstUse[register.id()]; use != 0; use = nextUse.get(use - 1)) {
            MachineInstr user = users.get(use - 1);
            int operand = usedAt.get(use - 1);
            Web.Node node = node(user, operand, web);
            Web.Use added = new Web.Use(
                    value, user, operand, node, weight(user.isPhi() ? user.block(operand + 1) : user.parent()));
            value.uses.add(added);
            if (node != null) {
                node.uses.add(added);
            }
        }
    }

    /** The node of an operation that has a choice for an operand; else null. */
    private Web.@Nullable Node node(MachineInstr instr, int operand, Web web) {
        Web.Node node = nodes.get(instr);
        List<Mapping> mappings = node != null ? node.mappings : table.of(instr);
        if (!hasChoice(mappings, instr, operand) || (opaque && table.usesLodging(mappings))) {
            return null;
        }
        if (node == null) {
            for (int i = 0; i < instr.operandCount(); i++) {
                if (instr.operand(i) instanceof VReg value
                        && value.hasRegisterClass()
                        && hasChoice(mappings, instr, i)) {
                    return null;
                }
            }
            node = new Web.Node(instr, mappings, weight(instr.parent()));
            nodes.put(instr, node);
            web.nodes.add(node);
        }
        return node;
    }

    private static boolean hasChoice(List<Mapping> mappings, MachineInstr instr, int operand) {
        for (int i = 1; i < mappings.size(); i++) {
            if (mappings.get(i).bank(typeIndex(instr, operand)) != null) {
                return true;
            }
        }
        return false;
    }

    /** A frequency as a whole number, so that sums can be undone exactly. */
    private long weight(MachineBasicBlock block) {
        return 1 + (long) (64 * Math.min(frequencies.of(block), 1e8f));
    }
}
