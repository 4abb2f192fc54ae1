package dev.jisel.ir;

import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** A struct. Literal structs compare by their members, named ones by identity. */
public final class StructType implements Type {
    private final @Nullable String name;
    private @Nullable List<Type> members;
    private boolean packed;

    private StructType(@Nullable String name) {
        this.name = name;
    }

    public static StructType literal(List<Type> members, boolean packed) {
        StructType type = new StructType(null);
        type.define(members, packed);
        return type;
    }

    /** A named struct, opaque until it is {@linkplain #define defined}. */
    public static StructType named(String name) {
        return new StructType(name);
    }

    public void define(List<Type> members, boolean packed) {
        this.members = List.copyOf(members);
        this.packed = packed;
    }

    public @Nullable String name() {
        return name;
    }

    public boolean isOpaque() {
        return members == null;
    }

    public List<Type> members() {
        return members == null ? List.of() : members;
    }

    public boolean isPacked() {
        return packed;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof StructType that
                        && name == null
                        && that.name == null
                        && packed == that.packed
                        && members().equals(that.members()));
    }

    @Override
    public int hashCode() {
        return name != null ? name.hashCode() : members().hashCode();
    }

    @Override
    public String toString() {
        if (name != null) {
            return "%" + Names.quoted(name);
        }
        StringJoiner text = new StringJoiner(", ", "{ ", " }").setEmptyValue("{}");
        members().forEach(member -> text.add(member.toString()));
        return packed ? "<" + text + ">" : text.toString();
    }
}
