package dev.jisel.ir;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A function. Its body stays unread until {@link #readBody} is called, so that workers can parse in parallel. */
public final class Function extends GlobalValue {
    private final Header header;
    private final FunctionType functionType;
    private final CallAttributes attributes;
    private final Set<String> addressTakenBlocks = new LinkedHashSet<>();
    private @Nullable Supplier<FunctionBody> bodyReader;
    private int bodyBytes;
    private @Nullable Constant personality;
    private @Nullable String collector;
    private List<Integer> sanitizerWords = List.of();

    public Function(Header header, FunctionType functionType, CallAttributes attributes) {
        this.header = header;
        this.functionType = functionType;
        this.attributes = attributes;
    }

    @Override
    public Header header() {
        return header;
    }

    public FunctionType functionType() {
        return functionType;
    }

    public CallAttributes attributes() {
        return attributes;
    }

    public @Nullable Constant personality() {
        return personality;
    }

    public void setPersonality(Constant personality) {
        this.personality = personality;
    }

    /** The strategy of garbage collection that {@code gc} names. */
    public @Nullable String collector() {
        return collector;
    }

    public void setCollector(@Nullable String collector) {
        this.collector = collector;
    }

    /** The words of {@code !func_sanitize}, which lie in front of the entry and tell a caller the function's type. */
    public List<Integer> sanitizerWords() {
        return sanitizerWords;
    }

    public void setSanitizerWords(List<Integer> words) {
        this.sanitizerWords = List.copyOf(words);
    }

    /** The names of the blocks that a {@code blockaddress} anywhere in the module refers to. */
    public Set<String> addressTakenBlocks() {
        return addressTakenBlocks;
    }

    public void setBodyReader(Supplier<FunctionBody> bodyReader) {
        setBodyReader(bodyReader, 0);
    }

    public void setBodyReader(Supplier<FunctionBody> bodyReader, int bodyBytes) {
        this.bodyReader = bodyReader;
        this.bodyBytes = bodyBytes;
    }

    /** How much of the input the body takes, as a measure of the work on it; 0 if that is not known. */
    public int bodyBytes() {
        return bodyBytes;
    }

    /**
     * Parses and verifies the body. Each call does so anew and nothing is kept, so a module takes little more memory
     * than its text. Any thread may call this.
     *
     * @throws InputError if the body is malformed
     */
    public FunctionBody readBody() {
        return Objects.requireNonNull(bodyReader, "a declaration has no body").get();
    }

    @Override
    public boolean isDeclaration() {
        return bodyReader == null || header.linkage() == Linkage.AVAILABLE_EXTERNALLY;
    }
}
