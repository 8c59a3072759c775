/* The few parts of Check that tests/c uses, for targets that Debian has no Check for. */
#ifndef SORTID_TEST_CHECK_H
#define SORTID_TEST_CHECK_H

#include <stdint.h>
#include <string.h>

typedef struct Suite Suite;
typedef struct Suite SRunner;
typedef struct TCase TCase;

#define CK_ENV 0
#define START_TEST(name) static void name(int _i __attribute__((unused)))
#define END_TEST
#define tcase_add_test(tests, test) check_add(tests, test, #test, 0, 1)
#define tcase_add_loop_test(tests, test, from, to) check_add(tests, test, #test, from, to)
#define tcase_set_timeout(tests, seconds) ((void)0)
#define suite_add_tcase(suite, tests) ((void)(suite))
#define srunner_create(suite) (suite)
#define srunner_free(runner) ((void)0)
#define ck_abort_msg(...)                                                                          \
    (fprintf(stderr, "%s:%d: ", __FILE__, __LINE__), fprintf(stderr, __VA_ARGS__), check_fail())
#define ck_assert(condition) ((condition) ? (void)0 : ck_abort_msg("%s", #condition))
#define ck_assert_int_eq(a, b) ck_assert((intmax_t)(a) == (intmax_t)(b))
#define ck_assert_uint_eq(a, b) ck_assert((uintmax_t)(a) == (uintmax_t)(b))
#define ck_assert_str_eq(a, b) ck_assert(strcmp(a, b) == 0)

Suite *suite_create(const char *name);
TCase *tcase_create(const char *name);
void tcase_add_checked_fixture(TCase *tests, void (*before)(void), void (*after)(void));
void check_add(TCase *tests, void (*test)(int), const char *name, int from, int to);
_Noreturn void check_fail(void);
void srunner_run_all(SRunner *runner, int verbosity);
int srunner_ntests_run(const SRunner *runner);
int srunner_ntests_failed(const SRunner *runner);

#endif
