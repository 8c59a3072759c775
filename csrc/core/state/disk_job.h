/* Disk work with a time limit. No system call on a file has one, so a thread does the work, and the
 * caller gives up if it does not end. */
#pragma once

#include "../format/scheme.h"

typedef struct disk_order {
    sortid_status (*work)(const struct disk_order *, sortid_error *why);
    const sortid_scheme *scheme;
    uint64_t worker;
    uint64_t from, to; /* units of a state file */
} disk_order;

INTERNAL sortid_status disk_do(disk_order order, sortid_error *why);
