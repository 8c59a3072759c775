/* A store's rows. Each holds a worker's record, which docs/leases.md describes:
 * {"version":1,"holder":"...","floor":MS,"ceiling":MS} */
#pragma once

#include "../base/scanner.h"

#define LEASE_HOLDER_SIZE 128
#define LEASE_RECORD_SIZE 512

typedef struct lease_record {
    char holder[LEASE_HOLDER_SIZE]; /* empty once given back */
    int64_t floor, ceiling;         /* Unix milliseconds */
} lease_record;

typedef struct lease_row {
    uint64_t worker;
    scanner text;
} lease_row;

/* They point into the text of an answer, and are sorted by worker. */
typedef struct lease_rows {
    lease_row *rows;
    size_t count;
    /* The store's clock lay between these two Unix milliseconds at some moment of the read. */
    bool tells_time;
    int64_t earliest, latest;
} lease_rows;

/* False if it is damaged or of a later version: that worker must then be left alone. */
INTERNAL bool lease_record_read(scanner text, lease_record *out);
INTERNAL void lease_record_write(const lease_record *record, char out[LEASE_RECORD_SIZE]);
/* Takes the next line that is not empty. False at the end. */
INTERNAL bool lease_take_line(scanner *answer, scanner *line);
/* The caller frees `out->rows`, also on failure. */
INTERNAL sortid_status lease_rows_read(scanner answer, lease_rows *out, sortid_error *why);
