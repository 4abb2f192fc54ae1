package dev.jisel.aarch64;

import dev.jisel.codegen.spi.CodeBuffer;
import dev.jisel.codegen.spi.Statement;
import dev.jisel.ir.InputError;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.SymbolRef;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One attempt to read the operands of a statement along the text of a row. */
final class AArch64Match {
    private static final Pattern REGISTER =
            Pattern.compile("(?i)([wxbhsdqv])([12]?\\d|3[01])\\b|(w?sp|[wx]zr|fp|lr)\\b");
    private static final Pattern WORD = Pattern.compile("[a-zA-Z]+");
    private static final Pattern DECIMAL = Pattern.compile("#?([-+]?\\d+(\\.\\d*)?([eE][-+]?\\d+)?)$");
    private static final List<String> BARRIERS =
            List.of("- oshld oshst osh - nshld nshst nsh - ishld ishst ish - ld st sy".split(" ", -1));

    private final Statement statement;
    private final AArch64Row row;
    private final String text;
    private final List<PhysReg> named = new ArrayList<>();

    /** A status, a base that moves, or the second of a pair. */
    private final List<PhysReg> written = new ArrayList<>();

    private int at;
    private int word;
    private int firstOfList;
    private long fieldEnd;
    private int relocation;
    private @Nullable SymbolRef target;

    /** The text is what follows the mnemonic. */
    AArch64Match(Statement statement, AArch64Row row, String text) {
        this.statement = statement;
        this.row = row;
        this.text = text;
        this.word = row.bits;
    }

    /** Writes the instruction if the operands fit. */
    boolean writeTo(CodeBuffer out) {
        for (Family.Field field : row.family.fields) {
            Immediate kind = field.immediate();
            boolean leftOut = (kind == Immediate.UNSCALED || kind == Immediate.PAIRED)
                    && row.family.end.equals("]")
                    && text.substring(at).strip().equals("]");
            if (!leftOut && !(take(field.before()) && (kind == null ? register(field) : immediate(field, kind)))) {
                return false;
            }
        }
        if (!take(row.family.end) || !text.substring(at).isBlank() || fieldEnd > row.size.bits) {
            return false;
        }
        if (row.mnemonic.matches("ld.*|st.*")
                && written.stream().anyMatch(register -> Collections.frequency(named, register) > 1)) {
            throw new InputError(
                    "what it does is unpredictable, since it changes a register that another of its operands names");
        }
        if (target != null) {
            out.relocate(relocation, target.symbol(), target.offset());
        }
        out.put(word, 4);
        return true;
    }

