package dev.jisel.testkit.internal;

import static dev.jisel.mir.Opcode.*;

import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.ir.AtomicOrdering;
import dev.jisel.ir.Condition;
import dev.jisel.ir.InputError;
import dev.jisel.isel.internal.InstructionSelect;
import dev.jisel.legalizer.Legalizer;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.OperandInfo;
import dev.jisel.mir.Operation;
import dev.jisel.mir.VReg;
import dev.jisel.mir.verifier.MachineVerifier;
import dev.jisel.regbank.BankMappings;
import dev.jisel.regbank.RegBankSelect;
import dev.jisel.testkit.internal.Sample.Source;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Legalizes and selects each generic operation on each register type and on the common other types, and keeps what goes
 * wrong. A legal one is tried again with constants, loads and addresses as operands, which reach further patterns, and in each of its bank mappings.
 */
public final class SampleOperations {
    private static final int ADDRESS_SPACES = 16;

    private static final Set<Opcode> OF_THE_STACK =
            Set.of(G_FRAME_INDEX, G_DYN_STACKALLOC, G_STACKSAVE, G_STACKRESTORE);

    private final TargetMachine machine;
    private final List<LLT> types;
    /** One message for each first line. */
    private final Map<String, String> missing = new LinkedHashMap<>();

    private final Set<String> misfits = new LinkedHashSet<>();

    public SampleOperations(TargetMachine machine) {
        this.machine = machine;
        Set<LLT> all = new LinkedHashSet<>(machine.legalizerInfo().registerTypes());
        Collections.addAll(all, LLT.S1, LLT.S8, LLT.S16, LLT.S32, LLT.S64, LLT.F32, LLT.F64);
        for (int space = 0; space < ADDRESS_SPACES; space++) {
            if (machine.targetLowering().hasAddressSpace(space)) {
                all.add(LLT.pointer(space, machine.dataLayout().pointerBits(space)));
            }
        }
        this.types = List.copyOf(all);
        for (Opcode opcode : Opcode.values()) {
            boolean unused =
                    opcode == Opcode.G_BRJT && !machine.targetLowering().usesJumpTables();
            if (opcode.isGeneric()
                    && opcode != G_PHI
                    && !unused
                    && !opcode.desc().is(InstrDesc.Trait.SITE)) {
                tryTypes(opcode, List.of());
            }
        }
    }

    public List<String> missing() {
        return List.copyOf(missing.values());
    }

    public List<String> misfits() {
        return List.copyOf(misfits);
    }

    private void tryTypes(Opcode opcode, List<LLT> chosen) {
        if (opcode.operandOfType(chosen.size()) < 0) {
            details(opcode, chosen).forEach(detail -> trySample(new Sample(machine, opcode, chosen, detail)));
            return;
        }
        for (LLT type : types) {
            tryTypes(opcode, Stream.concat(chosen.stream(), Stream.of(type)).toList());
        }
    }

    private static IntStream details(Opcode opcode, List<LLT> types) {
        if (opcode.desc().is(InstrDesc.Trait.LOADS) || opcode == G_STORE) {
            return IntStream.of(1, 2, 4, types.get(0).bytes()).distinct();
        }
        if (IntStream.range(0, opcode.desc().operandCount())
                .anyMatch(i -> opcode.desc().operand(i).kind() == OperandInfo.Kind.CONDITION)) {
            return Stream.of(Condition.values())
                    .filter(condition ->
                            condition.isFloat() == types.get(1).element().isFloat())
                    .mapToInt(Condition::ordinal);
        }
        return switch (opcode) {
            case G_FENCE -> IntStream.rangeClosed(AtomicOrdering.ACQUIRE.ordinal(), AtomicOrdering.SEQ_CST.ordinal());
            case G_SEXT_INREG -> IntStream.of(1, 8, 16, 32);
            case G_CONSTANT, G_FCONSTANT -> IntStream.of(0, 1, -1, 100, 0x12345);
            default -> IntStream.of(1);
        };
    }

    private void trySample(Sample sample) {
        if (OF_THE_STACK.contains(sample.opcode()) && sample.types().get(0).addressSpace() != 0) {
            return;
        }
        Operation operation = sample.wellFormed();
        if (operation == null) {
            return;
        }
        boolean legal = machine.legalizerInfo().isLegal(operation);
        if (!legal && operation.opcode() != G_BITCAST && sample.types().stream().anyMatch(LLT::isVector)) {
            return;
        }
        compile(sample.build(-1, Source.UNKNOWN), null);
        for (BankMappings.Mapping mapping :
                legal ? machine.bankMappings().of(operation) : List.<BankMappings.Mapping>of()) {
            if (!mapping.banks().isEmpty()) {
                compile(sample.build(-1, Source.UNKNOWN), new Away(sample.opcode(), mapping));
            }
        }
        for (int use = 0; legal && use < Math.min(operation.useCount(), 3); use++) {
            for (Source source : Source.values()) {
                if (source != Source.UNKNOWN
                        && operation.use(use) instanceof VReg value
                        && source.suits(value.type())) {
                    compile(sample.build(use, source), null);
                }
            }
        }
    }

    private void compile(MachineFunction function, @Nullable Away away) {
        try {
            Legalizer.run(function, machine.legalizerInfo(), machine.callLowering());
        } catch (RuntimeException error) {
            // A target may refuse an operation, but its custom actions must keep to the rows.
            if (!(error instanceof InputError)
                    || message(error).contains(" declare")
                    || message(error).contains("its custom action")) {
                misfits.add(message(error));
            }
            return;
        }
        try {
            if (away == null) {
                RegBankSelect.run(function, machine);
            } else {
                away.assignBanks(function, machine);
            }
            InstructionSelect.run(function, machine.patterns(), machine);
            MachineVerifier.verify(function, machine, machine.legalizerInfo()::isLegal);
        } catch (RuntimeException error) {
            String message = message(error);
            if (message.startsWith("cannot select")) {
                missing.putIfAbsent(
                        message.split("\n", 2)[0], message + "\n  add a pattern for it, or a rule that lowers it");
            } else {
                misfits.add(message);
            }
        }
    }

    /** Without the numbers of registers, which mean nothing outside the sample. */
    private static String message(RuntimeException error) {
        String text = error instanceof InputError
                ? String.valueOf(error.getMessage())
                : error + " at " + Stream.of(error.getStackTrace()).limit(3).toList();
        return text.replaceAll("%\\d+\\(([^)]*)\\)", "$1").replaceAll("%\\d+", "a register");
    }
}
