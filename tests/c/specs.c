/* Reading and changing specs, the reasons of errors, and durations. */
#include <stddef.h>

#include "support.h"

/* The first release's layout, which programs built against its header still allocate. */
_Static_assert(sizeof(sortid_error) == 512 && _Alignof(sortid_error) == 4, "sortid_error");
_Static_assert(offsetof(sortid_error, message) == 4, "sortid_error");

static const struct {
    const char *value, *spec;
} quoted[] = {
    {"plain", "ticket name=plain"},
    {"a b", "ticket name=\"a b\""},
    {"x\" step=2 y=\"", "ticket name=\"x\\\" step=2 y=\\\"\""},
    {"back\\slash", "ticket name=back\\slash"},
    {"ends in \\", "ticket name=\"ends in \\\\\""},
    {"none", "ticket name=none"},
};

START_TEST(a_value_comes_back_whole) {
    const char *value = quoted[_i].value;
    char spec[SORTID_SPEC_SIZE] = "ticket", back[64];
    ck_assert_int_eq(
        sortid_spec_add(spec, 6, LITERAL("name"), value, strlen(value), 0, spec, sizeof spec, NULL),
        SORTID_OK);
    ck_assert_str_eq(spec, quoted[_i].spec);
    sortid_scheme *scheme = live_scheme(spec);
    ck_assert_int_eq(sortid_spec_get(scheme, LITERAL("name"), back, sizeof back), 1);
    ck_assert_str_eq(back, value);
    ck_assert_int_eq(sortid_spec_get(scheme, LITERAL("name"), NULL, 0), 1);
    ck_assert_int_eq(sortid_spec_get(scheme, LITERAL("step"), back, sizeof back), 0);
    ck_assert_str_eq(back, "");
    sortid_scheme_free(scheme);
}
END_TEST

START_TEST(a_folder_called_none_stays_a_folder) {
    char spec[64];
    ck_assert_int_eq(sortid_spec_add(LITERAL("ticket"), LITERAL("state"), LITERAL("none"), 1, spec,
                                     sizeof spec, NULL),
                     SORTID_OK);
    ck_assert_str_eq(spec, "ticket state=./none");
}
END_TEST

START_TEST(what_cannot_be_added_is_refused) {
    static char out[SORTID_SPEC_SIZE], filler[SORTID_SPEC_MAX];
    memset(filler, 'x', sizeof filler);
    const size_t room = SORTID_SPEC_MAX - strlen("ulid a="), cap = sizeof out;
    const sortid_status statuses[] = {
        sortid_spec_add(LITERAL("ulid"), LITERAL("form=uuid order"), LITERAL("none"), 0, out, cap,
                        NULL),
        sortid_spec_add(LITERAL("ulid"), NULL, 0, LITERAL("none"), 0, out, cap, NULL),
        sortid_spec_add(LITERAL("ulid"), LITERAL("form"), LITERAL("uuid\0x"), 0, out, cap, NULL),
        sortid_spec_add(LITERAL("ulid\0x"), LITERAL("form"), LITERAL("uuid"), 0, out, cap, NULL),
        sortid_spec_add(LITERAL("ticket name=\"a"), LITERAL("step"), LITERAL("2"), 0, out, cap,
                        NULL),
        sortid_spec_add(LITERAL("ulid"), LITERAL("a"), filler, room + 1, 0, out, cap, NULL),
        sortid_spec_add(LITERAL("ulid"), LITERAL("a"), LITERAL("b"), 0, out, strlen("ulid a=b"),
                        NULL),
    };
    for (int i = 0; i < LENGTH(statuses); i++)
        EXPECT(statuses[i] == SORTID_ERR_SPEC, "case %d gave %d", i, statuses[i]);
    ck_assert_int_eq(
        sortid_spec_add(LITERAL("ulid"), LITERAL("a"), filler, room, 0, out, cap, NULL), SORTID_OK);
    ck_assert_uint_eq(strlen(out), SORTID_SPEC_MAX);
}
END_TEST

