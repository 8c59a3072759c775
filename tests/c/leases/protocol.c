/* The lease protocol, one event at a time. */
#include "rig.h"

static void expect_id(const holder *self, uint64_t worker) {
    attempt made = try_id(self);
    ck_assert_int_eq(made.why.status, SORTID_OK);
    ck_assert_uint_eq(made.worker, worker);
    ck_assert_int_eq(made.ms, true_ms + skew_ms);
}

static void expect_refusal(const holder *self, sortid_status status, const char *words) {
    sortid_id id;
    sortid_error why;
    ck_assert_int_eq(sortid_generate(self->scheme, SORTID_NOW, &id, 1, &why), status);
    EXPECT(strstr(why.message, words), "no '%s' in: %s", words, why.message);
}

static void expect_span(uint64_t worker, int64_t floor, int64_t ceiling) {
    ck_assert_int_eq(stored_record(worker).floor - START_MS, floor);
    ck_assert_int_eq(stored_record(worker).ceiling - START_MS, ceiling);
}

static void fail_task(const holder *self) {
    sortid_lease_fail(self->lease, "cable cut", strlen("cable cut"));
}

static void give_back(holder *self) {
    sortid_lease_close(self->lease);
    ck_assert_int_eq(run_round(self)->step, SORTID_LEASE_END);
}

START_TEST(nothing_is_claimed_until_an_id_is_wanted) {
    holder ann = {.scheme = live_scheme(LEASED)};
    ck_assert(
        !sortid_lease_new(ann.scheme, SORTID_STORE_RECORDS, 0, "", 0, "", 0, 0, &ann.lease, NULL));
    ck_assert_int_eq(next_task(&ann)->step, SORTID_LEASE_REST);
    expect_refusal(&ann, SORTID_ERR_STATE, "no worker is leased yet");
    run_round(&ann);
    expect_span(0, 0, 30000);
    drop(&ann);
}
END_TEST

START_TEST(a_claim_gives_ids_only_once_the_store_has_confirmed_it) {
    store_record(0, "bob", START_MS, START_MS + 1);
    holder ann = hold(LEASED, "ann");
    message write = run_to_write(&ann);
    store_serve(&write);
    expect_refusal(&ann, SORTID_ERR_STATE, "no worker is leased yet");
    deliver(&ann, &write);
    expect_id(&ann, 1);
    expect_span(1, 0, LEASE_MS);
    ck_assert(strncmp(stored_record(1).holder, "ann/", 4) == 0);

    sortid_field fields[SORTID_FIELDS_MAX];
    ck_assert_uint_eq(sortid_lease_fields(ann.lease, fields), 1);
    ck_assert_str_eq(fields[0].name, "worker");
    ck_assert_uint_eq(fields[0].low, 1);
    ck_assert_int_eq(status_of(&ann).ceiling, MS(START_MS + LEASE_MS));

    holder unwired = {.scheme = live_scheme(LEASED)};
    expect_id(&unwired, 1);
    drop(&unwired);
    drop(&ann);
}
END_TEST

START_TEST(a_renewal_comes_each_third_and_keeps_the_floor) {
    holder ann = hold(LEASED, "ann");
    for (int64_t since = 0; since < 10000; since += LEASE_MS / 3) {
        ck_assert_int_eq(run_round(&ann)->time, MS(LEASE_MS / 3));
        expect_span(0, 0, since + LEASE_MS);
        true_ms += LEASE_MS / 3 - 1;
        ck_assert_int_eq(next_task(&ann)->step, SORTID_LEASE_REST);
        true_ms++;
    }
    drop(&ann);
}
END_TEST

START_TEST(an_outage_gives_ids_up_to_the_ceiling_and_then_its_cause) {
    holder ann = hold(LEASED, "ann");
    run_round(&ann);
    true_ms += LEASE_MS - 1;
    ck_assert_int_eq(next_task(&ann)->step, SORTID_LEASE_READ);
    fail_task(&ann);
    expect_id(&ann, 0);
    true_ms++;
    expect_refusal(&ann, SORTID_ERR_STATE, "cable cut");
    true_ms += 1500;
    run_round(&ann);
    expect_id(&ann, 0);
    ck_assert_int_eq(status_of(&ann).error.status, SORTID_OK);
    drop(&ann);
}
END_TEST

START_TEST(the_loser_of_a_race_takes_another_worker) {
    holder ann = hold_apart(LEASED, "ann"), bob = hold_apart(LEASED, "bob");
    message late = run_to_write(&ann);
    run_round(&bob);
    store_serve(&late);
    ck_assert(late.worker == 0 && !late.changed);
    deliver(&ann, &late);
    ck_assert_int_ne(try_id(&ann).why.status, SORTID_OK);
    run_round(&ann);
    expect_id(&bob, 0);
    attempt made = try_id(&ann);
    ck_assert(made.why.status == SORTID_OK && made.worker != 0);
    drop(&ann);
    drop(&bob);
}
END_TEST

