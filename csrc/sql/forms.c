/* Chooses a form's column type, and the template that turns it into bits and back. */
#include "script.h"

enum { SQL_CASE_BIT = 'a' ^ 'A' };

/* Notes `alias` if it is read as a digit, and is either that digit's other case or a look-alike. */
static void sql_offer_alias(sql_script *script, const sortid_info *info, int alias,
                            bool other_case) {
    uint8_t value = info->digit_values[alias];
    if (value == SORTID_NOT_A_DIGIT || info->alphabet[value] == alias ||
        (info->alphabet[value] == (alias ^ SQL_CASE_BIT)) != other_case)
        return;
    sql_append(script, "aliases", "%c", alias);
    sql_append(script, "meanings", "%c", info->alphabet[value]);
}

static void sql_describe_aliases(sql_script *script, const sortid_info *info) {
    sql_set(script, "aliases", "%s", "");
    sql_set(script, "meanings", "%s", "");
    for (int c = '!'; c <= '~'; c++) {
        if (c < 'a' || c > 'z')
            sql_offer_alias(script, info, c, false);
        if (c >= 'A' && c <= 'Z')
            sql_offer_alias(script, info, c ^ SQL_CASE_BIT, false);
    }
    for (const char *digit = info->alphabet; *digit; digit++)
        sql_offer_alias(script, info, *digit ^ SQL_CASE_BIT, true);
}

/* How many bits a character holds; 0 unless that is a whole number and the width is fixed. */
static unsigned sql_digit_bits(const sortid_info *info) {
    for (unsigned bits = 1; bits < 7 && info->text_width; bits++)
        if (strlen(info->alphabet) == 1u << bits)
            return bits;
    return 0;
}

static const char *const *sql_describe_text(sql_script *script, const sortid_info *info) {
    if (info->notation == SORTID_NOTATION_UUID)
        return sql_postgresql_form_uuid;
    unsigned digit_bits = sql_digit_bits(info);
    sql_set(script, "alphabet", "%s", info->alphabet);
    sql_set(script, "base", "%zu", strlen(info->alphabet));
    sql_set(script, "width", "%u", info->text_width);
    sql_flag(script, "unpadded", !info->text_width);
    sql_describe_aliases(script, info);
    if (!digit_bits)
        return sql_postgresql_form_number;

    /* A precision of N prints the number 0 as N zeros. */
    unsigned above = info->text_width * digit_bits - info->byte_size * 8 - info->padding_bits;
    sql_set(script, "digit_bits", "%u", digit_bits);
    sql_set(script, "padding_above", "%.*d", (int)above, 0);
    sql_set(script, "padding_below", "%.*d", (int)info->padding_bits, 0);
    return sql_postgresql_form_groups;
}

/* The rule must not depend on today's date, or a second run could change the type. Ids from an
 * epoch in this century fit a bigint until 2034 at least. */
static bool sql_fits_bigint(const sortid_info *info) {
    const sortid_time year_2000 = 946684800 * SORTID_SECOND;
    return info->byte_size == 8 && ((info->traits & SORTID_NUMBERED) || info->epoch >= year_2000);
}

static sql_type sql_type_of(const sortid_info *info) {
    switch (info->form) {
    case SORTID_FORM_INT:
        return sql_fits_bigint(info) ? SQL_BIGINT : SQL_NUMERIC;
    case SORTID_FORM_SIGNED:
    case SORTID_FORM_SHIFTED:
        return SQL_BIGINT;
    case SORTID_FORM_UUID:
        return SQL_UUID;
    case SORTID_FORM_BYTES:
        return SQL_BYTEA;
    default:
        return SQL_TEXT;
    }
}

bool sql_knows_form(const sortid_info *info) {
    if (sql_type_of(info) != SQL_TEXT || info->notation == SORTID_NOTATION_UUID)
        return true;
    /* Digits are printed as they are, inside a string inside dollar quotes. */
    for (const char *special = "'\\$"; *special; special++)
        if (info->digit_values[(uint8_t)*special] != SORTID_NOT_A_DIGIT)
            return false;
    unsigned digit_bits = sql_digit_bits(info);
    return info->notation == SORTID_NOTATION_NUMBER &&
           (digit_bits ? info->text_width * digit_bits >= info->byte_size * 8 + info->padding_bits
                       : !info->padding_bits);
}

const char *const *sql_describe_form(sql_script *script, const sortid_info *info, sql_type *type) {
    static const char *const types[] = {"bigint", "numeric", "uuid", "text", "bytea"};
    *type = sql_type_of(info);
    sql_set(script, "form", "%s", sortid_form_name(info->form));
    sql_set(script, "type", "%s", types[*type]);
    sql_set(script, "column", "%s", types[*type]);
    sql_set(script, "bits", "%u", info->byte_size * 8);
    switch (*type) {
    case SQL_BIGINT:
        sql_flag(script, "bigint", true);
        sql_set(script, "flip", "%s",
                info->form == SORTID_FORM_SHIFTED ? "x'8000000000000000'::bigint" : "0");
        return sql_postgresql_form_bigint;
    case SQL_NUMERIC:
        /* 0.30103 decimal digits a bit */
        sql_append(script, "column", "(%u)", info->byte_size * 8 * 30103 / 100000 + 1);
        return sql_postgresql_form_number;
    case SQL_UUID:
        return sql_postgresql_form_uuid;
    case SQL_BYTEA:
        return sql_postgresql_form_bytes;
    default:
        sql_flag(script, "text", true);
        sql_append(script, "column", " COLLATE \"C\"");
        return sql_describe_text(script, info);
    }
}
