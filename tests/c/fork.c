/* A child never replays its parent, however it was made. */
#define _GNU_SOURCE
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support.h"

/* Like _Fork, this runs no pthread_atfork handler. */
static pid_t raw_clone(void) {
#ifdef __s390x__
    return (pid_t)syscall(SYS_clone, 0, SIGCHLD, 0, 0, 0);
#else
    return (pid_t)syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0);
#endif
}

static pid_t (*const ways_to_fork[])(void) = {fork, _Fork, raw_clone};
enum { WAYS = LENGTH(ways_to_fork) };

static const struct {
    const char *spec;
    sortid_time at;
    size_t chance; /* few bits may meet by chance, but a replay repeats them all */
} uses[] = {
    {"uuid4", SORTID_NOW, 0},
    {"uuid7", SORTID_NOW, 0},
    {"uuid7", SOME_TIME, 0},
    {"uuid1", SORTID_NOW, 0},
    {"uuid6", SORTID_NOW, 0},
    {"uuid2 domain=0 local_id=0", SORTID_NOW, 0},
    {"ulid", SORTID_NOW, 0},
    {"ulid order=plus1", SORTID_NOW, 0},
    {"ulid order=none", SORTID_NOW, 0},
    {"ksuid", SORTID_NOW, 0},
    {"pushid", SORTID_NOW, 0},
    {"objectid", SORTID_NOW, 0},
    {"objectid", SOME_TIME, 0},
    {"xid", SORTID_NOW, 0},
    {"cuid", SORTID_NOW, 0},
    {"xray", SORTID_NOW, 0},
    {"cuid2", SORTID_NOW, 0},
    {"nanoid", SORTID_NOW, 0},
    {"druuid", SORTID_NOW, 3},
    {"druuid", SOME_TIME, 3},
    {"tsid", SORTID_NOW, 3},
    {"snowflake worker=1", SORTID_NOW, 0},
    {"snowflake worker=1 state=none", SORTID_NOW, 0},
    {"ticket", SORTID_NOW, 0},
};

static void *shared_memory(size_t size) {
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    EXPECT(memory != MAP_FAILED, "no shared memory");
    return memory;
}

static bool fill(const sortid_scheme *scheme, sortid_time at, id_key *keys, size_t count) {
    for (size_t i = 0; i < count; i++) {
        sortid_id id;
        if (sortid_generate(scheme, at, &id, 1, NULL))
            return false;
        keys[i] = key_of(scheme, &id);
    }
    return true;
}

static pid_t fill_in_child(int way, const sortid_scheme *scheme, sortid_time at, id_key *keys,
                           size_t count) {
    pid_t child = ways_to_fork[way]();
    EXPECT(child >= 0, "cannot fork");
    if (child == 0) {
        signal(SIGALRM, SIG_DFL);
        alarm(60); /* an inherited lock would hold it for ever */
        _exit(!fill(scheme, at, keys, count));
    }
    return child;
}

static void expect_success(pid_t child, const sortid_scheme *scheme) {
    int status;
    EXPECT(waitpid(child, &status, 0) == child && status == 0, "%s: the child failed or hung",
           spec_of(scheme));
}

START_TEST(children_repeat_nothing) {
    enum { EACH = 50 };
    sortid_scheme *scheme = live_scheme(uses[_i / WAYS].spec);
    sortid_time at = uses[_i / WAYS].at;
    id_key(*keys)[EACH] = shared_memory(4 * sizeof *keys);
    EXPECT(fill(scheme, at, keys[0], EACH), "%s", spec_of(scheme));
    pid_t first = fill_in_child(_i % WAYS, scheme, at, keys[1], EACH);
    pid_t second = fill_in_child(_i % WAYS, scheme, at, keys[2], EACH);
    EXPECT(fill(scheme, at, keys[3], EACH), "%s", spec_of(scheme));
    expect_success(first, scheme);
    expect_success(second, scheme);
    size_t repeats = count_repeats(keys, 4 * EACH, sizeof(id_key));
    EXPECT(repeats <= uses[_i / WAYS].chance, "%s, way %d: %zu duplicates", spec_of(scheme),
           _i % WAYS, repeats);
    sortid_scheme_free(scheme);
}
END_TEST

/* As a server does that loads the application and then forks its workers. */
START_TEST(children_of_an_unused_scheme_share_one_sequence) {
    enum { CHILDREN = 4, EACH = 20000 };
    sortid_scheme *scheme =
        live_scheme(_i / WAYS ? "snowflake worker=1 state=none" : "snowflake worker=1");
    id_key(*keys)[EACH] = shared_memory(CHILDREN * sizeof *keys);
    pid_t children[CHILDREN];
    for (int c = 0; c < CHILDREN; c++)
        children[c] = fill_in_child(_i % WAYS, scheme, SORTID_NOW, keys[c], EACH);
    for (int c = 0; c < CHILDREN; c++)
        expect_success(children[c], scheme);
    EXPECT(count_repeats(keys, CHILDREN * EACH, sizeof(id_key)) == 0, "%s", spec_of(scheme));
    sortid_scheme_free(scheme);
}
END_TEST

