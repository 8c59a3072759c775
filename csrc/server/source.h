/* A source is one NAME=SPEC: a scheme, and the requests that wait for its ids. Sources last as
 * long as the process. */
#pragma once

#include <sys/queue.h>

#include "backlog.h"
#include "buffer.h"
#include "options.h"
#include "sortid.h"
#include "waiter.h"

typedef struct source source;
typedef struct draw draw;

/* One request for ids. */
struct draw {
    size_t count;
    bool wants_word; /* one id, in `word`; otherwise `json` gains "ID", for each */
    uint64_t word;
    buffer json;
    /* Called once, maybe before source_draw returns. `failure` is NULL if all ids were made. */
    void (*finished)(draw *self, const sortid_error *failure);
    void *owner;

    source *waiting_on;
    size_t remaining;
    int64_t deadline;
    uint64_t ahead, served_before; /* its queue's `wanted` and `served` when it joined */
    TAILQ_ENTRY(draw) link;
};

typedef struct draw_queue {
    TAILQ_HEAD(, draw) draws;
    uint64_t wanted; /* ids that they still need */
    uint64_t served; /* ids ever given to those that waited here */
} draw_queue;

struct source {
    source *next;
    char name[65];
    sortid_scheme *scheme;
    const sortid_info *info;
    struct lease *lease;
    uint64_t issued;

    waiter *waiter;
    backlog backlog;
    draw_queue singles, batches; /* single ids go first, so no batch holds them up */
    sortid_error failure;        /* of the last attempt; SORTID_OK if it gave an id */
    int64_t stalled_since;       /* 0 if the last attempt gave an id or an error */
    draw probe;
};

/* Reads NAME=SPEC and appends the source to `*list`. */
bool source_add(source **list, const char *argument, const options *settings, sortid_error *why);
/* Opens the state file, if there is one, and fails if the source could never issue an id. */
bool source_start(source *self, struct event_base *base, sortid_error *why);
source *source_find(source *list, const char *name, size_t len);

void source_draw(source *self, draw *request);
/* Appends the id of a name to `json`, as a draw would. */
bool source_draw_named(source *self, const char *name, size_t len, buffer *json, sortid_error *why);
/* Withdraws a request, if it is waiting; its callback is not called. */
void source_cancel(draw *request);
/* Fails the requests that have waited too long. */
void source_expire(source *self, int64_t now);
/* Whether ids are flowing. Never waits, and uses up no ticket while all is well. */
bool source_ready(source *self, sortid_error *why);
