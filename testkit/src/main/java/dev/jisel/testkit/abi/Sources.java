package dev.jisel.testkit.abi;

import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The source files of a program that makes a batch of calls. */
record Sources(
        List<Call> calls,
        Compilers compilers,
        List<Party> peers,
        @Nullable Probe probe) {
    Sources(List<Call> calls, Compilers compilers, List<Party> peers) {
        this(calls, compilers, peers, null);
    }

    static String extension(Party peer) {
        return peer.readsC() ? ".c" : peer.kind() == Peer.RUSTC ? ".rs" : ".ll";
    }

    /** The callers and callees that one compiler builds. */
    String module(Party peer, List<Integer> numbers) {
        StringBuilder text = new StringBuilder(
                peer.readsC() ? CText.HEADER : peer.kind() == Peer.RUSTC ? RustText.HEADER : IRText.HEADER);
        for (int number : numbers) {
            Call call = calls.get(number);
            if (probe != null && peer.equals(Probe.PARTY)) {
                text.append(probe.text(number));
            } else if (peer.kind() == Peer.RUSTC) {
                text.append(new RustText(
                                Objects.requireNonNull(compilers.machine.cAbi()).layout(), number)
                        .callerAndCallee(call, peer.symbol("caller", number), peer.symbol("callee", number)));
            } else if (peer.readsC()) {

                text.append(new CText(call, number)
                        .callerAndCallee(
                                peer.symbol("caller", number),
                                peer.symbol("callee", number),
                                compilers.attribute(peer)));
            } else {
                text.append(IRText.caller(
                        call,
                        compilers.convention.name(),
                        peer.symbol("caller", number),
                        compilers.hasShim() ? "abi_shim" : IRText.UNSHIMMED));
                text.append(IRText.callee(
                        call,
                        compilers.convention.name(),
                        peer.symbol("callee", number),
                        needsReader(call) ? "reader_" + number : null,
                        compilers.machine.callLowering().vaListSize(compilers.convention)));
            }
        }
        return text.toString();
    }

    private static boolean needsReader(Call call) {
        return call.source.named() < call.source.arguments().size();
    }

    /** The table holds the {@code va_arg} code, so a C compiler under test builds it and answers for it. */
    Party tableCompiler() {
        return peers.stream().filter(Party::readsC).findFirst().orElse(Party.of(Peer.GCC));
    }

    /** The buffers, each call's data, the readers of variadic arguments, and the list of runs. */
    String table(List<Run> runs) {
        int size = calls.stream().mapToInt(call -> call.image.length).max().orElseThrow();
        StringBuilder text = new StringBuilder();
        for (String buffer : List.of("abi_in", "abi_out")) {
            text.append("unsigned char " + buffer + "[" + size + "] __attribute__((aligned(" + Call.BUFFER_ALIGNMENT
                    + ")));\n");
        }
        text.append("volatile char abi_chosen[] = \"" + Compilers.MARKER + "1".repeat(runs.size()) + "\";\n\n");
        for (int number = 0; number < calls.size(); number++) {
            Call call = calls.get(number);
            text.append("static const char image_" + number + "[] = \""
                    + HexFormat.of().withPrefix("\\x").formatHex(call.image) + "\";\n");
            if (needsReader(call)) {
                text.append(new CText(call, number).reader("reader_" + number));
            }
        }
        StringBuilder rows = new StringBuilder();
        for (Run run : runs) {
            String caller = run.caller().symbol("caller", run.number());
            String callee = run.callee().symbol("callee", run.number());
            text.append("void " + caller + "(void), " + callee + "(void);\n");
            rows.append("  {" + caller + ", " + callee + ", image_" + run.number() + ", "
                    + calls.get(run.number()).image.length + "},\n");
        }
        return text
                + "\nconst struct { void (*caller)(void), (*callee)(void); const char *image; unsigned size; } abi_runs[] = {\n"
                + rows + "  {0}\n};\n";
    }
}
