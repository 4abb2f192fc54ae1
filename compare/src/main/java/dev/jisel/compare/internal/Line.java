package dev.jisel.compare.internal;

import com.fasterxml.jackson.annotation.JsonFormat;
import dev.jisel.ir.Function;
import dev.jisel.ir.Names;
import dev.jisel.ir.internal.debug.DebugField;
import dev.jisel.ir.internal.debug.DebugNode;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.internal.debug.MachineDebugInfo;
import dev.jisel.testkit.internal.check.Input;
import java.util.ArrayList;
import java.util.List;

/**
 * A line of a listing.
 *
 * @param source the number of the line of IR that it comes from, or 0 if that is not known
 * @param place the file and the line of the source program, as far as debug info gives them
 */
@JsonFormat(shape = JsonFormat.Shape.ARRAY)
record Line(String text, int source, String place) {
    Line(String text, int source) {
        this(text, source, "");
    }

    /** This line as one of an instruction. */
    Line at(MachineInstr instr) {
        MachineDebugInfo debug = instr.parent().function().debug();
        DebugNode location = debug == null ? null : debug.location(instr.position());
        DebugNode scope = location == null ? null : location.node(DebugField.SCOPE);
        DebugNode file = scope == null ? null : scope.node(DebugField.FILE);
        if (location == null || file == null || !location.is(DebugField.LINE)) {
            return this;
        }
        String path = file.text(DebugField.FILE_NAME);
        return new Line(
                text,
                source,
                Names.display(path.substring(path.lastIndexOf('/') + 1)) + ":" + location.number(DebugField.LINE));
    }

    /** A line of assembly with its operands in a column. The text has one character for each byte. */
    static Line ofAssembly(String text, int source) {
        String[] parts = Names.display(text.strip()).split("\t", 2);
        boolean label = parts.length == 1 && parts[0].endsWith(":");
        return new Line(
                label
                        ? parts[0]
                        : "  "
                                + (parts.length == 1
                                        ? parts[0]
                                        : parts[0] + " ".repeat(Math.max(1, 8 - parts[0].length())) + parts[1]),
                source);
    }

    boolean isLabel() {
        return !text.startsWith(" ");
    }

    /** A function as its author wrote it. */
    static List<Line> of(Input input, Function function) {
        List<Line> lines = new ArrayList<>();
        for (int number = input.line(function.header().position()); number <= input.lineCount(); number++) {
            String text = input.lineText(number);
            if (!lines.isEmpty() && text.stripLeading().startsWith("define ")) {
                break;
            }
            lines.add(new Line(text, number));
            if (text.stripLeading().startsWith("}")) {
                break;
            }
        }
        return lines;
    }
}
