/* Times and durations as text, in the proleptic Gregorian calendar. */
#pragma once

#include "../base/builder.h"

#define ONE_MINUTE (60 * SORTID_SECOND)
#define ONE_HOUR (60 * ONE_MINUTE)
#define ONE_DAY (24 * ONE_HOUR)

typedef struct calendar_date {
    int64_t year;
    int month, day;
} calendar_date;

typedef struct time_text {
    char text[SORTID_TIME_SIZE];
} time_text;

INTERNAL calendar_date iso8601_date_of_day(int64_t days);
INTERNAL time_text iso8601_show(sortid_time time);
INTERNAL bool duration_read(const char *text, size_t len, sortid_time *out);
INTERNAL void duration_append(builder *out, sortid_time duration);
