package dev.jisel.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Jisel;
import dev.jisel.testkit.Functions;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class RandomModulesTest {
    @Provide
    Arbitrary<String> modules() {
        return Functions.modules(new Jisel(CompileOptions.DEFAULT.withTriple("x86_64-linux-gnu")).machine());
    }

    @Property(tries = 10, seed = "1")
    void eachCompilesAndVerifies(@ForAll("modules") String module) {
        assertThat(Run.compile(module, "-verify-machineinstrs")).contains("f0:");
    }
}
