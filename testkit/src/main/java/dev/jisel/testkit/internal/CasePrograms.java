package dev.jisel.testkit.internal;

import dev.jisel.testkit.Workspace;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Self-checking programs for any 64-bit target with a C library. Each is a {@code case.ll} and perhaps a
 * {@code driver.c}, which includes {@code check.h}. A program prints nothing and ends with status 0 if all is well.
 */
public final class CasePrograms {
    private static final List<String> NAMES = List.of(
            "fp-registers-exhausted",
            "i128-last-register",
            "indirect-aggregate-member",
            "large-aggregate-value",
            "narrow-argument-extension",
            "odd-length-vectors",
            "odd-width-memory",
            "sret-demotion-tail-call",
            "sret-demotion-varargs",
            "varargs-aligned-pairs",
            "wide-carry-chain");

    private CasePrograms() {}

    /** Writes a folder for each program into a given one, and returns them. */
    public static List<Path> unpack(Path parent) throws IOException {
        List<Path> folders = new ArrayList<>();
        for (String name : NAMES) {
            Path folder = Files.createDirectories(parent.resolve(name));
            for (String file : List.of("case.ll", "driver.c")) {
                try (InputStream in =
                        CasePrograms.class.getResourceAsStream("/dev/jisel/testkit/cases/" + name + "/" + file)) {
                    if (in != null) {
                        Files.copy(in, folder.resolve(file));
                    }
                }
            }
            folders.add(folder);
        }
        return folders;
    }

    /** Writes {@code check.h} into a workspace. */
    public static void writeHeader(Workspace work) {
        try (InputStream in =
                Objects.requireNonNull(CasePrograms.class.getResourceAsStream("/dev/jisel/testkit/cases/check.h"))) {
            work.write("check.h", in.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