    private void skipSpace() {
        while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
            at++;
        }
    }

    /** Skips fixed text if it is there. Spaces, the case of letters and the sign of a number do not count. */
    private boolean take(String fixed) {
        int start = at;
        for (int i = 0; i < fixed.length(); i++) {
            skipSpace();
            if (text.regionMatches(true, at, fixed, i, 1)) {
                at++;
            } else if (" \t#".indexOf(fixed.charAt(i)) < 0) {
                at = start;
                return false;
            }
        }
        skipSpace();
        return true;
    }

    private Matcher ahead(Pattern pattern) {
        skipSpace();
        return pattern.matcher(text).region(at, text.length());
    }

    private boolean register(Family.Field field) {
        Matcher name = ahead(REGISTER);
        if (!name.lookingAt()) {
            return false;
        }
        String spelled =
                name.group().toLowerCase(Locale.ROOT).replace("fp", "x29").replace("lr", "x30");
        int number = name.group(2) != null || spelled.matches("x\\d+") ? Integer.parseInt(spelled.substring(1)) : 31;
        PhysReg register = "bhsdqv".indexOf(spelled.charAt(0)) >= 0 && !spelled.equals("sp")
                ? AArch64Registers.V.get(number)
                : number < 31
                        ? AArch64Registers.X.get(number)
                        : spelled.endsWith("sp") ? AArch64Registers.SP : AArch64Registers.ZR;
        String wanted = row.spell(field, register);
        at = name.end();
        if (Character.isDigit(field.place())) {
            firstOfList = field.place() == '0' ? number : firstOfList;
            word += field.place() != '0'
                    ? 0
                    : (number - AArch64Row.FIRST_OF_LIST) << (row.mnemonic.startsWith("tb") ? 5 : 0);
        }
        word += AArch64Row.encode(field, register);
        // A plain load may overwrite its base.
        if ("sue".indexOf(field.place()) >= 0) {
            written.add(register);
        }
        if (field.place() != 'n' || row.mnemonic.startsWith("st")) {
            named.add(register);
        }
        // The number of a lane of 16 bits takes a bit of the register's, and register 31 as a step means a constant
        // one.
        boolean inRange = Character.isDigit(field.place())
                ? number == (firstOfList + field.place() - '0') % 32
                : field.place() != 'm'
                        || (field.view() == 'E'
                                ? row.size.bits > 16 || number < 16
                                : number < 31 || !field.before().startsWith("],"));
        return inRange
                && row.encodes(field, register)
                && wanted.startsWith(spelled)
                && take(wanted.substring(spelled.length()));
    }

    /** Reads an expression up to the next comma or bracket; null if a register or nothing stands there. */
    private @Nullable MachineOperand expression() {
        boolean marked = take("#")
                && text.startsWith("#", text.substring(0, at).stripTrailing().length() - 1);
        int start = at;
        if (!marked && ahead(REGISTER).lookingAt()) {
            return null;
        }
        for (int depth = 0; at < text.length() && (depth > 0 || ",][".indexOf(text.charAt(at)) < 0); at++) {
            depth += text.charAt(at) == '(' ? 1 : text.charAt(at) == ')' ? -1 : 0;
        }
        return at == start ? null : statement.value(text.substring(start, at));
    }

    private @Nullable Long number() {
        return expression() instanceof Imm number ? number.value() : null;
    }

    private @Nullable Long name(List<String> names) {
        Matcher name = ahead(WORD);
        int index = name.lookingAt()
                ? names.indexOf(name.group()
                        .toLowerCase(Locale.ROOT)
                        .replace("cs", "hs")
                        .replace("cc", "lo"))
                : -1;
        at = index < 0 ? at : name.end();
        return index < 0 ? null : (long) index;
    }

    /** A number after some text that may be left out, and else 0. */
    private @Nullable Long optional(String before) {
        return take(before) ? number() : Long.valueOf(0);
    }

    private boolean immediate(Family.Field field, Immediate kind) {
        if (kind == Immediate.LABEL || kind == Immediate.SYMBOL) {
            return expression() instanceof SymbolRef symbol
                    && ((kind == Immediate.LABEL || row.mnemonic.matches("bl?")) ? label(symbol) : symbol(symbol));
        }
        Long value = switch (kind) {
            case IF, UNLESS, WHEN -> name(Immediate.CONDITIONS);
            case SHIFT -> name(Immediate.SHIFTS);
            case EXTEND -> name(Immediate.EXTENSIONS);
            case BARRIER -> ahead(WORD).lookingAt() ? name(BARRIERS) : number();
            case PLACE, LSL -> optional(", lsl");
            case OFFSET -> optional(",");
            case STRIDE, SCALE -> text.substring(at).matches("\\s*]?\\s*") ? Long.valueOf(0) : number();
            case LANE, SOURCE, INDEX, SLOT -> lane();
            case ARITH, SPLAT -> shifted(kind);
            case FLOAT -> decimal();
            default -> number();
        };
        boolean wraps = (kind == Immediate.MASK || kind == Immediate.WIDE) && row.size == Size.S;
        if (value == null || !row.encodes(field, Imm.of(value)) || (wraps && value >> 32 != 0 && value >> 32 != -1)) {
            return false;
        }
        fieldEnd += kind == Immediate.FROM || kind == Immediate.TO || kind == Immediate.WIDTH ? value : 0;
        word += kind.bits(value, row.size);
        return true;
    }

    private @Nullable Long lane() {
        Long index = take("[") ? number() : null;
        return take("]") ? index : null;
    }

    /** Adding a negative number is subtracting, and the other way round. */
    private @Nullable Long shifted(Immediate kind) {
        Long value = number();
        Long shift = optional(", lsl");
        if (value == null
                || shift == null
                || value != value.intValue()
                || shift < 0
                || shift > 24
                || shift % (kind == Immediate.ARITH ? 12 : 8) != 0) {
            return null;
        }
        if (kind == Immediate.SPLAT) {
            return row.size.bits == 8 && value >= Byte.MIN_VALUE && value < 0 ? value & 0xFF : value << shift;
        }
        word ^= value < 0 ? 1 << 30 : 0;
        return Math.abs(value) << shift;
    }

    private @Nullable Long decimal() {
        Matcher number = ahead(DECIMAL);
        if (!number.lookingAt()) {
            return null;
        }
        at = number.end();
        double value = Double.parseDouble(number.group(1));
        return value != (float) value
                ? null
                : row.size == Size.D
                        ? Double.doubleToLongBits(value)
                        : Float.floatToIntBits((float) value) & 0xFFFF_FFFFL;
    }

    private boolean symbol(SymbolRef symbol) {
        target = symbol;
        if (row == AArch64Instructions.ADD_LOW && symbol.modifier().equals("tprel_hi12")) {
            relocation = 549;
            word |= 1 << 22;
            return text.substring(at).isBlank() || Long.valueOf(12).equals(optional(", lsl"));
        }
        relocation = AArch64Encoder.relocation(row, symbol.modifier());
        return relocation != 0;
    }

    private boolean label(SymbolRef symbol) {
        boolean address = row.mnemonic.equals("adr");
        boolean far = row.family.fields.size() == 1;
        int bits = far ? 26 : row.mnemonic.startsWith("tb") ? 14 : 19;
        Statement.Distance distance = statement.distance(symbol);
        if (distance == null) {
            target = symbol;
            relocation = far
                    ? (row.mnemonic.equals("b") ? 282 : 283)
                    : address ? 274 : row.mnemonic.startsWith("ld") ? 273 : bits == 14 ? 279 : 280;
            return symbol.modifier().isEmpty();
        }
        long words = distance.bytes() >> 2;
        if (words << -bits >> -bits != words || (!address && distance.bytes() % 4 != 0)) {
            throw new InputError("the instruction does not reach its target");
        }
        word += (int) (words & ((1 << bits) - 1)) << (far ? 0 : 5) | (int) (distance.bytes() & 3) << 29;
        return true;
    }
}
