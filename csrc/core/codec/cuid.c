/* The first cuid's text. */
#include "codec.h"

/* A cuid: `c`, then its time, counter, fingerprint and random part. Its bits are only internal. */
static const struct cuid_block {
    uint8_t shift, bits, width;
} cuid_blocks[4] = {{84, 47, 8}, {63, 21, 4}, {42, 21, 4}, {0, 42, 8}};

HOT size_t cuid_one(const wide *id, char *out, unsigned width) {
    (void)width;
    size_t len = 1;
    out[0] = 'c';
    for (const struct cuid_block *block = cuid_blocks; block < cuid_blocks + 4; block++)
        len += spell_base36(wide_extract(*id, block->shift, block->bits), out + len, block->width);
    return len;
}

ENCODER(cuid_encode, cuid_one)

static bool cuid_decode(const uint8_t *digits, const char *text, size_t len, unsigned width,
                        wide *out) {
    (void)width;
    if ((len != 25 && len != 26) || *text++ != 'c' || (len == 26 && *text == '0'))
        return false;
    *out = wide_of(0);
    for (const struct cuid_block *block = cuid_blocks; block < cuid_blocks + 4; block++) {
        size_t block_len = block == cuid_blocks ? len - 17 : block->width;
        wide value;
        if (!read_base36(digits, text, block_len, &value))
            return false;
        *out = wide_or(*out, wide_left(value, block->shift));
        text += block_len;
    }
    return true;
}

INTERNAL_DATA const codec cuid_codec = {.alphabet = BASE36,
                                        .shape = "c and 24 or 25 lower-case base 36 digits",
                                        .longest = 26,
                                        .encode = {cuid_encode},
                                        .decode = {cuid_decode}};

wide cuid_join(const uint64_t values[4]) {
    wide id = {0, 0, 0};
    for (size_t i = 0; i < 4; i++)
        id = wide_or(id, wide_left(wide_of(values[i]), cuid_blocks[i].shift));
    return id;
}
