#include "backlog.h"

#define UNLIMITED (UINT64_MAX / 2)

/* The room grows by one id for so many delivered, which keeps losses to a few percent. */
enum { DELIVERED_PER_GROWTH = 32 };

backlog backlog_for(const sortid_scheme *scheme, int64_t wait_ms) {
    backlog self = {.wait_ms = wait_ms, .capacity = UNLIMITED, .room = UNLIMITED};
    const sortid_info *info = sortid_scheme_info(scheme);
    if (!(info->traits & SORTID_NUMBERED))
        return self;
    /* The wait may begin and end in the middle of a tick. */
    uint64_t ticks = (uint64_t)((wait_ms * SORTID_MILLISECOND + info->tick - 1) / info->tick) + 1;
    sortid_field fields[SORTID_FIELDS_MAX];
    for (size_t i = sortid_fields(scheme, NULL, fields); i--;)
        if (fields[i].role == SORTID_ROLE_SEQUENCE && ticks <= UNLIMITED >> fields[i].bits)
            self.capacity = ticks << fields[i].bits;
    return self;
}

bool backlog_admits(backlog *self, uint64_t ahead, uint64_t count, int64_t now) {
    if (now > self->wary_until)
        self->room = UNLIMITED;
    /* An eighth to spare, for ticks that are missed. */
    if (ahead + ahead / 8 + count <= self->capacity && (count == 1 || ahead <= self->room))
        return true;
    if (count <= self->capacity)
        self->wary_until = now + self->wait_ms;
    return false;
}

void backlog_note_loss(backlog *self, uint64_t served_ahead, int64_t now) {
    /* One client that gives up is no overload, and must not cost the others their places. */
    if (now <= self->wary_until && served_ahead / 2 < self->room)
        self->room = served_ahead / 2;
    self->wary_until = now + self->wait_ms;
}

void backlog_note_delivery(backlog *self, uint64_t count) {
    if (self->room < UNLIMITED)
        self->room += (count + DELIVERED_PER_GROWTH - 1) / DELIVERED_PER_GROWTH;
}
