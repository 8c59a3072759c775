/* Guessing what a text is, from its shape and from how plausible its time would be. */
#include "identify.h"
#include "../platform/platform.h"
#include "../codec/codec.h"
#include "../codec/iso8601.h"
#include "../format/forms.h"
#include "../format/layout.h"
#include "../format/scheme.h"
#include "../format/time.h"
#include "bytes.h"

#define YEAR_START(year) (((year)-INT64_C(1970)) * 31556952 * SORTID_SECOND)
#define FUTURE_ALLOWED (366 * ONE_DAY)
#define NUMBER_FUTURE_ALLOWED ONE_DAY
#define RECENT (30 * ONE_DAY)
#define LONGEST_IDENTIFIED (PREFIX_MAX + 1 + ULID_WIDTH)
#define FIRST_UUID_YEAR 1990

typedef bool (*shape_test)(const text_shape *);

typedef struct candidate {
    const char *spec;
    size_t shortest, longest;
    shape_test suits;     /* what it takes to be listed */
    shape_test convinces; /* and, with a plausible time, to be distinctive; NULL if nothing does */
    int since;            /* the year before which such ids are not expected */
    bool needs_time;      /* listed only if its time is plausible */
} candidate;

static bool is_number(const text_shape *shape) {
    return shape->lower + shape->upper == 0;
}

static bool has_letters_and_digits(const text_shape *shape) {
    return shape->digits > 0 && shape->lower + shape->upper > 0;
}

static bool has_one_case(const text_shape *shape) {
    return has_letters_and_digits(shape) && (shape->lower == 0 || shape->upper == 0);
}

static bool is_lower_case(const text_shape *shape) {
    return has_one_case(shape) && shape->upper == 0;
}

static bool has_inner_digit(const text_shape *shape) {
    return has_one_case(shape) && shape->changes >= 2;
}

static bool is_shuffled(const text_shape *shape) {
    return has_one_case(shape) && shape->digits >= 2 && shape->changes >= 4;
}

/* Names in camel case change far less often than random letters do. */
static bool is_jumbled(const text_shape *shape) {
    if (shape->lower == 0 || shape->upper < 2)
        return false;
    return shape->digits > 0 ? shape->changes >= 5
                             : shape->upper * 3 >= shape->len || shape->changes * 2 >= shape->len;
}

static bool has_both_cases(const text_shape *shape) {
    return shape->lower > 0 && shape->upper > 0;
}

static bool any_shape(const text_shape *shape) {
    (void)shape;
    return true;
}

/* In the order that breaks ties. */
static const candidate candidates[] = {
    {"ulid", 26, 26, has_one_case, any_shape, 2000, false},
    {"typeid", 26, 26, is_lower_case, NULL, 2000, true},
    {"typeid", 28, 90, has_one_case, any_shape, 2000, false},
    {"ksuid", 27, 27, has_letters_and_digits, is_jumbled, 2014, false},
    {"objectid", 24, 24, has_one_case, any_shape, 2008, false},
    {"objectid", 24, 24, is_number, NULL, 2008, true},
    {"cuid", 25, 26, is_lower_case, any_shape, 2012, true},
    {"xid", 20, 20, has_one_case, is_shuffled, 2011, true},
    {"pushid", 20, 20, has_both_cases, any_shape, 2011, true},
    {"xray", XRAY_WIDTH, XRAY_WIDTH, any_shape, any_shape, 2016, false},
    {"tid", 13, 13, has_one_case, NULL, 2022, true},
    {"tsid", 13, 13, has_one_case, NULL, 2020, true},
    {"druuid form=base36", 13, 13, has_one_case, NULL, 2011, true},
    {"ulid form=uuid", 36, 36, any_shape, NULL, 2015, true},
    {"snowflake", SHORTEST_NUMBER, 19, is_number, NULL, 2010, false},
    {"discord", SHORTEST_NUMBER, 20, is_number, NULL, 2015, false},
    {"druuid", SHORTEST_NUMBER, 20, is_number, NULL, 2011, false},
    {"instagram", SHORTEST_NUMBER, 20, is_number, NULL, 2011, false},
    {"sonyflake", SHORTEST_NUMBER, 19, is_number, NULL, 2014, false},
    {"tsid form=int", SHORTEST_NUMBER, 20, is_number, NULL, 2020, false},
    {"mastodon", SHORTEST_NUMBER, 18, is_number, NULL, 2016, true},
    {"druuid form=signed", 20, 20, is_number, NULL, 2011, true},
    {"cuid2", 24, 24, has_inner_digit, NULL, 0, false},
    {"nanoid", 21, 21, is_jumbled, NULL, 0, false},
    {"uuid7 form=base57", 22, 22, is_jumbled, NULL, 2021, true},
    {"uuid7 form=base58flickr", 22, 22, is_jumbled, NULL, 2021, true},
    {"uuid7 form=base64url", 22, 22, is_jumbled, NULL, 2021, true},
    {"ulid form=base62", 22, 22, is_jumbled, NULL, 2015, true},
    {"uuid4 form=base57", 22, 22, is_jumbled, NULL, 0, false},
    {"uuid4 form=base58flickr", 22, 22, is_jumbled, NULL, 0, false},
    {"uuid4 form=base62", 22, 22, is_jumbled, NULL, 0, false},
    {"uuid4 form=base64url", 22, 22, is_jumbled, NULL, 0, false},
    /* Only a link tells this one from a word. */
    {"instagram form=shortcode", 0, 0, any_shape, NULL, 2011, true},
};

