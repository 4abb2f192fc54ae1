package dev.jisel.examples.far;

import static dev.jisel.legalizer.CustomAction.replaceWith;
import static dev.jisel.mir.LLT.S32;
import static dev.jisel.mir.Opcode.*;

import dev.jisel.codegen.spi.ExtendedMachine;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.ir.DataLayout;
import dev.jisel.legalizer.CustomAction.Outcome;
import dev.jisel.legalizer.LegalityQuery;
import dev.jisel.legalizer.LegalizerInfo;
import dev.jisel.mir.CodeBuilder;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.LLT;
import dev.jisel.mir.Operation;
import dev.jisel.mir.VReg;
import java.util.ArrayList;
import java.util.List;

/**
 * A far pointer fits no register, so the shared layers keep it as two words through arithmetic, phis and calls. Only
 * what needs the address whole takes a rule. The high word names a segment, and segment 0 is the ordinary memory.
 */
final class FarMachine extends ExtendedMachine {
    private static final LLT FAR = LLT.pointer(1, 64);

    private final FarInstructions rows;
    private final DataLayout layout;

    FarMachine(TargetMachine base, FarInstructions rows) {
        super(base);
        this.rows = rows;
        this.layout = new DataLayout(base.dataLayout() + "-p1:64:64");
        LegalizerInfo rules = base.legalizerInfo();
        rules.forOps(G_LOAD, G_ZEXTLOAD).customIf(FarMachine::isFarWord, this::load);
        rules.forOps(G_STORE).customIf(FarMachine::isFarWord, this::store);
        rules.forOps(G_GLOBAL_VALUE).customFor(FarMachine::global, FAR);
    }

    @Override
    public boolean hasAddressSpace(int addressSpace) {
        return addressSpace <= FAR.addressSpace();
    }

    @Override
    public DataLayout dataLayout() {
        return layout;
    }

    @Override
    public List<InstrDesc> instructions() {
        List<InstrDesc> all = new ArrayList<>(super.instructions());
        all.addAll(rows.loads().values());
        all.addAll(rows.stores().values());
        return all;
    }

    /** The default rules turn every other access into these. */
    private static boolean isFarWord(LegalityQuery access) {
        return access.type(1) == FAR && access.type(0) == S32 && Integer.bitCount(access.detail()) == 1;
    }

    private Outcome load(Operation load, CodeBuilder builder) {
        VReg[] address = builder.toParts(S32, load.reg(1));
        return replaceWith(
                builder.compute(rows.load(load.access().bytes()), List.of(S32), load.access(), address[0], address[1]));
    }

    private Outcome store(Operation store, CodeBuilder builder) {
        VReg[] address = builder.toParts(S32, store.reg(1));
        builder.emit(rows.store(store.access().bytes()), store.reg(0), address[0], address[1]);
        return replaceWith();
    }

    /** The linker places far variables in segment 0. */
    private static Outcome global(Operation global, CodeBuilder builder) {
        VReg near = builder.build(G_GLOBAL_VALUE, builder.function().pointerType(), global.use(0));
        return replaceWith(builder.fromParts(FAR, builder.reinterpret(S32, near), builder.constant(S32, 0)));
    }
}
