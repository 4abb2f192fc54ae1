package dev.jisel.x86;

import static dev.jisel.calllowering.CallConv.Trait.CALLEE_POPS;
import static dev.jisel.calllowering.CallConv.Trait.FIXED_ARGUMENTS;
import static dev.jisel.calllowering.CallConv.Trait.HANDLER;
import static dev.jisel.calllowering.CallConv.Trait.HARDWARE_ARGUMENTS;
import static dev.jisel.calllowering.CallConv.Trait.NO_RED_ZONE;
import static dev.jisel.x86.X86CallingConvention.isGeneral;
import static dev.jisel.x86.X86Registers.R10;
import static dev.jisel.x86.X86Registers.R11;
import static dev.jisel.x86.X86Registers.R12;
import static dev.jisel.x86.X86Registers.R13;
import static dev.jisel.x86.X86Registers.R14;
import static dev.jisel.x86.X86Registers.R15;
import static dev.jisel.x86.X86Registers.R8;
import static dev.jisel.x86.X86Registers.R9;
import static dev.jisel.x86.X86Registers.RAX;
import static dev.jisel.x86.X86Registers.RBP;
import static dev.jisel.x86.X86Registers.RBX;
import static dev.jisel.x86.X86Registers.RCX;
import static dev.jisel.x86.X86Registers.RDI;
import static dev.jisel.x86.X86Registers.RDX;
import static dev.jisel.x86.X86Registers.RSI;
import static dev.jisel.x86.X86Registers.XMM;

import dev.jisel.calllowering.ArgFlags;
import dev.jisel.calllowering.ArgValue;
import dev.jisel.calllowering.Breakdown;
import dev.jisel.calllowering.CCState;
import dev.jisel.calllowering.CallConv;
import dev.jisel.calllowering.CallingConvention;
import dev.jisel.mir.ClobberSet;
import dev.jisel.mir.LLT;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.PhysReg;
import java.util.ArrayList;
import java.util.List;

/** The table of conventions. All but Microsoft's are System V with a few changes, as llc makes them. */
final class X86Conventions {
    private static final List<PhysReg> C = X86Registers.INFO.calleeSaved();
    private static final List<PhysReg> MOST = join(C, List.of(R10, R9, R8, RDI, RSI, RDX, RCX, RAX));

    private X86Conventions() {}

    static List<CallConv> of(X86Subtarget subtarget) {
        X86CallingConvention sysv = new X86CallingConvention(subtarget);
        X86CallingConvention fast = new X86CallingConvention(subtarget, 3);
        List<PhysReg> vectors = subtarget.sse() ? XMM : List.of();
        List<PhysReg> windows =
                join(join(C, List.of(RSI, RDI)), vectors.subList(Math.min(6, vectors.size()), vectors.size()));
        List<PhysReg> all = join(MOST, subtarget.avx() ? X86Registers.YMM : vectors);
        return List.of(
                new CallConv(preserving(subtarget, "ccc", C), sysv),
                new CallConv(preserving(subtarget, "fastcc", C), fast),
                new CallConv(preserving(subtarget, "x86_64_sysvcc", C), sysv),
                new CallConv(
                        preserving(
                                subtarget,
                                "coldcc",
                                join(join(C, List.of(R11, R10, R9, R8, RDI, RSI, RDX, RCX)), vectors)),
                        sysv),
                new CallConv(preserving(subtarget, "tailcc", C), fast, CALLEE_POPS),
                new CallConv(preserving(subtarget, "preserve_mostcc", MOST), sysv),
                new CallConv(preserving(subtarget, "preserve_allcc", all), sysv),
                new CallConv(
                        preserving(subtarget, "preserve_nonecc", List.of(RBP)),
                        new Pinned(
                                sysv,
                                List.of(R12, R13, R14, R15, RDI, RSI, RDX, RCX, R8, R9, R11, RAX),
                                List.of(),
                                false),
                        FIXED_ARGUMENTS),
                new CallConv(
                        preserving(subtarget, "ghccc", List.of()),
                        new Pinned(
                                sysv, List.of(R13, RBP, R12, RBX, R14, RSI, RDI, R8, R9, R15), XMM.subList(1, 7), true),
                        FIXED_ARGUMENTS),
                new CallConv(preserving(subtarget, "swiftcc", C), new Swift(sysv)),
                new CallConv(
                        preserving(subtarget, "swifttailcc", List.of(RBP, R15, R12, RBX)),
                        new Swift(sysv),
                        CALLEE_POPS),
                new CallConv(preserving(subtarget, "win64cc", windows), new Win64CallingConvention(sysv), NO_RED_ZONE),
                new CallConv(
                        preserving(subtarget, "x86_intrcc", join(all, List.of(R11))),
                        sysv,
                        HANDLER,
                        HARDWARE_ARGUMENTS,
                        NO_RED_ZONE));
    }

