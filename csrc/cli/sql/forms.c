/* Chooses a form's column type, and the template that turns it into bits and back. */
#include "script.h"

typedef struct sql_alphabet {
    const char *scheme;
    const char *digits;
    const char *aliases;  /* other characters that are read, */
    const char *meanings; /* as these digits */
    bool either_case;
    bool pads_below;
} sql_alphabet;

#define SQL_CROCKFORD "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
#define SQL_UPPER "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define SQL_LOWER "abcdefghijklmnopqrstuvwxyz"

static const sql_alphabet sql_decimal = {NULL, "0123456789", "", "", false, false};
static const sql_alphabet sql_base36 = {NULL, "0123456789" SQL_LOWER, "", "", true, false};
static const sql_alphabet sql_alphabets[] = {
    {"ulid", SQL_CROCKFORD, "", "", true, false},
    {"tsid", SQL_CROCKFORD, "IiLlOo", "111100", true, false},
    {"ksuid", "0123456789" SQL_UPPER SQL_LOWER, "", "", false, false},
    {"objectid", "0123456789abcdef", "", "", true, false},
    {"xid", "0123456789abcdefghijklmnopqrstuv", "", "", false, true},
    {"pushid", "-0123456789" SQL_UPPER "_" SQL_LOWER, "", "", false, false},
};

/* NULL for a UUID's text. */
static const sql_alphabet *sql_alphabet_of(const sortid_info *info) {
    if (info->form == SORTID_FORM_BASE36)
        return &sql_base36;
    for (size_t i = 0; i < CLI_COUNT(sql_alphabets); i++)
        if (!strcmp(sql_alphabets[i].scheme, info->name))
            return &sql_alphabets[i];
    return info->byte_size == 8 ? &sql_decimal : NULL;
}

static void sql_describe_aliases(sql_script *script, const sql_alphabet *alphabet) {
    sql_set(script, "aliases", "%s", alphabet->aliases);
    sql_set(script, "meanings", "%s", alphabet->meanings);
    for (const char *digit = alphabet->digits; alphabet->either_case && *digit; digit++) {
        if (!cli_is_letter(*digit))
            continue;
        sql_append(script, "aliases", "%c", *digit ^ ('a' ^ 'A'));
        sql_append(script, "meanings", "%c", *digit);
    }
}

static const char *const *sql_describe_text(sql_script *script, const sortid_info *info) {
    const sql_alphabet *alphabet = sql_alphabet_of(info);
    if (!alphabet)
        return sql_postgresql_form_uuid;

    size_t base = strlen(alphabet->digits);
    sql_set(script, "alphabet", "%s", alphabet->digits);
    sql_set(script, "base", "%zu", base);
    sql_set(script, "width", "%u", info->text_width);
    sql_flag(script, "unpadded", !info->text_width);
    sql_describe_aliases(script, alphabet);
    if (base & (base - 1))
        return sql_postgresql_form_number;

    unsigned digit_bits = 0;
    while (base >>= 1)
        digit_bits++;
    int spare = (int)(info->text_width * digit_bits - info->byte_size * 8);
    sql_set(script, "digit_bits", "%u", digit_bits);
    sql_set(script, "padding_above", "%.*s", alphabet->pads_below ? 0 : spare, "00000");
    sql_set(script, "padding_below", "%.*s", alphabet->pads_below ? spare : 0, "00000");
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

const char *sql_form_name(sortid_form form) {
    static const char *const forms[] = {"int",    "uuid",   "text",   "bytes",
                                        "base36", "signed", "shifted"};
    return forms[form];
}

const char *const *sql_describe_form(sql_script *script, const sortid_info *info, sql_type *type) {
    static const char *const types[] = {"bigint", "numeric", "uuid", "text", "bytea"};
    *type = sql_type_of(info);
    sql_set(script, "form", "%s", sql_form_name(info->form));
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
