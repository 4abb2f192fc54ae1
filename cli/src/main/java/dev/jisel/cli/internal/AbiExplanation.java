package dev.jisel.cli.internal;

import dev.jisel.calllowering.ArgFlags;
import dev.jisel.calllowering.ArgValue;
import dev.jisel.calllowering.Breakdown;
import dev.jisel.calllowering.CallConv;
import dev.jisel.calllowering.CallLowering;
import dev.jisel.calllowering.CallPlan;
import dev.jisel.calllowering.CallPlan.Assignment;
import dev.jisel.calllowering.CallingConvention;
import dev.jisel.calllowering.Location;
import dev.jisel.calllowering.abi.CAbi;
import dev.jisel.calllowering.abi.CType;
import dev.jisel.calllowering.abi.Param;
import dev.jisel.calllowering.abi.Passing;
import dev.jisel.calllowering.abi.Signature;
import dev.jisel.calllowering.abi.SignaturePlan;
import dev.jisel.codegen.Jisel;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.codegen.spi.Toolchain;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Source;
import dev.jisel.mir.ClobberSet;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.PhysReg;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** {@code jisel abi explain}: the plan of a signature, as text. */
final class AbiExplanation {
    private static final int LARGEST_AGGREGATE = 1 << 16;

    private final StringBuilder text = new StringBuilder();

    private AbiExplanation() {}

    static int run(Arguments given, Terminal terminal) throws UsageError, IOException {
        if (given.files().size() != 1) {
            throw new UsageError("abi explain takes one signature, in quotes, such as 'i32 (ptr, double)'");
        }
        TargetMachine machine = new Jisel(Settings.of(given)).machine();
        String line = given.files().get(0).replaceAll("\\s", " ").stripTrailing();
        CallConv convention = machine.callLowering().convention(given.value(Flag.CONVENTION, "ccc"));
        Signature<Param> signature;
        try {
            signature = SignatureParser.parse(line);
        } catch (InputError asIR) {
            Signature<CType> inC;
            try {
                inC = CSignatureParser.parse(line);
            } catch (InputError asC) {
                // The reader that came further knows what was meant.
                terminal.error(
                        new Source("signature", line.getBytes(StandardCharsets.UTF_8)),
                        asC.position() > asIR.position() ? asC : asIR);
                return Main.BAD_INPUT;
            }
            terminal.print(explainC(inC, machine, convention));
            return Main.SUCCESS;
        }
        terminal.print(new AbiExplanation().explain(signature, machine, convention));
        return Main.SUCCESS;
    }

    private static String explainC(Signature<CType> signature, TargetMachine machine, CallConv convention) {
        CAbi abi = machine.cAbi();
        if (abi == null || convention != machine.callLowering().conventions().get(0)) {
            throw new InputError(
                    abi == null
                            ? "this target does not classify C types"
                            : "C types are classified only in C's convention");
        }
        Signature<Passing> passing = CExplanation.classify(signature, abi);
        Signature<Param> ir = CAbi.toIR(passing);
        return CExplanation.of(
                        signature,
                        passing,
                        SignaturePlan.of(ir, machine.callLowering(), machine.dataLayout()),
                        abi.layout())
                + "\nin IR: " + ir + "\n" + new AbiExplanation().explain(ir, machine, convention);
    }

