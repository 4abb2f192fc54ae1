package dev.jisel.irtranslator.internal;

import dev.jisel.calllowering.ArgValue;
import dev.jisel.calllowering.CallConv;
import dev.jisel.calllowering.CallLoweringInfo;
import dev.jisel.ir.CallAttributes;
import dev.jisel.ir.Constant;
import dev.jisel.ir.DataLayout;
import dev.jisel.ir.Function;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.SpecialType;
import dev.jisel.ir.Value;
import dev.jisel.mir.CodeBuilder;
import dev.jisel.mir.FrameInfo;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.Operation;
import dev.jisel.mir.Site;
import dev.jisel.mir.StackObject;
import dev.jisel.mir.Symbol;
import dev.jisel.mir.SymbolRef;
import dev.jisel.mir.VReg;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Translates {@code llvm.experimental.stackmap} and {@code llvm.experimental.patchpoint}. */
final class StackMaps {
    /** The section has 16 bits for the number of a record's locations, and for the size of each. */
    private static final int LARGEST_COUNT = 0xFFFF;

    private static final int LONGEST_SHADOW = 1 << 20;
    private static final int PATCHPOINT_HEADER = 4;

    private final IntrinsicCall call;
    private final Instruction instruction;
    private final CodeBuilder builder;
    private final DataLayout layout;
    private final List<MachineOperand> uses;

    private StackMaps(IntrinsicCall call) {
        this.call = call;
        this.instruction = call.instruction();
        this.builder = call.builder();
        this.layout = call.values().layout();
        this.uses =
                header(builder, immediate(instruction, 0, "the id"), immediate(instruction, 1, "the number of bytes"));
        checkCount(call.argumentCount());
    }

    /** The first uses of a site, to which its entries are added. */
    static List<MachineOperand> header(CodeBuilder builder, long id, long bytes) {
        if (bytes < 0 || bytes > LONGEST_SHADOW) {
            throw new InputError("the number of bytes must be from 0 to " + LONGEST_SHADOW);
        }
        builder.function().frame().set(FrameInfo.Flag.SITES);
        return new ArrayList<>(List.of(Imm.of(id), Imm.of(bytes), Imm.of(0), Imm.of(0), Imm.of(0)));
    }

    static void checkCount(int locations) {
        if (locations > LARGEST_COUNT) {
            throw new InputError("more than " + LARGEST_COUNT + " operands do not fit a stack map record");
        }
    }

    /** The bytes of a live value. */
    static long sizeOf(Value value, DataLayout layout) {
        if (value.type() instanceof SpecialType) {
            throw new InputError("a live value cannot have the type " + value.type());
        }
        long size = layout.storeSize(value.type());
        if (size > LARGEST_COUNT) {
            throw new InputError(
                    "a live value of more than " + LARGEST_COUNT + " bytes does not fit a stack map record");
        }
        return size;
    }

    static void stackMap(IntrinsicCall call) {
        StackMaps site = new StackMaps(call);
        site.addLiveValues(2);
        site.emit(Opcode.G_STACKMAP, List.of());
    }

    static void patchPoint(IntrinsicCall call) {
        new StackMaps(call).patchPoint();
    }

    private Value argument(int index) {
        return instruction.operand(index + 1);
    }

    static long immediate(Instruction call, int index, String what) {
        if (index >= call.argumentCount() || !(call.operand(index + 1) instanceof Constant.Int constant)) {
            throw new InputError(what + " must be a constant integer");
        }
        return constant.value();
    }

    private void patchPoint() {
        long count = immediate(instruction, 3, "the number of arguments");
        if (count < 0 || count > call.argumentCount() - PATCHPOINT_HEADER) {
            throw new InputError("the patch point has fewer arguments than it says");
        }
        uses.set(Site.TARGET, target(argument(2)));
        int firstLive = PATCHPOINT_HEADER + (int) count;
        CallAttributes attributes = instruction.detail(Instruction.Call.class).attributes();
        if (attributes.convention().equals("anyregcc")) {
            for (int i = PATCHPOINT_HEADER; i < firstLive; i++) {
                VReg value = call.argument(i);
                Site.addEntry(uses, Site.Kind.ANY_REGISTER, value.type().bytes(), value, 0);
            }
            addLiveValues(firstLive);
            if (instruction.type() == SpecialType.VOID) {
                emit(Opcode.G_PATCHPOINT_ANYREG, List.of());
                return;
            }
            // The patch may leave anything above the result's bits, where a target may expect a narrow value to be
            // extended.
            LLT word = builder.function().pointerType().asScalar();
            boolean narrow = call.type().isScalar() && call.type().bits() < word.bits();
            VReg result = builder.function().newVReg(narrow ? word : call.type());
            emit(Opcode.G_PATCHPOINT_ANYREG, List.of(result));
            call.define(narrow ? builder.resize(Opcode.G_TRUNC, call.type(), result) : result);
        } else {

            addLiveValues(firstLive);
            callByConvention(attributes, firstLive);
        }
    }

