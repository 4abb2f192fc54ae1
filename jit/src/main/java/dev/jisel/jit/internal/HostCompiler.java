package dev.jisel.jit.internal;

import dev.jisel.codegen.CompileException;
import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.internal.InProcess;
import dev.jisel.codegen.internal.Machines;
import dev.jisel.codegen.internal.ModuleCompiler;
import dev.jisel.codegen.internal.Subtargets;
import dev.jisel.ir.BasicBlock;
import dev.jisel.ir.Function;
import dev.jisel.ir.GlobalAlias;
import dev.jisel.ir.GlobalValue;
import dev.jisel.ir.GlobalVariable;
import dev.jisel.ir.IRModule;
import dev.jisel.ir.IRParser;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.ModuleFlag;
import dev.jisel.ir.Source;
import dev.jisel.mir.FrameInfo;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.Symbol;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Compiles modules for this process: as for a shared object, whose neighbours may be anywhere. */
final class HostCompiler {
    final InProcess host;
    private final Machines machines;

    HostCompiler() {
        HostTarget target = HostTarget.find();
        this.host = target.host();
        this.machines = new Machines(List.of(target));
    }

    /** The source is read if the module is null. */
    Compiled compile(Source source, @Nullable IRModule given, CompileOptions chosen) throws CompileException {
        try {
            IRModule module = (given != null ? given : IRParser.parse(source)).without(ModuleFlag.PIE_LEVEL);
            module.variables().forEach(HostCompiler::allowToBeFar);
            Map<String, List<Integer>> positions = new ConcurrentHashMap<>();
            CompileOptions options = chosen.withFileType(CompileOptions.FileType.OBJECT)
                    .withPositionIndependent(true)
                    .withStop(null);
            Subtargets subtargets = new Subtargets(machines, module, options, false);
            ModuleCompiler compiler = new ModuleCompiler(module, null, subtargets, options);
            byte[] object = compiler.run(function -> noteSites(function, positions));

            Map<String, Function> functions = new HashMap<>();
            List<Compiled.Origin> sites = new ArrayList<>();
            for (Function function : module.functions()) {
                String name = Symbol.of(function).name();
                functions.put(name, function);
                if (positions.containsKey(name)) {
                    addOrigins(function, positions.get(name), sites);
                }
            }
            for (GlobalAlias alias : module.aliases()) {
                if (!alias.isIfunc() && alias.target() instanceof Function function) {
                    functions.put(Symbol.of(alias).name(), function);
                }
            }
            return new Compiled(
                    object,
                    functions,
                    sites,
                    compiler.layout(),
                    module.warnings().diagnose(source));
        } catch (InputError error) {
            throw CompileException.of(source, error);
        }
    }

    /** Another module may hold a variable, though the code was told that it is near. A large one is reached by a table. */
    private static void allowToBeFar(GlobalVariable variable) {
        GlobalValue.Linkage linkage = variable.header().linkage();
        boolean own = !variable.isDeclaration() && (linkage == GlobalValue.Linkage.EXTERNAL || linkage.isLocal());
        if (!own && Symbol.of(variable).reach() == Symbol.Reach.LOCAL) {
            variable.setCodeModel("large");
        }
    }

    private static void noteSites(MachineFunction function, Map<String, List<Integer>> positions) {
        if (!function.frame().has(FrameInfo.Flag.SITES)) {
            return;
        }
        List<Integer> own = new ArrayList<>();
        for (MachineBasicBlock block : function.blocks()) {
            for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
                if (instr.is(InstrDesc.Trait.SITE)) {
                    own.add(instr.position());
                }
            }
        }
        positions.put(function.symbol().name(), own);
    }

    private static void addOrigins(Function function, List<Integer> positions, List<Compiled.Origin> sites) {
        Map<Integer, Instruction> calls = new HashMap<>();
        for (BasicBlock block : function.readBody().blocks()) {
            for (Instruction instruction : block.instructions()) {
                if (instruction.detail() instanceof Instruction.Call) {
                    calls.put(instruction.position(), instruction);
                }
            }
        }
        for (int position : positions) {
            sites.add(new Compiled.Origin(
                    function, Objects.requireNonNull(calls.get(position), "a site lost its position")));
        }
    }
}
