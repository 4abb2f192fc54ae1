package dev.jisel.codegen.internal.emit;

import dev.jisel.codegen.spi.CodeBuffer;
import dev.jisel.mc.internal.Labels;
import dev.jisel.mc.internal.Relocatable;
import dev.jisel.mc.internal.Streamer;
import dev.jisel.mir.Clause;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.SymbolRef;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A function's part of {@code .gcc_except_table}: where each call unwinds to, and what is caught there. */
final class ExceptionTable {
    /** DWARF's pointer encodings: none, and four bytes. */
    private static final int OMITTED = 0xFF;

    private static final int UDATA4 = 0x03;

    private static final int SITE_BYTES = 12;

    /**
     * The code from a label to the next site's. An action is one more than an offset into the actions, or 0 for none.
     */
    private record CallSite(String start, @Nullable String pad, int action) {}

    final String label;
    private final String start;
    private final String end;
    private final List<CallSite> sites = new ArrayList<>();
    private final CodeBuffer actions = new CodeBuffer();
    private final Map<List<Integer>, Integer> knownActions = new HashMap<>();
    private final CodeBuffer filters = new CodeBuffer();
    private final Map<List<Integer>, Integer> knownFilters = new HashMap<>();
    /** By their numbers, less one. Null catches everything. */
    private final List<@Nullable String> types = new ArrayList<>();

    ExceptionTable(MachineFunction function) {
        this.label = label(function);
        this.start = Labels.block(function.entry());
        this.end = Labels.end(function);
        for (MachineBasicBlock block : function.blocks()) {
            MachineBasicBlock pad = block.unwindSuccessor();
            // A call that no site covers would end the program, so the code between invokes gets sites too.
            if (pad != null || sites.isEmpty() || sites.get(sites.size() - 1).pad != null) {
                sites.add(new CallSite(
                        Labels.block(block),
                        pad == null ? null : Labels.block(pad),
                        pad == null ? 0 : action(selectors(block))));
            }
        }
    }

    static String label(MachineFunction function) {
        return ".Lexception." + function.number();
    }

    /** The label of a pointer to a symbol, which keeps read-only tables free of relocations for the loader. */
    static String pointerTo(String symbol) {
        return ".Lpointer." + symbol;
    }

    List<String> types() {
        List<String> named = new ArrayList<>();
        for (String type : types) {
            if (type != null) {
                named.add(type);
            }
        }
        return named;
    }

    private List<Integer> selectors(MachineBasicBlock block) {
        List<Integer> selectors = new ArrayList<>();
        List<Integer> allowed = new ArrayList<>();
        for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
            if (instr.opcode() == Opcode.EH_CLAUSE) {
                int number = (int) instr.imm(1);
                while (types.size() < number) {
                    types.add(null);
                }
                if (instr.operand(2) instanceof SymbolRef type) {
                    types.set(number - 1, type.symbol().name());
                }
                switch (Clause.values()[(int) instr.imm(0)]) {
                    case CATCH, CLEANUP -> selectors.add(number);
                    case ALLOW -> allowed.add(number);
                    case FILTER -> {
                        selectors.add(filter(allowed));
                        allowed = new ArrayList<>();
                    }
                }
            }
        }
        return selectors;
    }

    private int filter(List<Integer> allowed) {
        return knownFilters.computeIfAbsent(allowed, key -> {
            int selector = -1 - filters.size();
            allowed.forEach(filters::putUnsigned);
            filters.put(0);
            return selector;
        });
    }

    private int action(List<Integer> selectors) {
        if (selectors.equals(List.of(0))) {
            return 0;
        }
        return knownActions.computeIfAbsent(selectors, key -> {
            int action = actions.size() + 1;
            for (int i = 0; i < selectors.size(); i++) {
                actions.putSigned(selectors.get(i));
                actions.put(i + 1 < selectors.size() ? 1 : 0);
            }
            return action;
        });
    }

    void write(Streamer out) {
        List<CodeBuffer> siteActions = new ArrayList<>();
        int siteBytes = 0;
        for (CallSite site : sites) {
            CodeBuffer action = new CodeBuffer();
            action.putUnsigned(site.action);
            siteActions.add(action);
            siteBytes += SITE_BYTES + action.size();
        }
        CodeBuffer siteHeader = new CodeBuffer();
        siteHeader.put(UDATA4);
        siteHeader.putUnsigned(siteBytes);
        int untilTypes = siteHeader.size() + siteBytes + actions.size();
        CodeBuffer header = new CodeBuffer();
        header.put(OMITTED);
        header.put(Streamer.Handler.INDIRECT_PCREL_SDATA4);
        header.putUnsigned(untilTypes + 4 * types.size());

        out.label(label);
        write(header, out);
        write(siteHeader, out);
        for (int i = 0; i < sites.size(); i++) {
            CallSite site = sites.get(i);
            out.value(new Relocatable(site.start, start, 0), 4);
            out.value(new Relocatable(i + 1 < sites.size() ? sites.get(i + 1).start : end, site.start, 0), 4);
            out.value(new Relocatable(Objects.requireNonNullElse(site.pad, start), start, 0), 4);
            write(siteActions.get(i), out);
        }
        write(actions, out);
        long offset = (long) header.size() + untilTypes;
        for (int i = types.size() - 1; i >= 0; i--, offset += 4) {
            String type = types.get(i);
            if (type == null) {
                out.zeros(4);
            } else {
                out.value(new Relocatable(pointerTo(type), label, -offset), 4);
            }
        }
        write(filters, out);
    }

    private static void write(CodeBuffer bytes, Streamer out) {
        out.bytes(new String(bytes.toBytes(), StandardCharsets.ISO_8859_1));
    }
}
