package dev.jisel.ir;

import dev.jisel.ir.internal.BitcodeReader;
import dev.jisel.ir.internal.Owners;
import java.nio.charset.StandardCharsets;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The bytes of an input file, and the name to report it under. */
public final class Source {
    private final String name;
    private final byte[] bytes;
    /** Bitcode and built modules have no lines, so a message names the global that holds its position. */
    private volatile @Nullable IntFunction<@Nullable String> owners;

    /** The bytes are not copied, and must not change while the source or a module read from it is in use. */
    public Source(String name, byte[] bytes) {
        this.name = name;
        this.bytes = bytes;
    }

    /** Stands for the text of a module that has none at hand, such as one from an {@link IRBuilder}. */
    public static Source of(IRModule module) {
        Source source = new Source(Names.display(module.sourceFileName()), new byte[0]);
        source.owners = new Owners(module);
        return source;
    }

    public String name() {
        return name;
    }

    public byte[] bytes() {
        return bytes;
    }

    /** Whether the bytes start as LLVM bitcode does, bare or in its wrapper. */
    public boolean isBitcode() {
        return IRParser.startsWith(bytes, 'B', 'C', 0xC0, 0xDE) || IRParser.startsWith(bytes, 0xDE, 0xC0, 0x17, 0x0B);
    }

    void setOwners(BitcodeReader reader) {
        owners = reader::owner;
    }

    /** The offset of the text: after the UTF-8 byte-order mark, if there is one. */
    public int textStart() {
        return bytes.length >= 3 && bytes[0] == (byte) 0xEF && bytes[1] == (byte) 0xBB && bytes[2] == (byte) 0xBF
                ? 3
                : 0;
    }

    /** A message about a byte offset, or about the whole file for {@link InputError#NO_POSITION}. */
    public Diagnostic diagnose(Diagnostic.Severity severity, int position, String message) {
        IntFunction<@Nullable String> finder = owners;
        if (position < 0 || finder != null || isBitcode()) {
            String owner = finder == null ? null : finder.apply(position);
            return new Diagnostic(severity, name, 0, 0, owner == null ? message : "in @" + owner + ": " + message, "");
        }
        int start = textStart();
        int at = Math.max(start, Math.min(position, bytes.length));
        int line = 1;
        for (int i = start; i < at; i++) {
            if (bytes[i] == '\n' || (bytes[i] == '\r' && (i + 1 == bytes.length || bytes[i + 1] != '\n'))) {
                line++;
                start = i + 1;
            }
        }
        int end = start;
        while (end < bytes.length && bytes[end] != '\n' && bytes[end] != '\r') {
            end++;
        }
        String before = decode(start, Math.min(at, end));
        return new Diagnostic(
                severity, name, line, before.codePointCount(0, before.length()) + 1, message, decode(start, end));
    }

    private String decode(int from, int to) {
        return new String(bytes, from, to - from, StandardCharsets.UTF_8);
    }
}
