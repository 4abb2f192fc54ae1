package dev.jisel.dwarf.internal;

import dev.jisel.codegen.spi.CodeBuffer;
import dev.jisel.dwarf.internal.function.DescribedFunction;
import dev.jisel.mc.internal.CodeMarks;
import dev.jisel.mc.internal.CodeMarks.Row;
import dev.jisel.mc.internal.CodeMarks.SourceFile;
import dev.jisel.mc.internal.Relocatable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The files of a unit, and the program that gives the lines of its code (DWARF 5, 6.2). */
final class LineTable {
    private static final int LINE_BASE = -5;
    private static final int LINE_RANGE = 14;
    private static final byte[] OPERAND_COUNTS = {0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1};
    private static final int OPCODE_BASE = OPERAND_COUNTS.length + 1;
    private static final int ADVANCE_PC = 2;
    private static final int ADVANCE_LINE = 3;
    private static final int SET_FILE = 4;
    private static final int SET_COLUMN = 5;
    private static final int NEGATE_STATEMENT = 6;
    private static final int FIXED_ADVANCE_PC = 9;
    private static final int SET_PROLOGUE_END = 10;
    private static final int END_SEQUENCE = 1;
    private static final int SET_ADDRESS = 2;
    private static final int SET_DISCRIMINATOR = 4;

    /** The number of columns in the tables of version 5, and each with its form: a path, and a directory's number. */
    private static final byte[] DIRECTORY_COLUMNS = {1, 1, 0x1f};

    private static final byte[] FILE_COLUMNS = {2, 1, 0x1f, 2, 0x0f};

    /** File 0 is the unit's own, and its directory is directory 0. */
    final List<SourceFile> files = new ArrayList<>();

    private final IdentityHashMap<SourceFile, Integer> numbers = new IdentityHashMap<>();
    private final Map<String, Integer> byPath = new HashMap<>();
    private final int version;
    private final int addressBytes;

    LineTable(SourceFile own, int version, int addressBytes) {
        this.version = version;
        this.addressBytes = addressBytes;
        files.add(own);
        if (version >= 5) {
            byPath.put(own.path(), 0);
        }
    }

    /** Before version 5, files count from 1. */
    int number(SourceFile file) {
        Integer known = numbers.get(file);
        if (known == null) {
            known = byPath.computeIfAbsent(file.path(), path -> files.size());
            numbers.put(file, known);
        }
        if (known == files.size()) {
            files.add(file);
        }
        return known;
    }

    void write(List<DescribedFunction> functions, Strings paths, Data out) {
        Data program = new Data();
        functions.forEach(function -> sequence(function, program));
        int start = out.openLength();
        out.bytes.put(version, 2);
        out.bytes.put(addressBytes, version >= 5 ? 2 : 0);
        int header = out.openLength();
        // An address counts in bytes, an instruction is one operation, and a row is a statement unless it says
        // otherwise.
        out.bytes.put(new byte[] {1, 1, 1, LINE_BASE, LINE_RANGE, (byte) OPCODE_BASE});
        out.bytes.put(OPERAND_COUNTS);
        writeFiles(paths, out);
        out.closeLength(header);
        out.put(program);
        out.closeLength(start);
    }

    private void writeFiles(Strings paths, Data out) {
        Map<String, Integer> directories = new LinkedHashMap<>();
        directories.put(files.get(0).directory(), 0);
        for (SourceFile file : files) {
            if (!file.directory().isEmpty()) {
                directories.putIfAbsent(file.directory(), directories.size());
            }
        }
        if (version >= 5) {
            out.bytes.put(DIRECTORY_COLUMNS);
            out.bytes.putUnsigned(directories.size());
            directories.keySet().forEach(directory -> out.put(paths.place(directory), 4));
            out.bytes.put(FILE_COLUMNS);
            out.bytes.putUnsigned(files.size());
            for (SourceFile file : files) {
                out.put(paths.place(file.name()), 4);
                out.bytes.putUnsigned(directories.getOrDefault(file.directory(), 0));
            }
            return;
        }
        directories.keySet().stream().skip(1).forEach(out::putString);
        out.bytes.put(0);
        for (SourceFile file : files.subList(1, files.size())) {
            out.putString(file.name());
            out.bytes.putUnsigned(directories.getOrDefault(file.directory(), 0));
            // The file's time and size are not known.
            out.bytes.putZeros(2);
        }
        out.bytes.put(0);
    }

    private void sequence(DescribedFunction function, Data out) {
        CodeMarks marks = function.marks();
        CodeBuffer bytes = out.bytes;
        Row last = new Row(files.get(0), 1, 0, 0, true, false);
        int lastTime = 0;
        setAddress(marks.address(0), out);
        for (int i = 0; i < marks.rows.length; i++) {
            Row row = marks.rows[i];
            if (row == null) {
                continue;
            }
            change(last, row, bytes);
            int lines = row.line() - last.line();
            if (lines < LINE_BASE || lines >= LINE_BASE + LINE_RANGE) {
                bytes.put(ADVANCE_LINE);
                bytes.putSigned(lines);
                lines = 0;
            }
            int special = OPCODE_BASE + lines - LINE_BASE;
            int step = marks.isRigid() ? marks.bytes(lastTime, 2 * i) : Integer.MAX_VALUE;
            if (step > (0xFF - special) / LINE_RANGE) {
                advance(function, lastTime, 2 * i, out);
                step = 0;
            }
            bytes.put(special + LINE_RANGE * step);
            last = row;
            lastTime = 2 * i;
        }
        advance(function, lastTime, marks.end(), out);
        extended(END_SEQUENCE, 0, bytes);
    }

    private void change(Row last, Row row, CodeBuffer bytes) {
        if (row.file() != last.file()) {
            bytes.put(SET_FILE);
            bytes.putUnsigned(number(row.file()));
        }
        if (row.column() != last.column()) {
            bytes.put(SET_COLUMN);
            bytes.putUnsigned(row.column());
        }
        if (row.discriminator() != 0) {
            CodeBuffer number = new CodeBuffer();
            number.putUnsigned(Integer.toUnsignedLong(row.discriminator()));
            extended(SET_DISCRIMINATOR, number.size(), bytes);
            bytes.put(number);
        }
        bytes.put(NEGATE_STATEMENT, row.statement() != last.statement() ? 1 : 0);
        bytes.put(SET_PROLOGUE_END, row.endsPrologue() ? 1 : 0);
    }

    /** A step over code that the linker may shorten has a fixed size, so that it can be corrected. */
    private void advance(DescribedFunction function, int from, int to, Data out) {
        CodeMarks marks = function.marks();
        if (marks.isRigid()) {
            out.bytes.put(ADVANCE_PC);
            out.bytes.putUnsigned(marks.bytes(from, to));
        } else if (function.longSteps().get(to / 2)) {
            setAddress(marks.address(to), out);
        } else if (to > from) {
            out.bytes.put(FIXED_ADVANCE_PC);
            out.put(marks.distance(from, to), 2);
        }
    }

    private void setAddress(Relocatable address, Data out) {
        extended(SET_ADDRESS, addressBytes, out.bytes);
        out.put(address, addressBytes);
    }

    private static void extended(int opcode, int operandBytes, CodeBuffer bytes) {
        bytes.put(0);
        bytes.put(1 + operandBytes);
        bytes.put(opcode);
    }
}
