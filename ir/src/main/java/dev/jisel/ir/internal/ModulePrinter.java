package dev.jisel.ir.internal;

import dev.jisel.ir.Attributes;
import dev.jisel.ir.BasicBlock;
import dev.jisel.ir.CallAttributes;
import dev.jisel.ir.Constant;
import dev.jisel.ir.Function;
import dev.jisel.ir.FunctionBody;
import dev.jisel.ir.FunctionType;
import dev.jisel.ir.GlobalAlias;
import dev.jisel.ir.GlobalValue;
import dev.jisel.ir.GlobalValue.Header;
import dev.jisel.ir.GlobalValue.Linkage;
import dev.jisel.ir.GlobalVariable;
import dev.jisel.ir.IRModule;
import dev.jisel.ir.IRModule.Directive;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.Names;
import dev.jisel.ir.PointerType;
import dev.jisel.ir.StructType;
import dev.jisel.ir.internal.debug.BodyDebugInfo;
import dev.jisel.ir.internal.debug.DebugNode;
import dev.jisel.ir.internal.debug.DebugRecord;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Spells a module. */
public final class ModulePrinter {
    /** A list of one alias scope, which is the node that LLVM accepts where front ends pass one to an intrinsic. */
    private static final String ANY_NODE = "!0 = !{!1}\n!1 = distinct !{!1, !2}\n!2 = distinct !{!2}\n";

    private static final int FIRST_FLAG_NODE = 3;

    private final IRModule module;
    private final PointerType codePointer;
    private final ValuePrinter values = new ValuePrinter();
    private final Set<GlobalValue.Comdat> comdats = new LinkedHashSet<>();
    private final StringBuilder text = new StringBuilder();
    private final DebugPrinter debug;

    public ModulePrinter(IRModule module) {
        this.module = module;
        debug = new DebugPrinter(
                values,
                FIRST_FLAG_NODE
                        + module.flags().size()
                        + module.dependentLibraries().size());
        Directive layout = module.dataLayout();
        codePointer = ModuleScope.codePointer(layout == null ? "" : layout.text());
    }

    public String print() {
        List<GlobalValue> globals = new ArrayList<>(module.variables());
        globals.addAll(module.aliases());
        globals.addAll(module.functions());
        // Numbered globals must stay in their order.
        globals.sort(Comparator.comparingInt(global -> global.header().position()));
        for (GlobalValue global : globals) {
            if (global instanceof GlobalVariable variable) {
                variable(variable);
            } else if (global instanceof GlobalAlias alias) {
                alias(alias);
            } else {
                function((Function) global);
            }
        }
        metadata();
        return preamble() + text;
    }

    /** What comes first, but is known last. */
    private String preamble() {
        StringBuilder head = new StringBuilder();
        directive(head, "source_filename = ", new Directive(module.sourceFileName(), 0));
        directive(head, "target datalayout = ", module.dataLayout());
        directive(head, "target triple = ", module.triple());
        module.assembly().forEach(line -> directive(head, "module asm ", line));
        for (int i = 0; i < values.structs.size(); i++) {
            StructType struct = values.structs.get(i);
            head.append(struct)
                    .append(" = type ")
                    .append(
                            struct.isOpaque()
                                    ? "opaque"
                                    : values.type(StructType.literal(struct.members(), struct.isPacked())))
                    .append('\n');
        }
        for (GlobalValue.Comdat comdat : comdats) {
            head.append(name(comdat)).append(comdat.deduplicate() ? " = comdat any\n" : " = comdat nodeduplicate\n");
        }
        return head.toString();
    }

    private static void directive(StringBuilder head, String lead, @Nullable Directive directive) {
        if (directive != null) {
            head.append(lead).append(Names.stringLiteral(directive.text())).append('\n');
        }
    }

    private static String name(GlobalValue.Comdat comdat) {
        return "$" + Names.stringLiteral(comdat.name());
    }

