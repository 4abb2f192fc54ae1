package dev.jisel.x86;

import dev.jisel.calllowering.CallLowering;
import dev.jisel.calllowering.abi.CAbi;
import dev.jisel.codegen.spi.Encoder;
import dev.jisel.codegen.spi.FrameLowering;
import dev.jisel.codegen.spi.InstrInfo;
import dev.jisel.codegen.spi.ModuleConventions;
import dev.jisel.codegen.spi.PassList;
import dev.jisel.codegen.spi.Processors;
import dev.jisel.codegen.spi.Target;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.codegen.spi.TargetOptions;
import dev.jisel.codegen.spi.Toolchain;
import dev.jisel.ir.DataLayout;
import dev.jisel.ir.InputError;
import dev.jisel.irtranslator.TargetLowering;
import dev.jisel.isel.PatternTable;
import dev.jisel.legalizer.LegalizerInfo;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.LLT;
import dev.jisel.mir.RegisterClass;
import dev.jisel.mir.RegisterInfo;
import dev.jisel.regbank.BankMappings;
import java.util.ArrayList;
import java.util.List;

/** x86-64 on ELF systems. */
public final class X86Target implements Target {
    private static final List<String> OTHER_ABIS =
            List.of("windows", "win32", "mingw", "cygwin", "uefi", "apple", "darwin", "x32");

    @Override
    public List<String> architectures() {
        return List.of("x86_64", "amd64");
    }

    @Override
    public String description() {
        return "64-bit x86 with the System V ABI";
    }

    @Override
    public Processors processors() {
        return X86Processors.TABLE;
    }

    @Override
    public TargetMachine createMachine(TargetOptions options) {
        for (String system : OTHER_ABIS) {
            if (options.triple().contains(system)) {
                throw new InputError("the triple '" + options.triple()
                        + "' is not supported: x86-64 is for ELF and the System V ABI");
            }
        }
        if (!options.abi().isEmpty()) {
            throw new InputError("x86-64 has no ABI '" + options.abi() + "'");
        }
        X86Subtarget subtarget = X86Subtarget.of(options);
        if (subtarget.avx()) {
            VexForms.buildRows();
        }
        DataLayout layout =
                new DataLayout("e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128");
        return new Machine(
                layout,
                subtarget.registers(),
                new X86CallLowering(subtarget),
                new X86TargetLowering(subtarget),
                new X86LegalizerInfo(subtarget),
                X86Banks.mappings(subtarget),
                X86Patterns.create(subtarget),
                new X86InstrInfo(),
                new X86FrameLowering(),
                new X86Encoder(subtarget.callThunk() == null),
                subtarget,
                options);
    }

    private record Machine(
            DataLayout dataLayout,
            RegisterInfo registers,

            CallLowering callLowering,
            TargetLowering targetLowering,
            LegalizerInfo legalizerInfo,
            BankMappings bankMappings,
            PatternTable patterns,
            InstrInfo instrInfo,
            FrameLowering frameLowering,
            Encoder encoder,
            X86Subtarget subtarget,
            TargetOptions options)
            implements TargetMachine {
        @Override
        public void addPasses(PassList passes) {
            passes.insertAfter("expand-pseudos", new X87Stack());
            passes.insertAfter("fallthrough", new X86Hardening(subtarget));
            passes.insertAfter("patch-sites", new BranchTracking());

            if (subtarget.avx()) {
                passes.insertAfter("select", new VexForms());
                passes.insertAfter("x86-harden", new UpperHalves());
            }
            passes.insertBefore("patch-sites", new EntryCall());
        }

        /** MIR text may name any of them, so this builds those of the extensions too. */
        @Override
        public List<InstrDesc> instructions() {
            VexForms.buildRows();
            List<InstrDesc> rows = new ArrayList<>(X86Row.all());
            rows.addAll(FlagResult.ALL.values());
            rows.addAll(X87Transfer.ALL);
            return rows;
        }

        @Override
        public ModuleConventions moduleConventions() {
            return new X86ModuleConventions(subtarget);
        }

        @Override
        public CAbi cAbi() {
            return new X86CAbi(dataLayout, subtarget.avx());
        }

        @Override
        public Toolchain toolchain() {
            return new X86Toolchain(subtarget, options, cAbi());
        }

        @Override
        public RegisterClass classOf(LLT type) {
            if (type.isScalar() || type.isPointer()) {
                return X86Registers.GR64;
            }
            return type.bits() <= 64 ? X86Registers.FR64 : type.bits() <= 128 ? X86Registers.VR128 : X86Registers.VR256;
        }
    }
}
