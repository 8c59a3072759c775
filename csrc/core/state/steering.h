/* Test clocks that steer every scheme of the process, each with id spaces of its own. */
#pragma once

#include "space.h"

typedef struct tick_use {
    uint64_t tick, count;
} tick_use;

typedef struct steered_space {
    space space; /* first, so that a generator can get from it to the rest */
    /* Worker-numbered ids: a test may return to any time, so each tick keeps its own count. */
    tick_use *uses;
    size_t use_count;
    struct steered_space *next;
} steered_space;

typedef struct steering {
    sandbox box;
    uint64_t token;
    unsigned flags;
    bool has_reading;
    steered_space *spaces;
    struct steering *outer;
} steering;

INTERNAL_HOT bool steering_is_on(void);
/* Gives the latest clock, or NULL. Either way, steering_unlock must follow. */
INTERNAL steering *steering_lock(void);
INTERNAL void steering_unlock(void);
/* These two give NULL without memory. */
INTERNAL steered_space *steering_space(steering *clock, const sortid_scheme *scheme);
INTERNAL tick_use *steering_tick(steered_space *here, uint64_t tick);
INTERNAL void sandbox_start(sandbox *box, sortid_time now, uint64_t seed);
/* Fails for a time that no test clock can show. */
INTERNAL sortid_status steering_check_time(sortid_time now, sortid_error *why);
