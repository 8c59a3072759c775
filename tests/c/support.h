/* Helpers shared by the C tests. Portable: C11, sortid.h and a few basic Check macros. */
#pragma once

#include <check.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sortid.h"

#define LENGTH(array) ((int)(sizeof(array) / sizeof((array)[0])))
#define MS(count) (SORTID_MILLISECOND * (sortid_time)(count))
#define SOME_TIME MS(1700000000000)
#define LITERAL(literal) literal, sizeof(literal) - 1

/* ck_assert records each success in a file, which is too slow for millions of them. */
#define EXPECT(condition, ...)                                                                     \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            ck_abort_msg(__VA_ARGS__);                                                             \
            abort();                                                                               \
        }                                                                                          \
    } while (0)

/* Each test program defines this. */
void add_tests(Suite *suite);
TCase *add_case(Suite *suite, const char *name);

/* POSIX only: each test gets an empty SORTID_STATE_DIR. */
TCase *add_case_with_state(Suite *suite, const char *name);

void add_vector_tests(Suite *suite);
void add_property_tests(Suite *suite);
void add_order_tests(Suite *suite);
void add_steering_tests(Suite *suite);
void add_spec_tests(Suite *suite);
void add_column_tests(Suite *suite);
void add_finding_tests(Suite *suite);
void add_thread_tests(Suite *suite);
void add_fork_tests(Suite *suite);
void add_restoring_tests(Suite *suite);

sortid_scheme *live_scheme(const char *spec);
sortid_scheme *testing_scheme(const char *spec, sortid_time now, uint64_t seed);
const char *spec_of(const sortid_scheme *scheme);
void set_clock(const sortid_scheme *scheme, sortid_time now);

sortid_id id_at(const sortid_scheme *scheme, sortid_time at);
sortid_id next_id(const sortid_scheme *scheme);
sortid_id parsed(const sortid_scheme *scheme, const char *text);
sortid_time time_of_id(const sortid_scheme *scheme, const sortid_id *id);
sortid_field field_of(const sortid_scheme *scheme, const sortid_id *id, const char *name);

/* Orders by bytes, then by label, without the library's help. */
int order_of(const sortid_scheme *scheme, const sortid_id *a, const sortid_id *b);

typedef struct {
    char text[SORTID_TEXT_SIZE];
} spelling;

spelling spell(const sortid_scheme *scheme, const sortid_id *id);
spelling as_hex(const uint8_t *bytes, size_t size);
spelling as_decimal(const uint8_t *bytes, size_t size);
spelling field_as_decimal(const sortid_field *field);

/* An id in little room, ordered by memcmp. */
typedef struct {
    uint8_t bytes[28];
} id_key;

id_key key_of(const sortid_scheme *scheme, const sortid_id *id);
/* How many items equal an earlier one. */
size_t count_repeats(const void *items, size_t count, size_t size);

/* SplitMix64: the tests' own seeded numbers. */
uint64_t draw(uint64_t *seed);
void draw_bytes(uint64_t *seed, uint8_t *out, size_t size);
