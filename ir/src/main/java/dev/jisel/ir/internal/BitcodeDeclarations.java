package dev.jisel.ir.internal;

import dev.jisel.ir.Attributes;
import dev.jisel.ir.CallAttributes;
import dev.jisel.ir.Function;
import dev.jisel.ir.FunctionType;
import dev.jisel.ir.GlobalValue;
import dev.jisel.ir.GlobalValue.Linkage;
import dev.jisel.ir.GlobalValue.ThreadLocalModel;
import dev.jisel.ir.GlobalValue.Visibility;
import dev.jisel.ir.InputError;
import dev.jisel.ir.internal.Bitstream.Entry;
import dev.jisel.ir.internal.Declaration.Form;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the records of variables, functions, aliases and comdats in bitcode, and creates the globals. */
final class BitcodeDeclarations {
    private static final int VARIABLE = 7;
    private static final int FUNCTION = 8;
    private static final int ALIAS = 14;
    private static final int IFUNC = 18;

    private static final List<String> COMDAT_KINDS =
            List.of("any", "exactmatch", "largest", "nodeduplicate", "samesize");
    private static final List<String> CODE_MODELS = List.of("tiny", "small", "kernel", "medium", "large");
    private static final List<String> DLL_CLASSES = List.of("dllimport", "dllexport");
    /** By their bits. */
    private static final List<String> SANITIZER_PROPERTIES =
            List.of("no_sanitize_address", "no_sanitize_hwaddress", "sanitize_memtag", "sanitize_address_dyninit");

    /** In the order of their numbers. */
    final List<Declaration> all = new ArrayList<>();

    final List<String> sections = new ArrayList<>();
    final List<String> collectors = new ArrayList<>();

    private final ModuleBuilder builder;
    private final List<Name> comdats = new ArrayList<>();
    private String names = "";
    /** How many more bytes of names may be taken from the table. Names may overlap there, and memory must stay linear. */
    private long budget;

    BitcodeDeclarations(ModuleBuilder builder) {
        this.builder = builder;
    }

    void setNames(byte[] bytes, Fields table) {
        int start = table.below(bytes.length + 1);
        names = new String(bytes, start, table.below(bytes.length - start + 1), StandardCharsets.ISO_8859_1);
        budget = 4L * bytes.length;
    }

    private Name name(Fields in) {
        int start = in.below(names.length() + 1);
        String name = names.substring(start, start + in.below(names.length() - start + 1));
        budget -= name.length();
        if (budget < 0) {
            throw in.damaged("its names overlap");
        }
        if (name.indexOf(0) >= 0) {
            throw new InputError(in.position, "a name cannot contain a zero byte");
        }
        return Name.of(name);
    }

    void comdat(Fields in) {
        Name name = name(in);
        String kind = COMDAT_KINDS.get(in.index(in.next() - 1, COMDAT_KINDS.size()));
        if (!kind.equals("any") && !kind.equals("nodeduplicate")) {
            throw in.unsupported("the comdat kind '" + kind + "'");
        }
        builder.addComdat(name, kind.equals("any"), in.position);
        comdats.add(name);
    }

    /**
     * Creates the globals. Text has the functions after the aliases, and bitcode before them. The globals take their
     * positions and, if they have no names, their numbers in the order of text, so that both give the same module.
     */
    void read(BitcodeModule module, List<Fields> records, Records top) {
        Declaration[] declarations = new Declaration[records.size()];
        int placed = 0;
        int unnamed = 0;
        for (boolean functions : new boolean[] {false, true}) {
            for (int i = 0; i < declarations.length; i++) {
                Fields in = records.get(i);
                if (in.code != VARIABLE && in.code != FUNCTION && in.code != ALIAS && in.code != IFUNC) {
                    throw in.unknown("record " + in.code);
                }
                if ((in.code == FUNCTION) == functions) {
                    Name name = name(in);
                    declarations[i] = new Declaration(records.get(placed++).position);
                    declarations[i].name = name.isEmpty() ? Name.numbered(unnamed++) : name;
                }
            }
        }
        Collections.addAll(all, declarations);
        ArrayDeque<Entry> bodies = new ArrayDeque<>();
        for (Entry entry : top.blocks) {
            if (entry.id() == BitcodeModule.FUNCTION) {
                bodies.add(entry);
            }
        }
        for (int i = 0; i < declarations.length; i++) {
            module.globals.add(create(module, declarations[i], records.get(i), bodies));
            records.get(i).finish();
        }
        if (!bodies.isEmpty()) {
            throw Bitstream.damaged(bodies.getFirst().start(), "a body has no function");
        }
    }

    private GlobalValue create(BitcodeModule module, Declaration global, Fields in, ArrayDeque<Entry> bodies) {
        return switch (in.code) {
            case VARIABLE -> variable(module, global, in);
            case FUNCTION -> function(module, global, in, bodies);
            default -> alias(module, global, in);
        };
    }

