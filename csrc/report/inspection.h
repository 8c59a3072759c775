/* Goes through the ids of one argument, line or request. */
#pragma once

#include <stdbool.h>

#include "sortid.h"

/* Set the first four, and the rest to zeros. */
typedef struct report_inspection {
    const sortid_scheme *scheme; /* or NULL */
    const char *text;
    size_t len;
    sortid_time now;
    size_t count;       /* of finds so far */
    bool has_several;   /* the text holds more than one id */
    sortid_found found; /* the last; without readings, its `damage` says why */
} report_inspection;

/* Gives at least one find: for a text without ids, that text and what is wrong with it. */
bool report_inspect_next(report_inspection *inspection);
