/* Preloaded into one process, to shift its wall clock or stall its disk or its name lookups. The
 * test steers it through the file $FAULTS_FILE, which holds a `faults`. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <netdb.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

typedef struct faults {
    int64_t clock_offset_ms;
    int64_t disk_is_stalled;
    int64_t stalled_syncs; /* tells the test that a sync has run into the stall */
    int64_t lookups_are_answered;
} faults;

static volatile faults *steering;
static int (*real_clock_gettime)(clockid_t, struct timespec *);

__attribute__((constructor)) static void set_up(void) {
    real_clock_gettime = (int (*)(clockid_t, struct timespec *))dlsym(RTLD_NEXT, "clock_gettime");
    const char *path = getenv("FAULTS_FILE");
    int file = path ? open(path, O_RDWR) : -1;
    void *mapping = mmap(NULL, sizeof(faults), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (mapping == MAP_FAILED)
        abort();
    steering = mapping;
    close(file);
}

int clock_gettime(clockid_t clock_id, struct timespec *tp) {
    if (!steering)
        return (int)syscall(SYS_clock_gettime, clock_id, tp);
    int result = real_clock_gettime(clock_id, tp);
    if (result == 0 && (clock_id == CLOCK_REALTIME || clock_id == CLOCK_REALTIME_COARSE)) {
        int64_t shifted =
            tp->tv_sec * INT64_C(1000000000) + tp->tv_nsec + steering->clock_offset_ms * 1000000;
        *tp = (struct timespec){shifted / 1000000000, shifted % 1000000000};
    }
    return result;
}

/* The name slow.invalid is loopback, once the test lets its lookup end. */
int getaddrinfo(const char *name, const char *service, const struct addrinfo *req,
                struct addrinfo **pai) {
    if (name && !strcmp(name, "slow.invalid")) {
        while (!steering->lookups_are_answered)
            usleep(5000);
        name = "127.0.0.1";
    }
    return ((__typeof__(getaddrinfo) *)dlsym(RTLD_NEXT, "getaddrinfo"))(name, service, req, pai);
}

/* Real syncs are left out: no test here cuts the power, and a busy disk would upset them. */
int fsync(int fd) {
    (void)fd;
    if (steering->disk_is_stalled)
        steering->stalled_syncs++;
    while (steering->disk_is_stalled)
        usleep(5000);
    return 0;
}

int msync(void *addr, size_t len, int flags) {
    (void)addr, (void)len, (void)flags;
    return fsync(-1);
}
