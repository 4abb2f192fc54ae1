package dev.jisel.mc.internal;

import dev.jisel.codegen.spi.AssemblyText;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;

/** The labels that the streamers put into a function's code, by which its tables refer to it. */
public final class Labels {
    private Labels() {}

    public static String block(MachineBasicBlock block) {
        return new AssemblyText().label(block).toString();
    }

    public static String end(MachineFunction function) {
        return ".Lend." + function.number();
    }

    /** The stack maps and patch points of a function count from 0, in the order of the code. */
    public static String site(MachineFunction function, int index) {
        return ".Lsite." + function.number() + "." + index;
    }
}
