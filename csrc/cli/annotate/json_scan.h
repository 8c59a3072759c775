/* Steps over JSON without building anything. Each function returns where its thing ends. */
#pragma once

#include "../io/ascii.h"

static inline const char *cli_json_spaces(const char *at, const char *end) {
    while (at < end && (*at == ' ' || *at == '\t'))
        at++;
    return at;
}

/* `at` is the opening quote. NULL if the string is not closed. */
static inline const char *cli_json_string_end(const char *at, const char *end) {
    for (const char *quote = at; (quote = memchr(quote + 1, '"', (size_t)(end - quote - 1)));) {
        const char *escapes = quote;
        while (escapes[-1] == '\\')
            escapes--;
        if ((quote - escapes) % 2 == 0)
            return quote + 1;
    }
    return NULL;
}

/* A number or a literal, with the ones that Python's json module writes. NULL if neither. */
static inline const char *cli_json_scalar_end(const char *at, const char *end) {
    static const char *const literals[] = {"true", "false", "null", "NaN", "Infinity", NULL};
    at += at < end && *at == '-';
    if (at < end && cli_is_digit(*at)) {
        while (at < end && (cli_is_digit(*at) || *at == '.'))
            at++;
        if (at == end || cli_lower(*at) != 'e')
            return at;
        at += 1 + (end - at > 1 && (at[1] == '+' || at[1] == '-'));
        return at + cli_count_digits((cli_text){at, (size_t)(end - at)});
    }
    for (const char *const *literal = literals; *literal; literal++) {
        size_t len = strlen(*literal);
        if ((size_t)(end - at) >= len && memcmp(at, *literal, len) == 0)
            return at + len;
    }
    return NULL;
}
