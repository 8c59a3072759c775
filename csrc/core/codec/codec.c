/* What all codecs share. */
#include "codec.h"

encoder codec_encoder(const codec *which, vector_level level) {
    while (!which->encode[level])
        level--;
    return which->encode[level];
}

decoder codec_decoder(const codec *which, vector_level level) {
    while (!which->decode[level])
        level--;
    return which->decode[level];
}

void codec_digits(const codec *which, uint8_t digits[256]) {
    memset(digits, NOT_A_DIGIT, 256);
    for (uint8_t value = 0; which->alphabet[value]; value++) {
        uint8_t c = (uint8_t)which->alphabet[value];
        digits[c] = value;
        if (which->any_case && is_lower(c | 0x20))
            digits[c ^ 0x20] = value;
    }
    if (which->reads_lookalikes) {
        digits['I'] = digits['i'] = digits['L'] = digits['l'] = 1;
        digits['O'] = digits['o'] = 0;
    }
}

bool codec_read(const codec *which, const char *text, size_t len, unsigned width, u192 *out) {
    uint8_t digits[256];
    codec_digits(which, digits);
    return which->decode[LEVEL_SCALAR](digits, text, len, width, out);
}

size_t codec_write(const codec *which, u192 bits, unsigned width, char *out) {
    return which->encode[LEVEL_SCALAR](&bits, 1, out, 0, width);
}
