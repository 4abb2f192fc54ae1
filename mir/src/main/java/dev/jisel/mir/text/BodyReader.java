package dev.jisel.mir.text;

import dev.jisel.ir.Condition;
import dev.jisel.ir.InputError;
import dev.jisel.mir.CallEffects;
import dev.jisel.mir.ClobberSet;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MemoryAccess;
import dev.jisel.mir.Symbol;
import dev.jisel.mir.SymbolRef;
import dev.jisel.mir.VReg;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Reads the blocks of a function. A first pass finds the blocks and the registers' types, since uses may come first.
 */
final class BodyReader {
    private static final long MOST_POPPED = 1 << 24;

    private record Predecessors(int position, List<MachineBasicBlock> blocks) {}

    private final Cursor in;
    private final Vocabulary vocabulary;
    private final MachineFunction function;
    private final int mostIds;
    private final List<MachineBasicBlock> blocks = new ArrayList<>();
    private final BitSet placed = new BitSet();
    private final Map<Integer, Vocabulary.Declaration> declarations = new HashMap<>();
    private final Map<MachineBasicBlock, Predecessors> predecessors = new LinkedHashMap<>();
    private int registerCount;

    BodyReader(Cursor in, Vocabulary vocabulary, MachineFunction function, int mostIds) {
        this.in = in;
        this.vocabulary = vocabulary;
        this.function = function;
        this.mostIds = mostIds;
    }

    void reserveRegisters(int count) {
        registerCount = Math.max(registerCount, count);
    }

    void reserveBlocks(int count) {
        while (blocks.size() < count) {
            blocks.add(function.newBlock());
        }
    }

    /** A block that need not be in the body: a jump table that nothing uses may outlive its targets. */
    MachineBasicBlock blockReference() {
        in.expect("%bb.");
        return blockWithId();
    }

    private MachineBasicBlock blockWithId() {
        int id = in.count(0, mostIds - 1);
        reserveBlocks(id + 1);
        return blocks.get(id);
    }

    void read() {
        int start = in.position();
        if (!in.lookingAt("bb.")) {
            throw in.error("expected a block, such as 'bb.0:'");
        }
        for (; !in.atEnd(); in.skipLine()) {
            declare();
        }
        for (int id = 0; id < registerCount; id++) {
            Vocabulary.Declaration declared = declarations.get(id);
            VReg register = function.newVReg(declared == null ? LLT.S1 : declared.type());
            if (declared != null && declared.bank() != null) {
                register.setBank(declared.bank());
            }
            if (declared != null && declared.registerClass() != null) {
                register.setRegisterClass(declared.registerClass());
            }
        }
        in.moveTo(start);
        for (MachineBasicBlock block : function.blocks()) {
            block(block);
        }
        predecessors.forEach(BodyReader::order);
    }

    private void declare() {
        int start = in.position();
        if (in.accept("bb.")) {
            MachineBasicBlock block = blockWithId();
            if (placed.get(block.id())) {
                throw new InputError(start, "bb." + block.id() + " appears twice");
            }
            placed.set(block.id());
            function.blocks().add(block);
            return;
        }
        do {
            start = in.position();
            if (in.accept("$")) {
                vocabulary.register(in);
            } else if (in.accept("%")) {
                int id = in.count(0, mostIds - 1);
                Vocabulary.Declaration declared = vocabulary.declaration(in);
                Vocabulary.Declaration earlier = declarations.put(id, declared);
                if (earlier != null && !earlier.equals(declared)) {
                    throw new InputError(start, "%" + id + " was defined with another type, bank or class");
                }
                reserveRegisters(id + 1);
            }
        } while (in.position() > start && in.accept(","));
    }

    private void block(MachineBasicBlock block) {
        in.expect("bb.");
        blockWithId();
        if (in.accept("(")) {
            do {
                if (in.accept("address-taken")) {
                    block.setAddressLabel(in.symbol());
                } else {
                    in.expect("align");
                    block.setAlignment(in.alignment());
                }
            } while (in.accept(","));
            in.expect(")");
        }
        in.expect(":");
        for (in.endLine(); !in.atEnd() && !in.lookingAt("bb."); in.endLine()) {
            int start = in.position();
            if (in.accept("predecessors:")) {
                List<MachineBasicBlock> listed = new ArrayList<>();
                do {
                    listed.add(placedBlock());
                } while (in.accept(","));
                predecessors.put(block, new Predecessors(start, listed));
            } else if (in.accept("successors:")) {
                do {
                    successor(block);
                } while (in.accept(","));
            } else if (in.lookingAt(DebugText.PREFIX)) {
                DebugText.read(in, block, this::operand);
            } else {
                block.insert(instruction(), null);
            }
        }
    }

    private void successor(MachineBasicBlock block) {
        MachineBasicBlock successor = placedBlock();
        int weight = 1;
        if (in.accept("(")) {
            weight = in.count(1, Integer.MAX_VALUE);
            in.expect(")");
        }
        block.addSuccessor(successor, weight);
    }

