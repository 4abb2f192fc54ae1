package dev.jisel.mc.internal;

import dev.jisel.codegen.spi.AssemblyText;
import dev.jisel.mc.internal.CodeMarks.Row;
import dev.jisel.mc.internal.CodeMarks.SourceFile;
import java.util.List;

/** The directives from which an assembler makes the line table. */
final class LineDirectives {
    private LineDirectives() {}

    /** What follows the number of the file in {@code .loc}. Whether rows are statements carries over from one to the next. */
    static void row(Row row, boolean changesStatement, AssemblyText out) {
        out.add(" ").add(row.line()).add(" ").add(row.column());
        out.add(row.endsPrologue() ? " prologue_end" : "");
        out.add(!changesStatement ? "" : row.statement() ? " is_stmt 1" : " is_stmt 0");
        if (row.discriminator() != 0) {
            out.add(" discriminator ").add(row.discriminator());
        }
        out.add("\n");
    }

    /** Before version 5 there is no file 0, and assemblers take a path in one piece. */
    static String files(int version, List<SourceFile> files) {
        AssemblyText out = new AssemblyText();
        boolean checksums = files.stream().noneMatch(file -> file.checksum().isEmpty());
        for (int i = version >= 5 ? 0 : 1; i < files.size(); i++) {
            SourceFile file = files.get(i);
            out.add("\t.file\t").add(i).add(" ");
            if (version >= 5) {
                out.string(file.directory()).add(" ").string(file.name());
                out.add(checksums ? " md5 0x" + file.checksum() : "");
            } else {
                out.string(file.path());
            }
            out.add("\n");
        }
        return out.toString();
    }
}
