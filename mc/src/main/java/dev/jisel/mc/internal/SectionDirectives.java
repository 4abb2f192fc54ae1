package dev.jisel.mc.internal;

import dev.jisel.ir.InputError;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The directives that choose a section. */
final class SectionDirectives {
    private record State(Chunk current, Chunk previous) {}

    private final ElfWriter file;
    private final Deque<State> stack = new ArrayDeque<>();

    /** The first section of each name that is in no group, which the name alone means from then on. */
    private final Map<String, Chunk> named = new HashMap<>();

    private State state;

    SectionDirectives(ElfWriter file) {
        this.file = file;
        this.state = new State(byName(".text"), byName(".text"));
    }

    Chunk current() {
        return state.current;
    }

    void begin(Chunk chunk) {
        stack.clear();
        state = new State(chunk, chunk);
    }

    boolean read(Reading directive) {
        switch (directive.word()) {
            case ".text", ".data", ".bss" -> {
                if (!directive.rest().isEmpty()) {
                    throw new InputError("subsections are not supported");
                }
                enter(byName(directive.word()));
            }
            case ".section" -> enter(section(directive));
            case ".pushsection" -> {
                stack.push(state);
                enter(section(directive));
            }
            case ".popsection" -> {
                if (stack.isEmpty()) {
                    throw new InputError("its .pushsection is missing");
                }
                state = stack.pop();
            }
            case ".previous" -> enter(state.previous);
            default -> {
                return false;
            }
        }
        return true;
    }

    private void enter(Chunk chunk) {
        state = new State(chunk, state.current);
    }

    private Chunk byName(String name) {
        return named.computeIfAbsent(name, key -> {
            Section usual = Section.named(name, impliedFlags(name), null);
            Chunk existing = file.findChunk(usual);
            return existing != null ? existing : file.chunk(usual);
        });
    }

    /** The flags of ELF's special sections, beyond those that {@link Section#named} knows. */
    private static int impliedFlags(String name) {
        return switch (name.replaceFirst("(?<=.)\\..*", "")) {
            case ".text",
                    ".data",
                    ".sdata",
                    ".rodata",
                    ".bss",
                    ".sbss",
                    ".init_array",
                    ".fini_array",
                    ".preinit_array",
                    ".eh_frame" -> Section.ALLOC;
            case ".init", ".fini" -> Section.ALLOC | Section.EXECUTE;
            case ".tdata", ".tbss" -> Section.ALLOC | Section.WRITE | Section.THREAD;
            default -> 0;
        };
    }

    /** Reads {@code name, "flags", @type, entry size, linked symbol, group, comdat, unique, number}, of which the flags say what is there. */
    private Chunk section(Reading directive) {
        Deque<String> operands = new ArrayDeque<>(directive.operands(1, 9));
        String name = Macro.unquoted(operands.pop());
        if (operands.isEmpty()) {
            return byName(name);
        }
        if (!operands.getFirst().startsWith("\"")) {
            throw new InputError("it needs flags in quotes; subsections are not supported");
        }
        String letters = Macro.unquoted(operands.pop());
        int flags = impliedFlags(name);
        for (char letter : letters.replaceAll("[G?]", "").toCharArray()) {
            flags |= Section.flag(letter);
        }
        Section usual = Section.named(name, flags, null);
        int type = operands.isEmpty() ? usual.type() : type(directive, operands.pop());
        int entrySize =
                usual.has(Section.MERGE) ? (int) directive.number(next(operands, "size of an entry"), 1, 1 << 20) : 0;
        String linked = usual.has(Section.LINK_ORDER) ? next(operands, "linked symbol") : null;
        Section.Group group = letters.contains("?") ? state.current.section.group() : null;
        if (letters.contains("G")) {
            group = new Section.Group(Line.name(next(operands, "group")), operands.remove("comdat"));
        }
        // Sections that differ only in their number are one here, as they will be after linking.
        if (!operands.isEmpty() && !(operands.size() == 2 && operands.getFirst().equals("unique"))) {
            throw new InputError("'" + String.join(",", operands) + "' is not understood");
        }
        Chunk chunk = file.chunk(
                new Section(name, type, usual.flags(), entrySize, group, linked == null ? null : Line.name(linked)));
        if (group == null) {
            named.putIfAbsent(name, chunk);
        }
        return chunk;
    }

    private static String next(Deque<String> operands, String what) {
        if (operands.isEmpty()) {
            throw new InputError("the " + what + " is missing");
        }
        return operands.pop();
    }

    private static int type(Reading directive, String text) {
        String word = Macro.unquoted(text).replaceFirst("^[@%]", "");
        for (int type : List.of(
                Section.PROGBITS,
                Section.NOBITS,
                Section.NOTE,
                Section.INIT_ARRAY,
                Section.FINI_ARRAY,
                Section.PREINIT_ARRAY)) {
            if (Section.typeWord(type).equals(word)) {
                return type;
            }
        }
        if (word.isEmpty() || !Character.isDigit(word.charAt(0))) {
            throw new InputError("the section type '" + word + "' is not supported");
        }
        return (int) directive.number(word, 0x60000000, 0xFFFF_FFFFL);
    }
}
