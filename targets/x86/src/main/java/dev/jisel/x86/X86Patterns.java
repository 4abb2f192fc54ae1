package dev.jisel.x86;

import static dev.jisel.isel.Shapes.*;
import static dev.jisel.mir.LLT.*;
import static dev.jisel.mir.Opcode.*;
import static dev.jisel.x86.X86Addresses.captured;
import static dev.jisel.x86.X86Addresses.join;
import static dev.jisel.x86.X86Instructions.*;
import static dev.jisel.x86.X86Registers.*;

import dev.jisel.ir.InputError;
import dev.jisel.isel.PatternTable;
import dev.jisel.isel.Selection;
import dev.jisel.isel.Shape;
import dev.jisel.mir.FrameInfo;
import dev.jisel.mir.JumpTable;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.Symbol;
import dev.jisel.mir.SymbolRef;
import dev.jisel.mir.VReg;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The patterns for addresses, integer loads and stores, and control; and the table that all patterns go into. */
final class X86Patterns {
    static final LLT P0 = LLT.pointer(0, 64);
    static final List<LLT> INTEGERS = List.of(S8, S16, S32, S64);
    static final List<LLT> GENERAL = List.of(S8, S16, S32, S64, P0);
    static final Shape IMM32 = constant(Integer.MIN_VALUE, Integer.MAX_VALUE, K);

    private X86Patterns() {}

    static PatternTable create(X86Subtarget subtarget) {
        PatternTable table = new PatternTable();
        X86Addresses address = new X86Addresses();
        X86IntegerPatterns.add(table, address);
        if (subtarget.sse()) {
            X86FloatPatterns.add(table, address);
            X86Banks.addPatterns(table, address);
            X86VectorPatterns.add(table, address, subtarget);
            new X86PackedPatterns(subtarget).add(table);
            X87Patterns.add(table, address);
        }
        new X86ExtensionPatterns(subtarget).add(table, address);
        X86AtomicPatterns.add(table, address);
        new X86FlagPatterns(address).add(table);
        addresses(table, address);
        memory(table, address);
        control(table, subtarget.jumpThunk());
        return table;
    }

    private static void addresses(PatternTable table, X86Addresses address) {
        table.select(op(G_PTRTOINT, any(A))).asCopyOf(A);
        table.select(op(G_INTTOPTR, any(A))).asCopyOf(A);
        table.select(op(G_FRAME_INDEX)).by(s -> computeAddress(s, address));
        table.select(op(G_PTR_ADD)).by(s -> computeAddress(s, address));
        table.select(op(G_GLOBAL_VALUE, any(A))).by(s -> {
            SymbolRef symbol = (SymbolRef) s.get(A);
            boolean direct = address.isDirect(symbol.symbol());
            s.emit(
                    direct ? LEA64ADDR : MOV64GOT,
                    join(s.result(), X86Addresses.at(RIP, direct ? symbol : symbol.with("GOTPCREL"))));
        });
        table.select(op(G_STACKSAVE)).by(s -> s.emit(MOV_RR.at(64), s.result(), RSP));
        table.select(op(G_STACKRESTORE, any(A))).by(s -> s.emit(MOV_RR.at(64), RSP, s.get(A)));
    }

    private static void computeAddress(Selection s, X86Addresses address) {
        address.matches(s.result(), s);
        boolean constant = !(s.get(M, 0) instanceof VReg) && !(s.get(M, 2) instanceof VReg);
        s.emit(constant ? LEA64ADDR : LEA.at(64), join(s.result(), captured(s, 0)));
    }

    private static X86Row zeroExtendingLoad(int bits) {
        return bits == 8 ? MOVZX8.fromMemory() : bits == 16 ? MOVZX16.fromMemory() : MOV_RM.at(bits);
    }

    private static void memory(PatternTable table, Shape address) {
        for (LLT type : GENERAL) {
            for (int bits = type.bits(); bits >= 8; bits /= 2) {
                table.select(access(G_LOAD, type, bits / 8, address)).as(zeroExtendingLoad(bits), M);
                table.select(access(
                                G_STORE, type, bits / 8, bits == type.bits() ? IMM32 : constant(-128, 127, K), address))
                        .as(MOV_MI.at(bits), M, K);
                table.select(access(G_STORE, type, bits / 8, any(A), address)).as(MOV_MR.at(bits), M, A);
                if (bits < type.bits()) {
                    table.select(access(G_ZEXTLOAD, type, bits / 8, address)).as(zeroExtendingLoad(bits), M);
                    table.select(access(G_SEXTLOAD, type, bits / 8, address))
                            .as(X86IntegerPatterns.signExtension(type, bits).fromMemory(), M);
                }
            }
        }
    }

    private static void control(PatternTable table, @Nullable Symbol jumpThunk) {
        table.select(op(G_BR, any(A))).as(JMP, A);
        if (jumpThunk == null) {
            table.select(op(G_BRINDIRECT, any(A))).as(JMP64R, A);
        } else {
            table.select(op(G_BRINDIRECT, any(A))).by(s -> {
                s.function().frame().set(FrameInfo.Flag.NO_RED_ZONE);
                s.emit(SystemInstructions.JMP_THUNK, new SymbolRef(jumpThunk), s.get(A));
            });
        }

        table.select(op(G_BRJT, any(A), any(B))).by(s -> {
            VReg start = s.compute(LEA64ADDR, X86Addresses.of(((JumpTable) s.get(B)).symbol()));
            VReg distance = s.compute(MOVSX32.fromMemory(), start, Imm.of(4), s.get(A), Imm.of(0));
            s.emit(JMP64TABLE, s.compute(ADD.rr().at(64), distance, start), s.get(B));
        });
        table.select(op(G_CALL)).by(s -> s.emitCall(CALL64, BranchTracking.rowFor(CALL64R, s), "PLT"));
        table.select(op(G_TAIL_CALL))
                .by(s -> s.emitCall(
                        TAILJMP,
                        BranchTracking.rowFor(
                                List.of(s.root().operands()).contains(X86Registers.R11)
                                        ? X86Instructions.TAILJMP_R10
                                        : TAILJMP_R,
                                s),
                        "PLT"));
        table.select(op(G_RETURN)).by(X86Patterns::leave);
        table.select(op(G_TRAP)).as(UD2);
        table.select(op(G_DEBUGTRAP)).as(INT3);
    }

    private static void leave(Selection s) {
        long popped = s.root().poppedBytes();
        if (popped > 0xFFFF) {
            throw new InputError("a callee cannot pop more than 65535 bytes of arguments");
        }
        List<MachineOperand> operands = new ArrayList<>(List.of(s.root().operands()));
        if (popped != 0) {
            operands.add(0, Imm.of(popped));
        }
        s.emit(popped == 0 ? RET : X86Instructions.RET_POP, operands.toArray(new MachineOperand[0]));
    }
}
