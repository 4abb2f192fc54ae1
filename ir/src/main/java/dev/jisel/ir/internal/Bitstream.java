package dev.jisel.ir.internal;

import dev.jisel.ir.InputError;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * LLVM's bitstream container: nested blocks of records, each record a code and a list of numbers. A block states its
 * length, so it is passed over until somebody asks for it. An instance decodes one block, on one thread.
 */
final class Bitstream {
    /** A block that is not yet decoded: the width of its abbreviation ids, and the offsets of its bytes. */
    record Entry(int id, int width, int start, int end) {}

    /** How the fields of a record are stored: for each a kind, and a width or the value itself. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record Abbreviation(int[] kinds, long[] values) {}

    private static final int END_BLOCK = 0;
    private static final int ENTER_BLOCK = 1;
    private static final int DEFINE_ABBREVIATION = 2;
    private static final int UNABBREVIATED = 3;
    private static final int FIRST_ABBREVIATION = 4;

    private static final int LITERAL = 0;
    private static final int FIXED = 1;
    private static final int VARIABLE = 2;
    private static final int ARRAY = 3;
    private static final int CHAR6 = 4;
    private static final int BLOB = 5;

    /** The block that defines abbreviations for the others. */
    static final int BLOCK_INFO = 0;
    /** A literal field takes no bits, so a bound on the fields keeps memory linear. */
    private static final int MOST_FIELDS = 32;

    private static final String SIX_BIT_CHARACTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

    private final byte[] bytes;
    private final int end;
    private int next;
    private long buffer;
    private int available;

    Bitstream(byte[] bytes, int start, int end) {
        this.bytes = bytes;
        this.next = start;
        this.end = end;
    }

    static InputError damaged(int position, String what) {
        return new InputError(position, "the bitcode is damaged at byte " + position + ": " + what);
    }

    private InputError damaged(String what) {
        return damaged(position(), what);
    }

    private int position() {
        return next - (available + 7) / 8;
    }

    /** Reads up to 32 bits. */
    long fixed(int width) {
        if (available < width) {
            int at = next;
            if (at > end - 4) {
                throw damaged("it is cut short");
            }
            byte[] from = bytes;
            int word =
                    (from[at] & 0xFF) | (from[at + 1] & 0xFF) << 8 | (from[at + 2] & 0xFF) << 16 | from[at + 3] << 24;
            buffer |= (word & 0xFFFF_FFFFL) << available;
            available += 32;
            next = at + 4;
        }
        long value = buffer & ((1L << width) - 1);
        buffer >>>= width;
        available -= width;
        return value;
    }

    /** Reads a number in chunks, each with a top bit that says whether another follows. */
    long variable(int width) {
        long more = 1L << (width - 1);
        long value = 0;
        for (int shift = 0; shift < 64; shift += width - 1) {
            long chunk = fixed(width);
            value |= (chunk & (more - 1)) << shift;
            if (chunk < more) {
                return value;
            }
        }
        throw damaged("a number has more than 64 bits");
    }

    private void alignToWord() {
        buffer = 0;
        available = 0;
    }

    /** Passes over bytes that start at a word, and returns their offset. */
    private int skip(long length) {
        if (length < 0 || length > ((end - next) & -4)) {
            throw damaged("it is cut short");
        }
        int start = next;
        next += (int) ((length + 3) & -4);
        return start;
    }

    /** The blocks of a file, after its magic number. Archives and wrappers may pad it. */
    List<Entry> topLevel() {
        List<Entry> entries = new ArrayList<>();
        while (end - next > 8) {
            if (fixed(2) != ENTER_BLOCK) {
                throw damaged("a block is missing");
            }
            entries.add(entry());
        }
        return entries;
    }

    private Entry entry() {
        long id = variable(8);
        long width = variable(4);
        if (id != (int) id || width < 2 || width > 32) {
            throw damaged("a block has a bad header");
        }
        alignToWord();
        int start = skip(4 * fixed(32));
        return new Entry((int) id, (int) width, start, next);
    }

