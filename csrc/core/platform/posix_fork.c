/* Noticing a fork. The fork stamp lies in a page that the kernel wipes for a child, which also
 * covers _Fork and raw clone. Where the kernel cannot, every call asks for the pid. */
#include "platform.h"

#if !defined(__wasm__) && !defined(_WIN32)
#include "posix.h"
#include <pthread.h>

#if defined(__linux__) && !defined(MADV_WIPEONFORK)
#define MADV_WIPEONFORK 18
#endif

typedef _Atomic uint64_t stamp_word;

/* Both stay 0, which sends a reader down the slow path. */
static stamp_word stamp_unprepared, stamp_by_pid;
static stamp_word *_Atomic stamp_home = &stamp_unprepared;
/* Inherited, so that a child's number is above all of its ancestors'. */
static stamp_word forks_counted;
static stamp_word reseeds_by_pid;

/* The last process that libc knew to be new. */
static _Atomic pid_t pid_known_to_libc;

bool fork_allows_threads(void) {
    (void)fork_stamp_now();
    return atomic_load(&pid_known_to_libc) == getpid();
}

static void stamp_forget(void) {
    atomic_store(&pid_known_to_libc, getpid());
    atomic_store(atomic_load(&stamp_home), 0);
    atomic_fetch_add(&reseeds_by_pid, 1);
}

static stamp_word *map_wiped_page(void) {
#ifdef __linux__
    void *page = map_anonymous(sizeof(stamp_word), MAP_PRIVATE);
    if (!page)
        return NULL;
    /* Some emulators accept any advice and follow none. */
    if (madvise(page, sizeof(stamp_word), -1) != 0 &&
        madvise(page, sizeof(stamp_word), MADV_WIPEONFORK) == 0)
        return page;
    munmap(page, sizeof(stamp_word));
#endif
    return NULL;
}

/* Takes no lock, since a fork could leave one held. */
static void stamp_prepare(void) {
    stamp_word *page = map_wiped_page(), *expected = &stamp_unprepared;
    atomic_store(&pid_known_to_libc, getpid());
    pthread_atfork(NULL, NULL, stamp_forget);
    if (!atomic_compare_exchange_strong(&stamp_home, &expected, page ? page : &stamp_by_pid) &&
        page)
        munmap((void *)page, sizeof *page);
}

COLD uint64_t stamp_establish(void) {
    if (atomic_load(&stamp_home) == &stamp_unprepared)
        stamp_prepare();
    stamp_word *home = atomic_load(&stamp_home);
    if (home == &stamp_by_pid)
        return (uint64_t)getpid() << RESEED_BITS | atomic_load(&reseeds_by_pid);
    uint64_t found = 0, fresh = (atomic_fetch_add(&forks_counted, 1) + 1) << RESEED_BITS;
    return atomic_compare_exchange_strong(home, &found, fresh) ? fresh : found;
}

uint64_t fork_stamp_now(void) {
    stamp_word *home = atomic_load_explicit(&stamp_home, memory_order_acquire);
    uint64_t fork_stamp = atomic_load_explicit(home, memory_order_relaxed);
    return RARELY(fork_stamp == 0) ? stamp_establish() : fork_stamp;
}

void fork_stamp_renew(void) {
    (void)fork_stamp_now();
    stamp_word *home = atomic_load(&stamp_home);
    atomic_fetch_add(home == &stamp_by_pid ? &reseeds_by_pid : home, 1);
}
#endif
