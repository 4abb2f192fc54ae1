package dev.jisel.avr;

import dev.jisel.codegen.spi.ModuleConventions;
import dev.jisel.ir.InputError;
import org.jspecify.annotations.Nullable;

/** What avr-libc's linker scripts and startup code expect of an object. */
record AVRModuleConventions(AVRSubtarget subtarget) implements ModuleConventions {
    /** The assembler's word for an address of code, which counts 16-bit words. */
    static final String WORD_ADDRESS = "pm";

    /** The same, but for code beyond 128 KB it is the address of a jump to there, which the linker makes. */
    static final String STUB_ADDRESS = "gs";

    private static final int R_AVR_16_PM = 5;
    private static final String FLASH = ".progmem.data";

    @Override
    public boolean hasUnwindTables() {
        return false;
    }

    @Override
    public boolean retainsSections() {
        return false;
    }

    @Override
    public boolean hasSharedObjects() {
        return false;
    }

    @Override
    public CodeAddresses codeAddresses() {
        return new CodeAddresses(R_AVR_16_PM, subtarget.longAddresses() ? STUB_ADDRESS : WORD_ADDRESS, FLASH);
    }

    @Override
    public @Nullable String sectionOf(int addressSpace) {
        return addressSpace == AVRLegalizerInfo.FLASH.addressSpace() ? FLASH : null;
    }

    @Override
    public String constructorSection(boolean destructors, int priority) {
        if (priority != DEFAULT_PRIORITY) {
            throw new InputError("priorities of constructors and destructors are not supported on this target");
        }
        return destructors ? ".dtors" : ".ctors";
    }

    @Override
    public @Nullable String startupRoutine(String section) {
        return switch (section.replaceFirst("(?<=.)\\..*", "")) {
            case ".data", ".rodata" -> "__do_copy_data";
            case ".bss" -> "__do_clear_bss";
            case ".ctors" -> "__do_global_ctors";
            case ".dtors" -> "__do_global_dtors";
            default -> null;
        };
    }
}
