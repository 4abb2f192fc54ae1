package dev.jisel.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    /** A module may use only those before it. */
    private static final List<String> SHARED = List.of(
            "ir",
            "interp",
            "mir",
            "calllowering",
            "irtranslator",
            "legalizer",
            "regbank",
            "isel",
            "dag",
            "regalloc",
            "mc",
            "dwarf",
            "codegen",
            "testkit",
            "compare",
            "jit");

    /** A module's classes lie in its jar or in its folder. A released class keeps its package when it moves. */
    private static final Pattern MODULE =
            Pattern.compile(".*(?:/jisel-([a-z0-9]+)-[^/]*\\.jar!|/([a-z0-9]+)/target/classes)/.*");

    /** {@code x86_64_sysvcc} is a keyword of IR, which the reader has to know by its number in bitcode. */
    private static final Pattern TARGET_NAME = Pattern.compile(
            "(?i)x86[-_]64(?!_sysvcc)|amd64|riscv(32|64)|\\b(aarch64|avr|r[abcd]x|r[sb]p|r[sd]i|xmm\\d+)\\b");

    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.jisel");

    private static String module(JavaClass type) {
        Matcher place = MODULE.matcher(type.getSource().orElseThrow().getUri().toString());
        assertThat(place.matches()).as("the module of %s", type).isTrue();
        return place.group(1) != null ? place.group(1) : place.group(2);
    }

    /** Targets share a rank, between the shared modules and the command. */
    private static int rank(String module) {
        return SHARED.contains(module) ? SHARED.indexOf(module) : SHARED.size() + (module.equals("cli") ? 1 : 0);
    }

    @Test
    void aModuleUsesOnlyThoseAboveIt() {
        List<String> modules =
                CLASSES.stream().map(ArchitectureTest::module).distinct().toList();
        assertThat(modules).contains("ir", "codegen", "x86", "cli");
        for (JavaClass user : CLASSES) {
            String own = module(user);
            assertThat(user.getDirectDependenciesFromSelf())
                    .as(user.getName())
                    .filteredOn(use -> CLASSES.contain(use.getTargetClass().getName()))
                    .noneMatch(use -> {
                        String used = module(use.getTargetClass());
                        return !used.equals(own) && rank(used) >= Math.min(rank(own), SHARED.size());
                    });
        }
    }

    @Test
    void onlyTargetsNameATargetOrARegister() throws IOException {
        for (JavaClass type : CLASSES) {
            if (rank(module(type)) != SHARED.size()) {
                try (InputStream in =
                        type.getSource().orElseThrow().getUri().toURL().openStream()) {
                    String constants = new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
                    assertThat(TARGET_NAME.matcher(constants).results().map(match -> match.group()))
                            .as(type.getName())
                            .isEmpty();
                }
            }
        }
    }
}
