/* The core's own ChaCha20 and hashes, against OpenSSL's. Part of ../internals.c. */
#include <openssl/evp.h>

START_TEST(chacha20_agrees_with_openssl) {
    static const uint8_t zeros[CHACHA_BYTES];
    uint8_t key[CHACHA_KEY_BYTES], ours[CHACHA_BYTES], theirs[CHACHA_BYTES];
    uint64_t seed = 1;
    EVP_CIPHER_CTX *cipher = EVP_CIPHER_CTX_new();
    for (int round = 0; round < 100; round++) {
        int length;
        draw_bytes(&seed, key, sizeof key);
        EXPECT(EVP_EncryptInit_ex(cipher, EVP_chacha20(), NULL, key, zeros) &&
                   EVP_EncryptUpdate(cipher, theirs, &length, zeros, CHACHA_BYTES),
               "OpenSSL failed");
        for (vector_level level = LEVEL_SCALAR; level <= vector_best_level(); level++) {
            chacha20[level](key, ours);
            EXPECT(memcmp(ours, theirs, sizeof ours) == 0, "level %d differs", (int)level);
        }
    }
    EVP_CIPHER_CTX_free(cipher);
}
END_TEST

static void expect_digest(const char *name, const uint8_t *data, size_t size, const uint8_t *ours) {
    uint8_t theirs[EVP_MAX_MD_SIZE];
    size_t length;
    EXPECT(EVP_Q_digest(NULL, name, NULL, data, size, theirs, &length), "OpenSSL failed");
    EXPECT(memcmp(ours, theirs, length) == 0, "%s differs for %zu bytes", name, size);
}

START_TEST(hashes_agree_with_openssl) {
    static uint8_t data[100000];
    uint8_t ours[64];
    uint64_t seed = 1;
    for (size_t size = 0; size <= sizeof data; size += size < 300 ? 1 : size) {
        draw_bytes(&seed, data, size);
        for (digest_kind kind = DIGEST_MD5; kind <= DIGEST_SHA1; kind++) {
            digest hash = digest_start(kind);
            size_t first = (size_t)(draw(&seed) % (size + 1));
            digest_add(&hash, data, first);
            digest_add(&hash, data + first, size - first);
            digest_finish(&hash, ours);
            expect_digest(kind == DIGEST_MD5 ? "MD5" : "SHA1", data, size, ours);
        }
        sha3_512(data, size, ours);
        expect_digest("SHA3-512", data, size, ours);
    }
}
END_TEST

START_TEST(siphash_agrees_with_openssl) {
    size_t length = 8;
    const OSSL_PARAM short_output[] = {OSSL_PARAM_size_t("size", &length), OSSL_PARAM_END};
    uint64_t seed = 1;
    for (int round = 0; round < 100; round++) {
        uint8_t key[16], data[16], theirs[8];
        draw_bytes(&seed, key, sizeof key);
        draw_bytes(&seed, data, sizeof data);
        EXPECT(EVP_Q_mac(NULL, "SIPHASH", NULL, NULL, short_output, key, sizeof key, data,
                         sizeof data, theirs, sizeof theirs, NULL),
               "OpenSSL failed");
        const uint64_t words[2] = {load_le64(key), load_le64(key + 8)};
        EXPECT(siphash(words, load_le64(data), load_le64(data + 8)) == load_le64(theirs),
               "SipHash differs");
    }
}
END_TEST

static void add_crypto_tests(Suite *suite) {
    TCase *tests = add_case(suite, "crypto");
    tcase_add_test(tests, chacha20_agrees_with_openssl);
    tcase_add_test(tests, hashes_agree_with_openssl);
    tcase_add_test(tests, siphash_agrees_with_openssl);
}
