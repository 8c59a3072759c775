/* Like ctype.h, but deaf to the locale of whatever program embeds the command. */
#pragma once

#include <stdbool.h>
#include <string.h>

#define CLI_COUNT(array) (sizeof(array) / sizeof(array)[0])

typedef struct cli_text {
    const char *start;
    size_t len;
} cli_text;

static inline cli_text cli_text_of(const char *string) {
    return (cli_text){string, strlen(string)};
}

static inline cli_text cli_after(cli_text text, size_t count) {
    return (cli_text){text.start + count, text.len - count};
}

static inline cli_text cli_between(const char *start, const char *end) {
    return (cli_text){start, (size_t)(end - start)};
}

static inline const char *cli_end(cli_text text) {
    return text.start + text.len;
}

static inline bool cli_is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline bool cli_is_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static inline bool cli_is_alphanumeric(char c) {
    return cli_is_digit(c) || cli_is_letter(c);
}

static inline bool cli_is_hex(char c) {
    return cli_is_digit(c) || (c >= 'a' && c <= 'f') || (c >= 'A' && c <= 'F');
}

static inline bool cli_is_space(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static inline bool cli_is_one_of(char c, const char *set) {
    return c && strchr(set, c);
}

static inline char cli_lower(char c) {
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

static inline char cli_upper(char c) {
    return (char)(c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c);
}

static inline size_t cli_count_digits(cli_text text) {
    size_t count = 0;
    while (count < text.len && cli_is_digit(text.start[count]))
        count++;
    return count;
}

/* The length of the LF, CRLF or CR that starts `text`, which is empty at the end of input. */
static inline size_t cli_ending_length(cli_text text) {
    return text.len > 1 && text.start[0] == '\r' && text.start[1] == '\n' ? 2 : text.len > 0;
}

/* These two ignore letter case. */
static inline bool cli_starts_with(cli_text text, const char *word) {
    for (size_t i = 0; word[i]; i++)
        if (i == text.len || cli_lower(text.start[i]) != cli_lower(word[i]))
            return false;
    return true;
}

static inline bool cli_is_word(cli_text text, const char *word) {
    return text.len == strlen(word) && cli_starts_with(text, word);
}

/* The first `byte` from `at` on, or `end`. */
static inline const char *cli_find_byte(const char *at, const char *end, char byte) {
    const char *found = memchr(at, byte, (size_t)(end - at));
    return found ? found : end;
}
