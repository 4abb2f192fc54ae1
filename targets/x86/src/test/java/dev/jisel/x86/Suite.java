package dev.jisel.x86;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jisel.testkit.Workspace;

/** Many small IR functions and the C statements that check them, run as one program in every build. */
final class Suite {
    private final StringBuilder ir = new StringBuilder();
    private final StringBuilder declarations = new StringBuilder();
    private final StringBuilder statements = new StringBuilder();
    private int count;

    /**
     * Adds a function. Each text calls it {@code SELF}, and the label is printed if a {@code SAME} in the check fails.
     */
    void add(String label, String function, String prototype, String check) {
        String name = "f" + count++;
        ir.append(function.replace("SELF", name)).append('\n');
        declarations.append(prototype.replace("SELF", name)).append(";\n");
        statements.append("  label = \"" + label + "\";\n  { " + check.replace("SELF", name) + " }\n");
    }

    void run() {
        try (Workspace work = new Workspace()) {
            work.write(
                    "driver.c",
                    Build.text(Build.RESOURCES.resolve("suite.h")) + declarations + "int main(void) {\n" + statements
                            + "  printf(\"%s\\n\", checks ? \"done\" : \"no checks\");\n}\n");
            work.run("gcc", "-fPIE", "-fno-builtin", "-c", "driver.c");
            for (Build build : Build.all()) {
                assertThat(build.run(work, "driver.o", build.compile(work, "suite", ir.toString())))
                        .as("%s", build)
                        .isEqualTo("done\n");
            }
        }
    }
}
