/* What was an id once: rounded by a spreadsheet, cut short, or mistyped. */
#include "search.h"
#include "../base/error.h"

#define FLOAT_DIGITS 15 /* that survive a float */
#define LONGEST_FLOAT 40

/* Reads digits, points, commas and an exponent from `start`. Gives the end if that is how a float
 * prints a number of at least `magnitude` digits, and otherwise `start`. */
static size_t float_end(const search *in, size_t start, size_t magnitude) {
    size_t at = start + (byte_at(in, start) == '-'),
           whole = run_end(in, at, LONGEST_FLOAT, is_digit) - at;
    size_t end = at + whole;
    bool has_fraction = is_one_of(byte_at(in, end), ".,") && is_digit(byte_at(in, end + 1));
    if (whole == 0 || (magnitude && in->text[at] == '0'))
        return start;
    if (has_fraction)
        end = run_end(in, end + 1, LONGEST_FLOAT, is_digit);
    if (to_lower(byte_at(in, end)) != 'e') {
        /* A comma after a long number more often starts the next cell. */
        bool is_float =
            has_fraction && whole > FLOAT_DIGITS && (!magnitude || in->text[at + whole] == '.');
        return is_float ? end : start;
    }
    bool has_sign = byte_at(in, end + 1) == '+';
    at = end + 1 + has_sign;
    end = run_end(in, at, 3, is_digit);
    uint64_t exponent;
    if (!(has_sign || has_fraction) || end == at)
        return start;
    return !magnitude || (radix_read_word(in->text + at, end - at, &exponent) &&
                          whole + exponent >= magnitude && whole + exponent <= 20)
               ? end
               : start;
}

/* False only if no run of digits in `where`, or after its last point, ends in an e. */
static bool may_have_exponent(const search *in, span where) {
#ifdef HAS_BYTE_MASKS
    if (in->len > 16) {
        char last = byte_at(in, where.end - 1);
        size_t beyond = last == '.' || is_digit(last) ? LONGEST_FLOAT + 1 : 0;
        size_t end = (size_t)least(where.end + beyond, in->len);
        u8x16 seen = {0};
        for (size_t at = where.start; at < end; at += 16) {
            const char *text = in->text + least(at, in->len - 17);
            seen |= lanes_between(load_128(text), '0', '9') &
                    (u8x16)((load_128(text + 1) | 0x20) == 'e');
        }
        return mask_of(seen) != 0;
    }
#endif
    (void)in, (void)where;
    return true;
}

size_t damage_next_float(const search *in, span where) {
    if (!may_have_exponent(in, where))
        return where.end;
    const char *end = in->text + where.end;
    for (const char *point = in->text + where.start;
         (point = memchr(point, '.', (size_t)(end - point))); point++) {
        size_t start = (size_t)(point - in->text);
        if (to_lower(byte_at(in, run_end(in, start + 1, LONGEST_FLOAT, is_digit))) != 'e' ||
            !is_digit(byte_at(in, start - 1)))
            continue;
        while (start > where.start && is_word_part(in->text[start - 1]))
            start--;
        if (in->text[start] != '.')
            return start;
    }
    return where.end;
}

bool damage_is_float(const char *text, size_t len) {
    return len > 0 && float_end(&(search){.text = text, .len = len}, 0, 0) == len;
}

/* 1.11429E+19 saved as a number. Fewer than one real id in 40 million ends in so many zeros. */
bool damage_is_rounded(const search *in, span number) {
    static const char zeros[] = "00000000000";
    const size_t run = sizeof zeros - 1, len = span_length(number);
    if (len < SHORTEST_NUMBER || len > 20 || memcmp(in->text + number.end - run, zeros, run) != 0)
        return false;
    size_t first = number.start + (in->text[number.start] == '-'), second = first + 1;
    while (second < number.end && in->text[second] == '0')
        second++;
    /* A power of ten is somebody's test of a boundary. */
    if (in->text[first] == '0' || (in->text[number.start] == '1' && second == number.end) ||
        run_end(in, first, len, is_digit) < number.end)
        return false;
    return !in->scheme || (in->scheme->info.byte_size == 8 && in->scheme->time.bits);
}

/* For a damage that `out` describes already. Only SORTID_FIND_DAMAGED makes it a find. */
static verdict damage_report(search *in, span where) {
    if (!(in->flags & SORTID_FIND_DAMAGED))
        return NOT_AN_ID;
    sortid_found *out = in->out;
    out->start = out->prefix_start = where.start;
    out->end = where.end;
    out->certain = false;
    out->count = 0;
    return FOUND;
}

verdict damage_report_rounded(search *in, span where) {
    sortid_error *why = &in->out->damage;
    (void)error_with_reason(FAIL(why, INVALID,
                                 "%s was ruined by a spreadsheet or a float, which keeps only "
                                 "about 15 digits; export the ids again, as text",
                                 error_quote(in->text + where.start, span_length(where)).text),
                            SORTID_REASON_ROUNDED, 0, 0, why);
    return damage_report(in, where);
}

