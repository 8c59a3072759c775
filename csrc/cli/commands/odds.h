/* The arithmetic of collisions, without libm, and its results in words. */
#pragma once

#include "../io/times.h"

/* Stops at about 1e300. */
double cli_power(double base, uint32_t exponent);
double cli_square_root(double value);

/* How many pairs could collide among `ids` in one tick. They come from `processes` that never
 * repeat their own, or for 0 each from a generator of its own. */
double cli_pairs(double ids, double processes);
/* The chance that one of `pairs` collides, among so many `values`. */
double cli_chance(double pairs, double values);

/* "0.000536%" */
cli_phrase cli_percent(double chance);
/* "186 s" */
cli_phrase cli_duration(double seconds);
/* "4,096,000", "7.56e+22" */
cli_phrase cli_amount(double value);
