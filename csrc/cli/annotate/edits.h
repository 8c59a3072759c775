/* Copies the input with insertions, and holds it back from the first one that is undecided.
 * Places are offsets in the whole input, and must be added in order. */
#pragma once

#include "pile.h"
#include "sortid.h"

typedef enum cli_edit_kind {
    CLI_EDIT_UNDECIDED,
    CLI_EDIT_NOTHING,
    CLI_EDIT_BRACKETS, /* `time`, in brackets */
    CLI_EDIT_TEXT      /* `text`, which the edit owns */
} cli_edit_kind;

typedef struct cli_edit {
    uint64_t place;
    sortid_time time;
    char *text;
    uint32_t len;
    cli_edit_kind kind;
} cli_edit;

/* Start with zeros. */
typedef struct cli_edits {
    cli_pile queue;
    cli_pile held;
    uint64_t first;   /* the number of the queue's first edit */
    uint64_t written; /* the place where `held` starts */
} cli_edits;

#define CLI_WRITE_ALL UINT64_MAX

static inline uint64_t cli_edits_next_number(const cli_edits *edits) {
    return edits->first + edits->queue.len / sizeof(cli_edit);
}

/* NULL if the output is past that edit. */
static inline cli_edit *cli_edits_find(const cli_edits *edits, uint64_t number) {
    if (number < edits->first)
        return NULL;
    return cli_pile_at(&edits->queue, (size_t)(number - edits->first) * sizeof(cli_edit));
}

void cli_edits_free(cli_edits *edits);
/* Takes the input's next `text`, and writes what is decided before `limit`. With CLI_WRITE_ALL,
 * undecided edits are left out and nothing is held. */
void cli_edits_write(cli_edits *edits, cli_text text, uint64_t limit);
