/* For the state target: waiting for the disk or the clock would only slow the search. */
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved. */
int fsync(int handle) {
    (void)handle;
    return 0;
}

int msync(void *address, size_t size, int flags) {
    (void)address, (void)size, (void)flags;
    return 0;
}

int nanosleep(const struct timespec *input_part, struct timespec *rest) {
    (void)input_part, (void)rest;
    return 0;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
