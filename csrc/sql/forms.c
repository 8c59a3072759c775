/* Chooses a form's column type, and the template that turns it into bits and back. */
#include "script.h"

/* The rule must not depend on today's date, or a second run could change the type. Ids from an
 * epoch in this century fit a bigint until 2034 at least. */
static bool sql_fits_bigint(const sortid_scheme *scheme) {
    const sortid_time year_2000 = 946684800 * SORTID_SECOND, year_2100 = 4102444800 * SORTID_SECOND;
    const sortid_info *info = sortid_scheme_info(scheme);
    sortid_column column;
    sortid_column_advice(scheme, SORTID_FORM_INT, year_2000, &column);
    return info->byte_size == 8 && ((info->traits & SORTID_NUMBERED) || info->epoch >= year_2000 ||
                                    column.overflow_time >= year_2100);
}

static sql_type sql_type_of(const sortid_scheme *scheme) {
    switch (sortid_scheme_info(scheme)->form) {
    case SORTID_FORM_INT:
        return sql_fits_bigint(scheme) ? SQL_BIGINT : SQL_NUMERIC;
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

bool sql_new_scheme_as(const sortid_scheme *scheme, const char *form_name, sortid_scheme **out,
                       sortid_error *why) {
    char spec[SORTID_SPEC_SIZE];
    return sortid_spec_set(scheme, "form", strlen("form"), form_name, strlen(form_name), spec,
                           sizeof spec, why) == SORTID_OK &&
           sortid_scheme_new(spec, strlen(spec), out, why) == SORTID_OK;
}

bool sql_find_bounds(const sortid_scheme *scheme, sortid_time time, sortid_id *lowest,
                     sortid_id *highest) {
    sortid_scheme *as_bytes = NULL;
    bool found = sql_new_scheme_as(scheme, "bytes", &as_bytes, NULL) &&
                 sortid_bound(as_bytes, time, 0, lowest, NULL) == SORTID_OK &&
                 sortid_bound(as_bytes, time, 1, highest, NULL) == SORTID_OK;
    sortid_scheme_free(as_bytes);
    return found;
}

/* Tries an id with few bytes alike, to see that the digits are nothing but its number. */
static bool sql_spells_numbers(const sortid_scheme *scheme, const sql_form *form) {
    const sortid_info *info = form->info;
    char text[SORTID_TEXT_SIZE];
    sortid_id id, highest;
    if (!sql_find_bounds(scheme, info->epoch / 7 * 6 + info->last_time / 7, &id, &highest))
        return false;
    for (size_t i = 0; i < info->byte_size; i++)
        id.bytes[i] |= (uint8_t)(highest.bytes[i] & (37 * i + 11));
    return sortid_format(scheme, &id, text, sizeof text) > info->prefix_width &&
           sql_digits_spell(form, text + info->prefix_width, &id);
}

bool sql_read_form(const sortid_scheme *scheme, sql_form *form) {
    const sortid_info *info = sortid_scheme_info(scheme);
    *form = (sql_form){.info = info,
                       .type = sql_type_of(scheme),
                       .prefixed = info->prefix_width || ((info->traits & SORTID_PREFIXED) &&
                                                          info->form == SORTID_FORM_TEXT),
                       .width = info->text_size - 1 - info->prefix_width};
    form->reads_any_prefix = form->prefixed && !sql_has_option(scheme, "prefix");
    form->has_digits = form->type == SQL_TEXT && info->notation != SORTID_NOTATION_UUID;
    return !form->has_digits || sql_spells_numbers(scheme, form);
}

bool sql_form_is_unsigned(const sql_form *form) {
    return form->type == SQL_BIGINT && form->info->form == SORTID_FORM_INT;
}

const char *sql_type_name(const sql_form *form) {
    static const char *const names[] = {"bigint", "numeric", "uuid", "text", "bytea"};
    return names[form->type];
}

const char *const *sql_describe_form(sql_script *script, const sql_form *form) {
    const sortid_info *info = form->info;
    sql_set(script, "scheme", "%s", info->name);
    sql_set(script, "form", "%s", sortid_form_name(info->form));
    sql_set(script, "type", "%s", sql_type_name(form));
    sql_set(script, "column", "%s", sql_type_name(form));
    sql_set(script, "width", "%u", form->width);
    /* A UUID has spellings of several lengths, and no underscore. */
    sql_set(script, "body_width", "%s",
            form->has_digits ? sql_get(script, "width")
                             : "length(split_part(id COLLATE \"C\", '_', -1))");
    sql_set(script, "lead", "%s%s", info->prefix, info->prefix_width ? "_" : "");
    sql_flag(script, "prefixed", form->prefixed);
    sql_flag(script, "listed_prefix", form->prefixed && !form->reads_any_prefix);
    script->is_prefixed = form->prefixed;
    switch (form->type) {
    case SQL_BIGINT:
        sql_flag(script, "bigint", true);
        sql_flag(script, "unsigned", sql_form_is_unsigned(form));
        sql_set(script, "flip", "%s",
                info->form == SORTID_FORM_SHIFTED ? "x'8000000000000000'::bigint" : "0");
        return sql_postgresql_form_bigint;
    case SQL_NUMERIC:
        /* 0.30103 decimal digits a bit */
        sql_append(script, "column", "(%u)", info->byte_size * 8 * 30103 / 100000 + 1);
        return sql_postgresql_form_numeric;
    case SQL_UUID:
        return sql_postgresql_form_uuid;
    case SQL_BYTEA:
        return sql_postgresql_form_bytes;
    default:
        sql_flag(script, "text", true);
        sql_append(script, "column", " COLLATE \"C\"");
        if (!form->has_digits)
            return sql_postgresql_form_uuid;
        sql_describe_digits(script, form);
        return sql_postgresql_form_digits;
    }
}
