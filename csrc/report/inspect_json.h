/* The object of `sortid inspect --json`. The server answers with it too. */
#pragma once

#include "inspection.h"

/* Writes the last find as {"input": ..., "matches": [...], ...} on one line, without a newline.
 * Returns the length; text and NUL are whole only if that is less than `cap`. */
size_t report_inspect_json(const report_inspection *ids, char *out, size_t cap);

/* Writes any bytes as a JSON string, quotes included. Sizes as above. */
size_t report_json_string(const char *text, size_t len, char *out, size_t cap);

#define REPORT_DECIMAL_SIZE 40

/* Returns a field's value in decimal, which lies within `buffer`. */
const char *report_field_decimal(const sortid_field *field, char buffer[REPORT_DECIMAL_SIZE]);

/* Rounds down, also before 1970. */
int64_t report_floor_divide(int64_t value, int64_t unit);
