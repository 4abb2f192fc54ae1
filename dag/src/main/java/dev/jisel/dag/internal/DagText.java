package dev.jisel.dag.internal;

import dev.jisel.dag.DagView;
import dev.jisel.ir.Names;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.SymbolRef;
import dev.jisel.mir.VReg;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;

/** Shows DAGs as llc's traces do, with a line such as {@code t5: i32,ch = load t0, t2} for each node. */
public final class DagText {
    private final FunctionDAGs dags;
    private final Set<SDNode> glued = new HashSet<>();
    private final Set<SDNode> chained = new HashSet<>();

    public DagText(FunctionDAGs dags) {
        this.dags = dags;
    }

    public List<DagView> views() {
        List<DagView> views = new ArrayList<>();
        for (SelectionDAG dag : dags.all()) {
            for (SDNode node : dag.nodes()) {
                SDNode glue = node.glue();
                if (glue != null) {
                    glued.add(glue);
                }
                for (int i = 0; i < node.chainCount(); i++) {
                    chained.add(node.chain(i));
                }
            }
            List<DagView.Node> nodes = new ArrayList<>();
            for (SDNode node : dag.nodes()) {
                nodes.add(new DagView.Node(node.id, line(node), node.position(), edges(node)));
            }
            views.add(new DagView(dag.block().toString(), nodes));
        }
        return views;
    }

    private static List<DagView.Edge> edges(SDNode node) {
        List<DagView.Edge> edges = new ArrayList<>();
        for (int edge = 0; edge < node.edgeCount(); edge++) {
            SDNode used = node.predecessor(edge);
            if (used != null) {
                edges.add(new DagView.Edge(
                        used.id,
                        edge < node.useCount()
                                ? DagView.Kind.VALUE
                                : edge < node.edgeCount() - 1 ? DagView.Kind.CHAIN : DagView.Kind.GLUE));
            }
        }
        return edges;
    }

    String line(SDNode node) {
        StringJoiner results = new StringJoiner(",");
        StringJoiner operands = new StringJoiner(", ", " ", "").setEmptyValue("");
        for (int i = 0; i < node.chainCount(); i++) {
            operands.add(result(node.chain(i), valueCount(node.chain(i))));
        }
        for (int i = 0; i < node.operandCount(); i++) {
            if (i < node.defCount() && node.operand(i) instanceof VReg value && !node.isExport()) {
                results.add(type(value.type()));
            } else if (i >= node.defCount() || node.isCopy()) {
                operands.add(operand(node, i));
            }
        }
        SDNode glue = node.glue();
        if (glue != null) {
            operands.add(result(glue, valueCount(glue) + (hasChain(glue) ? 1 : 0)));
        }
        if (hasChain(node)) {
            results.add("ch");
        }
        if (glued.contains(node)) {
            results.add("glue");
        }
        return "t" + node.id + ": " + results + " = " + name(node) + operands;
    }

    private boolean hasChain(SDNode node) {
        return node.isToken() || node.chainCount() > 0 || chained.contains(node) || node.is(InstrDesc.Trait.TERMINATOR);
    }

    private int valueCount(SDNode node) {
        return node.isExport() ? 0 : valuesBefore(node, node.defCount());
    }

    private static int valuesBefore(SDNode node, int end) {
        int count = 0;
        for (int i = 0; i < end; i++) {
            count += node.operand(i) instanceof VReg ? 1 : 0;
        }
        return count;
    }

    private static String result(SDNode node, int index) {
        return "t" + node.id + (index == 0 ? "" : ":" + index);
    }

    private static String operand(SDNode node, int index) {
        MachineOperand operand = node.operand(index);
        SDNode producer = index < node.defCount() ? null : node.producer(index);
        if (producer != null) {
            return result(
                    producer,
                    valuesBefore(producer, List.of(producer.operands()).indexOf(operand)));
        }
        if (operand instanceof MachineOperand.Imm || operand instanceof MachineOperand.WideImm) {
            return node.wideImm(index).toString();
        }
        if (operand instanceof SymbolRef symbol) {
            return "@" + Names.quoted(symbol.symbol().name()) + (symbol.offset() == 0 ? "" : " + " + symbol.offset());
        }
        return operand instanceof MachineOperand.Cond
                ? node.condition(index).toString()
                : operand instanceof MachineOperand.Absent ? "$noreg" : operand.toString();
    }

    private static String type(LLT type) {
        return type.isVector()
                ? "v" + type.length() + type(type.element())
                : type.isScalar() ? "i" + type.bits() : type.toString();
    }

    private String name(SDNode node) {
        if (node.isCopy()) {
            return node.operand(0) instanceof PhysReg || node.isExport()
                    ? "CopyToReg"
                    : node.operand(1) instanceof PhysReg || node.isImport() ? "CopyFromReg" : "COPY";
        }
        boolean selected = dags.function().properties().contains(MachineFunction.Property.BANKED);
        return switch (node.opcode()) {
            case ADJCALLSTACKDOWN -> selected ? node.desc().name() : "callseq_start";
            case ADJCALLSTACKUP -> selected ? node.desc().name() : "callseq_end";
            default ->
                node.opcode().isGeneric()
                        ? node.desc().name().substring("G_".length()).toLowerCase(Locale.ROOT)
                        : node.desc().name();
        };
    }
}
