/* One search for an id in longer text. A word is a run of ASCII letters, digits, hyphens and
 * underscores, and a piece is a run of letters and digits. Every look around a piece goes a
 * bounded way, which keeps the search linear. */
#pragma once

#include "bytes.h"
#include "identify.h"

typedef struct span {
    size_t start, end;
} span;

typedef struct search {
    const sortid_scheme *scheme; /* or NULL */
    const char *text;
    size_t len;
    size_t from;
    size_t word; /* where the present word starts, after any escape that runs into it */
    sortid_time now;
    unsigned flags;
    span meant; /* sortid_find_one's text without its quotes; otherwise empty */
    sortid_found *out;
} search;

/* What one way of reading makes of a piece. NOT_AN_ID keeps the other ways from trying. */
typedef enum verdict { UNDECIDED, FOUND, NOT_AN_ID } verdict;

/* Returns a verdict to the caller, unless it is UNDECIDED. */
#define DECIDE(call)                                                                               \
    do {                                                                                           \
        verdict decided = (call);                                                                  \
        if (decided != UNDECIDED)                                                                  \
            return decided;                                                                        \
    } while (0)

HOT bool is_letter(int c) {
    return (unsigned)((c | 0x20) - 'a') < 26;
}

HOT bool is_alphanumeric(int c) {
    return is_digit(c) || is_letter(c);
}

HOT bool is_word_part(int c) {
    return is_alphanumeric(c) || c == '-' || c == '_';
}

HOT bool is_hex(int c) {
    return is_digit(c) || (unsigned)((c | 0x20) - 'a') < 6;
}

HOT char to_lower(char c) {
    return (char)(is_upper(c) ? c | 0x20 : c);
}

HOT bool is_one_of(char c, const char *set) {
    while (*set && *set != c)
        set++;
    return *set != '\0';
}

/* NUL past either end, since an index below 0 wraps around. */
HOT char byte_at(const search *in, size_t at) {
    return (char)(at < in->len ? in->text[at] : '\0');
}

/* Where the run of such bytes from `at` ends, looking at no more than `most`. */
HOT size_t run_end(const search *in, size_t at, size_t most, bool (*belongs)(int)) {
    size_t end = at < in->len ? at + (size_t)least(most, in->len - at) : at;
    while (at < end && belongs(in->text[at]))
        at++;
    return at;
}

HOT size_t span_length(span where) {
    return where.end - where.start;
}

static inline bool is_all_hex(const search *in, span where) {
    return run_end(in, where.start, span_length(where), is_hex) == where.end;
}

/* A module for browsers leaves out the flag that only the command passes. */
#ifndef FIND_FLAGS
#define FIND_FLAGS (SORTID_FIND_DATED | SORTID_FIND_DAMAGED)
#endif

HOT bool wants_only_dated(const search *in) {
    return (in->flags & FIND_FLAGS & SORTID_FIND_DATED) != 0;
}

HOT bool expects_an_id(const search *in) {
    return in->meant.end > 0;
}

HOT bool reads_decimal(const sortid_scheme *scheme) {
    return scheme->info.byte_size == 8 && scheme->digits['9'] == 9 &&
           scheme->digits['a'] == NOT_A_DIGIT && scheme->digits['A'] == NOT_A_DIGIT;
}

/* ---- binary.c ---- */

/* Bytes in hex or base 64, as databases export them. */
INTERNAL verdict binary_find(search *in, span piece);
/* Adds the readings of a UUID whose bytes were stored in another order. */
INTERNAL void binary_add_swapped(search *in, u192 bits);

/* ---- damage.c ---- */

INTERNAL verdict damage_find(search *in, span piece);
/* The start of the first float with a point and an exponent in `where`, or its end. */
INTERNAL size_t damage_next_float(const search *in, span where);
/* Whether a whole text is a number as a float or a spreadsheet prints it. */
INTERNAL bool damage_is_float(const char *text, size_t len);
/* Whether a whole number ends in more zeros than an id would. */
INTERNAL bool damage_is_rounded(const search *in, span number);
INTERNAL verdict damage_report_rounded(search *in, span where);
INTERNAL verdict damage_report_counter(search *in, span where);
/* Looks for more digits beyond an invisible character, on either side of a number. */
INTERNAL verdict damage_find_split(search *in, span where);

/* ---- find.c ---- */

INTERNAL bool search_run(search *in);
/* Completes `out`, whose readings are filled in. */
INTERNAL verdict search_take(search *in, span where, bool certain);
INTERNAL void search_keep_one(search *in, const sortid_scheme *scheme, u192 bits);

/* ---- given_scheme.c ---- */

INTERNAL verdict given_scheme_find(search *in, span piece);
/* Whether the first reading has a time that such an id would have, or by right none. */
INTERNAL bool given_scheme_is_likely(const search *in);

/* ---- links.c ---- */

INTERNAL verdict link_find(search *in, span piece);
INTERNAL bool link_is_early_tweet(const sortid_scheme *scheme, u192 bits);

#define EARLY_TWEET "tweets from before 2010-11-04 have plain counters, which hold no time"

/* ---- numbers.c ---- */

INTERNAL verdict number_find(search *in, span piece);

/* ---- shapes.c ---- */

INTERNAL verdict shape_find(search *in, span piece);
/* A ULID in capitals, at the end of a longer piece. Any scheme must be one of plain ULIDs. */
INTERNAL verdict shape_find_glued_ulid(search *in, span piece);
/* Whether mixed-case text reads like a name in camel case, more than like random letters. */
INTERNAL bool shape_is_wordy(const char *text, size_t len);

/* ---- surroundings.c ---- */

typedef enum label_kind { LABEL_OTHER, LABEL_ID, LABEL_TIME, LABEL_HASH, LABEL_AMOUNT } label_kind;

typedef enum company { COMPANY_PLAIN, COMPANY_DOUBTFUL, COMPANY_BASE64 } company;

/* The key, function name or word before an id. */
typedef struct label {
    label_kind kind;
    char name[40]; /* in lower case */
} label;

/* Gives the kind too. */
INTERNAL label_kind label_before(const search *in, size_t start, label *out);
/* The last letter of that label for 1, and so on back. A colour code hides them, and ends in m. */
INTERNAL char label_glance(const search *in, size_t start, size_t back);
INTERNAL bool label_ends_in(const label *key, const char *end);
/* The byte that two hex digits spell, or -1. */
INTERNAL int hex_pair(const search *in, size_t at);
/* How much of the word at `at` is the end of an escape: the n of \n, or the 2F of %2F. */
INTERNAL size_t escape_tail(const search *in, size_t at);
/* Where a prefix such as "order_" before `start` begins, or `start`. */
INTERNAL size_t prefix_before(const search *in, size_t start);
/* Whether it is what sortid_find_one was given, or its line has no other letter or digit. */
INTERNAL bool stands_alone(const search *in, span where);
/* Whether it is a stretch of some longer random text in base 64. */
INTERNAL company company_of(const search *in, span where);

/* ---- words.c ---- */

/* The start of the next word worth reading, or the end of the text. */
INTERNAL size_t word_next(const search *in, size_t at);
INTERNAL size_t word_piece_end(const search *in, size_t at);
/* run_end for digits, and quicker where they are many. */
INTERNAL size_t word_digits_end(const search *in, size_t at, size_t most);
INTERNAL size_t word_length_before(const search *in, size_t end, size_t most);
