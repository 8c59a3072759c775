/* The first 16 blocks of the ChaCha20 key stream (RFC 8439) under a zero nonce. The vector
 * versions work on one block in each lane. */
#include "crypto.h"

static void chacha_start(const uint8_t *key, uint32_t state[16]) {
    for (size_t i = 0; i < 4; i++) {
        state[i] = load_le32((const uint8_t *)"expand 32-byte k" + 4 * i);
        state[12 + i] = 0;
    }
    for (size_t i = 0; i < 8; i++)
        state[4 + i] = load_le32(key + 4 * i);
}

#define CHACHA_MIX(rotate, sum, addend, mixed, bits)                                               \
    ((sum) += (addend), (mixed) = rotate((mixed) ^ (sum), bits))

#define CHACHA_QUARTER(x, rotate, a, b, c, d)                                                      \
    (CHACHA_MIX(rotate, (x)[a], (x)[b], (x)[d], 16),                                               \
     CHACHA_MIX(rotate, (x)[c], (x)[d], (x)[b], 12),                                               \
     CHACHA_MIX(rotate, (x)[a], (x)[b], (x)[d], 8), CHACHA_MIX(rotate, (x)[c], (x)[d], (x)[b], 7))

#define CHACHA_ROUNDS(x, rotate)                                                                   \
    for (int round = 0; round < 10; round++) {                                                     \
        CHACHA_QUARTER(x, rotate, 0, 4, 8, 12);                                                    \
        CHACHA_QUARTER(x, rotate, 1, 5, 9, 13);                                                    \
        CHACHA_QUARTER(x, rotate, 2, 6, 10, 14);                                                   \
        CHACHA_QUARTER(x, rotate, 3, 7, 11, 15);                                                   \
        CHACHA_QUARTER(x, rotate, 0, 5, 10, 15);                                                   \
        CHACHA_QUARTER(x, rotate, 1, 6, 11, 12);                                                   \
        CHACHA_QUARTER(x, rotate, 2, 7, 8, 13);                                                    \
        CHACHA_QUARTER(x, rotate, 3, 4, 9, 14);                                                    \
    }

static void erase(void *secret, size_t size) {
    /* Through a volatile pointer, so that the compiler cannot drop the stores. */
    static void *(*const volatile set)(void *, int, size_t) = memset;
    set(secret, 0, size);
}

static void chacha_scalar(const uint8_t *key, uint8_t *out) {
    uint32_t state[16], x[16];
    chacha_start(key, state);
    for (; state[12] < CHACHA_BYTES / 64; state[12]++, out += 64) {
        memcpy(x, state, sizeof x);
        CHACHA_ROUNDS(x, rotate32)
        for (size_t i = 0; i < 16; i++)
            store_le32(out + 4 * i, x[i] + state[i]);
    }
    erase(state, sizeof state);
}

#ifdef HAS_128
/* Runs the rounds on the numbered blocks. Only the counter is added back here. */
#define CHACHA_LANES(type, x, state, blocks, rotate)                                               \
    for (size_t i = 0; i < 16; i++)                                                                \
        (x)[i] = (type){0} + (state)[i];                                                           \
    (x)[12] = (blocks);                                                                            \
    CHACHA_ROUNDS(x, rotate)                                                                       \
    (x)[12] += (blocks);

HOT u32x4 rotate_128(u32x4 x, unsigned bits) {
    return x << bits | x >> (32 - bits);
}

static void chacha_128(const uint8_t *key, uint8_t *out) {
    uint32_t state[16];
    chacha_start(key, state);
    for (u32x4 block = {0, 1, 2, 3}; block[0] < CHACHA_BYTES / 64; block += 4, out += 256) {
        u32x4 x[16];
        CHACHA_LANES(u32x4, x, state, block, rotate_128)
        for (size_t i = 0; i < 16; i += 4) {
            u32x4 a = x[i] + state[i], b = x[i + 1] + state[i + 1];
            u32x4 c = x[i + 2] + state[i + 2], d = x[i + 3] + state[i + 3];
            u32x4 ab_low = (u32x4)ZIP_LOW(32, 4, a, b), ab_high = (u32x4)ZIP_HIGH(32, 4, a, b);
            u32x4 cd_low = (u32x4)ZIP_LOW(32, 4, c, d), cd_high = (u32x4)ZIP_HIGH(32, 4, c, d);
            store_128(out + 4 * i, (u8x16)ZIP_LOW(64, 2, ab_low, cd_low));
            store_128(out + 4 * i + 64, (u8x16)ZIP_HIGH(64, 2, ab_low, cd_low));
            store_128(out + 4 * i + 128, (u8x16)ZIP_LOW(64, 2, ab_high, cd_high));
            store_128(out + 4 * i + 192, (u8x16)ZIP_HIGH(64, 2, ab_high, cd_high));
        }
    }
    erase(state, sizeof state);
}
#endif

