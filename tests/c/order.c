/* Order and uniqueness under a set clock: steps back, frozen clocks, full ticks, given times. */
#include "support.h"

static const char *const ordered_specs[] = {
    "druuid",
    "tsid",
    "ulid",
    "ulid order=plus1",
    "uuid6",
    "uuid7",
    "typeid prefix=a",
    "ksuid",
    "pushid",
    "objectid",
    "xid",
    "cuid",
    "tid",
    "xray",
    "snowflake worker=1",
    "instagram shard=1",
    "discord worker=1 process=1",
    "sonyflake machine=1",
    "tsid node=1",
};

static const char *const random_specs[] = {
    "druuid", "tsid",   "ulid",     "uuid1", "uuid6", "uuid7",
    "ksuid",  "pushid", "objectid", "xid",   "cuid",  "xray",
};

static void expect_rising(const sortid_scheme *scheme, sortid_id *last, size_t count) {
    static sortid_id ids[256];
    sortid_error why;
    while (count > 0) {
        size_t chunk = count < 256 ? count : 256;
        EXPECT(!sortid_generate(scheme, SORTID_NOW, ids, chunk, &why), "%s: %s", spec_of(scheme),
               why.message);
        for (size_t i = 0; i < chunk; i++)
            EXPECT(order_of(scheme, i ? &ids[i - 1] : last, &ids[i]) < 0, "%s fell or repeated",
                   spec_of(scheme));
        *last = ids[chunk - 1];
        count -= chunk;
    }
}

/* Without a wait, these would end a twentieth of a second ahead of the clock. */
START_TEST(a_burst_of_tids_keeps_to_the_clock) {
    sortid_scheme *scheme = live_scheme("tid"), *clock = live_scheme("ulid order=none");
    sortid_id last = next_id(scheme);
    expect_rising(scheme, &last, 50000);
    sortid_id now = next_id(clock);
    EXPECT(time_of_id(scheme, &last) <= time_of_id(clock, &now) + MS(2), "the ids ran ahead");
    sortid_scheme_free(scheme);
    sortid_scheme_free(clock);
}
END_TEST

START_TEST(a_step_back_of_one_tick_keeps_order) {
    sortid_scheme *scheme = testing_scheme(ordered_specs[_i], SOME_TIME, 1);
    sortid_id last = next_id(scheme);
    set_clock(scheme, SOME_TIME - sortid_scheme_info(scheme)->tick);
    expect_rising(scheme, &last, 10000);
    sortid_scheme_free(scheme);
}
END_TEST

START_TEST(a_wandering_clock_keeps_order) {
    sortid_scheme *scheme = testing_scheme(ordered_specs[_i], SOME_TIME, 2);
    uint64_t seed = (uint64_t)_i;
    sortid_time highest = SOME_TIME;
    sortid_id last = next_id(scheme);
    for (int round = 0; round < 3000; round++) {
        uint64_t reach = (uint64_t)(round % 3 ? MS(3) : MS(4000));
        sortid_time now = highest + (sortid_time)(draw(&seed) % (3 * reach) - 2 * reach);
        highest = now > highest ? now : highest;
        set_clock(scheme, now);
        expect_rising(scheme, &last, 1 + draw(&seed) % 20);
        EXPECT(time_of_id(scheme, &last) > now - sortid_scheme_info(scheme)->tick,
               "%s lags the clock", spec_of(scheme));
    }
    sortid_scheme_free(scheme);
}
END_TEST

/* Far more ids than a tolerance of one tick holds: running ahead must not pass for a step back. */
START_TEST(a_frozen_clock_keeps_order_beyond_the_drift) {
    char spec[100];
    snprintf(spec, sizeof spec, "%s max_drift=1ms", ordered_specs[_i]);
    sortid_scheme *scheme = testing_scheme(spec, SOME_TIME, 3);
    sortid_id last = next_id(scheme);
    expect_rising(scheme, &last, 50000);
    sortid_scheme_free(scheme);
}
END_TEST

START_TEST(a_failed_call_moves_nothing_back) {
    sortid_scheme *scheme = testing_scheme("snowflake worker=1 max_drift=0ms", SOME_TIME, 1);
    next_id(scheme);
    sortid_id id = next_id(scheme);
    set_clock(scheme, SOME_TIME - MS(1));
    EXPECT(sortid_generate(scheme, SORTID_NOW, &id, 1, NULL) == SORTID_ERR_CLOCK, "no error");
    set_clock(scheme, SOME_TIME);
    id = next_id(scheme);
    EXPECT(field_of(scheme, &id, "sequence").low >= 2, "the sequence started again");
    sortid_scheme_free(scheme);
}
END_TEST

START_TEST(a_full_tick_waits_for_the_next) {
    static sortid_id ids[4097];
    sortid_scheme *scheme = testing_scheme("snowflake worker=1", SOME_TIME, 1);
    size_t made;
    EXPECT(sortid_try_generate(scheme, SORTID_NOW, SORTID_OUTPUT_IDS, ids, 4097, &made, NULL) ==
                   SORTID_BUSY &&
               made == 4096,
           "it borrowed from the next millisecond");
    ids[4096] = next_id(scheme);
    EXPECT(time_of_id(scheme, &ids[4095]) == SOME_TIME &&
               time_of_id(scheme, &ids[4096]) == SOME_TIME + MS(1),
           "the 4,097th id is not in the next millisecond");
    sortid_scheme_free(scheme);
}
END_TEST

