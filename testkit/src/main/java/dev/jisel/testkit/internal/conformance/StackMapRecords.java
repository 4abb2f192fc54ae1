package dev.jisel.testkit.internal.conformance;

import dev.jisel.codegen.StackMapReader;
import dev.jisel.codegen.StackMapReader.Kind;
import dev.jisel.codegen.StackMapReader.Place;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Checks the records of the ladder's stack maps. Each has the id 7, and holds an argument, the constant -5 and a local. */
final class StackMapRecords {
    private StackMapRecords() {}

    /** What is wrong with the records in the object of a module, or null. */
    static @Nullable String fault(String module, byte[] object) {
        List<StackMapReader.Entry> records = StackMapReader.read(object);
        long sites = module.lines().filter(line -> line.contains("(i64 7, ")).count();
        if (records.size() != sites) {
            return "the object has " + records.size() + " stack map records, not " + sites;
        }
        for (StackMapReader.Entry record : records) {
            List<Place> places = record.places();
            if (record.id() != 7
                    || places.size() != 3
                    || !Set.of(Kind.REGISTER, Kind.INDIRECT)
                            .contains(places.get(0).kind())
                    || places.get(1).kind() != Kind.CONSTANT
                    || places.get(1).offset() != -5
                    || places.get(2).kind() != Kind.DIRECT) {
                return "a stack map record does not describe its operands: " + record;
            }
        }
        return null;
    }
}