START_TEST(setting_replaces_only_that_option) {
    char spec[SORTID_SPEC_SIZE];
    sortid_scheme *scheme = live_scheme("ticket form=signed name=\"a form=b\"");
    ck_assert_int_eq(
        sortid_spec_set(scheme, LITERAL("form"), LITERAL("shifted"), spec, sizeof spec, NULL),
        SORTID_OK);
    ck_assert_str_eq(spec, "ticket name=\"a form=b\" form=shifted");
    sortid_scheme_free(scheme);
}
END_TEST

static const char *const portable[][2] = {
    {"snowflake worker=7 epoch=2020-01-01 tick=10ms form=text max_drift=1s state=none",
     "snowflake epoch=2020-01-01 tick=10ms form=text"},
    {"typeid prefix=\"\" order=none", "typeid prefix=\"\""},
    {"nanoid alphabet=\"ab\\\"\" length=9", "nanoid length=9 alphabet=\"ab\\\"\""},
    {"ticket name=a offset=5", "ticket"},
    {"tsid node=3", "tsid"},
};

START_TEST(a_portable_spec_names_no_host) {
    char spec[SORTID_SPEC_SIZE];
    sortid_scheme *scheme = live_scheme(portable[_i][0]);
    ck_assert_uint_eq(sortid_spec_portable(scheme, spec, sizeof spec), strlen(portable[_i][1]));
    ck_assert_str_eq(spec, portable[_i][1]);
    sortid_scheme_free(scheme);
}
END_TEST

static const struct {
    const char *spec;
    int reason, position, length;
} reasons[] = {
    {"  snowflak worker=1", SORTID_REASON_UNKNOWN_SCHEME, 2, 8},
    {"ticket name=\"a \\\" b\"  stpe=1", SORTID_REASON_UNKNOWN_OPTION, 22, 4},
    {"druuid prefix=a", SORTID_REASON_OTHER, 0, 0},
    {"snowflake worker=99", SORTID_REASON_OTHER, 0, 0},
};

START_TEST(an_error_marks_the_unknown_word) {
    sortid_scheme *scheme;
    sortid_error why;
    memset(&why, 0xff, sizeof why);
    ck_assert_int_eq(sortid_scheme_new(reasons[_i].spec, strlen(reasons[_i].spec), &scheme, &why),
                     SORTID_ERR_SPEC);
    ck_assert_int_eq(why.reason, reasons[_i].reason);
    ck_assert_int_eq(why.position, reasons[_i].position);
    ck_assert_int_eq(why.length, reasons[_i].length);
}
END_TEST

START_TEST(a_word_takes_the_prefix_of_its_spec) {
    sortid_id id;
    memset(&id, 'x', sizeof id);
    sortid_scheme *prefixed = live_scheme("tsid prefix=order"), *plain = live_scheme("tsid");
    ck_assert_int_eq(sortid_from_word(prefixed, 33, 0, &id, NULL), SORTID_OK);
    ck_assert_str_eq(id.label, "order");
    spelling text = spell(prefixed, &id);
    ck_assert_str_eq(text.text, "order_0000000000011");
    ck_assert_int_eq(sortid_from_word(plain, 33, 0, &id, NULL), SORTID_OK);
    ck_assert_str_eq(id.label, "");
    sortid_scheme_free(prefixed);
    sortid_scheme_free(plain);
}
END_TEST

START_TEST(an_error_gives_the_index_of_a_bad_word) {
    const uint64_t words[] = {1, 2, UINT64_MAX, 3};
    int64_t times[4];
    sortid_error why;
    sortid_scheme *scheme = live_scheme("snowflake");
    ck_assert_int_eq(sortid_unix_ms_many(scheme, words, 0, times, 4, &why), SORTID_ERR_INVALID);
    ck_assert_int_eq(why.reason, SORTID_REASON_BAD_WORD);
    ck_assert_int_eq(why.position, 2);
    sortid_scheme_free(scheme);
}
END_TEST

