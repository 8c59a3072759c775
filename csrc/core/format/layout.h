/* Where each field lies, and the passage between an id's bits and a sortid_id. */
#pragma once

#include "scheme.h"

INTERNAL u192 segment_mask(const segment *part);
/* The segment's share of a field's value, moved to its place in the id. */
INTERNAL u192 segment_place(const segment *part, u192 field);
/* The reverse: the segment's bits of an id, moved to their place in the field. */
INTERNAL u192 segment_take(const segment *part, u192 id);
INTERNAL bool segment_is(const segment *part, const char *name);
INTERNAL void layout_settle(sortid_scheme *scheme);
INTERNAL_HOT u192 layout_place_tick(const sortid_scheme *scheme, uint64_t tick);
INTERNAL_HOT uint64_t layout_tick_of(const sortid_scheme *scheme, u192 id);
/* Spreads a number of free_bits bits over the free runs, keeping its order. */
INTERNAL_HOT uint64_t layout_place_free(const sortid_scheme *scheme, uint64_t number);
INTERNAL_HOT void id_store(const sortid_scheme *scheme, u192 bits, sortid_id *out);
INTERNAL size_t id_label_length(const sortid_id *id, size_t most);
/* Zero for formats that have only text. */
INTERNAL_HOT u192 id_load(const sortid_scheme *scheme, const sortid_id *id);
