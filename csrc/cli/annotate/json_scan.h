/* Steps over JSON without building anything. Each function returns where its thing ends. */
#pragma once

#include <stdint.h>

#include "../io/ascii.h"

enum { CLI_JSON_UNIT_LENGTH = 6 };

/* The value of the \uXXXX at `at`, or -1. */
static inline int32_t cli_json_code_unit(const char *at, const char *end) {
    if (end - at < CLI_JSON_UNIT_LENGTH || at[0] != '\\' || at[1] != 'u')
        return -1;
    int32_t code = 0;
    for (int i = 2; i < CLI_JSON_UNIT_LENGTH; i++) {
        if (!cli_is_hex(at[i]))
            return -1;
        code = code * 16 + (cli_is_digit(at[i]) ? at[i] - '0' : cli_lower(at[i]) - 'a' + 10);
    }
    return code;
}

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
        size_t len = at < end && *at == **literal ? strlen(*literal) : SIZE_MAX;
        if ((size_t)(end - at) >= len && memcmp(at, *literal, len) == 0)
            return at + len;
    }
    return NULL;
}

/* Whether the bracket or brace at `at` may open JSON, plain or escaped, going by what comes next.
 * After other text, [123] is how logs print a field. */
static inline bool cli_json_may_open(const char *at, const char *end, bool follows_text) {
    const char *first = cli_json_spaces(at + 1, end);
    if (first == end || *first == '"' || *first == '\\' || *first == (*at == '{' ? '}' : ']'))
        return true;
    if (*at == '{' || *first == '{' || *first == '[')
        return *at == '[';
    const char *after = cli_json_scalar_end(first, end);
    if (!after || (follows_text && first == at + 1 && after < end && *after == ']'))
        return false;
    after = cli_json_spaces(after, end);
    return after == end || *after == ',' || *after == ']';
}
