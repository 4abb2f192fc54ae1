package dev.jisel.avr;

import dev.jisel.calllowering.abi.CLayout;
import dev.jisel.calllowering.abi.CType;
import dev.jisel.codegen.spi.Toolchain;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.Symbol;
import dev.jisel.mir.SymbolRef;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds programs with avr-gcc, which simavr runs. It shows what they write to the first serial port. */
record AVRToolchain(CLayout layout) implements Toolchain {
    private static final String PROCESSOR = "atmega1284p";

    /**
     * The entry is the last step of the startup code, which leaves {@code main} to the program. The shim takes its
     * return address off the stack, so that the callee finds the arguments where it expects them.
     */
    private static final String SHIM = """
            UCSR0B = 0xC1
            UDR0 = 0xC6
            .section .init8,"ax",@progbits
              ldi r24, 8
              sts UCSR0B, r24
              call abi_main
              cli
              sleep
              .text
              .globl abi_write, abi_shim
            abi_write:
              movw r30, r24
              rjmp 2f
            1:
              ld r0, Z+
              sts UDR0, r0
            2:
              subi r22, 1
              sbci r23, 0
              brsh 1b
              ret
            abi_shim:
              pop r0
              sts abi_spare+254, r0
              pop r0
              sts abi_spare+255, r0
              %s
              in r30, 0x3D
              in r31, 0x3E
              adiw r30, 1
              sts abi_sp, r30
              sts abi_sp+1, r31
              %s
              ldi r26, lo8(abi_stack)
              ldi r27, hi8(abi_stack)
              ldi r28, lo8(%d)
            1:
              ld r0, Z+
              st X+, r0
              dec r28
              brne 1b
              %s
              lds r30, abi_callee
              lds r31, abi_callee+1
              icall
              in r30, 0x3D
              in r31, 0x3E
              adiw r30, 1
              sts abi_sp+2, r30
              sts abi_sp+3, r31
              lds r30, abi_sp
              lds r31, abi_sp+1
              sbiw r30, 1
              out 0x3E, r31
              out 0x3D, r30
              %s
              %s
              %s
              lds r31, abi_spare+254
              lds r30, abi_spare+255
              ijmp
            """;

    /** The shim and its buffers are made for one chip, so there is no toolchain for the others. */
    static @Nullable Toolchain of(String processor, CLayout layout) {
        return List.of("", PROCESSOR, "atmega1284", "avr51").contains(processor) ? new AVRToolchain(layout) : null;
    }

    @Override
    public Tool gcc() {
        return new Tool(List.of("avr-gcc", "-mmcu=" + PROCESSOR), "gcc-avr");
    }

    @Override
    public List<String> linkOptions() {
        return List.of();
    }

    @Override
    public Tool runner() {
        return new Tool(List.of("simavr", "-m", PROCESSOR), "simavr");
    }

    @Override
    public Tool assembler() {
        return new Tool(List.of("avr-gcc", "-mmcu=" + PROCESSOR, "-c"), "gcc-avr");
    }

    @Override
    public List<MachineOperand> sampleOperands() {
        SymbolRef symbol = new SymbolRef(Symbol.external("far")).plus(2);
        return List.of(
                AVRRegisters.YL, symbol.with("lo8"), symbol.with("hi8"), symbol.with("pm_lo8"), symbol.with("pm_hi8"));
    }

    @Override
    public List<String> clangOptions() {
        return List.of("--target=avr", "-mmcu=" + PROCESSOR);
    }

    @Override
    public List<String> llcOptions() {
        return List.of("-mtriple=avr", "-mcpu=" + PROCESSOR);
    }

    @Override
    public int extendedBytes(boolean result) {
        return 1;
    }

    /** The chip has 16 KB of RAM. */
    @Override
    public int batchSize() {
        return 12;
    }

    /** simavr does not end when a program crashes. */
    @Override
    public Duration patience() {
        return Duration.ofSeconds(1);
    }

    @Override
    public @Nullable String knownDifference(String compiler, CType type) {
        return compiler.equals("clang") && layout.leaves(type).size() > 1
                ? "clang passes the members of a struct as arguments of their own, and avr-gcc does not"
                : null;
    }

    @Override
    public Shim shim() {
        List<Slot> arguments = Shim.slots(AVRRegisters.range(8, 25), 1);
        List<Slot> results = Shim.slots(AVRRegisters.range(18, 25), 1);
        List<PhysReg> spare = AVRRegisters.join(AVRRegisters.range(2, 7), AVRRegisters.range(28, 29));
        List<Slot> preserved = Shim.slots(AVRRegisters.join(spare, AVRRegisters.range(8, 17)), 1);
        String assembly = SHIM.formatted(
                store(arguments, "abi_arguments"),
                store(preserved, "abi_spare"),
                Shim.STACK_BYTES,
                load(Shim.slots(spare, 1), "abi_before"),
                store(results, "abi_results"),
                store(preserved, "abi_after"),
                load(preserved, "abi_spare"));
        return new Shim(assembly, arguments, results, preserved, null);
    }

    private static String store(List<Slot> slots, String array) {
        return Shim.each(slots, (slot, offset) -> "sts " + array + "+" + offset + ", " + slot.register());
    }

    private static String load(List<Slot> slots, String array) {
        return Shim.each(slots, (slot, offset) -> "lds " + slot.register() + ", " + array + "+" + offset);
    }
}
