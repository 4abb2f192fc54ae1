package dev.jisel.testkit.internal.check;

import dev.jisel.codegen.CompileException;
import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Jisel;
import dev.jisel.codegen.Selector;
import dev.jisel.codegen.spi.Target;
import dev.jisel.ir.IRParser;
import dev.jisel.ir.Source;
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

    protected final List<Target> targets() {
        return targets;
    }

    /** Whether the object of a module has to come from the target's assembler. */
    protected boolean needsAssembler(String text) {
        return false;
    }

    @Override
    public final byte[] object(String text) throws CompareError {
        Source source = new Source("module.ll", text.getBytes(StandardCharsets.ISO_8859_1));
        try {
            if (!needsAssembler(text)) {
                return jisel.compile(source.name(), source.bytes()).bytes();
            }
            byte[] assembly = new Jisel(options.withFileType(CompileOptions.FileType.ASSEMBLY), targets)
                    .compile(source.name(), source.bytes())
                    .bytes();
            return Commands.assemble(jisel.machine(IRParser.parse(source)), assembly);
        } catch (CompileException error) {
            throw new CompareError((options.selector() == Selector.DAG ? "dag: " : "gisel: ")
                    + error.diagnostic().message());
        }
    }
}
