/* Id spaces. All schemes that could make the same id share one space, which lasts as long as the
 * process and holds what was made last. */

/* Where live ids have got to. */
typedef struct progress {
    bool started;
    bool reseeded;       /* since the last id */
    uint32_t run;        /* ids since the clock's tick began */
    uint64_t clock_tick; /* the highest that the clock has shown */
    uint64_t tick;       /* of the last id; a carry puts it ahead of the clock */
    uint64_t first_tick; /* in a forked child: the first that its parent had not used */
    wide last;           /* the last id, or the part of it that its generator counts in */
} progress;

/* The bits that all live ids of a tick share, kept because they take a hash to work out. */
typedef struct marked_tick {
    bool valid;
    uint64_t tick;
    wide bits;
} marked_tick;

typedef struct space {
    spin_lock lock;
    uint64_t lineage;
    timeline line;
    sortid_time widest_drift; /* among the schemes that have made live ids here */
    progress live;
    marked_tick marked;
    bool owes_redraw; /* ObjectId: new process bits are due with the next second */
    uint64_t key[2];
    struct given_table *given;

    /* Positions as in a state file. Unlike the above, a forked child keeps these. */
    uint64_t next_live, next_backfill, first_live_tick, last_worker;
    uint64_t granted; /* the highest ceiling that this process has granted as this worker */
    struct state_file *files, *memory;
    uint64_t memory_origin;
    char *_Atomic user_folder; /* the user's state folder, once it has served this space */
    /* Disk work that was given up and has not ended, and the fork whose threads those are. */
    int32_t stalled_jobs;
    uint32_t stalled_fork;

    _Atomic unsigned schemes; /* that are attached to it */
    uint64_t layout_key, worker, lease_mask;
    struct space *_Atomic branches[4];
} space;

typedef enum need { NEED_FILE, NEED_SYNC, NEED_TIME, NEED_LEASE } need;

struct request {
    const sortid_scheme *scheme;
    random_stream *random;
    uint64_t lineage;
    sortid_time at;
    wide *ids;
    size_t count; /* wanted; a maker lowers it to how many it made */
    sortid_error *why;
    /* With SORTID_BUSY: what sortid_wait must do, for which unit of a state file, how long. */
    need need;
    uint64_t unit;
    uint64_t delay;
};

static space *_Atomic space_tree;
static _Atomic size_t space_count;

static space *space_new(uint64_t layout_key, uint64_t worker, uint64_t lease_mask) {
    space *fresh = calloc(1, sizeof *fresh);
    if (fresh) {
        fresh->layout_key = layout_key;
        fresh->worker = worker;
        fresh->lease_mask = lease_mask;
    }
    return fresh;
}

/* The tree only grows, by one compare-and-swap, so that a fork never finds it locked. Each two
 * bits of a hash choose a branch. NULL without memory, or past the limit. */
COLD space *space_find(uint64_t layout_key, uint64_t worker, uint64_t lease_mask) {
    uint64_t path = siphash((const uint64_t[]){layout_key, 0}, worker, lease_mask);
    space *fresh = NULL;
    for (space *_Atomic *link = &space_tree;; path = rotate64(path, 2)) {
        space *known = atomic_load(link);
        if (!known && !fresh && atomic_load(&space_count) < SORTID_SPACES_MAX)
            fresh = space_new(layout_key, worker, lease_mask);
        if (!known && (!fresh || atomic_compare_exchange_strong(link, &known, fresh))) {
            atomic_fetch_add(&space_count, fresh != NULL);
            return fresh;
        }
        if (known->layout_key == layout_key && known->worker == worker &&
            known->lease_mask == lease_mask) {
            free(fresh);
            return known;
        }
        link = &known->branches[path & 3];
    }
}

COLD sortid_status refuse_space(sortid_error *why) {
    if (atomic_load(&space_count) < SORTID_SPACES_MAX)
        return OUT_OF_MEMORY(why);
    return FAIL(why, RANGE,
                "this process has reached the limit of %d id spaces: it remembers each epoch, "
                "layout, worker and ticket name, so that no id repeats; use fewer in one process",
                SORTID_SPACES_MAX);
}

COLD space *space_attach(const sortid_scheme *scheme) {
    space *found = space_find(scheme->layout_key, scheme->base.low, scheme->lease_mask),
          *none = NULL;
    if (found && atomic_compare_exchange_strong(&scheme->binding->space, &none, found))
        atomic_fetch_add(&found->schemes, 1);
    return found;
}

HOT space *space_of(const sortid_scheme *scheme) {
    space *found = atomic_load_explicit(&scheme->binding->space, memory_order_acquire);
    return RARELY(!found) ? space_attach(scheme) : found;
}

COLD void space_renew(space *here, request *call) {
    bool first = here->lineage == 0;
    bool forked = fork_number(here->lineage) != fork_number(call->lineage);
    /* A thread may arrive with the lineage from just before a reseed. */
    if (!forked && call->lineage < here->lineage)
        return;
    here->lineage = call->lineage;
    if (call->scheme->sandbox && !first)
        return;
    if (first)
        timeline_restart(&here->line, INT64_MIN);
    if (forked) {
        const progress *parent = &here->live;
        here->live =
            (progress){.first_tick = parent->started ? parent->tick + 1 : parent->first_tick};
    }
    here->live.reseeded = true;
    here->marked.valid = false;
    here->key[0] = random_bits(call->random, 64);
    here->key[1] = random_bits(call->random, 64);
}

/* Runs `work` with the scheme's space locked. */
HOT sortid_status in_space(request *call, sortid_status (*work)(request *, space *)) {
    space *here = space_of(call->scheme);
    if (RARELY(!here))
        return refuse_space(call->why);
    lock_take(&here->lock, call->lineage);
    if (RARELY(here->lineage != call->lineage))
        space_renew(here, call);
    sortid_status status = work(call, here);
    lock_release(&here->lock);
    return status;
}

#define MAKER(name)                                                                                \
    static sortid_status name(request *call) {                                                     \
        return in_space(call, name##_locked);                                                      \
    }

/* Starting afresh for one scheme would break the order of all, so the most tolerant decides. */
HOT void widen_drift(space *here, const sortid_scheme *scheme) {
    if (RARELY(scheme->info.max_drift > here->widest_drift))
        here->widest_drift = scheme->info.max_drift;
}

/* The tick for live random ids. Beyond max_drift they follow the clock and start afresh. */
HOT sortid_status live_tick(request *call, space *here, uint64_t *tick) {
    sortid_time now;
    widen_drift(here, call->scheme);
    bool steady = timeline_read(call->scheme, &here->line, here->widest_drift, &now);
    TRY(tick_at(call->scheme, now, tick, call->why));
    if (RARELY(!steady)) {
        timeline_restart(&here->line, now);
        here->live.started = false;
        here->live.first_tick = 0;
    }
    return SORTID_OK;
}

/* The tick for ids that keep no order. */
HOT sortid_status unordered_tick(const request *call, uint64_t *tick) {
    sortid_time at = call->at == SORTID_NOW ? scheme_clock(call->scheme) : call->at;
    return tick_at(call->scheme, at, tick, call->why);
}
