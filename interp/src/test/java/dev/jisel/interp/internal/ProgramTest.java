package dev.jisel.interp.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jisel.ir.DataLayout;
import dev.jisel.ir.IRParser;
import dev.jisel.ir.Source;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;

class ProgramTest {
    private static Program.Ending run(String second) {
        String text = """
    @text = constant [3 x i8] c"hi\\00"
    @other = constant [3 x i8] c"SECOND\\00"
    declare ptr @calloc(i64, i64)
    declare ptr @strcpy(ptr, ptr)
    declare i32 @puts(ptr)
    declare i32 @strcmp(ptr, ptr)
    define i32 @main() {
      %p = call ptr @calloc(i64 2, i64 2)
      call i32 @puts(ptr %p)
      call ptr @strcpy(ptr %p, ptr @text)
      call i32 @puts(ptr %p)
      %r = call i32 @strcmp(ptr %p, ptr @other)
      ret i32 %r
    }
    """.replace("SECOND", second);
        return Program.run(
                IRParser.parse(new Source("test.ll", text.getBytes(StandardCharsets.UTF_8))), new DataLayout(""), 100);
    }

    @Test
    void knowsTheCommonFunctionsOfC() {
        assertThat(run("hi")).isEqualTo(new Program.Ending(0, "\nhi\n"));
    }

    @Test
    void leavesOpenWhatTheLibraryChooses() {
        assertThatThrownBy(() -> run("ho")).isInstanceOf(Inconclusive.class).hasMessageContaining("leaves open");
    }
}
