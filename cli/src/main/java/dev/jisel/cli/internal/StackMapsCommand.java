package dev.jisel.cli.internal;

import dev.jisel.codegen.StackMapReader;
import dev.jisel.codegen.StackMapReader.Entry;
import dev.jisel.codegen.StackMapReader.MachineRegister;
import dev.jisel.codegen.StackMapReader.Place;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.util.List;
import java.util.stream.Collectors;

/** {@code jisel stackmaps FILE.o}: prints the records of an object. */
final class StackMapsCommand {
    private StackMapsCommand() {}

    static int run(Arguments given, Terminal terminal) throws UsageError, IOException {
        if (given.files().size() != 1) {
            throw new UsageError("stackmaps takes one object file");
        }
        InputFile file = new InputFile(given.files().get(0));
        List<Entry> entries;
        try {
            entries = StackMapReader.read(file.read(terminal));
        } catch (IOException | InvalidPathException error) {
            terminal.cannot(file.name(), "read the file", error);
            return Main.BAD_INPUT;
        } catch (IllegalArgumentException error) {
            terminal.error(file.name(), String.valueOf(error.getMessage()));
            return Main.BAD_INPUT;
        }
        StringBuilder text = new StringBuilder(entries.isEmpty() ? "no stack maps\n" : "");
        for (Entry entry : entries) {
            text.append("record " + Long.toUnsignedString(entry.id()) + " at " + entry.function() + "+" + entry.offset()
                    + ", frame size " + (entry.frameSize() < 0 ? "dynamic" : entry.frameSize()) + "\n");
            for (int i = 0; i < entry.places().size(); i++) {
                text.append("  #" + i + ": " + describe(entry.places().get(i)) + "\n");
            }
            if (!entry.liveOuts().isEmpty()) {
                text.append(entry.liveOuts().stream()
                        .map(MachineRegister::name)
                        .collect(Collectors.joining(", ", "  live-outs: ", "\n")));
            }
        }
        terminal.print(text.toString());
        return Main.SUCCESS;
    }

    private static String describe(Place place) {
        MachineRegister register = place.register();
        if (register == null) {
            return "Constant " + place.offset();
        }
        String address = register.name() + (place.offset() < 0 ? "" : "+") + place.offset();
        return switch (place.kind()) {
            case DIRECT -> "Direct " + address;
            case INDIRECT -> "Indirect [" + address + "], size " + place.size();
            default -> "Register " + register.name() + ", size " + place.size();
        };
    }
}