START_TEST(a_claim_whose_answer_was_lost_takes_no_second_worker) {
    holder ann = hold(LEASED, "ann");
    message write = run_to_write(&ann);
    store_serve(&write);
    fail_task(&ann);
    expect_refusal(&ann, SORTID_ERR_STATE, "cable cut");
    true_ms += 1500;
    run_round(&ann);
    expect_id(&ann, 0);
    expect_span(0, 0, 1500 + LEASE_MS);
    ck_assert(!*stored[1] && !*stored[2] && !*stored[3]);
    drop(&ann);
}
END_TEST

START_TEST(a_holder_that_wakes_to_find_its_worker_taken_claims_another) {
    holder ann = hold_apart(LEASED, "ann");
    run_round(&ann);
    true_ms += 3 * (int64_t)LEASE_MS;
    holder bob = hold_apart(LEASED, "bob");
    run_round(&bob);
    expect_span(0, LEASE_MS, 4 * (int64_t)LEASE_MS);
    expect_refusal(&ann, SORTID_ERR_STATE, "has run out");
    run_round(&ann);
    expect_id(&ann, 1);
    expect_id(&bob, 0);
    drop(&ann);
    drop(&bob);
}
END_TEST

static const struct {
    const char *spec;
    int64_t id_at, ceiling; /* from the claim; -1 for no id */
} closings[] = {
    {FOUR_WORKERS " worker=2", 123, 124},
    {FOUR_WORKERS " worker=2", -1, 0},
    {FOUR_WORKERS " worker=2", LEASE_MS - 1, LEASE_MS},
    {FOUR_WORKERS " worker=2 tick=10ms", 120, 130},
    {FOUR_WORKERS " worker=2 tick=10ms", 129, 130},
};

START_TEST(closing_lowers_the_ceiling_to_just_above_the_last_id) {
    holder ann = hold_apart(closings[_i].spec, "ann");
    run_round(&ann);
    if (closings[_i].id_at >= 0) {
        true_ms += closings[_i].id_at;
        ck_assert_int_eq(try_id(&ann).why.status, SORTID_OK);
    }
    sortid_lease_close(ann.lease);
    expect_refusal(&ann, SORTID_ERR_STATE, "closed");
    give_back(&ann);
    expect_span(2, 0, closings[_i].ceiling);
    ck_assert_str_eq(stored_record(2).holder, "");

    true_ms = START_MS + closings[_i].ceiling;
    skew_ms = -1;
    holder bob = hold_apart(closings[_i].spec, "bob");
    run_round(&bob);
    ck_assert_int_ne(try_id(&bob).why.status, SORTID_OK);
    true_ms++;
    expect_id(&bob, 2);
    drop(&ann);
    drop(&bob);
}
END_TEST

START_TEST(closing_leaves_the_next_holders_record_alone) {
    holder ann = hold(LEASED, "ann");
    run_round(&ann);
    store_record(0, "bob", START_MS + LEASE_MS, START_MS + 9000);
    give_back(&ann);
    expect_span(0, LEASE_MS, 9000);
    ck_assert_str_eq(stored_record(0).holder, "bob");
    drop(&ann);
}
END_TEST

START_TEST(the_second_holder_of_a_fixed_worker_is_told_of_the_first) {
    holder ann = hold_apart(FOUR_WORKERS " worker=3", "ann");
    holder bob = hold_apart(FOUR_WORKERS " worker=3", "bob");
    run_round(&ann);
    run_round(&bob);
    expect_id(&ann, 3);
    expect_refusal(&bob, SORTID_ERR_STATE, "ann/");
    give_back(&ann);
    true_ms += 1500;
    run_round(&bob);
    expect_id(&bob, 3);
    drop(&ann);
    drop(&bob);
}
END_TEST

START_TEST(no_free_worker_says_how_many_there_are) {
    for (uint64_t worker = 0; worker < WORKERS; worker++)
        store_record(worker, "bob", START_MS, START_MS + 1);
    holder ann = hold(LEASED, "ann");
    run_round(&ann);
    expect_refusal(&ann, SORTID_ERR_STATE, "all 4 are leased");
    drop(&ann);
}
END_TEST

START_TEST(a_clock_beyond_max_drift_claims_nothing) {
    skew_ms = _i ? 10002 : -10002;
    holder ann = hold(LEASED, "ann");
    run_round(&ann);
    expect_refusal(&ann, SORTID_ERR_CLOCK, _i ? "ahead of" : "behind");
    ck_assert_str_eq(stored[0], "");
    drop(&ann);
}
END_TEST

START_TEST(a_clock_that_was_ahead_for_a_moment_does_not_hasten_later_renewals) {
    holder ann = hold(LEASED, "ann");
    run_round(&ann);
    skew_ms = 3600000;
    ck_assert_int_eq(sortid_wait(ann.scheme, SORTID_NOW, NULL), SORTID_ERR_STATE);
    skew_ms = 0;
    true_ms += LEASE_MS / 3;
    ck_assert_int_eq(run_round(&ann)->time, MS(LEASE_MS / 3));
    ck_assert_int_eq(try_id(&ann).ms, true_ms);
    drop(&ann);
}
END_TEST

