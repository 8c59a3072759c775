/* Base 64: Firebase's, whose alphabet is in ASCII order, and that of RFC 4648 for URLs. */
#include "codec.h"

#define URL64 "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"
#define SHORTCODE_LONGEST 11

HOT size_t push64_one(const u192 *id, char *out, unsigned width) {
    return codec_spell_bits(*id, PUSH64, 6, out, width);
}

ENCODER(push64_encode, push64_one)

static bool push64_decode(const uint8_t *digits, const char *text, size_t len, unsigned width,
                          u192 *out) {
    return len == width && codec_read_bits(digits, text, 6, width, out);
}

INTERNAL_DATA const codec pushid_codec = {.alphabet = PUSH64,
                                          .notation = SORTID_NOTATION_NUMBER,
                                          .shape = "letters, digits, - or _",
                                          .width = 20,
                                          .encode = {push64_encode},
                                          .decode = {push64_decode}};

HOT size_t url64_one(const u192 *id, char *out, unsigned width) {
    return codec_spell_bits(u192_left(*id, 4), URL64, 6, out, width);
}

HOT size_t shortcode_one(const u192 *id, char *out, unsigned width) {
    (void)width;
    return codec_spell_bits(*id, URL64, 6, out, floor_log2(id->low | 1) / 6 + 1);
}

ENCODER(url64_encode, url64_one)
ENCODER(shortcode_encode, shortcode_one)

static bool url64_decode(const uint8_t *digits, const char *text, size_t len, unsigned width,
                         u192 *out) {
    if (!push64_decode(digits, text, len, width, out) || (out->low & 15))
        return false;
    *out = u192_right(*out, 4);
    return true;
}

static bool shortcode_decode(const uint8_t *digits, const char *text, size_t len, unsigned width,
                             u192 *out) {
    (void)width;
    return len > 0 && len <= SHORTCODE_LONGEST && (len == 1 || text[0] != 'A') &&
           push64_decode(digits, text, len, (unsigned)len, out);
}

INTERNAL_DATA const codec base64url_codec = {.alphabet = URL64,
                                             .notation = SORTID_NOTATION_NUMBER,
                                             .padding_bits = 4,
                                             .shape =
                                                 "letters, digits, - or _, the last A, Q, g or w",
                                             .is_unsorted = true,
                                             .width = 22,
                                             .encode = {url64_encode},
                                             .decode = {url64_decode}};

INTERNAL_DATA const codec shortcode_codec = {.alphabet = URL64,
                                             .notation = SORTID_NOTATION_NUMBER,
                                             .shape =
                                                 "letters, digits, - or _, without a leading A",
                                             .is_unsorted = true,
                                             .longest = SHORTCODE_LONGEST,
                                             .encode = {shortcode_encode},
                                             .decode = {shortcode_decode}};
