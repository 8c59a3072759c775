#pragma once

#include <stdint.h>

/* Both in milliseconds. */
int64_t clock_wall(void);
int64_t clock_monotonic(void);

/* How far the wall clock has been stepped since the last call; 0 for less than 50 ms. */
int64_t clock_step(void);
