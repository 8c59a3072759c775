/* Schemes that were serialised, and checks before a grant. */
#include <sys/wait.h>
#include <unistd.h>

#include "support.h"

#define IN_MEMORY "snowflake worker=1 state=none"

static sortid_scheme *restored(const char *origin) {
    sortid_scheme *scheme;
    EXPECT(
        !sortid_scheme_restore(IN_MEMORY, strlen(IN_MEMORY), origin, strlen(origin), &scheme, NULL),
        "origin %s", origin);
    return scheme;
}

START_TEST(a_copy_makes_ids_only_from_the_memory_of_its_original) {
    int channel[2], status;
    char foreign[17] = "";
    EXPECT(pipe(channel) == 0, "no pipe");
    pid_t child = fork();
    if (child == 0)
        _exit(write(channel[1], sortid_scheme_info(live_scheme(IN_MEMORY))->origin, 16) != 16);
    EXPECT(read(channel[0], foreign, 16) == 16 && waitpid(child, &status, 0) == child, "no child");

    sortid_scheme *own = live_scheme(IN_MEMORY), *stranger = restored(foreign);
    sortid_scheme *copy = restored(sortid_scheme_info(own)->origin);
    sortid_id first = next_id(own), second = next_id(copy);
    EXPECT(order_of(own, &first, &second) < 0, "the copy does not go on from the original");
    EXPECT(sortid_generate(stranger, SORTID_NOW, &second, 1, NULL) == SORTID_ERR_STATE, "made one");
    EXPECT(strcmp(sortid_scheme_info(stranger)->origin, foreign) == 0, "the origin is lost");
    parsed(stranger, spell(own, &first).text);
    sortid_scheme_free(own);
    sortid_scheme_free(copy);
    sortid_scheme_free(stranger);
}
END_TEST

START_TEST(a_check_says_whether_a_grant_would_be_refused) {
    sortid_scheme *fixed = live_scheme("snowflake worker=1");
    sortid_scheme *leased = live_scheme("snowflake worker=lease");
    next_id(fixed);
    EXPECT(!sortid_lease_grant(leased, 2 << 12, SOME_TIME, SOME_TIME + MS(5), NULL), "no grant");
    for (uint64_t worker = 1; worker <= 3; worker++) {
        sortid_status expected = worker == 1 ? SORTID_ERR_STATE : SORTID_OK;
        EXPECT(sortid_lease_check(leased, worker << 12, NULL) == expected, "%" PRIu64, worker);
    }
    size_t files;
    EXPECT(!sortid_state_list(getenv("SORTID_STATE_DIR"), NULL, 0, &files, NULL) && files == 2,
           "a check made a file");
    sortid_scheme_free(fixed);
    sortid_scheme_free(leased);
}
END_TEST

void add_restoring_tests(Suite *suite) {
    TCase *tests = add_case_with_state(suite, "restoring");
    tcase_add_test(tests, a_copy_makes_ids_only_from_the_memory_of_its_original);
    tcase_add_test(tests, a_check_says_whether_a_grant_would_be_refused);
}
