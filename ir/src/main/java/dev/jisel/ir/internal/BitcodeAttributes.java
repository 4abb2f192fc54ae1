package dev.jisel.ir.internal;

import dev.jisel.ir.Attributes;
import dev.jisel.ir.CallAttributes;
import dev.jisel.ir.Type;
import dev.jisel.ir.Warnings;
import dev.jisel.ir.internal.AttributeNames.Meaning;
import dev.jisel.ir.internal.AttributeNames.Place;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The attributes of bitcode: groups, each for one place of a signature, and lists of groups. */
final class BitcodeAttributes {
    /** The keywords, in the order of their numbers from 1. */
    private static final String[] KEYWORDS = """
            align alwaysinline byval inlinehint inreg minsize naked nest noalias nobuiltin nocapture noduplicate \
            noimplicitfloat noinline nonlazybind noredzone noreturn nounwind optsize readnone readonly returned \
            returns_twice signext alignstack ssp sspreq sspstrong sret sanitize_address sanitize_thread \
            sanitize_memory uwtable zeroext builtin cold optnone inalloca nonnull jumptable dereferenceable \
            dereferenceable_or_null convergent safestack argmemonly swiftself swifterror norecurse \
            inaccessiblememonly inaccessiblemem_or_argmemonly allocsize writeonly speculatable strictfp \
            sanitize_hwaddress nocf_check optforfuzzing shadowcallstack speculative_load_hardening immarg \
            willreturn nofree nosync sanitize_memtag preallocated nomerge null_pointer_is_valid noundef byref \
            mustprogress nocallback hot noprofile vscale_range swiftasync nosanitize_coverage elementtype \
            disable_sanitizer_instrumentation nosanitize_bounds allocalign allocptr allockind presplitcoroutine \
            fn_ret_thunk_extern skipprofile memory nofpclass optdebug writable coro_only_destroy_when_complete \
            dead_on_unwind range sanitize_numerical_stability initializes hybrid_patchable sanitize_realtime \
            sanitize_realtime_blocking coro_elide_safe noext nodivergencesource sanitize_type captures \
            dead_on_return sanitize_alloc_token nocreateundeforpoison""".split(" ", -1);

    private static final int FUNCTION = -1;
    private static final int RESULT = 0;

    private static final int NUMBER = 1;
    private static final int STRING = 3;
    private static final int STRING_WITH_VALUE = 4;
    private static final int TYPE = 6;
    private static final int RANGE = 7;
    private static final int RANGES = 8;

    /** The place is the function, the result, or a parameter counted from 1. */
    private record Group(int place, Attributes attributes) {}

    private final BitcodeTypes types;
    private final Warnings warnings;
    private final List<Group[]> lists = new ArrayList<>();

    BitcodeAttributes(Records groupRecords, Records listRecords, BitcodeTypes types, Warnings warnings) {
        this.types = types;
        this.warnings = warnings;
        Map<Long, Group> groups = new HashMap<>();
        for (int i = 0; i < groupRecords.size(); i++) {
            Fields in = ofKind(groupRecords.get(i), 3);
            groups.put(in.next(), group(in));
        }
        lists.add(new Group[0]);
        for (int i = 0; i < listRecords.size(); i++) {
            Fields in = ofKind(listRecords.get(i), 2);
            Group[] list = new Group[in.left()];
            for (int j = 0; j < list.length; j++) {
                Group group = groups.get(in.next());
                if (group == null || (j > 0 && group.place <= list[j - 1].place)) {
                    throw in.damaged("a list of attributes has a bad group");
                }
                list[j] = group;
            }
            lists.add(list);
        }
    }

    private static Fields ofKind(Fields in, int code) {
        if (in.code != code) {
            throw in.unknown("record of attributes");
        }
        return in;
    }

    /** The attributes of a function or a call with so many parameters, given the number of their list. */
    CallAttributes of(Fields in, long list, String convention, int count) {
        Attributes function = Attributes.NONE;
        Attributes result = Attributes.NONE;
        Attributes[] parameters = new Attributes[count];
        Arrays.fill(parameters, Attributes.NONE);
        for (Group group : lists.get(in.index(list, lists.size()))) {
            switch (group.place) {
                case FUNCTION -> function = group.attributes;
                case RESULT -> result = group.attributes;
                default -> parameters[in.index(group.place - 1L, count)] = group.attributes;
            }
        }
        return new CallAttributes(convention, function, result, List.of(parameters));
    }

    private Group group(Fields in) {
        int index = (int) in.next();
        Place place = index == FUNCTION ? Place.FUNCTION : index == RESULT ? Place.RESULT : Place.PARAMETER;
        long flags = 0;
        long alignment = 0;
        long stackAlignment = 0;
        Type pointee = null;
        Map<String, String> strings = new HashMap<>();
        while (in.left() > 0) {
            int form = in.below(RANGES + 1);
            if (form == STRING || form == STRING_WITH_VALUE) {
                String name = in.zeroTerminated();
                String value = form == STRING ? "" : in.zeroTerminated();
                AttributeRules.checkString(name, value, warnings, in.position);
                strings.put(name, value);
                continue;
            }
            Meaning meaning = meaning(in, place);
            flags |= meaning.flag();
            if ((form == TYPE) != (meaning.form() == AttributeNames.Form.TYPED)) {
                throw in.damaged("an attribute has the wrong form");
            }
            pointee = form == TYPE ? types.any(in) : pointee;
            long number = form == NUMBER ? in.next() : 0;
            if (form >= RANGE) {
                skipRanges(in, form == RANGES ? in.below(in.left()) : 1);
            }
            switch (meaning.form()) {
                case ALIGN -> alignment = alignment(in, number);
                case ALIGN_STACK -> stackAlignment = alignment(in, number);
                case UNWIND_TABLE -> flags |= number == 1 ? Attributes.Flag.UWTABLE_SYNC.bit() : 0;
                default -> {}
            }
        }
        return new Group(
                index,
                AttributeRules.of(flags, alignment, stackAlignment, pointee, strings.isEmpty() ? null : strings));
    }

    private static Meaning meaning(Fields in, Place place) {
        long number = in.next();
        String keyword = number >= 1 && number <= KEYWORDS.length ? KEYWORDS[(int) number - 1] : "";
        Meaning meaning = AttributeNames.meaning(keyword);
        if (meaning == null) {
            throw in.unknown("attribute " + number);
        }
        AttributeRules.admit(keyword, meaning, place, in.position);
        return meaning;
    }

    private static void skipRanges(Fields in, int count) {
        long bits = in.next();
        for (int i = 0; i < count; i++) {
            in.skipRange(bits);
        }
    }

    private static long alignment(Fields in, long bytes) {
        if (Long.bitCount(bytes) != 1) {
            throw in.damaged("an alignment is not a power of two");
        }
        return in.alignment(Long.numberOfTrailingZeros(bytes) + 1L);
    }
}
