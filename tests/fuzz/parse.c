/* Input: a spec, a second spec to convert to, and an id or a list of fields, a line each. */
#include "fuzz.h"

static void convert(const sortid_scheme *from, const sortid_id *id, input_part target) {
    sortid_scheme *to = scheme_from(target);
    sortid_id converted, back;
    if (to && succeeded(sortid_convert(from, id, to, &converted, &why))) {
        exercise(to, &converted);
        /* An id is kept whole, so the way back leads to the same bits; but `uuid` would take
         * a v1 that became a v6 as it is. */
        if (succeeded(sortid_convert(to, &converted, from, &back, &why)) &&
            strcmp(sortid_scheme_info(from)->name, "uuid") != 0)
            REQUIRE(memcmp(id->bytes, back.bytes, sortid_scheme_info(from)->byte_size) == 0);
    }
    sortid_scheme_free(to);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    input_part input = {(const char *)data, size};
    sortid_scheme *scheme = scheme_from(take_line(&input));
    if (!scheme)
        return 0;
    input_part target = take_line(&input);
    sortid_id id;
    bool is_valid = sortid_parse(scheme, input.text, input.length, &id, NULL) == SORTID_OK;
    REQUIRE(is_valid == succeeded(sortid_parse(scheme, input.text, input.length, &id, &why)));
    if (is_valid) {
        exercise(scheme, &id);
        convert(scheme, &id, target);
    }
    if (succeeded(sortid_build(scheme, input.text, input.length, &id, &why)))
        exercise(scheme, &id);
    if (succeeded(sortid_from_bytes(scheme, (const uint8_t *)input.text, input.length, &id, &why)))
        exercise(scheme, &id);
    if (succeeded(sortid_generate_named(scheme, input.text, input.length, &id, &why)))
        exercise(scheme, &id);

    uint64_t word = 0;
    memcpy(&word, input.text, input.length < sizeof word ? input.length : sizeof word);
    for (int is_signed = 0; is_signed < 2; is_signed++) {
        int64_t unix_ms;
        bool timed = succeeded(sortid_unix_ms_many(scheme, &word, is_signed, &unix_ms, 1, &why));
        if (succeeded(sortid_from_word(scheme, word, is_signed, &id, &why)))
            exercise(scheme, &id);
        else
            REQUIRE(!timed);
    }
    if (succeeded(sortid_bound(scheme, (sortid_time)word, 0, &id, &why)))
        exercise(scheme, &id);
    sortid_scheme_free(scheme);
    return 0;
}
