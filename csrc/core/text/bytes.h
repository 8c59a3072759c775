/* The kinds of bytes that a search tells apart, one at a time or sixteen at once. */
#pragma once

#include "../base/base.h"
#include "../base/vector.h"

enum byte_role {
    BYTE_PARTS_LABEL = 1,  /* between a key and its value */
    BYTE_LEADS_LINKED = 2, /* before an id in a link or a mention, or the start of an escape */
    BYTE_LEADS_ESCAPE = 4, /* before the letters and digits that end an escape */
    BYTE_JOINS_BASE64 = 8  /* a digit of base 64 that is not a letter or a decimal digit */
};

HOT bool byte_is(char c, enum byte_role role) {
    // clang-format off
    static const uint8_t roles[256] = {
        [' '] = 1, ['\t'] = 1, ['='] = 1, ['"'] = 1, ['\''] = 1, ['('] = 1, ['{'] = 1,
        ['>'] = 1, ['@'] = 2, ['&'] = 2, ['!'] = 2,
        [':'] = 3, ['['] = 5, ['%'] = 6, [';'] = 6, ['\\'] = 7, ['#'] = 7,
        ['+'] = 8, ['_'] = 9, ['-'] = 9, ['/'] = 10,
    };
    // clang-format on
    return (roles[(uint8_t)c] & role) != 0;
}

#if defined(HAS_128) && defined(__SSE2__)
#define HAS_BYTE_MASKS 1

/* A bit for each lane. */
HOT unsigned mask_of(u8x16 lanes) {
    return (unsigned)_mm_movemask_epi8((__m128i)lanes);
}

/* lanes_within, with one comparison. */
HOT u8x16 lanes_between(u8x16 lanes, uint8_t first, uint8_t last) {
    return lanes_above(lanes + (uint8_t)(127 - last), (int8_t)(126 - (last - first)));
}

HOT uint64_t word_parts_128(const char *text) {
    u8x16 c = load_128(text);
    return mask_of(lanes_between(c | 0x20, 'a', 'z') | lanes_between(c, '0', '9') |
                   (u8x16)((c == '-') | (c == '_')));
}

/* A bit for each byte in that range, of a text of 16 to 32 bytes. */
HOT uint32_t mask_between(const char *text, size_t len, uint8_t first, uint8_t last) {
    return mask_of(lanes_between(load_128(text), first, last)) |
           mask_of(lanes_between(load_128(text + len - 16), first, last)) << (len - 16);
}

/* The builtin is a call, unless the build names a newer processor. */
HOT size_t mask_count(uint32_t mask) {
    mask -= mask >> 1 & 0x55555555;
    mask = (mask & 0x33333333) + (mask >> 2 & 0x33333333);
    return ((mask + (mask >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24;
}
#endif

#ifdef HAS_AVX2
/* Each half of a byte looks up which of five sets allow it, and the halves must agree on one. The
 * bits are for the hyphen, the digits, A to O, P to Z and the underscore; letters in either case.
 */
AVX2 HOT uint32_t word_parts_256(const char *text) {
    const __m128i highs = _mm_setr_epi8(0, 0, 1, 2, 4, 24, 4, 8, 0, 0, 0, 0, 0, 0, 0, 0);
    const __m128i lows = _mm_setr_epi8(10, 14, 14, 14, 14, 14, 14, 14, 14, 14, 12, 4, 4, 5, 4, 20);
    __m256i c = _mm256_loadu_si256((const void *)text);
    __m256i high = _mm256_and_si256(_mm256_srli_epi16(c, 4), _mm256_set1_epi8(15));
    __m256i sets = _mm256_and_si256(_mm256_shuffle_epi8(_mm256_broadcastsi128_si256(highs), high),
                                    _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(lows), c));
    return (uint32_t)_mm256_movemask_epi8(_mm256_cmpgt_epi8(sets, _mm256_setzero_si256()));
}
#endif
