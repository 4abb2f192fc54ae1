package dev.jisel.testkit.abi;

import dev.jisel.calllowering.CallPlan;
import dev.jisel.calllowering.abi.Param;
import dev.jisel.calllowering.abi.SignaturePlan;
import dev.jisel.ir.Attributes;
import dev.jisel.testkit.abi.Call.Value;
import dev.jisel.testkit.abi.Mismatch.Kind;
import dev.jisel.testkit.abi.Observation.Cell;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Checks what was observed of a run against the rules of the convention. */
record Judge(Call call, SignaturePlan plan, Compilers compilers, Run run, Observation seen) {
    /** The first fault, if any. Arguments come first, since a wrong one may spoil the result. */
    Optional<Fault> fault() {
        List<Value> order = new ArrayList<>(call.values);
        Collections.rotate(order, -1);
        if (!compilers.hasShim()) {
            return order.stream().map(this::delivery).flatMap(Optional::stream).findFirst();
        }
        return Stream.of(
                        order.stream().map(this::delivery),
                        order.stream().map(this::extension),
                        Stream.of(resultPointer(), stack()),
                        seen.preserved.stream().map(this::preservation))
                .flatMap(checks -> checks)
                .flatMap(Optional::stream)
                .findFirst();
    }

    private Optional<Fault> delivery(Value value) {
        int at = call.firstWrong(value, seen.received);
        return at < 0
                ? Optional.empty()
                : Optional.of(new Fault(
                        Kind.VALUE,
                        value.number(),
                        call.name(value) + " was sent as " + call.hex(value, call.image) + " and arrived as "
                                + call.hex(value, seen.received),
                        "(abi_out[" + at + "] ^ abi_in[" + at + "]) & " + Byte.toUnsignedInt(call.mask[at])));
    }

    private Optional<Fault> extension(Value value) {
        Param param = Call.extended(value);
        boolean result = value.number() == 0;
        if (param == null || (result && plan.demoted())) {
            return Optional.empty();
        }
        int bits = value.shape().significant().length();
        int wanted = 8 * compilers.toolchain.extendedBytes(result);
        CallPlan.Assignment assignment =
                (result ? plan.results().assignments() : plan.argument(call.firstPiece(value))).get(0);
        Cell cell = seen.at(assignment.locations().get(0), result);
        if (cell == null || bits >= wanted || 8 * cell.size() < wanted) {
            return Optional.empty();
        }
        // A pair of compilers that put the value elsewhere is not wrong about its extension here.
        for (int i = 0; 8 * i < bits; i++) {
            if (((cell.get(i) ^ call.image[value.offset() + i]) & call.mask[value.offset() + i] & 0xff) != 0) {
                return Optional.empty();
            }
        }
        int expected = param.attributes().has(Attributes.Flag.SIGNEXT) ? 1 : 0;
        return IntStream.range(bits, wanted)
                .filter(bit -> ((cell.get(bit / 8) >> (bit % 8)) & 1) != expected)
                .boxed()
                .findFirst()
                .map(bit -> new Fault(
                        Kind.EXTENSION,
                        value.number(),
                        call.name(value) + " is not " + (expected == 1 ? "sign" : "zero") + "-extended to " + wanted
                                + " bits in " + cell.name(),
                        "(" + cell.inC(bit / 8) + " >> " + bit % 8 + " & 1) != " + expected));
    }

    private Optional<Fault> resultPointer() {
        // That a result is demoted is jisel's opinion, which must not make another compiler wrong against itself.
        boolean demoted =
                plan.demoted() && (run.caller().isOwn() || run.callee().isOwn());
        boolean explicit =
                !call.ir.arguments().isEmpty() && call.ir.arguments().get(0).isSret();
        Cell returned = Observation.named(seen.results, compilers.shim.resultPointer());
        Cell given = demoted || explicit
                ? seen.at(plan.arguments().assignments().get(0).locations().get(0), false)
                : null;
        if (returned == null || given == null) {
            return Optional.empty();
        }
        return IntStream.range(0, Observation.pointerBytes(compilers))
                .filter(i -> returned.get(i) != given.get(i))
                .boxed()
                .findFirst()
                .map(i -> new Fault(
                        Kind.RESULT_POINTER,
                        -1,
                        "the callee does not return the result pointer in " + returned.name(),
                        returned.inC(i) + " != " + given.inC(i)));
    }

    private Optional<Fault> stack() {
        int alignment = Math.max(
                compilers.machine.callLowering().stackAlignment(),
                run.caller().isOwn() ? plan.arguments().stackAlignment() : 1);
        if (seen.stackBefore % alignment != 0) {
            return Optional.of(new Fault(
                    Kind.STACK,
                    -1,
                    "the stack is not aligned to " + alignment + " bytes at the call",
                    "(size_t)abi_sp[0] & " + (alignment - 1)));
        }
        return seen.stackAfter == seen.stackBefore
                ? Optional.empty()
                : Optional.of(new Fault(
                        Kind.STACK,
                        -1,
                        "the callee moves the stack pointer by " + (seen.stackAfter - seen.stackBefore) + " bytes",
                        "abi_sp[0] != abi_sp[1]"));
    }

    /**
     * The driver starts each byte of a preserved register as the complement of its offset, unless it may hold an
     * argument.
     */
    private Optional<Fault> preservation(Cell cell) {
        Cell argument = Observation.named(seen.arguments, cell.name());
        return IntStream.range(0, cell.size())
                .filter(i -> cell.get(i) != (argument == null ? ~(cell.offset() + i) & 0xff : argument.get(i)))
                .boxed()
                .findFirst()
                .map(i -> new Fault(
                        Kind.CALLEE_SAVED,
                        -1,
                        "the callee does not preserve " + cell.name(),
                        cell.inC(i) + " != "
                                + (argument == null ? "abi_before[" + (cell.offset() + i) + "]" : argument.inC(i))));
    }
}
