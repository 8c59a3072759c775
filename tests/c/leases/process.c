/* A lease through forks, reseeding and threads. */
#define _GNU_SOURCE
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

#include "rig.h"

/* The process has become a copy while the answer to a renewal was on its way. */
static bool starts_afresh(const holder *copy, const message *renewal) {
    record before = stored_record(0);
    deliver(copy, renewal);
    if (status_of(copy).ceiling != 0 || try_id(copy).why.status == SORTID_OK ||
        sortid_lease_ready(copy->lease, NULL) == SORTID_OK)
        return false;
    run_round(copy);
    attempt made = try_id(copy);
    bool is_another = made.why.status == SORTID_OK && made.worker == 1 &&
                      strcmp(stored_record(1).holder, before.holder) != 0;
    sortid_lease_close(copy->lease);
    run_round(copy);
    return is_another && strcmp(stored_record(0).holder, before.holder) == 0;
}

static message start_renewal(const holder *self) {
    run_round(self);
    ck_assert_int_eq(try_id(self).why.status, SORTID_OK);
    true_ms += LEASE_MS / 3;
    message renewal = run_to_write(self);
    store_serve(&renewal);
    return renewal;
}

static bool has_succeeded(pid_t child) {
    int status;
    return waitpid(child, &status, 0) == child && status == 0;
}

START_TEST(a_child_claims_its_own_worker) {
    holder ann = hold(LEASED, "ann");
    message renewal = start_renewal(&ann);
    pid_t child = _i ? _Fork() : fork();
    if (child == 0)
        _exit(!starts_afresh(&ann, &renewal));
    ck_assert(has_succeeded(child));
    deliver(&ann, &renewal);
    attempt made = try_id(&ann);
    ck_assert(made.why.status == SORTID_OK && made.worker == 0);
    drop(&ann);
}
END_TEST

START_TEST(a_child_that_makes_no_id_never_asks_the_store) {
    holder ann = hold(LEASED, "ann");
    start_renewal(&ann);
    pid_t child = fork();
    if (child == 0) {
        bool rests = next_task(&ann)->step == SORTID_LEASE_REST;
        sortid_lease_close(ann.lease);
        _exit(!rests || next_task(&ann)->step != SORTID_LEASE_END);
    }
    ck_assert(has_succeeded(child));
    drop(&ann);
}
END_TEST

START_TEST(a_reseed_makes_a_new_holder) {
    holder ann = hold(LEASED, "ann");
    message renewal = start_renewal(&ann);
    sortid_reseed();
    ck_assert(starts_afresh(&ann, &renewal));
    drop(&ann);
}
END_TEST

static sortid_status id_from_copy(const sortid_info *stored_info) {
    holder copy = {0};
    ck_assert(!sortid_scheme_restore(stored_info->spec, strlen(stored_info->spec),
                                     stored_info->origin, strlen(stored_info->origin), &copy.scheme,
                                     NULL));
    ck_assert_str_eq(sortid_scheme_info(copy.scheme)->origin, stored_info->origin);
    sortid_status status = try_id(&copy).why.status;
    drop(&copy);
    return status;
}

START_TEST(a_stored_scheme_never_uses_its_fixed_worker_without_the_lease) {
    holder ann = hold(FOUR_WORKERS " worker=1", "ann");
    run_round(&ann);
    ck_assert_int_eq(id_from_copy(sortid_scheme_info(ann.scheme)), SORTID_OK);
    sortid_lease_close(ann.lease);
    ck_assert_int_eq(id_from_copy(sortid_scheme_info(ann.scheme)), SORTID_ERR_STATE);
    drop(&ann);
}
END_TEST

enum { THREADS = 4, EACH = 20000 };

static holder shared;
static id_key keys[THREADS * EACH];
static atomic_size_t made_count;

static void *keep_lease(void *unused) {
    while (run_round(&shared)->step != SORTID_LEASE_END) {
        true_ms += 400;
        sched_yield();
    }
    return unused;
}

/* Leaves the time of its last id in `latest`. */
static void *make_ids(void *latest) {
    for (int count = 0; count < EACH && status_of(&shared).is_open;) {
        attempt made = try_id(&shared);
        if (made.why.status == SORTID_OK) {
            keys[made_count++] = key_of(shared.scheme, &made.id);
            *(int64_t *)latest = made.ms;
            count++;
        } else {
            (void)sortid_lease_ready(shared.lease, NULL);
            sched_yield();
        }
    }
    return NULL;
}

START_TEST(threads_make_ids_while_one_renews_and_another_closes) {
    pthread_t keeper, makers[THREADS];
    int64_t latest[THREADS] = {0}, started_ms = true_ms;
    shared = hold(LEASED, "ann");
    ck_assert(!pthread_create(&keeper, NULL, keep_lease, NULL));
    for (int t = 0; t < THREADS; t++)
        ck_assert(!pthread_create(&makers[t], NULL, make_ids, &latest[t]));
    while (made_count < EACH || status_of(&shared).grants < 10)
        sched_yield();
    sortid_lease_close(shared.lease);
    pthread_join(keeper, NULL);
    int64_t last = 0;
    for (int t = 0; t < THREADS; t++) {
        pthread_join(makers[t], NULL);
        last = latest[t] > last ? latest[t] : last;
    }
    ck_assert_uint_eq(count_repeats(keys, made_count, sizeof *keys), 0);
    ck_assert_int_eq(stored_record(0).ceiling, last + 1);
    drop(&shared);
    /* Check reads this clock too, and fails a test that seems to take over 35 minutes. */
    true_ms = started_ms;
}
END_TEST

void add_lease_process_tests(Suite *suite) {
    TCase *tests = add_case(suite, "copies");
    tcase_add_loop_test(tests, a_child_claims_its_own_worker, 0, 2);
    tcase_add_test(tests, a_child_that_makes_no_id_never_asks_the_store);
    tcase_add_test(tests, a_reseed_makes_a_new_holder);
    tcase_add_test(tests, a_stored_scheme_never_uses_its_fixed_worker_without_the_lease);
    tcase_add_test(add_case(suite, "threads"),
                   threads_make_ids_while_one_renews_and_another_closes);
}
