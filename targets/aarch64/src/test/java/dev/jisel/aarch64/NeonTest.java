package dev.jisel.aarch64;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jisel.codegen.CompileException;
import dev.jisel.testkit.Workspace;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The functions of clang's {@code arm_neon.h} compute what they do in llc's build. */
class NeonTest {
    private static final Pattern FUNCTION = Pattern.compile("target\\(\"neon\"\\)\\)\\) (\\w+) (v\\w+)\\((.*)\\) \\{");
    private static final Pattern MACRO =
            Pattern.compile("#define (v\\w+)\\((.*?)\\) __extension__ \\(\\{ (?:(\\w+) __ret)?(.*)");
    /** These need a later extension. */
    private static final Pattern EXTENSIONS =
            Pattern.compile("f16|mf8|p64|p128|^v(qrdml[as]h|.*dot|cmla|sm3|xar|ldap1|stl1|luti|fml|bf|amax|amin)");
    /** These are refused, as the manual says. */
    private static final Pattern RARE =
            Pattern.compile("^v(cvt.?s_.64_f32|cvt.?d_.32_f64|cvtx|recpx|qmovu?nd|qdml[as]ls|qdmulls|qshlu|abd[sd]_f)");

    /** A function that calls one of the header's on bytes from {@code in}, and leaves the result in {@code out}. */
    private static String caller(String name, String result, List<String> types) {
        StringBuilder text = new StringBuilder("void test_" + name + "(void *in, void *out) {\n");
        List<String> arguments = new ArrayList<>();
        for (String type : types) {
            int place = arguments.size();
            arguments.add(
                    type != null
                            ? "a" + place
                            : place == 0
                                    ? (name.startsWith("vst") ? "out" : "in")
                                    : name.contains("64") && !name.contains("_n_") ? "0" : "1");
            text.append(
                    type == null
                            ? ""
                            : "%s a%d; __builtin_memcpy(&a%d, in + %d, sizeof a%d);\n"
                                    .formatted(type, place, place, 64 * place, place));
        }
        String call = name + "(" + String.join(", ", arguments) + ");";
        return text + (result == null ? call : result + " r = " + call + " __builtin_memcpy(out, &r, sizeof r);")
                + "\n}\n";
    }

    private static Map<String, String> callers(String header) {
        Map<String, String> callers = new TreeMap<>();
        FUNCTION.matcher(header)
                .results()
                .forEach(found -> callers.put(
                        found.group(2),
                        caller(
                                found.group(2),
                                found.group(1),
                                Stream.of(found.group(3).split(", ", -1))
                                        .map(each -> each.split(" ", -1)[0])
                                        .toList())));
        MACRO.matcher(header)
                .results()
                .forEach(found -> callers.put(
                        found.group(1),
                        caller(
                                found.group(1),
                                found.group(3),
                                Stream.of(found.group(2).split(",", -1))
                                        .map(each -> Pattern.compile("(\\w+) __\\w+ = " + each + ";")
                                                .matcher(found.group(4))
                                                .results()
                                                .map(typed -> typed.group(1))
                                                .findFirst()
                                                .orElse(null))
                                        .toList())));
        callers.keySet().removeIf(EXTENSIONS.asPredicate().or(RARE.asPredicate()));
        return callers;
    }

    /** Other values of {@code jisel.seed} give other functions, and {@code jisel.intrinsics} more of them. */
    @Test
    void agreeWithLlc() throws CompileException {
        try (Workspace work = new Workspace(Duration.ofMinutes(5))) {
            Map<String, String> callers = callers(work.run(
                    "clang-22",
                    "--target=" + Builds.TRIPLE,
                    "-E",
                    "-dD",
                    "-P",
                    work.write("header.c", "#include <arm_neon.h>\n")));
            assertThat(callers).hasSizeGreaterThan(2500);
            List<String> all = new ArrayList<>(callers.keySet());
            Collections.shuffle(all, new Random(Long.getLong("jisel.seed", 0)));
            List<String> names = all.stream()
                    .limit(Integer.getInteger("jisel.intrinsics", 400))
                    .toList();
            Builds.holdAgainstLlc(
                    work,
                    names.stream().map(callers::get).collect(Collectors.joining("", "#include <arm_neon.h>\n", "")),
                    names);
        }
    }
}