    /**
     * Decodes a block, but not those in it.
     *
     * @param shared the abbreviations of each kind of block; decoding the block of that name adds to them
     * @param kept the number of records to keep
     */
    static Records decode(byte[] bytes, Entry entry, Map<Integer, List<Abbreviation>> shared, int kept) {
        return new Bitstream(bytes, entry.start, entry.end).records(entry, shared, kept);
    }

    private Records records(Entry entry, Map<Integer, List<Abbreviation>> shared, int kept) {
        Records records = new Records(entry.start);
        List<Abbreviation> own = new ArrayList<>(shared.getOrDefault(entry.id, List.of()));
        List<Abbreviation> defined = own;
        while (true) {
            int position = position();
            long id = fixed(entry.width);
            if (id == END_BLOCK) {
                if (next != end) {
                    throw damaged("a block ends early");
                }
                return records;
            } else if (id == ENTER_BLOCK) {
                records.blocks.add(entry());
            } else if (id == DEFINE_ABBREVIATION) {
                defined.add(abbreviation());
            } else {
                if (id == UNABBREVIATED) {
                    records.add(variable(6));
                    array(VARIABLE, 6, records);
                } else if (id - FIRST_ABBREVIATION < own.size()) {
                    abbreviated(own.get((int) id - FIRST_ABBREVIATION), records);
                } else {
                    throw damaged("an abbreviation is not defined");
                }
                records.endRecord(position, records.size() < kept);
                if (entry.id == BLOCK_INFO) {
                    defined = chosen(records.get(records.size() - 1), defined, shared);
                }
            }
        }
    }

    /** The first kind of record in the block info says for which block the abbreviations after it are. */
    private static List<Abbreviation> chosen(
            Fields record, List<Abbreviation> current, Map<Integer, List<Abbreviation>> shared) {
        if (record.code != 1) {
            return current;
        }
        List<Abbreviation> list = new ArrayList<>();
        if (shared.put(record.below(Integer.MAX_VALUE), list) != null) {
            throw record.damaged("a block is described twice");
        }
        return list;
    }

    private Abbreviation abbreviation() {
        long count = variable(5);
        if (count < 1 || count > MOST_FIELDS) {
            throw damaged("an abbreviation has " + count + " fields");
        }
        int[] kinds = new int[(int) count];
        long[] values = new long[kinds.length];
        for (int i = 0; i < kinds.length; i++) {
            boolean valid = true;
            if (fixed(1) == 1) {
                values[i] = variable(8);
            } else {
                int kind = (int) fixed(3);
                boolean sized = kind == FIXED || kind == VARIABLE;
                long width = sized ? variable(5) : 0;
                kinds[i] = sized && width == 0 ? LITERAL : kind;
                values[i] = width;
                valid = switch (kind) {
                    case FIXED, VARIABLE -> width >= 0 && width <= 32 && (kind == FIXED || width != 1);
                    case ARRAY -> i > 0 && i == count - 2;
                    case BLOB -> i > 0 && i == count - 1;
                    default -> kind == CHAR6;
                };
            }
            if (!valid || (i > 0 && kinds[i - 1] == ARRAY && (kinds[i] == LITERAL || kinds[i] == BLOB))) {
                throw damaged("an abbreviation is malformed");
            }
        }
        return new Abbreviation(kinds, values);
    }

    /** A blob becomes two fields: its offset and its length. */
    private void abbreviated(Abbreviation abbreviation, Records records) {
        int[] kinds = abbreviation.kinds;
        long[] values = abbreviation.values;
        for (int i = 0; i < kinds.length; i++) {
            if (kinds[i] == ARRAY) {
                array(kinds[i + 1], values[i + 1], records);
                return;
            }
            if (kinds[i] == BLOB) {
                long length = variable(6);
                alignToWord();
                records.add(skip(length));
                records.add(length);
            } else {
                records.add(scalar(kinds[i], values[i]));
            }
        }
    }

    private void array(int kind, long width, Records records) {
        for (long left = variable(6); left != 0; left--) {
            records.add(scalar(kind, width));
        }
    }

    private long scalar(int kind, long value) {
        return switch (kind) {
            case FIXED -> fixed((int) value);
            case VARIABLE -> variable((int) value);
            case CHAR6 -> SIX_BIT_CHARACTERS.charAt((int) fixed(6));
            default -> value;
        };
    }
}