static sortid_scheme *_Atomic candidate_schemes[LENGTH_OF(candidates)];

/* A scheme that the library keeps for itself, made on first use. NULL without memory. */
static const sortid_scheme *kept_scheme(sortid_scheme *_Atomic *slot, const char *spec) {
    sortid_scheme *kept = atomic_load_explicit(slot, memory_order_acquire), *fresh;
    if (kept || sortid_scheme_new(spec, strlen(spec), &fresh, NULL) != SORTID_OK)
        return kept;
    if (atomic_compare_exchange_strong(slot, &kept, fresh))
        return fresh;
    sortid_scheme_free(fresh);
    return kept;
}

static const sortid_scheme *kept_uuid_scheme(unsigned version) {
    static sortid_scheme *_Atomic slots[UUID_VERSIONS];
    return kept_scheme(&slots[version < UUID_VERSIONS ? version : 0],
                       scheme_name_for_uuid(version));
}

typedef struct ranking {
    const char *text;
    const text_shape *shape;
    size_t count;
    sortid_time now;
    sortid_match *matches;
    int scores[SORTID_MATCHES_MAX];
} ranking;

text_shape shape_of(const char *text, size_t len) {
    text_shape shape = {.len = len};
#ifdef HAS_BYTE_MASKS
    if (len >= 16 && len <= 32) {
        uint32_t digits = mask_between(text, len, '0', '9'),
                 lower = mask_between(text, len, 'a', 'z'),
                 upper = mask_between(text, len, 'A', 'Z');
        uint32_t changes = (digits ^ digits >> 1) | (lower ^ lower >> 1) | (upper ^ upper >> 1);
        return (text_shape){len, mask_count(digits), mask_count(lower), mask_count(upper),
                            mask_count(changes & ((1U << (len - 1)) - 1))};
    }
#endif
    for (size_t i = 0, before = 0; i < len; i++) {
        size_t digit = is_digit(text[i]), lower = is_lower(text[i]), upper = is_upper(text[i]);
        size_t kind = digit + 2 * lower + 3 * upper;
        shape.digits += digit, shape.lower += lower, shape.upper += upper;
        shape.changes += i > 0 && kind != before;
        before = kind;
    }
    return shape;
}

/* The new match lies just past the others; equal scores keep their order. */
static void rank_match(ranking *list, int score) {
    size_t place = list->count++;
    list->scores[place] = score;
    for (; place > 0 && list->scores[place - 1] < score; place--) {
        sortid_match later = list->matches[place];
        list->matches[place] = list->matches[place - 1];
        list->matches[place - 1] = later;
        list->scores[place] = list->scores[place - 1];
        list->scores[place - 1] = score;
    }
}

/* Says whether the match's time is plausible. Gives that time, or SORTID_NOW without one. */
static sortid_time weigh_time(sortid_match *match, int since, sortid_time *now) {
    sortid_time time = SORTID_NOW;
    match->plausible = true;
    match->distinctive = false;
    if (sortid_time_of(match->scheme, &match->id, &time, NULL) != SORTID_OK)
        return SORTID_NOW;
    if (*now == SORTID_NOW)
        *now = clock_wall();
    /* Any 64 bits are some time, so a number must fit more closely. */
    uint64_t ahead = match->scheme->info.byte_size == 8 ? NUMBER_FUTURE_ALLOWED : FUTURE_ALLOWED;
    match->plausible = time >= YEAR_START(since) && time_between(*now, time) <= ahead;
    return time;
}

/* For an id that lies just past the other matches. */
static void consider_id(ranking *list, const sortid_scheme *scheme, const candidate *rules,
                        bool convincing) {
    sortid_match *match = &list->matches[list->count];
    match->scheme = scheme;
    sortid_time time = weigh_time(match, rules->since, &list->now);
    bool dated = time != SORTID_NOW && match->plausible;
    if (rules->needs_time && !dated)
        return;
    match->distinctive = match->plausible && convincing;
    bool recent = dated && time_between(time, list->now) <= RECENT;
    rank_match(list, 8 * match->distinctive + 4 * match->plausible + 2 * dated + recent);
}

