#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "sortid.h"

enum { TOKEN_MIN = 16, TOKEN_MAX = 512 };

typedef struct token {
    size_t len;                    /* 0 if none is required */
    unsigned char text[TOKEN_MAX]; /* padded with zeros */
} token;

bool token_read(token *self, const char *path, sortid_error *why);
/* Judges an Authorization header, in a time that does not depend on the token. */
bool token_admits(const token *self, const char *header, size_t len);
