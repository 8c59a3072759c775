/* Taking an id apart into fields. */
#pragma once

#include "scheme.h"

/* How far a field's value is shifted against its segments: UUID v2 keeps only its time's top. */
INTERNAL unsigned field_lost_bits(const sortid_scheme *scheme, const segment *part);
INTERNAL u192 field_take(const sortid_scheme *scheme, const char *name, u192 bits);
/* Drops whatever of `value` the field cannot hold. */
INTERNAL u192 field_place(const sortid_scheme *scheme, const char *name, u192 value);
INTERNAL u192 field_mask(const sortid_scheme *scheme, const char *name);
/* The highest segment of a field, or NULL. */
INTERNAL const segment *field_named(const sortid_scheme *scheme, const char *name);
