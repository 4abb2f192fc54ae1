package dev.jisel.ir.internal;

import dev.jisel.ir.Argument;
import dev.jisel.ir.BasicBlock;
import dev.jisel.ir.Constant;
import dev.jisel.ir.Function;
import dev.jisel.ir.FunctionBody;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.Instruction.Kind;
import dev.jisel.ir.PointerType;
import dev.jisel.ir.SpecialType;
import dev.jisel.ir.Type;
import dev.jisel.ir.Value;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One body in bitcode: its blocks, and its values by their numbers. The arguments follow the constants of the module;
 * then come the body's constants, and the results of its instructions.
 */
final class BitcodeFunction {
    /** Reads and verifies a body. Each run has its own state, so runs may be concurrent. */
    record Reader(BitcodeModule module, Function function) implements Supplier<FunctionBody> {
        @Override
        public FunctionBody get() {
            return new BitcodeFunction(module, function).read();
        }
    }

    private static final long KNOWN_BLOCKS = 1L << BitcodeModule.CONSTANTS
            | 1L << BitcodeModule.VALUE_NAMES
            | 1L << BitcodeModule.METADATA
            | 1L << BitcodeModule.ATTACHMENTS
            | 1L << BitcodeModule.USE_LISTS;
    private static final int BLOCK_NAME = 2;

    final BitcodeModule module;
    final Function function;
    final BitcodeConstants constants;
    /** Empty until the body is read, but with the names that text would give them. */
    final List<BasicBlock> blocks = new ArrayList<>();

    private final Records records;
    private final List<Argument> arguments = new ArrayList<>();
    private final List<Instruction> results = new ArrayList<>();
    /** The instructions that use a later result. Until the end, an argument with a negative id stands in for it. */
    private final List<Instruction> incomplete = new ArrayList<>();

    private boolean looksAhead;
    private @Nullable BitcodeMetadata metadata;
    private @Nullable BitcodeDebugRecords debug;

    BitcodeFunction(BitcodeModule module, Function function) {
        this.module = module;
        this.function = function;
        records = module.decode(Objects.requireNonNull(module.bodies.get(function)), Integer.MAX_VALUE);
        records.allowBlocks(KNOWN_BLOCKS);
        for (Type type : function.functionType().parameters()) {
            arguments.add(new Argument(arguments.size(), type));
        }
        constants = new BitcodeConstants(
                module,
                module.constants,
                module.constants.end + arguments.size(),
                module.decode(records, BitcodeModule.CONSTANTS));
        createBlocks();
    }

    BitcodeMetadata metadata() {
        if (metadata == null) {
            metadata = new BitcodeMetadata(
                    module.scope.bytes, module.decode(records, BitcodeModule.METADATA), constants, module.metadata);
        }
        return metadata;
    }

    /** Arguments, blocks and results that have no names are numbered together, in their order. */
    private void createBlocks() {
        BitSet named = new BitSet();
        Map<Integer, String> labels = new HashMap<>();
        Set<String> taken = new HashSet<>();
        Records names = module.decode(records, BitcodeModule.VALUE_NAMES);
        for (int i = 0; i < names.size(); i++) {
            Fields in = names.get(i);
            if (in.code == BLOCK_NAME) {
                int index = in.below(records.size());
                String label = Name.of(in.rest()).blockName();
                if (labels.put(index, label) != null || !taken.add(label) || label.indexOf(0) >= 0) {
                    throw in.damaged("a block has a bad name");
                }
            } else {
                named.set(in.index(
                        in.next() - module.constants.end, constants.end - module.constants.end + records.size()));
            }
        }
        int number = arguments.size() - named.get(0, arguments.size()).cardinality();
        int value = constants.end - module.constants.end;
        boolean open = false;
        for (int i = 0; i < records.size(); i++) {
            int code = records.code(i);
            if (!BitcodeInstructions.isInstruction(code)) {
                continue;
            }
            if (!open) {
                String label = labels.isEmpty() ? null : labels.get(blocks.size());
                BasicBlock block = new BasicBlock(label == null ? Integer.toString(number++) : label);
                block.setIndex(blocks.size());
                blocks.add(block);
            }
            if (BitcodeInstructions.hasResult(records, i, module.types) && !named.get(value++)) {
                number++;
            }
            open = !BitcodeInstructions.isTerminator(code);
        }
        if (open || blocks.isEmpty()) {
            throw Bitstream.damaged(records.position, "a block does not end with a terminator");
        }
    }

