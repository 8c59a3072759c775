/* Bytes that grow at one end: a buffer, or a stack of records of one type. */
#pragma once

#include <stdlib.h>

#include "../io/ascii.h"

/* Start with zeros, and free `bytes`. */
typedef struct cli_pile {
    char *bytes;
    size_t len;
    size_t cap;
} cli_pile;

/* Adds `size` bytes, which may move the others, and returns them. NULL without memory. */
static inline void *cli_pile_push(cli_pile *pile, size_t size) {
    if (size >= pile->cap - pile->len) {
        size_t cap = pile->cap + pile->cap / 2 + size + 256;
        char *larger = realloc(pile->bytes, cap);
        if (!larger)
            return NULL;
        pile->bytes = larger;
        pile->cap = cap;
    }
    pile->len += size;
    return pile->bytes + pile->len - size;
}

static inline void *cli_pile_at(const cli_pile *pile, size_t offset) {
    return pile->bytes + offset;
}

static inline bool cli_pile_append(cli_pile *pile, cli_text text) {
    char *room = cli_pile_push(pile, text.len);
    if (room && text.len)
        memcpy(room, text.start, text.len);
    return room != NULL;
}

static inline void cli_pile_drop_front(cli_pile *pile, size_t size) {
    pile->len -= size;
    if (size && pile->len)
        memmove(pile->bytes, pile->bytes + size, pile->len);
}
