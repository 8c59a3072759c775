/* Shared by the libFuzzer targets. Each checks results as well as memory safety. */
#pragma once

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sortid.h"

#define SOME_TIME (INT64_C(1700000000) * SORTID_SECOND)

#define REQUIRE(condition)                                                                         \
    ((condition) ? (void)0                                                                         \
                 : (fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition), abort()))

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static sortid_error why;

/* Whether a call that was given `&why` succeeded. If not, it must have explained itself. */
static inline bool succeeded(sortid_status status) {
    if (status == SORTID_OK)
        return true;
    REQUIRE(status == why.status && status < SORTID_BUSY && why.message[0]);
    for (const char *c = why.message; *c; c++)
        REQUIRE(*c >= ' ' && *c <= '~');
    why.message[0] = '\0';
    return false;
}

static inline bool same_id(const sortid_scheme *scheme, const sortid_id *a, const sortid_id *b) {
    return memcmp(a->bytes, b->bytes, sortid_scheme_info(scheme)->byte_size) == 0 &&
           strcmp(a->label, b->label) == 0;
}

/* Whatever id the library hands out must survive everything that can be done with one. */
static inline void exercise(const sortid_scheme *scheme, const sortid_id *id) {
    char text[SORTID_TEXT_SIZE];
    sortid_id other, back;
    size_t length = sortid_format(scheme, id, text, sizeof text);
    REQUIRE(length > 0 && length < sizeof text && length == strlen(text));
    REQUIRE(!sortid_parse(scheme, text, length, &back, NULL) && same_id(scheme, id, &back));
    for (int form = SORTID_FORM_INT; form <= SORTID_FORM_SHIFTED; form++)
        REQUIRE(sortid_format_as(scheme, id, (sortid_form)form, text, sizeof text) < sizeof text);

    sortid_field fields[SORTID_FIELDS_MAX];
    REQUIRE(sortid_fields(scheme, id, fields) <= SORTID_FIELDS_MAX);
    if (succeeded(sortid_step(scheme, id, 1, &other, &why)))
        REQUIRE(!sortid_step(scheme, &other, -1, &back, NULL) && same_id(scheme, id, &back));

    sortid_time time, bound_time;
    if (succeeded(sortid_time_of(scheme, id, &time, &why)) &&
        succeeded(sortid_bound(scheme, time, 1, &other, &why)))
        REQUIRE(!sortid_time_of(scheme, &other, &bound_time, NULL) && bound_time == time);
}

/* The input as lines. The last line takes all that is left. */
typedef struct {
    const char *text;
    size_t length;
} input_part;

static inline input_part take_line(input_part *rest) {
    const char *end = memchr(rest->text, '\n', rest->length);
    input_part line = {rest->text, end ? (size_t)(end - rest->text) : rest->length};
    size_t used = line.length + (end != NULL);
    *rest = (input_part){rest->text + used, rest->length - used};
    return line;
}

/* A testing scheme, which touches no file whatever the spec says. NULL for a bad spec. */
static inline sortid_scheme *scheme_from(input_part spec) {
    sortid_scheme *scheme;
    return succeeded(sortid_testing_new(spec.text, spec.length, SOME_TIME, 1, &scheme, &why))
               ? scheme
               : NULL;
}