#ifdef HAS_AVX2
typedef uint32_t u32x8 __attribute__((vector_size(32)));

/* Adds the state back and transposes, four words of each block at a time. */
#define CHACHA_STORE(type, prefix, x, state, out, store)                                           \
    for (size_t i = 0; i < 16; i += 4) {                                                           \
        type a = (type)((x)[i] + (state)[i]), b = (type)((x)[i + 1] + (state)[i + 1]);             \
        type c = (type)((x)[i + 2] + (state)[i + 2]), d = (type)((x)[i + 3] + (state)[i + 3]);     \
        type ab_low = prefix##_unpacklo_epi32(a, b), ab_high = prefix##_unpackhi_epi32(a, b);      \
        type cd_low = prefix##_unpacklo_epi32(c, d), cd_high = prefix##_unpackhi_epi32(c, d);      \
        store((out) + 4 * i, prefix##_unpacklo_epi64(ab_low, cd_low));                             \
        store((out) + 4 * i + 64, prefix##_unpackhi_epi64(ab_low, cd_low));                        \
        store((out) + 4 * i + 128, prefix##_unpacklo_epi64(ab_high, cd_high));                     \
        store((out) + 4 * i + 192, prefix##_unpackhi_epi64(ab_high, cd_high));                     \
    }

AVX2 HOT u32x8 rotate_avx2(u32x8 x, unsigned bits) {
    if (bits % 8 != 0)
        return x << bits | x >> (32 - bits);
    /* Whole bytes move in one shuffle. */
    const u32x8 lanes = {0, 0x04040404, 0x08080808, 0x0c0c0c0c,
                         0, 0x04040404, 0x08080808, 0x0c0c0c0c};
    return (u32x8)_mm256_shuffle_epi8((__m256i)x, (__m256i)(lanes + rotate32(0x03020100, bits)));
}

/* The halves of a register belong to blocks four apart. */
AVX2 HOT void store_halves(uint8_t *out, __m256i halves) {
    store_128(out, (u8x16)_mm256_castsi256_si128(halves));
    store_128(out + 256, (u8x16)_mm256_extracti128_si256(halves, 1));
}

AVX2 static void chacha_avx2(const uint8_t *key, uint8_t *out) {
    uint32_t state[16];
    chacha_start(key, state);
    u32x8 block = {0, 1, 2, 3, 4, 5, 6, 7};
    for (; block[0] < CHACHA_BYTES / 64; block += 8, out += 512) {
        u32x8 x[16];
        CHACHA_LANES(u32x8, x, state, block, rotate_avx2)
        CHACHA_STORE(__m256i, _mm256, x, state, out, store_halves)
    }
    erase(state, sizeof state);
}

typedef uint32_t u32x16 __attribute__((vector_size(64)));

AVX512 HOT u32x16 rotate_avx512(u32x16 x, unsigned bits) {
    return x << bits | x >> (32 - bits);
}

AVX512 HOT void store_quarters(uint8_t *out, __m512i quarters) {
    store_halves(out, _mm512_castsi512_si256(quarters));
    store_halves(out + 512, _mm512_extracti64x4_epi64(quarters, 1));
}

AVX512 static void chacha_avx512(const uint8_t *key, uint8_t *out) {
    const u32x16 block = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    uint32_t state[16];
    u32x16 x[16];
    chacha_start(key, state);
    CHACHA_LANES(u32x16, x, state, block, rotate_avx512)
    CHACHA_STORE(__m512i, _mm512, x, state, out, store_quarters)
    erase(state, sizeof state);
}
#endif

INTERNAL_DATA const chacha_function chacha20[LEVEL_COUNT] = {
    chacha_scalar, IF_128(chacha_128), IF_AVX2(chacha_avx2), IF_AVX2(chacha_avx512)};
