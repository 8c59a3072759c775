/* SHA3-512 (FIPS 202), for cuid2. */
#include "crypto.h"

#define SHA3_RATE 72

static void keccak_permute(uint64_t lanes[25]) {
    /* Indexed by x + 5y. */
    static const uint8_t turns[25] = {0,  1,  62, 28, 27, 36, 44, 6,  55, 20, 3,  10, 43,
                                      25, 39, 41, 45, 15, 21, 8,  18, 2,  61, 56, 14};
    unsigned shift_register = 1;
    for (int round = 0; round < 24; round++) {
        uint64_t parity[5], moved[25];
        for (int x = 0; x < 5; x++)
            parity[x] = lanes[x] ^ lanes[x + 5] ^ lanes[x + 10] ^ lanes[x + 15] ^ lanes[x + 20];
        for (int x = 0; x < 5; x++) {
            uint64_t theta = parity[(x + 4) % 5] ^ rotate64(parity[(x + 1) % 5], 1);
            for (int y = 0; y < 5; y++)
                moved[y + 5 * ((2 * x + 3 * y) % 5)] =
                    rotate64(lanes[x + 5 * y] ^ theta, turns[x + 5 * y]);
        }
        for (int row = 0; row < 25; row += 5)
            for (int x = 0; x < 5; x++)
                lanes[row + x] =
                    moved[row + x] ^ (~moved[row + (x + 1) % 5] & moved[row + (x + 2) % 5]);
        for (int bit = 0; bit < 7; bit++) {
            lanes[0] ^= (uint64_t)(shift_register & 1) << ((1 << bit) - 1);
            shift_register = shift_register << 1 ^ (shift_register >> 7) * 0x171;
        }
    }
}

void sha3_512(const void *data, size_t size, uint8_t out[64]) {
    uint64_t lanes[25] = {0};
    size_t at = 0;
    for (size_t i = 0; i < size; i++) {
        lanes[at / 8] ^= (uint64_t)((const uint8_t *)data)[i] << 8 * (at % 8);
        if (++at == SHA3_RATE) {
            keccak_permute(lanes);
            at = 0;
        }
    }
    lanes[at / 8] ^= UINT64_C(0x06) << 8 * (at % 8);
    lanes[SHA3_RATE / 8 - 1] ^= UINT64_C(1) << 63;
    keccak_permute(lanes);
    for (size_t i = 0; i < 64; i++)
        out[i] = (uint8_t)(lanes[i / 8] >> 8 * (i % 8));
}
