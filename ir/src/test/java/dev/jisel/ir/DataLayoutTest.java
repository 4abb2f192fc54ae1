package dev.jisel.ir;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DataLayoutTest {
    private static final DataLayout X86 = new DataLayout("e-m:e-p270:32:32-i64:64-i128:128-f80:128-n8:16:32:64-S128");

    private static Type type(String text) {
        return Samples.parse("@g = external global " + text).variables().get(0).valueType();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "i1|1|1|1", "i24|3|4|4", "i65|9|16|16", "i256|32|32|16", "x86_fp80|10|16|16",
                        "ptr addrspace(270)|4|4|4",
                "<3 x i32>|12|16|16", "<9 x i1>|2|2|2", "[3 x i24]|12|12|4", "{ i8, i64, i8 }|24|24|8",
                        "<{ i8, i64 }>|9|9|1", "{}|0|0|1"
            })
    void measures(String text, long storeSize, long allocSize, int alignment) {
        assertThat(X86.storeSize(type(text))).isEqualTo(storeSize);
        assertThat(X86.allocSize(type(text))).isEqualTo(allocSize);
        assertThat(X86.alignment(type(text))).isEqualTo(alignment);
    }

    @Test
    void offsetsFollowTheLayout() {
        StructType struct = (StructType) type("{ i8, ptr, i32 }");
        assertThat(X86.layout(struct).offset(2)).isEqualTo(16);
        assertThat(new DataLayout("e-P1-p:16:8-i8:8-i16:8-i32:8-a:8")
                        .layout(struct)
                        .offset(2))
                .isEqualTo(3);
    }

    @Test
    void refusesAMalformedEntry() {
        assertThatThrownBy(() -> new DataLayout("e-i64")).hasMessage("malformed entry 'i64' in the data layout");
    }
}
