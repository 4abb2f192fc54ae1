package dev.jisel.cli.internal;

import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Jisel;
import dev.jisel.codegen.spi.Target;
import dev.jisel.testkit.TargetCheck;
import dev.jisel.testkit.TargetCheck.Status;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** {@code jisel targets}: lists the targets, checks them, or starts a new one. */
final class TargetsCommand {
    private TargetsCommand() {}

    static int run(Arguments given, Terminal terminal) throws UsageError, IOException {
        List<Target> targets = Jisel.targets();
        if (given.has(Flag.NEW)) {
            return Scaffold.run(given, targets, terminal);
        }
        List<String> triples = new ArrayList<>(given.values(Flag.TRIPLE));
        triples.addAll(given.files());
        if (!given.isSet(Flag.CHECK)) {
            if (!triples.isEmpty()) {
                throw new UsageError("targets takes triples only with --check");
            }
            for (Target target : targets) {
                terminal.print(String.join(", ", target.architectures()) + ": " + target.description() + "\n");
            }
            return Main.SUCCESS;
        }
        CompileOptions options = Settings.of(given);
        boolean clean = true;
        for (String triple : triples.isEmpty() ? distinctArchitectures(targets) : triples) {
            clean &= report(triple, new TargetCheck(options.withTriple(triple), targets), terminal);
        }
        return clean ? Main.SUCCESS : Main.BAD_INPUT;
    }

    /** Of a target's names, those with one data layout are aliases. */
    private static List<String> distinctArchitectures(List<Target> targets) {
        List<String> names = new ArrayList<>();
        for (Target target : targets) {
            Set<String> layouts = new HashSet<>();
            for (String name : target.architectures()) {
                if (layouts.add(new Jisel(CompileOptions.DEFAULT.withTriple(name), targets)
                        .machine()
                        .dataLayout()
                        .toString())) {
                    names.add(name);
                }
            }
        }
        return names;
    }

    private static boolean report(String triple, TargetCheck check, Terminal terminal) throws IOException {
        boolean clean = true;
        for (TargetCheck.Subject subject : TargetCheck.Subject.values()) {
            List<String> faults = check.faults(subject);
            if (!faults.isEmpty()) {
                clean = false;
                terminal.print(triple + ": " + subject + ": " + faults.size() + "\n"
                        + String.join("\n", faults).indent(2));
            }
        }
        List<Status> statuses = new ArrayList<>(List.of(report(triple + ": encodings", check.encodings(), terminal)));
        for (TargetCheck.Rung rung : TargetCheck.Rung.values()) {
            statuses.add(report(triple + ": " + rung, check.climb(rung), terminal));
        }
        if (!clean || statuses.contains(Status.FAILED)) {
            return false;
        }
        int open = Collections.frequency(statuses, Status.SKIPPED) + Collections.frequency(statuses, Status.UNCHECKED);
        terminal.print(triple + ": clean" + (open == 0 ? "" : ", but " + open + " of the checks did not run") + "\n");
        return true;
    }

    private static Status report(String title, TargetCheck.Outcome outcome, Terminal terminal) throws IOException {
        String[] detail = outcome.detail().split("\n", 2);
        terminal.print(title + ": " + outcome.status() + ": " + detail[0] + "\n"
                + (detail.length > 1 ? detail[1].indent(2) : ""));
        return outcome.status();
    }
}
