package dev.jisel.legalizer;

import static dev.jisel.mir.Opcode.G_AND;
import static dev.jisel.mir.Opcode.G_ANYEXT;
import static dev.jisel.mir.Opcode.G_LOAD;
import static dev.jisel.mir.Opcode.G_SEXT;
import static dev.jisel.mir.Opcode.G_SEXTLOAD;
import static dev.jisel.mir.Opcode.G_STACKRESTORE;
import static dev.jisel.mir.Opcode.G_STACKSAVE;
import static dev.jisel.mir.Opcode.G_STORE;
import static dev.jisel.mir.Opcode.G_ZEXT;
import static dev.jisel.mir.Opcode.G_ZEXTLOAD;

import dev.jisel.mir.FrameInfo;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MemoryAccess;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.Operation;
import dev.jisel.mir.VReg;
import java.util.Objects;

/** Loads and stores as smaller ones that touch exactly the same bytes, and dynamic stack allocation. */
final class MemoryLowering {
    private MemoryLowering() {}

    static VReg[] lower(Rewriter b, Operation instr) {
        LLT type = instr.reg(0).type();
        LegalizerInfo info = b.info();
        if (!type.isScalar()) {
            return Objects.requireNonNull(Softening.soften(b, instr));
        }
        if (type.bits() > info.word().bits()) {
            return narrow(b, instr, info.word());
        }
        if (!info.isRegisterType(type) || type.bits() < 8) {
            return as(b, instr, info.holder(Math.max(8, type.bits())));
        }
        Opcode opcode = instr.opcode();
        MemoryAccess access = instr.access();
        int bytes = access.bytes();
        LLT exact = LLT.scalar(8 * bytes);
        Opcode plain = opcode == G_STORE ? G_STORE : G_LOAD;
        LegalityQuery query =
                new LegalityQuery(plain, type, instr.reg(1).type(), null, bytes, access.alignment() >= bytes);
        if (exact != type && info.has(query.withType(0, exact))) {
            return as(b, instr, exact);
        }
        if (opcode != plain && (bytes == 1 || info.has(query))) {
            return Rewriter.one(
                    b.extendInPlace(extension(opcode), b.load(G_LOAD, type, instr.reg(1), access), exact.bits()));
        }
        if (bytes == 1) {
            throw Rewriter.unsupported(instr);
        }
        int low = Integer.highestOneBit(bytes - 1);
        VReg address = instr.reg(1);
        if (opcode == G_STORE) {
            b.store(instr.reg(0), address, access.part(0, low));
            b.store(b.lshr(instr.reg(0), 8 * low), b.offset(address, low), access.part(low, bytes - low));
            return Rewriter.NONE;
        }
        VReg first = b.load(G_ZEXTLOAD, type, address, access.part(0, low));
        VReg second = b.load(opcode, type, b.offset(address, low), access.part(low, bytes - low));
        return Rewriter.one(b.or(first, b.shl(second, 8 * low)));
    }

    /** The same access with a value of another integer type, which holds all its bytes. */
    static VReg[] as(Rewriter b, Operation instr, LLT type) {
        VReg value = instr.reg(0);
        MemoryAccess access = instr.access();
        if (instr.opcode() == G_STORE) {
            b.store(
                    b.resize(8 * access.bytes() > value.type().bits() ? G_ZEXT : G_ANYEXT, type, value),
                    instr.reg(1),
                    access);
            return Rewriter.NONE;
        }
        return Rewriter.one(
                b.resize(extension(instr.opcode()), value.type(), load(b, instr.opcode(), type, instr.reg(1), access)));
    }

    static VReg[] narrow(Rewriter b, Operation instr, LLT part) {
        MemoryAccess access = instr.access();
        VReg value = instr.reg(0);
        int size = part.bytes();
        int count = (access.bytes() + size - 1) / size;
        LLT whole = LLT.scalar(count * part.bits());
        boolean store = instr.opcode() == G_STORE;
        VReg[] parts = store
                ? b.split(part, b.resize(8 * access.bytes() > value.type().bits() ? G_ZEXT : G_ANYEXT, whole, value))
                : new VReg[count];
        for (int i = 0; i < count; i++) {
            int offset = i * size;
            VReg address = b.offset(instr.reg(1), offset);
            MemoryAccess piece = access.part(offset, Math.min(size, access.bytes() - offset));
            if (store) {
                b.store(parts[i], address, piece);
            } else {
                parts[i] = load(b, instr.opcode(), part, address, piece);
            }
        }
        return store
                ? Rewriter.NONE
                : Rewriter.one(b.resize(extension(instr.opcode()), value.type(), b.merge(whole, parts)));
    }

    static VReg[] splitVector(Rewriter b, Operation instr, int lanes) {
        VReg value = instr.reg(0);
        LLT type = value.type();
        if (type.element().bits() % 8 != 0) {
            return Objects.requireNonNull(Softening.soften(b, instr));
        }
        LLT part = LLT.vector(lanes, type.element());
        boolean store = instr.opcode() == G_STORE;
        VReg[] parts = store ? b.split(part, value) : new VReg[type.length() / lanes];
        for (int i = 0; i < parts.length; i++) {
            long offset = (long) i * part.bytes();
            VReg address = b.offset(instr.reg(1), offset);
            MemoryAccess piece = instr.access().part(offset, part.bytes());
            if (store) {
                b.store(parts[i], address, piece);
            } else {
                parts[i] = b.load(G_LOAD, part, address, piece);
            }
        }
        return store ? Rewriter.NONE : Rewriter.one(b.merge(type, parts));
    }

    static VReg allocate(Rewriter b, Operation instr) {
        FrameInfo frame = b.function().frame();
        frame.set(FrameInfo.Flag.DYNAMIC);
        LLT pointer = b.function().pointerType();
        LLT integer = pointer.asScalar();
        VReg top =
                b.sub(b.reinterpret(integer, b.build(G_STACKSAVE, pointer)), b.resize(G_ZEXT, integer, instr.reg(1)));
        VReg address = b.reinterpret(pointer, b.binary(G_AND, top, -Math.max(instr.imm(2), frame.callAlignment())));
        b.emit(G_STACKRESTORE, address);
        return b.reinterpret(instr.reg(0).type(), address);
    }

    private static VReg load(Rewriter b, Opcode opcode, LLT type, VReg address, MemoryAccess access) {
        return b.load(type.bits() == 8 * access.bytes() ? G_LOAD : opcode, type, address, access);
    }

    private static Opcode extension(Opcode load) {
        return load == G_ZEXTLOAD ? G_ZEXT : load == G_SEXTLOAD ? G_SEXT : G_ANYEXT;
    }
}
