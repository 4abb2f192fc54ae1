package dev.jisel.testkit.abi;

import dev.jisel.calllowering.abi.Signature;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Tests many signatures in batches, sorts the failures by their likely cause, and shrinks one of each sort. */
final class Campaign<T> {
    /** How many simpler signatures are tried for a failure in one round. All failures share each round's programs. */
    private static final int STEP = 16;

    private final Language<T> language;
    private final Trial trial;
    private final Map<Signature<T>, Verdict> tried = new HashMap<>();
    private final Map<List<Object>, Report.Aside> aside = new LinkedHashMap<>();
    private final Map<List<Object>, Failure> failures = new LinkedHashMap<>();
    private int agreed;

    /** The smallest known signature of a sort, and how many of the tested ones are of that sort. */
    private final class Failure {
        Signature<T> signature;
        Verdict.Failed verdict;
        int count = 1;

        Failure(Signature<T> signature, Verdict.Failed verdict) {
            this.signature = signature;
            this.verdict = verdict;
        }

        List<Object> sort() {
            int value = verdict.fault().value();
            String culprit = value < 0 || verdict.fault().kind() != Mismatch.Kind.VALUE
                    ? ""
                    : language.category(signature.values().get(value));
            return List.of(
                    verdict.fault().kind(),
                    value == 0,
                    value > signature.named(),
                    culprit,
                    verdict.differsInKind(),
                    verdict.from().equals(verdict.to()) ? verdict.from() : "",
                    String.valueOf(reasons(signature)));
        }

        Failure merge(Failure other) {
            Failure smaller = language.weight(other.signature) < language.weight(signature) ? other : this;
            smaller.count = count + other.count;
            return smaller;
        }

        /** Takes every step that is known to keep the fault, and returns the signatures to try next. */
        List<Signature<T>> advance() {
            while (true) {
                List<Signature<T>> simpler = language
                        .simpler(signature, verdict.fault().value())
                        .stream()
                        .filter(other -> !isExcused(other))
                        .toList();
                Optional<Signature<T>> step = simpler.stream()
                        .filter(other -> tried.get(other) instanceof Verdict.Failed failed && isAlike(other, failed))
                        .findFirst();
                if (step.isEmpty()) {
                    return simpler.stream()
                            .filter(other -> !tried.containsKey(other))
                            .limit(STEP)
                            .toList();
                }
                signature = step.get();
                verdict = (Verdict.Failed) Objects.requireNonNull(tried.get(signature));
            }
        }

        /**
         * A crash may turn into the wrong value behind it. A wrong argument that needs the result, whose hidden pointer
         * moves it, may turn into a fault of the result alone. No other fault may turn into a different one.
         */
        private boolean isAlike(Signature<T> simpler, Verdict.Failed other) {
            return verdict.fault().kind() == Mismatch.Kind.CRASH
                    || (verdict.fault().value() > 0 && simpler.arguments().isEmpty())
                    || (other.fault().kind() == verdict.fault().kind()
                            && (other.fault().value() == 0) == (verdict.fault().value() == 0)
                            && (other.differsInKind() || !verdict.differsInKind()));
        }
    }

    Campaign(Language<T> language, Trial trial) {
        this.language = language;
        this.trial = trial;
    }

    /** The signature with a given number depends on the seed alone, and not on the count or the size of batches. */
    Report run(int count, long seed, CrossCheck.Progress progress) {
        long base = new SplittableRandom(seed).nextLong();
        return run(
                count, number -> language.random(new Random(new SplittableRandom(base + number).nextLong())), progress);
    }

    Report run(int count, IntFunction<Signature<T>> signatures, CrossCheck.Progress progress) {
        int stride =
                trial.compilers().toolchain.batchSize() * Runtime.getRuntime().availableProcessors();
        for (long done = 0; done < count; done += stride) {
            int end = (int) Math.min(count, done + stride);
            progress.tested((int) done);
            test(IntStream.range((int) done, end).mapToObj(signatures).toList());
        }
        progress.tested(count);
        shrink(progress);
        Map<List<Object>, Failure> distinct = new LinkedHashMap<>();
        failures.values().forEach(failure -> distinct.merge(failure.sort(), failure, Failure::merge));
        List<Mismatch> mismatches = distinct.values().stream()
                .sorted(Comparator.comparing(failure -> -failure.count))
                .map(failure -> new Mismatch(
                        language.call(failure.signature),
                        failure.verdict,
                        failure.count,
                        trial,
                        reasons(failure.signature)))
                .toList();
        return new Report(count, agreed, List.copyOf(aside.values()), mismatches);
    }

