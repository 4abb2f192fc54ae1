package dev.jisel.x86;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Selector;
import dev.jisel.irtranslator.TargetLowering.Intrinsic;
import dev.jisel.mir.LLT;
import dev.jisel.testkit.Workspace;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Each SSE and SSE2 intrinsic that computes a value gives the bits that it does with llc. */
class IntrinsicsTest {
    private static final String SSE = """
 min.ps max.ps min.ss max.ss rcp.ps rcp.ss rsqrt.ps rsqrt.ss movmsk.ps cvtss2si cvtss2si64 cvttss2si cvttss2si64""";
    private static final String SSE2 = """
 min.pd max.pd min.sd max.sd movmsk.pd cvtsd2si cvtsd2si64 cvttsd2si cvttsd2si64 cvtsd2ss cvtps2dq cvttps2dq
 cvtpd2dq cvttpd2dq cvtpd2ps pmadd.wd pmulh.w pmulhu.w pavg.b pavg.w psad.bw packsswb.128 packuswb.128
 packssdw.128 pmovmskb.128 psll.w psll.d psll.q psrl.w psrl.d psrl.q psra.w psra.d pslli.w pslli.d pslli.q
 psrli.w psrli.d psrli.q psrai.w psrai.d""";

    private final StringBuilder ir = new StringBuilder("@global = external global i8\n");
    private final List<String> names = new ArrayList<>();

    @Test
    void eachGivesWhatItDoesWithLlc() {
        for (String name : SSE.split("\\s+", -1)) {
            add("sse." + name, 0);
        }
        for (String name : SSE2.split("\\s+", -1)) {
            add("sse2." + name, 0);
        }
        for (String relation : List.of("eq", "lt", "le", "gt", "ge", "neq")) {
            for (String name : List.of("sse.comi%.ss", "sse.ucomi%.ss", "sse2.comi%.sd", "sse2.ucomi%.sd")) {
                add(name.replace("%", relation), 0);
            }
        }
        for (int predicate = 0; predicate < 8; predicate++) {
            for (String name : List.of("sse.cmp.ps", "sse.cmp.ss", "sse2.cmp.pd", "sse2.cmp.sd")) {
                add(name, predicate);
            }
        }
        ir.append("@functions = constant [" + (names.size() + 1) + " x ptr] [ptr " + String.join(", ptr ", names)
                + ", ptr null]\n");
        try (Workspace work = new Workspace()) {
            String driver = Build.driver(work, Build.RESOURCES.resolve("random/functions.c"));
            List<String> expected = Build.O2
                    .run(work, driver, Build.reference(work, "all", ir.toString()))
                    .lines()
                    .toList();
            assertThat(expected).hasSameSizeAs(names);
            for (Build build : List.of(
                    Build.O0,
                    Build.O2,
                    Build.DAG,
                    new Build(true, CompileOptions.FileType.ASSEMBLY, true, Selector.GLOBAL_ISEL))) {
                assertThat(build.run(work, driver, build.compile(work, "all", ir.toString()))
                                .lines())
                        .as("%s", build)
                        .containsExactlyElementsOf(expected);
            }
        }
    }

    /** Calls the intrinsic on whole random words, and on words with six random bits, which serve as shift amounts. */
    private void add(String name, int predicate) {
        Intrinsic intrinsic = new X86TargetLowering(Build.SUBTARGET).intrinsic("llvm.x86." + name);
        assertThat(intrinsic).as(name).isNotNull();
        names.add("@" + name + "." + predicate);
        ir.append("define void " + names.get(names.size() - 1) + "(ptr %memory, ptr %results) {\n");
        for (int round = 0; round < 2; round++) {
            List<String> arguments = new ArrayList<>();
            for (LLT type : intrinsic.parameters()) {
                String value = "%a" + round + arguments.size();
                ir.append("""
     V.at = getelementptr i128, ptr %memory, i32 PLACE
     V.bits = load INT, ptr V.at, align 1
     V.kept = and INT V.bits, MASK
     V = bitcast INT V.kept to TYPE
     """.replace("V", value)
                        .replace("PLACE", String.valueOf(arguments.size()))
                        .replace("INT", "i" + type.bits())
                        .replace("MASK", round == 1 && !arguments.isEmpty() ? "63" : "-1")
                        .replace("TYPE", spell(type)));
                arguments.add(spell(type) + " " + (type == LLT.S8 ? String.valueOf(predicate) : value));
            }
            String result = spell(intrinsic.results().get(0));
            ir.append("%r" + round + " = call " + result + " @llvm.x86." + name + "(" + String.join(", ", arguments)
                    + ")\n");
            ir.append("store " + result + " %r" + round + ", ptr " + (round == 0 ? "%results" : "@global")
                    + ", align 1\n");
        }
        ir.append("ret void\n}\n");
    }

    private static String spell(LLT type) {
        return type.toString().replace("s", "i").replace("f32", "float").replace("f64", "double");
    }
}
