/* A place in a text that is being read. */
#pragma once

#include "base.h"

typedef struct scanner {
    const char *at, *end;
} scanner;

static inline bool is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\n' || c == '\r';
}

static inline void scanner_skip_blanks(scanner *in) {
    while (in->at < in->end && is_blank(*in->at))
        in->at++;
}

static inline bool scanner_take(scanner *in, const char *choices) {
    bool found = in->at < in->end && *in->at && strchr(choices, *in->at);
    in->at += found;
    return found;
}
