/* A program of release 0.1.0. It is built with that release's header, which lies beside it, and
 * has the newest library fill each struct that it allocates. */
#include <assert.h>
#include <sortid.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static_assert(sizeof(sortid_id) == 280 && sizeof(sortid_error) == 512, "a size has changed");
static_assert(sizeof(sortid_field) == 64 && sizeof(sortid_state) == 688, "a size has changed");
static_assert(SORTID_MATCHES_MAX == 8 && SORTID_FIELDS_MAX == 12, "a limit has changed");

#define TEXT(literal) literal, sizeof(literal) - 1
#define CHECK(claim) check(claim, #claim)

static void check(int holds, const char *claim) {
    if (!holds) {
        fprintf(stderr, "not so: %s\n", claim);
        exit(1);
    }
}

int main(void) {
    sortid_scheme *scheme;
    sortid_error why;
    CHECK(sortid_scheme_new(TEXT("druid"), &scheme, &why) == SORTID_ERR_SPEC);
    CHECK(why.status == SORTID_ERR_SPEC && strstr(why.message, "\"druid\" is not a scheme"));

    CHECK(sortid_scheme_new(TEXT("snowflake worker=7"), &scheme, &why) == SORTID_OK);
    const sortid_info *info = sortid_scheme_info(scheme);
    CHECK(strcmp(info->name, "snowflake") == 0 && info->bits == 63);
    CHECK(info->epoch == 1288834974657 * SORTID_MILLISECOND && info->tick == SORTID_MILLISECOND);

    sortid_id ids[2];
    sortid_field fields[SORTID_FIELDS_MAX];
    CHECK(sortid_generate(scheme, SORTID_NOW, ids, 2, &why) == SORTID_OK);
    CHECK(sortid_word(scheme, &ids[0]) < sortid_word(scheme, &ids[1]));
    CHECK(sortid_fields(scheme, &ids[1], fields) == 4);
    CHECK(strcmp(fields[2].name, "worker") == 0 && fields[2].role == SORTID_ROLE_NODE);
    CHECK(fields[2].low == 7 && fields[2].shift == 12 && fields[2].mask[6] == 0xf0);

    char folder[SORTID_SPEC_MAX];
    sortid_state state;
    size_t count;
    CHECK(sortid_state_folder(folder, sizeof folder) > 0);
    CHECK(sortid_state_list(folder, &state, 1, &count, &why) == SORTID_OK && count == 1);
    CHECK(state.kind == SORTID_STATE_LIVE && strstr(state.spec, "worker=7"));

    /* A tweet's id. */
    sortid_match matches[SORTID_MATCHES_MAX];
    sortid_time time;
    CHECK(sortid_identify(TEXT("1541815603606036480"), 1700000000 * SORTID_SECOND, matches) > 1);
    CHECK(sortid_word(matches[1].scheme, &matches[1].id) == 1541815603606036480);
    CHECK(sortid_time_of(matches[0].scheme, &matches[0].id, &time, &why) == SORTID_OK);
    CHECK(matches[0].plausible && time == 1656432460105 * SORTID_MILLISECOND);
    sortid_scheme_free(scheme);
    return 0;
}
