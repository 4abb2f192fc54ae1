package dev.jisel.codegen.internal.emit;

import dev.jisel.mc.internal.Labels;
import dev.jisel.mc.internal.Relocatable;
import dev.jisel.mc.internal.Section;
import dev.jisel.mc.internal.Streamer;
import dev.jisel.mir.FrameInfo;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.RegisterClass;
import dev.jisel.mir.RegisterInfo;
import dev.jisel.mir.Site;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;

/** Collects the sites of a module, and writes {@code .llvm_stackmaps} in version 3 of its format. */
final class StackMapSection {
    /** The local symbol by which a module's code finds its own table. */
    static final String SYMBOL = "__LLVM_StackMaps";

    private static final int VERSION = 3;
    private static final int CONSTANT_INDEX = 5;

    private final List<Records> functions = new ArrayList<>();
    private final Map<Long, Integer> constants = new LinkedHashMap<>();
    private final RegisterInfo registers;
    private final int pointerSize;

    /** The sites of one function, by their labels. */
    record Records(String function, Map<String, Site> sites) {
        static Records of(MachineFunction function) {
            Map<String, Site> sites = new LinkedHashMap<>();
            for (MachineBasicBlock block :
                    function.frame().has(FrameInfo.Flag.SITES) ? function.blocks() : List.<MachineBasicBlock>of()) {
                for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
                    if (instr.is(InstrDesc.Trait.SITE)) {
                        sites.put(Labels.site(function, sites.size()), new Site(instr));
                    }
                }
            }
            return new Records(function.symbol().name(), sites);
        }
    }

    StackMapSection(RegisterInfo registers, int pointerSize) {
        this.registers = registers;
        this.pointerSize = pointerSize;
    }

    void add(Records records) {
        if (!records.sites.isEmpty()) {
            functions.add(records);
        }
        for (Site site : records.sites.values()) {
            for (int entry = 0; entry < site.entryCount(); entry++) {
                if (isPooled(site, entry)) {
                    constants.putIfAbsent(site.offset(entry), constants.size());
                }
            }
        }
    }

    private static boolean isPooled(Site site, int entry) {
        return site.kind(entry) == Site.Kind.CONSTANT && site.offset(entry) != (int) site.offset(entry);
    }

    void write(Streamer out, boolean named) {
        if (functions.isEmpty()) {
            return;
        }
        // Writable, so that the loader can fill in the addresses of the functions without text relocations.
        out.section(Section.named(".llvm_stackmaps", Section.ALLOC | Section.WRITE, null));
        out.align(8);
        if (named) {
            out.label(SYMBOL);
        }
        out.number(VERSION, 4);
        out.number(functions.size(), 4);
        out.number(constants.size(), 4);
        out.number(functions.stream().mapToInt(records -> records.sites.size()).sum(), 4);
        for (Records records : functions) {
            out.value(new Relocatable(records.function, null, 0), pointerSize);
            out.zeros(8 - pointerSize);
            out.number(records.sites.values().iterator().next().header(Site.FRAME_SIZE), 8);
            out.number(records.sites.size(), 8);
        }
        constants.keySet().forEach(constant -> out.number(constant, 8));
        for (Records records : functions) {
            records.sites.forEach((label, site) -> write(site, new Relocatable(label, records.function, 0), out));
        }
    }

    private void write(Site site, Relocatable offset, Streamer out) {
        boolean result = site.instr().opcode() == Opcode.PATCHPOINT_ANYREG
                && site.instr().defCount() > 0;
        int[] entries = IntStream.range(0, site.entryCount())
                .filter(entry -> site.kind(entry) != Site.Kind.ARGUMENT)
                .toArray();
        out.number(site.header(Site.ID), 8);
        out.value(offset, 4);
        out.zeros(2);
        out.number(entries.length + (result ? 1L : 0L), 2);
        if (result) {
            PhysReg register = (PhysReg) site.instr().operand(0);
            location(Site.Kind.REGISTER.ordinal(), size(register), register, 0, out);
        }
        for (int entry : entries) {
            Site.Kind kind = site.kind(entry) == Site.Kind.ANY_REGISTER ? Site.Kind.REGISTER : site.kind(entry);
            boolean pooled = isPooled(site, entry);
            location(
                    pooled ? CONSTANT_INDEX : kind.ordinal(),
                    site.size(entry),
                    site.place(entry),
                    pooled ? Objects.requireNonNull(constants.get(site.offset(entry))) : site.offset(entry),
                    out);
        }
        out.align(8);
        Collection<PhysReg> live = liveOuts(site);
        out.zeros(2);
        out.number(live.size(), 2);
        for (PhysReg register : live) {
            out.number(register.dwarfNumber() | (long) size(register) << 24, 4);
        }
        out.align(8);
    }

    /** Registers that differ only in width share a number. The narrowest that covers what is live stands for them. */
    private Collection<PhysReg> liveOuts(Site site) {
        Map<Integer, PhysReg> live = new TreeMap<>();
        for (PhysReg register : registers.registers()) {
            if (site.liveOutUnits(register) != 0) {
                live.merge(
                        register.dwarfNumber(),
                        register,
                        BinaryOperator.minBy(
                                Comparator.<PhysReg>comparingInt(each -> -Long.bitCount(site.liveOutUnits(each)))
                                        .thenComparingInt(this::size)));
            }
        }
        return live.values();
    }

    private int size(PhysReg register) {
        return registers.classes().stream()
                .filter(holder -> holder.contains(register))
                .mapToInt(RegisterClass::spillBytes)
                .max()
                .orElse(pointerSize);
    }

    private static void location(int kind, long size, MachineOperand place, long offset, Streamer out) {
        out.number(kind, 2);
        out.number(size, 2);
        out.number(place instanceof PhysReg register ? register.dwarfNumber() : 0, 4);
        out.number(offset, 4);
    }
}
