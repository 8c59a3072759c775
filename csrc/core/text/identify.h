/* What a bare text or bare bits could be, before any surroundings are known. */
#pragma once

#include "../format/scheme.h"

/* Shorter numbers are counts, amounts and Unix times far more often than ids. */
#define SHORTEST_NUMBER 17

typedef struct text_shape {
    size_t len, digits, lower, upper;
    size_t changes; /* between digits, lower case, upper case and other characters */
} text_shape;

INTERNAL text_shape shape_of(const char *text, size_t len);
/* sortid_identify, for a text whose shape is known. `needs_time` leaves out untimed formats. */
INTERNAL size_t identify_shaped(const char *text, const text_shape *shape, sortid_time now,
                                bool needs_time, sortid_match *out);
/* The library's own scheme for a spec that identify.c lists. NULL without memory. */
INTERNAL const sortid_scheme *identify_scheme(const char *spec);
/* Reads bits under such a spec, or for NULL as a UUID. False if they do not fit. */
INTERNAL bool identify_bits(const char *spec, u192 bits, sortid_time now, sortid_match *out);
/* Whether it holds a time, and a plausible one. */
INTERNAL bool match_is_dated(const sortid_match *match);
