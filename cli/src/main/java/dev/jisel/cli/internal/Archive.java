package dev.jisel.cli.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jisel.mc.internal.ElfReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Reads and writes static libraries, in the GNU form of {@code ar}. */
final class Archive {
    private static final String WHOLE = "!<arch>\n";
    private static final String THIN = "!<thin>\n";
    private static final int HEADER_BYTES = 60;

    record Member(String name, ByteBuffer contents) {
        boolean startsWith(String magic) {
            return text(contents, 0, Math.min(magic.length(), contents.limit())).equals(magic);
        }

        byte[] bytes() {
            byte[] bytes = new byte[contents.limit()];
            contents.get(0, bytes);
            return bytes;
        }
    }

    private Archive() {}

    /** A file as a whole, of which only what is looked at is read. */
    static Member map(Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(file)) {
            return new Member(
                    String.valueOf(file.getFileName()),
                    channel.map(FileChannel.MapMode.READ_ONLY, 0, Math.min(channel.size(), Integer.MAX_VALUE)));
        }
    }

    private static String text(ByteBuffer bytes, int from, int length) {
        return ISO_8859_1.decode(bytes.slice(from, length)).toString();
    }

    /** None if the file is no archive. That of a thin one lie beside it. */
    static List<Member> read(Path file) throws IOException {
        Member whole = map(file);
        boolean thin = whole.startsWith(THIN);
        ByteBuffer bytes = whole.contents;
        List<Member> members = new ArrayList<>();
        String longNames = "";
        try {
            for (int at = WHOLE.length(); (thin || whole.startsWith(WHOLE)) && at < bytes.limit(); ) {
                String name = text(bytes, at, 16).stripTrailing();
                int size = Integer.parseUnsignedInt(text(bytes, at + 48, 10).strip());
                boolean table = name.equals("/") || name.equals("//") || name.equals("/SYM64/");
                at += HEADER_BYTES;
                if (name.equals("//")) {
                    longNames = text(bytes, at, size);
                } else if (!table) {
                    int start = name.startsWith("/")
                            ? Integer.parseInt(
                                    name.substring(1).replace("/", "").strip())
                            : -1;
                    name = start < 0
                            ? name.replace("/", "")
                            : longNames.substring(start, longNames.indexOf("/\n", start));
                    name = new String(name.getBytes(ISO_8859_1), UTF_8);
                    members.add(thin ? map(file.resolveSibling(name)) : new Member(name, bytes.slice(at, size)));
                }
                at += thin && !table ? 0 : size + size % 2;
            }
        } catch (NumberFormatException | IndexOutOfBoundsException damaged) {
            throw new IOException("The archive is damaged", damaged);
        }
        return members;
    }

    /** An archive of ELF objects, with the index of their symbols. */
    static byte[] write(List<Member> objects) {
        StringBuilder symbols = new StringBuilder();
        StringBuilder names = new StringBuilder();
        List<Integer> owners = new ArrayList<>();
        ByteArrayOutputStream members = new ByteArrayOutputStream();
        for (Member object : objects) {
            byte[] bytes = object.bytes();
            for (ElfReader.Entry symbol : new ElfReader(bytes).symbols()) {
                if (symbol.binding() != 0 && symbol.section() != 0) {
                    symbols.append(symbol.name()).append('\0');
                    owners.add(members.size());
                }
            }
            put("/" + names.length(), bytes, members);
            names.append(new String(object.name.getBytes(UTF_8), ISO_8859_1)).append("/\n");
        }
        ByteBuffer index = ByteBuffer.allocate(Integer.BYTES * (1 + owners.size()) + symbols.length());
        int first = WHOLE.length() + 2 * HEADER_BYTES + (index.limit() + 1) / 2 * 2 + (names.length() + 1) / 2 * 2;
        index.putInt(owners.size());
        owners.forEach(owner -> index.putInt(first + owner));
        index.put(symbols.toString().getBytes(ISO_8859_1));
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.writeBytes(WHOLE.getBytes(ISO_8859_1));
        put("/", index.array(), out);
        put("//", names.toString().getBytes(ISO_8859_1), out);
        out.writeBytes(members.toByteArray());
        return out.toByteArray();
    }

    private static void put(String name, byte[] contents, ByteArrayOutputStream out) {
        out.writeBytes(String.format("%-16s%-12s%-6s%-6s%-8s%-10s`\n", name, 0, 0, 0, 644, contents.length)
                .getBytes(ISO_8859_1));
        out.writeBytes(contents);
        out.write(new byte[] {'\n'}, 0, contents.length % 2);
    }
}
