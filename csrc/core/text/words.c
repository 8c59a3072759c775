/* Steps from word to word. A search for dated ids skips those that are too short to hold one. */
#include "search.h"

/* The shortest id with a time: an Instagram shortcode. Outside a link, it is an xid. */
#define SHORTEST_DATED 10
#define SHORTEST_UNLINKED 20
#define HEX_OF_64_BITS 16
#define STRETCH 512

/* For a word of at least SHORTEST_DATED bytes. */
HOT bool may_hold_a_time(const search *in, size_t start, size_t len) {
    const sortid_scheme *scheme = in->scheme;
    if (len >= SHORTEST_UNLINKED || byte_is(byte_at(in, start - 1), BYTE_LEADS_LINKED))
        return true;
    if (!scheme)
        return false;
    if (!reads_decimal(scheme))
        return len >= least(scheme->info.text_width - scheme->info.prefix_width, HEX_OF_64_BITS);
    /* Ten digits in so short a word cover its tenth byte, and either the next or all before it. */
    const char *word = in->text + start;
    if (len >= HEX_OF_64_BITS && is_hex(word[9]) && is_hex(word[10]))
        return true;
    return is_digit(word[9]) && (is_digit(word[4]) || (len > 10 && is_digit(word[10])));
}

#ifdef HAS_BYTE_MASKS
HOT unsigned alphanumerics_128(u8x16 c) {
    return mask_of(lanes_between(c | 0x20, 'a', 'z') | lanes_between(c, '0', '9'));
}

/* A bit for each of 16 bytes from `at`, in a text of at least so many. */
HOT uint64_t word_parts_at(const char *text, size_t len, size_t at) {
    if (at + 16 <= len)
        return word_parts_128(text + at);
    return at < len ? word_parts_128(text + len - 16) >> (at + 16 - len) : 0;
}

HOT uint64_t parts_of_32_bytes(const char *text, size_t len, size_t at) {
    return word_parts_at(text, len, at) | word_parts_at(text, len, at + 16) << 16;
}

HOT size_t next_long_word_by(const search *in, size_t at, size_t stop,
                             uint64_t (*parts_at)(const char *, size_t, size_t)) {
    const char *text = in->text;
    const size_t len = in->len;
    /* Bit 0 is for the byte before `at`. */
    uint64_t parts = parts_at(text, len, at) << 1;
    for (; at < stop; at += 32) {
        uint64_t next = parts_at(text, len, at + 32);
        uint64_t ahead = parts >> 1 | next << 32;
        uint64_t twos = ahead & ahead >> 1, fours = twos & twos >> 2;
        uint32_t starts = (uint32_t)(fours & fours >> 4 & twos >> 8 & ~parts);
        for (; starts; starts &= starts - 1) {
            unsigned i = (unsigned)__builtin_ctz(starts);
            if (may_hold_a_time(in, at + i, (size_t)__builtin_ctzll(~(ahead >> i) | 1ULL << 32)))
                return at + i;
        }
        parts = parts >> 32 | next << 1;
    }
    return stop;
}

NOT_INLINED size_t next_long_word_128(const search *in, size_t at, size_t stop) {
    return next_long_word_by(in, at, stop, parts_of_32_bytes);
}
#endif

#ifdef HAS_AVX2
/* In a text of at least 32 bytes. */
AVX2 HOT uint64_t parts_of_32_bytes_avx2(const char *text, size_t len, size_t at) {
    size_t from = (size_t)least(at, len - 32);
    return at < len ? word_parts_256(text + from) >> (at - from) : 0;
}

AVX2 static size_t next_long_word_avx2(const search *in, size_t at, size_t stop) {
    return next_long_word_by(in, at, stop, parts_of_32_bytes_avx2);
}
#endif

/* The start of the next word that may hold a time, or `stop` if none starts before that. */
static size_t next_long_word(const search *in, size_t at, size_t stop) {
#ifdef HAS_AVX2
    if (in->len >= 32 && vector_best_level() >= LEVEL_AVX2)
        return next_long_word_avx2(in, at, stop);
#endif
#ifdef HAS_BYTE_MASKS
    if (in->len >= 16)
        return next_long_word_128(in, at, stop);
#endif
    /* Such a word must cover at + SHORTEST_DATED - 1, so most bytes are never looked at. */
    while (at < stop && in->len - at >= SHORTEST_DATED) {
        size_t start = at + SHORTEST_DATED;
        while (start > at && is_word_part(in->text[start - 1]))
            start--;
        if (start == at) {
            start = run_end(in, at, SHORTEST_UNLINKED, is_word_part);
            if (may_hold_a_time(in, at, start - at))
                return at;
        }
        at = start;
    }
    return stop;
}

/* It looks a stretch at a time, or each float would cost a search to the end. */
static size_t next_long_word_or_float(const search *in, size_t at) {
    for (;;) {
        size_t stop = at + (size_t)least(in->len - at, STRETCH);
        at = damage_next_float(in, (span){at, next_long_word(in, at, stop)});
        if (at != stop || at == in->len)
            return at;
        while (is_word_part(in->text[at - 1]))
            at--;
    }
}

size_t word_next(const search *in, size_t at) {
    /* A layout of few bits gives shorter numbers. */
    if (!wants_only_dated(in) ||
        (in->scheme && in->scheme->info.byte_size && in->scheme->info.bits < 60)) {
        while (at < in->len && !is_word_part(in->text[at]))
            at++;
        return at;
    }
    return in->scheme && in->flags & SORTID_FIND_DAMAGED ? next_long_word_or_float(in, at)
                                                         : next_long_word(in, at, in->len);
}

size_t word_piece_end(const search *in, size_t at) {
#ifdef HAS_BYTE_MASKS
    for (; in->len - at >= 16; at += 16) {
        unsigned others = 0xffff ^ alphanumerics_128(load_128(in->text + at));
        if (others)
            return at + (size_t)__builtin_ctz(others);
    }
#endif
    return run_end(in, at, SIZE_MAX, is_alphanumeric);
}

size_t word_digits_end(const search *in, size_t at, size_t most) {
#ifdef HAS_BYTE_MASKS
    if (most >= 16 && at < in->len && in->len - at >= 16) {
        unsigned others = 0xffff ^ mask_of(lanes_between(load_128(in->text + at), '0', '9'));
        if (others)
            return at + (size_t)__builtin_ctz(others);
        at += 16, most -= 16;
    }
#endif
    return run_end(in, at, most, is_digit);
}

size_t word_length_before(const search *in, size_t end, size_t most) {
    size_t len = 0;
#ifdef HAS_BYTE_MASKS
    uint64_t others = end >= 16 && most >= 16 ? 0xffff ^ word_parts_128(in->text + end - 16) : 0;
    if (others)
        return 15 - floor_log2(others);
#endif
    while (len < most && is_word_part(byte_at(in, end - len - 1)))
        len++;
    return len;
}
