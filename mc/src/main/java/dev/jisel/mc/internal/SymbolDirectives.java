package dev.jisel.mc.internal;

import dev.jisel.codegen.spi.CodeBuffer;
import dev.jisel.ir.GlobalValue.Visibility;
import dev.jisel.ir.InputError;
import dev.jisel.mc.internal.SymbolInfo.Binding;
import dev.jisel.mc.internal.SymbolInfo.Kind;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;

/** The directives that define and describe symbols, and those that only make remarks. */
final class SymbolDirectives {
    private SymbolDirectives() {}

    static boolean read(Assembler assembler, Reading directive) {
        switch (directive.word()) {
            case ".globl", ".global" ->
                describe(
                        assembler,
                        directive,
                        info -> info.binding() == Binding.WEAK ? info : info.with(Binding.GLOBAL));
            case ".weak" -> describe(assembler, directive, info -> info.with(Binding.WEAK));
            case ".local" -> {
                describe(assembler, directive, info -> info.with(Binding.LOCAL));
                directive.operands().forEach(name -> assembler.object.file.symbol(Line.name(name)).saidLocal = true);
            }
            case ".hidden" -> describe(assembler, directive, info -> info.with(Visibility.HIDDEN));
            case ".protected" -> describe(assembler, directive, info -> info.with(Visibility.PROTECTED));
            case ".type" -> {
                List<String> operands = Macro.arguments(directive.rest());
                Kind kind = kind(operands.size() == 2 ? operands.get(1) : "");
                assembler.symbols.describe(
                        Line.name(operands.get(0)), info -> info.kind() == Kind.THREAD_LOCAL ? info : info.with(kind));
            }
            case ".size" -> {
                List<String> operands = directive.operands(2, 2);
                ObjectSymbol symbol = assembler.object.file.symbol(Line.name(operands.get(0)));
                assembler.emit(
                        directive,
                        (each, out) -> symbol.size =
                                each.evaluate(operands.get(1), true).number());
            }
            case ".set", ".equ", ".equiv" -> {
                List<String> operands = directive.operands(2, 2);
                if (directive.word().equals(".equiv") && assembler.symbols.isDefined(Line.name(operands.get(0)))) {
                    throw new InputError("the symbol is defined already");
                }
                equate(assembler, directive, operands.get(0), operands.get(1));
            }
            case ".comm", ".lcomm" -> common(assembler, directive);
            case ".symver" -> {
                List<String> operands = directive.operands(2, 3);
                if (!operands.get(1).contains("@")
                        || (operands.size() == 3 && !operands.get(2).equals("remove"))) {
                    throw directive.wrongOperands();
                }
                assembler.symbols.version(directive.line);
            }
            case ".err", ".error" -> throw new InputError("the assembly asks for an error");
            // An undefined symbol needs no declaration, and a linker that finds no table of addresses assumes the
            // worst.
            case ".extern", ".addrsig", ".addrsig_sym", ".ident" -> {}
            default -> {
                // With a number, it would belong to a table of lines.
                return directive.word().equals(".file") && directive.rest().startsWith("\"");
            }
        }
        return true;
    }

    private static void describe(Assembler assembler, Reading directive, UnaryOperator<SymbolInfo> change) {
        directive.operands(1, Integer.MAX_VALUE).forEach(name -> assembler.symbols.describe(Line.name(name), change));
    }

    private static Kind kind(String text) {
        String word = Macro.unquoted(text).replaceFirst("^([@%#]|STT_)", "").toLowerCase(Locale.ROOT);
        for (Kind kind : Kind.values()) {
            if (word.equals(kind.word)
                    || word.equals(List.of("", "", "func", "tls", "gnu_ifunc").get(kind.ordinal()))) {
                return kind;
            }
        }
        throw new InputError("the type '" + text + "' is not supported");
    }

    static void equate(Assembler assembler, Reading directive, String name, String expression) {
        if (name.equals(".")) {
            DataDirectives.read(assembler, directive.with(".org " + expression));
            return;
        }
        Term constant;
        try {
            constant = directive.evaluate(expression, false);
        } catch (Reading.NotYet later) {
            assembler.postpone(
                    directive,
                    met -> follow(assembler, met, assembler.symbols.equate(Line.name(name), met), expression));
            return;
        }
        Definitions.Equation equation = assembler.symbols.equate(Line.name(name), directive);
        equation.value = constant;
        equation.constant = true;
    }

    /** The piece that keeps the value of a symbol up to date. */
    private static Reading.Postponed follow(
            Assembler assembler, Reading met, Definitions.Equation equation, String expression) {
        Reading.Action evaluation = (Reading each, CodeBuffer out) -> equation.value = each.evaluate(expression, false);
        return new Reading.Postponed(met, assembler.chunk(), assembler.layout(), evaluation) {
            @Override
            boolean update() {
                Term before = equation.value;
                super.update();
                return !equation.value.equals(before);
            }
        };
    }

    private static void common(Assembler assembler, Reading directive) {
        List<String> operands = directive.operands(2, 3);
        ObjectSymbol symbol = assembler.object.file.symbol(Line.name(operands.get(0)));
        long size = directive.number(operands.get(1), 0, DataDirectives.LARGEST);
        long alignment = operands.size() > 2 ? directive.number(operands.get(2), 1, DataDirectives.LARGEST) : 1;
        assembler.symbols.describe(symbol.name, info -> info.with(Kind.OBJECT));
        if (directive.word().equals(".lcomm") || symbol.saidLocal) {
            for (String text : List.of(
                    ".pushsection .bss",
                    ".balign " + alignment,
                    operands.get(0) + ":",
                    ".zero " + size,
                    ".popsection")) {
                assembler.read(directive.line.with(text));
            }
            symbol.size = size;
        } else if (assembler.symbols.isDefined(symbol.name) || Long.bitCount(alignment) != 1) {
            throw new InputError("it needs a new symbol, and an alignment that is a power of two");
        } else {
            assembler.object.common(symbol.name, size, alignment);
        }
    }
}
