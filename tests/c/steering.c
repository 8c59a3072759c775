/* A test clock that steers every scheme. */
#include "support.h"

static uint64_t use_clock(sortid_time now, unsigned flags) {
    uint64_t token;
    EXPECT(!sortid_testing_use_clock(now, 7, flags, &token, NULL), "no clock");
    return token;
}

static const char *const timed_specs[] = {"ulid",
                                          "uuid7",
                                          "druuid",
                                          "druuid state=/nowhere/at/all",
                                          "objectid",
                                          "cuid",
                                          "uuid1",
                                          "xray",
                                          "snowflake worker=1 state=/nowhere/at/all",
                                          "sonyflake machine=lease"};

START_TEST(ids_follow_the_clock_back_and_forth_and_never_repeat) {
    enum { ROUNDS = 60 };
    sortid_scheme *scheme = live_scheme(timed_specs[_i]);
    uint64_t token = use_clock(0, SORTID_CLOCK_ASKS | SORTID_CLOCK_SEEDED);
    id_key keys[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        static const int seconds[] = {0, 5000, 4999, 0, -86400};
        sortid_time now = SOME_TIME + seconds[round % LENGTH(seconds)] * SORTID_SECOND;
        sortid_id id;
        sortid_error why;
        EXPECT(sortid_generate(scheme, SORTID_NOW, &id, 1, &why) &&
                   why.reason == SORTID_REASON_CLOCK_DUE,
               "%s did not ask for the time", spec_of(scheme));
        EXPECT(!sortid_testing_tell_time(now, NULL), "no reading");
        id = next_id(scheme);
        EXPECT(time_of_id(scheme, &id) == now, "%s, round %d", spec_of(scheme), round);
        keys[round] = key_of(scheme, &id);
    }
    EXPECT(count_repeats(keys, ROUNDS, sizeof *keys) == 0, "%s repeats", spec_of(scheme));
    sortid_testing_end_clock(token);
    sortid_scheme_free(scheme);
}
END_TEST

START_TEST(a_full_tick_carries_and_tickets_count_from_their_offset) {
    sortid_scheme *ids = live_scheme("snowflake epoch=1970-01-01 worker=3");
    sortid_scheme *tickets = live_scheme("ticket offset=5 step=2 state=/nowhere/at/all");
    uint64_t token = use_clock(SOME_TIME, 0);
    for (uint64_t i = 0; i < 5000; i++) {
        sortid_id id = next_id(ids), ticket = next_id(tickets);
        uint64_t expected = (UINT64_C(1700000000000) + i / 4096) << 22 | 3 << 12 | i % 4096;
        EXPECT(sortid_word(ids, &id) == expected && sortid_word(tickets, &ticket) == 5 + 2 * i,
               "id %" PRIu64, i);
    }
    sortid_testing_end_clock(token);
    sortid_scheme_free(ids);
    sortid_scheme_free(tickets);
}
END_TEST

START_TEST(a_seed_repeats_its_ids_and_live_ids_go_on_afterwards) {
    sortid_scheme *scheme = live_scheme("ulid");
    sortid_id before = next_id(scheme), made[4];
    const sortid_time future = time_of_id(scheme, &before) + 5 * SORTID_SECOND * 3600;
    for (int i = 0; i < 4; i++) {
        uint64_t outer = use_clock(SOME_TIME, 0);
        uint64_t inner = use_clock(future, i < 2 ? SORTID_CLOCK_SEEDED : 0);
        sortid_testing_end_clock(outer);
        made[i] = next_id(scheme);
        sortid_testing_end_clock(inner);
        sortid_testing_end_clock(inner);
        EXPECT(time_of_id(scheme, &made[i]) == future, "the latest clock does not count");
    }
    EXPECT(order_of(scheme, &made[0], &made[1]) == 0, "a seed gave other ids");
    EXPECT(order_of(scheme, &made[2], &made[3]) != 0, "without a seed, an id came again");
    sortid_id after = next_id(scheme);
    EXPECT(order_of(scheme, &before, &after) < 0 &&
               time_of_id(scheme, &after) < future - SORTID_SECOND * 3600,
           "live ids felt the clock");
    sortid_scheme_free(scheme);
}
END_TEST

void add_steering_tests(Suite *suite) {
    TCase *tests = add_case(suite, "steering");
    tcase_add_loop_test(tests, ids_follow_the_clock_back_and_forth_and_never_repeat, 0,
                        LENGTH(timed_specs));
    tcase_add_test(tests, a_full_tick_carries_and_tickets_count_from_their_offset);
    tcase_add_test(tests, a_seed_repeats_its_ids_and_live_ids_go_on_afterwards);
}
