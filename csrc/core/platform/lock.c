#include "lock.h"
#include "../base/vector.h"
#include "platform.h"

uint32_t fork_number(uint64_t fork_stamp) {
    return (uint32_t)(fork_stamp >> RESEED_BITS);
}

#ifdef __GLIBC__
/* Since glibc 2.32; its malloc skips its own locks by this flag. */
extern char __libc_single_threaded __attribute__((weak));
#define IS_ONLY_THREAD (&__libc_single_threaded && __libc_single_threaded)
#elif defined(__wasm__)
#define IS_ONLY_THREAD true
#else
#define IS_ONLY_THREAD false
#endif

HOT bool lock_try(spin_lock *lock, uint32_t me) {
    return atomic_exchange_explicit(lock, me, memory_order_acquire) != me;
}

HOT void pause_processor(void) {
#if defined(HAS_128) && defined(__SSE2__)
    _mm_pause();
#elif defined(HAS_128)
    __asm__ volatile("isb");
#else
    atomic_signal_fence(memory_order_seq_cst);
#endif
}

/* Waiters stay away for long, so that the holder keeps the cache line for a run of ids. */
COLD void lock_contend(spin_lock *lock, uint32_t me) {
    for (unsigned round = 0;; round++) {
        if (round < 4)
            for (unsigned i = 0; i < 128U << round; i++)
                pause_processor();
        else if (round < 12)
            thread_yield();
        else
            thread_sleep(SORTID_MILLISECOND / 20);
        if (atomic_load_explicit(lock, memory_order_relaxed) != me && lock_try(lock, me))
            return;
    }
}

void lock_take(spin_lock *lock, uint64_t fork_stamp) {
    if (!RARELY(IS_ONLY_THREAD) && RARELY(!lock_try(lock, fork_number(fork_stamp))))
        lock_contend(lock, fork_number(fork_stamp));
}

void lock_release(spin_lock *lock) {
    atomic_store_explicit(lock, 0, memory_order_release);
}
