/* Chooses a form's column type, and the template that turns it into bits and back. */
#include "script.h"

/* The rule must not depend on today's date, or a second run could change the type. Ids from an
 * epoch in this century fit a bigint until 2034 at least. */
static bool sql_fits_bigint(const sortid_info *info) {
    const sortid_time year_2000 = 946684800 * SORTID_SECOND;
    return info->byte_size == 8 && ((info->traits & SORTID_NUMBERED) || info->epoch >= year_2000);
}

static sql_type sql_type_of(const sortid_info *info, sortid_form form) {
    switch (form) {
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

/* An id with few bytes alike, which shows whether a template would spell ids as the library does.
 */
static bool sql_sample_id(const sortid_scheme *scheme, sortid_id *id) {
    const sortid_info *info = sortid_scheme_info(scheme);
    sortid_time time = info->epoch / 7 * 6 + info->last_time / 7;
    sortid_id highest;
    if (sortid_bound(scheme, time, 0, id, NULL) != SORTID_OK ||
        sortid_bound(scheme, time, 1, &highest, NULL) != SORTID_OK)
        return false;
    for (size_t i = 0; i < info->byte_size; i++)
        id->bytes[i] |= (uint8_t)(highest.bytes[i] & (37 * i + 11));
    return true;
}

bool sql_read_form(const sortid_scheme *scheme, sql_form *form) {
    const sortid_info *info = sortid_scheme_info(scheme);
    char text[SORTID_TEXT_SIZE], prefix[SQL_NAME_MAX + 1] = "";
    sortid_id id;
    *form = (sql_form){.info = info, .type = sql_type_of(info, info->form)};
    if (!sql_sample_id(scheme, &id))
        return false;
    sortid_format(scheme, &id, text, sizeof text);
    /* A layout may have a field of that name. */
    bool has_prefix = (info->traits & SORTID_PREFIXED) &&
                      sortid_spec_get(scheme, "prefix", strlen("prefix"), prefix, sizeof prefix);
    snprintf(form->lead, sizeof form->lead, "%s%s", prefix, *prefix ? "_" : "");
    if (*form->lead && sql_starts(text, form->lead))
        form->type = SQL_TEXT;
    else
        *form->lead = '\0';
    form->prefixed =
        form->type == SQL_TEXT && (info->traits & SORTID_PREFIXED) && (*form->lead || !*prefix);
    form->reads_any_prefix = form->prefixed && !has_prefix;
    form->width = info->text_size - 1 - (unsigned)strlen(form->lead);
    form->has_digits = form->type == SQL_TEXT && info->notation != SORTID_NOTATION_UUID;
    return !form->has_digits || sql_digits_spell(form, text + strlen(form->lead), &id);
}

bool sql_form_sorts(const sql_form *form) {
    for (const char *digit = form->info->alphabet; form->has_digits && digit[1]; digit++)
        if (digit[0] > digit[1])
            return false;
    return true;
}

bool sql_form_is_unsigned(const sql_form *form) {
    return form->type == SQL_BIGINT && form->info->form == SORTID_FORM_INT;
}

const char *sql_type_name(const sql_form *form) {
    static const char *const names[] = {"bigint", "numeric", "uuid", "text", "bytea"};
    return names[form->type];
}

/* Takes the option, whose value is a plain word, out of a canonical spec. */
static void sql_drop_prefix(char *spec) {
    char *option = strstr(spec, " prefix=");
    if (option) {
        const char *rest = option + 1 + strcspn(option + 1, " ");
        memmove(option, rest, strlen(rest) + 1);
    }
}

bool sql_new_column_scheme(sql_job *job, const sortid_scheme *scheme, const char *form_name,
                           sortid_scheme **column) {
    const sortid_info *info = sortid_scheme_info(scheme);
    char spec[SORTID_SPEC_SIZE], bare[SORTID_SPEC_SIZE];
    sortid_error why;
    if (sortid_spec_set(scheme, "form", strlen("form"), form_name, strlen(form_name), spec,
                        sizeof spec, &why) != SORTID_OK)
        return sql_refuse(job, "--column-form: %s", why.message);
    /* Only a text column keeps a prefix. */
    memcpy(bare, spec, sizeof bare);
    sql_drop_prefix(bare);
    if ((info->traits & SORTID_PREFIXED) &&
        sortid_scheme_new(bare, strlen(bare), column, NULL) == SORTID_OK) {
        if (sql_type_of(info, sortid_scheme_info(*column)->form) != SQL_TEXT)
            return true;
        sortid_scheme_free(*column);
    }
    return sortid_scheme_new(spec, strlen(spec), column, &why) == SORTID_OK ||
           sql_refuse(job, "--column-form: %s", why.message);
}

const char *const *sql_describe_form(sql_script *script, const sql_form *form) {
    const sortid_info *info = form->info;
    sql_set(script, "scheme", "%s", info->name);
    sql_set(script, "form", "%s", sortid_form_name(info->form));
    sql_set(script, "type", "%s", sql_type_name(form));
    sql_set(script, "column", "%s", sql_type_name(form));
    sql_set(script, "width", "%u", form->width);
    sql_set(script, "lead", "%s", form->lead);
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
