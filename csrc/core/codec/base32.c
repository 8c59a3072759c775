/* Base 32: Crockford's alphabet for ULID, TypeID and TSID, base32hex for xid, and TID's own. */
#include "codec.h"

#define CROCKFORD_UPPER "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
#define CROCKFORD_LOWER "0123456789abcdefghjkmnpqrstvwxyz"
#define BASE32_HEX "0123456789abcdefghijklmnopqrstuv"
#define BASE32_SORTABLE "234567abcdefghijklmnopqrstuvwxyz"

HOT size_t upper32_one(const u192 *id, char *out, unsigned width) {
    return codec_spell_bits(*id, CROCKFORD_UPPER, 5, out, width);
}

HOT size_t lower32_one(const u192 *id, char *out, unsigned width) {
    return codec_spell_bits(*id, CROCKFORD_LOWER, 5, out, width);
}

/* An xid's four spare bits are at the bottom. */
HOT size_t xid_one(const u192 *id, char *out, unsigned width) {
    return codec_spell_bits(u192_left(*id, 4), BASE32_HEX, 5, out, width);
}

HOT size_t tid_one(const u192 *id, char *out, unsigned width) {
    return codec_spell_bits(*id, BASE32_SORTABLE, 5, out, width);
}

ENCODER(tid_encode, tid_one)
ENCODER(upper32_encode, upper32_one)
ENCODER(lower32_encode, lower32_one)
ENCODER(xid_encode, xid_one)

static bool base32_decode(const uint8_t *digits, const char *text, size_t len, unsigned width,
                          u192 *out) {
    return len == width && codec_read_bits(digits, text, 5, width, out);
}

static bool xid_decode(const uint8_t *digits, const char *text, size_t len, unsigned width,
                       u192 *out) {
    if (!base32_decode(digits, text, len, width, out) || (out->low & 15))
        return false;
    *out = u192_right(*out, 4);
    return true;
}

/* The vector versions treat 26 digits as the first 16 and the last 16, each two groups of 40 bits:
 * these start at bits 90, 50, 40 and 0. */

#ifdef HAS_128
HOT u8x16 crockford_digits_128(u64x2 groups, char first_letter) {
    u32x4 twenties = (u32x4)((groups >> 20 & 0xfffff) | (groups & 0xfffff) << 32);
    u16x8 tens = (u16x8)(twenties >> 10 | (twenties & 0x3ff) << 16);
    u8x16 n = (u8x16)(tens >> 5 | (tens & 31) << 8);
    /* A true comparison is -1, so each subtraction steps over one of I, L, O and U. */
    return n + '0' + (lanes_above(n, 9) & (uint8_t)(first_letter - '9' - 1)) - lanes_above(n, 17) -
           lanes_above(n, 19) - lanes_above(n, 21) - lanes_above(n, 26);
}

HOT size_t crockford_128(const u192 *id, char *out, char first_letter) {
    uint64_t high = id->middle, low = id->low;
    store_128(out, crockford_digits_128((u64x2){high >> 26, high << 14 | low >> 50}, first_letter));
    store_128(out + 10, crockford_digits_128((u64x2){high << 24 | low >> 40, low}, first_letter));
    return ULID_WIDTH;
}

HOT size_t upper32_one_128(const u192 *id, char *out, unsigned width) {
    (void)width;
    return crockford_128(id, out, 'A');
}

HOT size_t lower32_one_128(const u192 *id, char *out, unsigned width) {
    (void)width;
    return crockford_128(id, out, 'a');
}

ENCODER(upper32_encode_128, upper32_one_128)
ENCODER(lower32_encode_128, lower32_one_128)

/* `fold` is 0x20 to read upper case too. Clears lanes of `valid` for strays. */
HOT u64x2 crockford_groups_128(u8x16 text, uint8_t fold, u8x16 *valid) {
    u8x16 c = text | fold;
    u8x16 letters =
        lanes_within(c, 'a', 'z') & ~(u8x16)((c == 'i') | (c == 'l') | (c == 'o') | (c == 'u'));
    *valid &= letters | lanes_within(text, '0', '9');
    u16x8 n = (u16x8)(c - '0' - (letters & ('a' - '9' - 1)) + lanes_above(c, 'i') +
                      lanes_above(c, 'l') + lanes_above(c, 'o') + lanes_above(c, 'u'));
    u32x4 tens = (u32x4)((n & 31) << 5 | n >> 8);
    u64x2 twenties = (u64x2)((tens & 0x3ff) << 10 | tens >> 16);
    return (twenties & 0xfffff) << 20 | twenties >> 32;
}

