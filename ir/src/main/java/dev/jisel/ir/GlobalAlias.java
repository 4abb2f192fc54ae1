package dev.jisel.ir;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A second name for an address, or an {@code ifunc}, whose target is its resolver. */
public final class GlobalAlias extends GlobalValue {
    private final Header header;
    private final Type valueType;
    private final boolean ifunc;
    private @Nullable Constant target;

    public GlobalAlias(Header header, Type valueType, boolean ifunc) {
        this.header = header;
        this.valueType = valueType;
        this.ifunc = ifunc;
    }

    @Override
    public Header header() {
        return header;
    }

    public Type valueType() {
        return valueType;
    }

    public boolean isIfunc() {
        return ifunc;
    }

    public Constant target() {
        return Objects.requireNonNull(target);
    }

    public void setTarget(Constant target) {
        this.target = target;
    }

    /** What the target names, through any casts and offsets: a global, unless the alias is malformed. */
    public Value base() {
        Value base = target();
        while (base instanceof Constant.Expression expression) {
            base = expression.operation().operand(0);
        }
        return base;
    }

    /** This alias and those that it leads through, in order. */
    public List<GlobalAlias> chain() {
        List<GlobalAlias> chain = new ArrayList<>(2);
        for (Value link = this; link instanceof GlobalAlias alias; link = alias.base()) {
            chain.add(alias);
        }
        return chain;
    }

    @Override
    public boolean isDeclaration() {
        return false;
    }
}
