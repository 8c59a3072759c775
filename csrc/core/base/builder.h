/* Building text in a fixed buffer, and handing it to a caller. */
#pragma once

#include "base.h"

/* Text that is cut off, never overrun, when its buffer is full. */
typedef struct builder {
    char *text;
    size_t cap, len;
} builder;

#define BUILDER(array) ((array)[0] = '\0', (builder){array, sizeof(array), 0})

PRINTS(2, 3) INTERNAL void builder_append(builder *to, const char *text, ...);
INTERNAL void builder_append_item(builder *list, const char *item);
/* NULL without memory. */
INTERNAL char *text_copy(const char *text);
/* Hands text to a caller: whole if it fits, and otherwise only its length. */
INTERNAL size_t text_deliver(const char *text, size_t len, char *out, size_t cap);