    private GlobalValue variable(BitcodeModule module, Declaration global, Fields in) {
        global.valueType = module.types.any(in);
        long kind = in.next();
        global.form = (kind & 1) == 0 ? Form.GLOBAL : Form.CONSTANT;
        global.pointer = in.pointer(kind >>> 2);
        global.constantAt = in.below(Integer.MAX_VALUE) - 1;
        global.linkage = linkage(in);
        global.alignment = in.alignment(in.next());
        global.section = oneOf(sections, in);
        global.visibility = oneOf(Visibility.values(), in);
        global.threadLocal = oneOf(ThreadLocalModel.values(), in);
        global.unnamedAddress = in.optional() == 1;
        in.optional(); // Whether it is externally initialized matters only to an optimizer.
        property(global, oneOf(DLL_CLASSES, in), true);
        global.comdat = oneOf(comdats, in);
        Attributes own = module.attributes.of(in, in.optional(), "", 0).function();
        global.dsoLocal = in.optional() != 0;
        partition(global, in);
        int sanitizers = in.index(in.optional(), 1 << SANITIZER_PROPERTIES.size());
        for (int i = 0; i < SANITIZER_PROPERTIES.size(); i++) {
            property(global, SANITIZER_PROPERTIES.get(i), (sanitizers >> i & 1) != 0);
        }
        String model = oneOf(CODE_MODELS, in);
        if (model != null) {
            SupportTable.require(Subject.PROPERTY, "code_model", model, global.position);
        }
        global.codeModel = model;
        return builder.create(global, own);
    }

    private GlobalValue function(BitcodeModule module, Declaration global, Fields in, ArrayDeque<Entry> bodies) {
        FunctionType type = module.types.function(in);
        global.valueType = type;
        global.convention = AttributeRules.convention(in.below(AttributeRules.LARGEST_CONVENTION + 1), global.position);
        Entry body = null;
        if (!in.flag()) {
            body = bodies.poll();
            if (body == null) {
                throw in.damaged("a function has no body");
            }
            global.bodyAt = body.start();
            global.bodyEnd = body.end();
        }
        global.linkage = linkage(in);
        CallAttributes attributes = module.attributes.of(
                in, in.next(), global.convention, type.parameters().size());
        global.result = attributes.result();
        global.parameters.addAll(attributes.parameters());
        global.alignment = in.alignment(in.next());
        global.section = oneOf(sections, in);
        global.visibility = oneOf(Visibility.values(), in);
        global.collector = oneOf(collectors, in);
        if (global.collector != null) {
            SupportTable.require(Subject.PROPERTY, "gc", global.collector, global.position);
        }
        global.unnamedAddress = in.next() == 1;
        property(global, "prologue", in.next() != 0);
        property(global, oneOf(DLL_CLASSES, in), true);
        global.comdat = oneOf(comdats, in);
        property(global, "prefix", in.next() != 0);
        global.constantAt = in.below(Integer.MAX_VALUE) - 1;
        global.dsoLocal = in.flag();
        global.pointer = in.pointer(in.next());
        partition(global, in);
        Function function = (Function) builder.create(global, attributes.function());
        if (body != null) {
            module.bodies.put(function, body);
            function.setBodyReader(new BitcodeFunction.Reader(module, function), body.end() - body.start());
        }
        return function;
    }

    private GlobalValue alias(BitcodeModule module, Declaration global, Fields in) {
        global.form = in.code == ALIAS ? Form.ALIAS : Form.IFUNC;
        global.valueType = module.types.any(in);
        global.pointer = in.pointer(in.next());
        global.constantAt = in.below(Integer.MAX_VALUE);
        global.linkage = linkage(in);
        global.visibility = oneOf(Visibility.values(), in);
        if (in.code == ALIAS) {
            property(global, oneOf(DLL_CLASSES, in), true);
            global.threadLocal = oneOf(ThreadLocalModel.values(), in);
            global.unnamedAddress = in.next() == 1;
        }
        global.dsoLocal = in.flag();
        partition(global, in);
        return builder.create(global, Attributes.NONE);
    }

    private static Linkage linkage(Fields in) {
        return switch (in.below(Integer.MAX_VALUE)) {
            case 0 -> Linkage.EXTERNAL;
            case 2 -> Linkage.APPENDING;
            case 3 -> Linkage.INTERNAL;
            case 7 -> Linkage.EXTERN_WEAK;
            case 8 -> Linkage.COMMON;
            case 9 -> Linkage.PRIVATE;
            case 12 -> Linkage.AVAILABLE_EXTERNALLY;
            case 16 -> Linkage.WEAK;
            case 17 -> Linkage.WEAK_ODR;
            case 18 -> Linkage.LINKONCE;
            case 19 -> Linkage.LINKONCE_ODR;
            default -> throw in.unknown("linkage");
        };
    }

    /** The choice that the next field gives, counted from 1; null for 0. */
    private static <T> @Nullable T oneOf(List<T> choices, Fields in) {
        int number = in.index(in.optional(), choices.size() + 1);
        return number == 0 ? null : choices.get(number - 1);
    }

    private static <E extends Enum<E>> E oneOf(E[] constants, Fields in) {
        return constants[in.index(in.optional(), constants.length)];
    }

    private static void partition(Declaration global, Fields in) {
        in.optional();
        property(global, "partition", in.optional() != 0);
    }

    private static void property(Declaration global, @Nullable String name, boolean present) {
        if (name != null && present) {
            SupportTable.require(Subject.PROPERTY, name, "", global.position);
        }
    }
}