    private static ClobberSet preserving(X86Subtarget subtarget, String name, List<PhysReg> registers) {
        return new ClobberSet(name, subtarget.registers(), registers);
    }

    private static List<PhysReg> join(List<PhysReg> first, List<PhysReg> second) {
        List<PhysReg> all = new ArrayList<>(first);
        all.addAll(second);
        return all;
    }

    /**
     * Takes its own registers first, and goes on as System V does.
     *
     * @param widens whether integers are extended to 64 bits. If not, those of up to 16 bits take System V's registers.
     */
    private record Pinned(X86CallingConvention sysv, List<PhysReg> integers, List<PhysReg> vectors, boolean widens)
            implements CallingConvention {
        @Override
        public Breakdown breakDown(ArgValue value) {
            return sysv.breakDown(value);
        }

        @Override
        public boolean knows(ArgFlags.Role role) {
            return role == ArgFlags.Role.INREG;
        }

        @Override
        public void assignArgument(ArgValue value, Breakdown breakdown, CCState state) {
            LLT part = breakdown.part();
            boolean narrow =
                    !widens && isGeneral(part) && value.type().element().bits() <= 16;
            List<PhysReg> own = narrow
                    ? List.of()
                    : isGeneral(part)
                            ? integers
                            : part.isVector()
                                    ? part.element().isFloat() && part.element().bits() == 16
                                            ? List.of()
                                            : vectors.stream()
                                                    .map(each -> X86CallingConvention.holding(part)
                                                            .get(each.encoding()))
                                                    .toList()
                                    : part == LLT.F32 || part == LLT.F64 ? vectors : List.of();
            if (state.freeAmong(own) == 0) {
                sysv.assignArgument(value, breakdown, state);
                return;
            }
            if (value.flags().byval() != null) {
                state.passByReference();
            } else if (widens && part == LLT.S32 && value.flags().extension() != Opcode.G_ANYEXT) {
                state.reshape(Breakdown.laneByLane(value.type(), Breakdown.whole(LLT.S64)));
            }
            for (int i = 0; i < breakdown.partCount(); i++) {
                if (!state.assignRegister(own)) {
                    X86CallingConvention.assignPart(part, state);
                }
            }
        }

        @Override
        public boolean assignResult(LLT part, CCState state) {
            return sysv.assignResult(part, state);
        }
    }

    /** Takes the result pointer in {@code rax}, and has four result registers of each kind. */
    record Swift(X86CallingConvention sysv) implements CallingConvention {
        @Override
        public Breakdown breakDown(ArgValue value) {
            return sysv.breakDown(value);
        }

        @Override
        public boolean knows(ArgFlags.Role role) {
            return true;
        }

        @Override
        public void assignArgument(ArgValue value, Breakdown breakdown, CCState state) {
            if (!value.flags().sret() || !state.assignRegister(List.of(RAX))) {
                sysv.assignArgument(value, breakdown, state);
            }
        }

        @Override
        public boolean assignResult(LLT part, CCState state) {
            boolean hasFour = part == LLT.F32 || part == LLT.F64 || part == LLT.F128;
            return state.assignRegister(
                            isGeneral(part) ? List.of(RAX, RDX, RCX, R8) : hasFour ? XMM.subList(0, 4) : List.of())
                    || sysv.assignResult(part, state);
        }
    }
}
