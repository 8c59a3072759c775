/* Input: any text. Its length chooses the scheme that is searched for, if any. */
#include "fuzz.h"

static void require_sound(const sortid_found *found, size_t from, size_t size) {
    REQUIRE(from <= found->start && found->start < found->end && found->end <= size);
    REQUIRE(found->prefix_start <= found->start && found->count <= SORTID_MATCHES_MAX);
    REQUIRE(found->count || (!found->certain && found->damage.status == SORTID_ERR_INVALID));
    for (size_t i = 0; i < found->count; i++)
        exercise(found->readings[i].scheme, &found->readings[i].id);
}

static void search_with(const sortid_scheme *scheme, const char *text, size_t size) {
    static const unsigned flags[] = {0, SORTID_FIND_DATED, SORTID_FIND_DAMAGED};
    sortid_found found;
    for (size_t i = 0; i < sizeof flags / sizeof *flags; i++)
        for (size_t from = 0; sortid_find(scheme, text, size, from, SOME_TIME, flags[i], &found);
             from = found.end)
            require_sound(&found, from, size);
    sortid_error why = {0};
    if (sortid_find_one(scheme, text, size, SOME_TIME, &found, &why) == SORTID_OK)
        require_sound(&found, 0, size);
    else
        REQUIRE(why.status == SORTID_ERR_INVALID && found.start <= found.end && found.end <= size);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const specs[] = {"snowflake",
                                        "druuid form=signed",
                                        "druuid form=base36",
                                        "instagram form=shortcode",
                                        "ticket",
                                        "mastodon",
                                        "typeid",
                                        "uuid7 prefix=a accept=any",
                                        "uuid form=guid",
                                        "ksuid",
                                        "pushid",
                                        "cuid",
                                        "nanoid prefix=a",
                                        "nanoid length=2 alphabet=a'",
                                        "xray"};
    const char *spec = specs[size % (sizeof specs / sizeof *specs)];
    sortid_scheme *scheme;
    REQUIRE(!sortid_scheme_new(spec, strlen(spec), &scheme, NULL));
    search_with(NULL, (const char *)data, size);
    search_with(scheme, (const char *)data, size);
    sortid_scheme_free(scheme);
    return 0;
}
