/* Input: a spec. One that is accepted has a stable canonical form, and its ids are sound. */
#include "fuzz.h"

static void make_ids(const sortid_scheme *scheme, sortid_time at) {
    const sortid_info *info = sortid_scheme_info(scheme);
    sortid_id ids[3];
    if (!succeeded(sortid_generate(scheme, at, ids, 3, &why)))
        return;
    for (int i = 0; i < 3; i++) {
        exercise(scheme, &ids[i]);
        REQUIRE(sortid_format(scheme, &ids[i], NULL, 0) < info->text_size);
        if (i > 0 && (info->traits & (SORTID_NUMBERED | SORTID_COUNTED)))
            REQUIRE(memcmp(ids[i - 1].bytes, ids[i].bytes, info->byte_size) < 0);
    }
}

/* Whatever the text, it is one option's value or is refused. */
static void add_as_value(const char *text, size_t size) {
    char spec[SORTID_SPEC_SIZE], back[SORTID_SPEC_SIZE];
    if (!succeeded(sortid_spec_add("ticket", 6, "name", 4, text, size, 0, spec, sizeof spec, &why)))
        return;
    sortid_scheme *scheme = scheme_from((input_part){spec, strlen(spec)});
    REQUIRE((scheme != NULL) == (size >= 1 && size <= 64));
    if (scheme && sortid_spec_get(scheme, "name", 4, back, sizeof back))
        REQUIRE(strlen(back) == size && memcmp(back, text, size) == 0);
    sortid_scheme_free(scheme);
}

/* The form that is advised has no fault, and the portable spec can take it. */
static void follow_advice(const sortid_scheme *scheme) {
    char spec[SORTID_SPEC_SIZE];
    sortid_column column;
    sortid_column_advice(scheme, sortid_scheme_info(scheme)->form, 0, &column);
    sortid_column_advice(scheme, column.better_form, 0, &column);
    REQUIRE(column.fault == SORTID_COLUMN_SOUND);
    const char *form = sortid_form_name(column.better_form);
    sortid_scheme *portable =
        scheme_from((input_part){spec, sortid_spec_portable(scheme, spec, sizeof spec)});
    REQUIRE(portable && succeeded(sortid_spec_set(portable, "form", 4, form, strlen(form), spec,
                                                  sizeof spec, &why)));
    sortid_scheme *stored = scheme_from((input_part){spec, strlen(spec)});
    REQUIRE(stored && sortid_scheme_info(stored)->form == column.better_form);
    sortid_scheme_free(stored);
    sortid_scheme_free(portable);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    sortid_option options[SORTID_OPTIONS_MAX];
    size_t option_count = sortid_spec_options((const char *)data, size, options);
    add_as_value((const char *)data, size);
    sortid_scheme *scheme = scheme_from((input_part){(const char *)data, size});
    if (!scheme)
        return 0;
    const sortid_info *info = sortid_scheme_info(scheme);
    sortid_scheme *again = scheme_from((input_part){info->spec, strlen(info->spec)});
    REQUIRE(again);
    const sortid_info *same = sortid_scheme_info(again);
    REQUIRE(strcmp(info->spec, same->spec) == 0 && strcmp(info->identity, same->identity) == 0 &&
            strcmp(info->space, same->space) == 0 && info->traits == same->traits &&
            info->max_drift == same->max_drift);
    REQUIRE(option_count > 0);
    follow_advice(scheme);
    make_ids(scheme, SORTID_NOW);
    make_ids(scheme, info->epoch);
    make_ids(scheme, info->last_time);
    sortid_scheme_free(again);
    sortid_scheme_free(scheme);
    return 0;
}
