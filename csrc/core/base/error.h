/* Statuses and messages. */
#pragma once

#include "base.h"

/* A macro, so that a caller without `why` does not pay for the message's arguments. */
#define FAIL(why, code, ...)                                                                       \
    ((why) ? (error_describe(why, __VA_ARGS__), (why)->status = SORTID_ERR_##code)                 \
           : SORTID_ERR_##code)

#define OUT_OF_MEMORY(why) FAIL(why, SYSTEM, "out of memory")

typedef struct excerpt {
    char text[104];
} excerpt;

typedef struct path_excerpt {
    char text[224];
} path_excerpt;

PRINTS(2, 3) INTERNAL_COLD void error_describe(sortid_error *why, const char *text, ...);
/* Adds a reason to a failure that has just been described, and passes its status on. */
INTERNAL sortid_status error_with_reason(sortid_status status, enum sortid_reason reason,
                                         size_t position, size_t length, sortid_error *why);
/* Somebody's input, quoted for a message: escaped, and shortened if long. */
INTERNAL_COLD excerpt error_quote(const char *text, size_t len);
INTERNAL excerpt error_quote_string(const char *text);
/* A long path keeps its end, which names the file. */
INTERNAL path_excerpt error_quote_path(const char *path);