START_TEST(a_child_has_its_own_objectid_bytes) {
    sortid_scheme *scheme = live_scheme("objectid");
    id_key *keys = shared_memory(2 * sizeof *keys);
    EXPECT(fill(scheme, SORTID_NOW, keys, 1), "no id");
    expect_success(fill_in_child(_i, scheme, SORTID_NOW, keys + 1, 1), scheme);
    EXPECT(memcmp(keys[0].bytes + 4, keys[1].bytes + 4, 5) != 0, "the middle bytes are inherited");
    sortid_scheme_free(scheme);
}
END_TEST

START_TEST(a_child_never_has_its_parents_clock_id) {
    enum { EACH = 3000 };
    sortid_scheme *scheme = live_scheme("tid");
    id_key(*keys)[EACH] = shared_memory(2 * sizeof *keys);
    EXPECT(fill(scheme, SORTID_NOW, keys[0], 1), "no id");
    pid_t child = fill_in_child(_i, scheme, SORTID_NOW, keys[1], EACH);
    EXPECT(fill(scheme, SORTID_NOW, keys[0] + 1, EACH - 1), "no id");
    expect_success(child, scheme);
    unsigned clock_ids[2];
    for (int side = 0; side < 2; side++) {
        for (int i = 0; i < EACH; i++) {
            unsigned clock_id = (keys[side][i].bytes[6] & 3U) << 8 | keys[side][i].bytes[7];
            EXPECT(i == 0 || clock_id == clock_ids[side], "the clock id changed within a process");
            clock_ids[side] = clock_id;
        }
    }
    EXPECT(clock_ids[0] != clock_ids[1], "the clock id is inherited");
    sortid_scheme_free(scheme);
}
END_TEST

/* Too few values are left to chance, so the child is refused. */
START_TEST(a_child_gets_no_uuid2_of_its_parents_node_and_tick) {
    sortid_scheme *scheme = live_scheme("uuid2 node=5");
    id_key key;
    EXPECT(fill(scheme, SOME_TIME, &key, 1), "no id");
    int status;
    waitpid(fill_in_child(_i, scheme, SOME_TIME, &key, 1), &status, 0);
    EXPECT(WIFEXITED(status) && WEXITSTATUS(status) == 1, "the child was not refused");
    sortid_scheme_free(scheme);
}
END_TEST

static atomic_bool stopping;
static atomic_uint made_meanwhile;

static void *keep_generating(void *scheme) {
    while (!stopping) {
        sortid_id ids[64];
        EXPECT(!sortid_generate(scheme, SORTID_NOW, ids, 64, NULL), "%s", spec_of(scheme));
        made_meanwhile++;
    }
    return NULL;
}

/* A state file starts threads. GCC 12's AddressSanitizer takes locks of its own for that, which a
 * fork can inherit, and so does qemu 7.2. Only the other builds try those schemes. */
static const char *const busy_specs[] = {"uuid4", "ulid", "objectid",
#if !defined(__SANITIZE_ADDRESS__) && !defined(UNDER_QEMU)
                                         "snowflake worker=1", "ticket"
#endif
};

START_TEST(a_fork_during_another_threads_call_leaves_no_lock_behind) {
    enum { CHILDREN = 20, EACH = 20 };
    sortid_scheme *scheme = live_scheme(busy_specs[_i / WAYS]);
    id_key(*keys)[EACH] = shared_memory(CHILDREN * sizeof *keys);
    pthread_t thread;
    EXPECT(pthread_create(&thread, NULL, keep_generating, scheme) == 0, "no thread");
    while (!made_meanwhile)
        usleep(100);
    for (int c = 0; c < CHILDREN; c++)
        expect_success(fill_in_child(_i % WAYS, scheme, SORTID_NOW, keys[c], EACH), scheme);
    stopping = true;
    pthread_join(thread, NULL);
    EXPECT(count_repeats(keys, CHILDREN * EACH, sizeof(id_key)) == 0, "%s", spec_of(scheme));
    sortid_scheme_free(scheme);
}
END_TEST

void add_fork_tests(Suite *suite) {
    TCase *tests = add_case_with_state(suite, "fork");
    tcase_add_loop_test(tests, children_repeat_nothing, 0, LENGTH(uses) * WAYS);
    tcase_add_loop_test(tests, children_of_an_unused_scheme_share_one_sequence, 0, 2 * WAYS);
    tcase_add_loop_test(tests, a_child_gets_no_uuid2_of_its_parents_node_and_tick, 0, WAYS);
    tcase_add_loop_test(tests, a_child_has_its_own_objectid_bytes, 0, WAYS);
    tcase_add_loop_test(tests, a_child_never_has_its_parents_clock_id, 0, WAYS);
    tcase_add_loop_test(tests, a_fork_during_another_threads_call_leaves_no_lock_behind, 0,
                        LENGTH(busy_specs) * WAYS);
}
