/* Decimal numbers, which are ids only when nothing says otherwise. */
#include "search.h"
#include "../format/layout.h"

#define LONGEST_NUMBER 20
#define EXACT_DIGITS 15 /* that a spreadsheet keeps */

typedef struct number {
    span where; /* with its sign and any marks between thousands */
    size_t len;
    char text[LONGEST_NUMBER + 2];
    bool is_grouped;
} number;

/* As languages mark a 64-bit literal. */
static bool is_integer_suffix(const search *in, span suffix) {
    char spaced[6] = " ";
    size_t len = span_length(suffix);
    if (len == 0 || len > 3)
        return len == 0;
    for (size_t i = 0; i < len; i++)
        spaced[i + 1] = to_lower(in->text[suffix.start + i]);
    spaced[len + 1] = ' ';
    return strstr(" l ll u ul ull n i64 u64 ", spaced) != NULL;
}

/* The length of the mark between thousands at `at`, or 0. Wide spaces are in UTF-8. */
static size_t group_mark(const search *in, size_t at) {
    static const char *const marks[] = {
        ",", ".", "_", "'", " ", "\xc2\xa0", "\xe2\x80\xaf", "\xe2\x80\x99"};
    for (size_t i = 0; i < LENGTH_OF(marks); i++) {
        size_t len = strlen(marks[i]);
        if (len <= in->len - at && memcmp(in->text + at, marks[i], len) == 0)
            return len;
    }
    return 0;
}

static bool read_groups_of_three(const search *in, number *found) {
    size_t first_mark = found->where.end, mark = group_mark(in, first_mark);
    for (size_t at = first_mark;
         mark && mark <= in->len - at && memcmp(in->text + at, in->text + first_mark, mark) == 0 &&
         is_digit(byte_at(in, at + mark));
         at += mark + 3) {
        if (run_end(in, at + mark, 4, is_digit) != at + mark + 3 || found->len + 3 > LONGEST_NUMBER)
            return false;
        memcpy(found->text + found->len, in->text + at + mark, 3);
        found->len += 3;
        found->where.end = at + mark + 3;
    }
    found->is_grouped = true;
    /* Among other text, spaces and points part several numbers more often than they group one. */
    return found->len >= SHORTEST_NUMBER && !is_alphanumeric(byte_at(in, found->where.end)) &&
           !is_digit(byte_at(in, found->where.start - 1 - mark)) &&
           (is_one_of(in->text[first_mark], ",_") || stands_alone(in, found->where));
}

static bool read_number(const search *in, span piece, number *found) {
    size_t start = piece.start, first = start + (byte_at(in, start) == '-');
    size_t end = word_digits_end(in, first, LONGEST_NUMBER + 1);
    if (end == first || end - first > LONGEST_NUMBER)
        return false;
    *found = (number){.where = {start, end}, .len = end - start};
    memcpy(found->text, in->text + start, found->len);
    char before = byte_at(in, start - 1);
    bool before_is_glued = start != in->word + 1 && is_alphanumeric(byte_at(in, start - 2));
    /* Without its sign or its whole part, a number would be another id. */
    if ((before == '-' && !before_is_glued) || (before == '.' && is_digit(byte_at(in, first - 2))))
        return false;
    if (end - first <= 3 && !wants_only_dated(in) &&
        is_digit(byte_at(in, end + group_mark(in, end)))) {
        number grouped = *found;
        if (read_groups_of_three(in, &grouped)) {
            *found = grouped;
            return true;
        }
    }
    return !(byte_at(in, end) == '.' && is_digit(byte_at(in, end + 1))) &&
           is_integer_suffix(in, (span){end, run_end(in, end, 4, is_alphanumeric)});
}

/* The highest value of a type, a mask, or a row of nines. */
static bool is_limit(const number *found) {
    size_t sign = found->text[0] == '-';
    uint64_t value;
    if (!radix_read_word(found->text + sign, found->len - sign, &value))
        return true;
    uint64_t raised = value + 4096;
    return (raised & low_ones(48)) <= 8192 || strspn(found->text + sign + 1, "0") >= 12 ||
           strspn(found->text + sign, "9") >= 12;
}

/* 20240301120000123. The bounds are for each pair of digits. */
static bool is_calendar_time(const number *found) {
    static const char lowest[] = "19000101000000", highest[] = "20991231235959";
    for (size_t i = 0; i < sizeof highest - 1; i += 2)
        if (memcmp(found->text + i, lowest + i, 2) < 0 ||
            memcmp(found->text + i, highest + i, 2) > 0)
            return false;
    return true;
}

