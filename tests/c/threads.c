/* No duplicate and no loss of order among threads, each with a scheme object of its own. */
#define _GNU_SOURCE
#include <pthread.h>

#include "support.h"

enum { THREADS = 4 };

/* Sanitized builds divide the counts. */
#ifndef SLOWDOWN
#define SLOWDOWN 1
#endif

/* Both specs of a row name one id space. */
static const struct {
    const char *specs[2];
    size_t each;
    bool ordered;
} spaces[] = {
    {{"druuid", "druuid form=shifted max_drift=1s"}, 1000000, true},
    {{"ulid", "ulid form=uuid order=plus1"}, 1000000, true},
    {{"uuid7", "typeid prefix=user"}, 250000, true},
    {{"ksuid", "ksuid form=bytes"}, 250000, true},
    {{"objectid", "objectid form=int"}, 250000, true},
    {{"xid", "xid"}, 100000, true},
    {{"pushid", "pushid"}, 100000, true},
    {{"cuid", "cuid"}, 100000, true},
    {{"tsid", "tsid form=int"}, 100000, true},
    {{"uuid6", "uuid6"}, 100000, true},
    {{"tid", "tid form=int"}, 20000, true},
    {{"xray", "xray form=base62 prefix=trace"}, 20000, true},
    {{"snowflake worker=1", "snowflake layout=timestamp:41,node:10,sequence:12 node=1"},
     250000,
     true},
    {{"snowflake worker=1 state=none", "snowflake worker=1 state=none form=text"}, 100000, true},
    {{"snowflake worker=1", "snowflake worker=1 state=none"}, 100000, true},
    {{"snowflake datacenter=1 worker=2 epoch=2015-01-01", "discord worker=1 process=2"},
     100000,
     true},
    {{"instagram shard=1", "instagram shard=1 form=signed"}, 50000, true},
    {{"sonyflake machine=1", "sonyflake machine=1 max_drift=1s"}, 2000, true},
    {{"ticket", "ticket offset=2 step=2"}, 50000, true},
    {{"uuid4", "uuid4"}, 1000000, false},
    {{"uuid1", "uuid1"}, 100000, false},
    {{"uuid1 node=5", "uuid1 node=5 form=text"}, 100000, false},
    {{"cuid2", "cuid2"}, 20000, false},
    {{"nanoid", "nanoid"}, 100000, false},
};

typedef struct {
    const char *spec;
    size_t count, batch;
    id_key *keys;
    size_t inversions;
} job;

static void run_jobs(void *(*work)(void *), job *jobs) {
    pthread_t threads[THREADS];
    for (int t = 0; t < THREADS; t++)
        EXPECT(pthread_create(&threads[t], NULL, work, &jobs[t]) == 0, "no thread");
    for (int t = 0; t < THREADS; t++)
        pthread_join(threads[t], NULL);
}

static void *collect(void *argument) {
    job *own = argument;
    sortid_scheme *scheme = live_scheme(own->spec);
    sortid_id ids[100];
    sortid_error why;
    for (size_t done = 0; done < own->count;) {
        size_t batch = own->count - done < own->batch ? own->count - done : own->batch;
        EXPECT(!sortid_generate(scheme, SORTID_NOW, ids, batch, &why), "%s", why.message);
        for (size_t i = 0; i < batch; i++, done++) {
            own->keys[done] = key_of(scheme, &ids[i]);
            own->inversions +=
                done && memcmp(&own->keys[done - 1], &own->keys[done], sizeof(id_key)) >= 0;
        }
    }
    sortid_scheme_free(scheme);
    return NULL;
}