    private void linkage(Header header, boolean spellExternal) {
        if (spellExternal || header.linkage() != Linkage.EXTERNAL) {
            text.append(' ').append(ValuePrinter.lowerCase(header.linkage()));
        }
        if (header.dsoLocal() && !header.linkage().isLocal()) {
            text.append(" dso_local");
        }
        if (header.visibility() != GlobalValue.Visibility.DEFAULT) {
            text.append(' ').append(ValuePrinter.lowerCase(header.visibility()));
        }
        text.append(
                switch (header.threadLocal()) {
                    case NONE -> "";
                    case GENERAL_DYNAMIC -> " thread_local";
                    case LOCAL_DYNAMIC -> " thread_local(localdynamic)";
                    case INITIAL_EXEC -> " thread_local(initialexec)";
                    case LOCAL_EXEC -> " thread_local(localexec)";
                });
    }

    private void address(Header header, PointerType implied) {
        text.append(header.unnamedAddress() ? " unnamed_addr" : "")
                .append(ValuePrinter.addressSpace(header.type(), implied));
    }

    private void placement(Header header, String separator) {
        String section = header.section();
        GlobalValue.Comdat comdat = header.comdat();
        if (section != null) {
            text.append(separator).append("section ").append(Names.stringLiteral(section));
        }
        if (comdat != null) {
            comdats.add(comdat);
            text.append(separator).append("comdat(").append(name(comdat)).append(')');
        }
        if (header.alignment() != 0) {
            text.append(separator).append("align ").append(header.alignment());
        }
    }

    private void association(GlobalValue global, String separator) {
        GlobalValue other = global.associated();
        text.append(other == null ? "" : separator + "!associated !{" + values.typed(other) + "}");
    }

    private void variable(GlobalVariable variable) {
        Constant initializer = variable.initializer();
        text.append(values.value(variable)).append(" =");
        linkage(variable.header(), initializer == null);
        address(variable.header(), PointerType.PTR);
        text.append(variable.isConstant() ? " constant " : " global ").append(values.type(variable.valueType()));
        text.append(initializer == null ? "" : " " + values.value(initializer));
        placement(variable.header(), ", ");
        String model = variable.codeModel();
        text.append(model == null ? "" : ", code_model " + Names.stringLiteral(model));
        association(variable, ", ");
        for (DebugNode node : module.debug().globals().getOrDefault(variable, List.of())) {
            text.append(", !dbg ").append(debug.reference(node));
        }
        text.append('\n');
    }

    private void alias(GlobalAlias alias) {
        text.append(values.value(alias)).append(" =");
        linkage(alias.header(), false);
        address(alias.header(), alias.type());
        text.append(alias.isIfunc() ? " ifunc " : " alias ")
                .append(values.type(alias.valueType()))
                .append(", ");
        // LLVM takes no type before a target that is an expression.
        text.append(
                        alias.target() instanceof Constant.Expression
                                ? values.value(alias.target())
                                : values.typed(alias.target()))
                .append('\n');
    }

    private void function(Function function) {
        Header header = function.header();
        FunctionBody body = !function.isDeclaration() || header.linkage() == Linkage.AVAILABLE_EXTERNALLY
                ? function.readBody()
                : null;
        values.localPrefix = body == null ? "" : freePrefix(body);
        FunctionType type = function.functionType();
        CallAttributes attributes = function.attributes();
        text.append(body == null ? "\ndeclare" : "\ndefine");
        linkage(header, false);
        text.append(values.beforeResult(attributes))
                .append(' ')
                .append(values.type(type.result()))
                .append(' ')
                .append(values.value(function));
        StringJoiner parameters = new StringJoiner(", ", "(", ")");
        for (int i = 0; i < type.parameters().size(); i++) {
            parameters.add(values.type(type.parameters().get(i))
                    + values.attributes(attributes.parameter(i))
                    + (body == null ? "" : " " + values.value(body.arguments().get(i))));
        }
        text.append(type.variadic() ? parameters.add("...") : parameters);
        address(header, codePointer);
        Attributes own = attributes.function();
        text.append(values.attributes(new Attributes(own.flags(), 0, own.stackAlignment(), null, own.strings())));
        placement(header, " ");
        text.append(function.collector() == null ? "" : " gc \"" + function.collector() + "\"");
        Constant personality = function.personality();
        text.append(personality == null ? "" : " personality " + values.typed(personality));
        if (body != null) {
            association(function, " ");
            List<Integer> words = function.sanitizerWords();
            text.append(words.isEmpty() ? "" : " !func_sanitize !{i32 " + words.get(0) + ", i32 " + words.get(1) + "}");
            body(body);
        }
        text.append('\n');
    }

