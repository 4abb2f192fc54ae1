package dev.jisel.codegen.spi;

import dev.jisel.codegen.internal.NearNames;
import dev.jisel.ir.Attributes;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Names;
import dev.jisel.ir.Support;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * A target's processors and features, with what each implies. A subclass fills the table in its constructor. Rows are
 * words of the form {@code name} or {@code name:implied,implied}, between blanks or line ends.
 */
public abstract class Processors {
    /** As a processor, the one that the compiler runs on. */
    public static final String NATIVE = "native";

    /** A feature, why it is supported as it is, and those that it turns on too. */
    public record Feature(String name, Support support, String reason, List<String> implied) {}

    private final Map<String, Feature> features = new LinkedHashMap<>(512);
    private final Map<String, String> processors = new LinkedHashMap<>(256);

    protected Processors() {}

    /** Adds features that are supported alike, for the same reason. */
    protected final void addFeatures(Support support, String reason, String rows) {
        for (String row : words(rows)) {
            int colon = row.indexOf(':');
            String name = colon < 0 ? row : row.substring(0, colon);
            features.put(
                    name, new Feature(name, support, reason, colon < 0 ? List.of() : items(row.substring(colon + 1))));
        }
    }

    /** Adds processors. Each implies features, and all that another processor has if it names that as {@code =name}. */
    protected final void addProcessors(String rows) {
        for (String row : words(rows)) {
            int colon = row.indexOf(':');
            processors.put(colon < 0 ? row : row.substring(0, colon), colon < 0 ? "" : row.substring(colon + 1));
        }
    }

    private static List<String> words(String rows) {
        return split(rows.replace('\n', ' '), " ");
    }

    private static List<String> items(String list) {
        return split(list, ",");
    }

    private static List<String> split(String text, String separator) {
        List<String> parts = new ArrayList<>();
        for (String part : text.split(separator, -1)) {
            if (!part.isEmpty()) {
                parts.add(part);
            }
        }
        return List.copyOf(parts);
    }

    /** The features, as {@code +a,+b}, that a configuration has before those of its processor and its own. */
    protected String baseFeatures(TargetOptions options) {
        return "";
    }

    /**
     * The features of the processor that the compiler runs on, as {@code +a,+b}.
     *
     * @throws InputError if that is none of this target's
     */
    protected String hostFeatures() {
        throw new InputError("the processor 'native' needs a host that the target runs on");
    }

    /** The features, as {@code +a,-b}, that a function's other attributes stand for. */
    public String featuresOf(Attributes function) {
        return "";
    }

    public final List<Feature> features() {
        return List.copyOf(features.values());
    }

    public final List<String> processors() {
        return List.copyOf(processors.keySet());
    }

    /**
     * The features that a configuration has. Turning one on turns on all that it implies, and turning one off turns off
     * all that imply it.
     *
     * @throws InputError if the processor is unknown, or a feature that is on is unknown or refused
     */
    public final Set<String> enabled(TargetOptions options) {
        Set<String> enabled = new TreeSet<>();
        apply(baseFeatures(options), enabled);
        if (options.cpu().equals(NATIVE)) {
            apply(hostFeatures(), enabled);
        } else if (!options.cpu().isEmpty()) {
            addProcessor(options.cpu(), enabled);
        }
        apply(options.features(), enabled);
        for (String name : enabled) {
            Feature feature = feature(name);
            if (feature.support == Support.REFUSED) {
                throw new InputError("the target feature '+" + name + "' is not supported: " + feature.reason);
            }
        }
        return Collections.unmodifiableSet(enabled);
    }

    private void addProcessor(String name, Set<String> enabled) {
        String row = processors.get(name);
        if (row == null) {
            throw unknown("processor", name, processors.keySet(), "-mcpu");
        }
        for (String item : items(row)) {
            if (item.startsWith("=")) {
                addProcessor(item.substring(1), enabled);
            } else {
                turnOn(item, enabled);
            }
        }
    }

    private void apply(String changes, Set<String> enabled) {
        for (String change : items(changes)) {
            if (change.startsWith("-")) {
                turnOff(change.substring(1), enabled);
            } else {
                turnOn(change.startsWith("+") ? change.substring(1) : change, enabled);
            }
        }
    }

    private void turnOn(String name, Set<String> enabled) {
        if (enabled.add(name)) {
            for (String implied : feature(name).implied) {
                turnOn(implied, enabled);
            }
        }
    }

    private void turnOff(String name, Set<String> enabled) {
        if (enabled.remove(name)) {
            for (String other : List.copyOf(enabled)) {
                if (feature(other).implied.contains(name)) {
                    turnOff(other, enabled);
                }
            }
        }
    }

    private Feature feature(String name) {
        Feature feature = features.get(name);
        if (feature == null) {
            throw unknown("target feature", name, features.keySet(), "-mattr");
        }
        return feature;
    }

    private static InputError unknown(String kind, String name, Set<String> known, String option) {
        List<String> near = NearNames.of(name, known);
        return new InputError("unknown " + kind + " '" + Names.display(name) + "'; "
                + (near.isEmpty() ? "" : "did you mean " + String.join(" or ", near) + "? ") + option
                + "=help lists all");
    }
}
