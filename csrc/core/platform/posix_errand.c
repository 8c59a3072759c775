/* Errands on Linux, macOS and the BSDs. */
#include "platform.h"

#if !defined(__wasm__) && !defined(_WIN32)
#include "posix.h"
#include <pthread.h>
#include <signal.h>
#include <sys/select.h>

sortid_time thread_back_off(sortid_time waited) {
    uint64_t microseconds = least(20 + (uint64_t)waited / 80, 20000);
    struct timeval span = {.tv_usec = (suseconds_t)microseconds};
    /* The system call is not restarted after a signal, and only Linux says how long it slept. */
    bool interrupted = select(0, NULL, NULL, NULL, &span) != 0;
    uint64_t left =
        interrupted ? least((uint64_t)span.tv_usec, microseconds - microseconds / 8) : 0;
    return (sortid_time)(microseconds - left) * 10;
}

static void *errand_thread(void *argument) {
    errand *work = argument;
    work->run(work);
    if (atomic_exchange(&work->one_has_left, true))
        work->discard(work);
    return NULL;
}

/* The program's signals stay with its own threads. */
static bool errand_start(errand *work, pthread_t *thread) {
    sigset_t blocked, before;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);
    sigdelset(&blocked, SIGSYS);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    bool started = pthread_create(thread, NULL, errand_thread, work) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

bool errand_run(errand *work, sortid_time patience) {
    pthread_t thread;
    atomic_store(&work->one_has_left, false);
    if (!fork_allows_threads() || !errand_start(work, &thread)) {
        work->run(work);
        return true;
    }
    for (sortid_time waited = 0; waited < patience && !atomic_load(&work->one_has_left);)
        waited += thread_back_off(waited);
    if (atomic_exchange(&work->one_has_left, true)) {
        pthread_join(thread, NULL);
        return true;
    }
    pthread_detach(thread);
    return false;
}
#endif
