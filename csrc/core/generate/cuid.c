/* cuid and cuid2. Their fingerprints are random, and say nothing of the host. */
#include "generators.h"
#include "../format/time.h"
#include "request.h"

#define CUID2_COUNTER_START_LIMIT 476782367

static u192 cuid_of(request *call, uint64_t tick, uint64_t counter, uint64_t fingerprint) {
    const uint64_t values[4] = {tick, counter, fingerprint,
                                random_below(call->random, CUID_BLOCK * CUID_BLOCK)};
    return cuid_join(values);
}

static sortid_status cuid_live_locked(request *call, space *here) {
    progress *live = &here->live;
    uint64_t tick;
    TRY(request_live_tick(call, here, &tick));
    if (live->reseeded)
        here->fingerprint[0] = random_below(call->random, CUID_BLOCK);
    live->reseeded = false;
    for (size_t i = 0; i < call->count; i++) {
        uint64_t counter = live->started ? (live->number + 1) % CUID_BLOCK : 0;
        /* A counter that wraps within a millisecond carries into the next. */
        uint64_t own_tick =
            !live->started || tick > live->tick ? tick : live->tick + (counter == 0);
        if (own_tick > call->scheme->last_tick)
            return tick_refuse_last(call->scheme, call->why);
        live->started = true;
        live->tick = own_tick;
        live->number = counter;
        call->ids[i] = cuid_of(call, own_tick, counter, here->fingerprint[0]);
    }
    return SORTID_OK;
}

MAKER(cuid_live)

sortid_status cuid_given(request *call) {
    uint64_t tick;
    TRY(request_unordered_tick(call, &tick));
    for (size_t i = 0; i < call->count; i++) {
        uint64_t counter = random_below(call->random, CUID_BLOCK);
        call->ids[i] = cuid_of(call, tick, counter, random_below(call->random, CUID_BLOCK));
    }
    return SORTID_OK;
}

/* `salt` has `length` digits, and `fingerprint` at most CUID2_LONGEST. */
static void cuid2_compose(char letter, uint64_t unix_ms, const char *salt, uint64_t counter,
                          const char *fingerprint, unsigned length, char *out) {
    char input[128], digits[160];
    builder joined = BUILDER(input);
    builder_append(&joined, "%.*s", (int)radix_spell_base36(unix_ms, digits, 0), digits);
    builder_append(&joined, "%.*s", (int)length, salt);
    builder_append(&joined, "%.*s%s", (int)radix_spell_base36(counter, digits, 0), digits,
                   fingerprint);
    uint8_t hash[64];
    sha3_512(input, joined.len, hash);
    memset(digits, '0', sizeof digits);
    radix_spell_long(hash, sizeof hash, 36, digits);
    out[0] = letter;
    memcpy(out + 1, digits + 2, length - 1);
    out[length] = '\0';
}

/* Hands out the counter, and two words that stand for the process. */
static sortid_status cuid2_count_locked(request *call, space *here) {
    progress *live = &here->live;
    if (live->reseeded) {
        live->number = random_below(call->random, CUID2_COUNTER_START_LIMIT);
        here->fingerprint[0] = random_bits(call->random, 64);
        here->fingerprint[1] = random_bits(call->random, 64);
        live->reseeded = false;
    }
    live->number++;
    call->ids[0] = (u192){live->number, here->fingerprint[0], here->fingerprint[1]};
    return SORTID_OK;
}

sortid_status cuid2_spell(request *call, char *out) {
    TRY(request_in_space(call, cuid2_count_locked));
    char salt[CUID2_LONGEST], fingerprint[CUID2_LONGEST + 1] = {0};
    unsigned length = call->scheme->length;
    for (unsigned i = 0; i < length; i++)
        salt[i] = BASE36[random_below(call->random, 36)];
    radix_spell_base36(call->ids[0].middle, fingerprint, CUID2_LONGEST / 2);
    radix_spell_base36(call->ids[0].top, fingerprint + CUID2_LONGEST / 2, CUID2_LONGEST / 2);
    cuid2_compose((char)('a' + random_below(call->random, 26)),
                  (uint64_t)timeline_clock(call->scheme) / SORTID_MILLISECOND, salt,
                  call->ids[0].low, fingerprint, length, out);
    return SORTID_OK;
}
