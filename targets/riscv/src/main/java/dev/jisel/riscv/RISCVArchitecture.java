package dev.jisel.riscv;

import dev.jisel.codegen.spi.CodeBuffer;
import dev.jisel.codegen.spi.Encoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The extensions of a subtarget, as objects and assemblers name them. Only those that binutils 2.40 knows are named,
 * unless inline assembly may need the others.
 */
final class RISCVArchitecture {
    private static final int SHT_RISCV_ATTRIBUTES = 0x70000003;
    private static final int TAG_FILE = 1;
    private static final int TAG_STACK_ALIGN = 4;
    private static final int TAG_ARCH = 5;
    private static final int STACK_ALIGNMENT = 16;

    /** With their versions, in the order that an architecture string must have. */
    private static final String[] ESTABLISHED = """
            m2p0 a2p1 f2p2 d2p2 q2p2 c2p0 v1p0 h1p0 zicbom1p0 zicbop1p0 zicboz1p0 zicsr2p0 zifencei2p0 zihintpause2p0 \
            zmmul1p0 zawrs1p0 zfh1p0 zfhmin1p0 zba1p0 zbb1p0 zbc1p0 zbkb1p0 zbkc1p0 zbkx1p0 zbs1p0 zknd1p0 zkne1p0 \
            zknh1p0 zksed1p0 zksh1p0 ztso1p0 zve32f1p0 zve32x1p0 zve64d1p0 zve64f1p0 zve64x1p0 svinval1p0""".split(" ", -1);

    /** The newer names for parts of established extensions, each with the whole. */
    private static final Map<String, String> PARTS =
            Map.of("zaamo", "a", "zalrsc", "a", "zca", "c", "zcd", "c", "zcf", "c");

    private final List<String> established = new ArrayList<>();
    private final StringBuilder string;
    private final RISCVSubtarget subtarget;

    RISCVArchitecture(RISCVSubtarget subtarget) {
        this.subtarget = subtarget;
        this.string = new StringBuilder("rv" + subtarget.xlen() + "i2p1");
        for (String versioned : ESTABLISHED) {
            String name = versioned.substring(0, versioned.length() - 3);
            if (subtarget.has(name)) {
                established.add(name);
                string.append('_').append(versioned);
            }
        }
    }

    Encoder.BuildAttributes attributes() {
        CodeBuffer tags = new CodeBuffer();
        tags.put(new byte[] {TAG_STACK_ALIGN, STACK_ALIGNMENT, TAG_ARCH});
        tags.put((string + "\0").getBytes(StandardCharsets.US_ASCII));
        // The version of the format, and then the vendor's part with the file's in it. Each counts its own header.
        CodeBuffer contents = new CodeBuffer();
        contents.put('A');
        contents.put(tags.size() + 15L, 4);
        contents.put("riscv\0".getBytes(StandardCharsets.US_ASCII));
        contents.put(TAG_FILE);
        contents.put(tags.size() + 5L, 4);
        contents.put(tags);
        return new Encoder.BuildAttributes(
                ".riscv.attributes",
                SHT_RISCV_ATTRIBUTES,
                contents,
                "\t.attribute\tstack_align, " + STACK_ALIGNMENT + "\n\t.attribute\tarch, \"" + string + "\"\n");
    }

    Encoder.Scope scope(RISCVArchitecture file, boolean handwritten, boolean exact) {
        if (file == this && !handwritten && !exact) {
            return new Encoder.Scope("", "");
        }
        Set<String> added = new LinkedHashSet<>(established);
        if (handwritten) {
            // These two were once in the base set, and much assembly counts on that.
            Collections.addAll(added, "zicsr", "zifencei");
            for (String name : subtarget.features()) {
                if (RISCVProcessors.TABLE.addsInstructions(name) && !subtarget.has(PARTS.getOrDefault(name, ""))) {
                    added.add(name);
                }
            }
        }
        file.established.forEach(added::remove);
        String options = (added.isEmpty() ? "" : "\t.option\tarch, +" + String.join(", +", added) + "\n")
                + (!exact ? "" : "\t.option\tnorelax\n\t.option\t" + (subtarget.compressed() ? "rvc\n" : "norvc\n"));
        return options.isEmpty()
                ? new Encoder.Scope("", "")
                : new Encoder.Scope("\t.option\tpush\n" + options, "\t.option\tpop\n");
    }
}
