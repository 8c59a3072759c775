/* The advice for a column, and what sortid_info says of a form's text. */
#include "support.h"

#define ROW(spec, form, fault, better, width, least)                                               \
    { spec, SORTID_FORM_##form, SORTID_COLUMN_##fault, SORTID_FORM_##better, width, least }

/* SOME_TIME is in 2023, and 41 bits of milliseconds reach their top bit after 34.8 years. */
static const struct {
    const char *spec;
    sortid_form form;
    sortid_column_fault fault;
    sortid_form better_form;
    uint32_t width, least_width;
} columns[] = {
    ROW("druuid", INT, OVERFLOWED, SHIFTED, 20, 20),
    ROW("druuid", SIGNED, OVERFLOWED, SHIFTED, 20, 20),
    ROW("druuid", SHIFTED, SOUND, SHIFTED, 20, 20),
    ROW("druuid", BASE36, VARIES, SHIFTED, 13, 13),
    ROW("druuid epoch=1998-01-01", INT, OVERFLOWS_SOON, SHIFTED, 20, 20),
    ROW("druuid epoch=1999-01-01", INT, SOUND, INT, 20, 20),
    ROW("snowflake", TEXT, VARIES, INT, 20, 20),
    ROW("snowflake layout=worker:10,timestamp:41,sequence:12", INT, SOUND, INT, 20, 20),
    ROW("snowflake layout=worker:10,timestamp:42,sequence:12", INT, MAY_OVERFLOW, SHIFTED, 20, 20),
    ROW("ticket offset=9223372036854775807", INT, SOUND, INT, 20, 20),
    ROW("ticket offset=9223372036854775808", INT, STARTS_TOO_HIGH, SHIFTED, 20, 20),
    ROW("tsid", TEXT, SOUND, TEXT, 13, 13),
    ROW("ulid", INT, CANNOT_HOLD, UUID, 0, 0),
    ROW("ulid", UUID, SOUND, UUID, 36, 36),
    ROW("ksuid", UUID, CANNOT_HOLD, TEXT, 0, 0),
    ROW("ksuid", BYTES, SOUND, BYTES, 20, 20),
    ROW("nanoid length=9", TEXT, SOUND, TEXT, 9, 9),
    ROW("cuid", TEXT, SOUND, TEXT, 26, 26),
    ROW("typeid", TEXT, SOUND, TEXT, 90, 26),
    ROW("typeid", UUID, LOSES_PREFIX, TEXT, 36, 36),
    ROW("typeid form=uuid", BYTES, SOUND, BYTES, 16, 16),
    ROW("typeid prefix=user form=uuid", TEXT, SOUND, TEXT, 31, 31),
    ROW("ulid prefix=order", TEXT, SOUND, TEXT, 32, 32),
    ROW("ulid prefix=order", UUID, SOUND, UUID, 36, 36),
    ROW("nanoid prefix=key", TEXT, SOUND, TEXT, 25, 25),
    ROW("uuid7 prefix=a", BASE57, SOUND, BASE57, 24, 24),
    ROW("uuid7", BASE58FLICKR, UNSORTED, UUID, 22, 22),
    ROW("uuid7", BASE64URL, UNSORTED, UUID, 22, 22),
    ROW("uuid7", GUID, UNSORTED, UUID, 16, 16),
    ROW("uuid7 form=base64url", UUID, SOUND, UUID, 36, 36),
    ROW("uuid4", GUID, SOUND, GUID, 16, 16),
    ROW("instagram form=shortcode", SHORTCODE, UNSORTED, INT, 11, 11),
};

static sortid_column advice_for(const char *spec, sortid_form form) {
    sortid_column column;
    sortid_scheme *scheme = live_scheme(spec);
    sortid_column_advice(scheme, form, SOME_TIME, &column);
    sortid_scheme_free(scheme);
    return column;
}

START_TEST(a_column_gets_its_fault_and_width) {
    sortid_column column = advice_for(columns[_i].spec, columns[_i].form);
    ck_assert_int_eq(column.fault, columns[_i].fault);
    ck_assert_int_eq(column.better_form, columns[_i].better_form);
    ck_assert_uint_eq(column.width, columns[_i].width);
    ck_assert_uint_eq(column.least_width, columns[_i].least_width);
}
END_TEST

START_TEST(a_column_gets_its_end_forms_and_collation) {
    sortid_column plain = advice_for("druuid", SORTID_FORM_INT);
    ck_assert_int_eq(plain.overflow_time, MS(INT64_C(1) << 40));
    ck_assert_int_eq(plain.last_time, MS((INT64_C(1) << 40) - 1));
    sortid_column shifted = advice_for("druuid", SORTID_FORM_SHIFTED);
    ck_assert_int_eq(shifted.overflow_time, SORTID_NEVER);
    ck_assert_int_eq(shifted.last_time, MS((INT64_C(1) << 41) - 1));
    sortid_column unknown = advice_for("ksuid", (sortid_form)13);
    ck_assert_int_eq(unknown.fault, SORTID_COLUMN_CANNOT_HOLD);
    ck_assert_uint_eq(unknown.forms, 1 << SORTID_FORM_TEXT | 1 << SORTID_FORM_BYTES);
    ck_assert(advice_for("ksuid", SORTID_FORM_TEXT).needs_binary_collation);
    ck_assert(!advice_for("ksuid", SORTID_FORM_BYTES).needs_binary_collation);
    ck_assert(advice_for("ulid", SORTID_FORM_BASE62).needs_binary_collation);
    ck_assert(!advice_for("ulid", SORTID_FORM_TEXT).needs_binary_collation);
}
END_TEST

/* Reads a new id as a client would, from sortid_info alone. */
static void expect_a_number(const sortid_scheme *scheme) {
    const sortid_info *info = sortid_scheme_info(scheme);
    sortid_id id = next_id(scheme);
    spelling spelled = spell(scheme, &id);
    uint8_t number[32] = {0}; /* lowest byte first */
    for (const char *c = spelled.text; *c; c++) {
        size_t carry = info->digit_values[(uint8_t)*c], base = strlen(info->alphabet);
        EXPECT(carry < base && info->alphabet[carry] == *c, "%s: digit %c", info->spec, *c);
        for (size_t i = 0; i < sizeof number; i++, carry >>= 8)
            number[i] = (uint8_t)(carry += number[i] * base);
    }
    for (size_t i = 0; i < info->byte_size; i++)
        EXPECT((uint8_t)((number[i] | number[i + 1] << 8) >> info->padding_bits) ==
                   id.bytes[info->byte_size - 1 - i],
               "%s: %s is another number", info->spec, spelled.text);
}

START_TEST(a_number_can_be_read_from_its_description) {
    static const char *const numbers[] = {"druuid",
                                          "druuid form=base36",
                                          "tsid",
                                          "ulid",
                                          "ulid form=int",
                                          "ulid form=bytes",
                                          "ksuid",
                                          "objectid",
                                          "xid",
                                          "pushid",
                                          "tid",
                                          "ulid form=base57",
                                          "ulid form=base58flickr",
                                          "ulid form=base62",
                                          "ulid form=base64url",
                                          "druuid form=shortcode"};
    static const char *const others[] = {"typeid", "cuid", "nanoid", "druuid form=signed",
                                         "druuid form=shifted"};
    for (int i = 0; i < LENGTH(numbers); i++) {
        sortid_scheme *scheme = testing_scheme(numbers[i], SOME_TIME, 1);
        ck_assert_int_eq(sortid_scheme_info(scheme)->notation, SORTID_NOTATION_NUMBER);
        expect_a_number(scheme);
        sortid_scheme_free(scheme);
    }
    for (int i = 0; i < LENGTH(others); i++) {
        sortid_scheme *scheme = live_scheme(others[i]);
        ck_assert_int_eq(sortid_scheme_info(scheme)->notation, SORTID_NOTATION_OTHER);
        sortid_scheme_free(scheme);
    }
}
END_TEST

/* RFC 9562 puts the version in bits 76 to 79, and a variant of 10 in bits 62 and 63. */
static const struct {
    const char *spec;
    int count;
    uint32_t after_variant, after_version;
    const char *variants, *versions;
} constant_digits[] = {
    {"uuid7", 2, 16, 21, "89ab", "7"},
    {"uuid6 prefix=a", 2, 16, 21, "89ab", "6"},
    {"typeid prefix=user", 2, 12, 15, "89abrstv", "ef"},
    {"uuid7 form=bytes", 2, 7, 9, NULL, "pqrstuvwxyz{|}~\x7f"},
    {.spec = "uuid7 form=base57"},
    {.spec = "uuid7 form=base57 accept=any", .count = -1},
    {.spec = "uuid7 form=guid accept=any", .count = -1},
    {.spec = "ulid form=uuid"},
    {.spec = "nanoid"},
};

static bool digit_is(const sortid_constant_digit *digit, uint32_t after, const char *values) {
    return digit->followed_by == after &&
           (values ? digit->count == strlen(values) && !memcmp(digit->values, values, digit->count)
                   : digit->count == 64 && digit->values[0] == 0x80 && digit->values[63] == 0xbf);
}

START_TEST(the_version_and_variant_lie_in_known_digits) {
    sortid_scheme *scheme = live_scheme(constant_digits[_i].spec);
    sortid_constant_digit digits[SORTID_CONSTANT_DIGITS_MAX];
    ck_assert_int_eq(sortid_constant_digits(scheme, digits), constant_digits[_i].count);
    if (constant_digits[_i].count > 0) {
        ck_assert(
            digit_is(digits, constant_digits[_i].after_variant, constant_digits[_i].variants));
        ck_assert(
            digit_is(digits + 1, constant_digits[_i].after_version, constant_digits[_i].versions));
    }
    sortid_scheme_free(scheme);
}
END_TEST

START_TEST(forms_have_names) {
    ck_assert_str_eq(sortid_form_name(SORTID_FORM_INT), "int");
    ck_assert_str_eq(sortid_form_name(SORTID_FORM_SHIFTED), "shifted");
    ck_assert(!sortid_form_name((sortid_form)13));
}
END_TEST

void add_column_tests(Suite *suite) {
    TCase *tests = add_case(suite, "columns");
    tcase_add_loop_test(tests, a_column_gets_its_fault_and_width, 0, LENGTH(columns));
    tcase_add_test(tests, a_column_gets_its_end_forms_and_collation);
    tcase_add_test(tests, a_number_can_be_read_from_its_description);
    tcase_add_loop_test(tests, the_version_and_variant_lie_in_known_digits, 0,
                        LENGTH(constant_digits));
    tcase_add_test(tests, forms_have_names);
}
