package dev.jisel.jit.internal;

import dev.jisel.codegen.StackMapReader;
import dev.jisel.ir.DataLayout;
import dev.jisel.ir.Function;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.Names;
import dev.jisel.ir.SpecialType;
import dev.jisel.ir.Type;
import dev.jisel.ir.Value;
import dev.jisel.irtranslator.internal.Statepoint;
import dev.jisel.jit.Frame;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A record of a module that is in memory, with the types of its values. */
final class LoadedSite {
    enum Kind {
        STACK_MAP,
        /** Also a statepoint with no-operations for a call. */
        PATCH_POINT,
        /** A statepoint that makes its call. */
        CALL
    }

    final int index;
    final StackMapReader.Entry record;
    final DataLayout layout;
    final String function;
    final Kind kind;
    final boolean isStatepoint;

    /** Whether the first location is the register for the result. */
    final boolean recordsResult;

    final long returnAddress;
    final List<Type> types;

    /** How many of a statepoint's last locations are stack objects, and no pairs of pointers. */
    final int roots;

    private final Instruction call;

    volatile Frame.@Nullable Handler handler;
    boolean patched;

    LoadedSite(
            int index,
            StackMapReader.Entry record,
            Compiled.Origin origin,
            DataLayout layout,
            long address,
            int callBytes) {
        this.index = index;
        this.record = record;
        this.layout = layout;
        this.function = Names.display(origin.function().name());
        Statepoint statepoint = Statepoint.of(origin.call());
        this.isStatepoint = statepoint != null;
        this.returnAddress = isStatepoint ? address : address + callBytes;
        if (statepoint != null) {
            this.call = statepoint.call();
            this.kind = statepoint.patchBytes() == 0 ? Kind.CALL : Kind.PATCH_POINT;
            this.recordsResult = false;
            this.types = statepoint.deopt().stream().map(Value::type).toList();
            this.roots = Statepoint.roots(origin.call()).size();
            return;
        }
        this.roots = 0;
        this.call = origin.call();
        this.kind = ((Function) call.operand(0)).name().contains("patchpoint") ? Kind.PATCH_POINT : Kind.STACK_MAP;
        this.recordsResult = call.type() != SpecialType.VOID
                && call.detail(Instruction.Call.class).attributes().convention().equals("anyregcc");
        // The locations are those of the last arguments.
        int count = record.places().size() - firstValue();
        List<Type> last = new ArrayList<>();
        for (int i = call.argumentCount() - count; i < call.argumentCount(); i++) {
            last.add(call.operand(i + 1).type());
        }
        this.types = List.copyOf(last);
    }

    /** The number of the location of the first value. */
    int firstValue() {
        return isStatepoint ? Statepoint.HEADER : recordsResult ? 1 : 0;
    }

    /** Throws {@link IllegalArgumentException} if a handler cannot give it. */
    Carrier result() {
        return Carrier.of(
                call.type(), call.detail(Instruction.Call.class).attributes().result());
    }
}
