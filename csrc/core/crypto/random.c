#include "random.h"
#include "../base/error.h"
#include "../platform/platform.h"

#define REFILLS_PER_SEED 65536

static _Thread_local random_stream thread_stream;

random_stream *random_of_thread(void) {
    random_stream *stream = &thread_stream;
#if defined(__GNUC__) && !defined(__wasm__)
    /* Hides where the pointer came from, or GCC would look it up again for each use. */
    __asm__("" : "+r"(stream));
#endif
    return stream;
}

void random_start(random_stream *stream) {
    stream->used = CHACHA_BYTES;
    stream->refills = 0;
}

static void random_refill(random_stream *stream) {
    chacha20[vector_best_level()](stream->buffer, stream->buffer);
    stream->used = CHACHA_KEY_BYTES;
    if (++stream->refills >= REFILLS_PER_SEED)
        stream->fork_stamp = 0;
}

COLD sortid_status random_seed(random_stream *stream, uint64_t fork_stamp, sortid_time second,
                               sortid_error *why) {
    stream->fork_stamp = 0;
    int error = entropy_fill(stream->buffer, CHACHA_KEY_BYTES);
    if (error)
        return FAIL(why, SYSTEM,
                    "the system gave no entropy (%s); let this process use its random source",
                    strerror(error));
    random_start(stream);
    stream->fork_stamp = fork_stamp;
    stream->second = second;
    return SORTID_OK;
}

sortid_status random_prepare(random_stream *stream, uint64_t fork_stamp, sortid_error *why) {
    sortid_time second = clock_heartbeat();
    if (RARELY(stream->fork_stamp != fork_stamp || stream->second != second))
        return random_seed(stream, fork_stamp, second, why);
    return SORTID_OK;
}

uint64_t random_bits(random_stream *stream, unsigned bits) {
    if (RARELY(stream->used > CHACHA_BYTES - 8))
        random_refill(stream);
    uint64_t word = load_le64(stream->buffer + stream->used);
    stream->used += (bits + 7) / 8;
    return word & UINT64_MAX >> (64 - bits);
}

size_t random_take(random_stream *stream, uint8_t *out, size_t most) {
    size_t size = (size_t)least(most, CHACHA_BYTES - stream->used);
    memcpy(out, stream->buffer + stream->used, size);
    stream->used += (uint32_t)size;
    return size;
}

uint64_t random_below(random_stream *stream, uint64_t limit) {
    unsigned bits = floor_log2(limit - (limit > 1)) + 1;
    for (;;) {
        uint64_t value = random_bits(stream, bits);
        if (value < limit)
            return value;
    }
}

void sortid_reseed(void) {
    fork_stamp_renew();
}
