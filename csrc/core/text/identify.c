/* Guessing what a text is, from its shape and from how plausible its time would be. */
#include "../platform/platform.h"
#include "../codec/codec.h"
#include "../codec/iso8601.h"
#include "../format/forms.h"
#include "../format/layout.h"
#include "../format/scheme.h"
#include "../format/time.h"

#define YEAR_START(year) (((year)-INT64_C(1970)) * 31556952 * SORTID_SECOND)
#define FUTURE_ALLOWED (366 * ONE_DAY)
#define NUMBER_FUTURE_ALLOWED ONE_DAY
#define RECENT (30 * ONE_DAY)
/* Shorter numbers are counts, amounts and Unix times far more often than ids. */
#define SHORTEST_NUMBER 17

typedef struct text_shape {
    size_t len, digits, lower, upper;
    size_t changes; /* between digits, lower case, upper case and other characters */
} text_shape;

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
    {"typeid", 26, 26, has_one_case, NULL, 2000, true},
    {"typeid", 28, 90, has_one_case, any_shape, 2000, false},
    {"ksuid", 27, 27, has_letters_and_digits, is_jumbled, 2014, false},
    {"objectid", 24, 24, has_one_case, any_shape, 2008, false},
    {"objectid", 24, 24, is_number, NULL, 2008, true},
    {"cuid", 25, 26, has_one_case, any_shape, 2012, true},
    {"xid", 20, 20, has_one_case, is_shuffled, 2011, true},
    {"pushid", 20, 20, has_both_cases, any_shape, 2011, true},
    {"tsid", 13, 13, has_one_case, NULL, 2020, true},
    {"druuid form=base36", 13, 13, has_one_case, NULL, 2011, true},
    {"ulid form=uuid", 36, 36, any_shape, NULL, 2015, true},
    {"snowflake", SHORTEST_NUMBER, 19, is_number, NULL, 2010, false},
    {"discord", SHORTEST_NUMBER, 20, is_number, NULL, 2015, false},
    {"druuid", SHORTEST_NUMBER, 20, is_number, NULL, 2011, false},
    {"instagram", SHORTEST_NUMBER, 20, is_number, NULL, 2011, false},
    {"sonyflake", SHORTEST_NUMBER, 19, is_number, NULL, 2014, false},
    {"tsid form=int", SHORTEST_NUMBER, 20, is_number, NULL, 2020, false},
    {"druuid form=signed", 20, 20, is_number, NULL, 2011, true},
    {"cuid2", 24, 24, has_inner_digit, NULL, 0, false},
    {"nanoid", 21, 21, is_jumbled, NULL, 0, false},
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
    size_t len, count;
    sortid_time now;
    sortid_match *matches;
    int scores[SORTID_MATCHES_MAX];
} ranking;

static text_shape shape_of(const char *text, size_t len) {
    text_shape shape = {.len = len};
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

static void consider(ranking *list, const sortid_scheme *scheme, const candidate *rules,
                     bool convincing) {
    sortid_match *match = &list->matches[list->count];
    if (!scheme || list->count == SORTID_MATCHES_MAX ||
        sortid_parse(scheme, list->text, list->len, &match->id, NULL) != SORTID_OK)
        return;
    sortid_time time = 0;
    bool timed = sortid_time_of(scheme, &match->id, &time, NULL) == SORTID_OK;
    if (timed && list->now == SORTID_NOW)
        list->now = clock_wall();
    /* Any 64 bits are some time, so a number must fit more closely. */
    uint64_t ahead = scheme->info.byte_size == 8 ? NUMBER_FUTURE_ALLOWED : FUTURE_ALLOWED;
    bool plausible =
        !timed || (time >= YEAR_START(rules->since) && time_between(list->now, time) <= ahead);
    if (rules->needs_time && !(timed && plausible))
        return;
    match->scheme = scheme;
    match->plausible = plausible;
    match->distinctive = plausible && convincing;
    bool recent = timed && plausible && time_between(time, list->now) <= RECENT;
    rank_match(list, 8 * match->distinctive + 4 * plausible + 2 * (timed && plausible) + recent);
}

/* True if the text is a UUID that needs no other reading. */
static bool consider_uuid(ranking *list) {
    const sortid_scheme *any = kept_uuid_scheme(0);
    sortid_id *id = &list->matches[0].id;
    if (!any || sortid_parse(any, list->text, list->len, id, NULL) != SORTID_OK)
        return false;
    u192 bits = id_load(any, id);
    const sortid_scheme *scheme = kept_uuid_scheme(uuid_version(bits));
    bool versioned = scheme != any, bare = list->len == 32;
    bool special = !u192_any(bits) || u192_equal(bits, any->all);
    /* Without hyphens, it is as likely an MD5 sum or a trace id. */
    if (versioned || !bare)
        consider(list, scheme, &(candidate){.since = 1990}, !bare && (versioned || special));
    /* One ULID in eight has a version by chance; a v7 would read the same anyway. */
    return special || uuid_version(bits) == 7;
}

size_t sortid_identify(const char *text, size_t len, sortid_time now, sortid_match *out) {
    if (len < 13 || len > PREFIX_MAX + 1 + ULID_WIDTH)
        return 0;
    ranking list = {.text = text, .len = len, .now = now, .matches = out};
    if (len >= 32 && consider_uuid(&list))
        return list.count;
    text_shape shape = shape_of(text, len);
    for (size_t i = 0; i < LENGTH_OF(candidates); i++) {
        const candidate *row = &candidates[i];
        if (len >= row->shortest && len <= row->longest && row->suits(&shape))
            consider(&list, kept_scheme(&candidate_schemes[i], row->spec), row,
                     row->convinces && row->convinces(&shape));
    }
    return list.count;
}
