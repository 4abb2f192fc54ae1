package dev.jisel.cli.internal;

import dev.jisel.calllowering.ArgFlags;
import dev.jisel.calllowering.ArgValue;
import dev.jisel.calllowering.Breakdown;
import dev.jisel.calllowering.CallPlan;
import dev.jisel.calllowering.CallPlan.Assignment;
import dev.jisel.calllowering.CallingConvention;
import dev.jisel.calllowering.Location;
import dev.jisel.calllowering.abi.Param;
import dev.jisel.calllowering.abi.Signature;
import dev.jisel.calllowering.abi.SignaturePlan;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.codegen.spi.Toolchain;
import dev.jisel.ir.Diagnostic;
import dev.jisel.ir.Function;
import dev.jisel.ir.IRParser;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Source;
import dev.jisel.ir.Type;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.PhysReg;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** {@code jisel abi explain}: the plan of a signature, as text. */
final class AbiExplanation {
    private static final String DECLARE = "declare ";
    private static final String NAME = " @f";
    private static final int LARGEST_AGGREGATE = 1 << 16;

    private final StringBuilder text = new StringBuilder();

    private AbiExplanation() {}

    static int run(String given, TargetMachine machine, Terminal terminal) throws IOException {
        String line = given.replaceAll("\\s", " ").stripTrailing();
        Signature<Param> signature;
        try {
            signature = parse(line);
        } catch (InputError error) {
            Source source = new Source("signature", line.getBytes(StandardCharsets.UTF_8));
            terminal.err()
                    .println(source.diagnose(
                            Diagnostic.Severity.ERROR, error.position(), String.valueOf(error.getMessage())));
            return Main.BAD_INPUT;
        }
        terminal.print(new AbiExplanation().explain(signature, machine));
        return Main.SUCCESS;
    }

    /** Reads the signature as a declaration, with the dots blanked out so that types may follow them. */
    private static Signature<Param> parse(String line) {
        int open = line.endsWith(")") ? opening(line) : -1;
        if (open < 0 || line.substring(0, open).isBlank()) {
            throw new InputError(
                    line.length(), "expected a result and arguments in parentheses, such as 'i32 (ptr, double)'");
        }
        Matcher dots = Pattern.compile("(?<=[(,]) *\\.\\.\\. *,|, *\\.\\.\\. *(?=\\)$)|(?<=\\() *\\.\\.\\. *(?=\\)$)")
                .matcher(line);
        boolean variadic = dots.find(open);
        Function function = declaration(
                variadic
                        ? line.substring(0, dots.start())
                                + " ".repeat(dots.group().length())
                                + line.substring(dots.end())
                        : line,
                open);
        if (function.functionType().variadic()) {
            throw new InputError(line.lastIndexOf("..."), "a signature has '...' only once");
        }
        List<Param> arguments = new ArrayList<>();
        for (Type type : function.functionType().parameters()) {
            arguments.add(new Param(type, function.attributes().parameter(arguments.size())));
        }
        int named = variadic
                ? declaration(line.substring(0, dots.start()).replaceFirst(",$", "") + ")", open)
                        .functionType()
                        .parameters()
                        .size()
                : arguments.size();
        return new Signature<>(
                new Param(
                        function.functionType().result(), function.attributes().result()),
                arguments,
                named,
                variadic);
    }

    /** The parenthesis that the last one closes. */
    private static int opening(String line) {
        int depth = 0;
        for (int i = line.length() - 1; i >= 0; i--) {
            depth += line.charAt(i) == ')' ? 1 : line.charAt(i) == '(' ? -1 : 0;
            if (depth == 0) {
                return i;
            }
        }
        return -1;
    }

    private static Function declaration(String line, int open) {
        try {
            String declaration = DECLARE + line.substring(0, open) + NAME + line.substring(open);
            Function function = IRParser.parse(new Source("", declaration.getBytes(StandardCharsets.UTF_8)))
                    .functions()
                    .get(0);
            if (!function.attributes().convention().equals("ccc")) {
                throw new InputError(DECLARE.length(), "only the C convention can be explained");
            }
            return function;
        } catch (InputError error) {
            int position = Math.max(0, error.position() - DECLARE.length());
            throw new InputError(
                    position <= open ? position : Math.max(open, position - NAME.length()),
                    String.valueOf(error.getMessage()));
        }
    }

    private String explain(Signature<Param> signature, TargetMachine machine) {
        for (Param value : signature.values()) {
            if (value.type().isAggregate() && machine.dataLayout().storeSize(value.type()) > LARGEST_AGGREGATE) {
                throw new InputError(
                        "an aggregate of more than " + LARGEST_AGGREGATE + " bytes is too large to explain");
            }
        }
        SignaturePlan plan = SignaturePlan.of(signature, machine.callLowering(), machine.dataLayout());
        text.append("result: " + signature.result().asResult() + "\n");
        int parts = plan.resultParts().stream()
                .mapToInt(part -> part.breakdown().partCount())
                .sum();
        if (plan.demoted()) {
            text.append("  demoted: " + whyDemoted(plan, machine.callLowering().convention(), parts) + "\n");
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
            plan.results().assignments().forEach(this::describe);
        }
        Toolchain toolchain = machine.toolchain();
        String handedBack = toolchain == null ? null : toolchain.shim().resultPointer();
        if (handedBack != null
                && plan.arguments().assignments().stream()
                        .anyMatch(assignment -> assignment.value().flags().sret())) {
            text.append("  the callee returns the result pointer in " + handedBack + "\n");
        }
        for (int i = 0; i < signature.arguments().size(); i++) {
            text.append("argument " + (i + 1) + (i < signature.named() ? "" : " (variadic)") + ": "
                    + signature.arguments().get(i) + "\n");
            text.append(plan.argument(i).isEmpty() ? "  empty, so not passed\n" : "");
            plan.argument(i).forEach(this::describe);
        }
        return text + "stack: " + plan.arguments().stackBytes() + " bytes of arguments, aligned to "
                + Math.max(
                        machine.callLowering().stackAlignment(),
                        plan.arguments().stackAlignment()) + "\n";
    }

    /** Plans ever more of the parts, to find the first that gets no register. */
    private static String whyDemoted(SignaturePlan plan, CallingConvention convention, int parts) {
        List<CallingConvention.Parts> some = new ArrayList<>();
        String taken = "";
        for (CallingConvention.Parts value : plan.resultParts()) {
            for (int i = 0; i < value.breakdown().partCount(); i++) {
                some.add(new CallingConvention.Parts(
                        value.value(), Breakdown.whole(value.breakdown().part())));
                CallPlan fitting = convention.planResults(some);
                if (fitting == null) {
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

    private void describe(Assignment assignment) {
        ArgValue value = assignment.value();
        ArgFlags.ByValue byval = value.flags().byval();
        String member = value.flags().member() ? value.type() + " at offset " + value.offset() + ", " : "";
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
                                + assignment.breakdown().part()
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
