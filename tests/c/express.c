/* The packages' quickest way to an id keeps the promises of the general one. The linker sends the
 * core's clock through this file, and Check gives each test its own process. */
#define _GNU_SOURCE
#include <pthread.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "sortid_express.h"
#include "support.h"

enum { THREADS = 4, EACH = 20000, RUN = 500 };

static _Atomic sortid_time wall = SOME_TIME;
static atomic_int seedings;

int __real_clock_gettime(clockid_t which, struct timespec *now);
ssize_t __real_getrandom(void *out, size_t size, unsigned flags);

int __wrap_clock_gettime(clockid_t which, struct timespec *now) {
    if (which != CLOCK_REALTIME && which != CLOCK_REALTIME_COARSE)
        return __real_clock_gettime(which, now);
    sortid_time shown = wall;
    *now = (struct timespec){shown / SORTID_SECOND, shown % SORTID_SECOND * 100};
    return 0;
}

time_t __wrap_time(time_t *out) {
    time_t second = wall / SORTID_SECOND;
    return out ? *out = second : second;
}

ssize_t __wrap_getrandom(void *out, size_t size, unsigned flags) {
    seedings++;
    return __real_getrandom(out, size, flags);
}

/* The last two are not ordered. */
static const char *const specs[] = {
    "ulid",   "uuid7",    "ulid form=uuid", "uuid7 form=bytes", "ksuid",
    "pushid", "objectid", "uuid4",          "uuid4 form=bytes"};
#define ORDERED (LENGTH(specs) - 2)

static _Thread_local int made_by_express;

/* As a shim does it. */
static spelling next_text(const sortid_scheme *scheme) {
    spelling id = {{0}};
    if (sortid_express_for(scheme)(scheme, id.text))
        made_by_express++;
    else
        EXPECT(!sortid_generate_text(scheme, SORTID_NOW, id.text, 1, NULL), "no id");
    return id;
}

/* Stops just after the first id that came by express, so that more could follow. */
static spelling warm_up(const sortid_scheme *scheme) {
    for (int before = made_by_express, i = 0; i < RUN; i++) {
        spelling id = next_text(scheme);
        if (made_by_express > before)
            return id;
    }
    EXPECT(false, "%s never goes by express", spec_of(scheme));
}

static sortid_time time_of_text(const sortid_scheme *scheme, spelling id) {
    sortid_id bits = parsed(scheme, id.text);
    return time_of_id(scheme, &bits);
}

static spelling next_above(const sortid_scheme *scheme, spelling last) {
    spelling id = next_text(scheme);
    EXPECT(strcmp(last.text, id.text) < 0, "%s came after %s", id.text, last.text);
    return id;
}

START_TEST(most_ids_go_by_express_and_read_back) {
    sortid_scheme *scheme = live_scheme(specs[_i]);
    for (int i = 0; i < EACH; i++) {
        spelling id = next_text(scheme);
        sortid_id bits = parsed(scheme, id.text);
        EXPECT(strcmp(spell(scheme, &bits).text, id.text) == 0, "%s is misspelt", id.text);
    }
    EXPECT(made_by_express > EACH * 9 / 10, "only %d by express", made_by_express);
    sortid_scheme_free(scheme);
}
END_TEST

START_TEST(gaps_are_fresh_and_uniform) {
    static uint64_t gaps[EACH];
    int ones[48] = {0};
    sortid_scheme *scheme = live_scheme("ulid");
    uint64_t last = 0;
    for (int i = -1; i < EACH; i++) {
        sortid_id id = parsed(scheme, next_text(scheme).text);
        uint64_t low = 0;
        for (int byte = 8; byte < 16; byte++)
            low = low << 8 | id.bytes[byte];
        if (i >= 0)
            gaps[i] = low - last - 1;
        last = low;
    }
    for (int i = 0; i < EACH; i++) {
        EXPECT(gaps[i] >> 48 == 0, "a gap of %" PRIu64, gaps[i]);
        for (int bit = 0; bit < 48; bit++)
            ones[bit] += (int)(gaps[i] >> bit & 1);
    }
    /* Seven standard deviations. One pair of equal gaps has odds of one in a million. */
    for (int bit = 0; bit < 48; bit++)
        EXPECT(abs(ones[bit] - EACH / 2) < 500, "bit %d was set %d times", bit, ones[bit]);
    EXPECT(count_repeats(gaps, EACH, sizeof *gaps) < 2, "gaps repeat");
    sortid_scheme_free(scheme);
}
END_TEST

START_TEST(an_id_has_the_tick_of_its_call) {
    sortid_scheme *scheme = live_scheme(specs[_i]);
    sortid_time tick = sortid_scheme_info(scheme)->tick;
    for (int round = 0; round < 20; round++) {
        sortid_time start = wall;
        warm_up(scheme);
        wall = start + tick - 1;
        EXPECT(time_of_text(scheme, next_text(scheme)) == start, "early in round %d", round);
        wall = start + tick;
        EXPECT(time_of_text(scheme, next_text(scheme)) == wall, "late in round %d", round);
    }
    sortid_scheme_free(scheme);
}
END_TEST

