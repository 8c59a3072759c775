/* The object of `sortid inspect --json`. Needs only sortid.h, so the server compiles it too. */
#ifndef SORTID_INSPECT_JSON_H
#define SORTID_INSPECT_JSON_H

#include <stdbool.h>

#include "sortid.h"

/* Writes {"input": ..., "matches": [...]} on one line, without a newline. `input` may be any
 * bytes. Returns the length; text and NUL are whole only if that is less than `cap`. */
size_t cli_inspect_json(const char *input, size_t len, const sortid_match *matches, size_t count,
                        char *out, size_t cap);

/* Writes any bytes as a JSON string, quotes included. Sizes as above. */
size_t cli_json_string(const char *text, size_t len, char *out, size_t cap);

/* The length of the valid UTF-8 character that starts `text`, or 0. */
size_t cli_utf8_length(const char *text, size_t len);

/* A character of UTF-8, or else one stray byte. */
typedef struct cli_character {
    size_t size;
    unsigned code;
    bool stray;
    bool control; /* a terminal may obey it, or break or reorder the line at it */
} cli_character;

cli_character cli_first_character(const char *text, size_t len);

#define CLI_DECIMAL_SIZE 40

/* Returns a field's value in decimal, which lies within `buffer`. */
const char *cli_field_decimal(const sortid_field *field, char buffer[CLI_DECIMAL_SIZE]);

/* Rounds down, also before 1970. */
int64_t cli_floor_divide(int64_t value, int64_t unit);

#endif
