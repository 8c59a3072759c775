/* The vector file as C data, written by rows_to_c.py, so that a target needs no JSON library. */
#pragma once

#include <stddef.h>
#include <string.h>

/* A row is a run of cells that ends in a NULL key. The steps of a generation row follow it as
 * further runs. A map is spelled "a=1 b=2", and a list "a b". */
typedef struct {
    const char *key;
    const char *text; /* NULL for JSON's null */
    size_t length;
} cell;

extern const cell *const vector_rows[];
extern const int vector_row_count;

static inline const cell *cell_of(const cell *row, const char *key) {
    while (row->key && strcmp(row->key, key) != 0)
        row++;
    return row;
}

static inline const char *text_of(const cell *row, const char *key) {
    return cell_of(row, key)->text;
}

static inline const cell *following_run(const cell *row) {
    return cell_of(row, "") + 1;
}
