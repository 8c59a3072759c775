/* Base 62 for the 160 bits of a KSUID, and bases 57 to 62 for 128 bits, in groups of five digits.
 */
#include "codec.h"

#define BASE62 "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
#define BASE57 "23456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz"
#define BASE58_FLICKR "123456789abcdefghijkmnopqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ"
#define KSUID_WIDTH 27
#define SHORT_WIDTH 22
#define GROUP62 UINT64_C(916132832) /* 62^5 */

HOT void spell_group62(uint64_t group, char *out) {
    /* As a fraction of 57 bits, each multiplication by 62 brings up the next digit. */
    uint64_t fraction = group * ((UINT64_C(1) << 57) / (GROUP62 / 62) + 1);
    for (int i = 0; i < 5; i++, fraction = (fraction & low_ones(57)) * 62)
        out[i] = BASE62[fraction >> 57];
}

HOT size_t base62_one(const u192 *id, char *out, unsigned width) {
    /* 2^32, 2^64, 2^96 and 2^128 in base 62^5, lowest group first. They spare a long division. */
    static const uint32_t powers[4][5] = {
        {630435968, 4, 0, 0, 0},
        {91108768, 896657517, 21, 0, 0},
        {117170144, 286839007, 36295636, 103, 0},
        {107176928, 144698879, 80953756, 59632986, 483},
    };
    const uint64_t limbs[4] = {id->low >> 32, id->middle & UINT32_MAX, id->middle >> 32, id->top};
    uint64_t sum = id->low & UINT32_MAX;
    for (size_t group = 0; group < 5; group++, sum /= GROUP62) {
        for (size_t limb = 0; limb < 4; limb++)
            sum += limbs[limb] * powers[limb][group];
        spell_group62(sum % GROUP62, out + 22 - 5 * group);
    }
    out[0] = BASE62[sum / 62];
    out[1] = BASE62[sum % 62];
    return width;
}

ENCODER(base62_encode, base62_one)

/* Both widths are two digits and then whole groups. */
HOT bool read_groups(uint32_t base, const uint8_t *digits, const char *text, unsigned width,
                     u192 *out) {
    const uint32_t square = base * base,
                   worth[] = {square * square, square * base, square, base, 1};
    const uint8_t *at = (const uint8_t *)text;
    uint32_t seen = digits[at[0]] | digits[at[1]];
    /* Each group adds one limb of 32 bits, so the zeros above it are never multiplied. */
    uint64_t limbs[6] = {digits[at[0]] * base + digits[at[1]]};
    UNROLLED
    for (size_t used = 1; used <= width / 5; used++) {
        uint32_t group = 0;
        UNROLLED
        for (size_t i = 0; i < 5; i++) {
            uint32_t digit = digits[at[5 * used - 3 + i]];
            seen |= digit;
            group += digit * worth[i];
        }
        uint64_t carry = group;
        UNROLLED
        for (size_t i = 0; i < used; i++, carry >>= 32) {
            carry += limbs[i] * worth[0] * base;
            limbs[i] = carry & UINT32_MAX;
        }
        limbs[used] = carry;
    }
    *out = (u192){limbs[1] << 32 | limbs[0], limbs[3] << 32 | limbs[2], limbs[5] << 32 | limbs[4]};
    return seen != NOT_A_DIGIT;
}

static bool base62_decode(const uint8_t *digits, const char *text, size_t len, unsigned width,
                          u192 *out) {
    return len == width && read_groups(62, digits, text, KSUID_WIDTH, out);
}

HOT size_t spell_short(const u192 *id, uint32_t base, const char *alphabet, char *out) {
    const uint32_t group_base = base * base * base * base * base;
    uint64_t limbs[4] = {id->middle >> 32, id->middle & UINT32_MAX, id->low >> 32,
                         id->low & UINT32_MAX};
    for (size_t end = SHORT_WIDTH; end > 0;) {
        uint64_t group = 0;
        for (size_t i = 0; i < 4; i++) {
            group = group << 32 | limbs[i];
            limbs[i] = group / group_base;
            group %= group_base;
        }
        for (size_t i = 0; i < 5 && end > 0; i++, group /= base)
            out[--end] = alphabet[group % base];
    }
    return SHORT_WIDTH;
}

#define SHORT_CODEC(name, base, symbols, what, unsorted)                                           \
    HOT size_t name##_short_one(const u192 *id, char *out, unsigned width) {                       \
        (void)width;                                                                               \
        return spell_short(id, base, symbols, out);                                                \
    }                                                                                              \
    ENCODER(name##_short_encode, name##_short_one)                                                 \
    static bool name##_short_decode(const uint8_t *digits, const char *text, size_t len,           \
                                    unsigned width, u192 *out) {                                   \
        return len == width && read_groups(base, digits, text, SHORT_WIDTH, out);                  \
    }                                                                                              \
    INTERNAL_DATA const codec name##_codec = {.alphabet = (symbols),                               \
                                              .notation = SORTID_NOTATION_NUMBER,                  \
                                              .shape = (what),                                     \
                                              .is_unsorted = (unsorted),                           \
                                              .width = SHORT_WIDTH,                                \
                                              .encode = {name##_short_encode},                     \
                                              .decode = {name##_short_decode}}

SHORT_CODEC(base57, 57, BASE57, "letters and digits (no 0, 1, I, O or l)", false);
SHORT_CODEC(base58flickr, 58, BASE58_FLICKR, "letters and digits (no 0, I, O or l)", true);
SHORT_CODEC(base62, 62, BASE62, "base 62 digits", false);

INTERNAL_DATA const codec ksuid_codec = {.alphabet = BASE62,
                                         .notation = SORTID_NOTATION_NUMBER,
                                         .shape = "base 62 digits",
                                         .width = KSUID_WIDTH,
                                         .encode = {base62_encode},
                                         .decode = {base62_decode}};