START_TEST(a_step_back_is_noticed) {
    sortid_scheme *scheme = live_scheme(specs[_i]);
    spelling last = warm_up(scheme);
    wall = SOME_TIME - 5 * SORTID_SECOND;
    for (int i = 0; i < RUN; i++)
        last = next_above(scheme, last);
    wall = SOME_TIME + 100 * SORTID_SECOND;
    warm_up(scheme);
    /* Beyond max_drift, ids follow the clock: back, and then forth into the tick that was open. */
    wall = SOME_TIME;
    EXPECT(time_of_text(scheme, next_text(scheme)) == wall, "the id did not follow back");
    wall = SOME_TIME + 100 * SORTID_SECOND;
    EXPECT(time_of_text(scheme, next_text(scheme)) == wall, "the id did not follow forth");
    sortid_scheme_free(scheme);
}
END_TEST

START_TEST(a_reseed_and_a_new_second_bring_new_entropy) {
    sortid_scheme *scheme = live_scheme(specs[_i]);
    warm_up(scheme);
    int before = seedings;
    sortid_reseed();
    next_text(scheme);
    EXPECT(seedings == before + 1, "the reseed went unnoticed");
    warm_up(scheme);
    wall += SORTID_SECOND;
    next_text(scheme);
    EXPECT(seedings == before + 2, "the new second went unnoticed");
    sortid_scheme_free(scheme);
}
END_TEST

START_TEST(a_test_clock_steers) {
    sortid_scheme *scheme = live_scheme(specs[_i]);
    sortid_scheme *testing = testing_scheme(specs[_i], SOME_TIME - SORTID_SECOND, 1);
    spelling last = warm_up(scheme);
    for (int i = 0; i < RUN; i++)
        EXPECT(time_of_text(testing, next_text(testing)) == SOME_TIME - SORTID_SECOND, "real time");
    uint64_t token;
    EXPECT(!sortid_testing_use_clock(SOME_TIME - SORTID_SECOND, 0, 0, &token, NULL), "no clock");
    EXPECT(time_of_text(scheme, next_text(scheme)) == SOME_TIME - SORTID_SECOND, "not steered");
    sortid_testing_end_clock(token);
    next_above(scheme, last);
    sortid_scheme_free(testing);
    sortid_scheme_free(scheme);
}
END_TEST

START_TEST(a_child_does_not_replay_its_parent) {
    static spelling ids[2][20];
    sortid_scheme *scheme = live_scheme(specs[_i]);
    int channel[2], status;
    EXPECT(pipe(channel) == 0, "no pipe");
    warm_up(scheme);
    pid_t child = fork();
    for (int i = 0; i < LENGTH(ids[0]); i++)
        ids[0][i] = next_text(scheme);
    if (child == 0)
        _exit(write(channel[1], ids[0], sizeof ids[0]) != sizeof ids[0]);
    EXPECT(waitpid(child, &status, 0) == child && status == 0, "the child failed");
    EXPECT(read(channel[0], ids[1], sizeof ids[1]) == sizeof ids[1], "no ids from the child");
    EXPECT(count_repeats(ids, 2 * LENGTH(ids[0]), sizeof(spelling)) == 0, "the child replayed");
    sortid_scheme_free(scheme);
}
END_TEST

static const char *threads_spec;
static pthread_mutex_t highest_lock = PTHREAD_MUTEX_INITIALIZER;
static spelling highest;

static spelling raise_highest(spelling id) {
    pthread_mutex_lock(&highest_lock);
    if (strcmp(id.text, highest.text) > 0)
        highest = id;
    id = highest;
    pthread_mutex_unlock(&highest_lock);
    return id;
}

/* Each id lies above all that any thread had finished before its call. */
static void *overtake(void *out) {
    spelling *ids = out, known = {{0}};
    sortid_scheme *scheme = live_scheme(threads_spec);
    for (int i = 0; i < EACH; i++) {
        known = raise_highest(ids[i] = next_above(scheme, known));
        wall += 10;
        if (i % 5000 == 0)
            sortid_reseed();
    }
    EXPECT(made_by_express > 0, "nothing went by express");
    sortid_scheme_free(scheme);
    return NULL;
}

START_TEST(threads_keep_one_order) {
    static spelling ids[THREADS][EACH];
    pthread_t threads[THREADS];
    threads_spec = _i ? "ksuid" : "ulid";
    for (int t = 0; t < THREADS; t++)
        EXPECT(pthread_create(&threads[t], NULL, overtake, ids[t]) == 0, "no thread");
    for (int t = 0; t < THREADS; t++)
        pthread_join(threads[t], NULL);
    EXPECT(count_repeats(ids, (size_t)THREADS * EACH, sizeof(spelling)) == 0, "duplicates");
}
END_TEST

void add_tests(Suite *suite) {
    TCase *tests = add_case(suite, "express");
    tcase_add_loop_test(tests, most_ids_go_by_express_and_read_back, 0, LENGTH(specs));
    tcase_add_test(tests, gaps_are_fresh_and_uniform);
    tcase_add_loop_test(tests, an_id_has_the_tick_of_its_call, 0, ORDERED);
    tcase_add_loop_test(tests, a_step_back_is_noticed, 0, ORDERED);
    tcase_add_loop_test(tests, a_reseed_and_a_new_second_bring_new_entropy, 0, LENGTH(specs));
    tcase_add_loop_test(tests, a_test_clock_steers, 0, ORDERED);
    tcase_add_loop_test(tests, a_child_does_not_replay_its_parent, 0, LENGTH(specs));
    tcase_add_loop_test(add_case(suite, "threads"), threads_keep_one_order, 0, 2);
}