START_TEST(the_released_record_is_respected_and_its_format_kept) {
    char released[RECORD_SIZE], expected[RECORD_SIZE];
    FILE *file = fopen(RELEASED_RECORD, "r");
    ck_assert(file && fgets(released, sizeof released, file));
    fclose(file);
    released[strcspn(released, "\n")] = '\0';
    memcpy(stored[1], released, RECORD_SIZE);

    true_ms = START_MS + 29999;
    holder ann = hold(FOUR_WORKERS " worker=1", "ann");
    run_round(&ann);
    expect_refusal(&ann, SORTID_ERR_STATE, "host-a/4242/");
    ck_assert_str_eq(stored[1], released);
    true_ms = START_MS + 32000;
    run_round(&ann);
    snprintf(expected, sizeof expected,
             "{\"version\":1,\"holder\":\"%s\",\"floor\":1700000030000,\"ceiling\":1700000035000}",
             stored_record(1).holder);
    ck_assert_str_eq(stored[1], expected);
    drop(&ann);
}
END_TEST

static const char *const damaged[] = {
    "junk",
    "{}",
    "{\"version\":2,\"holder\":\"\",\"floor\":1,\"ceiling\":2}",
    "{\"version\":1,\"holder\":\"\",\"floor\":1}",
    "{\"version\":1,\"holder\":\"\",\"floor\":1,\"ceiling\":2",
    "{\"version\":1,\"holder\":\"\",\"floor\":1,\"ceiling\":2}x",
    "{\"version\":1,\"holder\":\"\",\"floor\":3,\"ceiling\":2}",
    "{\"version\":1,\"holder\":\"\",\"floor\":-1,\"ceiling\":2}",
    "{\"version\":1,\"holder\":\"\",\"floor\":1,\"ceiling\":2e12}",
    "{\"version\":1,\"holder\":\"\",\"floor\":1,\"ceiling\":\"2\"}",
    "{\"version\":1,\"holder\":\"\",\"floor\":1,\"ceiling\":18446744073709551618}",
    "{\"version\":1,\"holder\":\"\",\"floor\":1,\"ceiling\":1800000000000,\"ceiling\":2}",
    "{\"version\":1,\"holder\":null,\"floor\":1,\"ceiling\":2}",
};

START_TEST(a_damaged_record_is_never_taken_or_changed) {
    snprintf(stored[0], RECORD_SIZE, "%s", damaged[_i]);
    holder ann = hold_apart(LEASED, "ann"), bob = hold_apart(FOUR_WORKERS " worker=0", "bob");
    run_round(&ann);
    run_round(&bob);
    expect_id(&ann, 1);
    expect_refusal(&bob, SORTID_ERR_STATE, "damaged");
    ck_assert_str_eq(stored[0], damaged[_i]);
    drop(&ann);
    drop(&bob);
}
END_TEST

START_TEST(a_record_that_the_store_has_lost_is_put_back) {
    holder ann = hold(LEASED, "ann");
    run_round(&ann);
    stored[0][0] = '\0';
    true_ms += 1000;
    run_round(&ann);
    expect_span(0, 0, 1000 + LEASE_MS);
    drop(&ann);
}
END_TEST

void add_protocol_tests(Suite *suite) {
    TCase *tests = add_case(suite, "protocol");
    tcase_add_test(tests, nothing_is_claimed_until_an_id_is_wanted);
    tcase_add_test(tests, a_claim_gives_ids_only_once_the_store_has_confirmed_it);
    tcase_add_test(tests, a_renewal_comes_each_third_and_keeps_the_floor);
    tcase_add_test(tests, an_outage_gives_ids_up_to_the_ceiling_and_then_its_cause);
    tcase_add_test(tests, the_loser_of_a_race_takes_another_worker);
    tcase_add_test(tests, a_claim_whose_answer_was_lost_takes_no_second_worker);
    tcase_add_test(tests, a_holder_that_wakes_to_find_its_worker_taken_claims_another);
    tcase_add_loop_test(tests, closing_lowers_the_ceiling_to_just_above_the_last_id, 0,
                        LENGTH(closings));
    tcase_add_test(tests, closing_leaves_the_next_holders_record_alone);
    tcase_add_test(tests, the_second_holder_of_a_fixed_worker_is_told_of_the_first);
    tcase_add_test(tests, no_free_worker_says_how_many_there_are);
    tcase_add_loop_test(tests, a_clock_beyond_max_drift_claims_nothing, 0, 2);
    tcase_add_test(tests, a_clock_that_was_ahead_for_a_moment_does_not_hasten_later_renewals);
    tcase_add_test(tests, the_released_record_is_respected_and_its_format_kept);
    tcase_add_loop_test(tests, a_damaged_record_is_never_taken_or_changed, 0, LENGTH(damaged));
    tcase_add_test(tests, a_record_that_the_store_has_lost_is_put_back);
}
