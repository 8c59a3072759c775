/* One call for ids, and the steps that most generators share. */
#pragma once

#include "../state/space.h"

typedef enum need { NEED_FILE, NEED_SYNC, NEED_TIME, NEED_LEASE, NEED_HOLDER } need;

struct request {
    const sortid_scheme *scheme;
    random_stream *random;
    uint64_t fork_stamp;
    sortid_time at;
    u192 *ids;
    size_t count; /* wanted; a maker lowers it to how many it made */
    sortid_error *why;
    /* With SORTID_BUSY: what sortid_wait must do, for which unit of a state file, how long. */
    need need;
    uint64_t unit;
    uint64_t delay;
};

#define MAKER(name)                                                                                \
    sortid_status name(request *call) {                                                            \
        return request_in_space(call, name##_locked);                                              \
    }

/* Runs `work` with the scheme's space locked. */
INTERNAL_HOT sortid_status request_in_space(request *call,
                                            sortid_status (*work)(request *, space *));
/* Starting afresh for one scheme would break the order of all, so the most tolerant decides. */
INTERNAL_HOT void request_widen_drift(space *here, const sortid_scheme *scheme);
/* The tick for live random ids. Beyond max_drift they follow the clock and start afresh. */
INTERNAL_HOT sortid_status request_live_tick(request *call, space *here, uint64_t *tick);
/* The tick for ids that keep no order. */
INTERNAL_HOT sortid_status request_unordered_tick(const request *call, uint64_t *tick);