static bool crockford_decode_128(const uint8_t *digits, const char *text, size_t len,
                                 unsigned width, u192 *out) {
    if (len != width)
        return false;
    uint8_t fold = digits['A'] == NOT_A_DIGIT ? 0 : 0x20;
    u8x16 valid = ~(u8x16){0};
    u64x2 first = crockford_groups_128(load_128(text), fold, &valid);
    u64x2 last = crockford_groups_128(load_128(text + 10), fold, &valid);
    *out = (u192){last[0] << 40 | last[1], first[0] << 26 | first[1] >> 14, first[0] >> 38};
    return lanes_all(valid);
}
#endif

#ifdef HAS_AVX2
AVX2 HOT __m256i twice(const char *sixteen_bytes) {
    return _mm256_broadcastsi128_si256((__m128i)load_128(sixteen_bytes));
}

AVX2 HOT size_t crockford_avx2(const u192 *id, char *out, const char *alphabet) {
    /* Each 16-bit lane gathers the two bytes that hold a pair of digits, and a multiplication
     * moves the pair to its top. The halves are digits 0 to 15 and 10 to 25. */
    const __m256i gather = _mm256_setr_epi8(15, -1, 13, 14, 12, 13, 11, 12, 10, 11, 8, 9, 7, 8, 6,
                                            7, 8, 9, 7, 8, 6, 7, 5, 6, 3, 4, 2, 3, 1, 2, 0, 1);
    const __m256i raise = _mm256_setr_epi16(64, 1, 4, 16, 64, 1, 4, 16, 1, 4, 16, 64, 1, 4, 16, 64);
    __m256i both = _mm256_blend_epi32(_mm256_set1_epi64x((int64_t)id->low),
                                      _mm256_set1_epi64x((int64_t)id->middle), 0xcc);
    __m256i pairs = _mm256_mullo_epi16(_mm256_shuffle_epi8(both, gather), raise);
    __m256i n =
        _mm256_or_si256(_mm256_srli_epi16(pairs, 11),
                        _mm256_and_si256(_mm256_slli_epi16(pairs, 2), _mm256_set1_epi16(0x1f00)));
    __m256i text =
        _mm256_blendv_epi8(_mm256_shuffle_epi8(twice(alphabet), n),
                           _mm256_shuffle_epi8(twice(alphabet + 16), n), _mm256_slli_epi16(n, 3));
    store_128(out, (u8x16)_mm256_castsi256_si128(text));
    store_128(out + 10, (u8x16)_mm256_extracti128_si256(text, 1));
    return ULID_WIDTH;
}

AVX2 size_t upper32_one_avx2(const u192 *id, char *out, unsigned width) {
    (void)width;
    return crockford_avx2(id, out, CROCKFORD_UPPER);
}

AVX2 HOT size_t lower32_one_avx2(const u192 *id, char *out, unsigned width) {
    (void)width;
    return crockford_avx2(id, out, CROCKFORD_LOWER);
}

AVX2 ENCODER(upper32_encode_avx2, upper32_one_avx2)
AVX2 ENCODER(lower32_encode_avx2, lower32_one_avx2)
#endif

INTERNAL_DATA const codec ulid_codec = {
    .alphabet = CROCKFORD_UPPER,
    .notation = SORTID_NOTATION_NUMBER,
    .shape = "Crockford base 32 digits (no I, L, O or U)",
    .any_case = true,
    .width = ULID_WIDTH,
    .encode = {upper32_encode, IF_128(upper32_encode_128), IF_AVX2(upper32_encode_avx2)},
    .decode = {base32_decode, IF_128(crockford_decode_128)}};

INTERNAL_DATA const codec typeid_codec = {
    .alphabet = CROCKFORD_LOWER,
    .shape = "lower-case Crockford base 32 digits (no i, l, o or u) after the prefix",
    .width = ULID_WIDTH,
    .encode = {lower32_encode, IF_128(lower32_encode_128), IF_AVX2(lower32_encode_avx2)},
    .decode = {base32_decode, IF_128(crockford_decode_128)}};

INTERNAL_DATA const codec tsid_codec = {.alphabet = CROCKFORD_UPPER,
                                        .notation = SORTID_NOTATION_NUMBER,
                                        .shape = "Crockford base 32 digits (no U)",
                                        .any_case = true,
                                        .reads_lookalikes = true,
                                        .width = 13,
                                        .encode = {upper32_encode},
                                        .decode = {base32_decode}};

INTERNAL_DATA const codec xid_codec = {.alphabet = BASE32_HEX,
                                       .notation = SORTID_NOTATION_NUMBER,
                                       .padding_bits = 4,
                                       .shape = "digits from 0-9 and a-v, the last 0 or g",
                                       .width = 20,
                                       .encode = {xid_encode},
                                       .decode = {xid_decode}};

INTERNAL_DATA const codec tid_codec = {.alphabet = BASE32_SORTABLE,
                                       .notation = SORTID_NOTATION_NUMBER,
                                       .shape = "digits from 2-7 and a-z",
                                       .width = 13,
                                       .encode = {tid_encode},
                                       .decode = {base32_decode}};
