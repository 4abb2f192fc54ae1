package dev.jisel.ir.internal;

import dev.jisel.ir.Attributes;
import dev.jisel.ir.Attributes.Flag;
import dev.jisel.ir.CallAttributes;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Names;
import dev.jisel.ir.Support;
import dev.jisel.ir.Warnings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Decides what is done about each thing that a module may ask for. What has no row is refused. */
public final class SupportTable {
    /** The decision about a name: about one of its values, or about all that no earlier row has. */
    public record Row(
            Subject subject, String name, @Nullable String value, Support support, String reason) {
        private boolean covers(String given) {
            return value == null || (value.equals("#") ? Word.numberAfter("", given) >= 0 : value.equals(given));
        }
    }

    private static final List<Row> ROWS = SupportRows.all();
    private static final Map<String, List<Row>> BY_NAME = new HashMap<>(1024);
    private static final List<Row> PREFIXES = new ArrayList<>();

    static {
        for (Row row : ROWS) {
            List<Row> alike = row.name.endsWith("*") ? PREFIXES : BY_NAME.get(row.name);
            if (alike == null) {
                alike = new ArrayList<>(2);
                BY_NAME.put(row.name, alike);
            }
            alike.add(row);
        }
    }

    private static final long REFUSED_IN_FUNCTIONS = refusedFlags(Subject.FUNCTION);
    private static final long REFUSED_IN_CALLS = refusedFlags(Subject.CALL);
    private static final long REFUSED_IN_VALUES = refusedFlags(Subject.PARAMETER) | refusedFlags(Subject.VALUE);

    private static final List<String> REFUSED_CALL_STRINGS = refusedNames(Subject.CALL_STRING);

    private SupportTable() {}

    public static List<Row> rows() {
        return Collections.unmodifiableList(ROWS);
    }

    /** The rows of any subject that have exactly this name. */
    static List<Row> named(String name) {
        return BY_NAME.getOrDefault(name, List.of());
    }

    static @Nullable Row find(Subject subject, String name, String value) {
        for (Row row : named(name)) {
            if (row.subject == subject && row.covers(value)) {
                return row;
            }
        }
        // Only a name without a row of its own is held against the prefixes.
        for (Row row : BY_NAME.containsKey(name) ? List.<Row>of() : PREFIXES) {
            if (row.subject == subject && name.regionMatches(0, row.name, 0, row.name.length() - 1)) {
                return row;
            }
        }
        return null;
    }

    /** Refuses what has no row, or a row that says so. The value is empty for what takes none. */
    static void require(Subject subject, String name, String value, int position) {
        Row row = find(subject, name, value);
        if (row == null || row.support == Support.REFUSED) {
            throw refusal(subject, name, value, row).orAt(position);
        }
    }

    /** Any pass may drop an attachment of an instruction that it does not know, so the code cannot depend on one. */
    static void checkAttachment(String name, Warnings warnings, int position) {
        if (find(Subject.ATTACHMENT, name, "") == null) {
            warnings.addOnce(position, "the attachment !" + Names.display(name) + " is unknown, and has no effect");
        } else {
            require(Subject.ATTACHMENT, name, "", position);
        }
    }

    static InputError refusal(Subject subject, String name, String value, @Nullable Row row) {
        String reason = row == null ? "jisel does not know it." : row.reason;
        return new InputError("the " + subject + " '" + Names.display(value.isEmpty() ? name : name + "=" + value)
                + "' is not supported: " + Character.toLowerCase(reason.charAt(0))
                + reason.substring(1, reason.length() - 1));
    }

    private static List<String> refusedNames(Subject subject) {
        List<String> names = new ArrayList<>();
        for (Row row : ROWS) {
            if (row.subject == subject && row.support == Support.REFUSED) {
                names.add(row.name);
            }
        }
        return names;
    }

    private static long refusedFlags(Subject subject) {
        long flags = 0;
        for (Flag flag : Flag.values()) {
            for (Row row : named(flag.name().toLowerCase(Locale.ROOT))) {
                flags |= row.subject == subject && row.support == Support.REFUSED ? flag.bit() : 0;
            }
        }
        return flags;
    }

    /** Checks the attributes of a function that is about to be compiled. On a declaration, most of them ask for nothing. */
    public static void checkDefinition(CallAttributes attributes) {
        refuse(attributes.function().flags() & REFUSED_IN_FUNCTIONS);
        checkStrings(Subject.STRING, attributes.function());
        checkCall(attributes);
    }

    /** Checks the attributes of a call, or those of its callee. */
    public static void checkCall(CallAttributes attributes) {
        long flags = attributes.result().flags();
        for (int i = 0; i < attributes.parameters().size(); i++) {
            flags |= attributes.parameter(i).flags();
        }
        refuse((flags & REFUSED_IN_VALUES) | (attributes.function().flags() & REFUSED_IN_CALLS));
        // This runs for every call, and a callee has many strings, of which few could be refused.
        for (int i = 0; i < REFUSED_CALL_STRINGS.size(); i++) {
            if (attributes.function().string(REFUSED_CALL_STRINGS.get(i)) != null) {
                checkStrings(Subject.CALL_STRING, attributes.function());
            }
        }
    }

    private static void refuse(long flags) {
        if (flags != 0) {
            Row row = named(Flag.values()[Long.numberOfTrailingZeros(flags)]
                            .name()
                            .toLowerCase(Locale.ROOT))
                    .get(0);
            throw refusal(row.subject, row.name, "", row);
        }
    }

    static void checkStrings(Subject subject, Attributes attributes) {
        if (attributes.strings().isEmpty()) {
            return;
        }
        for (Map.Entry<String, String> given : attributes.strings().entrySet()) {
            Row row = find(subject, given.getKey(), given.getValue());
            if (row != null && row.support == Support.REFUSED) {
                throw refusal(subject, given.getKey(), given.getValue(), row);
            }
        }
    }
}
