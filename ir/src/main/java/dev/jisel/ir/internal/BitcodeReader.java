package dev.jisel.ir.internal;

import dev.jisel.ir.Constant;
import dev.jisel.ir.Function;
import dev.jisel.ir.GlobalAlias;
import dev.jisel.ir.GlobalValue;
import dev.jisel.ir.GlobalVariable;
import dev.jisel.ir.IRModule;
import dev.jisel.ir.IRModule.Directive;
import dev.jisel.ir.InputError;
import dev.jisel.ir.PointerType;
import dev.jisel.ir.Source;
import dev.jisel.ir.internal.Bitstream.Entry;
import dev.jisel.ir.internal.Declaration.Form;
import dev.jisel.ir.internal.debug.DebugNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads the top level of LLVM 22's bitcode into the model that its text would give. */
public final class BitcodeReader {
    private static final int MAGIC = 0xDEC0_4342;
    private static final int MODULE_BLOCK = 8;
    private static final int STRING_TABLE_BLOCK = 23;
    /** Summaries for link-time optimization, and the order of uses, say nothing about the code. */
    private static final long KNOWN_BLOCKS = 1L << Bitstream.BLOCK_INFO
            | 1L << BitcodeModule.ATTRIBUTE_LISTS
            | 1L << BitcodeModule.ATTRIBUTE_GROUPS
            | 1L << BitcodeModule.CONSTANTS
            | 1L << BitcodeModule.FUNCTION
            | 1L << BitcodeModule.VALUE_NAMES
            | 1L << BitcodeModule.METADATA
            | 1L << BitcodeModule.TYPES
            | 1L << BitcodeModule.USE_LISTS
            | 1L << BitcodeModule.SUMMARY
            | 1L << BitcodeModule.BUNDLE_TAGS
            | 1L << BitcodeModule.ATTACHMENT_KINDS
            | 1L << BitcodeModule.FULL_SUMMARY
            | 1L << BitcodeModule.SYNC_SCOPES;

    private static final int VERSION = 1;
    private static final int TRIPLE = 2;
    private static final int DATA_LAYOUT = 3;
    private static final int ASSEMBLY = 4;
    private static final int SECTION = 5;
    private static final int COLLECTOR = 11;
    private static final int COMDAT = 12;
    private static final int NAMES_OFFSET = 13;
    private static final int SOURCE_FILE = 16;
    private static final int HASH = 17;

    private final byte[] bytes;
    private final ModuleScope scope;
    private final ModuleBuilder builder;
    private final BitcodeDeclarations declarations;
    private final List<String> libraries = new ArrayList<>();
    private final List<DebugNode> units = new ArrayList<>();
    private int debugInfoPosition = InputError.NO_POSITION;

    public BitcodeReader(Source source) {
        bytes = source.bytes();
        scope = new ModuleScope(bytes);
        builder = new ModuleBuilder(source, scope);
        declarations = new BitcodeDeclarations(builder);
    }

    /** The name of the global whose record or body holds an offset, for a message. */
    public @Nullable String owner(int position) {
        for (Declaration global : declarations.all) {
            if (position == global.position || (position >= global.bodyAt && position < global.bodyEnd)) {
                return global.name.toString();
            }
        }
        return null;
    }

    public IRModule read() {
        Records top = open();
        top.allowBlocks(KNOWN_BLOCKS);
        List<Fields> globalRecords = new ArrayList<>();
        for (int i = 0; i < top.size(); i++) {
            readRecord(top.get(i), globalRecords);
        }
        builder.applyLayout();
        Directive layout = builder.dataLayout;
        BitcodeModule module = new BitcodeModule(scope, top, globalRecords.size(), layout == null ? "" : layout.text());
        declarations.read(module, globalRecords, top);
        module.constants.makeAll();
        for (int i = 0; i < globalRecords.size(); i++) {
            readConstant(module, declarations.all.get(i), module.globals.get(i), globalRecords.get(i));
        }
        builder.checkAliases();
        debugInfoPosition = module.metadata.debugInfoPosition;
        readMetadata(module);
        for (GlobalValue global : module.globals) {
            if (global instanceof Function function && module.bodies.containsKey(function)) {
                skim(module, function);
            }
        }
        return builder.finish(debugInfoPosition, List.copyOf(libraries), units);
    }