    /** A failure counts as known only if it goes away with the types that are known to differ. */
    private void test(List<Signature<T>> signatures) {
        List<Verdict> verdicts = judge(signatures);
        List<Signature<T>> suspects = new ArrayList<>();
        for (int i = 0; i < signatures.size(); i++) {
            if (verdicts.get(i) instanceof Verdict.Failed && isExcused(signatures.get(i))) {
                suspects.add(signatures.get(i));
            } else {
                record(signatures.get(i), verdicts.get(i));
            }
        }
        List<Signature<T>> cleaned =
                suspects.stream().map(this::withoutKnownDifferences).toList();
        List<Verdict> again = judge(cleaned);
        for (int i = 0; i < suspects.size(); i++) {
            if (again.get(i) instanceof Verdict.Agreed) {
                setAside(knownDifference(suspects.get(i)).orElseThrow());
            } else {
                record(cleaned.get(i), again.get(i));
            }
        }
    }

    private void record(Signature<T> signature, Verdict verdict) {
        if (verdict instanceof Verdict.Failed failed) {
            Failure failure = new Failure(signature, failed);
            failures.merge(failure.sort(), failure, Failure::merge);
        } else if (verdict instanceof Verdict.SetApart apart) {
            setAside(new Report.Aside(
                    apart.compiled() ? Report.Cause.WRONG_AGAINST_ITSELF : Report.Cause.NOT_COMPILED,
                    apart.party(),
                    1,
                    apart.reason(),
                    signature.toString()));
        } else {
            agreed++;
        }
    }

    private void setAside(Report.Aside one) {
        aside.merge(
                List.of(one.cause(), one.party(), one.cause() == Report.Cause.KNOWN_DIFFERENCE ? one.reason() : ""),
                one,
                (old, added) -> {
                    Report.Aside shorter =
                            added.example().length() < old.example().length() ? added : old;
                    return new Report.Aside(
                            old.cause(), old.party(), old.count() + 1, shorter.reason(), shorter.example());
                });
    }

    private boolean isExcused(Signature<T> signature) {
        return !trial.all() && knownDifference(signature).isPresent();
    }

    private Optional<Report.Aside> knownDifference(Signature<T> signature) {
        return knownDifferences(signature).stream().findFirst();
    }

    private @Nullable String reasons(Signature<T> signature) {
        return knownDifferences(signature).stream()
                .map(Report.Aside::reason)
                .distinct()
                .reduce((one, other) -> one + "; " + other)
                .orElse(null);
    }

    private List<Report.Aside> knownDifferences(Signature<T> signature) {
        return IntStream.range(0, signature.values().size())
                .mapToObj(index -> knownDifferences(signature, index))
                .flatMap(List::stream)
                .toList();
    }

    private List<Report.Aside> knownDifferences(Signature<T> signature, int index) {
        List<Report.Aside> known = new ArrayList<>();
        for (Party peer : trial.peers()) {
            String reason = language.knownDifference(trial.compilers().toolchain, peer.kind(), signature, index);
            if (reason != null) {
                known.add(new Report.Aside(
                        Report.Cause.KNOWN_DIFFERENCE,
                        peer,
                        1,
                        reason,
                        signature.values().get(index).toString()));
            }
        }
        return known;
    }

    private Signature<T> withoutKnownDifferences(Signature<T> signature) {
        Signature<T> cleaned = signature;
        for (int i = 0; i < signature.values().size(); i++) {
            if (!knownDifferences(signature, i).isEmpty()) {
                cleaned = Language.with(cleaned, i, language.plain());
            }
        }
        return cleaned;
    }

    private void shrink(CrossCheck.Progress progress) {
        while (true) {
            List<List<Signature<T>>> wanted = failures.values().stream()
                    .map(Failure::advance)
                    .filter(next -> !next.isEmpty())
                    .toList();
            if (wanted.isEmpty()) {
                return;
            }
            progress.shrinking(wanted.size());
            List<Signature<T>> round =
                    wanted.stream().flatMap(List::stream).distinct().toList();
            List<Verdict> verdicts = judge(round);
            for (int i = 0; i < round.size(); i++) {
                tried.put(round.get(i), verdicts.get(i));
            }
        }
    }

    private List<Verdict> judge(List<Signature<T>> signatures) {
        int size = trial.compilers().toolchain.batchSize();
        return IntStream.range(0, (signatures.size() + size - 1) / size)
                .parallel()
                .mapToObj(batch -> trial.judge(
                        signatures.subList(batch * size, Math.min(signatures.size(), (batch + 1) * size)).stream()
                                .map(language::call)
                                .toList()))
                .flatMap(List::stream)
                .toList();
    }
}
