package dev.jisel.testkit.internal.conformance;

import dev.jisel.codegen.spi.AssemblyText;
import dev.jisel.codegen.spi.CodeBuffer;
import dev.jisel.codegen.spi.Encoder;
import dev.jisel.codegen.spi.Toolchain.Tool;
import dev.jisel.mc.internal.ElfReader;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.Symbol;
import dev.jisel.mir.internal.Edges;
import dev.jisel.testkit.Tools;
import dev.jisel.testkit.Workspace;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Pieces of code, each as text and as an encoder's bytes, to be held against what an assembler makes of the text. */
public final class Assembly {
    private static final Pattern COMPLAINT = Pattern.compile("(?im)^all\\.s:(\\d+):(?:\\d+:)? error: (.*)");
    private static final int SHOWN_BYTES = 24;

    /** A piece, under the name of the row that it tries. */
    public record Piece(String row, String text, CodeBuffer code) {}

    /**
     * What the assembler says of the pieces. Those that are in none of the three agree with it.
     *
     * @param different how a piece's bytes or relocations differ
     * @param rejected why the assembler does not take a piece
     * @param deferred the pieces of the right size whose bytes the assembler leaves to the linker
     */
    public record Result(Map<Piece, String> different, Map<Piece, String> rejected, Set<Piece> deferred) {}

    private final Encoder encoder;
    private final MachineFunction function = new MachineFunction(Symbol.external("f"), 0, LLT.pointer(0, 64));
    private final List<Piece> pieces = new ArrayList<>();

    public Assembly(Encoder encoder) {
        this.encoder = encoder;
    }

    /** The function that the blocks and jump tables among the operands belong to. */
    public MachineFunction function() {
        return function;
    }

    public List<Piece> pieces() {
        return pieces;
    }

    public void add(String row, String text, CodeBuffer code) {
        pieces.add(new Piece(row, text, code));
    }

    /** Adds any instruction but a branch to a block. */
    public void add(MachineInstr instr) {
        AssemblyText text = AssemblyText.of(encoder);
        CodeBuffer code = new CodeBuffer();
        encoder.print(instr, text);
        encoder.encode(instr, code);
        add(instr.desc().name(), text.toString(), code);
    }

    /** Adds a branch, in the shortest form that reaches over this many bytes to its target. */
    public void addBranch(MachineInstr branch, int gap, boolean forward) {
        MachineBasicBlock target = function.newBlock();
        branch.setOperand(Edges.targetOperand(branch), target);
        int size = encoder.branchSize(branch, 0);
        while (encoder.branchSize(branch, forward ? gap + size : -gap) > size) {
            size = encoder.branchSize(branch, forward ? gap + size : -gap);
        }
        AssemblyText text = AssemblyText.of(encoder);
        CodeBuffer code = new CodeBuffer();
        if (!forward) {
            text.label(target).add(":\n.zero ").add(gap).add("\n");
            code.putZeros(gap);
        }
        if (encoder.assemblerSizesBranches()) {
            encoder.print(branch, text);
        } else {
            encoder.printBranch(branch, size, text);
        }
        encoder.encodeBranch(branch, size, forward ? gap + size : -gap, code);
        if (forward) {
            text.add("\n.zero ").add(gap).add("\n").label(target).add(":");
            code.putZeros(gap);
        }
        add(branch.desc().name(), text.toString(), code);
    }

    /** A line for each piece that the assembler does not encode as the encoder does. The test needs the assembler. */
    public List<String> faults(Tool assembler) {
        Tools.require(assembler.command().get(0));
        Result result = assemble(assembler);
        return Stream.of(
                        result.different.values().stream(),
                        result.rejected.values().stream(),
                        result.deferred.stream().map(piece -> describe(piece) + " is left to the linker"))
                .flatMap(faults -> faults)
                .toList();
    }

