package dev.jisel.x86;

import static dev.jisel.x86.X86Registers.RAX;
import static dev.jisel.x86.X86Registers.RCX;
import static dev.jisel.x86.X86Registers.RDX;

import dev.jisel.calllowering.abi.CLayout;
import dev.jisel.calllowering.abi.CType;
import dev.jisel.codegen.spi.Toolchain;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.PhysReg;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds static Linux programs without a C library. They run natively on an x86-64 host, and else under qemu. */
record X86Toolchain(CLayout layout) implements Toolchain {
    private static final boolean NATIVE = "amd64".equals(System.getProperty("os.arch"));

    static final Tool ASSEMBLER =
            new Tool(List.of("llvm-mc-22", "-triple=x86_64-linux-gnu", "-filetype=obj"), "llvm-22");

    /** The x87 stack is reset at each call, so that what one wrong call leaves there cannot spoil the next. */
    private static final String SHIM = """
          .text
          .globl _start, abi_write, abi_shim
        _start:
          call abi_main
          xor %%edi, %%edi
          mov $60, %%eax
          syscall
        abi_write:
          mov %%esi, %%edx
          mov %%rdi, %%rsi
          mov $1, %%edi
          mov $1, %%eax
          syscall
          ret
        abi_shim:
          popq abi_spare+248
          fninit
          mov %%rsp, abi_sp
          %s
          xor %%r10d, %%r10d
        1:
          mov (%%rsp,%%r10), %%r11
          mov %%r11, abi_stack(%%r10)
          add $8, %%r10
          cmp $%d, %%r10
          jne 1b
          %s
          %s
          call *abi_callee
          mov %%rsp, abi_sp+8
          mov abi_sp, %%rsp
          %s
          %s
          %s
          jmp *abi_spare+248
          .section .note.GNU-stack,"",@progbits
        """;

    @Override
    public Tool gcc() {
        return NATIVE
                ? new Tool(List.of("gcc", "-fno-pie"), "gcc")
                : new Tool(List.of("x86_64-linux-gnu-gcc", "-fno-pie"), "gcc-x86-64-linux-gnu");
    }

    @Override
    public Tool hostedGcc() {
        return new Tool(NATIVE ? List.of("gcc") : List.of("x86_64-linux-gnu-gcc", "-static"), gcc().debianPackage());
    }

    @Override
    public List<String> linkOptions() {
        return List.of("-static", "-nostdlib");
    }

    @Override
    public @Nullable Tool runner() {
        return NATIVE ? null : new Tool(List.of("qemu-x86_64"), "qemu-user");
    }

    @Override
    public Tool assembler() {
        return ASSEMBLER;
    }

    @Override
    public List<MachineOperand> sampleOperands() {
        return List.of(X86Registers.RSP, MachineOperand.Absent.NO_REGISTER);
    }

    @Override
    public List<String> clangOptions() {
        return List.of("--target=x86_64-linux-gnu", "-fno-pie");
    }

    @Override
    public List<String> llcOptions() {
        return List.of("-mtriple=x86_64-linux-gnu");
    }

    @Override
    public String rustTarget() {
        return "x86_64-unknown-linux-gnu";
    }

    @Override
    public @Nullable String conventionAttribute(String compiler, String convention) {
        boolean clang = compiler.equals("clang");
        return switch (convention) {
            case "win64cc" -> clang || compiler.equals("gcc") ? "ms_abi" : null;
            case "preserve_mostcc", "preserve_allcc", "preserve_nonecc" ->
                clang ? convention.replaceFirst("cc$", "") : null;
            case "swiftcc" -> clang ? "swiftcall" : null;
            default -> null;
        };
    }

    /**
     * Compilers extend arguments to 32 bits, and rely on it. Of a result, only {@code _Bool} is extended, to a byte.
     */
    @Override
    public int extendedBytes(boolean result) {
        return result ? 1 : 4;
    }

    @Override
    public @Nullable String knownDifference(String compiler, CType type) {
        X86KnownDifferences known = new X86KnownDifferences(layout, type);
        return compiler.equals("clang") ? known.ofClang() : known.ofGcc();
    }

    @Override
    public Shim shim() {
        List<Slot> arguments = slots(X86CallingConvention.INTEGER_ARGUMENTS, X86CallingConvention.VECTOR_ARGUMENTS);
        List<Slot> results = slots(List.of(RAX, RDX, RCX), X86Registers.XMM.subList(0, 4));
        List<Slot> preserved = Stream.of("rbx", "rbp", "r12", "r13", "r14", "r15")
                .map(name -> new Slot(name, 8))
                .toList();
        String assembly = SHIM.formatted(
                store(arguments, "abi_arguments"),
                Shim.STACK_BYTES,
                store(preserved, "abi_spare"),
                load(preserved, "abi_before"),
                store(results, "abi_results"),
                store(preserved, "abi_after"),
                load(preserved, "abi_spare"));
        return new Shim(assembly, arguments, results, preserved, RAX.name());
    }

    private static List<Slot> slots(List<PhysReg> integers, List<PhysReg> vectors) {
        return Stream.concat(Shim.slots(integers, 8).stream(), Shim.slots(vectors, 16).stream())
                .toList();
    }

    private static String store(List<Slot> slots, String array) {
        return Shim.each(
                slots,
                (slot, offset) ->
                        (slot.bytes() == 8 ? "mov %" : "movups %") + slot.register() + ", " + array + "+" + offset);
    }

    private static String load(List<Slot> slots, String array) {
        return Shim.each(slots, (slot, offset) -> "mov " + array + "+" + offset + ", %" + slot.register());
    }
}
