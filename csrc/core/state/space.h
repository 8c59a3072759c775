/* Id spaces. All schemes that could make the same id share one space, which lasts as long as the
 * process and holds what was made last. */
#pragma once

#include "../platform/platform.h"
#include "timeline.h"

/* Where live ids have got to. */
typedef struct progress {
    bool started;
    bool reseeded;       /* since the last id */
    uint32_t run;        /* ids since the clock's tick began */
    uint64_t clock_tick; /* the highest that the clock has shown */
    uint64_t tick;       /* of the last id; a carry puts it ahead of the clock */
    uint64_t first_tick; /* in a forked child: the first that its parent had not used */
    u192 last_id;        /* gaps.c */
    uint64_t number;     /* the others: what the last id counted up to */
} progress;

/* The bits that all live ids of a tick share, kept because they take a hash to work out. */
typedef struct marked_tick {
    bool valid;
    uint64_t tick;
    u192 bits;
} marked_tick;

#define LANE_BYTES (CHACHA_BYTES - CHACHA_KEY_BYTES)

/* What generate/express.c needs to make ids while a tick goes on. */
typedef struct lane {
    uint8_t *_Atomic gaps; /* random bytes; there before a scheme with SHORTCUT_GAPS is attached */
    size_t left;           /* how many of them are unused; 0 while the lane is closed */
    sortid_time until;
} lane;

typedef struct space {
    spin_lock lock;
    uint64_t fork_stamp;
    timeline line;
    sortid_time widest_drift; /* among the schemes that have made live ids here */
    progress live;
#ifdef SORTID_EXPRESS
    lane lane;
#endif
    marked_tick marked;
    uint64_t fingerprint[2]; /* cuid and cuid2: random words that stand for the process */
    bool owes_redraw;        /* ObjectId: new process bits are due with the next second */
    uint16_t clock_id;       /* TID: the last one drawn, by this process or its parent */
    uint64_t key[2];
    struct given_table *given;

    /* Positions as in a state file. Unlike the above, a forked child keeps these. */
    uint64_t next_live, next_backfill, first_live_tick, last_worker;
    uint64_t granted; /* the highest ceiling that this process has granted as this worker */
    struct state_file *files, *memory;
    uint64_t memory_origin;
    struct holding *holdings;  /* of its open leases, the oldest first */
    uint64_t last_closing;     /* the number of the last lease that was closed here */
    char *_Atomic user_folder; /* the user's state folder, once it has served this space */
    /* Disk work that was given up and has not ended, and the fork whose threads those are. */
    int32_t stalled_jobs;
    uint32_t stalled_fork;

    _Atomic unsigned schemes; /* that are attached to it */
    uint64_t layout_key, worker, lease_mask;
    struct space *_Atomic branches[4];
} space;

INTERNAL space *space_new(uint64_t layout_key, uint64_t worker, uint64_t lease_mask);
/* The tree only grows, by one compare-and-swap, so that a fork never finds it locked. Each two
 * bits of a hash choose a branch. NULL without memory, or past the limit. */
INTERNAL_COLD space *space_find(uint64_t layout_key, uint64_t worker, uint64_t lease_mask);
INTERNAL_COLD sortid_status space_refuse(sortid_error *why);
INTERNAL_HOT space *space_of(const sortid_scheme *scheme);
