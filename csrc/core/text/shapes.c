/* Ids that are known by their shape, where no scheme is given. */
#include "search.h"
#include "../format/forms.h"
#include "../format/layout.h"

#define PUSHID_WIDTH 20
#define LONGEST_GLUED 32 /* word that runs into a ULID */

bool shape_is_wordy(const char *text, size_t len) {
#ifdef HAS_BYTE_MASKS
    /* Most random text has too few runs of small letters to need a closer look. */
    if (len >= 16 && len <= 32) {
        uint32_t lower = mask_between(text, len, 'a', 'z'), pairs = lower & lower >> 1;
        uint32_t capitals = mask_between(text, len, 'A', 'Z') & pairs >> 1;
        if (mask_count(pairs | pairs << 1 | capitals) * 3 < len * 2)
            return false;
    }
#endif
    size_t in_words = 0, run = 0, vowels = 0;
    for (size_t i = 0; i <= len; i++) {
        if (i < len && is_lower(text[i])) {
            run++;
            vowels += is_one_of(text[i], "aeiouy");
            continue;
        }
        bool has_capital = i > run && is_upper(text[i - run - 1]);
        vowels += has_capital && is_one_of(text[i - run - 1], "AEIOU");
        if (run >= 2 && run + has_capital >= 3 && vowels * 5 >= run + has_capital)
            in_words += run + has_capital;
        run = vowels = 0;
    }
    return in_words * 3 >= len * 2;
}

static bool identify_span(search *in, span where) {
    in->out->count =
        sortid_identify(in->text + where.start, span_length(where), in->now, in->out->readings);
    return in->out->count > 0;
}

static bool is_named(const sortid_match *match, const char *name) {
    return same_text(match->scheme->info.name, name);
}

/* Hex that runs on into a UUID has damaged it; other letters are a prefix or a suffix. */
static verdict find_uuid(search *in, span piece) {
    span uuid = {piece.end - 8, piece.end - 8 + UUID_WIDTH};
    if (span_length(piece) < 8 || uuid.end > in->len || in->text[uuid.start + 23] != '-')
        return UNDECIDED;
    span after = {uuid.end, run_end(in, uuid.end, 8, is_alphanumeric)};
    if ((uuid.start > piece.start && is_all_hex(in, piece)) ||
        (span_length(after) && is_all_hex(in, after)) || !identify_span(in, uuid))
        return UNDECIDED;
    const sortid_match *first = in->out->readings;
    u192 bits = id_load(first->scheme, &first->id);
    /* Nil and max are limits. */
    bool certain = first->distinctive && uuid_version(bits);
    if (!wants_only_dated(in) && !match_is_dated(first))
        binary_add_swapped(in, bits);
    return search_take(in, uuid, certain);
}

/* Lower-case digits after a prefix are a TypeID, unless they make sense only as a ULID. */
static verdict find_typeid(search *in, span piece) {
    span whole = {prefix_before(in, piece.start), piece.end};
    sortid_match ulid, *first = in->out->readings;
    if (whole.start == piece.start || !identify_span(in, whole) || !is_named(first, "typeid"))
        return UNDECIDED;
    u192 bits = id_load(first->scheme, &first->id);
    unsigned version = uuid_version(bits);
    if (version == 7 || !identify_bits("ulid", bits, in->now, &ulid) || !ulid.plausible)
        return search_take(
            in, whole, first->plausible && version >= 1 && version <= 8 && !is_all_hex(in, piece));
    if (version != 4)
        return UNDECIDED;
    /* One random TypeID in 300 has such a time, and one ULID in 64 has this version. */
    first[1] = first[0];
    first[0] = ulid;
    in->out->count = 2;
    return search_take(in, piece, false);
}

/* What identification calls distinctive can still be a hash or a name, in enough text. */
static bool is_convincing(const search *in, span where, const text_shape *shape) {
    const sortid_match *first = in->out->readings;
    if (!first->distinctive)
        return false;
    /* Keys and Xcode's projects have such hex in upper case, but logs seldom do. */
    if (first->scheme->codec == &hex_codec)
        return shape->upper == 0 || wants_only_dated(in);
    if (scheme_has_trait(first->scheme, SORTID_MIXED_CASE))
        return shape->changes >= 7 && shape->lower >= 2 && shape->upper >= 2 &&
               !shape_is_wordy(in->text + where.start, shape->len);
    return shape->digits >= 2 && (shape->digits > 2 || shape->changes >= 3) &&
           !is_all_hex(in, where);
}

/* As in ObjectId("…") and ksuid=…. That reading goes first. */
static bool label_names_a_reading(const search *in, const label *key) {
    sortid_match *readings = in->out->readings;
    for (size_t i = 0; i < in->out->count; i++) {
        const char *name = readings[i].scheme->info.name;
        bool is_mongo = same_text(key->name, "oid") || same_text(key->name, "_id");
        if (readings[i].plausible &&
            (is_mongo ? same_text(name, "objectid") : label_ends_in(key, name))) {
            sortid_match named = readings[i];
            readings[i] = readings[0];
            readings[0] = named;
            return true;
        }
    }
    return false;
}

