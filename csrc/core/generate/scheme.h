/* Making a scheme: its spec is read, and it is given the generators of its format's method. */
#pragma once

#include "../format/scheme.h"

/* Passes `status` on, and frees the scheme if that is a failure. */
INTERNAL sortid_status scheme_keep_or_free(sortid_scheme **scheme, sortid_status status);
/* A scheme that is attached to no state yet. */
INTERNAL sortid_status scheme_create(const char *spec, size_t len, sortid_scheme **out,
                                     sortid_error *why);
