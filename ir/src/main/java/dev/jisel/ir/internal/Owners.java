package dev.jisel.ir.internal;

import dev.jisel.ir.BasicBlock;
import dev.jisel.ir.Function;
import dev.jisel.ir.GlobalValue;
import dev.jisel.ir.IRModule;
import dev.jisel.ir.IRPrinter;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.Names;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Says where a position is by the model alone: the global, and the instruction if it is in a body. */
public final class Owners implements IntFunction<@Nullable String> {
    private final IRModule module;
    private final Map<Integer, Supplier<String>> places = new HashMap<>();

    public Owners(IRModule module) {
        this.module = module;
    }

    @Override
    public synchronized @Nullable String apply(int position) {
        if (places.isEmpty()) {
            for (List<? extends GlobalValue> globals :
                    List.of(module.variables(), module.functions(), module.aliases())) {
                globals.forEach(this::add);
            }
        }
        Supplier<String> place = position == InputError.NO_POSITION ? null : places.get(position);
        return place == null ? null : place.get();
    }

    private void add(GlobalValue global) {
        String name = Names.display(global.name());
        places.put(global.header().position(), () -> name);
        if (!(global instanceof Function function) || function.isDeclaration()) {
            return;
        }
        try {
            for (BasicBlock block : function.readBody().blocks()) {
                for (Instruction instruction : block.instructions()) {
                    places.putIfAbsent(
                            instruction.position(), () -> name + ", at '" + IRPrinter.print(instruction) + "'");
                }
            }
        } catch (InputError malformed) {
            places.put(malformed.position(), () -> name);
        }
    }
}