/* A name from a program, or a shortened hash. */
static bool looks_ordinary(const search *in, span where, const text_shape *shape) {
    if (shape->lower && shape->upper)
        return shape->changes * 5 < shape->len * 2 ||
               shape_is_wordy(in->text + where.start, shape->len);
    return in->out->readings->scheme->codec != &hex_codec && is_all_hex(in, where);
}

static verdict find_token(search *in, span where) {
    const char *text = in->text + where.start;
    const sortid_match *first = in->out->readings;
    text_shape shape = shape_of(text, span_length(where));
    if (!(in->out->count =
              identify_shaped(text, &shape, in->now, wants_only_dated(in), in->out->readings)))
        return UNDECIDED;
    bool convincing = is_convincing(in, where, &shape), has_both_cases = shape.lower && shape.upper;
    if (convincing && first->scheme->info.bits == 128)
        return search_take(in, where, true);
    if (where.start == in->meant.start && where.end == in->meant.end)
        return search_take(in, where, first->distinctive);
    company around = has_both_cases ? company_of(in, where) : COMPANY_PLAIN;
    if (around == COMPANY_BASE64)
        return UNDECIDED;
    /* The commonest keys need not be read whole. */
    if (convincing && label_glance(in, where.start, 1) == 'd' &&
        label_glance(in, where.start, 2) == 'i' && !is_all_hex(in, where))
        return search_take(in, where, around == COMPANY_PLAIN);
    label key;
    label_before(in, where.start, &key);
    if (key.kind == LABEL_HASH && (!convincing || is_all_hex(in, where)))
        return UNDECIDED;
    /* A trace_id that is not hex is the program's own kind of id. */
    if (convincing)
        return search_take(in, where,
                           (key.kind != LABEL_HASH || label_ends_in(&key, "id")) &&
                               around == COMPANY_PLAIN);
    /* After such a key, letters that look like words do so by chance. */
    if (key.kind == LABEL_ID && (label_names_a_reading(in, &key) ||
                                 (first->distinctive && has_both_cases && around == COMPANY_PLAIN)))
        return search_take(in, where, true);
    if (wants_only_dated(in) || looks_ordinary(in, where, &shape))
        return UNDECIDED;
    bool is_rare = (first->distinctive && shape.len >= 24) || is_named(first, "xid") ||
                   is_named(first, "tid") ||
                   (is_named(first, "tsid") && text[0] == '0' && !shape.lower);
    if (is_rare || key.kind == LABEL_ID || stands_alone(in, where))
        return search_take(in, where, false);
    return UNDECIDED;
}

/* These may hold hyphens or underscores, so they can span several pieces. */
static verdict find_word(search *in, size_t start) {
    char first = in->text[start];
    size_t width = first == '1' ? XRAY_WIDTH : first == '-' ? PUSHID_WIDTH : 0;
    char second = byte_at(in, start + 1);
    if (width && (first == '1' ? second == '-' : is_upper(second)) && width <= in->len - start &&
        !is_alphanumeric(byte_at(in, start + width))) {
        span where = {start, start + width};
        if (first == '1' && identify_span(in, where))
            return search_take(in, where, in->out->readings->distinctive);
        if (first == '-')
            DECIDE(find_token(in, where));
    }
    if (start != in->word || wants_only_dated(in))
        return UNDECIDED;
    span word = {start, run_end(in, start, 23, is_word_part)};
    return span_length(word) == 21 || span_length(word) == 22 ? find_token(in, word) : UNDECIDED;
}

/* The change of case shows where it starts. In ORD01…, the capitals could be part of a longer code,
 * and a single letter is likelier a slip. */
verdict shape_find_glued_ulid(search *in, span piece) {
    size_t len = span_length(piece);
    span ulid = {piece.end - ULID_WIDTH, piece.end};
    const sortid_match *first = in->out->readings;
    if (len < ULID_WIDTH + 2 || len > ULID_WIDTH + LONGEST_GLUED || in->text[ulid.start] != '0' ||
        !is_letter(in->text[ulid.start - 1]) || shape_of(in->text + ulid.start, ULID_WIDTH).lower ||
        is_all_hex(in, ulid) || !identify_span(in, ulid) || !first->distinctive)
        return UNDECIDED;
    if (in->scheme)
        search_keep_one(in, in->scheme, id_load(first->scheme, &first->id));
    return search_take(in, ulid, is_lower(in->text[ulid.start - 1]));
}

verdict shape_find(search *in, span piece) {
    size_t len = span_length(piece);
    if (byte_at(in, piece.end) == '-')
        DECIDE(find_uuid(in, piece));
    if (piece.start < in->len)
        DECIDE(find_word(in, piece.start));
    if (len == ULID_WIDTH)
        DECIDE(find_typeid(in, piece));
    DECIDE(shape_find_glued_ulid(in, piece));
    if (len != 13 && (len < 20 || len > 27))
        return UNDECIDED;
    /* Digits alone are a number, and the end of an X-Ray id is no ObjectId. */
    if (len < 24 ? run_end(in, piece.start, SHORTEST_NUMBER, is_digit) ==
                       piece.start + least(len, SHORTEST_NUMBER)
                 : len == 24 && byte_at(in, piece.start - 1) == '-' &&
                       byte_at(in, piece.start - 10) == '-' && byte_at(in, piece.start - 11) == '1')
        return UNDECIDED;
    return find_token(in, piece);
}
