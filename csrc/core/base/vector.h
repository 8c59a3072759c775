/* Vector code comes in levels. The 128-bit level is written once, in the compiler's vector
 * types, and becomes SSE2 or NEON; the few operations that those lack are defined here. */
#pragma once

#include "base.h"

typedef enum vector_level {
    LEVEL_SCALAR,
    LEVEL_128,
    LEVEL_AVX2,
    LEVEL_AVX512,
    LEVEL_COUNT
} vector_level;

#if defined(SWAPS_BYTES) && defined(__SSE2__)
#define HAS_128 1
#include <immintrin.h>
/* GCC cannot align the Windows stack for 256-bit values. */
#if defined(__x86_64__) && !defined(_WIN32)
#define HAS_AVX2 1
#include <cpuid.h>
#endif
#elif defined(SWAPS_BYTES) && defined(__aarch64__)
#define HAS_128 1
#include <arm_neon.h>
#endif

#ifdef HAS_128
#define IF_128(function) function
typedef int8_t i8x16 __attribute__((vector_size(16)));
typedef uint8_t u8x16 __attribute__((vector_size(16)));
typedef uint16_t u16x8 __attribute__((vector_size(16)));
typedef uint32_t u32x4 __attribute__((vector_size(16)));
typedef uint64_t u64x2 __attribute__((vector_size(16)));

#ifdef __SSE2__
#define ZIP_LOW(bits, lanes, a, b) _mm_unpacklo_epi##bits((__m128i)(a), (__m128i)(b))
#define ZIP_HIGH(bits, lanes, a, b) _mm_unpackhi_epi##bits((__m128i)(a), (__m128i)(b))
/* The low byte of every 16-bit lane; the high bytes must be zero. */
#define NARROW(a, b) _mm_packus_epi16((__m128i)(a), (__m128i)(b))
#else
#define ZIP_LOW(bits, lanes, a, b)                                                                 \
    vzip1q_u##bits((uint##bits##x##lanes##_t)(a), (uint##bits##x##lanes##_t)(b))
#define ZIP_HIGH(bits, lanes, a, b)                                                                \
    vzip2q_u##bits((uint##bits##x##lanes##_t)(a), (uint##bits##x##lanes##_t)(b))
#define NARROW(a, b) vuzp1q_u8((uint8x16_t)(a), (uint8x16_t)(b))
#endif

HOT u8x16 load_128(const void *from) {
    u8x16 value;
    memcpy(&value, from, 16);
    return value;
}

HOT void store_128(void *to, u8x16 value) {
    memcpy(to, &value, 16);
}

/* All ones in each lane that is above `limit`, reading lanes as signed. */
HOT u8x16 lanes_above(u8x16 lanes, int8_t limit) {
    return (u8x16)((i8x16)lanes > limit);
}

HOT u8x16 lanes_within(u8x16 lanes, int8_t first, int8_t last) {
    return lanes_above(lanes, (int8_t)(first - 1)) & ~lanes_above(lanes, last);
}

HOT bool lanes_all(u8x16 lanes) {
    return (((u64x2)lanes)[0] & ((u64x2)lanes)[1]) == UINT64_MAX;
}
#else
#define IF_128(function) NULL
#endif

#ifdef HAS_AVX2
#define IF_AVX2(function) function
#define AVX2 __attribute__((target("avx2")))
#define AVX512 __attribute__((target("avx512f")))

static inline vector_level vector_processor_level(void) {
    unsigned a, b, c, d, saved;
    if (!__get_cpuid(1, &a, &b, &c, &d) || !(c & bit_OSXSAVE))
        return LEVEL_128;
    /* Which registers the system saves for each thread. */
    __asm__ volatile("xgetbv" : "=a"(saved), "=d"(d) : "c"(0));
    if ((saved & 0x06) != 0x06 || !__get_cpuid_count(7, 0, &a, &b, &c, &d) || !(b & bit_AVX2))
        return LEVEL_128;
    /* VBMI2 marks the processors that 512-bit work no longer slows down. */
    bool wide_is_free = (saved & 0xe0) == 0xe0 && (b & bit_AVX512F) && (c & bit_AVX512VBMI2);
    return wide_is_free ? LEVEL_AVX512 : LEVEL_AVX2;
}
#else
#define IF_AVX2(function) NULL
#endif

static inline vector_level vector_best_level(void) {
#if defined(HAS_AVX2)
    /* Asking the processor is slow under a hypervisor. */
    static _Atomic vector_level known;
    vector_level level = atomic_load_explicit(&known, memory_order_relaxed);
    if (RARELY(level == LEVEL_SCALAR)) {
        level = vector_processor_level();
        atomic_store_explicit(&known, level, memory_order_relaxed);
    }
    return level;
#elif defined(HAS_128)
    return LEVEL_128;
#else
    return LEVEL_SCALAR;
#endif
}
