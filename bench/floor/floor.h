/* The least that a timed id can cost: one reading of sortid's clock, and text that depends on it.
 */
#pragma once

#include <string.h>
#include <time.h>

enum { ULID_LENGTH = 26, UUID_LENGTH = 36 };

static inline void write_text(char *out, size_t length) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    memset(out, '0' + (int)(now.tv_nsec & 7), length);
}
