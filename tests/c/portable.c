/* The tests that need only sortid.h and C11, and so run on every target. */
#include "support.h"

START_TEST(the_helper_counts_repeats) {
    EXPECT(count_repeats("abcdefabxyab", 6, 2) == 2, "repeats go unseen");
    EXPECT(count_repeats("abcdef", 3, 2) == 0, "repeats are made up");
}
END_TEST

void add_tests(Suite *suite) {
    tcase_add_test(add_case(suite, "support"), the_helper_counts_repeats);
    add_vector_tests(suite);
    add_property_tests(suite);
    add_order_tests(suite);
    add_steering_tests(suite);
    add_spec_tests(suite);
    add_column_tests(suite);
    add_finding_tests(suite);
}
