package dev.jisel.cli.internal;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    /** A module may use only those before it. */
    private static final List<String> SHARED = List.of(
            "ir", "mir", "calllowering", "irtranslator", "legalizer", "regbank", "isel", "dag", "codegen", "testkit");

    private static final Pattern TARGET_NAME =
            Pattern.compile("(?i)x86[-_]64|amd64|riscv(32|64)|\\b(aarch64|avr|r[abcd]x|r[sb]p|r[sd]i|xmm\\d+)\\b");
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.jisel");

    private static String module(JavaClass type) {
        return type.getPackageName().split("\\.", -1)[2];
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
        for (String user : modules) {
            String[] forbidden = modules.stream()
                    .filter(used -> !used.equals(user) && rank(used) >= Math.min(rank(user), SHARED.size()))
                    .map(used -> "dev.jisel." + used + "..")
                    .toArray(String[]::new);
            noClasses()
                    .that()
                    .resideInAPackage("dev.jisel." + user + "..")
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(forbidden)
                    .check(CLASSES);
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
