package dev.jisel.jit.internal;

import dev.jisel.codegen.internal.InProcess;
import dev.jisel.codegen.spi.ExtendedMachine;
import dev.jisel.codegen.spi.MachinePass;
import dev.jisel.codegen.spi.PassList;
import dev.jisel.codegen.spi.Processors;
import dev.jisel.codegen.spi.Target;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.codegen.spi.TargetOptions;
import dev.jisel.irtranslator.TargetLowering;
import dev.jisel.mir.FrameInfo;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineIRBuilder;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.Site;
import dev.jisel.mir.Symbol;
import dev.jisel.mir.SymbolRef;
import java.util.List;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/**
 * This machine's target, with one more pass. That makes each stack map and patch point one instruction of the size of a
 * call, so that a call can take its place while threads run through it or wait to return to it.
 */
record HostTarget(Target base, InProcess host) implements Target, MachinePass {
    /** With a hexadecimal number after it, a symbol that stands for that address. */
    static final String ABSOLUTE = "jisel.address.";

    static HostTarget find() {
        String architecture = System.getProperty("os.arch");
        String system = System.getProperty("os.name");
        for (InProcess.Provider provider :
                ServiceLoader.load(InProcess.Provider.class, HostTarget.class.getClassLoader())) {
            if (provider.target().architectures().contains(architecture) && system.equals("Linux")) {
                return new HostTarget(provider.target(), provider.inProcess());
            }
        }
        throw new UnsupportedOperationException(
                "no target on the class path can run code in a JVM on " + architecture + " " + system);
    }

    @Override
    public List<String> architectures() {
        return base.architectures();
    }

    @Override
    public String description() {
        return base.description();
    }

    @Override
    public @Nullable Processors processors() {
        return base.processors();
    }

    @Override
    public TargetMachine createMachine(TargetOptions options) {
        TargetMachine machine = base.createMachine(options);
        return new ExtendedMachine(machine) {
            @Override
            public TargetLowering targetLowering() {
                return machine.targetLowering();
            }

            @Override
            public void addPasses(PassList passes) {
                super.addPasses(passes);
                passes.insertBefore("patch-sites", HostTarget.this);
            }
        };
    }

    @Override
    public String name() {
        return "open-sites";
    }

    @Override
    public void run(MachineFunction function, TargetMachine machine) {
        if (!function.frame().has(FrameInfo.Flag.SITES)) {
            return;
        }
        for (MachineBasicBlock block : function.blocks()) {
            for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
                if (instr.is(InstrDesc.Trait.SITE) && !new Site(instr).isStatepoint()) {
                    open(instr, new MachineIRBuilder(function));
                }
            }
        }
    }

    private void open(MachineInstr instr, MachineIRBuilder builder) {
        int bytes = host.call(0, 0).length;
        boolean calls = instr.opcode() != Opcode.STACKMAP;
        new Site(instr).setHeader(Site.BYTES, calls ? bytes : 0);
        if (!calls) {
            builder.after(instr).emit(Opcode.NOPS, Imm.of(bytes));
            return;
        }
        // A local symbol gets the plain call, and the link adds a stub if that does not reach.
        String target = switch (instr.use(Site.TARGET)) {
            case SymbolRef callee -> callee.symbol().name();
            case Imm address when address.value() != 0 -> ABSOLUTE + Long.toHexString(address.value());
            default -> null;
        };
        if (target != null) {
            instr.setOperand(instr.defCount() + Site.TARGET, new SymbolRef(new Symbol(target, Symbol.Reach.LOCAL)));
        }
    }
}
