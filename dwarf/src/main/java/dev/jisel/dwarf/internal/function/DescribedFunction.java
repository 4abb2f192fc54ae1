package dev.jisel.dwarf.internal.function;

import dev.jisel.codegen.spi.CodeBuffer;
import dev.jisel.ir.DataLayout;
import dev.jisel.ir.internal.debug.DebugNode;
import dev.jisel.ir.internal.debug.Operations;
import dev.jisel.mc.internal.CodeMarks;
import dev.jisel.mir.ClobberSet;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.RegisterInfo;
import dev.jisel.mir.StackObject;
import dev.jisel.mir.internal.debug.MachineDebugInfo;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that debug info says of one function's code. It keeps no MIR alive.
 *
 * @param scopes the function's own scope, and then each other one after its parent
 * @param frameBase the expression for the address that the locations of variables count from
 * @param longSteps the instructions in front of which the code may have grown by any amount since the last row
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
public record DescribedFunction(List<Scope> scopes, CodeMarks marks, byte[] frameBase, BitSet longSteps) {
    /** No row is so many instructions long that they could take 64 KiB. */
    private static final int LONGEST_ROW = 512;

    /** Describes the finished code of a function, or returns null if it has none. Many threads may call this at once. */
    public static @Nullable DescribedFunction of(
            MachineFunction function,
            MachineDebugInfo debug,
            RegisterInfo registers,
            DataLayout layout,
            int addressBytes,
            SourceFiles files) {
        DebugNode subprogram = debug.source.subprogram();
        Timeline timeline = new Timeline(function, debug);
        if (timeline.size() == 0) {
            return null;
        }
        Scopes scopes = new Scopes(subprogram, timeline);
        CodeMarks marks = new CodeMarks(function, new Lines(subprogram, timeline, scopes, files).rows());
        PhysReg base = registers.stackPointer();
        for (StackObject object : function.frame().objects()) {
            MachineDebugInfo.Address address = debug.addresses.get(object);
            base = address != null && object.kind() == StackObject.Kind.LOCAL ? address.base() : base;
        }
        Moment moment = new Moment(debug, new Places(function, ClobberSet.ofC(registers)));
        new Variables(debug, timeline, layout, moment, new Locator(moment, layout, Byte.SIZE * addressBytes, base))
                .describe(scopes);
        for (Scope scope : scopes.all) {
            for (int i = 0; i < scope.ranges.size; i++) {
                marks.named.set(scope.ranges.get(i));
            }
            for (Variable variable : scope.variables.values()) {
                for (Variable.Entry entry : variable.everywhere ? List.<Variable.Entry>of() : variable.entries) {
                    marks.named.set(entry.from());
                    marks.named.set(entry.to());
                }
            }
        }
        CodeBuffer frameBase = new CodeBuffer();
        Calculator.register(Operations.REG0, Operations.REGX, base, frameBase);
        return new DescribedFunction(scopes.all, marks, frameBase.toBytes(), longSteps(timeline, marks));
    }

    private static BitSet longSteps(Timeline timeline, CodeMarks marks) {
        BitSet steps = new BitSet();
        long length = 0;
        for (int i = 0; i <= timeline.size(); i++) {
            if (i == timeline.size() || marks.rows[i] != null) {
                steps.set(i, length > LONGEST_ROW);
                length = 0;
            }
            length += i < timeline.size() && timeline.code.get(i).opcode() == Opcode.TARGET ? 1 : LONGEST_ROW + 1;
        }
        return steps;
    }
}