    private static void order(MachineBasicBlock block, Predecessors listed) {
        if (listed.blocks().size() != block.predecessors().size()
                || !new HashSet<>(listed.blocks()).equals(new HashSet<>(block.predecessors()))) {
            throw new InputError(
                    listed.position(), "the blocks that list " + block + " as a successor are " + block.predecessors());
        }
        block.predecessors().clear();
        block.predecessors().addAll(listed.blocks());
    }

    private MachineBasicBlock placedBlock() {
        int start = in.position();
        MachineBasicBlock block = blockReference();
        if (!placed.get(block.id())) {
            throw new InputError(start, "the function has no block " + block);
        }
        return block;
    }

    private MachineInstr instruction() {
        int start = in.position();
        List<MachineOperand> operands = new ArrayList<>();
        if (in.peek() == '%' || in.peek() == '$') {
            do {
                if (in.accept("$")) {
                    operands.add(vocabulary.register(in));
                } else {
                    operands.add(virtualRegister());
                    vocabulary.declaration(in);
                }
            } while (in.accept(","));
            in.expect("=");
        }
        int defs = operands.size();
        InstrDesc desc = vocabulary.instruction(in);
        if (!in.atLineEnd() && !in.lookingAt("::")) {
            do {
                operands.add(operand());
            } while (in.accept(","));
        }
        MachineInstr instr = new MachineInstr(desc, defs, operands.toArray(new MachineOperand[0]));
        instr.setPosition(start);
        while (in.accept("::")) {
            in.expect("(");
            if (in.lookingAt("clobbers") || in.lookingAt("pops")) {
                instr.setCallEffects(callEffects());
            } else if (in.accept("from")) {
                DebugText.readOrigin(in, instr, function);
            } else {
                instr.setMemory(access(desc));
            }
            in.expect(")");
        }
        return instr;
    }

    private CallEffects callEffects() {
        ClobberSet clobbers = in.accept("clobbers") ? vocabulary.clobberSet(in) : null;
        if (clobbers != null && !in.accept(",")) {
            return new CallEffects(clobbers, 0);
        }
        in.expect("pops");
        return new CallEffects(clobbers, in.number(-MOST_POPPED, MOST_POPPED));
    }

    private MemoryAccess access(InstrDesc desc) {
        boolean isVolatile = in.accept("volatile");
        in.expect(desc.is(InstrDesc.Trait.STORES) ? "store" : "load");
        int bytes = in.count(1, Integer.MAX_VALUE);
        in.expect(",");
        in.expect("align");
        return new MemoryAccess(bytes, in.alignment(), isVolatile);
    }

    private MachineOperand operand() {
        int first = in.peek();
        if (first == '-' || (first >= '0' && first <= '9')) {
            BigInteger value = in.wideNumber();
            return value.bitLength() < Long.SIZE
                    ? MachineOperand.Imm.of(value.longValue())
                    : new MachineOperand.WideImm(value);
        }
        if (in.accept("$")) {
            return vocabulary.register(in);
        }
        if (in.lookingAt("%bb.")) {
            return placedBlock();
        }
        if (in.accept("%stack.")) {
            return entry(function.frame().objects(), "stack object");
        }
        if (in.accept("%jump-table.")) {
            return entry(function.jumpTables(), "jump table");
        }
        if (first == '%') {
            return virtualRegister();
        }
        if (in.accept("intpred(")) {
            return condition(false);
        }
        if (in.accept("floatpred(")) {
            return condition(true);
        }
        if (first == '@' || in.lookingAt("local") || in.lookingAt("weak") || in.lookingAt("target-flags(")) {
            return symbolReference();
        }
        throw in.error("expected an operand");
    }

    private VReg virtualRegister() {
        int start = in.position();
        in.expect("%");
        int id = in.count(0, mostIds - 1);
        if (!declarations.containsKey(id)) {
            throw new InputError(start, "%" + id + " is never defined");
        }
        return function.vreg(id);
    }

    private MachineOperand entry(List<? extends MachineOperand> table, String what) {
        int start = in.position();
        int id = in.count(0, Integer.MAX_VALUE);
        if (id >= table.size()) {
            throw new InputError(start, "the function has no " + what + " " + id);
        }
        return table.get(id);
    }

    private MachineOperand condition(boolean isFloat) {
        int start = in.position();
        String name = in.word("a predicate");
        in.expect(")");
        for (Condition condition : Condition.values()) {
            if (condition.isFloat() == isFloat && condition.toString().equals(name)) {
                return new MachineOperand.Cond(condition);
            }
        }
        throw new InputError(start, "unknown predicate '" + name + "'");
    }

    private SymbolRef symbolReference() {
        String modifier = "";
        if (in.accept("target-flags(")) {
            modifier = in.name();
            in.expect(")");
        }
        Symbol symbol = in.symbol();
        return new SymbolRef(
                symbol, in.accept("+") || in.lookingAt("-") ? in.number(Long.MIN_VALUE, Long.MAX_VALUE) : 0, modifier);
    }
}
