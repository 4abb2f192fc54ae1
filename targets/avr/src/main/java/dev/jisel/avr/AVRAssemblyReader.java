package dev.jisel.avr;

import dev.jisel.codegen.spi.AssemblyReader;
import dev.jisel.codegen.spi.CodeBuffer;
import dev.jisel.codegen.spi.Statement;
import dev.jisel.ir.InputError;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.SymbolRef;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads instructions by the texts of their forms. */
record AVRAssemblyReader(AVREncoder encoder) implements AssemblyReader {
    private static final Syntax SYNTAX = new Syntax(";", '$', 2, true);
    private static final Map<String, List<AVRForm>> FORMS = Stream.of(AVRForm.values())
            .collect(Collectors.groupingBy(form -> form.text.split("\t", 2)[0]));
    private static final Map<String, String> SHORTHANDS = shorthands();

    /** The names that avr-gcc defines at the top of its output. */
    private static final Map<String, Long> PREDEFINED = Map.of(
            "__tmp_reg__",
            0L,
            "__zero_reg__",
            1L,
            "__SREG__",
            0x3FL,
            "__SP_H__",
            0x3EL,
            "__SP_L__",
            0x3DL,
            "__RAMPZ__",
            0x3BL,
            "__EIND__",
            0x3CL);

    private static Map<String, String> shorthands() {
        Map<String, String> all =
                new HashMap<>(Map.of("ser", "ldi $1, 255", "sbr", "ori $1, $2", "cbr", "andi $1, ~($2) & 255"));
        String[] branches = "cs cc eq ne mi pl vs vc lt ge hs hc ts tc ie id".split(" ", -1);
        for (int flag = 0; flag < 8; flag++) {
            all.put("se" + "cznvshti".charAt(flag), "bset " + flag);
            all.put("cl" + "cznvshti".charAt(flag), "bclr " + flag);
            all.put("br" + branches[2 * flag], "brbs " + flag + ", $1");
            all.put("br" + branches[2 * flag + 1], "brbc " + flag + ", $1");
        }
        return all;
    }

    @Override
    public Syntax syntax() {
        return SYNTAX;
    }

    @Override
    public Map<String, Long> predefined() {
        return PREDEFINED;
    }

    @Override
    public long apply(String modifier, long value) {
        int index = List.of("lo8", "hi8", "hh8", "hhi8")
                .indexOf(modifier.replace("hlo8", "hh8").replace("pm_", ""));
        long address = modifier.matches("pm.*|gs") ? value >> 1 : value;
        return index >= 0
                ? (address >> (8 * index)) & 0xFF
                : modifier.matches("pm|gs") ? address : AssemblyReader.super.apply(modifier, value);
    }

    @Override
    public int dataRelocation(String modifier, int size) {
        return Map.of("pm/2", 5, "gs/2", 5, "lo8/1", 27, "hi8/1", 28, "hh8/1", 29, "hlo8/1", 29)
                .getOrDefault(modifier + "/" + size, 0);
    }

    @Override
    public void read(Statement statement, CodeBuffer out) {
        List<AVRForm> forms = FORMS.get(statement.word());
        if (forms == null) {
            String meaning =
                    SHORTHANDS.getOrDefault(statement.word(), encoder.aliases().get(statement.word()));
            if (meaning == null) {
                throw statement.unknown();
            }
            read(statement.expand(meaning), out);
            return;
        }
        for (AVRForm form : forms) {
            List<MachineOperand> fields = match(statement, form);
            if (fields != null) {
                AVREncoder.encodeForm(form, fields.toArray(new MachineOperand[0]), out);
                return;
            }
        }
        throw statement.wrongOperands();
    }

    /** The forms of one mnemonic differ only in their fixed text. */
    private @Nullable List<MachineOperand> match(Statement statement, AVRForm form) {
        String[] pattern = form.text.split("\t|, ", -1);
        List<String> operands = statement.operands();
        if (operands.size() != pattern.length - 1) {
            return null;
        }
        List<MachineOperand> fields = new ArrayList<>();
        for (int i = 0; i < operands.size(); i++) {
            String wanted = pattern[i + 1];
            String text = operands.get(i);
            int mark = wanted.indexOf('%');
            String packed = text.replaceAll("\\s", "").toUpperCase(Locale.ROOT);
            if (mark < 0 ? !packed.equals(wanted) : !packed.startsWith(wanted.substring(0, mark))) {
                return null;
            }
            if (mark >= 0) {
                char letter = wanted.charAt(mark + 1);
                fields.add(field(
                        statement,
                        letter,
                        form.width(letter),
                        mark == 0 ? text : text.substring(text.indexOf('+') + 1)));
            }
        }
        return fields;
    }

    private MachineOperand field(Statement statement, char letter, int width, String text) {
        if ("drDR".indexOf(letter) >= 0) {
            return register(statement, Character.isUpperCase(letter), width, text);
        }
        MachineOperand value = statement.value(text);
        if (letter == 'J') {
            return relative(statement, value, width, text);
        }
        if (letter == 'K' && value instanceof Imm address && address.value() % 2 != 0) {
            throw new InputError("the address is odd");
        }
        return value instanceof SymbolRef
                ? value
                : Imm.of(statement.number(
                        text,
                        width == 8 ? -255 : width == 16 ? Short.MIN_VALUE : 0,
                        ((letter == 'K' ? 2L : 1L) << width) - 1));
    }

    /** A register may also be given by its number, and a pair by its name or by both halves. */
    private static MachineOperand register(Statement statement, boolean pair, int width, String text) {
        String name = text.toLowerCase(Locale.ROOT).replaceFirst("^r\\d+:", "");
        long number = name.matches("r\\d\\d?")
                ? Integer.parseInt(name.substring(1))
                : name.matches("[xyz][lh]?")
                        ? 26 + 2 * (name.charAt(0) - 'x') + (name.endsWith("h") ? 1 : 0)
                        : statement.number(text, 0, 31);
        int count = (pair ? 2 : 1) << width;
        int first = pair || width > 3 ? 32 - count : 16;
        if (number < first || number >= first + count || (pair && number % 2 != 0)) {
            throw new InputError("the register must be " + (pair ? "an even one " : "") + "from r" + first + " to r"
                    + (first + count - 1));
        }
        return AVRRegisters.r((int) number);
    }

    /** In a branch, the dot is the next instruction. On a processor with no long jumps, a jump wraps around the end of the flash. */
    private MachineOperand relative(Statement statement, MachineOperand value, int width, String text) {
        if (!(value instanceof SymbolRef target)) {
            throw statement.wrongOperands();
        }
        Statement.Distance distance = statement.distance(target);
        if (distance == null) {
            return target;
        }
        long offset = distance.bytes() - (text.matches("\\.\\s*([+-].*)?") ? 0 : 2);
        boolean wraps = width == 12 && !encoder.subtarget().longJumps();
        if (offset % 2 != 0 || (!wraps && (offset < -(1L << width) || offset >= 1L << width))) {
            throw new InputError("the branch does not reach its target");
        }
        return Imm.of(offset);
    }
}
