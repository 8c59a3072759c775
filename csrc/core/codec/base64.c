/* Firebase's base 64, whose alphabet is in ASCII order. */
#include "codec.h"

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