START_TEST(threads_share_no_id) {
    size_t each = spaces[_i].each / SLOWDOWN;
    id_key *keys = malloc(THREADS * each * sizeof *keys);
    job jobs[THREADS];
    for (size_t t = 0; t < THREADS; t++)
        jobs[t] = (job){spaces[_i].specs[t % 2], each, t == 0 ? 100 : 1, keys + t * each, 0};
    run_jobs(collect, jobs);
    size_t repeats = count_repeats(keys, THREADS * each, sizeof *keys);
    EXPECT(repeats == 0, "%s beside %s: %zu duplicates", jobs[0].spec, jobs[1].spec, repeats);
    for (int t = 0; t < THREADS; t++)
        EXPECT(!spaces[_i].ordered || !jobs[t].inversions, "%s fell", jobs[t].spec);
    free(keys);
}
END_TEST

static pthread_mutex_t highest_lock = PTHREAD_MUTEX_INITIALIZER;
static id_key highest;

static id_key raise_highest(id_key key) {
    pthread_mutex_lock(&highest_lock);
    if (memcmp(&key, &highest, sizeof key) > 0)
        highest = key;
    key = highest;
    pthread_mutex_unlock(&highest_lock);
    return key;
}

static void *overtake(void *argument) {
    job *own = argument;
    sortid_scheme *scheme = live_scheme(own->spec);
    id_key key = {{0}};
    for (size_t i = 0; i < own->count; i++) {
        id_key finished = raise_highest(key);
        sortid_id id = next_id(scheme);
        key = key_of(scheme, &id);
        own->inversions += memcmp(&key, &finished, sizeof key) <= 0;
    }
    sortid_scheme_free(scheme);
    return NULL;
}

START_TEST(an_id_exceeds_all_that_any_thread_finished_before) {
    job jobs[THREADS];
    for (size_t t = 0; t < THREADS; t++)
        jobs[t] = (job){spaces[_i].specs[t % 2], spaces[_i].each / SLOWDOWN / 10, 1, NULL, 0};
    run_jobs(overtake, jobs);
    for (int t = 0; t < THREADS; t++)
        EXPECT(!jobs[t].inversions, "%s beside %s: %zu ids fell", jobs[t].spec, jobs[t ^ 1].spec,
               jobs[t].inversions);
}
END_TEST

static void *churn(void *argument) {
    job *own = argument;
    for (size_t i = 0; i < own->count; i++) {
        sortid_scheme *scheme = live_scheme(own->spec);
        sortid_id id = next_id(scheme);
        own->keys[i] = key_of(scheme, &id);
        own->inversions += i && memcmp(&own->keys[i - 1], &own->keys[i], sizeof(id_key)) >= 0;
        spelling value = spell(scheme, &id);
        sortid_match matches[SORTID_MATCHES_MAX];
        sortid_identify(value.text, strlen(value.text), SORTID_NOW, matches);
        sortid_scheme_free(scheme);
        if (i % 16 == 0)
            sortid_reseed();
    }
    return NULL;
}

START_TEST(state_outlives_schemes_and_reseeding) {
    enum { EACH = 200 };
    static id_key keys[THREADS][EACH];
    job jobs[THREADS];
    for (size_t t = 0; t < THREADS; t++)
        jobs[t] = (job){spaces[_i].specs[t % 2], EACH, 1, keys[t], 0};
    run_jobs(churn, jobs);
    EXPECT(count_repeats(keys, THREADS * EACH, sizeof(id_key)) == 0, "%s repeated", jobs[0].spec);
    for (int t = 0; t < THREADS; t++)
        EXPECT(!spaces[_i].ordered || !jobs[t].inversions, "%s fell", jobs[t].spec);
}
END_TEST

void add_thread_tests(Suite *suite) {
    int ordered = 0;
    while (spaces[ordered].ordered)
        ordered++;
    TCase *tests = add_case_with_state(suite, "threads");
    tcase_add_loop_test(tests, threads_share_no_id, 0, LENGTH(spaces));
    tcase_add_loop_test(tests, an_id_exceeds_all_that_any_thread_finished_before, 0, ordered);
    tcase_add_loop_test(tests, state_outlives_schemes_and_reseeding, 0, LENGTH(spaces));
}
