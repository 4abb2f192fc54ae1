package dev.jisel.x86;

import dev.jisel.ir.InputError;
import dev.jisel.ir.ModuleFlag;
import dev.jisel.ir.Names;
import dev.jisel.mir.CodeBuilder;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.Origin;
import dev.jisel.mir.Symbol;
import dev.jisel.mir.VReg;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Where the system or the module's flags keep the stack guard: behind a segment register, or in a global variable. */
final class X86StackGuard {
    private static final List<String> SYSTEMS_WITH_SLOT = List.of("linux", "kfreebsd", "hurd", "fuchsia");
    private static final String KERNEL_CODE_MODEL = "2";

    private X86StackGuard() {}

    /** Null if it is the global variable. */
    static @Nullable VReg load(CodeBuilder builder, X86Subtarget subtarget) {
        Origin origin = builder.function().origin();
        String kind = origin.get(ModuleFlag.STACK_PROTECTOR_GUARD);
        if (kind != null ? !kind.equals("tls") : SYSTEMS_WITH_SLOT.stream().noneMatch(origin::isFor)) {
            return null;
        }
        String segment = Objects.requireNonNullElse(
                origin.get(ModuleFlag.STACK_PROTECTOR_GUARD_REG),
                KERNEL_CODE_MODEL.equals(origin.get(ModuleFlag.CODE_MODEL)) ? "gs" : "fs");
        if (!segment.equals("fs") && !segment.equals("gs")) {
            throw new InputError(
                    "a stack guard behind '" + Names.display(segment) + "' is not supported on this target");
        }
        return builder.compute(
                segment.equals("fs") ? SystemInstructions.MOV64FS : SystemInstructions.MOV64GS,
                X86Patterns.P0,
                place(builder, origin, subtarget));
    }

    private static MachineOperand[] place(CodeBuilder builder, Origin origin, X86Subtarget subtarget) {
        String symbol = origin.get(ModuleFlag.STACK_PROTECTOR_GUARD_SYMBOL);
        if (symbol == null) {
            int offset = origin.number(ModuleFlag.STACK_PROTECTOR_GUARD_OFFSET, origin.isFor("fuchsia") ? 0x10 : 0x28);
            return X86Addresses.at(MachineOperand.Absent.NO_REGISTER, MachineOperand.Imm.of(offset));
        }
        return subtarget.positionIndependent()
                ? X86Addresses.at(builder.symbolAddress(Symbol.external(symbol)), MachineOperand.Imm.of(0))
                : X86Addresses.of(Symbol.external(symbol));
    }
}
