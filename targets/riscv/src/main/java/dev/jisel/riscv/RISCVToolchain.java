package dev.jisel.riscv;

import static dev.jisel.riscv.RISCVRegisters.FLOAT_ARGUMENTS;
import static dev.jisel.riscv.RISCVRegisters.INTEGER_ARGUMENTS;

import dev.jisel.calllowering.ArgValue;
import dev.jisel.calllowering.CallingConvention;
import dev.jisel.calllowering.abi.CLayout;
import dev.jisel.calllowering.abi.CType;
import dev.jisel.codegen.spi.Toolchain;
import dev.jisel.ir.Attributes;
import dev.jisel.ir.Type;
import dev.jisel.mir.PhysReg;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds static programs without a C library, which qemu runs as Linux processes. */
record RISCVToolchain(RISCVSubtarget subtarget, CLayout layout) implements Toolchain {
    /** With any more, gcc 12 finds no libgcc. No other extension changes how it passes a type that it has. */
    private static final String OF_GCC = "m f d c";

    private static final String OF_LLVM = "m f d c zicond zfbfmin zfh zfhmin zba zbb zbs";
    private static final String SHIM = """
          .text
          .globl _start, abi_write, abi_shim
        _start:
          call abi_main
          li a0, 0
          li a7, 93
          ecall
        abi_write:
          mv a2, a1
          mv a1, a0
          li a0, 1
          li a7, 64
          ecall
          ret
        abi_shim:
          STORE ra, abi_spare+248, t0
          STORE sp, abi_sp, t0
          %s
          lla t0, abi_stack
          mv t1, sp
          addi t2, sp, %d
        1:
          lw t3, 0(t1)
          sw t3, 0(t0)
          addi t0, t0, 4
          addi t1, t1, 4
          bne t1, t2, 1b
          %s
          %s
          LOAD t1, abi_callee
          jalr t1
          STORE sp, abi_sp+%d, t0
          LOAD sp, abi_sp
          %s
          %s
          %s
          LOAD ra, abi_spare+248
          ret
        """;

    /** Those of the features, in the order of an architecture string, that the subtarget has. */
    private List<String> extensions(String features) {
        return Stream.of(features.split(" ")).filter(subtarget::has).toList();
    }

    private String attributes(String features) {
        return "-mattr=-relax"
                + extensions(features).stream().map(name -> ",+" + name).collect(Collectors.joining());
    }

    private String architecture(String features) {
        return "-march=rv" + subtarget.xlen() + "i"
                + String.join("", extensions(features)).replace("z", "_z");
    }

    @Override
    public Tool gcc() {
        return new Tool(
                List.of("riscv64-unknown-elf-gcc", architecture(OF_GCC), "-mabi=" + subtarget.abi(), "-mno-relax"),
                "gcc-riscv64-unknown-elf");
    }

    @Override
    public @Nullable Tool hostedGcc() {
        return subtarget.abi().equals("lp64d")
                ? new Tool(List.of("riscv64-linux-gnu-gcc", "-static"), "gcc-riscv64-linux-gnu")
                : null;
    }

    @Override
    public List<String> linkOptions() {
        return List.of("-static", "-nostdlib", "-Wl,--no-relax");
    }

    /** qemu 7.2 has Zba, Zbb and Zbs unasked. Zicond takes a later one, whose processor {@code max} has everything. */
    @Override
    public Tool runner() {
        String qemu = "qemu-riscv" + subtarget.xlen();
        String cpu = subtarget.has("zicond")
                ? "max"
                : subtarget.has("zfhmin") ? "rv" + subtarget.xlen() + ",Zfh=true" : null;
        return new Tool(cpu == null ? List.of(qemu) : List.of(qemu, "-cpu", cpu), "qemu-user");
    }

    @Override
    public Tool assembler() {
        return new Tool(
                List.of("llvm-mc-22", "-triple=riscv" + subtarget.xlen(), attributes("a " + OF_LLVM), "-filetype=obj"),
                "llvm-22");
    }

    @Override
    public List<String> clangOptions() {
        return List.of(
                "--target=riscv" + subtarget.xlen() + "-unknown-elf",
                architecture(OF_LLVM),
                "-mabi=" + subtarget.abi(),
                "-mno-relax");
    }

    @Override
    public List<String> llcOptions() {
        return List.of(
                "-mtriple=riscv" + subtarget.xlen() + "-unknown-elf",
                attributes(OF_LLVM),
                "-target-abi=" + subtarget.abi());
    }

