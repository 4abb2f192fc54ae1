package dev.jisel.x86;

import static dev.jisel.x86.X86Row.in;
import static dev.jisel.x86.X86Row.out;

import dev.jisel.mir.InstrDesc.Trait;
import dev.jisel.mir.OperandInfo;
import dev.jisel.x86.X86Row.Code;
import dev.jisel.x86.X86Row.Field;
import dev.jisel.x86.X86Row.Role;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Rows by their mnemonics, written much as in the opcode maps of Intel's manual. A line gives the prefix and the start of the opcode,
 * the operands, and then a mnemonic and the opcode's last byte for each row: {@code "66 0F", "V H W", "paddb* FC psubb F8"}.
 *
 * <p>A star marks a commutative row, and what follows a slash tells forms of one mnemonic apart. After the byte may come a slash and the
 * digit for the reg field, or {@code w} for the W bit. A row whose operands begin with {@code vex} exists only with that prefix; {@link
 * VexForms} derives those forms of the others. These are the operands:
 *
 * <pre>
 * V X  a vector result in the reg or the r/m field        G D  a general result in the reg or the r/m field
 * R U  a vector source in the reg or the r/m field        S B  a general source in the reg field or in vvvv
 * W    as U, or else memory                               E    a general source in the r/m field, or else memory
 * H    a vector source: tied to the result, or in vvvv    K    a general source that is tied to the result
 * T    a vector source that is tied even with VEX         M I  memory; a byte
 * L Z  a vector source in the last byte; in xmm0          Y    a general result in vvvv
 * O C  an unwritten result in xmm0; in rcx                A Q  an unwritten source in rax; in rdx
 * </pre>
 *
 * <p>A vector whose letter is small stays at 128 bits when the others grow to 256. A general register is followed by its bits. After a
 * colon come the bytes in memory where they are fewer, and a star if they double at 256 bits.
 */
class RowTable {
    private final Map<String, X86Row> rows = new HashMap<>();
    private final List<X86Row> home;

    RowTable(List<X86Row> home) {
        this.home = home;
    }

    @Nullable
    X86Row find(String key) {
        return rows.get(key);
    }

    void add(String start, String operands, String list, Trait... traits) {
        String[] bytes = start.split(" ", -1);
        boolean vex = operands.startsWith("vex ");
        String[] letters = operands.substring(vex ? 4 : 0).split(" ", -1);
        Field[] fields = new Field[letters.length];
        int length = 128;
        int growing = 0;
        String memory = null;
        for (int i = 0; i < fields.length; i++) {
            char letter = letters[i].charAt(0);
            int colon = letters[i].indexOf(':');
            fields[i] = field(letters[i].substring(0, colon < 0 ? letters[i].length() : colon), vex);
            length = Math.max(length, fields[i].bits());
            growing |= fields[i].bits() == 128 && Character.isUpperCase(letter) ? 1 << i : 0;
            memory = "WwE".indexOf(letter) < 0
                    ? memory
                    : colon >= 0 ? letters[i].substring(colon + 1) : fields[i].bits() / 8 + (letter == 'W' ? "*" : "");
        }
        int memoryBytes = memory == null ? 0 : Integer.parseInt(memory.replace("*", ""));
        String[] words = list.split(" ", -1);
        for (int i = 0; i < words.length; i += 2) {
            String key = words[i].replace("*", "");
            String stem = key.replace("/", "").toUpperCase(Locale.ROOT);
            Set<Trait> all = EnumSet.noneOf(Trait.class);
            Collections.addAll(all, traits);
            if (words[i].endsWith("*")) {
                all.add(Trait.COMMUTATIVE);
            }
            Code code = code(bytes, words[i + 1]);
            X86Row row = X86Row.row(
                    home,
                    stem + (key.endsWith("/") ? "ri" : "rr"),
                    key.split("/", -1)[0],
                    vex ? code.vex(length) : code,
                    all,
                    fields);
            row.memoryBytes = memoryBytes;
            row.widening = growing == 0
                    ? null
                    : new X86Row.Widening(
                            growing, memory != null && memory.endsWith("*") ? 2 * memoryBytes : memoryBytes);
            rows.put(key, memory == null ? row : row.withMemoryForm(stem + "rm"));
        }
    }

    private static Code code(String[] start, String last) {
        int opcode = Integer.parseInt(start[start.length - 1] + last.substring(0, 2), 16);
        int slash = last.indexOf('/');
        return new Code(
                start.length > 1 ? Integer.parseInt(start[0], 16) : 0,
                last.endsWith("w"),
                opcode,
                slash < 0 ? 0 : last.charAt(slash + 1) - '0',
                0);
    }

    Field field(String word, boolean vex) {
        int bits = word.length() > 1 ? Integer.parseInt(word.substring(1)) : 128;
        return switch (Character.toUpperCase(word.charAt(0))) {
            case 'V', 'G' -> out(Role.REG, bits);
            case 'X', 'D' -> out(Role.RM, bits);
            case 'R', 'S' -> in(Role.REG, bits);
            case 'U', 'W', 'E' -> in(Role.RM, bits);
            case 'H' -> vex ? in(Role.VVVV, bits) : X86Row.TIED_XMM;
            case 'T' -> X86Row.TIED_XMM;
            case 'B' -> in(Role.VVVV, bits);
            case 'Y' -> out(Role.VVVV, bits);
            case 'K' -> X86Row.TIED;
            case 'L' -> in(Role.IS4, bits);
            case 'Z' ->
                new Field(
                        Role.IMPLIED, bits, OperandInfo.use(X86Registers.VR128).in(X86Registers.XMM.get(0)));
            case 'A' -> X86Row.implicitIn(X86Registers.RAX);
            case 'Q' -> X86Row.implicitIn(X86Registers.RDX);
            case 'C' -> X86Row.implicitOut(X86Registers.RCX);
            case 'O' ->
                new Field(Role.HIDDEN, bits, OperandInfo.def(X86Registers.VR128).in(X86Registers.XMM.get(0)));
            case 'M' -> X86Row.MEMORY;
            case 'I' -> X86Row.immediate(8);
            default -> throw new IllegalArgumentException("no operand is called " + word);
        };
    }
}
