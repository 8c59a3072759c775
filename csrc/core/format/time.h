/* Between instants and a scheme's ticks. */
#pragma once

#include "scheme.h"

INTERNAL void time_settle(sortid_scheme *scheme);
INTERNAL_COLD sortid_status tick_refuse_last(const sortid_scheme *scheme, sortid_error *why);
INTERNAL_HOT sortid_status tick_at(const sortid_scheme *scheme, sortid_time time, uint64_t *tick,
                                   sortid_error *why);
/* The first instant that falls in a tick; every tick past the last starts where that ends. */
INTERNAL sortid_time tick_start(const sortid_scheme *scheme, uint64_t tick);
/* The first tick that starts at or after `time`. */
INTERNAL uint64_t tick_from(const sortid_scheme *scheme, sortid_time time);
/* `later` less `earlier`, without overflow; 0 if it is not later. */
INTERNAL_HOT uint64_t time_between(sortid_time earlier, sortid_time later);
INTERNAL_COLD sortid_status time_refuse_untimed(const sortid_scheme *scheme, sortid_error *why);
