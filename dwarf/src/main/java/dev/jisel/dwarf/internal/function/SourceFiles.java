package dev.jisel.dwarf.internal.function;

import dev.jisel.ir.internal.debug.DebugField;
import dev.jisel.ir.internal.debug.DebugNode;
import dev.jisel.mc.internal.CodeMarks.SourceFile;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The source files that metadata names. Any thread may ask. */
public final class SourceFiles {
    private static final SourceFile UNKNOWN = new SourceFile("", "<unknown>");

    private final Map<DebugNode, SourceFile> byNode = new ConcurrentHashMap<>();
    private final Map<String, SourceFile> byPath = new ConcurrentHashMap<>();

    /** The file that a node lies in. Equal files are one object. */
    public SourceFile of(DebugNode node) {
        DebugNode file = node.node(DebugField.FILE);
        if (file == null) {
            return UNKNOWN;
        }
        SourceFile known = byNode.get(file);
        return known != null ? known : byNode.computeIfAbsent(file, this::read);
    }

    private SourceFile read(DebugNode file) {
        String name = file.text(DebugField.FILE_NAME);
        SourceFile read = new SourceFile(
                name.startsWith("/") ? "" : file.text(DebugField.DIRECTORY), name.isEmpty() ? "<stdin>" : name);
        return byPath.computeIfAbsent(read.directory() + "\0" + read.name(), path -> read);
    }
}
