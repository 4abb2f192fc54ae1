package dev.jisel.compare.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jisel.ir.IRParser;
import dev.jisel.ir.IRPrinter;
import dev.jisel.ir.Source;
import dev.jisel.testkit.internal.check.Input;
import java.nio.charset.StandardCharsets;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class IrEditsTest {
    private static final Input INPUT = read("""
   $f = comdat any
   @"a b" = private constant [16 x i8] c"@f comdat fastcc", comdat($f), align 1
   /* define internal void @f() { */
   define linkonce_odr dso_local ; fastcc
   fastcc ptr @f() comdat {
   comdat:
     ret ptr @"a\\20b"
   }
   """);

    private static Input read(String text) {
        Source source = new Source("a.ll", text.getBytes(StandardCharsets.UTF_8));
        return new Input(source, IRParser.parse(source), Pattern.compile(""));
    }

    @Test
    void aMixableModuleHasWeakDefinitionsAndTheSameData() {
        String text = IrEdits.mixable(INPUT);
        assertThat(text.stripTrailing().lines())
                .hasSameSizeAs(INPUT.text().lines().toList());
        assertThat(IRPrinter.print(read(text).module()))
                .contains("@\"a b.shared\" = weak dso_local constant [16 x i8] c\"@f comdat fastcc\", align 1")
                .contains("define weak dso_local ptr @f() {", "ret ptr @\"a b.shared\"");
    }

    @Test
    void aFunctionCanBeLeftToAnotherModule() {
        assertThat(IRPrinter.print(read(IrEdits.without(INPUT, Set.of("f"))).module()))
                .contains("define available_externally fastcc ptr @f() {", "private constant");
    }
}
