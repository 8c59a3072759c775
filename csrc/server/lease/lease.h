/* Holds a worker for one scheme: a thread does the tasks of the core's lease. */
#ifndef SORTIDD_LEASE_H
#define SORTIDD_LEASE_H

#include <stdbool.h>
#include <stdint.h>

#include "options.h"
#include "sortid.h"

typedef struct lease lease;

bool lease_is_wanted(const sortid_scheme *scheme);
/* The name, scheme and settings must outlive the lease. */
lease *lease_new(const char *name, const sortid_scheme *scheme, const options *settings,
                 sortid_error *why);
/* These two may be called twice, and neither waits. */
bool lease_start(lease *self, sortid_error *why);
void lease_stop(lease *self);

/* After lease_stop, or because the clock was wrong from the start. */
bool lease_has_ended(lease *self);
sortid_lease_status lease_look(lease *self);
/* 0 while the lease has had no worker. */
uint64_t lease_field(lease *self, const char *name);
/* Whether the clock lies within the lease. This is for quick and clear refusals; it is the core
 * that keeps each id within the lease. */
bool lease_is_current(lease *self, sortid_error *why);

#endif
