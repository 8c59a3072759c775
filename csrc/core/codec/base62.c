/* Base 62, for the 160 bits of a KSUID, in groups of five digits. */
#include "codec.h"

#define BASE62 "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
#define KSUID_WIDTH 27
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

static bool base62_decode(const uint8_t *digits, const char *text, size_t len, unsigned width,
                          u192 *out) {
    if (len != width)
        return false;
    const uint8_t *at = (const uint8_t *)text;
    unsigned seen = digits[at[0]] | digits[at[1]];
    u192 id = u192_of(digits[at[0]] * 62U + digits[at[1]]);
    for (size_t start = 2; start < KSUID_WIDTH; start += 5) {
        uint32_t group = 0;
        for (size_t i = start; i < start + 5; i++) {
            seen |= digits[at[i]];
            group = group * 62 + digits[at[i]];
        }
        id = u192_scale(id, GROUP62, group);
    }
    *out = id;
    return seen != NOT_A_DIGIT;
}

INTERNAL_DATA const codec ksuid_codec = {.alphabet = BASE62,
                                         .notation = SORTID_NOTATION_NUMBER,
                                         .shape = "base 62 digits",
                                         .width = KSUID_WIDTH,
                                         .encode = {base62_encode},
                                         .decode = {base62_decode}};
