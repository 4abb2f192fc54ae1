package dev.jisel.dwarf.internal;

import dev.jisel.codegen.spi.Encoder;
import dev.jisel.dwarf.internal.function.Locator;
import dev.jisel.ir.GlobalValue;
import dev.jisel.ir.GlobalVariable;
import dev.jisel.ir.IRModule;
import dev.jisel.ir.internal.debug.DebugField;
import dev.jisel.ir.internal.debug.DebugNode;
import dev.jisel.ir.internal.debug.Operations;
import dev.jisel.mc.internal.Relocatable;
import dev.jisel.mir.Symbol;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Says where the variables with static storage are. An optimizer may have cut one up, or left only its value. */
final class GlobalEntries {
    /** The expression starts from the address of a variable of the IR, or else from nothing. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Piece(@Nullable GlobalVariable storage, long[] operations, long offset, long bits) {}

    private final Map<DebugNode, List<Piece>> pieces = new HashMap<>();
    private final Set<DebugNode> attached = new HashSet<>();
    private final int addressBytes;
    private final Encoder.@Nullable ThreadOffset threadOffset;

    GlobalEntries(IRModule module, int addressBytes, Encoder.@Nullable ThreadOffset threadOffset) {
        this.addressBytes = addressBytes;
        this.threadOffset = threadOffset;
        for (GlobalVariable storage : module.variables()) {
            for (DebugNode use : module.debug().globals().getOrDefault(storage, List.of())) {
                attached.add(use);
                if (!storage.isDeclaration()) {
                    add(use, storage);
                }
            }
        }
    }

    private void add(DebugNode use, @Nullable GlobalVariable storage) {
        DebugNode variable = use.node(DebugField.VARIABLE);
        long[] all = Objects.requireNonNullElse(use.node(DebugField.EXPRESSION), DebugNode.NO_OPERATIONS)
                .operations();
        int fragment = Operations.find(all, Operations.FRAGMENT);
        if (variable != null) {
            pieces.computeIfAbsent(variable, key -> new ArrayList<>(1))
                    .add(
                            fragment < 0
                                    ? new Piece(storage, all, 0, 0)
                                    : new Piece(
                                            storage,
                                            Arrays.copyOf(all, fragment),
                                            all[fragment + 1],
                                            all[fragment + 2]));
        }
    }

    void addAll(Unit unit) {
        Set<DebugNode> variables = new LinkedHashSet<>();
        for (DebugNode use : unit.node.nodes(DebugField.GLOBALS)) {
            if (attached.add(use)) {
                add(use, null);
            }
            DebugNode variable = use.node(DebugField.VARIABLE);
            if (variable != null) {
                variables.add(variable);
            }
        }
        for (DebugNode variable : variables) {
            locate(unit.die(variable), pieces.getOrDefault(variable, new ArrayList<>()));
        }
    }

    private void locate(Die die, List<Piece> parts) {
        parts.sort((one, other) -> Long.compare(one.offset(), other.offset()));
        Data location = new Data();
        long done = 0;
        for (Piece piece : parts) {
            Data own = piece.offset < done ? null : expression(piece);
            if (own != null) {
                Locator.endPiece(piece.offset - done, location.bytes);
                location.put(own);
                Locator.endPiece(piece.bits, location.bytes);
                done = piece.bits == 0 ? Long.MAX_VALUE : piece.offset + piece.bits;
            }
        }
        die.add(Attribute.LOCATION, Die.Form.EXPRESSION, location.size() == 0 ? null : location);
    }

    private @Nullable Data expression(Piece piece) {
        Data out = new Data();
        GlobalVariable storage = piece.storage;
        if (storage != null && storage.header().threadLocal() == GlobalValue.ThreadLocalModel.NONE) {
            out.bytes.put(Operations.ADDR);
            out.put(Relocatable.address(Symbol.of(storage).name()), addressBytes);
        } else if (storage != null && threadOffset != null) {
            out.bytes.put(addressBytes == 8 ? Operations.CONST8U : Operations.CONST4U);
            out.putThreadOffset(threadOffset, Symbol.of(storage).name(), addressBytes);
            out.bytes.put(Operations.FORM_TLS_ADDRESS);
        } else if (storage != null || piece.operations.length == 0) {
            return null;
        }
        long[] operations = piece.operations;
        for (int i = 0; i < operations.length; i += Operations.length(operations[i])) {
            int operation = (int) operations[i];
            if (Operations.length(operation) > Math.min(2, operations.length - i) || operation > 0xFF) {
                return null;
            }
            out.bytes.put(operation);
            if (operation == Operations.CONSTS) {
                out.bytes.putSigned(operations[i + 1]);
            } else if (Operations.length(operation) == 2) {
                out.bytes.putUnsigned(operations[i + 1]);
            }
        }
        return out;
    }
}