/* Whether some clock counts that far in this century. */
static bool is_clock_reading(const number *found) {
    static const struct {
        uint64_t year_2000, per_second;
    } clocks[] = {
        {946684800, 1},          {946684800, 1000},       {946684800, 1000000},
        {946684800, 10000000},   {946684800, 1000000000}, {12591158400, 10000000}, /* Windows */
        {63082281600, 10000000},                                                   /* .NET */
    };
    const uint64_t century = 3155760000;
    uint64_t value;
    if (!radix_read_word(found->text, found->len, &value))
        return false;
    for (size_t i = 0; i < LENGTH_OF(clocks); i++)
        if (value / clocks[i].per_second - clocks[i].year_2000 < century)
            return true;
    return is_calendar_time(found);
}

/* tweet_id=… makes Twitter's reading the likeliest, though not certain. */
static void put_named_first(sortid_found *out, const label *key) {
    bool is_tweet = strstr(key->name, "tweet") || strstr(key->name, "twitter");
    for (size_t i = 1; i < out->count; i++) {
        sortid_match match = out->readings[i];
        const char *name = match.scheme->info.name;
        if (match.plausible &&
            (is_tweet ? same_text(name, "snowflake") : strstr(key->name, name) != NULL)) {
            memmove(out->readings + 1, out->readings, i * sizeof match);
            out->readings[0] = match;
        }
    }
}

static bool read_under_scheme(search *in, const number *found) {
    const sortid_scheme *scheme = in->scheme;
    u192 bits;
    in->out->count = 0;
    /* A fresh copy is slow to read. */
    const char *text = found->is_grouped ? found->text : in->text + found->where.start;
    if (!scheme->decode(scheme->digits, text, found->len, 0, &bits) || bits.middle || bits.top ||
        (bits.low & ~scheme->all.low))
        return false;
    search_keep_one(in, scheme, u192_of(bits.low));
    return given_scheme_is_likely(in);
}

/* Only a long number that has its line to itself is more likely a tweet than a count. */
static verdict find_early_tweet(search *in, span where) {
    u192 bits = id_load(in->scheme, &in->out->readings->id);
    return span_length(where) >= 9 && link_is_early_tweet(in->scheme, bits) &&
                   stands_alone(in, where)
               ? damage_report_counter(in, where)
               : UNDECIDED;
}

verdict number_find(search *in, span piece) {
    const sortid_scheme *scheme = in->scheme;
    number found;
    if (scheme ? !reads_decimal(scheme) : wants_only_dated(in))
        return UNDECIDED;
    if (!read_number(in, piece, &found) || (!scheme && found.len < SHORTEST_NUMBER))
        return UNDECIDED;
    bool is_meant = found.where.start == in->meant.start && found.where.end == in->meant.end;
    sortid_found *out = in->out;
    if (scheme && !read_under_scheme(in, &found) && !(is_meant && found.is_grouped && out->count))
        return out->count && !wants_only_dated(in) ? find_early_tweet(in, found.where) : UNDECIDED;
    if (!scheme && !(out->count = sortid_identify(found.text, found.len, in->now, out->readings)))
        return UNDECIDED;
    if ((byte_at(in, found.where.end) | byte_at(in, found.where.start - 1)) & 0x80)
        DECIDE(damage_find_split(in, found.where));
    /* No clock or amount has twenty digits, so marking a log need not read such a number's key. */
    bool needs_key = !wants_only_dated(in) || found.len < LONGEST_NUMBER;
    label key = {LABEL_ID, ""};
    if (needs_key)
        label_before(in, found.where.start, &key);
    bool is_time = key.kind == LABEL_TIME && (!scheme || is_clock_reading(&found));
    if (is_time || key.kind == LABEL_HASH || key.kind == LABEL_AMOUNT)
        return NOT_AN_ID;
    if (found.is_grouped ? strspn(found.text + EXACT_DIGITS, "0") == found.len - EXACT_DIGITS
                         : damage_is_rounded(in, found.where))
        return is_limit(&found) && !is_meant ? NOT_AN_ID : damage_report_rounded(in, found.where);
    /* Any number is a ticket, so only a key can mark one. */
    if (scheme && !scheme->time.bits && key.kind != LABEL_ID && !is_meant)
        return NOT_AN_ID;
    /* Tweets since 2025 have 19 digits that start like a year, and no clock prints so many. */
    if (!scheme && !is_meant &&
        (is_limit(&found) ||
         (key.kind != LABEL_ID &&
          (!out->readings->plausible || (found.len != 19 && is_calendar_time(&found))))))
        return NOT_AN_ID;
    if (out->count > 1)
        put_named_first(out, &key);
    return search_take(in, found.where, false);
}
