package dev.jisel.x86;

import dev.jisel.codegen.spi.ModuleConventions;

/** What the psABI adds to System V for an object as a whole. */
final class X86ModuleConventions implements ModuleConventions {
    @Override
    public boolean hasLargeSections() {
        return true;
    }
}
