/* A small module that unpacks core.wasm in pages. As LZMA in base 64 the core gzips a quarter
 * smaller than in hex, and browsers have no decompressor that answers at once. In JavaScript this
 * would take over 100 ms at each import.
 * It reads only what scripts/build-wasm writes: a raw stream with lc=3, lp=0 and pb=0. */
#include <stdbool.h>
#include <stdint.h>

enum { STATES = 12, FIRST_STATE_AFTER_COPY = 7, CERTAIN = 2048 };

/* How likely a bit is to be 0, out of CERTAIN, less the half that it starts at. */
typedef int16_t chance;
typedef struct {
    chance is_medium, is_long, shorts[8], mediums[8], longs[256];
} length_chances;

static chance is_copy[STATES], is_repeat[STATES], is_older[STATES], is_past_second[STATES],
    is_fourth[STATES], has_length[STATES];
static chance literals[8][3][256], distance_classes[4][64], near_bits[128], low_bits[16];
static length_chances new_lengths, repeat_lengths;

static const uint8_t *packed;
static uint32_t range, code;

static void refill(void) {
    if (range >> 24 == 0) {
        range <<= 8;
        code = code << 8 | *packed++;
    }
}

static unsigned bit(chance *zero) {
    unsigned odds = (unsigned)(*zero + CERTAIN / 2);
    uint32_t split = range / CERTAIN * odds;
    bool is_one = code >= split;
    code -= is_one ? split : 0;
    range = is_one ? range - split : split;
    *zero = (chance)(*zero + (is_one ? -(int)(odds / 32) : (int)((CERTAIN - odds) / 32)));
    refill();
    return is_one;
}

static unsigned even_bit(void) {
    range /= 2;
    bool is_one = code >= range;
    code -= is_one ? range : 0;
    refill();
    return is_one;
}

/* `node` is a 1, followed by the bits that are known already. */
static unsigned highest_first(chance *tree, unsigned width, unsigned node) {
    while (node >> width == 0)
        node = 2 * node + bit(&tree[node]);
    return node - (1U << width);
}

static unsigned lowest_first(chance *tree, unsigned width) {
    return __builtin_bitreverse32(highest_first(tree, width, 1)) >> (32 - width);
}

static unsigned read_length(length_chances *chances) {
    if (!bit(&chances->is_medium))
        return 2 + highest_first(chances->shorts, 3, 1);
    return bit(&chances->is_long) ? 18 + highest_first(chances->longs, 8, 1)
                                  : 10 + highest_first(chances->mediums, 3, 1);
}

static unsigned read_distance(unsigned length) {
    unsigned class = highest_first(distance_classes[length < 5 ? length - 2 : 3], 6, 1);
    if (class < 4)
        return 1 + class;
    unsigned width = class / 2 - 1, value = (2 + class % 2) << width;
    if (class < 14)
        return 1 + value + lowest_first(&near_bits[value - class], width);
    while (width > 4)
        value += even_bit() << --width;
    return 1 + value + lowest_first(low_bits, 4);
}

/* `guess` points to the byte that would have continued a copy, if one came just before. */
static uint8_t read_literal(uint8_t previous, const uint8_t *guess) {
    chance(*trees)[256] = literals[previous >> 5];
    unsigned node = 1;
    for (int shift = 7; guess && shift >= 0; shift--) {
        unsigned guessed = *guess >> shift & 1;
        node = 2 * node + bit(&trees[1 + guessed][node]);
        if (node % 2 != guessed)
            break;
    }
    return (uint8_t)highest_first(trees[0], 8, node);
}

/* Which of the last four distances comes again. */
static unsigned read_age(unsigned state) {
    if (!bit(&is_older[state]))
        return 0;
    return bit(&is_past_second[state]) ? 2 + bit(&is_fourth[state]) : 1;
}

/* Puts the copy's distance first in `distances`, and gives its length. */
static unsigned read_copy(unsigned *state, unsigned distances[4]) {
    bool repeats = bit(&is_repeat[*state]);
    unsigned age = repeats ? read_age(*state) : 3, length = 1;
    if (age > 0 || bit(&has_length[*state]))
        length = read_length(repeats ? &repeat_lengths : &new_lengths);
    unsigned distance = repeats ? distances[age] : read_distance(length);
    for (; age > 0; age--)
        distances[age] = distances[age - 1];
    distances[0] = distance;
    if (*state >= FIRST_STATE_AFTER_COPY)
        *state = 10 + repeats;
    else
        *state = 7 + repeats + (length == 1);
    return length;
}

__attribute__((export_name("unpack"))) void unpack(const uint8_t *in, uint8_t *out, unsigned size) {
    range = UINT32_MAX;
    for (packed = in; packed < in + 5; packed++)
        code = code << 8 | *packed;
    unsigned distances[4] = {1, 1, 1, 1};
    for (unsigned at = 0, state = 0; at < size;) {
        if (bit(&is_copy[state])) {
            for (unsigned length = read_copy(&state, distances); length > 0; length--, at++)
                out[at] = out[at - distances[0]];
        } else {
            const uint8_t *guess = state >= FIRST_STATE_AFTER_COPY ? &out[at - distances[0]] : 0;
            out[at] = read_literal(at ? out[at - 1] : 0, guess);
            at++;
            state = state < 4 ? 0 : state - (state < 10 ? 3 : 6);
        }
    }
}
