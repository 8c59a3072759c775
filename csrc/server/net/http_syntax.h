/* What a request's head and its body have in common. */
#pragma once

#include <ctype.h>

#include "net/http_parser.h"

static inline bool refuse(http_request *out, int status, const char *reason) {
    out->refusal = status;
    out->reason = reason;
    return false;
}

static inline bool is_token(span text) {
    for (size_t i = 0; i < text.len; i++) {
        unsigned char letter = (unsigned char)text.data[i];
        if (!isalnum(letter) && letter != '-' && !(letter && strchr("!#$%&'*+.^_`|~", letter)))
            return false;
    }
    return text.len > 0;
}

static inline bool has_control(span text) {
    for (size_t i = 0; i < text.len; i++)
        if (iscntrl((unsigned char)text.data[i]) && text.data[i] != '\t')
            return true;
    return false;
}

static inline span trim(span text) {
    while (span_skip(&text, " ") || span_skip(&text, "\t")) {
    }
    while (text.len && isblank((unsigned char)text.data[text.len - 1]))
        text.len--;
    return text;
}

/* Splits a header or trailer line; false if it is malformed. */
static inline bool split_field(span line, span *name, span *value) {
    size_t whole = line.len;
    *name = span_split(&line, ':');
    *value = trim(line);
    return name->len < whole && is_token(*name) && !has_control(*value);
}

static inline int hex_digit(char letter) {
    unsigned char byte = (unsigned char)letter;
    return isdigit(byte) ? byte - '0' : isxdigit(byte) ? tolower(byte) - 'a' + 10 : -1;
}
