/* Each vector version that this processor can run, against the scalar one. Part of ../internals.c.
 */

static const struct {
    const codec *codec;
    unsigned width, bits;
} vector_codecs[] = {
    {&hex_codec, 16, 64},  {&hex_codec, 24, 96},   {&hex_codec, 30, 120},  {&hex_codec, 32, 128},
    {&hex_codec, 40, 160}, {&uuid_codec, 36, 128}, {&ulid_codec, 26, 128}, {&typeid_codec, 26, 128},
};

static u192 draw_u192(uint64_t *seed, unsigned bits) {
    u192 value = {draw(seed), draw(seed), draw(seed)};
    return u192_and(value, u192_ones(bits));
}

START_TEST(the_best_level_is_chosen) {
#if defined(HAS_AVX2)
    bool has_512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vbmi2");
    vector_level expected = has_512                          ? LEVEL_AVX512
                            : __builtin_cpu_supports("avx2") ? LEVEL_AVX2
                                                             : LEVEL_128;
#elif defined(__SSE2__) || (defined(__aarch64__) && !defined(__AARCH64EB__))
    vector_level expected = LEVEL_128;
#else
    vector_level expected = LEVEL_SCALAR;
#endif
    printf("testing code paths up to level %d\n", (int)vector_best_level());
    EXPECT(vector_best_level() == expected, "level %d, not %d", (int)vector_best_level(),
           (int)expected);
}
END_TEST

START_TEST(encoders_agree) {
    enum { COUNT = 2000 };
    static u192 ids[COUNT];
    const codec *which = vector_codecs[_i].codec;
    unsigned width = vector_codecs[_i].width, bits = vector_codecs[_i].bits;
    uint64_t seed = (uint64_t)_i;
    for (unsigned i = 0; i < COUNT; i++)
        ids[i] = i < bits        ? u192_left(u192_of(1), i)
                 : i <= 2 * bits ? u192_ones(i - bits)
                                 : draw_u192(&seed, bits);
    size_t stride = width + 1;
    char *scalar = malloc(COUNT * stride), *vector = malloc(COUNT * stride);
    which->encode[LEVEL_SCALAR](ids, COUNT, scalar, stride, width);
    for (vector_level level = LEVEL_128; level <= vector_best_level(); level++) {
        memset(vector, '#', COUNT * stride);
        EXPECT(codec_encoder(which, level)(ids, COUNT, vector, stride, width) == width, "length");
        for (size_t at = 0; at < COUNT * stride; at += stride)
            EXPECT(memcmp(scalar + at, vector + at, stride) == 0, "level %d wrote %.*s for %s",
                   (int)level, (int)width, vector + at, scalar + at);
    }
    free(scalar);
    free(vector);
}
END_TEST

/* Every byte value in every place of some valid texts. */
START_TEST(decoders_agree) {
    const codec *which = vector_codecs[_i].codec;
    unsigned width = vector_codecs[_i].width;
    uint64_t seed = (uint64_t)_i;
    uint8_t digits[256];
    codec_digits(which, digits);
    char valid[64], *text = malloc(width);
    for (int round = 0; round < 8; round++) {
        u192 id = draw_u192(&seed, vector_codecs[_i].bits), scalar, vector;
        which->encode[LEVEL_SCALAR](&id, 1, valid, sizeof valid, width);
        EXPECT(which->decode[LEVEL_SCALAR](digits, valid, width, width, &scalar) &&
                   u192_equal(id, scalar),
               "%s does not read back", valid);
        for (unsigned change = 0; change < width * 256; change++) {
            memcpy(text, valid, width);
            text[change / 256] = (char)(change % 256);
            bool accepted = which->decode[LEVEL_SCALAR](digits, text, width, width, &scalar);
            for (vector_level level = LEVEL_128; level <= vector_best_level(); level++)
                EXPECT(codec_decoder(which, level)(digits, text, width, width, &vector) ==
                               accepted &&
                           (!accepted || u192_equal(scalar, vector)),
                       "level %d differs on %s with byte %u at %u", (int)level, valid, change % 256,
                       change / 256);
        }
    }
    free(text);
}
END_TEST

START_TEST(key_streams_agree) {
    /* The start of test vector 1 in RFC 8439, appendix A.1. */
    static const uint8_t zero_key_stream[8] = {0x76, 0xb8, 0xe0, 0xad, 0xa0, 0xf1, 0x3d, 0x90};
    uint8_t key[CHACHA_KEY_BYTES] = {0}, scalar[CHACHA_BYTES], vector[CHACHA_BYTES];
    chacha20[LEVEL_SCALAR](key, scalar);
    EXPECT(memcmp(scalar, zero_key_stream, sizeof zero_key_stream) == 0, "not ChaCha20");
    uint64_t seed = 1;
    for (int round = 0; round < 100; round++) {
        draw_bytes(&seed, key, sizeof key);
        chacha20[LEVEL_SCALAR](key, scalar);
        for (vector_level level = LEVEL_SCALAR; level <= vector_best_level(); level++) {
            memcpy(vector, key, sizeof key); /* in place, as the generator does it */
            chacha20[level](vector, vector);
            EXPECT(memcmp(scalar, vector, sizeof scalar) == 0, "level %d differs", (int)level);
        }
    }
}
END_TEST

static size_t long_word_by_single_steps(const search *in, size_t at) {
    for (; at < in->len; at++) {
        size_t len = run_end(in, at, SIZE_MAX, is_word_part) - at;
        if (len >= SHORTEST_DATED && may_hold_a_time(in, at, len))
            return at;
        at += len;
    }
    return in->len;
}

/* Words of many lengths, with any byte between them. */
START_TEST(word_scans_agree) {
    uint64_t seed = 1;
    for (int round = 0; round < 20000; round++) {
        size_t len = 16 + draw(&seed) % 120;
        char *text = malloc(len);
        for (size_t i = 0; i < len; i++)
            text[i] = (char)(draw(&seed) % 8 ? 'a' : draw(&seed));
        const search in = {.text = text, .len = len};
        size_t from = draw(&seed) % len, expected = long_word_by_single_steps(&in, from);
        EXPECT(next_long_word(&in, from, len) == expected, "round %d", round);
#ifdef HAS_BYTE_MASKS
        EXPECT(next_long_word_128(&in, from, len) == expected, "round %d at 128 bits", round);
#endif
        free(text);
    }
}
END_TEST

static void add_code_path_tests(Suite *suite) {
    TCase *tests = add_case(suite, "code paths");
    tcase_add_test(tests, the_best_level_is_chosen);
    tcase_add_loop_test(tests, encoders_agree, 0, LENGTH(vector_codecs));
    tcase_add_loop_test(tests, decoders_agree, 0, LENGTH(vector_codecs));
    tcase_add_test(tests, key_streams_agree);
    tcase_add_test(tests, word_scans_agree);
}
