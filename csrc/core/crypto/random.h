/* Buffered random bits, one stream a thread. Each refill takes its key from the block before and
 * overwrites it, so that no old key is kept. */
#pragma once

#include "crypto.h"

typedef struct random_stream {
    uint64_t fork_stamp; /* 0 until seeded, and when the seed is used up */
    sortid_time second;  /* in which it was seeded */
    uint32_t used, refills;
    uint8_t buffer[CHACHA_BYTES]; /* starts with the next key */
} random_stream;

INTERNAL_HOT random_stream *random_of_thread(void);
INTERNAL void random_start(random_stream *stream);
/* Seeds afresh after a fork, a reseed or 64 MB, and in each new second, so that copies of a
 * restored machine part as soon as their clocks move. */
INTERNAL_HOT sortid_status random_prepare(random_stream *stream, uint64_t fork_stamp,
                                          sortid_error *why);
/* 1 to 64 random bits. */
INTERNAL_HOT uint64_t random_bits(random_stream *stream, unsigned bits);
/* Moves out up to `most` bytes, as many as need no refill, and gives their number. */
INTERNAL_HOT size_t random_take(random_stream *stream, uint8_t *out, size_t most);
/* Uniform below `limit`, which is at least 1. */
INTERNAL uint64_t random_below(random_stream *stream, uint64_t limit);
