/* What leases need of a store: to read records, and to compare and swap one. A record is opaque
 * text under the key (space, worker). Calls block, and give up after the store's timeout. */
#ifndef SORTIDD_STORE_H
#define SORTIDD_STORE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "sortid.h"

typedef struct store_row {
    uint64_t worker;
    char *record;
} store_row;

typedef struct store_rows {
    store_row *rows;
    size_t count;
    /* The store's clock lay between these two Unix milliseconds at some moment of the call. */
    bool tells_time;
    int64_t earliest, latest;
} store_rows;

typedef enum store_result {
    STORE_SWAPPED, /* and durably so */
    STORE_CONFLICT,
    STORE_FAILED /* it may have been swapped all the same */
} store_result;

/* Writes `record` if the present one is exactly `expected`, where NULL means none. */
typedef struct store_swap {
    const char *space;
    uint64_t worker;
    const char *expected, *record;
    bool is_by_holder; /* a renewal or a giving back, not a claim */
} store_swap;

/* The texts must outlive the store. */
typedef struct store_settings {
    const char *url;
    const char *schema; /* of PostgreSQL's table, or NULL */
    int timeout_ms;     /* for each request */
} store_settings;

typedef struct store store;
struct store {
    /* Reads one worker's record, or with NULL all of the space. */
    bool (*read)(store *self, const char *space, const uint64_t *worker, store_rows *out,
                 sortid_error *why);
    store_result (*swap)(store *self, const store_swap *change, sortid_error *why);
    void (*close)(store *self);
};

/* Checks the URL; connects only when first used. No error repeats any of the URL. */
store *store_open(const store_settings *settings, sortid_error *why);
store *store_open_postgresql(const store_settings *settings, sortid_error *why);
store *store_open_etcd(const store_settings *settings, sortid_error *why);

/* Adds a copy of a record whose worker is spelled in decimal. */
bool store_rows_add(store_rows *self, const char *worker, const char *record, sortid_error *why);
void store_rows_free(store_rows *self);

#endif
