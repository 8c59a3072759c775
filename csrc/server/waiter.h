/* A thread that calls sortid_wait for the event loop, which must never sleep or touch the disk. */
#pragma once

#include <event2/event.h>
#include <stdbool.h>

#include "sortid.h"

typedef struct waiter waiter;

/* Called in the event loop when a wait is over; `failure` is NULL if it went well. */
typedef void waiter_callback(void *owner, const sortid_error *failure);

waiter *waiter_new(struct event_base *base, const sortid_scheme *scheme, waiter_callback *woken,
                   void *owner);
/* Starts a wait, unless one is under way. */
void waiter_wait(waiter *self);
