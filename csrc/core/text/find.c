/* Walks through a text, and offers each piece to the ways of reading it. */
#include "search.h"
#include "../platform/platform.h"
#include "../format/layout.h"

verdict search_take(search *in, span where, bool certain) {
    sortid_found *out = in->out;
    /* A scheme's 64-bit id is taken only once its time has been found likely. */
    bool is_dated = in->scheme && in->scheme->info.byte_size == 8 && in->scheme->time.bits;
    if (wants_only_dated(in) && !is_dated &&
        !((certain || in->scheme) && match_is_dated(out->readings)))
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

bool search_run(search *in) {
    if (in->now == SORTID_NOW)
        in->now = clock_wall();
    size_t at = in->from;
    /* The rest of a piece is no id of its own, and a hyphen after it is no minus sign. */
    if (is_alphanumeric(byte_at(in, at - 1))) {
        at = word_piece_end(in, at);
        at += byte_at(in, at) == '-';
    }
    while ((at = word_next(in, at)) < in->len) {
        in->word = at + escape_tail(in, at);
        while (is_word_part(byte_at(in, at))) {
            size_t end = word_piece_end(in, at);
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
