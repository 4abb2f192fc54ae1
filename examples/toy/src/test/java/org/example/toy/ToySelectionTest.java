package org.example.toy;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jisel.codegen.CompileException;
import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Jisel;
import dev.jisel.codegen.Selector;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The conformance test shows that the code is right. A test like this one shows that a pattern is used. */
class ToySelectionTest {
    private static String assembly(Selector selector, String module) throws CompileException {
        CompileOptions options = CompileOptions.DEFAULT.withTriple("toy");
        Jisel jisel = new Jisel(options.withSelector(selector).withVerify(true));
        return new String(jisel.compile("test.ll", module).bytes(), StandardCharsets.UTF_8);
    }

    @ParameterizedTest
    @EnumSource(Selector.class)
    void anOffsetFoldsIntoALoad(Selector selector) throws CompileException {
        String code = assembly(selector, """
                define i32 @third(ptr %words) {
                  %address = getelementptr i32, ptr %words, i32 2
                  %word = load i32, ptr %address
                  ret i32 %word
                }
                """);
        assertTrue(code.contains("lw x10, 8(x10)"), code);
    }
}
