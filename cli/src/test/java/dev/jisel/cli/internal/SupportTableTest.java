package dev.jisel.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.jisel.codegen.CompileException;
import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Jisel;
import dev.jisel.codegen.spi.Target;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.ir.Attributes;
import dev.jisel.ir.ModuleFlag;
import dev.jisel.ir.Support;
import dev.jisel.ir.internal.ExpectedFile;
import dev.jisel.ir.internal.Subject;
import dev.jisel.ir.internal.SupportTable;
import dev.jisel.ir.internal.SupportTable.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The support table, the code and the manual agree. */
class SupportTableTest {
    private static final Path PAGE = Path.of("../docs/ir-support.md");
    private static final String MARK =
            "<!-- The rest is made from the tables by SupportTableTest, with -Djisel.regenerate. -->\n";
    private static final Set<Subject> KEYWORDS =
            Set.of(Subject.FUNCTION, Subject.CALL, Subject.PARAMETER, Subject.VALUE);

    /** These have an argument, for which the model has a field and no flag. */
    private static final Set<String> FIELDS = Set.of("align", "alignstack", "elementtype");

    private static final List<JavaClass> BACK_END = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests()).importPackages("dev.jisel").stream()
                    .filter(type -> !type.getName().matches("dev\\.jisel\\.(ir|testkit|cli|compare)\\..*"))
                    .toList();

    private static Set<String> honoured(Set<Subject> subjects) {
        return SupportTable.rows().stream()
                .filter(row -> subjects.contains(row.subject()) && row.support() == Support.HONOURED)
                .map(Row::name)
                .filter(name -> !FIELDS.contains(name))
                .collect(Collectors.toSet());
    }

    /** The constants that the back end names. */
    private static <E extends Enum<E>> Stream<E> read(Class<E> kind) {
        return BACK_END.stream()
                .flatMap(type -> type.getFieldAccessesFromSelf().stream())
                .filter(access -> access.getTargetOwner().isEquivalentTo(kind))
                .map(access -> Enum.valueOf(kind, access.getName()))
                .distinct();
    }

    @Test
    void exactlyTheHonouredRowsAreRead() {
        assertThat(read(Attributes.Flag.class)
                        .filter(flag -> flag != Attributes.Flag.UWTABLE_SYNC)
                        .map(flag -> flag.name().toLowerCase(Locale.ROOT)))
                .containsExactlyInAnyOrderElementsOf(honoured(KEYWORDS));
        assertThat(read(Attributes.Key.class))
                .containsExactlyInAnyOrder(Attributes.Key.values())
                .map(Object::toString)
                .containsExactlyInAnyOrderElementsOf(honoured(Set.of(Subject.STRING, Subject.CALL_STRING)));
        assertThat(read(ModuleFlag.class))
                .containsExactlyInAnyOrder(ModuleFlag.values())
                .map(Object::toString)
                .containsExactlyInAnyOrderElementsOf(honoured(Set.of(Subject.MODULE_FLAG)));
    }

    @Test
    void nothingIsReadPastTheTable() {
        assertThat(BACK_END.stream()
                        .flatMap(type -> type.getMethodCallsFromSelf().stream())
                        .filter(call -> call.getTarget()
                                .getFullName()
                                .matches("dev\\.jisel\\.ir\\.(Attributes\\.strings?|IRModule\\.flags)\\(.*")))
                .as("but for the copy that a function's origin gets")
                .allMatch(call -> call.getOriginOwner().getSimpleName().equals("Origin")
                        && call.getName().equals("flags"));
    }

    /** A module that asks for what the row is about. */
    private static String example(Row row) {
        String name = row.name().replace("*", "x");
        String value = row.value() == null ? "7" : row.value().replace("#", "7");
        String word = name + (name.matches("inalloca|preallocated|byref") ? "(i8)" : "");
        String string = "\"" + name + "\"=\"" + value + "\"";
        return switch (row.subject()) {
            case FUNCTION, CALL -> "define void @f() " + word + " { ret void }";
            case PARAMETER, VALUE -> "define void @f(ptr " + word + " %p) { ret void }";
            case STRING, CALL_STRING -> "define void @f() " + string + " { ret void }";
            case VARIABLE_STRING -> "@g = global i8 0 " + string;
            case LINKAGE -> "@g = " + name + " global i8 0";
            case PROPERTY ->
                name.startsWith("dll")
                        ? "declare " + name + " void @f()"
                        : name.equals("gc")
                                ? "declare void @f() gc \"ocaml\""
                                : "@g = global i8 0, " + name + (name.equals("code_model") ? " \"tiny\"" : "");
            case MODULE_FLAG -> "!llvm.module.flags = !{!0} !0 = !{i32 1, !\"" + name + "\", i32 " + value + "}";
            case NAMED_METADATA -> "!" + name + " = !{!0} !0 = !{}";
            case ATTACHMENT -> "@g = global i8 0, !" + name + " !{}";
            case BUNDLE ->
                "declare void @llvm.assume(i1) define void @f(ptr %p) { call void "
                        + (row.support() == Support.REFUSED ? "%p()" : "@llvm.assume(i1 true)") + " [\"" + name
                        + "\"()] ret void }";
        };
    }

    @Test
    void eachRefusedRowIsRefusedByNameAndEachHarmlessOneCompiles() {
        Jisel jisel = new Jisel(CompileOptions.DEFAULT.withTriple("x86_64-linux-gnu"));
        for (Row row : SupportTable.rows()) {
            if (row.support() == Support.REFUSED) {
                assertThatThrownBy(() -> jisel.compile("a.ll", example(row)), "%s", row)
                        .isInstanceOf(CompileException.class)
                        .hasMessageContaining("'" + row.name().replace("*", "x"))
                        .hasMessageContaining("is not supported");
            } else if (row.support() == Support.HARMLESS) {
                assertThatCode(() -> assertThat(
                                        jisel.compile("a.ll", example(row)).warnings())
                                .allMatch(warning -> warning.message().startsWith("debug info")))
                        .as("%s", row)
                        .doesNotThrowAnyException();
            }
        }
    }

    @Test
    void thePageShowsTheTables() throws IOException {
        StringBuilder text = new StringBuilder();
        section(text, "Function attributes", Subject.FUNCTION, Subject.CALL);
        section(text, "Parameter and result attributes", Subject.PARAMETER, Subject.VALUE);
        section(text, "String attributes", Subject.STRING, Subject.CALL_STRING, Subject.VARIABLE_STRING);
        section(text, "Linkage and other properties of globals", Subject.LINKAGE, Subject.PROPERTY);
        section(text, "Module flags", Subject.MODULE_FLAG);
        section(text, "Named metadata", Subject.NAMED_METADATA);
        section(text, "Attachments", Subject.ATTACHMENT);
        section(text, "Operand bundles", Subject.BUNDLE);
        for (Target target : Jisel.targets().stream()
                .sorted(Comparator.comparing(each -> each.architectures().get(0)))
                .toList()) {
            table(
                    text,
                    "Features of " + String.join(" and ", target.architectures()),
                    target.processors().features().stream()
                            .map(feature -> new Line(feature.support(), feature.reason(), feature.name()))
                            .toList());
            TargetMachine machine = new Jisel(CompileOptions.DEFAULT.withTriple(
                            target.architectures().get(0)))
                    .machine();
            text.append("\nIts calling conventions are ")
                    .append(machine.callLowering().conventions().stream()
                            .map(each -> "`" + each + "`")
                            .collect(Collectors.joining(", ")))
                    .append(".\n");
        }
        String page = Files.readString(PAGE);
        String expected = page.substring(0, page.indexOf(MARK)) + MARK + text;
        ExpectedFile.check(PAGE, expected);
    }

    private record Line(Support support, String reason, String name) {}

    private static void section(StringBuilder text, String title, Subject... subjects) {
        table(
                text,
                title,
                SupportTable.rows().stream()
                        .filter(row -> List.of(subjects).contains(row.subject()))
                        .map(row -> new Line(
                                row.support(),
                                row.reason(),
                                row.name()
                                        + (row.value() == null || row.value().matches("#?") ? "" : "=" + row.value())))
                        .distinct()
                        .toList());
    }

    /** The names that are treated alike, for one reason, share a line. */
    private static void table(StringBuilder text, String title, List<Line> lines) {
        text.append("\n## ").append(title).append("\n\n");
        text.append(Stream.of(Support.values())
                .map(support ->
                        lines.stream().filter(line -> line.support == support).count() + " " + word(support))
                .collect(Collectors.joining(", ", "There are ", ".\n\n")));
        text.append("| Names | Support | Why |\n| --- | --- | --- |\n");
        for (Support support : Support.values()) {
            lines.stream()
                    .filter(line -> line.support == support)
                    .collect(Collectors.groupingBy(
                            Line::reason,
                            LinkedHashMap::new,
                            Collectors.mapping(line -> "`" + line.name + "`", Collectors.joining(", "))))
                    .forEach((reason, names) ->
                            text.append("| " + names + " | " + word(support) + " | " + reason + " |\n"));
        }
    }

    private static String word(Support support) {
        return support.name().toLowerCase(Locale.ROOT);
    }
}
