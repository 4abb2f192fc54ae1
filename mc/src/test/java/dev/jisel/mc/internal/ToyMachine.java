package dev.jisel.mc.internal;

import dev.jisel.codegen.spi.AssemblyText;
import dev.jisel.codegen.spi.CodeBuffer;
import dev.jisel.codegen.spi.Encoder;
import dev.jisel.ir.DataLayout;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.MachineDescription;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.RegisterInfo;
import java.util.List;
import java.util.Map;

/** A machine with no instructions, whose padding is the byte 0x90. */
record ToyMachine(int pointerBits) implements MachineDescription, Encoder {
    static final int ABSOLUTE = 7;
    static final int RELATIVE = 9;

    ObjectStreamer objectStreamer() {
        return new ObjectStreamer(this, this, "toy.c");
    }

    @Override
    public DataLayout dataLayout() {
        return new DataLayout("e-p:" + pointerBits + ":" + pointerBits);
    }

    @Override
    public RegisterInfo registers() {
        throw new UnsupportedOperationException();
    }

    @Override
    public List<InstrDesc> instructions() {
        return List.of();
    }

    @Override
    public Format format() {
        return new Format(1234, 5, Map.of(4, ABSOLUTE), Map.of(4, RELATIVE), 1, 0, 0);
    }

    @Override
    public void print(MachineInstr instr, AssemblyText out) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void encode(MachineInstr instr, CodeBuffer out) {
        throw new UnsupportedOperationException();
    }

    @Override
    public int branchSize(MachineInstr branch, long distance) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void encodeBranch(MachineInstr branch, int size, long distance, CodeBuffer out) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void pad(int bytes, CodeBuffer out) {
        for (int i = 0; i < bytes; i++) {
            out.put(0x90);
        }
    }
}
