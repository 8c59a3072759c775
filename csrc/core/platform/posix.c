/* Clocks, entropy and shared memory on Linux, macOS and the BSDs. */
#include "platform.h"

#if !defined(__wasm__) && !defined(_WIN32)
#include "posix.h"
#include <sched.h>
#include <time.h>
#if defined(__linux__)
#include <sys/syscall.h>
#endif
#if defined(__APPLE__) || (defined(__linux__) && __has_include(<sys/random.h>))
#include <sys/random.h>
#endif

HOT sortid_time clock_read(clockid_t which) {
    struct timespec now;
    clock_gettime(which, &now);
    return (sortid_time)now.tv_sec * SORTID_SECOND + (uint32_t)now.tv_nsec / 100;
}

sortid_time clock_wall(void) {
    return clock_read(CLOCK_REALTIME);
}

sortid_time clock_wall_second(void) {
    struct timespec now;
#ifdef CLOCK_REALTIME_COARSE
    /* The coarse clock lags by some milliseconds, which matters only near the end of a second. */
    if (clock_gettime(CLOCK_REALTIME_COARSE, &now) != 0 || now.tv_nsec > 950000000)
#endif
        clock_gettime(CLOCK_REALTIME, &now);
    return (sortid_time)now.tv_sec * SORTID_SECOND;
}

sortid_time clock_heartbeat(void) {
#if defined(__GLIBC__) && defined(__x86_64__)
    return time(NULL) * SORTID_SECOND;
#else
    return clock_wall_second();
#endif
}

sortid_time clock_monotonic(void) {
    return clock_read(CLOCK_MONOTONIC);
}

void thread_sleep(sortid_time duration) {
    struct timespec span = {.tv_sec = (time_t)(duration / SORTID_SECOND),
                            .tv_nsec = (long)(duration % SORTID_SECOND * 100)};
    nanosleep(&span, NULL);
}

void thread_yield(void) {
    sched_yield();
}

void process_describe(builder *out) {
    char host[65] = "";
    (void)gethostname(host, sizeof host - 1);
    builder_append(out, "%s/%ld", host, (long)getpid());
}

int entropy_fill(uint8_t *out, size_t size) {
#ifdef __linux__
    while (size > 0) {
#ifdef GRND_NONBLOCK
        long got = getrandom(out, size, 0);
#else
        long got = syscall(SYS_getrandom, out, size, 0);
#endif
        if (got < 0 && errno == EINTR)
            continue;
        if (got <= 0)
            return got < 0 ? errno : EIO;
        out += got;
        size -= (size_t)got;
    }
    return 0;
#else
    return getentropy(out, size) == 0 ? 0 : errno;
#endif
}

void *map_anonymous(size_t size, int sharing) {
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, sharing | MAP_ANON, -1, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

void *map_shared(size_t size) {
    return map_anonymous(size, MAP_SHARED);
}
#endif
