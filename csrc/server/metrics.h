#pragma once

#include <stddef.h>
#include <stdint.h>

#include "buffer.h"
#include "sortid.h"

struct source;

/* Why a request failed: a sortid_status, or one of these. */
enum error_code {
    ERROR_BAD_REQUEST = SORTID_BUSY + 1,
    ERROR_UNAUTHORIZED,
    ERROR_NOT_FOUND,
    ERROR_LIMIT,
    ERROR_CODE_COUNT
};

const char *error_code_name(int code);

/* Touched only by the event loop. */
extern struct metrics {
    uint64_t errors[ERROR_CODE_COUNT];
    uint64_t steps_back, steps_forward;
    size_t connections;
} metrics;

void metrics_write(buffer *out, struct source *sources);
