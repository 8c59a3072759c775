/* Noticing a fork. The lineage lies in a page that the kernel wipes for a child, which also
 * covers _Fork and raw clone. Where the kernel cannot, every call asks for the pid. */
#include "platform.h"

#if !defined(__wasm__) && !defined(_WIN32)
#include "posix.h"
#include <pthread.h>

#if defined(__linux__) && !defined(MADV_WIPEONFORK)
#define MADV_WIPEONFORK 18
#endif

typedef _Atomic uint64_t lineage_word;

/* Both stay 0, which sends a reader down the slow path. */
static lineage_word lineage_unprepared, lineage_by_pid;
static lineage_word *_Atomic lineage_home = &lineage_unprepared;
/* Inherited, so that a child's number is above all of its ancestors'. */
static lineage_word forks_counted;
static lineage_word reseeds_by_pid;

static void lineage_forget(void) {
    atomic_store(atomic_load(&lineage_home), 0);
    atomic_fetch_add(&reseeds_by_pid, 1);
}

static lineage_word *map_wiped_page(void) {
#ifdef __linux__
    void *page = map_anonymous(sizeof(lineage_word), MAP_PRIVATE);
    if (!page)
        return NULL;
    /* Some emulators accept any advice and follow none. */
    if (madvise(page, sizeof(lineage_word), -1) != 0 &&
        madvise(page, sizeof(lineage_word), MADV_WIPEONFORK) == 0)
        return page;
    munmap(page, sizeof(lineage_word));
#endif
    return NULL;
}

/* Takes no lock, since a fork could leave one held. */
static void lineage_prepare(void) {
    lineage_word *page = map_wiped_page(), *expected = &lineage_unprepared;
    pthread_atfork(NULL, NULL, lineage_forget);
    if (!atomic_compare_exchange_strong(&lineage_home, &expected, page ? page : &lineage_by_pid) &&
        page)
        munmap((void *)page, sizeof *page);
}

COLD uint64_t lineage_establish(void) {
    if (atomic_load(&lineage_home) == &lineage_unprepared)
        lineage_prepare();
    lineage_word *home = atomic_load(&lineage_home);
    if (home == &lineage_by_pid)
        return (uint64_t)getpid() << RESEED_BITS | atomic_load(&reseeds_by_pid);
    uint64_t found = 0, fresh = (atomic_fetch_add(&forks_counted, 1) + 1) << RESEED_BITS;
    return atomic_compare_exchange_strong(home, &found, fresh) ? fresh : found;
}

uint64_t lineage_now(void) {
    lineage_word *home = atomic_load_explicit(&lineage_home, memory_order_acquire);
    uint64_t lineage = atomic_load_explicit(home, memory_order_relaxed);
    return RARELY(lineage == 0) ? lineage_establish() : lineage;
}

void lineage_renew(void) {
    (void)lineage_now();
    lineage_word *home = atomic_load(&lineage_home);
    atomic_fetch_add(home == &lineage_by_pid ? &reseeds_by_pid : home, 1);
}
#endif
