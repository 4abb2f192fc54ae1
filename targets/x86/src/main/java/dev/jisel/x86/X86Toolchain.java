package dev.jisel.x86;

import static dev.jisel.x86.X86Registers.RAX;
import static dev.jisel.x86.X86Registers.RCX;
import static dev.jisel.x86.X86Registers.RDX;

import dev.jisel.calllowering.ArgValue;
import dev.jisel.calllowering.abi.CAbi;
import dev.jisel.calllowering.abi.CType;
import dev.jisel.calllowering.abi.Signature;
import dev.jisel.codegen.spi.Processors;
import dev.jisel.codegen.spi.TargetOptions;
import dev.jisel.codegen.spi.Toolchain;
import dev.jisel.codegen.spi.Toolchain.Shim;
import dev.jisel.codegen.spi.Toolchain.Slot;
import dev.jisel.codegen.spi.Toolchain.Tool;
import dev.jisel.ir.Attributes;
import dev.jisel.ir.Type;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.PhysReg;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds static Linux programs without a C library. They run natively on a host that has their extensions, and else under qemu. */
record X86Toolchain(X86Subtarget subtarget, TargetOptions options, CAbi abi) implements Toolchain {
    private static final boolean NATIVE = "amd64".equals(System.getProperty("os.arch"));

    /** The extensions that jisel uses, under the names that LLVM and gcc share. */
    private static final List<String> EXTENSIONS =
            List.of(("aes avx avx2 bmi bmi2 cx16 f16c fma lzcnt movbe pclmul popcnt rdrnd rdseed sha"
                            + " sse3 sse4.1 sse4.2 ssse3 vaes vpclmulqdq")
                    .split(" "));

    private static final Map<String, String> RUST_NAMES =
            Map.of("bmi", "bmi1", "cx16", "cmpxchg16b", "pclmul", "pclmulqdq", "rdrnd", "rdrand");

    private static final String NAMED_ON_STACK = " passes a named 256-bit argument of a variadic function on the stack";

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

    private List<String> extensions() {
        return EXTENSIONS.stream().filter(subtarget::has).toList();
    }

    /** These words, and the options that give a C compiler the extensions. */
    private List<String> withExtensions(String... words) {
        return Stream.concat(Stream.of(words), extensions().stream().map(name -> "-m" + name))
                .toList();
    }

    @Override
    public Tool gcc() {
        return NATIVE
                ? new Tool(withExtensions("gcc", "-fno-pie"), "gcc")
                : new Tool(withExtensions("x86_64-linux-gnu-gcc", "-fno-pie"), "gcc-x86-64-linux-gnu");
    }

    @Override
    public Tool hostedGcc() {
        return new Tool(
                NATIVE ? withExtensions("gcc") : withExtensions("x86_64-linux-gnu-gcc", "-static"),
                gcc().debianPackage());
    }

    @Override
    public List<String> linkOptions() {
        return List.of("-static", "-nostdlib");
    }

    @Override
    public @Nullable Tool runner() {
        boolean runs = NATIVE
                && (extensions().isEmpty()
                        || X86Processors.TABLE
                                .enabled(new TargetOptions(options.triple(), Processors.NATIVE, "", "", true))
                                .containsAll(extensions()));
        return runs ? null : new Tool(List.of("qemu-x86_64", "-cpu", "max"), "qemu-user");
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
        return withExtensions("--target=x86_64-linux-gnu", "-fno-pie");
    }

    @Override
    public List<String> llcOptions() {
        return Stream.of("-mtriple=x86_64-linux-gnu", "-mcpu=" + options.cpu(), "-mattr=" + options.features())
                .filter(option -> !option.endsWith("="))
                .toList();
    }

    @Override
    public String rustTarget() {
        return "x86_64-unknown-linux-gnu";
    }

    @Override
    public List<String> rustOptions() {
        return extensions().stream()
                .map(name -> "-Ctarget-feature=+" + RUST_NAMES.getOrDefault(name, name))
                .toList();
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
        X86KnownDifferences known = new X86KnownDifferences(abi.layout(), type);
        return compiler.equals("clang") ? known.ofClang() : known.ofGcc();
    }

    @Override
    public @Nullable String knownVariadicDifference(String compiler, CType type) {
        return compiler.equals("clang") && takesYmm(type) ? "clang" + NAMED_ON_STACK : null;
    }

    /** gcc 12 passes an unnamed union in a YMM register, and crashes on its {@code va_arg}. */
    @Override
    public boolean knowsUnnamed(String compiler, CType type) {
        return compiler.equals("clang")
                || !takesYmm(type)
                || !type.contains(part -> part instanceof CType.Composite whole && whole.union());
    }

    private boolean takesYmm(CType type) {
        return CAbi.toIR(abi.classify(Signature.of(CType.Scalar.VOID, List.of(type)))).arguments().stream()
                .anyMatch(piece -> takesYmm(piece.type()));
    }

    @Override
    public @Nullable String knownVariadicDifference(String compiler, Type type) {
        return takesYmm(type) ? "llc" + NAMED_ON_STACK : null;
    }

    @Override
    public @Nullable String knownResultDifference(String compiler, String convention, Type type) {
        return convention.equals("coldcc") && !parts(type).allMatch(X86CallingConvention::isGeneral)
                ? "llc restores the XMM registers over the result of a coldcc function"
                : null;
    }

    private boolean takesYmm(Type type) {
        return subtarget.avx() && parts(type).anyMatch(part -> part.bits() == 256);
    }

    private Stream<LLT> parts(Type type) {
        List<ArgValue> values = new ArrayList<>();
        ArgValue.split(type, Attributes.NONE, false, abi.layout().dataLayout(), values);
        return values.stream()
                .map(value ->
                        new X86CallingConvention(subtarget).breakDown(value).part());
    }

    @Override
    public Shim shim() {
        List<Slot> arguments =
                slots(X86CallingConvention.INTEGER_ARGUMENTS, X86CallingConvention.VECTOR_ARGUMENTS.size());
        List<Slot> results = slots(List.of(RAX, RDX, RCX), 4);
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

    private List<Slot> slots(List<PhysReg> integers, int vectors) {
        List<Slot> all = subtarget.avx() ? Shim.slots(X86Registers.YMM, 32) : Shim.slots(X86Registers.XMM, 16);
        return Stream.concat(Shim.slots(integers, 8).stream(), all.stream().limit(vectors))
                .toList();
    }

    private static String store(List<Slot> slots, String array) {
        return Shim.each(
                slots,
                (slot, offset) -> (slot.bytes() == 8 ? "mov %" : slot.bytes() == 16 ? "movups %" : "vmovups %")
                        + slot.register() + ", " + array + "+" + offset);
    }

    private static String load(List<Slot> slots, String array) {
        return Shim.each(slots, (slot, offset) -> "mov " + array + "+" + offset + ", %" + slot.register());
    }
}