    /**
     * Runs the assembler.
     *
     * @throws IllegalStateException if it fails, and does not say at which line
     */
    public Result assemble(Tool assembler) {
        Result result = new Result(new LinkedHashMap<>(), new LinkedHashMap<>(), new HashSet<>());
        List<String> command = new ArrayList<>(assembler.command());
        Collections.addAll(command, "all.s", "-o", "all.o");
        try (Workspace work = new Workspace()) {
            for (List<Piece> left = new ArrayList<>(pieces); ; ) {
                // The label of each piece keeps a wrong size from spoiling those that follow.
                StringBuilder text = new StringBuilder(".text\n");
                TreeMap<Long, Piece> byLine = new TreeMap<>();
                long line = 2;
                for (int i = 0; i < left.size(); i++) {
                    byLine.put(line, left.get(i));
                    text.append("piece" + i + ":\n" + left.get(i).text + "\n");
                    line += 2 + left.get(i).text.chars().filter(c -> c == '\n').count();
                }
                work.write("all.s", text + "piece" + left.size() + ":\n");
                Workspace.Outcome outcome = work.attempt(command, Duration.ofMinutes(2));
                if (outcome.succeeded()) {
                    compare(left, new ElfReader(work.read("all.o")), result);
                    return result;
                }
                for (Matcher complaint = COMPLAINT.matcher(outcome.output()); complaint.find(); ) {
                    Map.Entry<Long, Piece> at = byLine.floorEntry(Long.parseLong(complaint.group(1)));
                    if (at != null) {
                        result.rejected.putIfAbsent(
                                at.getValue(), describe(at.getValue()) + " is rejected: " + complaint.group(2));
                    }
                }
                if (!left.removeIf(result.rejected::containsKey)) {
                    throw new IllegalStateException(String.join(" ", command) + " fails:\n"
                            + outcome.output().lines().limit(10).collect(Collectors.joining("\n")));
                }
            }
        }
    }

    private static void compare(List<Piece> pieces, ElfReader object, Result result) {
        ElfReader.Header section = object.sections().stream()
                .filter(header -> header.name().equals(".text"))
                .findFirst()
                .orElseThrow();
        ByteBuffer contents = object.contents(section);
        Map<String, Long> labels = new HashMap<>();
        object.symbols().forEach(symbol -> labels.put(symbol.name(), symbol.value()));
        TreeMap<Long, List<ElfReader.Relocation>> relocations = new TreeMap<>();
        object.relocations(section)
                .forEach(entry -> relocations
                        .computeIfAbsent(entry.offset(), key -> new ArrayList<>())
                        .add(entry));
        for (int i = 0; i < pieces.size(); i++) {
            Piece piece = pieces.get(i);
            long start = Objects.requireNonNull(labels.get("piece" + i));
            long end = Objects.requireNonNull(labels.get("piece" + (i + 1)));
            byte[] theirs = new byte[(int) (end - start)];
            contents.get((int) start, theirs);
            byte[] ours = piece.code.toBytes();
            List<ElfReader.Relocation> entries = relocations.subMap(start, end).values().stream()
                    .flatMap(List::stream)
                    .toList();
            List<String> expected = entries.stream()
                    .map(entry -> relocation(
                            entry.offset() - start,
                            entry.type(),
                            entry.symbol().section() == 0 ? entry.symbol().name() : "",
                            entry.addend()))
                    .toList();
            List<String> found = piece.code.relocations().stream()
                    .map(entry -> relocation(
                            entry.offset(), entry.type(), entry.symbol().name(), entry.addend()))
                    .toList();
            if (theirs.length == ours.length
                    && entries.stream()
                                    .filter(entry -> entry.symbol().section() != 0)
                                    .count()
                            > piece.code.relocations().stream()
                                    .filter(entry -> entry.symbol() == CodeBuffer.NEARBY_LABEL)
                                    .count()) {
                result.deferred.add(piece);
            } else if (!Arrays.equals(ours, theirs)) {
                int from = Math.max(ours.length, theirs.length) > SHOWN_BYTES
                        ? Math.max(0, Arrays.mismatch(ours, theirs) - 4)
                        : 0;
                result.different.put(
                        piece,
                        describe(piece) + " is encoded as " + hex(ours, from) + ", and assembled as "
                                + hex(theirs, from));
            } else if (!found.equals(expected)) {
                result.different.put(
                        piece,
                        describe(piece) + " has the relocations " + found + ", and is assembled with " + expected);
            }
        }
    }

    /** The labels of the code itself have other names and addends on each side. */
    private static String relocation(long offset, int type, String symbol, long addend) {
        return "type " + type + " at " + offset + (symbol.isEmpty() ? "" : " of " + symbol + " + " + addend);
    }

    private static String describe(Piece piece) {
        return piece.row + ": '" + piece.text.replaceAll("\\s*\n\\s*", "; ").replace('\t', ' ') + "'";
    }

    private static String hex(byte[] bytes, int from) {
        int to = Math.min(bytes.length, from + SHOWN_BYTES);
        return (from > 0 ? "... " : "")
                + HexFormat.ofDelimiter(" ").formatHex(bytes, from, to)
                + (to < bytes.length ? " ..." : "");
    }
}
