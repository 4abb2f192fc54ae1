package dev.jisel.ir;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An instruction. Its {@link Kind} documents the order of its operands and the {@link Detail} that it has. */
public final class Instruction implements LocalValue {
    /** The operation. Operands are in the order of the text unless a comment says otherwise. */
    public enum Kind {
        RET,
        /** One block; or a condition, the block for true and the block for false. May have {@link Weights}. */
        BR,
        /** The value and the default block, then a constant and a block for each case. May have {@link Weights}. */
        SWITCH,
        INDIRECTBR,
        /** As {@link #CALL}, then the normal block and the unwind block. */
        INVOKE,
        /** As {@link #CALL} of inline assembly, then the block that it falls through to and those that it may jump to. */
        CALLBR,
        RESUME,
        UNREACHABLE,
        FNEG,
        ADD,
        SUB,
        MUL,
        UDIV,
        SDIV,
        UREM,
        SREM,
        SHL,
        LSHR,
        ASHR,
        AND,
        OR,
        XOR,
        FADD,
        FSUB,
        FMUL,
        FDIV,
        FREM,
        TRUNC,
        ZEXT,
        SEXT,
        FPTRUNC,
        FPEXT,
        FPTOUI,
        FPTOSI,
        UITOFP,
        SITOFP,
        PTRTOINT,
        PTRTOADDR,
        INTTOPTR,
        BITCAST,
        ADDRSPACECAST,
        /** Has a {@link Comparison}. */
        ICMP,
        /** Has a {@link Comparison}. */
        FCMP,
        /** A value and a block for each incoming edge. */
        PHI,
        SELECT,
        FREEZE,
        /** The callee, the arguments, then the operands of each bundle. Has a {@link Call}. */
        CALL,
        /** The element count, always present. Has an {@link Allocation}. */
        ALLOCA,
        /** Has an {@link Access}. */
        LOAD,
        /** The value, then the address. Has an {@link Access}. */
        STORE,
        /** Has an {@link Indexing}. */
        GETELEMENTPTR,
        /** Has an {@link Atomic}. */
        FENCE,
        /** Has an {@link Atomic}. */
        CMPXCHG,
        /** Has an {@link Atomic}. */
        ATOMICRMW,
        /** Has a {@link Path}. */
        EXTRACTVALUE,
        /** Has a {@link Path}. */
        INSERTVALUE,
        EXTRACTELEMENT,
        INSERTELEMENT,
        SHUFFLEVECTOR,
        VA_ARG,
        /** One constant for each clause, an array for a filter. Has a {@link Landing}. */
        LANDINGPAD;

        public boolean isTerminator() {
            return ordinal() <= UNREACHABLE.ordinal();
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** The promises that are kept from the text. Fast-math flags only permit, so they are dropped. */
    public enum Flag {
        NUW,
        NSW,
        EXACT,
        DISJOINT,
        NNEG,
        INBOUNDS;

        public int bit() {
            return 1 << ordinal();
        }
    }

    /** The marker in front of a call. */
    public enum Tail {
        NONE,
        TAIL,
        MUSTTAIL,
        NOTAIL
    }

    /** What an instruction has besides its operands. */
    public sealed interface Detail {}

    /** The {@code !prof} branch weights, one for each block operand. */
    public record Weights(List<Long> weights) implements Detail {}

    /** The predicate of a comparison. */
    public record Comparison(Condition condition) implements Detail {}

    /** The type and the attributes written at a call, without those of the callee's declaration. */
    public record Call(FunctionType type, CallAttributes attributes, Tail tail, List<Bundle> bundles)
            implements Detail {
        public Call(FunctionType type, CallAttributes attributes, Tail tail) {
            this(type, attributes, tail, List.of());
        }
    }

    /** An operand bundle of a call, such as {@code deopt}, and the number of its operands. */
    public record Bundle(String tag, int size) {}

    /** What an {@code alloca} reserves. An alignment of 0 means that none is given. */
    public record Allocation(Type type, long alignment) implements Detail {}

    /** How memory is accessed. An alignment of 0 means that none is given. */
    public record Access(long alignment, boolean isVolatile, AtomicOrdering ordering) implements Detail {}

    /** An atomic operation: {@code operation} is that of an {@code atomicrmw}, and otherwise empty. */
    public record Atomic(Access access, AtomicOrdering failureOrdering, String operation, boolean singleThread)
            implements Detail {}

    /** The type that the indices of a {@code getelementptr} walk. */
    public record Indexing(Type sourceType) implements Detail {}

    /** The way to a member of an aggregate. */
    public record Path(List<Integer> indices) implements Detail {}

    /** Whether a landing pad is a cleanup. */
    public record Landing(boolean cleanup) implements Detail {}

    private final Kind kind;
    private final Type type;
    private final Value[] operands;
    private final int flags;
    private final @Nullable Detail detail;
    private final int id;
    private final int position;

    /** The instruction takes over the array of operands. */
    public Instruction(
            Kind kind, Type type, Value[] operands, int flags, @Nullable Detail detail, int id, int position) {
        this.kind = kind;
        this.type = type;
        this.operands = operands;
        this.flags = flags;
        this.detail = detail;
        this.id = id;
        this.position = position;
    }

    public Kind kind() {
        return kind;
    }

    @Override
    public Type type() {
        return type;
    }

    @Override
    public int id() {
        return id;
    }

    /** The byte offset in the source. */
    public int position() {
        return position;
    }

    public int operandCount() {
        return operands.length;
    }

    public Value operand(int index) {
        return operands[index];
    }

    public void setOperand(int index, Value value) {
        operands[index] = value;
    }

    /** The number of arguments of a call of any kind, which lie between the callee and the bundles or blocks. */
    public int argumentCount() {
        int end = operands.length;
        while (operands[end - 1] instanceof BasicBlock) {
            end--;
        }
        if (detail instanceof Call call && !call.bundles().isEmpty()) {
            for (Bundle bundle : call.bundles()) {
                end -= bundle.size();
            }
        }
        return end - 1;
    }

    /** The operands of a call's bundle with this tag, or null if it has none. */
    public @Nullable List<Value> bundle(String tag) {
        int start = 1 + argumentCount();
        for (Bundle bundle : detail(Call.class).bundles()) {
            if (bundle.tag().equals(tag)) {
                return List.of(Arrays.copyOfRange(operands, start, start + bundle.size()));
            }
            start += bundle.size();
        }
        return null;
    }

    public BasicBlock block(int index) {
        return (BasicBlock) operands[index];
    }

    public boolean has(Flag flag) {
        return (flags & flag.bit()) != 0;
    }

    public @Nullable Detail detail() {
        return detail;
    }

    /** The detail that this kind of instruction always has. */
    public <D extends Detail> D detail(Class<D> kindOfDetail) {
        return kindOfDetail.cast(Objects.requireNonNull(detail));
    }
}
