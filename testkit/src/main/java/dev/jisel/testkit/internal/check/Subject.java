package dev.jisel.testkit.internal.check;

import dev.jisel.ir.Constant;
import dev.jisel.ir.DataLayout;
import dev.jisel.ir.Function;
import dev.jisel.ir.FunctionBody;
import dev.jisel.ir.GlobalValue;
import dev.jisel.ir.GlobalVariable;
import dev.jisel.ir.IRModule;
import dev.jisel.ir.IRParser;
import dev.jisel.ir.IRPrinter;
import dev.jisel.ir.Names;
import dev.jisel.ir.Source;
import dev.jisel.ir.StructType;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A module as it is checked. It is printed from the model, so no side can use a promise that the interpreter does not
 * see, such as a fast-math flag. Variables of other modules are defined as zero.
 */
public final class Subject {
    private static final Pattern NAME_OR_STRING = Pattern.compile("@(\"[^\"]*+\"|[-\\w$.]++)|\"[^\"]*+\"");

    private static final Pattern LINKAGE = Pattern.compile(
            "^define( (private|internal|linkonce|linkonce_odr|weak|weak_odr))?( dso_local)?( hidden| protected)?");
    static final String SUFFIX = ".checked";

    final IRModule module;
    final DataLayout layout;
    final Map<Function, FunctionBody> bodies = new ConcurrentHashMap<>();

    /** The text of each global, by its quoted name. */
    private final Map<String, String> globals = new HashMap<>();

    private final StringBuilder head = new StringBuilder();
    private final boolean labelsInData;

    Subject(Source source, DataLayout targetLayout) {
        this.module = IRParser.parse(source);
        this.layout = layout(module, targetLayout);
        for (GlobalVariable variable : module.variables()) {
            if (variable.initializer() == null
                    && variable.header().linkage() == GlobalValue.Linkage.EXTERNAL
                    && !(variable.valueType() instanceof StructType struct && struct.isOpaque())) {
                variable.setInitializer(new Constant.Zero(variable.valueType()));
            }
        }
        String text = IRPrinter.print(module);
        for (int start = 0; start < text.length(); ) {
            int end = text.startsWith("define ", start)
                    ? text.indexOf("\n}\n", start) + 3
                    : text.indexOf('\n', start) + 1;
            String entity = text.substring(start, end);
            if (entity.startsWith("@") || entity.startsWith("define ") || entity.startsWith("declare ")) {
                globals.put(
                        NAME_OR_STRING
                                .matcher(entity)
                                .results()
                                .map(name -> name.group(1))
                                .filter(Objects::nonNull)
                                .findFirst()
                                .orElseThrow(),
                        entity);
            } else if (!entity.isBlank() && !entity.startsWith("module asm ")) {
                head.append(entity);
            }
            start = end;
        }
        labelsInData =
                module.variables().stream().anyMatch(variable -> text(variable).contains("blockaddress("));
    }

    /** The same module, in which each function's calls of the others go to functions of no module. */
    Subject apart() {
        Set<String> defined = module.functions().stream()
                .filter(function -> !function.isDeclaration())
                .map(function -> Names.quoted(function.name()))
                .collect(Collectors.toSet());
        StringBuilder text = new StringBuilder(head);
        module.variables().forEach(variable -> text.append(text(variable)));
        module.aliases().forEach(alias -> text.append(text(alias)));
        for (Function function : module.functions()) {
            String own = text(function);
            if (function.isDeclaration()) {
                text.append(own);
                continue;
            }
            String header = own.substring(0, own.indexOf('\n'));
            String body = own.substring(header.length());
            text.append(header)
                    .append(outside(body, defined))
                    .append(outside(
                                    LINKAGE.matcher(header).replaceFirst("define available_externally"),
                                    Set.of(Names.quoted(function.name())))
                            .replaceFirst(" comdat\\(\\$\"[^\"]*\"\\)", ""))
                    .append("\nentry:\n  unreachable\n}\n");
        }
        return new Subject(new Source("", text.toString().getBytes(StandardCharsets.ISO_8859_1)), layout);
    }

    private static String outside(String text, Set<String> names) {
        return NAME_OR_STRING
                .matcher(text)
                .replaceAll(match -> Matcher.quoteReplacement(
                        match.group(1) == null
                                        || !names.contains(match.group(1))
                                        || text.startsWith("blockaddress(", match.start() - "blockaddress(".length())
                                ? match.group()
                                : "@\"" + match.group(1).replace("\"", "") + ".outside\""));
    }

    private String text(GlobalValue global) {
        return globals.getOrDefault(Names.quoted(global.name()), "");
    }

    /** The name that a global has in a harness, where it must not stand for {@code main} or for a library function. */
    static String symbol(GlobalValue global) {
        return "@" + Names.quoted(global.name() + SUFFIX);
    }

    private static String renamed(String text) {
        return NAME_OR_STRING
                .matcher(text)
                .replaceAll(match -> Matcher.quoteReplacement(
                        match.group(1) == null || match.group(1).startsWith("llvm.")
                                ? match.group()
                                : "@\"" + match.group(1).replace("\"", "") + SUFFIX + "\""));
    }

    /**
     * The module under its new names. A function that does not run is empty, so that it matters to no side.
     *
     * @param stubs the body of each declaration that is called
     */
    String isolated(Set<Function> running, Map<Function, String> stubs) {
        StringBuilder text = new StringBuilder(head);
        for (GlobalVariable variable : module.variables()) {
            if (variable.header().linkage() != GlobalValue.Linkage.APPENDING) {
                text.append(
                        variable.isDeclaration() && variable.initializer() == null
                                ? symbol(variable) + " = global i8 0\n"
                                : renamed(text(variable)).replaceFirst(" = available_externally ", " = "));
            }
        }
        module.aliases().forEach(alias -> text.append(renamed(text(alias))));
        for (Function function : module.functions()) {
            String stub = stubs.get(function);
            if (stub != null) {
                text.append(renamed(text(function).lines().findFirst().orElseThrow())
                                .replaceFirst("^(declare|define)( extern_weak| available_externally)?", "define")
                                .replaceFirst("( \\{)?$", " {\n"))
                        .append(stub)
                        .append("}\n");
            } else if (running.contains(function)
                    || function.name().startsWith("llvm.")
                    || (labelsInData && !function.addressTakenBlocks().isEmpty())) {
                text.append(renamed(text(function)));
            } else {
                text.append("define void " + symbol(function) + "() {\n  ret void\n}\n");
            }
        }
        return text.toString();
    }

    /** What comes before the number of a parameter in the text of a function that counts as a declaration. */
    String parameterPrefix(Function function) {
        return text(function).startsWith("define ") ? "%v" : "%";
    }

    public static DataLayout layout(IRModule module, DataLayout targetLayout) {
        IRModule.Directive stated = module.dataLayout();
        return stated == null || stated.text().isEmpty() ? targetLayout : new DataLayout(stated.text());
    }
}
