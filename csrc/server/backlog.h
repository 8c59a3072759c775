/* Decides which requests may wait for a source's ids. A batch that takes ids and then times out
 * wastes them, and in a long queue every batch does. So the queue is kept short enough to serve.
 * All sizes are in ids. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "sortid.h"

typedef struct backlog {
    int64_t wait_ms;
    /* The most that the format can give within the wait. */
    uint64_t capacity;
    /* The most that a batch may wait behind. This is learned from batches lost midway, since the
     * disk, single ids, other users of the worker and the clients' own timeouts are unknown. */
    uint64_t room;
    int64_t wary_until; /* by then, without a loss or refusal, the overload is over */
} backlog;

backlog backlog_for(const sortid_scheme *scheme, int64_t wait_ms);
/* Whether a request for `count` ids may wait behind `ahead`. */
bool backlog_admits(backlog *self, uint64_t ahead, uint64_t count, int64_t now);
/* A batch waited while `served_ahead` went to others, began, and then timed out or hung up. */
void backlog_note_loss(backlog *self, uint64_t served_ahead, int64_t now);
void backlog_note_delivery(backlog *self, uint64_t count);
