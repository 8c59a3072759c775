/* Time that does not go back. After a step back it runs on from where it was, at 7/8 of the
 * monotonic clock's speed, until the wall clock catches up. Standing still instead would crowd
 * every id into one tick. */
#pragma once

#include "../platform/lock.h"
#include "../crypto/random.h"
#include "../format/scheme.h"

/* What a testing scheme has in place of the process's clock, entropy and id spaces. */
typedef struct sandbox {
    spin_lock lock;
    sortid_time now;
    random_stream random;
} sandbox;

typedef struct timeline {
    sortid_time highest; /* of the wall clock's readings */
    sortid_time wall;    /* its latest reading */
    bool catching_up;    /* the wall clock has stepped back, and is still behind id time */
    sortid_time catch_up_start, catch_up_start_monotonic;
} timeline;

INTERNAL_HOT sortid_time timeline_system_clock(const sortid_scheme *scheme);
INTERNAL_HOT sortid_time timeline_clock(const sortid_scheme *scheme);
INTERNAL void timeline_restart(timeline *line, sortid_time wall);
INTERNAL void timeline_catch_up_from(const sortid_scheme *scheme, timeline *line,
                                     sortid_time start);
/* False if the clock is back by more than max_drift; `now` is then the wall clock. */
INTERNAL_HOT bool timeline_read(const sortid_scheme *scheme, timeline *line, sortid_time max_drift,
                                sortid_time *now);