    private MachineOperand target(Value target) {
        if (target instanceof Constant.Zero) {
            return Imm.of(0);
        }
        if (target instanceof Function function) {
            return new SymbolRef(Symbol.of(function));
        }
        if (target instanceof Constant.Expression cast
                && cast.operation().kind() == Instruction.Kind.INTTOPTR
                && cast.operation().operand(0) instanceof Constant.Int address) {
            return Imm.of(address.value());
        }
        throw new InputError("the target of a patch point must be null, a function or a constant address");
    }

    private void callByConvention(CallAttributes attributes, int end) {
        List<ArgValue> arguments = new ArrayList<>();
        List<ArgValue> results = new ArrayList<>();
        List<VReg> registers = new ArrayList<>();
        for (int i = PATCHPOINT_HEADER; i < end; i++) {
            ArgValue.split(argument(i).type(), attributes.parameter(i), false, layout, arguments);
            registers.addAll(call.values().leaves(argument(i)));
        }
        ArgValue.split(instruction.type(), attributes.result(), false, layout, results);
        CallConv convention = Calls.conventionOfCall(attributes, call.lowering());
        convention.check(arguments, results, false);
        if (convention.is(CallConv.Trait.CALLEE_POPS)) {
            throw new InputError("a patch point in the calling convention '" + convention + "' is not supported");
        }
        VReg callee = builder.undefined(builder.function().pointerType());
        int alignment = results.isEmpty() ? 1 : layout.alignment(instruction.type());
        call.values()
                .define(
                        instruction,
                        Objects.requireNonNull(call.lowering()
                                .lowerCall(
                                        builder,
                                        new CallLoweringInfo(
                                                callee,
                                                arguments,
                                                registers,
                                                results,
                                                alignment,
                                                false,
                                                null,
                                                false,
                                                uses,
                                                convention,
                                                false))));
    }

    private void emit(Opcode opcode, List<MachineOperand> results) {
        uses.addAll(0, results);
        builder.insert(opcode.desc(), results.size(), null, uses.toArray(new MachineOperand[0]));
    }

    private void addLiveValues(int first) {
        for (int i = first; i < call.argumentCount(); i++) {
            Value value = argument(i);
            long size = sizeOf(value, layout);
            if (value.type().isAggregate()) {
                addInMemory(value, size);
                continue;
            }
            VReg register = call.values().get(value);
            if (!addIfFixed(uses, register, size)) {
                Site.addEntry(uses, Site.Kind.REGISTER, size, register, 0);
            }
        }
    }

    /** Adds an entry for a constant or the address of a stack object. Returns false for any other value. */
    static boolean addIfFixed(List<MachineOperand> uses, VReg value, long size) {
        Operation definition = value.definition();
        if (definition == null) {
            return false;
        }
        Opcode opcode = definition.opcode();
        if (opcode == Opcode.G_FRAME_INDEX) {
            Site.addEntry(uses, Site.Kind.DIRECT, size, definition.operand(1), 0);
            return true;
        }
        if ((opcode == Opcode.G_CONSTANT || opcode == Opcode.G_FCONSTANT)
                && definition.operand(1) instanceof Imm constant) {
            addConstant(uses, value.type() == LLT.S1 ? constant.value() & 1 : constant.value());
            return true;
        }
        return false;
    }

    static void addConstant(List<MachineOperand> uses, long number) {
        Site.addEntry(uses, Site.Kind.CONSTANT, Long.BYTES, MachineOperand.Absent.NO_REGISTER, number);
    }

    /** MIR has no aggregates, so their leaves are stored here. The legalizer does the same for other wide values. */
    private void addInMemory(Value aggregate, long size) {
        StackObject slot = builder.function().frame().addLocal(size, layout.alignment(aggregate.type()));
        call.values().store(aggregate, builder.frameIndex(slot), slot.alignment(), false);
        Site.addEntry(uses, Site.Kind.INDIRECT, size, slot, 0);
    }
}
