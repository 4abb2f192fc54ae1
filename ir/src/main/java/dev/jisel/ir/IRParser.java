package dev.jisel.ir;

import dev.jisel.ir.internal.BitcodeReader;
import dev.jisel.ir.internal.ModuleParser;

/** Reads LLVM IR, as text or as bitcode. */
public final class IRParser {
    private IRParser() {}

    /**
     * Reads and checks everything but the function bodies, which {@link Function#readBody} reads on demand.
     *
     * @throws InputError if the input is malformed, or uses something that the model cannot hold
     */
    public static IRModule parse(Source source) {
        if (source.isBitcode()) {
            BitcodeReader reader = new BitcodeReader(source);
            source.setOwners(reader);
            return reader.read();
        }
        refuseBinary(source.bytes());
        return new ModuleParser(source).parse();
    }

    private static void refuseBinary(byte[] bytes) {
        if (startsWith(bytes, 0x7F, 'E', 'L', 'F')) {
            throw new InputError("this is an ELF file, not IR text");
        }
        if (startsWith(bytes, 0xFF, 0xFE)
                || startsWith(bytes, 0xFE, 0xFF)
                || (bytes.length >= 4
                        && ((bytes[0] > 0 && (bytes[1] | bytes[3]) == 0)
                                || (bytes[1] > 0 && (bytes[0] | bytes[2]) == 0)))) {
            throw new InputError("the file is encoded as UTF-16; save it as UTF-8");
        }
    }

    static boolean startsWith(byte[] bytes, int... magic) {
        for (int i = 0; i < magic.length; i++) {
            if (i == bytes.length || bytes[i] != (byte) magic[i]) {
                return false;
            }
        }
        return true;
    }
}
