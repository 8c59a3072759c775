#pragma once

#include <stdbool.h>
#include <string.h>

/* Part of a request; it has no NUL. */
typedef struct span {
    const char *data;
    size_t len;
} span;

static inline bool span_is(span self, const char *text) {
    return self.len == strlen(text) && !memcmp(self.data, text, self.len);
}

/* Drops `prefix` if the span starts with it. */
static inline bool span_skip(span *self, const char *prefix) {
    size_t len = strlen(prefix);
    if (self->len < len || memcmp(self->data, prefix, len) != 0)
        return false;
    *self = (span){self->data + len, self->len - len};
    return true;
}

/* Returns what lies before the first `separator`, or all, and leaves what lies after it. */
static inline span span_split(span *self, char separator) {
    const char *found = self->len ? memchr(self->data, separator, self->len) : NULL;
    span head = {self->data, found ? (size_t)(found - self->data) : self->len};
    size_t taken = head.len + (found != NULL);
    *self = (span){self->data + taken, self->len - taken};
    return head;
}