verdict damage_report_counter(search *in, span where) {
    sortid_error *why = &in->out->damage;
    (void)error_with_reason(FAIL(why, INVALID, "%.*s cannot be dated: " EARLY_TWEET,
                                 (int)span_length(where), in->text + where.start),
                            SORTID_REASON_COUNTER, 0, 0, why);
    return damage_report(in, where);
}

verdict damage_find_split(search *in, span where) {
    /* A soft hyphen, a zero-width space and two kinds of joiner, in UTF-8. */
    static const char *const unseen[] = {"\xc2\xad", "\xe2\x80\x8b", "\xe2\x81\xa0",
                                         "\xef\xbb\xbf"};
    for (size_t i = 0; i < LENGTH_OF(unseen); i++) {
        size_t len = strlen(unseen[i]);
        if ((is_digit(byte_at(in, where.end + len)) &&
             memcmp(in->text + where.end, unseen[i], len) == 0) ||
            (is_digit(byte_at(in, where.start - len - 1)) &&
             memcmp(in->text + where.start - len, unseen[i], len) == 0)) {
            sortid_error *why = &in->out->damage;
            (void)FAIL(why, INVALID,
                       "%.*s is only part of a number that has an invisible character inside it; "
                       "remove that",
                       (int)span_length(where), in->text + where.start);
            return damage_report(in, where);
        }
    }
    return UNDECIDED;
}

static bool is_near(size_t len, size_t width) {
    return len + 1 >= width && len <= width + 1;
}

/* Where the five groups from `start` end, if they are nearly those of a UUID; otherwise `start`. */
static size_t near_uuid_end(const search *in, size_t start) {
    static const size_t widths[] = {8, 4, 4, 4, 12};
    size_t at = start, faults = 0;
    for (size_t i = 0; i < LENGTH_OF(widths); i++) {
        if (i > 0 && byte_at(in, at++) != '-')
            return start;
        size_t end = run_end(in, at, 16, is_alphanumeric), len = end - at;
        /* A cut takes any number of digits from the end. */
        faults += len == widths[i]                                              ? 0
                  : is_near(len, widths[i]) || (i == 4 && len >= 1 && len < 12) ? 1
                                                                                : 3;
        for (; at < end; at++)
            faults += !is_hex(in->text[at]);
    }
    return faults <= 2 ? at : start;
}

/* The scheme that a piece nearly fits, or NULL. May widen `piece`. */
static const sortid_scheme *nearly_fitting(const search *in, span *piece) {
    const sortid_scheme *scheme = in->scheme;
    size_t len = span_length(*piece), end = near_uuid_end(in, piece->start);
    if (end > piece->start && (!scheme || scheme->codec == &uuid_codec)) {
        piece->end = end;
        return scheme_for_uuid(0);
    }
    if (len < 12 || len > 40)
        return NULL;
    text_shape shape = shape_of(in->text + piece->start, len);
    if (shape.digits < 2 || shape.changes < 4)
        return NULL;
    if (!scheme) {
        bool is_ulid = is_near(len, ULID_WIDTH) && !(shape.lower && shape.upper) &&
                       memcmp(in->text + piece->start, "01", 2) == 0 &&
                       is_letter(in->text[piece->start + 2]) && !is_all_hex(in, *piece);
        return is_ulid ? identify_scheme("ulid") : NULL;
    }
    if (!scheme->info.text_width ||
        !is_near(len, scheme->info.text_width - scheme->info.prefix_width))
        return NULL;
    if (!scheme->info.prefix_width)
        return scheme;
    /* Under another prefix it is another kind of id, and no damaged one. */
    size_t start = prefix_before(in, piece->start);
    bool has_own_prefix = piece->start - start == scheme->info.prefix_width &&
                          memcmp(in->text + start, scheme->prefix, scheme->prefix_len) == 0;
    piece->start = start;
    return has_own_prefix ? scheme : NULL;
}

verdict damage_find(search *in, span piece) {
    bool is_number = !in->scheme || in->scheme->info.byte_size == 8;
    span number = {piece.start,
                   is_number ? float_end(in, piece.start, SHORTEST_NUMBER) : piece.start};
    if (span_length(number) && !is_alphanumeric(byte_at(in, number.end)) &&
        !(byte_at(in, number.start - 1) == '.' && is_digit(byte_at(in, number.start - 2)))) {
        label_kind kind = label_before(in, number.start, &(label){0});
        return kind == LABEL_OTHER || kind == LABEL_ID ? damage_report_rounded(in, number)
                                                       : NOT_AN_ID;
    }
    const sortid_scheme *scheme = wants_only_dated(in) ? NULL : nearly_fitting(in, &piece);
    sortid_id id;
    if (!scheme || label_before(in, piece.start, &(label){0}) == LABEL_HASH ||
        sortid_parse(scheme, in->text + piece.start, span_length(piece), &id, &in->out->damage) ==
            SORTID_OK)
        return UNDECIDED;
    return damage_report(in, piece);
}
