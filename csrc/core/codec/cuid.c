/* The first cuid's text. */
#include "codec.h"

/* A cuid: `c`, then its time, counter, fingerprint and random part. Its bits are only internal. */
static const struct cuid_block {
    uint8_t shift, bits, width;
} cuid_blocks[4] = {{84, 47, 8}, {63, 21, 4}, {42, 21, 4}, {0, 42, 8}};

HOT size_t cuid_one(const u192 *id, char *out, unsigned width) {
    (void)width;
    size_t len = 1;
    out[0] = 'c';
    for (const struct cuid_block *block = cuid_blocks; block < cuid_blocks + 4; block++)
        len += radix_spell_base36(u192_extract(*id, block->shift, block->bits), out + len,
                                  block->width);
    return len;
}

ENCODER(cuid_encode, cuid_one)

static bool cuid_decode(const uint8_t *digits, const char *text, size_t len, unsigned width,
                        u192 *out) {
    (void)width;
    if ((len != 25 && len != 26) || *text++ != 'c' || (len == 26 && *text == '0'))
        return false;
    *out = u192_of(0);
    for (const struct cuid_block *block = cuid_blocks; block < cuid_blocks + 4; block++) {
        size_t block_len = block == cuid_blocks ? len - 17 : block->width;
        u192 value;
        if (!radix_read_base36(digits, text, block_len, &value))
            return false;
        *out = u192_or(*out, u192_left(value, block->shift));
        text += block_len;
    }
    return true;
}

INTERNAL_DATA const codec cuid_codec = {.alphabet = BASE36,
                                        .shape = "c and 24 or 25 lower-case base 36 digits",
                                        .longest = 26,
                                        .encode = {cuid_encode},
                                        .decode = {cuid_decode}};

u192 cuid_join(const uint64_t values[4]) {
    u192 id = {0, 0, 0};
    for (size_t i = 0; i < 4; i++)
        id = u192_or(id, u192_left(u192_of(values[i]), cuid_blocks[i].shift));
    return id;
}
