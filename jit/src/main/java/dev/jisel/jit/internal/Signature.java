package dev.jisel.jit.internal;

import dev.jisel.ir.CallAttributes;
import dev.jisel.ir.Function;
import dev.jisel.ir.FunctionType;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The type of a function that Java can call or be, and the adapters for both directions. */
record Signature(Carrier result, List<Carrier> parameters) {
    /** Making a downcall takes far longer than compiling a small function. */
    private static final Map<Signature, MethodHandle> DOWNCALLS = new ConcurrentHashMap<>();

    /** Throws {@link IllegalArgumentException} with the reason if there is none. */
    static Signature of(Function function) {
        FunctionType type = function.functionType();
        CallAttributes attributes = function.attributes();
        if (type.variadic() || !attributes.convention().equals("ccc")) {
            throw new IllegalArgumentException("it is " + (type.variadic() ? "variadic" : attributes.convention()));
        }
        List<Carrier> parameters = new ArrayList<>();
        for (int i = 0; i < type.parameters().size(); i++) {
            parameters.add(Carrier.of(type.parameters().get(i), attributes.parameter(i)));
        }
        return new Signature(Carrier.of(type.result(), attributes.result()), parameters);
    }

    static Signature of(MethodType type) {
        return new Signature(
                Carrier.of(type.returnType()),
                type.parameterList().stream().map(Carrier::of).toList());
    }

    MethodType methodType() {
        return MethodType.methodType(
                result.java,
                parameters.stream().<Class<?>>map(each -> each.java).toList());
    }

    private FunctionDescriptor descriptor(Carrier returned) {
        MemoryLayout[] layouts = parameters.stream().map(Carrier::layout).toArray(MemoryLayout[]::new);
        return returned == Carrier.VOID
                ? FunctionDescriptor.ofVoid(layouts)
                : FunctionDescriptor.of(returned.layout(), layouts);
    }

    /** A handle that calls an address, and keeps its module in memory meanwhile. */
    MethodHandle downcall(Lifetime module, long address) {
        return MethodHandles.insertArguments(
                DOWNCALLS.computeIfAbsent(this, Signature::guardedDowncall),
                0,
                module,
                MemorySegment.ofAddress(address));
    }

    /** Takes a {@link Lifetime} and an address in front of the arguments. */
    private MethodHandle guardedDowncall() {
        MethodHandle call = Linker.nativeLinker().downcallHandle(descriptor(result));
        for (int i = 0; i < parameters.size(); i++) {
            call = MethodHandles.filterArguments(call, i + 1, parameters.get(i).extension());
        }
        call = MethodHandles.explicitCastArguments(call, methodType().insertParameterTypes(0, MemorySegment.class));
        call = MethodHandles.dropArguments(call, 0, Caller.class, Lifetime.class);

        MethodHandle leave = Handles.find(Caller.class, "leave", void.class, Caller.class, Lifetime.class);
        if (result != Carrier.VOID) {
            MethodHandle keep =
                    MethodHandles.dropArguments(MethodHandles.identity(result.java), 1, Caller.class, Lifetime.class);
            leave = MethodHandles.foldArguments(keep, 1, leave);
        }
        call = MethodHandles.tryFinally(call, MethodHandles.dropArguments(leave, 0, Throwable.class));
        return MethodHandles.foldArguments(call, Handles.find(Caller.class, "enter", Caller.class, Lifetime.class));
    }

    /** The address of a stub that calls a method. An exception that reached the stub would end the JVM. */
    long upcall(MethodHandle method, Arena arena) {
        MethodHandle convert = result == Carrier.POINTER
                ? Handles.find(Signature.class, "address", long.class, MemorySegment.class)
                : result.extension();
        FunctionDescriptor descriptor = descriptor(result == Carrier.POINTER ? Carrier.LONG : result);
        MethodHandle fixed = method.asFixedArity();
        MethodHandle call = MethodHandles.explicitCastArguments(
                convert == null ? fixed : MethodHandles.filterReturnValue(fixed, convert), descriptor.toMethodType());
        MethodHandle zero =
                MethodHandles.empty(MethodType.methodType(call.type().returnType(), Throwable.class));
        MethodHandle fail =
                MethodHandles.foldArguments(zero, Handles.find(Caller.class, "fail", void.class, Throwable.class));
        return Linker.nativeLinker()
                .upcallStub(MethodHandles.catchException(call, Throwable.class, fail), descriptor, arena)
                .address();
    }

    static long address(MemorySegment pointer) {
        if (!pointer.isNative()) {
            throw new IllegalArgumentException("a pointer cannot lead into the Java heap");
        }
        return pointer.address();
    }
}
