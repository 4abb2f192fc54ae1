package dev.jisel.compare.internal;

import dev.jisel.ir.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What llc's assembly, dumps and remarks say about one function. All text has one character for each byte. */
final class LlcListing {
    private static final Pattern BEGIN = Pattern.compile("([#;]|//) -- Begin function (.*)", Pattern.DOTALL);
    private static final Pattern STRING_OR_COMMENT = Pattern.compile("\"(?:[^\"\\\\]++|\\\\.)*+\"|[#;]|//");
    private static final Pattern LOCAL_ALIAS = Pattern.compile("\\.L([\\w.]+)\\$local");
    private static final Pattern DUMP = Pattern.compile("# \\*\\*\\* IR Dump After .*\\(([\\w-]+)\\) \\*\\*\\*:");
    private static final Pattern DUMPED = Pattern.compile("# Machine code for function (.*): [\\w, ]*", Pattern.DOTALL);
    private static final Pattern FRAME =
            Pattern.compile("remark: .*?: (\\d+) stack bytes in function '(.*)'", Pattern.DOTALL);
    private static final Pattern MISSED = Pattern.compile("remark: .*?:\\d+:\\d+: (.*)", Pattern.DOTALL);
    private static final String FALLBACK = "warning: Instruction selection used fallback path for ";

    final List<Line> assembly = new ArrayList<>();
    final List<Column> columns = new ArrayList<>();
    long spills;
    long frameSize;
    /** Why GlobalISel left the function to SelectionDAG, if it did. */
    @Nullable
    String refusal;

    /** The listings by function name. The dumps of a function become columns if {@code keepsStages} says so. */
    static Map<String, LlcListing> read(String assembly, String messages, Predicate<String> keepsStages) {
        Map<String, LlcListing> listings = new HashMap<>();
        readAssembly(assembly.lines().iterator(), listings);
        readMessages(messages.lines().iterator(), listings, keepsStages);
        return listings;
    }

    private static void readAssembly(Iterator<String> lines, Map<String, LlcListing> listings) {
        LlcListing current = null;
        String comment = "";
        boolean handwritten = false;
        while (lines.hasNext()) {
            String line = lines.next();
            Matcher begin = BEGIN.matcher(line);
            if (begin.find()) {
                current = new LlcListing();
                comment = begin.group(1);
                listings.put(begin.group(2), current);
            } else if (line.endsWith("-- End function")) {
                current = null;
            } else if (line.strip().equals(comment + "APP") || line.strip().equals(comment + "NO_APP")) {
                handwritten = !line.contains("NO_APP");
            } else if (current != null && !handwritten) {
                current.addAssembly(line, comment);
            }
        }
    }

    private void addAssembly(String line, String comment) {
        int end = STRING_OR_COMMENT
                .matcher(line)
                .results()
                .filter(match -> match.group().equals(comment))
                .mapToInt(MatchResult::start)
                .findFirst()
                .orElse(line.length());
        String text = line.substring(0, end).stripTrailing();
        if (text.startsWith(".LBB")
                || (text.startsWith("\t") && !text.stripLeading().startsWith("."))) {
            assembly.add(Line.ofAssembly(LOCAL_ALIAS.matcher(text).replaceAll("$1"), 0));
            spills += line.contains("-byte Spill") || line.contains("-byte Folded Spill") ? 1 : 0;
        }
    }

    private static void readMessages(
            Iterator<String> lines, Map<String, LlcListing> listings, Predicate<String> keepsStages) {
        String pass = "";
        String missed = "";
        while (lines.hasNext()) {
            String line = lines.next();
            Matcher dump = DUMP.matcher(line);
            Matcher dumped = DUMPED.matcher(line);
            Matcher frame = FRAME.matcher(line);
            Matcher remark = MISSED.matcher(line);
            if (dump.matches()) {
                pass = dump.group(1);
            } else if (dumped.matches()) {
                of(listings, dumped.group(1)).readDump(pass, lines, keepsStages.test(dumped.group(1)));
            } else if (frame.matches()) {
                of(listings, frame.group(2)).frameSize = Long.parseLong(frame.group(1));
            } else if (remark.matches()) {
                missed = remark.group(1);
            } else if (line.startsWith(FALLBACK)) {
                String name = line.substring(FALLBACK.length());
                of(listings, name).refusal = missed.isEmpty()
                        ? "it falls back to SelectionDAG"
                        : Names.display(missed.replace(" (in function: " + name + ")", ""));
                missed = "";
            }
        }
    }

    /** A message about a function that has no assembly goes nowhere. */
    private static LlcListing of(Map<String, LlcListing> listings, String name) {
        return listings.getOrDefault(name, new LlcListing());
    }

    private void readDump(String pass, Iterator<String> lines, boolean kept) {
        List<Line> body = new ArrayList<>();
        boolean inBody = false;
        while (lines.hasNext()) {
            // Once live ranges are known, each line starts with its slot index.
            String line = lines.next().replaceFirst("^(\\d+B)?\t", "");
            if (line.startsWith("# End machine code")) {
                break;
            }
            inBody |= line.startsWith("bb.");
            if (kept && inBody && !line.isBlank() && !line.startsWith(";")) {
                body.add(new Line(Names.display(line), 0));
            }
            // The assembly calls it a spill too when the prologue stores a callee-saved register.
            if (pass.equals("prologepilog") && line.contains("frame-setup") && line.contains(" into %stack.")) {
                spills = Math.max(0, spills - 1);
            }
        }
        if (kept && refusal == null) {
            columns.add(new Column(pass, body, List.of()));
        }
    }
}
