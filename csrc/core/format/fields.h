/* Taking an id apart into fields. */
#pragma once

#include "scheme.h"

/* How far a field's value is shifted against its pieces: UUID v2 keeps only its time's top. */
INTERNAL unsigned lost_bits(const sortid_scheme *scheme, const piece *part);
INTERNAL wide field_take(const sortid_scheme *scheme, const char *name, wide bits);
/* Drops whatever of `value` the field cannot hold. */
INTERNAL wide field_place(const sortid_scheme *scheme, const char *name, wide value);
INTERNAL wide field_mask(const sortid_scheme *scheme, const char *name);
/* The highest piece of a field, or NULL. */
INTERNAL const piece *field_named(const sortid_scheme *scheme, const char *name);
