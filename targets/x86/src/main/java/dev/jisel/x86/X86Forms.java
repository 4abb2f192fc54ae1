package dev.jisel.x86;

import dev.jisel.mir.InstrDesc.Trait;
import dev.jisel.x86.X86Operand.Named;
import dev.jisel.x86.X86Row.Code;
import dev.jisel.x86.X86Row.Field;
import dev.jisel.x86.X86Row.Role;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** The rows as assembly text sees them: by their AT&amp;T mnemonics, and with one field for each written operand. */
final class X86Forms {
    /** The r/m field of a form also takes memory, unless that would make it another instruction or a longer one. */
    record Form(String mnemonic, Code code, List<Field> fields, Set<Trait> traits, boolean takesMemory) {}

    private static final Pattern ONLY_REGISTERS = Pattern.compile(
            "v?(p?movmsk.*|pextrw|maskmov(q|dqu)|mov(hl|lh)ps|movs[sd])|rd(rand|seed|pid|ssp|.sbase).*|wr.sbase.|incssp.|movq2dq|movdq2q|umonitor|umwait|tpause");

    /** These may also have a suffix for the width of their first operand. */
    private static final Pattern SUFFIXED = Pattern.compile("(cmov|set).*|v?cvtt?s[sd]2si");

    /** These have a suffix for the width of their source. */
    private static final Pattern NARROWING = Pattern.compile("vcvtt?pd2(ps|dq)");

    /** With no prefix, these work on MMX registers. */
    private static final Pattern IN_MMX = Pattern.compile(
            "p(add|sub|and|or|xor|mul[lhu]|madd|avg|sad|(min|max)(sw|ub)|cmp(eq|gt)[bwd]|ack[su]s"
                    + "|unpck[lh][bwd]|s[lr][la][wdq]$|shufb|hadd|hsub|sign|abs|alignr|insrw|extrw|movmskb).*(?<!mulld|usdw)");

    private static final Map<String, String> SYNONYMS = Map.of(
            "b", "c nae", "ae", "nc nb", "e", "z", "ne", "nz", "be", "na", "a", "nbe", "p", "pe", "np", "po", "l",
            "nge", "ge", "nl");

    private static final Map<String, List<Form>> ALL = new HashMap<>();

    static {
        VexForms.buildRows();
        List<X86Row> rows = new ArrayList<>(X86Row.all());
        rows.addAll(AssemblerRows.build());
        rows.forEach(X86Forms::add);
        for (String condition : X86Printer.CONDITIONS) {
            String others = condition.equals("le") ? "ng" : condition.equals("g") ? "nle" : SYNONYMS.get(condition);
            for (String other : others == null ? new String[0] : others.split(" ", -1)) {
                for (String stem : List.of("j#", "set#", "set#b", "cmov#", "cmov#w", "cmov#l", "cmov#q")) {
                    of(stem.replace("#", condition)).forEach(form -> put(stem.replace("#", other), form));
                }
            }
        }
    }

    private X86Forms() {}

    static List<Form> of(String mnemonic) {
        return ALL.getOrDefault(mnemonic, List.of());
    }

    /** Leaves out the rows that have a prefix or an operand built in. */
    private static void add(X86Row row) {
        int prefix = row.code.prefix();
        if (row.sequence != null
                || !row.mnemonic.matches("\\w+\\*?")
                || prefix == SystemInstructions.FS_PREFIX
                || prefix == SystemInstructions.GS_PREFIX) {
            return;
        }
        List<Field> fields = new ArrayList<>();
        boolean conditional = false;
        for (Field field : row.fields) {
            switch (field.role()) {
                case HIDDEN -> {}
                case CONDITION -> conditional = true;
                case MERGED -> fields.addAll(List.of(X86Row.in(Role.REG, 128), X86Row.in(Role.VVVV, 128)));
                default -> fields.add(field);
            }
        }
        if (fields.size() == 1 && fields.get(0).role() == Role.BOTH) {
            return;
        }
        String mnemonic = row.mnemonic.replace("*", "");
        Code code = row.code;
        for (int i = 0; i < (conditional ? 16 : 1); i++) {
            add(
                    mnemonic + (conditional ? X86Printer.CONDITIONS.get(i) : ""),
                    conditional ? new Code(prefix, code.wide(), code.opcode() + i, 0, 0) : code,
                    fields,
                    row);
        }
        if (prefix == 0x66 && IN_MMX.matcher(mnemonic).matches() && code.opcode() != 0x0F3A15) {
            add(
                    mnemonic,
                    X86Row.code(0, code.opcode()).digit(code.digit()),
                    fields.stream()
                            .map(field -> field.bits() == 128 ? AssemblerRows.special(field.role(), Named.MMX) : field)
                            .toList(),
                    row);
        }
    }

    private static void add(String mnemonic, Code code, List<Field> fields, X86Row row) {
        int opcode = code.opcode();
        boolean onlyRegisters = ONLY_REGISTERS.matcher(mnemonic).matches()
                || (opcode >= 0x0F71 && opcode <= 0x0F73) // Shifts by an immediate.
                || (opcode >= 0x0F20 && opcode <= 0x0F23) // Control and debug registers.
                || (code.wide() && (opcode == 0x0F6E || opcode == 0x0F7E));
        Form form = new Form(
                mnemonic,
                code,
                fields,
                row.is(Trait.COMMUTATIVE) ? Set.of(Trait.COMMUTATIVE) : Set.of(),
                !onlyRegisters);
        put(NARROWING.matcher(mnemonic).matches() ? mnemonic + (code.vex() == 128 ? "x" : "y") : mnemonic, form);
        if (SUFFIXED.matcher(mnemonic).matches()) {
            put(mnemonic + X86Instructions.suffix(fields.get(0).bits()), form);
        }
    }

    private static void put(String mnemonic, Form form) {
        ALL.computeIfAbsent(mnemonic, key -> new ArrayList<>()).add(form);
    }
}
