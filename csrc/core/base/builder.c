#include "builder.h"

void builder_append(builder *to, const char *text, ...) {
    va_list arguments;
    va_start(arguments, text);
    int added = vsnprintf(to->text + to->len, to->cap - to->len, text, arguments);
    va_end(arguments);
    if (added > 0)
        to->len = (size_t)least(to->len + (size_t)added, to->cap - 1);
}

void builder_append_item(builder *list, const char *item) {
    builder_append(list, "%s%s", list->len ? ", " : "", item);
}

char *text_copy(const char *text) {
    char *copy = malloc(strlen(text) + 1);
    return copy ? memcpy(copy, text, strlen(text) + 1) : NULL;
}

size_t text_deliver(const char *text, size_t len, char *out, size_t cap) {
    if (len < cap) {
        memcpy(out, text, len);
        out[len] = '\0';
    } else if (cap > 0) {
        out[0] = '\0';
    }
    return len;
}
