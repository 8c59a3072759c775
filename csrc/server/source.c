#include "source.h"

#include <inttypes.h>
#include <string.h>

#include "clock.h"
#include "lease/lease.h"
#include "report.h"

enum { CHUNK_BYTES = 16384, STALL_MS = 1000 };

/* Only a Nano ID's alphabet can hold the two printable characters that JSON escapes. */
static void add_ids(buffer *json, const char *ids, size_t stride, size_t count) {
    char *end = buffer_reserve(json, count * (2 * stride + 3));
    if (!end)
        return;
    for (const char *id = ids; count--; id += stride) {
        size_t plain = strcspn(id, "\"\\");
        *end++ = '"';
        memcpy(end, id, plain);
        end += plain;
        for (const char *rest = id + plain; *rest; rest++) {
            if (*rest == '"' || *rest == '\\')
                *end++ = '\\';
            *end++ = *rest;
        }
        *end++ = '"';
        *end++ = ',';
    }
    json->len = (size_t)(end - json->data);
}

/* Makes as many of the request's ids as can be had without waiting. */
static sortid_status fill(source *self, draw *request, sortid_error *why) {
    size_t wanted = request->remaining, stride = self->info->text_size;
    sortid_status status = SORTID_OK;
    while (request->remaining && status == SORTID_OK) {
        size_t made = 0;
        if (request->wants_word) {
            status = sortid_try_generate(self->scheme, SORTID_NOW, SORTID_OUTPUT_WORDS,
                                         &request->word, 1, &made, why);
        } else {
            char chunk[CHUNK_BYTES];
            size_t room = sizeof chunk / stride;
            size_t count = request->remaining < room ? request->remaining : room;
            status = sortid_try_generate(self->scheme, SORTID_NOW, SORTID_OUTPUT_TEXT, chunk, count,
                                         &made, why);
            if (status == SORTID_OK || status == SORTID_BUSY)
                add_ids(&request->json, chunk, stride, made);
        }
        request->remaining -= made;
    }
    if (request->remaining < wanted) {
        if (self->failure.status != SORTID_OK)
            log_info("%s: issuing ids again", self->name);
        self->failure.status = SORTID_OK;
        self->stalled_since = 0;
    }
    if (status == SORTID_BUSY && !self->stalled_since)
        self->stalled_since = clock_monotonic();
    return status;
}

static void note_failure(source *self, const sortid_error *why) {
    if (self->failure.status != why->status)
        log_error("%s: %s", self->name, why->message);
    self->failure = *why;
    self->stalled_since = 0;
}

static draw_queue *queue_of(source *self, const draw *request) {
    return request->count == 1 ? &self->singles : &self->batches;
}

static void leave_queue(source *self, draw *request) {
    draw_queue *queue = queue_of(self, request);
    TAILQ_REMOVE(&queue->draws, request, link);
    queue->wanted -= request->remaining;
    request->waiting_on = NULL;
}

void source_cancel(draw *request) {
    source *self = request->waiting_on;
    if (!self)
        return;
    leave_queue(self, request);
    uint64_t taken = request->count - request->remaining;
    uint64_t served = queue_of(self, request)->served - request->served_before;
    if (taken && served > taken)
        backlog_note_loss(&self->backlog, served - taken, clock_monotonic());
}

static void finish(source *self, draw *request, const sortid_error *failure) {
    if (request->waiting_on)
        leave_queue(self, request);
    if (request == &self->probe) {
        buffer_free(&request->json);
        return;
    }
    if (!failure)
        self->issued += request->count;
    request->finished(request, failure);
}

/* Finishes the request, unless it has to wait. */
static bool attempt(source *self, draw *request) {
    sortid_error why;
    size_t wanted = request->remaining;
    sortid_status status = fill(self, request, &why);
    if (request->waiting_on) {
        draw_queue *queue = queue_of(self, request);
        queue->wanted -= wanted - request->remaining;
        queue->served += wanted - request->remaining;
        if (status == SORTID_OK && queue == &self->batches)
            backlog_note_delivery(&self->backlog, request->count);
    }
    if (status == SORTID_BUSY)
        return false;
    if (status != SORTID_OK)
        note_failure(self, &why);
    finish(self, request, status == SORTID_OK ? NULL : &why);
    return true;
}

static draw *first_waiting(source *self) {
    return TAILQ_FIRST(self->singles.wanted ? &self->singles.draws : &self->batches.draws);
}

static void refuse_excess(source *self, draw *request) {
    sortid_error why;
    if (request->count > self->backlog.capacity)
        describe(&why, SORTID_BUSY,
                 "this format makes at most %" PRIu64 " ids within the server's --wait-timeout; "
                 "ask for fewer",
                 self->backlog.capacity);
    else
        describe(&why, SORTID_BUSY,
                 "more ids are asked of this scheme than it can make in time; try again later");
    finish(self, request, &why);
}