START_TEST(a_column_of_text_marks_its_bad_ids) {
    const sortid_cell cells[] = {
        {"01ARZ3NDEKTSV4RRFFQ69G5FAV", 26}, {"01ARZ3NDEKTSV4RRFFQ69G5FAU", 26}, {NULL, 0}};
    const sortid_time units[] = {SORTID_MILLISECOND, SORTID_SECOND};
    const int64_t expected[] = {INT64_C(1469922850259), 1469922850};
    sortid_scheme *scheme = live_scheme("ulid");
    for (int i = 0; i < LENGTH(units); i++) {
        int64_t times[3];
        ck_assert_uint_eq(sortid_times_of_cells(scheme, cells, 0, units[i], times, 3), 2);
        ck_assert_int_eq(times[0], expected[i]);
        ck_assert(times[1] == SORTID_NO_TIME && times[2] == SORTID_NO_TIME);
    }
    sortid_scheme_free(scheme);
}
END_TEST

START_TEST(options_are_listed_for_a_spec_with_a_typo) {
    static const char *const expected[] = {"rack", "epoch",     "layout", "tick",
                                           "form", "max_drift", "state",  "backfill"};
    sortid_option options[SORTID_OPTIONS_MAX];
    ck_assert_uint_eq(
        sortid_spec_options(LITERAL("snowflake rakc=1 layout=timestamp:41,rack:9,sequence:12"),
                            options),
        LENGTH(expected));
    for (int i = 0; i < LENGTH(expected); i++)
        ck_assert_str_eq(options[i].name, expected[i]);
    ck_assert_uint_eq(sortid_spec_options(LITERAL("snowflak"), options), 0);
}
END_TEST

static const struct {
    const char *text;
    sortid_status status;
    int64_t ms;
} durations[] = {
    {"500ms", SORTID_OK, 500},
    {"030s", SORTID_OK, 30000},
    {"90 Minutes", SORTID_OK, 5400000},
    {"1h 30m", SORTID_OK, 5400000},
    {"1w2days3 milliseconds", SORTID_OK, 777600003},
    {"", SORTID_ERR_INVALID, 0},
    {"30", SORTID_ERR_INVALID, 0},
    {"h", SORTID_ERR_INVALID, 0},
    {"-1s", SORTID_ERR_INVALID, 0},
    {"1.5h", SORTID_ERR_INVALID, 0},
    {"1 millisecondss", SORTID_ERR_INVALID, 0},
    {"1000000w 1000000w", SORTID_ERR_RANGE, 0},
    {"18446744073709551617ms", SORTID_ERR_RANGE, 0},
};

START_TEST(durations_are_read) {
    const char *text = durations[_i].text;
    sortid_time length = 0;
    ck_assert_int_eq(sortid_parse_duration(text, strlen(text), &length, NULL),
                     durations[_i].status);
    ck_assert_int_eq(length, MS(durations[_i].ms));
}
END_TEST

void add_spec_tests(Suite *suite) {
    TCase *tests = add_case(suite, "specs");
    tcase_add_loop_test(tests, a_value_comes_back_whole, 0, LENGTH(quoted));
    tcase_add_test(tests, a_folder_called_none_stays_a_folder);
    tcase_add_test(tests, what_cannot_be_added_is_refused);
    tcase_add_test(tests, setting_replaces_only_that_option);
    tcase_add_loop_test(tests, a_portable_spec_names_no_host, 0, LENGTH(portable));
    tcase_add_loop_test(tests, an_error_marks_the_unknown_word, 0, LENGTH(reasons));
    tcase_add_test(tests, a_word_takes_the_prefix_of_its_spec);
    tcase_add_test(tests, an_error_gives_the_index_of_a_bad_word);
    tcase_add_test(tests, a_column_of_text_marks_its_bad_ids);
    tcase_add_test(tests, options_are_listed_for_a_spec_with_a_typo);
    tcase_add_loop_test(tests, durations_are_read, 0, LENGTH(durations));
}
