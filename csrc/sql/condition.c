/* The condition that selects a range of ids. */
#include "../report/utf8.h"
#include "script.h"

/* Quotes each part of `table.column`. */
static bool sql_quote_column(sql_job *job, const char *name, char *out) {
    char quote = job->mysql ? '`' : '"';
    size_t len = strlen(name);
    if (len == 0 || name[0] == '.' || name[len - 1] == '.' || strstr(name, ".."))
        return sql_refuse(job, "--sql takes a column, such as id or orders.id");
    if (len > SQL_COLUMN_MAX)
        return sql_refuse(job, "--sql takes a column name of at most %d bytes", SQL_COLUMN_MAX);
    for (size_t at = 0; at < len; at += utf8_first(name + at, len - at).size)
        if (utf8_first(name + at, len - at).control)
            return sql_refuse(job, "--sql takes a column name without control characters");
    *out++ = quote;
    for (; *name; name++) {
        if (*name == '.' || *name == quote)
            *out++ = quote;
        *out++ = *name;
        if (*name == '.')
            *out++ = quote;
    }
    *out++ = quote;
    *out = '\0';
    return true;
}

bool sql_range_condition(sql_job *job, const char *column, sortid_form form, const char *from,
                         const char *to, bool wraps, char out[SQL_CONDITION_SIZE]) {
    char name[3 * SQL_COLUMN_MAX + 3];
    const char *before = "'", *after = "'";
    if (!sql_quote_column(job, column, name))
        return false;
    if (form == SORTID_FORM_INT || form == SORTID_FORM_SIGNED || form == SORTID_FORM_SHIFTED) {
        before = after = "";
    } else if (form == SORTID_FORM_BYTES) {
        before = job->mysql ? "X'" : "decode('";
        after = job->mysql ? "'" : "', 'hex')";
    }
    snprintf(out, SQL_CONDITION_SIZE, "%s%s >= %s%s%s %s %s < %s%s%s%s", wraps ? "(" : "", name,
             before, from, after, wraps ? "OR" : "AND", name, before, to, after, wraps ? ")" : "");
    return true;
}
