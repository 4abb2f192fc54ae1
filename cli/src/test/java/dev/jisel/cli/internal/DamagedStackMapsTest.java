package dev.jisel.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jisel.codegen.CompileException;
import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Jisel;
import dev.jisel.codegen.StackMapReader;
import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DamagedStackMapsTest {
    private static final String SITES = """
        define void @f(i64 %x, ptr %p) {
          call void (i64, i32, ...) @llvm.experimental.stackmap(i64 1, i32 0, i64 %x, i64 81985529216486895)
          call void (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.void(i64 2, i32 16, ptr null, i32 0, ptr %p)
          ret void
        }
        """;

    @ParameterizedTest
    @ValueSource(strings = {"x86_64", "riscv32"})
    void aMutatedObjectIsReadOrCalledDamaged(String triple) throws CompileException {
        byte[] whole = new Jisel(CompileOptions.DEFAULT.withTriple(triple).withFileType(CompileOptions.FileType.OBJECT))
                .compile("sites.ll", SITES)
                .bytes();
        assertThat(StackMapReader.read(whole)).hasSize(2);
        Random random = new Random(1);
        Set<String> reasons = new HashSet<>();
        for (int round = 0; round < 3000; round++) {
            byte[] mutant = whole.clone();
            for (int i = 0; i < 4; i++) {
                mutant[random.nextInt(mutant.length)] = (byte) random.nextInt();
            }
            try {
                StackMapReader.read(mutant);
            } catch (IllegalArgumentException error) {
                reasons.add(error.getMessage());
            }
        }
        assertThat(reasons)
                .allMatch(
                        reason -> reason.matches("the object is damaged: .*|not an? .*ELF object|stack map version .*"))
                .anyMatch(reason -> reason.contains("beyond their section"))
                .anyMatch(reason -> reason.contains("unknown kind"));
    }
}
