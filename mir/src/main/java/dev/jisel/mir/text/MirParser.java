package dev.jisel.mir.text;

import dev.jisel.ir.Function;
import dev.jisel.ir.IRModule;
import dev.jisel.ir.IRParser;
import dev.jisel.ir.InputError;
import dev.jisel.ir.ModuleFlag;
import dev.jisel.ir.Names;
import dev.jisel.ir.Source;
import dev.jisel.mir.MachineDescription;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.Symbol;
import dev.jisel.mir.internal.debug.MachineDebugInfo;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads MIR text: first the IR, which names the target, and then the functions. It does not verify them. */
public final class MirParser {
    private final Source source;
    private final IRModule module;
    private final int documentsStart;
    private final int version;

    /**
     * Reads the version and the IR. Positions, in errors and in the module, are offsets in the source.
     *
     * @throws InputError if either is malformed
     */
    public MirParser(Source source) {
        this.source = source;
        Cursor in = new Cursor(source.bytes(), source.textStart(), source.bytes().length);
        if (!in.accept(Syntax.HEADER)) {
            throw in.error("expected '" + Syntax.HEADER + Syntax.VERSION + "'; only jisel's own MIR can be read");
        }
        int versionPosition = in.position();
        this.version = in.count(1, Integer.MAX_VALUE);
        if (version > Syntax.VERSION) {
            throw new InputError(versionPosition, "MIR version " + version + " needs a newer jisel");
        }
        in.endLine();
        if (!in.accept("---") || !in.accept("|")) {
            throw in.error("expected '--- |' and the IR module");
        }
        int start = in.position();
        while (!in.atEnd() && !atMarker(in)) {
            in.skipLine();
        }
        byte[] text = Arrays.copyOf(source.bytes(), in.position());
        Arrays.fill(text, 0, start, (byte) ' ');
        IRModule parsed = IRParser.parse(new Source(source.name(), text));
        // Code of version 1 has no markers, so its object must not claim protected control flow.
        this.module = version == 1
                ? parsed.without(ModuleFlag.CF_PROTECTION_BRANCH).without(ModuleFlag.CF_PROTECTION_RETURN)
                : parsed;

        endDocument(in);
        this.documentsStart = in.position();
    }

    /** Whether a source starts as MIR does, and IR never. */
    public static boolean isMir(Source source) {
        Cursor in = new Cursor(source.bytes(), source.textStart(), source.bytes().length);
        return in.lookingAt(Syntax.HEADER) || in.lookingAt("---");
    }

    public IRModule module() {
        return module;
    }

    /** The version of the format that the text is in. */
    public int version() {
        return version;
    }

    /**
     * Reads one machine function for each function that the module defines, and returns them in the module's order.
     *
     * @throws InputError if one is malformed, missing, or not in the module
     */
    public List<MachineFunction> functions(MachineDescription target) {
        return functionsFor(function -> target);
    }

    /** Tells the subtarget of each function. */
    public interface Subtargets {
        MachineDescription of(Function function);
    }

    /** As {@link #functions}, for a module whose functions differ in their registers or instructions. */
    public List<MachineFunction> functionsFor(Subtargets subtargets) {
        IdentityHashMap<MachineDescription, Vocabulary> vocabularies = new IdentityHashMap<>();
        Map<String, Integer> indexes = new HashMap<>();
        List<Function> definitions = module.functions().stream()
                .filter(function -> !function.isDeclaration())
                .toList();
        for (int i = 0; i < definitions.size(); i++) {
            indexes.put(Symbol.of(definitions.get(i)).name(), i);
        }
        MachineFunction[] functions = new MachineFunction[definitions.size()];
        Set<Integer> numbers = new HashSet<>();
        Cursor in = new Cursor(source.bytes(), documentsStart, source.bytes().length);
        while (!in.atEnd()) {
            in.expect("---");
            in.endLine();
            int start = in.position();
            while (!in.atEnd() && !atMarker(in)) {
                in.skipLine();
            }
            int end = in.position();
            endDocument(in);
            FunctionReader reader = new FunctionReader(new Cursor(source.bytes(), start, end), end - start);
            Symbol symbol = reader.name();
            Integer index = indexes.get(symbol.name());
            String name = "@" + Names.quoted(symbol.name());
            if (index == null) {
                throw new InputError(start, "the IR module does not define " + name);
            }
            if (functions[index] != null) {
                throw new InputError(start, name + " appears twice");
            }
            Vocabulary vocabulary =
                    vocabularies.computeIfAbsent(subtargets.of(definitions.get(index)), Vocabulary::new);
            MachineDebugInfo debug = module.debug().units().isEmpty()
                    ? null
                    : MachineDebugInfo.of(definitions.get(index).readBody());
            MachineFunction function = reader.read(symbol, numbers.size(), vocabulary, debug);
            if (!numbers.add(function.number())) {
                throw new InputError(start, "another function has the number " + function.number());
            }
            functions[index] = function;
        }
        for (int i = 0; i < functions.length; i++) {
            if (functions[i] == null) {
                throw new InputError(
                        definitions.get(i).header().position(),
                        "the file has no machine function for @"
                                + Names.quoted(definitions.get(i).name()));
            }
        }
        return List.of(functions);
    }

    private static boolean atMarker(Cursor in) {
        return in.atMargin() && (in.lookingAt("...") || in.lookingAt("---"));
    }

    /** The last document must be closed, so that a file which is cut off is never taken for a whole one. */
    private static void endDocument(Cursor in) {
        if (!in.lookingAt("---")) {
            if (!in.accept("...")) {
                throw in.error("expected '...'; the file may be cut off");
            }
            in.endLine();
        }
    }
}