/* After the room has shrunk, the newest batches stay: they have the most time left. */
static bool is_crowded_out(const source *self, const draw *request) {
    return request->count > 1 && request->remaining == request->count &&
           request->ahead > self->backlog.room &&
           self->batches.wanted - request->count > self->backlog.room;
}

static void resume(void *owner, const sortid_error *failure) {
    source *self = owner;
    if (failure)
        note_failure(self, failure);
    for (draw *request; (request = first_waiting(self));) {
        if (failure) {
            finish(self, request, failure);
        } else if (is_crowded_out(self, request)) {
            refuse_excess(self, request);
        } else if (!attempt(self, request)) {
            waiter_wait(self->waiter);
            return;
        }
    }
}

static void join_queue(source *self, draw *request) {
    draw_queue *queue = queue_of(self, request);
    int64_t now = clock_monotonic();
    if (!backlog_admits(&self->backlog, queue->wanted, request->count, now)) {
        refuse_excess(self, request);
        return;
    }
    request->waiting_on = self;
    request->deadline = now + self->backlog.wait_ms;
    request->ahead = queue->wanted;
    request->served_before = queue->served;
    queue->wanted += request->remaining;
    TAILQ_INSERT_TAIL(&queue->draws, request, link);
    waiter_wait(self->waiter);
}

void source_draw(source *self, draw *request) {
    sortid_error why;
    if (self->lease && !lease_is_current(self->lease, &why)) {
        finish(self, request, &why);
        return;
    }
    request->remaining = request->count;
    bool is_next = !self->singles.wanted && !queue_of(self, request)->wanted;
    if (!is_next || request->count > self->backlog.capacity || !attempt(self, request))
        join_queue(self, request);
}

bool source_draw_named(source *self, const char *name, size_t len, buffer *json,
                       sortid_error *why) {
    sortid_id id;
    if (sortid_generate_named(self->scheme, name, len, &id, why) != SORTID_OK)
        return false;
    char text[SORTID_TEXT_SIZE];
    add_ids(json, text, sortid_format(self->scheme, &id, text, sizeof text) + 1, 1);
    self->issued++;
    return true;
}

void source_expire(source *self, int64_t now) {
    draw_queue *queues[] = {&self->singles, &self->batches};
    for (size_t i = 0; i < 2; i++) {
        for (draw *oldest; (oldest = TAILQ_FIRST(&queues[i]->draws)) && oldest->deadline <= now;) {
            sortid_error why;
            describe(&why, SORTID_BUSY,
                     "the ids were not ready within %d ms, held up by the format's rate, the "
                     "clock or the disk; try again%s",
                     (int)self->backlog.wait_ms, oldest->count > 1 ? ", or ask for fewer" : "");
            source_cancel(oldest);
            finish(self, oldest, &why);
        }
    }
}

bool source_ready(source *self, sortid_error *why) {
    if (self->info->traits & SORTID_NAMED)
        return true;
    if (self->lease && !lease_is_current(self->lease, why))
        return false;
    bool in_doubt = self->failure.status != SORTID_OK || self->stalled_since;
    if (!self->probe.waiting_on && (in_doubt || !(self->info->traits & SORTID_COUNTED)))
        source_draw(self, &self->probe);

    if (self->failure.status != SORTID_OK) {
        *why = self->failure;
        return false;
    }
    int64_t patience = STALL_MS + self->info->tick / SORTID_MILLISECOND;
    if (self->stalled_since && clock_monotonic() - self->stalled_since > patience)
        return fail(why, SORTID_BUSY, "waiting for the clock or the disk");
    return true;
}

static bool can_issue(source *self, sortid_error *why) {
    sortid_id id;
    if (self->info->traits & SORTID_NAMED)
        return sortid_generate_named(self->scheme, "", 0, &id, why) == SORTID_OK;
    bool is_complete = self->info->traits & SORTID_GENERATES;
    if (is_complete && self->lease)
        return true;
    if (is_complete && (self->info->traits & SORTID_SHARES_STATE) &&
        sortid_wait(self->scheme, SORTID_NOW, why) != SORTID_OK)
        return false;
    if (is_complete && (self->info->traits & SORTID_COUNTED))
        return true;
    size_t made;
    sortid_status status =
        sortid_try_generate(self->scheme, SORTID_NOW, SORTID_OUTPUT_IDS, &id, 1, &made, why);
    return status == SORTID_OK || status == SORTID_BUSY;
}

bool source_start(source *self, struct event_base *base, sortid_error *why) {
    if (!can_issue(self, why))
        return fail(why, why->status, "%s: %s", self->name, why->message);
    self->probe.count = 1;
    self->waiter = waiter_new(base, self->scheme, resume, self);
    return self->waiter || fail(why, SORTID_ERR_SYSTEM, "cannot start a thread");
}