    private FunctionBody read() {
        TypeShapes shapes = module.scope.shapes();
        int position = function.header().position();
        if (function.functionType().result() != SpecialType.VOID) {
            shapes.requireValue(function.functionType().result(), position);
        }
        for (Argument argument : arguments) {
            shapes.requireValue(argument.type(), position);
        }
        Map<Integer, Long> profiles = readAttachments();
        BitcodeInstructions reader = new BitcodeInstructions(this);
        int id = arguments.size();
        int number = 0;
        int block = 0;
        for (int i = 0; i < records.size(); i++) {
            if (!BitcodeInstructions.isInstruction(records.code(i))) {
                reader.note(records, i);
                if (debug != null && number > 0) {
                    debug.note(records.get(i), id - 1);
                }
                continue;
            }
            Instruction instruction = reader.read(records.get(i), id, profiles.isEmpty() ? null : profiles.get(number));
            number++;
            if (instruction.type() != SpecialType.VOID) {
                results.add(instruction);
            }
            if (looksAhead) {
                incomplete.add(instruction);
                looksAhead = false;
            }
            if (!InstructionRules.isDebugInfo(instruction)) {
                blocks.get(block).instructions().add(instruction);
                block += instruction.kind().isTerminator() ? 1 : 0;
                id++;
            }
        }
        resolve();
        if (debug != null) {
            debug.finish();
        }
        FunctionBody body = new FunctionBody(
                function, arguments, blocks, id, module.scope.warnings, debug == null ? null : debug.debug);
        new FlowVerifier(body).verify();
        return body;
    }

    /** Checks the attachments, takes those that are debug info, and returns the {@code !prof} node of each that has one. */
    private Map<Integer, Long> readAttachments() {
        Map<Integer, Long> profiles = new HashMap<>();
        Set<String> checked = new HashSet<>();
        Records attachments = module.decode(records, BitcodeModule.ATTACHMENTS);
        for (int i = 0; i < attachments.size(); i++) {
            Fields in = attachments.get(i);
            int instruction = in.left() % 2 == 0 ? -1 : in.below(records.size());
            while (in.left() > 0) {
                String kind = module.attachmentKind(in);
                long node = in.next();
                if (instruction < 0) {
                    if (kind.equals("dbg") && module.scope.hasDebugInfo()) {
                        debug = new BitcodeDebugRecords(this, metadata().debugNode(node, in));
                    }
                    continue;
                }
                if (checked.add(kind)) {
                    SupportTable.checkAttachment(kind, module.scope.warnings, in.position);
                }
                if (kind.equals("prof")) {
                    profiles.put(instruction, node);
                } else if (debug != null && kind.equals("DIAssignID")) {
                    debug.debug
                            .assignments()
                            .put(arguments.size() + instruction, metadata().debugNode(node, in));
                }
            }
        }
        return profiles;
    }

    private void resolve() {
        for (Instruction user : incomplete) {
            for (int i = 0; i < user.operandCount(); i++) {
                if (user.operand(i) instanceof Argument standIn && standIn.id() < 0) {
                    if (~standIn.id() >= results.size()) {
                        throw Bitstream.damaged(user.position(), "a value is not defined");
                    }
                    Instruction result = results.get(~standIn.id());
                    TypeRules.requireType(result.type(), standIn.type(), user.position());
                    user.setOperand(i, result);
                }
            }
        }
    }

    BasicBlock block(Fields in) {
        return blocks.get(in.below(blocks.size()));
    }

    /** The number of the next result. */
    int nextNumber() {
        return constants.end + results.size();
    }

    /** The number of the value that the next field gives by its distance, in 32 bits, before the next result. */
    int relative(Fields in) {
        return nextNumber() - (int) in.next();
    }

    /** The next operand, which is followed by its type only if it is a later result. */
    Value typed(Fields in) {
        int number = relative(in);
        return number >= nextNumber() ? numbered(number, module.types.value(in), in) : earlier(number, in);
    }

    /** The next operand, whose type is known. */
    Value value(Type type, Fields in) {
        return numbered(relative(in), type, in);
    }

    Value pointer(Kind kind, Value value, Fields in) {
        TypeRules.require(value.type() instanceof PointerType, kind, "a pointer", value.type(), in.position);
        return value;
    }

    Value numbered(int number, Type type, Fields in) {
        if (number >= nextNumber()) {
            looksAhead = true;
            return new Argument(~(number - constants.end), type);
        }
        Value value = earlier(number, in);
        TypeRules.requireType(value.type(), type, in.position);
        return value;
    }

    /** As {@link #typed}, but it may be an intrinsic or inline assembly. */
    Value callee(Fields in) {
        int number = relative(in);
        if (number >= nextNumber()) {
            return numbered(number, module.types.value(in), in);
        }
        return isLocal(number) ? earlier(number, in) : constants.value(number, in);
    }

    /** The value with a number, once the whole body is read. */
    Value defined(int number, Fields in) {
        return earlier(in.index(number, nextNumber()), in);
    }

    private boolean isLocal(int number) {
        return number >= constants.end || (number >= module.constants.end && number < constants.first);
    }

    private Value earlier(int number, Fields in) {
        if (isLocal(number)) {
            return number >= constants.end
                    ? results.get(number - constants.end)
                    : arguments.get(number - module.constants.end);
        }
        Constant constant = constants.constant(number, in);
        module.scope.shapes().requireValue(constant.type(), in.position);
        return constant;
    }
}
