/* The ciphers and hashes that the core carries, so that no package needs a system library. */
#pragma once

#include "../base/vector.h"

/* ---- chacha20.c ---- */

#define CHACHA_BYTES 1024
#define CHACHA_KEY_BYTES 32

typedef void (*chacha_function)(const uint8_t *key, uint8_t *out);

/* `key` may lie inside `out`. */
INTERNAL const chacha_function chacha20[LEVEL_COUNT];

/* ---- md5_sha1.c ---- */

typedef enum digest_kind { DIGEST_MD5, DIGEST_SHA1 } digest_kind;

typedef struct digest {
    digest_kind kind;
    uint32_t state[5];
    uint64_t length;
    uint8_t block[64];
} digest;

INTERNAL digest digest_start(digest_kind kind);
INTERNAL void digest_add(digest *hash, const void *data, size_t size);
/* MD5 fills only the first 16 bytes with meaning. */
INTERNAL void digest_finish(digest *hash, uint8_t out[20]);
/* The first 8 bytes of the SHA-1. */
INTERNAL uint64_t digest_short(const void *data, size_t size);

/* ---- sha3.c ---- */

INTERNAL void sha3_512(const void *data, size_t size, uint8_t out[64]);

/* ---- siphash.c ---- */

INTERNAL uint64_t siphash(const uint64_t key[2], uint64_t first, uint64_t second);
