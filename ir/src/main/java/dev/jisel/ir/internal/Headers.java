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

    /** The same header at another position, and in another address space. */
    static Header moved(Header header, int position, PointerType pointer) {
        return new Header(
                header.name(),
                position,
                header.linkage(),
                header.visibility(),
                header.dsoLocal(),
                header.unnamedAddress(),
                header.threadLocal(),
                pointer,
                header.section(),
                header.comdat(),
                header.alignment());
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
