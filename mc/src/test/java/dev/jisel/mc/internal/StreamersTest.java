package dev.jisel.mc.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.jisel.ir.GlobalValue;
import dev.jisel.ir.InputError;
import dev.jisel.mc.internal.ElfReader.Entry;
import dev.jisel.mc.internal.ElfReader.Header;
import dev.jisel.mc.internal.ElfReader.Relocation;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StreamersTest {
    private static final Section DATA = Section.named(".data", Section.ALLOC, null);
    private static final SymbolInfo EXPORTED =
            new SymbolInfo(SymbolInfo.Binding.GLOBAL, SymbolInfo.Kind.OBJECT, GlobalValue.Visibility.DEFAULT);

    private static byte[] sample(Streamer out) {
        out.section(DATA);
        out.declare("table", EXPORTED);
        out.label("table");
        out.number(-2, 2);
        out.align(4);
        out.label(".Linner");
        out.value(new Relocatable("elsewhere", null, 3), 4);
        out.value(Relocatable.distance("table", ".Linner"), 4);
        out.value(Relocatable.distance("table", "elsewhere"), 4);
        out.end("table");
        out.section(Section.named(".bss", Section.ALLOC, null));
        out.zeros(1 << 20);
        return out.finish();
    }

    private static Header section(ElfReader file, String name) {
        return file.sections().stream()
                .filter(header -> header.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    @ParameterizedTest
    @ValueSource(ints = {32, 64})
    void anObjectReadsBackAsItWasWritten(int bits) {
        byte[] object = sample(new ToyMachine(bits).objectStreamer());
        ElfReader file = new ElfReader(object);
        Header data = section(file, ".data");
        assertThat(file.machine()).isEqualTo(1234);
        assertThat(file.flags()).isEqualTo(5);
        assertThat(file.contents(data).getInt(0)).isEqualTo(0xFFFE);
        assertThat(file.contents(data).getInt(8)).isEqualTo(4);
        assertThat(file.relocations(data))
                .extracting(
                        Relocation::offset,
                        Relocation::type,
                        relocation -> relocation.symbol().name(),
                        Relocation::addend)
                .containsExactly(
                        tuple(4L, ToyMachine.ABSOLUTE, "elsewhere", 3L),
                        tuple(12L, ToyMachine.RELATIVE, "elsewhere", 12L));
        assertThat(file.symbols())
                .extracting(Entry::name, Entry::section, Entry::size)
                .contains(tuple("table", data.index(), 16L), tuple("elsewhere", 0, 0L));
        assertThat(file.symbols()).extracting(Entry::name).doesNotContain(".Linner");
        assertThat(section(file, ".bss").size()).isEqualTo(1 << 20);
        assertThat(object.length).isLessThan(2000);
    }

    @Test
    void assemblySaysTheSame() {
        String text =
                new String(sample(new AssemblyStreamer(new ToyMachine(64), "toy.c")), StandardCharsets.ISO_8859_1);
        assertThat(text)
                .containsSubsequence(
                        ".globl\ttable",
                        "table:",
                        ".short\t-2",
                        ".p2align\t2",
                        ".long\telsewhere+3",
                        ".long\t.Linner-table",
                        ".long\telsewhere-table",
                        "@nobits",
                        ".zero\t1048576");
    }

    @Test
    void moreSectionsThanTheHeaderCanCount() {
        Streamer out = new ToyMachine(64).objectStreamer();
        for (int i = 0; i < 66_000; i++) {
            out.section(Section.named(".data." + i, Section.ALLOC, null));
        }
        out.label("last");
        ElfReader file = new ElfReader(out.finish());
        assertThat(file.symbols())
                .filteredOn(symbol -> symbol.name().equals("last"))
                .extracting(symbol -> file.sections().get(symbol.section()).name())
                .containsExactly(".data.65999");
    }

    @Test
    void aSymbolIsDefinedOnce() {
        Streamer out = new ToyMachine(64).objectStreamer();
        out.label("twice");
        assertThatThrownBy(() -> out.label("twice"))
                .isInstanceOf(InputError.class)
                .hasMessageContaining("defined twice");
    }

    @ParameterizedTest
    @ValueSource(ints = {32, 64})
    void aMutatedObjectIsReadOrCalledDamaged(int bits) {
        byte[] whole = sample(new ToyMachine(bits).objectStreamer());
        Random random = new Random(bits);
        int refused = 0;
        for (int round = 0; round < 20_000; round++) {
            byte[] mutant = Arrays.copyOf(whole, round % 10 == 0 ? 1 + random.nextInt(whole.length) : whole.length);
            for (int i = 0; i < 3; i++) {
                mutant[random.nextInt(mutant.length)] = (byte) random.nextInt();
            }
            try {
                ElfReader file = new ElfReader(mutant);
                file.symbols();
                file.sections().forEach(file::relocations);
            } catch (IllegalArgumentException error) {
                assertThat(error.getMessage()).matches("the object is damaged: .*|not an? .*ELF object");
                refused++;
            }
        }
        assertThat(refused).isBetween(2000, 18_000);
    }
}
