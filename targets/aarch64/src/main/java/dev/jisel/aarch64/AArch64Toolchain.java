package dev.jisel.aarch64;

import static dev.jisel.aarch64.AArch64Registers.*;

import dev.jisel.calllowering.ArgValue;
import dev.jisel.calllowering.abi.CLayout;
import dev.jisel.calllowering.abi.CType;
import dev.jisel.codegen.spi.Toolchain;
import dev.jisel.codegen.spi.Toolchain.Shim;
import dev.jisel.codegen.spi.Toolchain.Slot;
import dev.jisel.codegen.spi.Toolchain.Tool;
import dev.jisel.ir.Attributes;
import dev.jisel.ir.Type;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.Symbol;
import dev.jisel.mir.SymbolRef;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds static programs without a C library, which qemu runs as Linux processes. */
record AArch64Toolchain(AArch64Subtarget subtarget, AArch64CAbi abi) implements Toolchain {
    private static final String TRIPLE = "aarch64-linux-gnu";
    private static final String SHIM = """
              .text
              .globl _start, abi_write, abi_shim
            _start:
              bl abi_main
              mov x0, #0
              mov x8, #93
              svc #0
            abi_write:
              mov w2, w1
              mov x1, x0
              mov x0, #1
              mov x8, #64
              svc #0
              ret
            abi_shim:
              adrp x16, abi_spare
              add x16, x16, :lo12:abi_spare
              str x30, [x16, #248]
              adrp x16, abi_sp
              add x16, x16, :lo12:abi_sp
              mov x17, sp
              str x17, [x16]
              %s
              adrp x16, abi_stack
              add x16, x16, :lo12:abi_stack
              mov x17, #0
            1:
              ldr x30, [sp, x17]
              str x30, [x16, x17]
              add x17, x17, #8
              cmp x17, #%d
              b.ne 1b
              %s
              %s
              adrp x16, abi_callee
              ldr x16, [x16, :lo12:abi_callee]
              blr x16
              adrp x16, abi_sp
              add x16, x16, :lo12:abi_sp
              mov x17, sp
              str x17, [x16, #8]
              ldr x17, [x16]
              mov sp, x17
              %s
              %s
              %s
              ldr x30, [x16, #248]
              ret
              .section .note.GNU-stack,"",@progbits
            """;

    @Override
    public Tool gcc() {
        return new Tool(List.of(TRIPLE + "-gcc", "-fno-pie"), "gcc-" + TRIPLE);
    }

    @Override
    public Tool hostedGcc() {
        return new Tool(List.of(TRIPLE + "-gcc", "-static"), "gcc-" + TRIPLE);
    }

    @Override
    public List<String> linkOptions() {
        return List.of("-static", "-nostdlib");
    }

    @Override
    public Tool runner() {
        return new Tool(List.of("qemu-aarch64"), "qemu-user");
    }

    @Override
    public Tool assembler() {
        return new Tool(List.of("llvm-mc-22", "-triple=" + TRIPLE, "-mattr=+lse", "-filetype=obj"), "llvm-22");
    }

    @Override
    public List<MachineOperand> sampleOperands() {
        SymbolRef far = new SymbolRef(Symbol.external("far"));
        return List.of(
                SP,
                ZR,
                FP,
                LR,
                IP0,
                far.with("lo12"),
                far.with("got"),
                far.with("got_lo12"),
                far.with("gottprel"),
                far.with("gottprel_lo12"),
                Imm.of(0x5555_5555_5555_5555L),
                Imm.of(0x00FF_FF00_00FF_FF00L),
                Imm.of(0xF000_000FL),
                Imm.of(Float.floatToIntBits(-1.25f)),
                Imm.of(Double.doubleToLongBits(31)),
                Imm.of(Double.doubleToLongBits(0.125)));
    }

    @Override
    public String rustTarget() {
        return "aarch64-unknown-linux-gnu";
    }

    @Override
    public List<String> clangOptions() {
        return List.of("--target=" + TRIPLE, "-fno-pie");
    }

    @Override
    public List<String> llcOptions() {
        return List.of("-mtriple=" + TRIPLE);
    }

    @Override
    public @Nullable String conventionAttribute(String compiler, String convention) {
        return compiler.equals("clang") && convention.equals("preserve_mostcc") ? "preserve_most" : null;
    }

    @Override
    public @Nullable String knownDifference(String compiler, CType type) {
        CLayout layout = abi.layout();
        if (compiler.equals("clang")) {
            return type.contains(layout::isOnlyPadding)
                    ? "clang ignores a struct or a union that holds only padding"
                    : null;
        }
        if (layout.alignment(type) < 16
                && type.hasMember(member -> member.isBitField() && layout.size(member.type()) == 16)) {
            return "gcc aligns a packed struct as the type of a bit-field in it";
        }
        if (layout.size(type) <= 32
                && type.contains(part -> part instanceof CType.Array array && array.length() == 0)
                && type.contains(part -> part instanceof CType.Vector || part instanceof CType.Complex)) {
            return "gcc passes a struct as the vector or the complex number that fills it, although an array of no length stands beside that";
        }
        return abi.homogeneousMember(type) != null
                        && type.contains(part -> part instanceof CType.Composite whole
                                && whole.union()
                                && whole.members().stream().anyMatch(member -> member.width() == 0))
                ? "gcc takes no union with a bit-field of no width for a homogeneous aggregate"
                : null;
    }

    @Override
    public @Nullable String knownDifference(String compiler, Type type) {
        List<ArgValue> members = new ArrayList<>();
        ArgValue.split(type, Attributes.NONE, false, abi.layout().dataLayout(), members);
        boolean inParts = members.stream()
                .anyMatch(member -> member.flags().arrayAlignment() != 0
                        && new AArch64CallingConvention().breakDown(member).partCount() > 1);
        return compiler.equals("llc-gisel") && inParts
                ? "llc's GlobalISel does not keep an array together whose elements take several registers, as its default selector does"
                : null;
    }

    /** The callee extends what it needs. On the stack, llc stores no more than the value. */
    @Override
    public int extendedBytes(boolean result) {
        return result ? 4 : 1;
    }

    @Override
    public Shim shim() {
        List<Slot> results = join(Shim.slots(VECTOR_ARGUMENTS, 16), Shim.slots(INTEGER_ARGUMENTS, 8));
        List<Slot> arguments = join(results, Shim.slots(X.subList(8, 9), 8));
        List<Slot> preserved = Shim.slots(INFO.calleeSaved(), 8);
        String assembly = SHIM.formatted(
                move("str", arguments, "abi_arguments"),
                Shim.STACK_BYTES,
                move("str", preserved, "abi_spare"),
                move("ldr", preserved, "abi_before"),
                move("str", results, "abi_results"),
                move("str", preserved, "abi_after"),
                move("ldr", preserved, "abi_spare"));
        return new Shim(assembly, arguments, results, preserved, null);
    }

    private static String move(String mnemonic, List<Slot> slots, String array) {
        return "adrp x16, " + array + "\n  add x16, x16, :lo12:" + array + "\n  "
                + Shim.each(
                        slots,
                        (slot, offset) -> mnemonic + " " + slot.register().replace('v', slot.bytes() == 16 ? 'q' : 'd')
                                + ", [x16, #" + offset + "]");
    }
}
