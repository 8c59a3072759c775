/* Linkage, compiler hints and byte order. Every file of the core includes this one first. */
#pragma once

#if !defined(_GNU_SOURCE) && !defined(_WIN32)
#define _GNU_SOURCE 1
#endif
#ifndef _FILE_OFFSET_BITS
#define _FILE_OFFSET_BITS 64
#endif
#if defined(SORTID_BUILD_SHARED) && defined(_WIN32)
#define SORTID_API __declspec(dllexport)
#elif defined(SORTID_BUILD_SHARED)
#define SORTID_API __attribute__((visibility("default")))
#endif

#include "sortid.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* HOT functions lie on the path of an id and are inlined. COLD ones lie off it, and are not. */
#if defined(__GNUC__) || defined(__clang__)
#define RARELY(condition) __builtin_expect(!!(condition), 0)
#define COLD static __attribute__((cold, noinline))
#define NOT_INLINED static __attribute__((noinline))
/* Under a sanitizer, forced inlining would only slow the build. */
#if defined(__OPTIMIZE_SIZE__) || defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define HOT static inline
#define UNROLLED
#else
#define HOT static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 5")
#endif
#ifdef __MINGW32__
#define PRINTS(text, first) __attribute__((format(__MINGW_PRINTF_FORMAT, text, first)))
#else
#define PRINTS(text, first) __attribute__((format(printf, text, first)))
#endif
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
#define SWAPS_BYTES 1
#endif
#else
#define RARELY(condition) (condition)
#define COLD static
#define NOT_INLINED static
#define HOT static inline
#define UNROLLED
#define PRINTS(text, first)
#endif

/* Guards shortcuts that change no result, which a browser should not have to download. */
#ifdef __OPTIMIZE_SIZE__
#define TAKES_SHORTCUTS false
#else
#define TAKES_SHORTCUTS true
#endif

/* A private header declares with these what other files of the core use. Under sortid.c, which
 * makes one unit of them all, that is static. INTERNAL_DATA goes before a constant's definition. */
#ifdef SORTID_AMALGAMATION
#define INTERNAL static
#define INTERNAL_HOT HOT
#define INTERNAL_COLD COLD
#define INTERNAL_DATA static
#else
#define INTERNAL extern
#define INTERNAL_HOT extern
#define INTERNAL_COLD extern
#define INTERNAL_DATA
#endif

#define LENGTH_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Returns the status of a failed call to the caller. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        sortid_status tried = (call);                                                              \
        if (RARELY(tried != SORTID_OK))                                                            \
            return tried;                                                                          \
    } while (0)

HOT uint64_t low_ones(unsigned bits) {
    return bits >= 64 ? UINT64_MAX : (UINT64_C(1) << bits) - 1;
}

HOT uint64_t least(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

HOT uint64_t greatest(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

HOT int64_t floor_divide(int64_t value, int64_t divisor) {
    return value / divisor - (value % divisor < 0);
}

/* `value` is not 0. */
HOT unsigned floor_log2(uint64_t value) {
#if defined(__GNUC__) || defined(__clang__)
    return 63 - (unsigned)__builtin_clzll(value);
#else
    unsigned log = 0;
    while (value >>= 1)
        log++;
    return log;
#endif
}

HOT uint32_t rotate32(uint32_t value, unsigned bits) {
    return value << bits | value >> (32 - bits);
}

HOT uint64_t rotate64(uint64_t value, unsigned bits) {
    return value << bits | value >> (-bits & 63);
}

HOT uint32_t load_le32(const uint8_t *p) {
    return p[0] | (uint32_t)p[1] << 8 | (uint32_t)p[2] << 16 | (uint32_t)p[3] << 24;
}

HOT uint32_t load_be32(const uint8_t *p) {
    return p[3] | (uint32_t)p[2] << 8 | (uint32_t)p[1] << 16 | (uint32_t)p[0] << 24;
}

HOT void store_le32(uint8_t *p, uint32_t value) {
    for (int i = 0; i < 4; i++)
        p[i] = (uint8_t)(value >> 8 * i);
}

HOT void store_be32(uint8_t *p, uint32_t value) {
    for (int i = 0; i < 4; i++)
        p[i] = (uint8_t)(value >> (24 - 8 * i));
}

#ifdef SWAPS_BYTES
HOT uint64_t load_le64(const uint8_t *p) {
    uint64_t value;
    memcpy(&value, p, 8);
    return value;
}

HOT uint64_t load_be64(const uint8_t *p) {
    return __builtin_bswap64(load_le64(p));
}

HOT void store_be64(uint8_t *p, uint64_t value) {
    value = __builtin_bswap64(value);
    memcpy(p, &value, 8);
}
#else
HOT uint64_t load_le64(const uint8_t *p) {
    return load_le32(p) | (uint64_t)load_le32(p + 4) << 32;
}

HOT uint64_t load_be64(const uint8_t *p) {
    return (uint64_t)load_be32(p) << 32 | load_be32(p + 4);
}

HOT void store_be64(uint8_t *p, uint64_t value) {
    store_be32(p, (uint32_t)(value >> 32));
    store_be32(p + 4, (uint32_t)value);
}
#endif

/* Unlike <ctype.h>, these ignore the locale. */
HOT bool is_digit(int c) {
    return c >= '0' && c <= '9';
}

HOT bool is_lower(int c) {
    return c >= 'a' && c <= 'z';
}

HOT bool is_upper(int c) {
    return c >= 'A' && c <= 'Z';
}

HOT bool same_text(const char *a, const char *b) {
    return strcmp(a, b) == 0;
}
