package dev.jisel.codegen.internal.emit;

import dev.jisel.codegen.spi.Encoder;
import dev.jisel.ir.Attributes;
import dev.jisel.ir.Function;
import dev.jisel.ir.GlobalAlias;
import dev.jisel.ir.GlobalValue;
import dev.jisel.ir.IRModule;
import dev.jisel.ir.ModuleFlag;
import dev.jisel.mir.InstrDesc.Trait;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.Symbol;
import dev.jisel.mir.SymbolRef;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Binds the symbols that a module's code names, as the module asks, and notes which declarations are in use. */
final class References {
    /** The symbols that are declared hidden or protected. */
    private final Set<String> restricted = new HashSet<>();

    private final Set<String> restrictedInUse = ConcurrentHashMap.newKeySet();

    /** For each exported definition that the code takes to be its own, a label that no other can replace. */
    private final Map<String, Symbol> localAliases = new HashMap<>();

    /** Whether the loader is to bind a function before the program starts, where that is not as for library calls. */
    private final Set<String> boundOtherwise = new HashSet<>();

    private final boolean eagerLibcalls;

    References(IRModule module, List<GlobalValue> globals, boolean sharedObject) {
        this.eagerLibcalls = "1".equals(module.get(ModuleFlag.RT_LIB_USE_GOT));
        for (GlobalValue global : globals) {
            GlobalValue.Header header = global.header();
            boolean exported = header.visibility() == GlobalValue.Visibility.DEFAULT;
            if (global.isDeclaration() && !exported) {
                restricted.add(Symbol.of(global).name());
            } else if (sharedObject && exported && header.dsoLocal() && isFinal(global)) {
                String name = Symbol.of(global).name();
                localAliases.put(name, new Symbol(".Llocal." + name, Symbol.Reach.LOCAL));
            }
            boolean eager = global instanceof Function function
                    && function.attributes().function().has(Attributes.Flag.NONLAZYBIND);
            if (eager != eagerLibcalls && global.isCode()) {
                boundOtherwise.add(Symbol.of(global).name());
            }
        }
    }

    /** Whether code reaches a definition by its distance, and the static linker cannot choose another. */
    private static boolean isFinal(GlobalValue global) {
        GlobalValue.Header header = global.header();
        return !global.isDeclaration()
                && header.linkage() == GlobalValue.Linkage.EXTERNAL
                && header.threadLocal() == GlobalValue.ThreadLocalModel.NONE
                && header.comdat() == null
                && !(global instanceof GlobalAlias alias
                        && alias.target() instanceof GlobalValue base
                        && base.header().comdat() != null)
                && Symbol.of(global).reach() == Symbol.Reach.LOCAL;
    }

    /** Rewrites the operands of a finished function. Many threads may call this at once. */
    void bind(MachineFunction function, Encoder encoder) {
        String eager = eagerLibcalls || !boundOtherwise.isEmpty() ? encoder.eagerCallModifier() : null;
        if (eager == null && restricted.isEmpty() && localAliases.isEmpty()) {
            return;
        }
        for (MachineBasicBlock block : function.blocks()) {
            for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
                for (int i = 0; i < instr.operandCount(); i++) {
                    if (instr.operand(i) instanceof SymbolRef use) {
                        instr.setOperand(i, bound(use, eager != null && isPlainCall(instr) ? eager : null));
                    }
                }
            }
        }
    }

    /** The call in a patch point has its size already. */
    private static boolean isPlainCall(MachineInstr instr) {
        MachineInstr before = instr.previous();
        return instr.opcode() == Opcode.TARGET
                && (instr.is(Trait.CALL) || instr.is(Trait.RETURN))
                && (before == null || !before.is(Trait.SITE) || before.opcode() == Opcode.STACKMAP);
    }

    private SymbolRef bound(SymbolRef use, @Nullable String eager) {
        String name = use.symbol().name();
        note(name);
        if (use.symbol().reach() == Symbol.Reach.LOCAL) {
            Symbol alias = localAliases.get(name);
            return alias == null ? use : new SymbolRef(alias, use.offset(), use.modifier());
        }
        return eager != null && use.offset() == 0 && eagerLibcalls != boundOtherwise.contains(name)
                ? use.with(eager)
                : use;
    }

    /** Notes that code or data names a symbol. */
    void note(@Nullable String name) {
        if (name != null && restricted.contains(name)) {
            restrictedInUse.add(name);
        }
    }

    boolean isRestrictedAndInUse(String name) {
        return restrictedInUse.contains(name);
    }

    /** The label that code uses in place of a symbol, and that has to be defined with it; null if there is none. */
    @Nullable
    String localAlias(String name) {
        Symbol alias = localAliases.get(name);
        return alias == null ? null : alias.name();
    }
}
