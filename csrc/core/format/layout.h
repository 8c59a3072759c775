/* Where each field lies, and the passage between an id's bits and a sortid_id. */
#pragma once

#include "scheme.h"

INTERNAL wide piece_mask(const piece *part);
/* The piece's share of a field's value, moved to its place in the id. */
INTERNAL wide piece_place(const piece *part, wide field);
/* The reverse: the piece's bits of an id, moved to their place in the field. */
INTERNAL wide piece_take(const piece *part, wide id);
INTERNAL bool piece_is(const piece *part, const char *name);
INTERNAL void lay_out(sortid_scheme *scheme);
INTERNAL_HOT wide place_tick(const sortid_scheme *scheme, uint64_t tick);
INTERNAL_HOT uint64_t tick_within(const sortid_scheme *scheme, wide id);
/* Spreads a number of free_bits bits over the free runs, keeping its order. */
INTERNAL_HOT uint64_t place_free(const sortid_scheme *scheme, uint64_t number);
INTERNAL_HOT void id_store(const sortid_scheme *scheme, wide bits, sortid_id *out);
INTERNAL size_t label_length(const sortid_id *id, size_t most);
/* Zero for formats that have only text. */
INTERNAL_HOT wide id_load(const sortid_scheme *scheme, const sortid_id *id);
