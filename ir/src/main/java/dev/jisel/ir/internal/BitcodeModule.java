package dev.jisel.ir.internal;

import dev.jisel.ir.BasicBlock;
import dev.jisel.ir.Constant;
import dev.jisel.ir.Function;
import dev.jisel.ir.GlobalValue;
import dev.jisel.ir.InputError;
import dev.jisel.ir.PointerType;
import dev.jisel.ir.internal.Bitstream.Abbreviation;
import dev.jisel.ir.internal.Bitstream.Entry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** The tables at the top level of bitcode. Once the module is read, any number of threads read bodies with them. */
final class BitcodeModule {
    static final int ATTRIBUTE_LISTS = 9;
    static final int ATTRIBUTE_GROUPS = 10;
    static final int CONSTANTS = 11;
    static final int FUNCTION = 12;
    static final int VALUE_NAMES = 14;
    static final int METADATA = 15;
    static final int ATTACHMENTS = 16;
    static final int TYPES = 17;
    static final int USE_LISTS = 18;
    static final int SUMMARY = 20;
    static final int BUNDLE_TAGS = 21;
    static final int ATTACHMENT_KINDS = 22;
    static final int FULL_SUMMARY = 24;
    static final int SYNC_SCOPES = 26;

    final ModuleScope scope;
    final BitcodeTypes types;
    final BitcodeAttributes attributes;
    final BitcodeConstants constants;
    final BitcodeMetadata metadata;
    final PointerType stackPointer;
    /** In the order of their numbers. */
    final List<GlobalValue> globals = new ArrayList<>();

    final IdentityHashMap<Function, Entry> bodies = new IdentityHashMap<>();
    final List<String> bundleTags = new ArrayList<>();

    private final Map<Integer, List<Abbreviation>> abbreviations = new HashMap<>();
    private final Map<Long, String> attachmentKinds = new HashMap<>();
    /** The blocks of the functions that have an address taken, all of which are found before any body is read. */
    private final IdentityHashMap<Function, List<BasicBlock>> blocks = new IdentityHashMap<>();

    BitcodeModule(ModuleScope scope, Records top, int globalCount, String layout) {
        this.scope = scope;
        stackPointer = ModuleScope.pointer("A", layout);
        decode(top, Bitstream.BLOCK_INFO);
        types = new BitcodeTypes(decode(top, TYPES), scope.shapes());
        attributes = new BitcodeAttributes(
                decode(top, ATTRIBUTE_GROUPS), decode(top, ATTRIBUTE_LISTS), types, scope.warnings);
        Records tags = decode(top, BUNDLE_TAGS);
        for (int i = 0; i < tags.size(); i++) {
            bundleTags.add(tags.get(i).rest());
        }
        Records kinds = decode(top, ATTACHMENT_KINDS);
        for (int i = 0; i < kinds.size(); i++) {
            Fields in = kinds.get(i);
            attachmentKinds.put(in.next(), in.rest());
        }
        constants = new BitcodeConstants(this, null, globalCount, decode(top, CONSTANTS));
        metadata = new BitcodeMetadata(scope.bytes, decode(top, METADATA), constants, null);
    }

    Records decode(Entry entry, int kept) {
        return Bitstream.decode(scope.bytes, entry, abbreviations, kept);
    }

    /** The records of the block of a kind in another, which are none if it is missing. */
    Records decode(Records outer, int id) {
        Entry entry = outer.block(id);
        return entry == null ? new Records(outer.position) : decode(entry, Integer.MAX_VALUE);
    }

    GlobalValue global(long id, Fields user) {
        return globals.get(user.index(id, globals.size()));
    }

    /** The name of the kind of attachment that the next field gives. */
    String attachmentKind(Fields in) {
        String name = attachmentKinds.get(in.next());
        if (name == null) {
            throw in.damaged("a kind of metadata is not defined");
        }
        return name;
    }

    Constant blockAddress(Fields in) {
        in.next();
        if (!(global(in.next(), in) instanceof Function function)) {
            throw new InputError(in.position, "blockaddress needs a function");
        }
        List<BasicBlock> known = blocks.get(function);
        if (known == null) {
            known = bodies.containsKey(function) ? new BitcodeFunction(this, function).blocks : List.of();
            blocks.put(function, known);
        }
        long index = in.next();
        if (index <= 0 || index >= known.size()) {
            throw ModuleBuilder.noBlock(function, Long.toString(index), in.position);
        }
        String block = known.get((int) index).name();
        if (!function.addressTakenBlocks().contains(block)) {
            function.addressTakenBlocks().add(block);
        }
        return new Constant.BlockAddress(function, block);
    }
}
