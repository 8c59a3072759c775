#include "buffer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SMALLEST = 128, LARGEST_KEPT = 1024 };

char *buffer_reserve(buffer *self, size_t more) {
    if (self->failed)
        return NULL;
    if (!self->data || more > self->cap - self->len) {
        size_t cap = self->cap ? self->cap * 2 : SMALLEST;
        if (cap < self->len + more)
            cap = self->len + more;
        char *data = realloc(self->data, cap);
        if (!data) {
            self->failed = true;
            return NULL;
        }
        self->data = data;
        self->cap = cap;
    }
    return self->data + self->len;
}

void buffer_add(buffer *self, const void *bytes, size_t len) {
    char *end = len ? buffer_reserve(self, len) : NULL;
    if (end) {
        memcpy(end, bytes, len);
        self->len += len;
    }
}

void buffer_add_number(buffer *self, size_t number) {
    char digits[20];
    size_t first = sizeof digits;
    do
        digits[--first] = (char)('0' + number % 10);
    while (number /= 10);
    buffer_add(self, digits + first, sizeof digits - first);
}

void buffer_printf(buffer *self, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = NULL;
    int len = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (len < 0) {
        self->failed = true;
        return;
    }
    buffer_add(self, text, (size_t)len);
    free(text);
}

void buffer_consume(buffer *self, size_t len) {
    self->len -= len;
    if (self->len && len) {
        memmove(self->data, self->data + len, self->len);
    } else if (!self->len && self->cap > LARGEST_KEPT) {
        free(self->data);
        self->data = NULL;
        self->cap = 0;
    }
}

void buffer_free(buffer *self) {
    free(self->data);
    *self = (buffer){0};
}
