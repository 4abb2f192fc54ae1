package dev.jisel.testkit.internal;

import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;

/** Some of a function's variables as one value: a variable alone, or a struct or an array of bundles. */
record Bundle(String type, int variable, List<Bundle> members) {
    static Bundle random(Random random, List<ValueType> types, int depth) {
        if (depth == 0 || random.nextInt(3) > 0) {
            int variable = random.nextInt(types.size());
            return new Bundle(types.get(variable).toString(), variable, List.of());
        }
        List<Bundle> members = Stream.generate(() -> random(random, types, depth - 1))
                .limit(1 + random.nextInt(4))
                .toList();
        List<String> spelled = members.stream().map(Bundle::type).toList();
        String struct = "{" + String.join(", ", spelled) + "}";
        return new Bundle(
                Set.copyOf(spelled).size() == 1 && random.nextBoolean()
                        ? "[" + members.size() + " x " + spelled.get(0) + "]"
                        : random.nextInt(5) == 0 ? "<" + struct + ">" : struct,
                -1,
                members);
    }

    /** Builds the value from the variables. */
    String pack(Listing out, List<String> values) {
        String whole = variable < 0 ? "poison" : values.get(variable);
        for (int i = 0; i < members.size(); i++) {
            Bundle member = members.get(i);
            whole = out.value("insertvalue " + type + " " + whole + ", " + member.type + " " + member.pack(out, values)
                    + ", " + i);
        }
        return whole;
    }

    /** Gives the variables the parts of a value. */
    void unpack(Listing out, String whole, List<String> values) {
        if (variable >= 0) {
            values.set(variable, whole);
        }
        for (int i = 0; i < members.size(); i++) {
            members.get(i).unpack(out, out.value("extractvalue " + type + " " + whole + ", " + i), values);
        }
    }
}
