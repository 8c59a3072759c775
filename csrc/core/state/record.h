/* The content of a state file; docs/state-files.md describes it.
 *
 * Ids are counted in positions: tick and sequence together, or a ticket less one. Floor and
 * ceiling are counted in units, which are positions without their lowest bits: ticks, or blocks
 * of tickets. Every change is one atomic store, so no crash leaves a lock held or a value torn. */
#pragma once

#include "../format/scheme.h"

#define STATE_SUFFIX ".sortid"
#define TICKET_BLOCK_BITS 17
#define CHECK_BITS 16
#define UNIT_MAX ((UINT64_C(1) << (64 - CHECK_BITS)) - 1)

typedef _Atomic uint64_t shared_word;

typedef struct state_record {
    char magic[8];
    uint32_t version, kind;
    uint64_t layout_key, worker;
    int64_t epoch, tick;
    uint32_t unit_bits, reserved;
    char spec[384];
    uint64_t checksum;
    shared_word ceiling, floor; /* each with a checksum of its own in its lowest bits */
    shared_word boot;           /* which start of the system, and which file, `next` belongs to */
    shared_word next;           /* the first position not yet handed out */
    shared_word seal;           /* the complement of `next`, stored just after it */
    shared_word pace;           /* druuid: the tick, and how many ids it has had */
    shared_word syncs;          /* changed before each sync; nothing reads it */
    shared_word memory_kind;    /* 0 in a file; in memory, what its first user made it serve */
} state_record;

INTERNAL sortid_state_kind record_kind_for(const sortid_scheme *scheme);
INTERNAL_HOT unsigned record_unit_bits(const sortid_scheme *scheme);
INTERNAL_HOT uint64_t record_limit(const shared_word *limit);
INTERNAL void record_raise_limit(state_record *record, shared_word *limit, uint64_t unit);
INTERNAL void record_start(state_record *record, const sortid_scheme *scheme, uint64_t worker);
INTERNAL const char *const record_too_new;
/* What is wrong with the fixed part of a file of `size` bytes, or NULL. */
INTERNAL const char *record_header_fault(const state_record *record, uint64_t size);
INTERNAL const char *record_limits_fault(state_record *record);
/* `next` is never synced. Where it may be stale, all below the ceiling counts as handed out. */
INTERNAL void record_recover(state_record *record);
INTERNAL_HOT bool record_advance(state_record *record, uint64_t seen, uint64_t next);
