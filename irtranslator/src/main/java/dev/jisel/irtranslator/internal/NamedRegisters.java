package dev.jisel.irtranslator.internal;

import dev.jisel.ir.InputError;
import dev.jisel.ir.Names;
import dev.jisel.irtranslator.TargetLowering;
import dev.jisel.mir.CodeBuilder;
import dev.jisel.mir.FrameInfo;
import dev.jisel.mir.LLT;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.Symbol;
import dev.jisel.mir.SymbolRef;
import dev.jisel.mir.VReg;

/** Translates the intrinsics that reach a register by its name, and the one that finds the return address in the frame. */
final class NamedRegisters {
    private NamedRegisters() {}

    static void read(IntrinsicCall call) {
        call.define(call.builder()
                .resize(
                        Opcode.G_TRUNC,
                        call.type(),
                        call.builder().build(Opcode.COPY, word(call, call.type()), named(call))));
    }

    static void write(IntrinsicCall call) {
        call.require(call.instruction().operandCount() == 3);
        VReg value = call.argument(1);
        PhysReg register = named(call);
        call.builder().copy(register, call.builder().resize(Opcode.G_ZEXT, word(call, value.type()), value));
        // Every copy to a register needs an instruction that takes it. An empty statement of assembly does.
        call.builder()
                .insert(
                        Opcode.INLINEASM.desc(),
                        0,
                        null,
                        new SymbolRef(new Symbol("\n", Symbol.Reach.LOCAL)),
                        register);
    }

    private static LLT word(IntrinsicCall call, LLT type) {
        LLT word = call.builder().function().pointerType().asScalar();
        call.require(type.isScalar() && type.bits() <= word.bits());
        return word;
    }

    private static PhysReg named(IntrinsicCall call) {
        TargetLowering target = call.values().environment().target();
        PhysReg register = target.assemblyDialect(false).reservedRegister(call.metadata(0));
        if (register == null) {
            throw new InputError(
                    "the register '" + Names.display(call.metadata(0)) + "' is unknown, or may hold other values");
        }
        if (register == target.frameRecord().framePointer()) {
            call.builder().function().frame().set(FrameInfo.Flag.FRAME_POINTER);
        }
        return register;
    }

    static void addressOfReturnAddress(IntrinsicCall call) {
        CodeBuilder b = call.builder();
        TargetLowering.FrameRecord record = call.values().environment().target().frameRecord();
        b.function().frame().set(FrameInfo.Flag.FRAME_POINTER);
        call.define(b.offset(b.build(Opcode.COPY, call.type(), record.framePointer()), record.returnAddressOffset()));
    }
}
