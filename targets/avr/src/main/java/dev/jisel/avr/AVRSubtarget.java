package dev.jisel.avr;

import dev.jisel.codegen.spi.TargetOptions;
import dev.jisel.ir.InputError;
import java.util.List;
import java.util.Set;

/**
 * What sets one processor apart from another.
 *
 * @param longJumps whether it has {@code jmp} and {@code call}. If not, the relative ones reach all of its flash.
 * @param largeFlash whether it has more than 64 KB of flash, and so the register RAMPZ
 * @param longAddresses whether it has more than 128 KB, so that an address of code has three bytes
 * @param smallStack whether its stack pointer has no high byte
 */
record AVRSubtarget(
        boolean multiply, boolean longJumps, boolean largeFlash, boolean longAddresses, boolean smallStack) {
    private static final List<String> REQUIRED =
            List.of("sram", "memmappedregs", "ijmpcall", "addsubiw", "lpmx", "movw");

    static AVRSubtarget of(TargetOptions options) {
        Set<String> features = AVRProcessors.TABLE.enabled(options);
        for (String feature : REQUIRED) {
            if (!features.contains(feature)) {
                throw new InputError("a processor without the feature '" + feature + "' is not supported");
            }
        }
        return new AVRSubtarget(
                features.contains("mul"),
                features.contains("jmpcall"),
                features.contains("elpm"),
                features.contains("eijmpcall"),
                features.contains("smallstack"));
    }

    /** The number of the family, as in {@code avr51}. It is also the flags of an object. */
    int family() {
        if (!longJumps) {
            return multiply ? 4 : 25;
        }
        return longAddresses ? 6 : largeFlash ? 51 : multiply ? 5 : 35;
    }

    int returnAddressBytes() {
        return longAddresses ? 3 : 2;
    }

    /** The jump or call that does on this processor what the given form does on the ATmega1284P. */
    AVRForm adapt(AVRForm form) {
        return switch (form) {
            case JMP -> longJumps ? form : AVRForm.RJMP;
            case CALL -> longJumps ? form : AVRForm.RCALL;
            case IJMP -> longAddresses ? AVRForm.EIJMP : form;
            case ICALL -> longAddresses ? AVRForm.EICALL : form;
            default -> form;
        };
    }
}