    /** Finds the module and its table of names, and decodes the module's own records. */
    private Records open() {
        Bitstream file = new Bitstream(bytes, 0, bytes.length);
        if ((int) file.fixed(32)
                != MAGIC) { // A wrapper has a version, and then the offset and the size of the bitcode.
            file.fixed(32);
            long start = file.fixed(32);
            long end = Math.min(start + file.fixed(32), bytes.length);
            file = new Bitstream(bytes, (int) Math.min(start, end), (int) end);
            if ((int) file.fixed(32) != MAGIC) {
                throw Bitstream.damaged(0, "the wrapper holds no bitcode");
            }
        }
        Records top = null;
        boolean named = false;
        for (Entry entry : file.topLevel()) {
            if (entry.id() == MODULE_BLOCK) {
                if (top != null) {
                    throw new InputError("bitcode with several modules, as from -fsplit-lto-unit, is not supported");
                }
                top = Bitstream.decode(bytes, entry, Map.of(), Integer.MAX_VALUE);
            } else if (entry.id() == STRING_TABLE_BLOCK) {
                Records table = Bitstream.decode(bytes, entry, Map.of(), 1);
                named = table.size() > 0;
                if (named) {
                    declarations.setNames(bytes, table.get(0));
                }
            }
        }
        if (top == null || !named) {
            throw Bitstream.damaged(bytes.length, "it is cut short");
        }
        return top;
    }

    private void readRecord(Fields in, List<Fields> globals) {
        switch (in.code) {
            case VERSION -> {
                if (in.next() != 2) {
                    throw in.unknown("version");
                }
            }
            case TRIPLE -> builder.triple = new Directive(in.rest(), in.position);
            case DATA_LAYOUT -> builder.dataLayout = new Directive(in.rest(), in.position);
            case ASSEMBLY -> {
                String text = in.rest();
                for (String line : text.substring(0, text.length() - (text.endsWith("\n") ? 1 : 0))
                        .split("\n", -1)) {
                    builder.assembly.add(new Directive(line, in.position));
                }
            }
            case SECTION -> declarations.sections.add(in.rest());
            case COMDAT -> declarations.comdat(in);
            case SOURCE_FILE -> builder.sourceFileName = in.rest();
            case COLLECTOR -> declarations.collectors.add(in.rest());
            case NAMES_OFFSET, HASH -> {}
            default -> globals.add(in);
        }
    }

    private static void readConstant(BitcodeModule module, Declaration declaration, GlobalValue global, Fields in) {
        int id = declaration.constantAt;
        if (id < 0) {
            return;
        }
        if (global instanceof GlobalVariable variable) {
            variable.setInitializer(module.constants.constant(id, variable.valueType(), in));
            GlobalRules.checkInitializer(declaration, variable);
        } else if (global instanceof GlobalAlias alias) {
            Constant target = module.constants.constant(id, in);
            if (declaration.form == Form.ALIAS || !(target.type() instanceof PointerType)) {
                TypeRules.requireType(target.type(), alias.type(), in.position);
            }
            alias.setTarget(target);
        } else {
            ((Function) global).setPersonality(module.constants.constant(id, in));
        }
    }

    private void readMetadata(BitcodeModule module) {
        Records records = module.metadata.records;
        String name = "";
        for (int i = 0; i < records.size(); i++) {
            switch (records.code(i)) {
                case BitcodeMetadata.NAME -> name = records.get(i).rest();
                case BitcodeMetadata.NAMED_NODE -> readNamed(module.metadata, name, records.get(i));
                case BitcodeMetadata.GLOBAL_ATTACHMENT -> {
                    Fields in = records.get(i);
                    attach(module, module.global(in.next(), in), in);
                }
                default -> {}
            }
        }
    }