    @Override
    public int extendedBytes(boolean result) {
        return subtarget.xlen() / 8;
    }

    /** gcc has {@code _Float16} only from version 13 on. */
    @Override
    public boolean knows(String compiler, CType type) {
        return !compiler.equals("gcc") || !type.contains(CType.Scalar.FLOAT16::equals);
    }

    @Override
    public @Nullable String knownDifference(String compiler, CType type) {
        if (compiler.equals("clang")) {
            return differenceOfClang(type);
        }
        if (layout.leaves(type).size() > 2) {
            return null;
        }
        if (layout.size(type) == 0 && layout.alignment(type) > subtarget.xlen() / 8) {
            return "gcc aligns the stack for an empty struct, which the psABI ignores";
        }
        return type.contains(part -> layout.size(part) == 0
                        && (part instanceof CType.Array || (part instanceof CType.Composite whole && whole.union())))
                ? "gcc does not ignore an empty array or union when it flattens a struct"
                : null;
    }

    private @Nullable String differenceOfClang(CType type) {
        List<CLayout.Field> leaves = layout.leaves(type);
        if (leaves.stream().filter(leaf -> leaf.member().named()).count() <= 2
                && type.contains(layout::isOnlyPadding)) {
            return "clang ignores a struct or a union that holds only padding";
        }
        if (leaves.size() > 2) {
            return null;
        }
        if (type.hasMember(member -> member.width() == 0)) {
            return "clang does not ignore a bit-field of no width when it flattens a struct of two members";
        }
        return leaves.size() == 2
                        && leaves.get(0).member().isBitField()
                        && !leaves.get(1).member().isBitField()
                        && leaves.get(1).bitOffset()
                                < leaves.get(0).bitOffset()
                                        + 8 * layout.size(leaves.get(0).type())
                ? "clang misplaces a float that lies in the storage unit of the bit-field before it"
                : null;
    }

    @Override
    public @Nullable String knownDifference(String compiler, Type type) {
        List<ArgValue> members = new ArrayList<>();
        ArgValue.split(type, Attributes.NONE, false, layout.dataLayout(), members);
        CallingConvention convention = new RISCVCallingConvention(subtarget);
        boolean followed = members.stream()
                .limit(Math.max(0, members.size() - 1))
                .map(convention::breakDown)
                .anyMatch(parts -> !parts.part().isFloat() && parts.partCount() > 2);
        return followed ? "llc stores the members after one that goes by reference over that member's copy" : null;
    }

    @Override
    public Shim shim() {
        List<Slot> arguments = slots(INTEGER_ARGUMENTS, FLOAT_ARGUMENTS);
        List<Slot> results = slots(INTEGER_ARGUMENTS.subList(0, 4), FLOAT_ARGUMENTS.subList(0, 2));
        List<Slot> preserved = new ArrayList<>();
        for (int i = 0; i < (subtarget.abiFlen() == 0 ? 12 : 24); i++) {
            preserved.add(
                    i < 12
                            ? new Slot("s" + i, subtarget.xlen() / 8)
                            : new Slot("fs" + (i - 12), subtarget.abiFlen() / 8));
        }
        String assembly = SHIM.formatted(
                move("s", arguments, "abi_arguments"),
                Shim.STACK_BYTES,
                move("s", preserved, "abi_spare"),
                move("l", preserved, "abi_before"),
                subtarget.xlen() / 8,
                move("s", results, "abi_results"),
                move("s", preserved, "abi_after"),
                move("l", preserved, "abi_spare"));
        String width = subtarget.is64() ? "d" : "w";
        return new Shim(
                assembly.replace("STORE", "s" + width).replace("LOAD", "l" + width),
                arguments,
                results,
                preserved,
                null);
    }

    private List<Slot> slots(List<PhysReg> integers, List<PhysReg> floats) {
        List<Slot> slots = new ArrayList<>(Shim.slots(integers, subtarget.xlen() / 8));
        slots.addAll(Shim.slots(subtarget.abiFlen() == 0 ? List.of() : floats, subtarget.abiFlen() / 8));
        return slots;
    }

    /** Loads ({@code l}) or stores ({@code s}) registers. */
    private static String move(String direction, List<Slot> slots, String array) {
        return "lla t0, " + array + "\n  "
                + Shim.each(
                        slots,
                        (slot, offset) -> (slot.register().startsWith("f") ? "f" : "") + direction
                                + (slot.bytes() == 8 ? "d " : "w ") + slot.register() + ", " + offset + "(t0)");
    }
}
