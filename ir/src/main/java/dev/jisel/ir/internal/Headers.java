package dev.jisel.ir.internal;

import dev.jisel.ir.GlobalValue.Header;
import dev.jisel.ir.GlobalValue.Linkage;
import dev.jisel.ir.GlobalValue.ThreadLocalModel;
import dev.jisel.ir.GlobalValue.Visibility;
import dev.jisel.ir.PointerType;

/** The headers of globals that no text declares. */
public final class Headers {
    private Headers() {}

    public static Header of(String name, Linkage linkage, int position) {
        return of(name, linkage, position, PointerType.PTR);
    }

    static Header of(String name, Linkage linkage, int position, PointerType pointer) {
        return new Header(
                name,
                position,
                linkage,
                Visibility.DEFAULT,
                false,
                false,
                ThreadLocalModel.NONE,
                pointer,
                null,
                null,
                0);
    }
}
