package org.example.toy;

import static dev.jisel.mir.LLT.S32;
import static dev.jisel.mir.Opcode.*;

import dev.jisel.legalizer.LegalizerInfo;
import dev.jisel.mir.LLT;
import java.util.List;

/** What the processor has. The defaults build the rest from it, or call libgcc: other widths, floats, vectors, products. */
final class ToyLegalizerInfo extends LegalizerInfo {
    static final LLT POINTER = LLT.pointer(0, 32);

    ToyLegalizerInfo() {
        super(List.of(S32, POINTER));
        forOps(G_ADD, G_SUB, G_AND, G_OR, G_XOR, G_SHL, G_LSHR, G_ASHR, G_BRCOND)
                .legalFor(S32);
        forOps(G_CONSTANT).legalFor(S32, POINTER);
        forOps(G_PTR_ADD).legalFor(List.of(POINTER), List.of(S32));
        forOps(G_ICMP).legalFor(List.of(S32), List.of(S32, POINTER));
        // The detail of an access is its size in bytes.
        forOps(G_LOAD, G_ZEXTLOAD, G_SEXTLOAD, G_STORE)
                .legalIf(query -> query.aligned() && Long.bitCount(query.detail()) == 1);
    }
}
