package dev.jisel.testkit.internal.check;

import dev.jisel.codegen.CompileException;
import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Jisel;
import dev.jisel.codegen.Selector;
import dev.jisel.codegen.spi.Target;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** jisel itself, so that a check can compile again with other options to find the pass at fault. */
public class JiselCompiler implements ObjectCompiler {
    private final CompileOptions options;
    private final List<Target> targets;
    private final Jisel jisel;

    public JiselCompiler(CompileOptions options, List<Target> targets) {
        this.options = options.withFileType(CompileOptions.FileType.OBJECT);
        this.targets = targets;
        this.jisel = new Jisel(this.options, targets);
    }

    public final CompileOptions options() {
        return options;
    }

    final List<Target> targets() {
        return targets;
    }

    @Override
    public final byte[] object(String text) throws CompareError {
        try {
            return jisel.compile("module.ll", text.getBytes(StandardCharsets.ISO_8859_1))
                    .bytes();
        } catch (CompileException error) {
            throw new CompareError((options.selector() == Selector.DAG ? "dag: " : "gisel: ")
                    + error.diagnostic().message());
        }
    }
}
