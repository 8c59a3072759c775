/* Ids of a scheme that the caller names. Its decimal forms are left to numbers.c. */
#include "search.h"
#include "../codec/iso8601.h"
#include "../format/forms.h"
#include "../format/layout.h"

#define YEAR_2000 (INT64_C(946684800) * SORTID_SECOND)
#define TEN_YEARS (3652 * ONE_DAY)

bool given_scheme_is_likely(const search *in) {
    const sortid_scheme *scheme = in->scheme;
    sortid_time time;
    if (sortid_time_of(scheme, &in->out->readings->id, &time, NULL) != SORTID_OK)
        return !scheme->time.bits || scheme_has_quirk(scheme, HOLDS_ANY_UUID);
    /* Counts, sizes and Unix timestamps all read as ids from an epoch's first days. */
    sortid_time first_days = in->now / 500 - scheme->info.epoch / 500;
    first_days = first_days < 0 ? 0 : first_days > 7 * ONE_DAY ? 7 * ONE_DAY : first_days;
    return time >= scheme->info.epoch + first_days && time >= YEAR_2000 &&
           time - TEN_YEARS <= in->now;
}

static bool is_digit_of_scheme(const search *in, size_t at) {
    return in->scheme->digits[(uint8_t)byte_at(in, at)] != NOT_A_DIGIT;
}

/* Nothing else looks like a ULID, UUID, TypeID or ObjectId, but for 32 hex digits. */
static bool has_telling_shape(const sortid_scheme *scheme, size_t len) {
    return (scheme->info.bits == 96 || scheme->info.bits == 128) && len >= 24 && len != 32 &&
           scheme->codec != &decimal_codec;
}

static verdict find_body(search *in, span body, bool may_have_prefix) {
    const sortid_scheme *scheme = in->scheme;
    sortid_match *match = in->out->readings;
    span where = {may_have_prefix ? prefix_before(in, body.start) : body.start, body.end};
    /* A Nano ID may have any length, so a stretch that starts within its prefix would be one. */
    if (!scheme->codec && body.start - where.start != scheme->info.prefix_width)
        return UNDECIDED;
    if (body.end > in->len || is_alphanumeric(byte_at(in, body.end)) ||
        sortid_parse(scheme, in->text + where.start, span_length(where), &match->id, NULL) !=
            SORTID_OK)
        return UNDECIDED;
    match->scheme = scheme;
    match->plausible = match->distinctive = true;
    in->out->count = 1;
    size_t len = span_length(body);
    bool has_prefix = where.start < body.start;
    if (has_telling_shape(scheme, len))
        return search_take(in, where,
                           has_prefix || scheme->info.bits == 128 ||
                               label_before(in, where.start, &(label){0}) != LABEL_HASH);
    if (!given_scheme_is_likely(in))
        return UNDECIDED;
    if (has_prefix)
        return search_take(in, where, true);
    /* Without a time to go by, it must be a whole word. */
    if (!scheme->time.bits && (is_digit_of_scheme(in, body.end) ||
                               (body.start != in->word && is_digit_of_scheme(in, body.start - 1))))
        return UNDECIDED;
    text_shape shape = shape_of(in->text + body.start, len);
    bool has_both_cases = shape.lower && shape.upper;
    label key;
    label_before(in, where.start, &key);
    if ((key.kind == LABEL_HASH && (!scheme->time.bits || is_all_hex(in, body))) ||
        (has_both_cases && company_of(in, where) == COMPANY_BASE64))
        return UNDECIDED;
    bool is_wordy = has_both_cases ? shape_is_wordy(in->text + body.start, len)
                                   : shape.digits == 0 || shape.digits == len;
    /* Few names start with a digit or a hyphen, as a KSUID and a push id do. */
    if (is_wordy && key.kind != LABEL_ID && !stands_alone(in, where))
        return has_both_cases && scheme->time.bits && !is_letter(in->text[body.start])
                   ? search_take(in, where, false)
                   : UNDECIDED;
    return search_take(
        in, where, scheme->time.bits && len >= 20 && len != 32 && scheme->codec != &decimal_codec);
}

verdict given_scheme_find(search *in, span piece) {
    const sortid_scheme *scheme = in->scheme;
    const sortid_info *info = &scheme->info;
    size_t start = piece.start, width = info->text_width - info->prefix_width;
    if (reads_decimal(scheme))
        return UNDECIDED;
    if (!info->text_width) {
        span word = {start, run_end(in, start, 12, is_word_part)};
        return find_body(in, scheme->codec == &shortcode_codec && start == in->word ? word : piece,
                         false);
    }
    bool may_have_prefix = info->prefix_width || scheme->codec == &typeid_codec;
    DECIDE(find_body(in, (span){start, start + width}, may_have_prefix));
    if (scheme->codec == &ulid_codec && !may_have_prefix)
        DECIDE(shape_find_glued_ulid(in, piece));
    if (scheme->codec == &uuid_codec && span_length(piece) == 32)
        DECIDE(find_body(in, piece, may_have_prefix));
    if (may_have_prefix && (scheme->options_given & OPTION_ACCEPT) && span_length(piece) == 8)
        return find_body(in, (span){start, start + UUID_WIDTH}, false);
    return UNDECIDED;
}
