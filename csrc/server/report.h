/* Log lines and error messages. Both are always one line of printable ASCII. */
#pragma once

#include <stdbool.h>

#include "sortid.h"

enum { EXIT_USAGE = 2 };

/* Writes "TIME LEVEL MESSAGE" to standard error, from any thread. */
__attribute__((format(printf, 2, 3))) void report(const char *level, const char *format, ...);
#define log_info(...) report("info", __VA_ARGS__)
#define log_warning(...) report("warning", __VA_ARGS__)
#define log_error(...) report("error", __VA_ARGS__)

__attribute__((format(printf, 3, 4))) void describe(sortid_error *why, sortid_status status,
                                                    const char *format, ...);
/* Fills in `why` and is false, to be returned. */
#define fail(...) (describe(__VA_ARGS__), false)
