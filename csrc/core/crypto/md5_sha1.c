/* MD5 (RFC 1321) and SHA-1 (FIPS 180-4), which share their padding. They derive UUIDs v3 and v5
 * and file names, and guard nothing. */
#include "crypto.h"

static void md5_compress(uint32_t *state, const uint8_t *block) {
    static const uint32_t sines[64] = {
        0xd76aa478, 0xe8c7b756, 0x242070db, 0xc1bdceee, 0xf57c0faf, 0x4787c62a, 0xa8304613,
        0xfd469501, 0x698098d8, 0x8b44f7af, 0xffff5bb1, 0x895cd7be, 0x6b901122, 0xfd987193,
        0xa679438e, 0x49b40821, 0xf61e2562, 0xc040b340, 0x265e5a51, 0xe9b6c7aa, 0xd62f105d,
        0x02441453, 0xd8a1e681, 0xe7d3fbc8, 0x21e1cde6, 0xc33707d6, 0xf4d50d87, 0x455a14ed,
        0xa9e3e905, 0xfcefa3f8, 0x676f02d9, 0x8d2a4c8a, 0xfffa3942, 0x8771f681, 0x6d9d6122,
        0xfde5380c, 0xa4beea44, 0x4bdecfa9, 0xf6bb4b60, 0xbebfbc70, 0x289b7ec6, 0xeaa127fa,
        0xd4ef3085, 0x04881d05, 0xd9d4d039, 0xe6db99e5, 0x1fa27cf8, 0xc4ac5665, 0xf4292244,
        0x432aff97, 0xab9423a7, 0xfc93a039, 0x655b59c3, 0x8f0ccc92, 0xffeff47d, 0x85845dd1,
        0x6fa87e4f, 0xfe2ce6e0, 0xa3014314, 0x4e0811a1, 0xf7537e82, 0xbd3af235, 0x2ad7d2bb,
        0xeb86d391};
    static const uint8_t turns[4][4] = {
        {7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};
    static const uint8_t first_word[4] = {0, 1, 5, 0}, word_stride[4] = {1, 5, 3, 7};
    uint32_t a = state[0], b = state[1], c = state[2], d = state[3];
    for (size_t i = 0; i < 64; i++) {
        size_t stage = i / 16, word = (first_word[stage] + word_stride[stage] * i) % 16;
        uint32_t mixed = stage == 0   ? (b & c) | (~b & d)
                         : stage == 1 ? (d & b) | (~d & c)
                         : stage == 2 ? b ^ c ^ d
                                      : c ^ (b | ~d);
        uint32_t sum = a + mixed + sines[i] + load_le32(block + 4 * word);
        a = d, d = c, c = b, b += rotate32(sum, turns[stage][i % 4]);
    }
    state[0] += a, state[1] += b, state[2] += c, state[3] += d;
}

static void sha1_compress(uint32_t *state, const uint8_t *block) {
    static const uint32_t roots[4] = {0x5a827999, 0x6ed9eba1, 0x8f1bbcdc, 0xca62c1d6};
    uint32_t w[80], a = state[0], b = state[1], c = state[2], d = state[3], e = state[4];
    for (size_t i = 0; i < 80; i++) {
        w[i] = i < 16 ? load_be32(block + 4 * i)
                      : rotate32(w[i - 3] ^ w[i - 8] ^ w[i - 14] ^ w[i - 16], 1);
        uint32_t mixed = i / 20 == 0   ? (b & c) | (~b & d)
                         : i / 20 == 2 ? (b & c) | (b & d) | (c & d)
                                       : b ^ c ^ d;
        uint32_t sum = rotate32(a, 5) + mixed + e + roots[i / 20] + w[i];
        e = d, d = c, c = rotate32(b, 30), b = a, a = sum;
    }
    state[0] += a, state[1] += b, state[2] += c, state[3] += d, state[4] += e;
}

digest digest_start(digest_kind kind) {
    return (digest){kind, {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0}, 0, {0}};
}

void digest_add(digest *hash, const void *data, size_t size) {
    for (size_t i = 0; i < size; i++) {
        hash->block[hash->length++ % 64] = ((const uint8_t *)data)[i];
        if (hash->length % 64 == 0)
            (hash->kind == DIGEST_MD5 ? md5_compress : sha1_compress)(hash->state, hash->block);
    }
}

void digest_finish(digest *hash, uint8_t out[20]) {
    bool little_endian = hash->kind == DIGEST_MD5;
    uint8_t length[8];
    for (int i = 0; i < 8; i++)
        length[little_endian ? i : 7 - i] = (uint8_t)(hash->length * 8 >> 8 * i);
    digest_add(hash, "\x80", 1);
    while (hash->length % 64 != 56)
        digest_add(hash, "", 1);
    digest_add(hash, length, 8);
    for (size_t i = 0; i < 5; i++)
        (little_endian ? store_le32 : store_be32)(out + 4 * i, hash->state[i]);
}

uint64_t digest_short(const void *data, size_t size) {
    digest hash = digest_start(DIGEST_SHA1);
    uint8_t result[20];
    digest_add(&hash, data, size);
    digest_finish(&hash, result);
    return load_be64(result);
}