static void consider(ranking *list, const sortid_scheme *scheme, const candidate *rules) {
    if (scheme && list->count < SORTID_MATCHES_MAX &&
        sortid_parse(scheme, list->text, list->shape->len, &list->matches[list->count].id, NULL) ==
            SORTID_OK)
        consider_id(list, scheme, rules, rules->convinces && rules->convinces(list->shape));
}

/* True if the text is a UUID that needs no other reading. */
static bool consider_uuid(ranking *list) {
    const sortid_scheme *any = kept_uuid_scheme(0);
    sortid_id *id = &list->matches[0].id;
    if (!any || sortid_parse(any, list->text, list->shape->len, id, NULL) != SORTID_OK)
        return false;
    u192 bits = id_load(any, id);
    const sortid_scheme *scheme = kept_uuid_scheme(uuid_version(bits));
    bool versioned = scheme != any, bare = list->shape->len == 32;
    bool special = !u192_any(bits) || u192_equal(bits, any->all);
    /* Without hyphens, it is as likely an MD5 sum or a trace id. */
    if (scheme && (versioned || !bare) && bits_fit(scheme, bits))
        consider_id(list, scheme, &(candidate){.since = FIRST_UUID_YEAR},
                    !bare && (versioned || special));
    /* One ULID in eight has a version by chance; a v7 would read the same anyway. */
    return special || uuid_version(bits) == 7;
}

/* A bit for each candidate of that length, worked out on first use. */
static uint64_t candidates_of_length(size_t len) {
    _Static_assert(LENGTH_OF(candidates) <= 64, "a candidate needs a bit");
    static _Atomic uint64_t known[LONGEST_IDENTIFIED + 1];
    if (len > LONGEST_IDENTIFIED)
        return 0;
    uint64_t rows = atomic_load_explicit(&known[len], memory_order_relaxed);
    if (rows)
        return rows;
    for (size_t i = 0; i < LENGTH_OF(candidates); i++)
        rows |= (uint64_t)(len >= candidates[i].shortest && len <= candidates[i].longest) << i;
    atomic_store_explicit(&known[len], rows, memory_order_relaxed);
    return rows;
}

size_t identify_shaped(const char *text, const text_shape *shape, sortid_time now, bool needs_time,
                       sortid_match *out) {
    ranking list = {.text = text, .shape = shape, .now = now, .matches = out};
    if (shape->len >= 32 && consider_uuid(&list))
        return list.count;
    uint64_t rows = candidates_of_length(shape->len);
    for (size_t i = 0; rows; i++, rows >>= 1) {
        const candidate *row = &candidates[i];
        if (rows & 1 && (row->since || !needs_time) && row->suits(shape))
            consider(&list, kept_scheme(&candidate_schemes[i], row->spec), row);
    }
    return list.count;
}

size_t sortid_identify(const char *text, size_t len, sortid_time now, sortid_match *out) {
    if (len < 13 || len > LONGEST_IDENTIFIED)
        return 0;
    /* No reading of a UUID's text depends on its shape. */
    text_shape shape =
        len == UUID_WIDTH && text[8] == '-' ? (text_shape){.len = len} : shape_of(text, len);
    return identify_shaped(text, &shape, now, false, out);
}

static size_t candidate_index(const char *spec) {
    size_t i = 0;
    while (i + 1 < LENGTH_OF(candidates) && !same_text(candidates[i].spec, spec))
        i++;
    return i;
}

const sortid_scheme *identify_scheme(const char *spec) {
    return kept_scheme(&candidate_schemes[candidate_index(spec)], spec);
}

bool identify_bits(const char *spec, u192 bits, sortid_time now, sortid_match *out) {
    out->scheme = spec ? identify_scheme(spec) : kept_uuid_scheme(uuid_version(bits));
    if (!out->scheme || !bits_fit(out->scheme, bits))
        return false;
    id_store(out->scheme, bits, &out->id);
    (void)weigh_time(out, spec ? candidates[candidate_index(spec)].since : FIRST_UUID_YEAR, &now);
    return true;
}

bool match_is_dated(const sortid_match *match) {
    const sortid_scheme *scheme = match->scheme;
    bool is_always_dated = scheme->time.bits && scheme->last_tick == low_ones(scheme->time.bits) &&
                           !scheme_has_quirk(scheme, HOLDS_ANY_UUID | BEGAN_AS_COUNTER);
    sortid_time time;
    return match->plausible &&
           (is_always_dated || sortid_time_of(scheme, &match->id, &time, NULL) == SORTID_OK);
}
