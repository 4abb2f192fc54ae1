package org.example.toy;

import static org.example.toy.ToyRegisters.ARGUMENTS;
import static org.example.toy.ToyRegisters.RESULTS;
import static org.example.toy.ToyRegisters.SAVED;

import dev.jisel.codegen.spi.Toolchain;
import java.util.List;

/** The outside tools with which the checks assemble, link and run. Compiling never uses them. */
final class ToyToolchain implements Toolchain {
    /** Starts a program and writes its output, through Linux's system calls. */
    private static final String START = """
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
            """;

    /** Records the registers around a call, as {@link Shim} describes. Only {@code jisel abi test} needs it. */
    private static final String RECORDER = """
            abi_shim:
              sw ra, abi_spare+248, t0
              sw sp, abi_sp, t0
              %s
              la t0, abi_stack
              mv t1, sp
              addi t2, sp, %d
            1:
              lw t3, 0(t1)
              sw t3, 0(t0)
              addi t0, t0, 4
              addi t1, t1, 4
              bne t1, t2, 1b
              %s
              lw t1, abi_callee
              jalr t1
              sw sp, abi_sp+4, t0
              lw sp, abi_sp
              %s
              lw ra, abi_spare+248
              ret
            """;

    @Override
    public Tool gcc() {
        return new Tool(
                List.of("riscv64-unknown-elf-gcc", "-march=rv32i", "-mabi=ilp32", "-mno-relax"),
                "gcc-riscv64-unknown-elf");
    }

    @Override
    public List<String> linkOptions() {
        return List.of("-static", "-nostdlib", "-Wl,--no-relax");
    }

    @Override
    public Tool runner() {
        return new Tool(List.of("qemu-riscv32"), "qemu-user");
    }

    @Override
    public Tool assembler() {
        return new Tool(List.of("llvm-mc-22", "-triple=riscv32", "-mattr=+m", "-filetype=obj"), "llvm-22");
    }

    @Override
    public List<String> clangOptions() {
        return List.of("--target=riscv32-unknown-elf", "-march=rv32i", "-mabi=ilp32", "-mno-relax");
    }

    @Override
    public List<String> llcOptions() {
        return List.of("-mtriple=riscv32-unknown-elf");
    }

    @Override
    public int extendedBytes(boolean result) {
        return 4;
    }

    @Override
    public Shim shim() {
        List<Slot> arguments = Shim.slots(ARGUMENTS, 4);
        List<Slot> results = Shim.slots(RESULTS, 4);
        List<Slot> saved = Shim.slots(SAVED, 4);
        String recorder = RECORDER.formatted(
                move("sw", arguments, "abi_arguments"),
                Shim.STACK_BYTES,
                move("sw", saved, "abi_spare") + move("lw", saved, "abi_before"),
                move("sw", results, "abi_results") + move("sw", saved, "abi_after") + move("lw", saved, "abi_spare"));
        return new Shim(START + recorder, arguments, results, saved, null);
    }

    private static String move(String mnemonic, List<Slot> slots, String array) {
        return "la t0, " + array + "\n"
                + Shim.each(slots, (slot, offset) -> mnemonic + " " + slot.register() + ", " + offset + "(t0)") + "\n";
    }
}