    /** Blocks keep their names, so values need names that no block has. */
    private static String freePrefix(FunctionBody body) {
        int longest = 0;
        for (BasicBlock block : body.blocks()) {
            int letters = 0;
            while (block.name().startsWith("v", letters)) {
                letters++;
            }
            if (Word.numberAfter("", block.name().substring(letters)) >= 0) {
                longest = Math.max(longest, letters);
            }
        }
        return "v".repeat(longest + 1);
    }

    private void body(FunctionBody body) {
        InstructionPrinter instructions = new InstructionPrinter(values, codePointer);
        BodyDebugInfo info = body.debug();
        Map<Integer, List<DebugRecord>> records =
                info == null ? Map.of() : info.records().stream().collect(Collectors.groupingBy(DebugRecord::before));
        text.append(info == null ? "" : " !dbg " + debug.reference(info.subprogram()))
                .append(" {\n");
        for (BasicBlock block : body.blocks()) {
            text.append(Names.quoted(block.name())).append(":\n");
            for (Instruction instruction : block.instructions()) {
                for (DebugRecord record : records.getOrDefault(instruction.id(), List.of())) {
                    text.append("    ").append(debug.record(record)).append('\n');
                }
                text.append("  ").append(instructions.print(instruction));
                DebugNode location = info == null ? null : info.location(instruction.id());
                DebugNode assignment = info == null ? null : info.assignments().get(instruction.id());
                text.append(location == null ? "" : ", !dbg " + debug.location(location));
                text.append(assignment == null ? "" : ", !DIAssignID " + debug.reference(assignment))
                        .append('\n');
            }
        }
        text.append('}');
    }

    private void metadata() {
        text.append(values.usesNode ? ANY_NODE : "");
        StringJoiner list = new StringJoiner(", ", "!llvm.module.flags = !{", "}\n").setEmptyValue("");
        int node = FIRST_FLAG_NODE;
        for (Map.Entry<String, String> flag : module.flags().entrySet()) {
            String value = flag.getValue();
            boolean integer = value.matches("0|-?[1-9][0-9]{0,8}");
            list.add("!" + node);
            text.append('!')
                    .append(node++)
                    .append(" = !{i32 1, !")
                    .append(Names.stringLiteral(flag.getKey()))
                    .append(integer ? ", i32 " + value : ", !" + Names.stringLiteral(value))
                    .append("}\n");
        }
        text.append(list);
        StringJoiner libraries = new StringJoiner(", ", "!llvm.dependent-libraries = !{", "}\n").setEmptyValue("");
        for (String library : module.dependentLibraries()) {
            libraries.add("!" + node);
            text.append('!')
                    .append(node++)
                    .append(" = !{!")
                    .append(Names.stringLiteral(library))
                    .append("}\n");
        }
        text.append(libraries);
        StringJoiner units = new StringJoiner(", ", "!llvm.dbg.cu = !{", "}\n").setEmptyValue("");
        module.debug().units().forEach(unit -> units.add(debug.reference(unit)));
        debug.define(text.append(units));
    }
}