START_TEST(a_cuid_counter_wraps_in_order) {
    sortid_scheme *scheme = testing_scheme("cuid", SOME_TIME, 4);
    sortid_id last = next_id(scheme);
    expect_rising(scheme, &last, 36 * 36 * 36 * 36 + 10);
    sortid_scheme_free(scheme);
}
END_TEST

START_TEST(neighbours_are_not_one_apart) {
    static const char *const specs[] = {"ulid", "uuid7", "typeid", "ksuid", "pushid"};
    for (int s = 0; s < LENGTH(specs); s++) {
        sortid_scheme *scheme = testing_scheme(specs[s], SOME_TIME, 5);
        sortid_id last = next_id(scheme), guess;
        for (int i = 0; i < 1000; i++) {
            EXPECT(!sortid_step(scheme, &last, 1, &guess, NULL), "%s", specs[s]);
            last = next_id(scheme);
            EXPECT(order_of(scheme, &guess, &last) < 0, "%s can be guessed", specs[s]);
        }
        sortid_scheme_free(scheme);
    }
}
END_TEST

START_TEST(plus1_adds_exactly_one) {
    sortid_scheme *scheme = testing_scheme("ulid order=plus1", SOME_TIME, 5);
    sortid_id last = next_id(scheme);
    for (int i = 0; i < 1000; i++) {
        for (int byte = 15; ++last.bytes[byte] == 0;)
            byte--;
        sortid_id id = next_id(scheme);
        EXPECT(order_of(scheme, &last, &id) == 0, "id %d", i);
    }
    sortid_scheme_free(scheme);
}
END_TEST

START_TEST(given_times_leave_the_live_order_alone) {
    sortid_scheme *scheme = testing_scheme(random_specs[_i], SOME_TIME, 6);
    next_id(scheme);
    id_at(scheme, SOME_TIME + MS(5000));
    sortid_id live = next_id(scheme), past = id_at(scheme, SOME_TIME - MS(5000));
    EXPECT(time_of_id(scheme, &live) - SOME_TIME <= MS(1), "%s moved ahead", spec_of(scheme));
    EXPECT(time_of_id(scheme, &past) == SOME_TIME - MS(5000), "%s", spec_of(scheme));
    sortid_scheme_free(scheme);
}
END_TEST

START_TEST(given_times_never_meet_live_ids_or_each_other) {
    enum { COUNT = 60000 };
    static id_key seen[COUNT];
    sortid_scheme *scheme = testing_scheme(random_specs[_i], SOME_TIME, 7);
    for (int i = 0; i < COUNT; i++) {
        sortid_id id = id_at(scheme, i % 3 == 0 ? SORTID_NOW : SOME_TIME + MS(i % 3 - 1));
        seen[i] = key_of(scheme, &id);
    }
    EXPECT(count_repeats(seen, COUNT, sizeof *seen) == 0, "%s repeated", spec_of(scheme));
    sortid_scheme_free(scheme);
}
END_TEST

/* The formats whose end lies beyond the date types of the vector file's other runners. */
START_TEST(no_id_comes_after_the_last_tick) {
    sortid_scheme *scheme =
        testing_scheme(_i < LENGTH(ordered_specs) ? ordered_specs[_i] : "uuid1", SOME_TIME, 8);
    const sortid_info *info = sortid_scheme_info(scheme);
    set_clock(scheme, info->last_time);
    sortid_id id = next_id(scheme);
    EXPECT(time_of_id(scheme, &id) == info->last_time, "%s ends early", info->spec);
    sortid_error why;
    for (int i = 0; i < 20000 && !sortid_generate(scheme, SORTID_NOW, &id, 1, NULL); i++)
        EXPECT(time_of_id(scheme, &id) == info->last_time, "%s wrapped", info->spec);
    set_clock(scheme, info->last_time + info->tick);
    EXPECT(sortid_generate(scheme, SORTID_NOW, &id, 1, &why) == SORTID_ERR_RANGE, "%s", info->spec);
    static const sortid_time extremes[] = {INT64_MAX, INT64_MIN + 1};
    for (int i = 0; i < LENGTH(extremes); i++) {
        EXPECT(sortid_generate(scheme, extremes[i], &id, 1, NULL), "%s", info->spec);
        EXPECT(sortid_bound(scheme, extremes[i], 0, &id, NULL), "%s", info->spec);
    }
    sortid_scheme_free(scheme);
}
END_TEST

void add_order_tests(Suite *suite) {
    TCase *tests = add_case(suite, "order");
    int ordered = LENGTH(ordered_specs), random = LENGTH(random_specs);
    tcase_add_loop_test(tests, a_step_back_of_one_tick_keeps_order, 0, ordered);
    tcase_add_loop_test(tests, a_wandering_clock_keeps_order, 0, ordered);
    tcase_add_loop_test(tests, a_frozen_clock_keeps_order_beyond_the_drift, 0, ordered);
    tcase_add_test(tests, a_failed_call_moves_nothing_back);
    tcase_add_test(tests, a_full_tick_waits_for_the_next);
    tcase_add_test(tests, a_cuid_counter_wraps_in_order);
    tcase_add_test(tests, neighbours_are_not_one_apart);
    tcase_add_test(tests, plus1_adds_exactly_one);
    tcase_add_loop_test(tests, given_times_leave_the_live_order_alone, 0, random);
    tcase_add_loop_test(tests, given_times_never_meet_live_ids_or_each_other, 0, random);
    tcase_add_loop_test(tests, no_id_comes_after_the_last_tick, 0, ordered + 1);
    tcase_add_test(tests, a_burst_of_tids_keeps_to_the_clock);
}
