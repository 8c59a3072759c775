/* UTF-16 to UTF-8 and back. A lone surrogate makes the trip unchanged, as three bytes. */
#ifndef SORTID_CLI_UTF16_H
#define SORTID_CLI_UTF16_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Decodes whole characters into `out`, which needs 3 bytes for every 2, and returns its length.
 * `*used` is how many bytes were read. With `last`, no second half of a pair is waited for. */
size_t cli_utf16_decode(const char *wide, size_t len, bool big_endian, bool last, char *out,
                        size_t *used);

typedef struct cli_utf16_encoder {
    bool big_endian;
    unsigned missing; /* bytes of the current character still to come */
    uint32_t character;
} cli_utf16_encoder;

/* Encodes text that may be cut anywhere. `out` needs 2 bytes for each byte, and 4 more. */
size_t cli_utf16_encode(cli_utf16_encoder *encoder, const char *text, size_t len, char *out);

#endif
