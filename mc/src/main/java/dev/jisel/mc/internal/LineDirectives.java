package dev.jisel.mc.internal;

import dev.jisel.codegen.spi.AssemblyText;
import dev.jisel.codegen.spi.Encoder;
import dev.jisel.mc.internal.CodeMarks.Row;
import dev.jisel.mc.internal.CodeMarks.SourceFile;
import java.util.List;

/** The directives from which an assembler makes the line table. */
final class LineDirectives {
    private LineDirectives() {}

    /** What follows the number of the file in {@code .loc}. Whether rows are statements carries over from one to the next. */
    static void row(Row row, boolean changesStatement, Encoder encoder, AssemblyText out) {
        out.add(" ").add(row.line()).add(" ").add(row.column());
        out.add(row.endsPrologue() && encoder.assemblerMarksPrologues() ? " prologue_end" : "");
        out.add(!changesStatement ? "" : row.statement() ? " is_stmt 1" : " is_stmt 0");
        if (row.discriminator() != 0) {
            out.add(" discriminator ").add(row.discriminator());
        }
        out.add("\n");
    }

    /** A path in one piece, and no file 0, is what assemblers of any age understand. */
    static String files(List<SourceFile> files) {
        AssemblyText out = new AssemblyText();
        for (int i = 1; i < files.size(); i++) {
            out.add("\t.file\t").add(i).add(" ").string(files.get(i).path()).add("\n");
        }
        return out.toString();
    }
}
