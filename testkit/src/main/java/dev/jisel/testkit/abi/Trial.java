package dev.jisel.testkit.abi;

import dev.jisel.calllowering.abi.SignaturePlan;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Builds and runs calls between two compilers, and gives a verdict on each. With {@code all}, no fault is excused. */
record Trial(Compilers compilers, Party caller, Party callee, boolean bothWays, boolean all) {
    List<Party> peers() {
        return Stream.of(caller, callee).distinct().toList();
    }

    /** The verdicts, in the order of the calls. */
    List<Verdict> judge(List<Call> calls) {
        String failure;
        try (Program program = new Program(new Sources(calls, compilers, peers()))) {
            failure = program.build();
            if (failure == null) {
                return judge(calls, program);
            }
        }
        if (calls.size() == 1) {
            return List.of(new Verdict.SetApart(Collections.max(peers()), false, failure));
        }
        int half = calls.size() / 2;
        return Stream.concat(judge(calls.subList(0, half)).stream(), judge(calls.subList(half, calls.size())).stream())
                .toList();
    }

    private List<Run> crossings(int number) {
        return bothWays
                ? List.of(new Run(number, caller, callee), new Run(number, callee, caller))
                : List.of(new Run(number, caller, callee));
    }

    private List<Verdict> judge(List<Call> calls, Program program) {
        program.execute(run -> crossings(run.number()).contains(run));
        Map<Integer, Run> failed = new HashMap<>();
        for (int number = 0; number < calls.size(); number++) {
            if (!program.refusals.containsKey(number)) {
                crossings(number).stream()
                        .filter(run -> fault(calls, program, run).isPresent())
                        // A run that returned tells more than one that crashed.
                        .min(Comparator.comparing(program.crashes::containsKey))
                        .ifPresent(run -> failed.put(run.number(), run));
            }
        }
        program.execute(run -> run.caller() == run.callee() && failed.containsKey(run.number()));
        List<Verdict> verdicts = new ArrayList<>();
        for (int number = 0; number < calls.size(); number++) {
            Program.Refusal refusal = program.refusals.get(number);
            Run run = failed.get(number);
            verdicts.add(
                    refusal != null
                            ? refused(refusal)
                            : run != null ? blame(calls, program, run) : new Verdict.Agreed());
        }
        return verdicts;
    }

    private static Verdict refused(Program.Refusal refusal) {
        return refusal.bug()
                ? new Verdict.Failed(
                        refusal.peer(),
                        refusal.peer(),
                        new Fault(Mismatch.Kind.COMPILER_BUG, -1, refusal.peer() + " fails: " + refusal.message(), "0"),
                        Map.of())
                : new Verdict.SetApart(refusal.peer(), false, refusal.message());
    }

    /** Each compiler's call to itself shows whether it is to be believed, and where it puts the value. */
    private Verdict blame(List<Call> calls, Program program, Run run) {
        Fault fault = fault(calls, program, run).orElseThrow();
        Call call = calls.get(run.number());
        Map<Party, Placement> placements = new TreeMap<>();
        for (Party peer : peers()) {
            Run alone = new Run(run.number(), peer, peer);
            Optional<Fault> own = fault(calls, program, alone);
            if (own.isPresent() && !peer.isOwn()) {
                return all
                        ? new Verdict.Failed(peer, peer, own.get(), Map.of())
                        : new Verdict.SetApart(peer, true, own.get().message());
            }
            Observation seen = program.observations.get(alone);
            if (fault.value() >= 0) {
                placements.put(
                        peer,
                        seen == null || !compilers.hasShim()
                                ? Placement.UNKNOWN
                                : Placement.of(call, call.values.get(fault.value()), plan(call), seen));
            }
        }
        return new Verdict.Failed(run.caller(), run.callee(), fault, placements);
    }

    /** Where each compiler has the value at fault. Only where a probe cannot tell does the search for its bytes stand in. */
    Map<Party, String> places(Call call, Verdict.Failed verdict) {
        Map<Party, String> places = new TreeMap<>();
        verdict.placements().forEach((peer, searched) -> {
            String found = compilers.hasShim()
                    ? new Probe(
                                    compilers,
                                    call,
                                    call.values.get(verdict.fault().value()),
                                    Placement.stackBytes(plan(call)))
                            .find(peer)
                    : null;
            places.put(
                    peer,
                    found != null
                            ? found
                            : searched.outline().isEmpty() ? searched.text() : "copies seen of " + searched.text());
        });
        return places;
    }

    private Optional<Fault> fault(List<Call> calls, Program program, Run run) {
        Observation seen = program.observations.get(run);
        Call call = calls.get(run.number());
        return seen == null
                ? Optional.of(new Fault(Mismatch.Kind.CRASH, -1, Objects.requireNonNull(program.crashes.get(run)), "0"))
                : new Judge(call, plan(call), compilers, run, seen).fault();
    }

    private SignaturePlan plan(Call call) {
        return SignaturePlan.of(
                call.ir, compilers.machine.callLowering(), compilers.convention, compilers.machine.dataLayout());
    }
}
