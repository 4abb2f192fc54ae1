package dev.jisel.cli.internal;

import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Jisel;
import dev.jisel.codegen.spi.ExtendedMachine;
import dev.jisel.codegen.spi.MachinePass;
import dev.jisel.codegen.spi.PassList;
import dev.jisel.codegen.spi.Target;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.codegen.spi.TargetOptions;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;

/** A target that is a built-in one with a change, under the name {@code variant}. */
record Variant(String base, UnaryOperator<TargetMachine> change) implements Target {
    @Override
    public List<String> architectures() {
        return List.of("variant");
    }

    @Override
    public String description() {
        return base + " with a change";
    }

    @Override
    public TargetMachine createMachine(TargetOptions options) {
        return change.apply(new Jisel(CompileOptions.DEFAULT.withTriple(base))
                .target()
                .createMachine(new TargetOptions(
                        base, options.cpu(), options.features(), options.abi(), options.positionIndependent())));
    }

    /** A variant with one more pass, which sees each instruction. */
    static Variant withPass(String base, String after, BiConsumer<MachineInstr, TargetMachine> step) {
        return new Variant(base, machine -> new ExtendedMachine(machine) {
            @Override
            public void addPasses(PassList passes) {
                super.addPasses(passes);
                passes.insertAfter(after, new MachinePass() {
                    @Override
                    public String name() {
                        return "planted";
                    }

                    @Override
                    public void run(MachineFunction function, TargetMachine target) {
                        for (MachineBasicBlock block : function.blocks()) {
                            for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
                                step.accept(instr, target);
                            }
                        }
                    }
                });
            }
        });
    }

    /** A variant in which one method of a part of the machine, such as its encoder, gives other answers. */
    static <T> Variant withAnswer(String base, Class<T> part, String method, BiFunction<T, Object[], Object> answer) {
        return new Variant(
                base,
                machine -> proxy(
                        TargetMachine.class,
                        machine,
                        (called, arguments, real) -> called.getReturnType() == part
                                ? proxy(
                                        part,
                                        part.cast(real.call()),
                                        (inner, values, own) -> inner.getName().equals(method)
                                                ? answer.apply(part.cast(real.call()), values)
                                                : own.call())
                                : real.call()));
    }

    private interface Interceptor {
        Object answer(Method method, Object[] arguments, Callable<Object> real) throws Exception;
    }

    private static <T> T proxy(Class<T> type, T real, Interceptor interceptor) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(),
                new Class<?>[] {type},
                (self, method, arguments) ->
                        interceptor.answer(method, arguments, () -> method.invoke(real, arguments))));
    }

    static CompileOptions options() {
        return CompileOptions.DEFAULT.withTriple("variant");
    }

    Jisel jisel(UnaryOperator<CompileOptions> settings) {
        return new Jisel(settings.apply(options()), List.of(this));
    }
}
