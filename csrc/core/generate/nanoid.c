/* Nano ID: each character drawn uniformly from an alphabet of any size. */
#include "generators.h"
#include "request.h"

sortid_status nanoid_spell(request *call, char *out) {
    const sortid_scheme *scheme = call->scheme;
    size_t symbols = strlen(scheme->alphabet);
    unsigned bits = floor_log2(symbols - 1) + 1, len = 0;
    while (len < scheme->length) {
        uint64_t word = random_bits(call->random, 64);
        for (unsigned left = 64; left >= bits && len < scheme->length; left -= bits, word >>= bits)
            if ((word & low_ones(bits)) < symbols)
                out[len++] = scheme->alphabet[word & low_ones(bits)];
    }
    out[len] = '\0';
    return SORTID_OK;
}
