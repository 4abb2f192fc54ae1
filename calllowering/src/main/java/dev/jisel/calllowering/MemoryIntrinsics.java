package dev.jisel.calllowering;

import dev.jisel.ir.Attributes;
import dev.jisel.ir.Condition;
import dev.jisel.mir.CodeBuilder;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MemoryAccess;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.Operation;
import dev.jisel.mir.VReg;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Copies, fills and compares memory: by loads and stores where a few will do, else by a call to the C library. */
public final class MemoryIntrinsics {
    private static final int MOST_INLINE_ACCESSES = 8;
    private static final int MOST_COMPARED_WORDS = 4;

    final List<LLT> chunks;
    final boolean unaligned;
    private final LibcallLowering libcalls;

    /** An address and its known alignment. */
    public record Pointer(VReg address, int alignment) {}

    private record Piece(LLT type, long offset) {}

    /** The chunks are the types to access memory with, widest first and down to {@code s8}. */
    MemoryIntrinsics(List<LLT> chunks, boolean unaligned, LibcallLowering libcalls) {
        this.chunks = chunks;
        this.unaligned = unaligned;
        this.libcalls = libcalls;
    }

    /**
     * Copies memory, as {@code memmove} does if {@code mayOverlap}. With {@code inline}, a constant size never calls.
     */
    public void copy(
            CodeBuilder builder,
            Pointer to,
            Pointer from,
            VReg size,
            boolean mayOverlap,
            boolean isVolatile,
            boolean inline) {
        List<Piece> pieces = pieces(builder, size, Math.min(to.alignment, from.alignment), isVolatile, inline);
        if (pieces == null) {
            libcalls.lowerLibcall(
                    builder,
                    mayOverlap ? "memmove" : "memcpy",
                    null,
                    false,
                    to.address,
                    from.address,
                    byteCount(builder, size));
            return;
        }
        int batch = mayOverlap ? pieces.size() : 1;
        for (int start = 0; start < pieces.size(); start += batch) {
            VReg[] values = new VReg[batch];
            for (int i = 0; i < batch; i++) {
                Piece piece = pieces.get(start + i);
                values[i] = builder.loadValue(
                        piece.type,
                        builder.offset(from.address, piece.offset),
                        MemoryAccess.alignmentAt(from.alignment, piece.offset),
                        isVolatile);
            }
            for (int i = 0; i < batch; i++) {
                store(builder, values[i], to, pieces.get(start + i), isVolatile);
            }
        }
    }

    /** Fills memory with a byte. */
    public void fill(CodeBuilder builder, Pointer to, VReg value, VReg size, boolean isVolatile, boolean inline) {
        List<Piece> pieces = pieces(builder, size, to.alignment, isVolatile, inline);
        if (pieces == null) {
            libcalls.lowerLibcall(
                    builder,
                    "memset",
                    null,
                    true,
                    to.address,
                    builder.resize(Opcode.G_ZEXT, libcalls.intType(), value),
                    byteCount(builder, size));
            return;
        }
        long ones = 0x0101010101010101L;
        Operation constant = value.definedBy(Opcode.G_CONSTANT);
        VReg pattern = value;
        for (Piece piece : pieces) {
            LLT lane = piece.type.element();
            if (pattern.type() != piece.type) {
                pattern = constant != null
                        ? builder.constant(piece.type, (constant.imm(1) & 0xff) * ones)
                        : builder.splat(
                                piece.type,
                                builder.binary(Opcode.G_MUL, builder.resize(Opcode.G_ZEXT, lane, value), ones));
            }
            store(builder, pattern, to, piece, isVolatile);
        }
    }

    /**
     * Compares a few bytes as {@code memcmp} does, or without {@code ordered} as {@code bcmp} does.
     *
     * @return null, with nothing built, if a call is the better way
     */
    public @Nullable VReg compare(CodeBuilder builder, LLT type, VReg left, VReg right, long bytes, boolean ordered) {
        int size = (int) Math.min(
                Long.highestOneBit(bytes), builder.function().pointerType().bytes());
        if (!unaligned
                || type.bits() < Integer.SIZE
                || bytes <= 0
                || bytes > (ordered ? 1L : MOST_COMPARED_WORDS) * size) {
            return null;
        }
        LLT word = LLT.scalar(8 * size);
        VReg difference = null;
        for (long next = 0; next < bytes; next += size) {
            // The last word overlaps the one before it.
            long offset = Math.min(next, bytes - size);
            VReg one = builder.loadValue(word, builder.offset(left, offset), 1, false);
            VReg other = builder.loadValue(word, builder.offset(right, offset), 1, false);
            if (ordered) {
                return order(builder, type, one, other);
            }
            difference = difference == null ? builder.xor(one, other) : builder.or(difference, builder.xor(one, other));
        }
        return builder.resize(
                Opcode.G_ZEXT, type, builder.compare(Condition.NE, Objects.requireNonNull(difference), 0));
    }

    /** The first byte counts most, and all targets are little-endian. */
    private static VReg order(CodeBuilder builder, LLT type, VReg one, VReg other) {
        boolean single = one.type() == LLT.S8;
        VReg left = single ? one : builder.unary(Opcode.G_BSWAP, one);
        VReg right = single ? other : builder.unary(Opcode.G_BSWAP, other);
        return builder.sub(
                builder.resize(Opcode.G_ZEXT, type, builder.compare(Condition.UGT, left, right)),
                builder.resize(Opcode.G_ZEXT, type, builder.compare(Condition.ULT, left, right)));
    }

    private static void store(CodeBuilder builder, VReg value, Pointer to, Piece piece, boolean isVolatile) {
        builder.storeValue(
                value,
                builder.offset(to.address, piece.offset),
                MemoryAccess.alignmentAt(to.alignment, piece.offset),
                isVolatile);
    }

    private static VReg byteCount(CodeBuilder builder, VReg size) {
        return builder.resize(Opcode.G_ZEXT, builder.function().pointerType().asScalar(), size);
    }

    /** The accesses that cover the bytes, or null if a call is the better way. */
    private @Nullable List<Piece> pieces(
            CodeBuilder builder, VReg size, int alignment, boolean isVolatile, boolean inline) {
        Operation constant = size.definedBy(Opcode.G_CONSTANT);
        if (constant == null
                || !(constant.operand(1) instanceof MachineOperand.Imm bytes)
                || bytes.value() < 0
                || bytes.value() > 1 << 20) {
            return null;
        }
        List<Piece> pieces = new ArrayList<>();
        long offset = 0;
        for (LLT chunk : chunks) {
            if (!chunk.isScalar() && builder.function().origin().attributes().has(Attributes.Flag.NOIMPLICITFLOAT)) {
                continue;
            }

            while ((unaligned || chunk.bytes() <= alignment) && offset < bytes.value()) {
                long left = bytes.value() - offset;
                // One access that overlaps the one before it replaces several small ones.
                boolean overlap = left < chunk.bytes()
                        && unaligned
                        && !isVolatile
                        && offset >= chunk.bytes()
                        && 2 * left > chunk.bytes();
                if (left < chunk.bytes() && !overlap) {
                    break;
                }
                if (pieces.size() == MOST_INLINE_ACCESSES && !inline) {
                    return null;
                }
                pieces.add(new Piece(chunk, overlap ? bytes.value() - chunk.bytes() : offset));
                offset += chunk.bytes();
            }
        }
        return pieces;
    }
}
