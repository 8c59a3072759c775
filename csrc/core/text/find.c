/* Walks through a text, and offers each piece to the ways of reading it. */
#include "search.h"
#include "../platform/platform.h"
#include "../format/layout.h"

/* The shortest id with a time: an Instagram shortcode. Outside a link, it is an xid. */
#define SHORTEST_DATED 10
#define SHORTEST_UNLINKED 20
#define STRETCH 512

verdict search_take(search *in, span where, bool certain) {
    sortid_found *out = in->out;
    if (wants_only_dated(in) && !((certain || in->scheme) && match_is_dated(out->readings)))
        return NOT_AN_ID;
    out->start = where.start;
    out->end = where.end;
    out->prefix_start = wants_only_dated(in) ? where.start : prefix_before(in, where.start);
    out->certain = certain;
    return FOUND;
}

void search_keep_one(search *in, const sortid_scheme *scheme, u192 bits) {
    sortid_match *match = in->out->readings;
    match->scheme = scheme;
    match->plausible = match->distinctive = true;
    id_store(scheme, bits, &match->id);
    in->out->count = 1;
}

/* The piece is empty where a word starts with a hyphen or an underscore, or has two in a row. */
static verdict find_at(search *in, span piece) {
    memset((void *)in->out->remarks, 0, sizeof in->out->remarks);
    DECIDE(link_find(in, piece));
    DECIDE(binary_find(in, piece));
    DECIDE(in->scheme ? given_scheme_find(in, piece) : shape_find(in, piece));
    return number_find(in, piece);
}

/* A backslash or a percent sign may only look like an escape, so the piece is tried both ways. */
static bool find_in_piece(search *in, span piece) {
    span unescaped = {(size_t)greatest(piece.start, in->word), piece.end};
    verdict first = find_at(in, unescaped);
    if (first == UNDECIDED && unescaped.start > piece.start)
        first = find_at(in, piece);
    if (first == UNDECIDED && (in->flags & SORTID_FIND_DAMAGED))
        first = damage_find(in, unescaped);
    return first == FOUND;
}

#if defined(HAS_128) && defined(__SSE2__)
HOT uint32_t word_parts_128(const char *text) {
    u8x16 c = load_128(text);
    return (uint32_t)_mm_movemask_epi8((__m128i)(lanes_within(c | 0x20, 'a', 'z') |
                                                 lanes_within(c, '0', '9') |
                                                 (u8x16)((c == '-') | (c == '_'))));
}
#endif

/* The start of the next word of at least SHORTEST_DATED bytes, or the end of the text. */
static size_t next_long_word(const search *in, size_t at) {
#if defined(HAS_128) && defined(__SSE2__)
    /* A bit for each of the last 32 bytes. */
    for (size_t block = at, parts = 0; in->len - block >= 16; block += 16) {
        parts = parts >> 16 | (size_t)word_parts_128(in->text + block) << 16;
        size_t twos = parts & parts >> 1, fours = twos & twos >> 2;
        size_t tens = fours & fours >> 4 & twos >> 8;
        if (tens)
            return block + (size_t)__builtin_ctz((unsigned)tens) - 16;
        at = block + 16 - (SHORTEST_DATED - 1);
    }
#endif
    /* Such a word must cover at + SHORTEST_DATED - 1, so most bytes are never looked at. */
    while (in->len - at >= SHORTEST_DATED) {
        size_t start = at + SHORTEST_DATED;
        while (start > at && is_word_part(in->text[start - 1]))
            start--;
        if (start == at)
            return at;
        at = start;
    }
    return in->len;
}

/* It looks a stretch at a time, or each float would cost a search to the end. */
static size_t next_long_word_or_float(const search *in, size_t at) {
    for (;;) {
        search stretch = {.text = in->text, .len = at + (size_t)least(in->len - at, STRETCH)};
        at = damage_next_float(in, (span){at, next_long_word(&stretch, at)});
        if (at < stretch.len || at == in->len)
            return at;
        while (is_word_part(in->text[at - 1]))
            at--;
    }
}

static size_t next_word(const search *in, size_t at) {
    /* A layout of few bits gives shorter numbers. */
    if (!wants_only_dated(in) ||
        (in->scheme && in->scheme->info.byte_size && in->scheme->info.bits < 60)) {
        while (at < in->len && !is_word_part(in->text[at]))
            at++;
        return at;
    }
    if (in->scheme && in->flags & SORTID_FIND_DAMAGED)
        return next_long_word_or_float(in, at);
    for (;;) {
        at = next_long_word(in, at);
        if (at == in->len || in->scheme || is_one_of(byte_at(in, at - 1), "/%\\@#:;&!"))
            return at;
        size_t end =
            run_end(in, at + SHORTEST_DATED, SHORTEST_UNLINKED - SHORTEST_DATED, is_word_part);
        if (end - at == SHORTEST_UNLINKED)
            return at;
        at = end;
    }
}

static size_t piece_end(const search *in, size_t at) {
#if defined(HAS_128) && defined(__SSE2__)
    for (; in->len - at >= 16; at += 16) {
        u8x16 c = load_128(in->text + at);
        unsigned others =
            0xffff ^ (unsigned)_mm_movemask_epi8(
                         (__m128i)(lanes_within(c | 0x20, 'a', 'z') | lanes_within(c, '0', '9')));
        if (others)
            return at + (size_t)__builtin_ctz(others);
    }
#endif
    return run_end(in, at, SIZE_MAX, is_alphanumeric);
}

bool search_run(search *in) {
    if (in->now == SORTID_NOW)
        in->now = clock_wall();
    size_t at = in->from;
    /* The rest of a piece is no id of its own. */
    if (is_alphanumeric(byte_at(in, at - 1)))
        at = piece_end(in, at);
    while ((at = next_word(in, at)) < in->len) {
        in->word = at + escape_tail(in, at);
        while (is_word_part(byte_at(in, at))) {
            size_t end = piece_end(in, at);
            if (find_in_piece(in, (span){at, end}))
                return true;
            at = end + is_word_part(byte_at(in, end));
        }
    }
    return false;
}

int sortid_find(const sortid_scheme *scheme, const char *text, size_t len, size_t from,
                sortid_time now, unsigned flags, sortid_found *out) {
    search in = {.scheme = scheme,
                 .text = text,
                 .len = len,
                 .from = from,
                 .now = now,
                 .flags = flags,
                 .out = out};
    return from < len && search_run(&in);
}
