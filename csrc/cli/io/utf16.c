#include "utf16.h"

enum { HIGH_SURROGATE = 0xd800, LOW_SURROGATE = 0xdc00, SURROGATE_MASK = 0xfc00 };

static uint32_t load_unit(const char *wide, bool big_endian) {
    return (uint32_t)(unsigned char)wide[!big_endian] << 8 | (unsigned char)wide[big_endian];
}

static char *store_unit(char *out, uint32_t unit, bool big_endian) {
    out[!big_endian] = (char)(unit >> 8);
    out[big_endian] = (char)unit;
    return out + 2;
}

static char *store_utf8(char *out, uint32_t character) {
    static const unsigned char leads[] = {0, 0xc0, 0xe0, 0xf0};
    unsigned more = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    *out++ = (char)(leads[more] | character >> 6 * more);
    while (more--)
        *out++ = (char)(0x80 | (character >> 6 * more & 0x3f));
    return out;
}

size_t cli_utf16_decode(const char *wide, size_t len, bool big_endian, bool last, char *out,
                        size_t *used) {
    char *end = out;
    size_t at = 0;
    for (; at + 2 <= len; at += 2) {
        uint32_t character = load_unit(wide + at, big_endian);
        if ((character & SURROGATE_MASK) == HIGH_SURROGATE) {
            if (at + 4 > len && !last)
                break;
            uint32_t next = at + 4 > len ? 0 : load_unit(wide + at + 2, big_endian);
            if ((next & SURROGATE_MASK) == LOW_SURROGATE) {
                character = 0x10000 + ((character - HIGH_SURROGATE) << 10) + next - LOW_SURROGATE;
                at += 2;
            }
        }
        end = store_utf8(end, character);
    }
    *used = at;
    return (size_t)(end - out);
}

size_t cli_utf16_encode(cli_utf16_encoder *encoder, const char *text, size_t len, char *out) {
    char *end = out;
    for (size_t at = 0; at < len; at++) {
        unsigned byte = (unsigned char)text[at];
        if (encoder->missing) {
            encoder->character = encoder->character << 6 | (byte & 0x3f);
            encoder->missing--;
        } else {
            encoder->missing = (byte >= 0xc0) + (byte >= 0xe0) + (byte >= 0xf0);
            encoder->character = encoder->missing ? byte & 0x3fu >> encoder->missing : byte;
        }
        if (encoder->missing)
            continue;
        uint32_t unit = encoder->character;
        if (unit >= 0x10000) {
            end = store_unit(end, HIGH_SURROGATE + ((unit - 0x10000) >> 10), encoder->big_endian);
            unit = LOW_SURROGATE + (unit & 0x3ff);
        }
        end = store_unit(end, unit, encoder->big_endian);
    }
    return (size_t)(end - out);
}
