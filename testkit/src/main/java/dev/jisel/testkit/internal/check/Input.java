package dev.jisel.testkit.internal.check;

import dev.jisel.ir.Function;
import dev.jisel.ir.GlobalValue;
import dev.jisel.ir.IRModule;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Names;
import dev.jisel.ir.Source;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The module under comparison, and which of its functions are to be shown. */
public final class Input {
    private final Source source;
    private final IRModule module;
    private final List<Function> definitions;
    private final List<Function> chosen;
    private final Set<String> chosenNames = new HashSet<>();
    /** The offset at which each line starts. */
    private final int[] starts;

    public Input(Source source, IRModule module, Pattern choice) {
        if (source.isBitcode()) {
            throw new InputError("a comparison needs IR text, and this is bitcode; llvm-dis converts it");
        }
        this.source = source;
        this.module = module;
        this.definitions = module.functions().stream()
                .filter(function -> !function.isDeclaration())
                .toList();
        this.chosen = definitions.stream()
                .filter(function ->
                        choice.matcher(Names.display(function.name())).find())
                .toList();
        chosen.forEach(function -> chosenNames.add(function.name()));
        byte[] text = source.bytes();
        this.starts = IntStream.range(source.textStart(), text.length)
                .filter(at ->
                        at == source.textStart() || text[at - 1] == '\n' || (text[at - 1] == '\r' && text[at] != '\n'))
                .toArray();
    }

    public Source source() {
        return source;
    }

    public IRModule module() {
        return module;
    }

    public List<Function> definitions() {
        return definitions;
    }

    public List<Function> chosen() {
        return chosen;
    }

    public boolean isChosen(Function function) {
        return chosenNames.contains(function.name());
    }

    public List<GlobalValue> globals() {
        List<GlobalValue> globals = new ArrayList<>(module.variables());
        globals.addAll(module.functions());
        globals.addAll(module.aliases());
        return globals;
    }

    /** The text after any byte-order mark, with one character for each byte. */
    public String text() {
        return new String(
                source.bytes(),
                source.textStart(),
                source.bytes().length - source.textStart(),
                StandardCharsets.ISO_8859_1);
    }

    /** The number of the line that holds a byte offset, counted from 1; 0 for no position. */
    public int line(int position) {
        int found = Arrays.binarySearch(starts, position);
        return found >= 0 ? found + 1 : -found - 1;
    }

    public int lineCount() {
        return starts.length;
    }

    /** A line as its author wrote it, by its number. */
    public String lineText(int number) {
        int end = number < starts.length ? starts[number] : source.bytes().length;
        return new String(source.bytes(), starts[number - 1], end - starts[number - 1], StandardCharsets.UTF_8)
                .stripTrailing();
    }
}