    private void readNamed(BitcodeMetadata metadata, String name, Fields list) {
        if (list.left() > 0) {
            SupportTable.require(Subject.NAMED_METADATA, name, "", list.position);
        }
        while (list.left() > 0 && name.equals("llvm.dbg.cu")) {
            units.add(metadata.debugNode(list.next(), list));
        }
        boolean flags = name.equals("llvm.module.flags");
        while (list.left() > 0 && (flags || name.equals("llvm.dependent-libraries"))) {
            Fields tuple = metadata.requireTuple(list.next(), list);
            if (flags) {
                readFlag(metadata, tuple);
            } else {
                libraries.add(string(metadata, tuple));
            }
        }
    }

    private static String string(BitcodeMetadata metadata, Fields tuple) {
        String string = metadata.stringIn(tuple, tuple.next());
        if (string == null) {
            throw tuple.damaged("a name in the metadata is no string");
        }
        return string;
    }

    private void readFlag(BitcodeMetadata metadata, Fields flag) {
        if (!(metadata.constantIn(flag, flag.next()) instanceof Constant.Int behaviour)) {
            throw flag.damaged("a module flag has no behaviour");
        }
        if (behaviour.value() != MetadataParser.REQUIREMENT) {
            String key = string(metadata, flag);
            long element = flag.next();
            String value = metadata.constantIn(flag, element) instanceof Constant.Int number
                    ? Long.toString(number.type().bits() == 1 ? -number.value() : number.value())
                    : metadata.stringIn(flag, element);
            scope.addFlag(key, value, flag.position);
        }
    }

    /** Reads pairs of a kind and a node. A body has nodes of its own, which are decoded only if one is needed. */
    private void attach(BitcodeModule module, GlobalValue global, Fields in) {
        while (in.left() > 0) {
            String kind = module.attachmentKind(in);
            long node = in.next();
            SupportTable.require(Subject.ATTACHMENT, kind, "", global.header().position());
            if (kind.equals("dbg")) {
                debugInfoPosition = debugInfoPosition < 0 ? in.position : debugInfoPosition;
                if (global instanceof GlobalVariable variable) {
                    builder.describe(variable, module.metadata.debugNode(node, in));
                }
            } else if (kind.equals("associated") || kind.equals("func_sanitize")) {
                BitcodeMetadata metadata = global instanceof Function function && module.bodies.containsKey(function)
                        ? new BitcodeFunction(module, function).metadata()
                        : module.metadata;
                Fields tuple = metadata.requireTuple(node, in);
                if (kind.equals("associated")) {
                    global.setAssociated(
                            metadata.constantIn(tuple, tuple.next()) instanceof GlobalValue other ? other : null);
                } else if (global instanceof Function function) {
                    function.setSanitizerWords(List.of(word(metadata, tuple), word(metadata, tuple)));
                }
            }
        }
    }

    private static int word(BitcodeMetadata metadata, Fields tuple) {
        if (metadata.constantIn(tuple, tuple.next()) instanceof Constant.Int number
                && number.type().bits() == Integer.SIZE) {
            return (int) number.value();
        }
        throw new InputError(tuple.position, "expected a tuple of two i32 constants");
    }

    /** Takes from a body what the module must know before any is read: block addresses, and the function's attachments. */
    private void skim(BitcodeModule module, Function function) {
        Records body = module.decode(Objects.requireNonNull(module.bodies.get(function)), 0);
        BitcodeConstants.takeAddresses(module, module.decode(body, BitcodeModule.CONSTANTS));
        Entry attachments = body.block(BitcodeModule.ATTACHMENTS);
        Records first = attachments == null ? body : module.decode(attachments, 1);
        if (first.size() > 0 && first.get(0).left() % 2 == 0) { // Those of an instruction start with its number.
            attach(module, function, first.get(0));
        }
    }
}
