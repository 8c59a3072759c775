/* Growable bytes. Running out of memory sets `failed`, which the owner checks once at the end. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

typedef struct buffer {
    char *data;
    size_t len;
    size_t cap;
    bool failed;
} buffer;

/* Room for `more` bytes after the end, or NULL. The caller adds what it wrote to `len`. */
char *buffer_reserve(buffer *self, size_t more);
void buffer_add(buffer *self, const void *bytes, size_t len);
/* Inline, so that a literal's length is known when compiling. */
static inline void buffer_add_text(buffer *self, const char *text) {
    buffer_add(self, text, strlen(text));
}
void buffer_add_number(buffer *self, size_t number);
__attribute__((format(printf, 2, 3))) void buffer_printf(buffer *self, const char *format, ...);
/* Drops the first `len` bytes. A large buffer that ends up empty gives its memory back. */
void buffer_consume(buffer *self, size_t len);
void buffer_free(buffer *self);