    private String explain(Signature<Param> signature, TargetMachine machine, CallConv convention) {
        for (Param value : signature.values()) {
            if (value.type().isAggregate() && machine.dataLayout().storeSize(value.type()) > LARGEST_AGGREGATE) {
                throw new InputError(
                        "an aggregate of more than " + LARGEST_AGGREGATE + " bytes is too large to explain");
            }
        }
        SignaturePlan plan = SignaturePlan.of(signature, machine.callLowering(), convention, machine.dataLayout());
        plan.check(machine.callLowering(), convention, machine.dataLayout());
        text.append("result: " + signature.result().asResult() + "\n");
        int parts = plan.resultParts().stream()
                .mapToInt(part -> part.breakdown().partCount())
                .sum();
        if (plan.demoted()) {
            text.append("  demoted: " + whyDemoted(plan, machine.callLowering(), convention, parts) + "\n");
            text.append("  the caller passes a hidden pointer to it in "
                    + places(plan.arguments().assignments().get(0)) + "\n");
        } else {
            text.append("  not demoted: "
                    + (parts == 0
                            ? "there is nothing to return"
                            : parts == 1
                                    ? "it fits a return register"
                                    : "its " + parts + " parts fit the return registers")
                    + "\n");
            plan.results().assignments().forEach(assignment -> describe(assignment, signature.result()));
        }
        PhysReg handedBack = machine.callLowering().resultPointerRegister(convention);
        Toolchain toolchain = machine.toolchain();
        String name = handedBack != null
                ? handedBack.name()
                : toolchain == null || convention.clobbers() != null
                        ? null
                        : toolchain.shim().resultPointer();
        if (name != null
                && plan.arguments().assignments().stream()
                        .anyMatch(assignment -> assignment.value().flags().sret())) {
            text.append("  the callee returns the result pointer in " + name + "\n");
        }
        for (int i = 0; i < signature.arguments().size(); i++) {
            text.append("argument " + (i + 1) + (i < signature.named() ? "" : " (variadic)") + ": "
                    + signature.arguments().get(i) + "\n");
            text.append(plan.argument(i).isEmpty() ? "  empty, so not passed\n" : "");
            for (Assignment assignment : plan.argument(i)) {
                describe(assignment, signature.arguments().get(i));
            }
        }
        ClobberSet clobbers = convention.clobbers();
        if (clobbers != null
                && convention != machine.callLowering().conventions().get(0)) {
            text.append("preserved: "
                    + (clobbers.preserved().isEmpty()
                            ? "nothing"
                            : clobbers.preserved().stream()
                                    .filter(register ->
                                            !plan.results().registers().contains(register))
                                    .map(PhysReg::name)
                                    .collect(Collectors.joining(", ")))
                    + "\n");
        }
        text.append(convention.is(CallConv.Trait.CALLEE_POPS) ? "the callee pops the stack arguments\n" : "");
        return text + "stack: " + plan.arguments().stackBytes() + " bytes of arguments, aligned to "
                + Math.max(
                        machine.callLowering().stackAlignment(),
                        plan.arguments().stackAlignment()) + "\n";
    }

    /** Plans ever more of the parts, to find the first that gets no register. */
    private static String whyDemoted(SignaturePlan plan, CallLowering lowering, CallConv convention, int parts) {
        List<CallingConvention.Parts> some = new ArrayList<>();
        String taken = "";
        for (CallingConvention.Parts value : plan.resultParts()) {
            for (int i = 0; i < value.breakdown().partCount(); i++) {
                some.add(new CallingConvention.Parts(
                        value.value(), Breakdown.whole(value.breakdown().part())));
                CallPlan fitting = convention.rules().planResults(some);
                if (fitting == null || lowering.isDemoted(convention, some)) {
                    return "no return register is left for part " + some.size() + " of " + parts + " ("
                            + value.breakdown().part() + ")" + taken;
                }
                taken = " after "
                        + fitting.registers().stream().map(PhysReg::name).collect(Collectors.joining(", "));
            }
        }
        return "the target does not return these " + parts + " parts in registers";
    }

    private static String places(Assignment assignment) {
        return assignment.locations().stream().map(Location::toString).collect(Collectors.joining(", "));
    }

    private void describe(Assignment assignment, Param whole) {
        ArgValue value = assignment.value();
        ArgFlags.ByValue byval = value.flags().byval();
        String member = whole.type().isAggregate() ? value.type() + " at offset " + value.offset() + ", " : "";
        if (assignment.byReference()) {
            row(places(assignment), member + "the address of a copy in the caller's frame");
        } else if (byval != null) {
            row(places(assignment), "a copy of " + byval.size() + " bytes");
        } else {
            int count = assignment.locations().size();
            boolean extended = value.flags().extension() != Opcode.G_ANYEXT
                    && assignment.breakdown().carrier().bits() > value.type().bits();
            for (int i = 0; i < count; i++) {
                row(
                        assignment.locations().get(i).toString(),
                        member + (count == 1 ? "" : "part " + (i + 1) + " of " + count + ", ") + "as "
                                + assignment.breakdown().part(i)
                                + (extended && i == count - 1
                                        ? value.flags().extension() == Opcode.G_SEXT
                                                ? ", sign-extended"
                                                : ", zero-extended"
                                        : ""));
            }
        }
    }

    private void row(String place, String content) {
        text.append(String.format("  %-10s %s\n", place, content));
    }
}
