/* The script for tickets: a sequence in PostgreSQL, Flickr's one-row table in MySQL. */
#include <inttypes.h>

#include "script.h"

static bool sql_name_counter(sql_script *script, const sortid_scheme *scheme) {
    char name[SORTID_SPEC_SIZE];
    if (!sortid_spec_get(scheme, "name", strlen("name"), name, sizeof name))
        return true;
    snprintf(script->suffix, sizeof script->suffix, "_%.62s", name);
    return sql_check_name(script->job, "in SQL, a ticket's name", name,
                          SQL_NAME_MAX - strlen("sortid_installed_"));
}

bool sql_print_tickets(sql_script *script, const sortid_scheme *scheme) {
    const sortid_info *info = sortid_scheme_info(scheme);
    if (info->form != SORTID_FORM_INT)
        return sql_refuse(script->job, "a database makes tickets as integers; leave out form");
    if (!script->job->mysql && (info->offset > INT64_MAX || info->step > INT64_MAX))
        return sql_refuse(script->job,
                          "a PostgreSQL sequence needs an offset and a step below 2^63");
    if (!sql_name_counter(script, scheme))
        return false;

    sql_set(script, "start", "%" PRIu64, info->offset);
    sql_set(script, "step", "%" PRIu64, info->step);
    sql_set(script, "own_number", "This offset");
    if (script->job->mysql) {
        sql_set(script, "version", "%d", SQL_TICKET_VERSION);
        sql_flag(script, "has_schema", script->schema);
        sql_render(script, sql_mysql_ticket);
        return true;
    }

    sql_set(script, "format", "v%d ticket", SQL_TICKET_VERSION);
    sql_set(script, "generator", " offset=%" PRIu64 " step=%" PRIu64, info->offset, info->step);
    sql_set(script, "column", "bigint");
    sql_flag(script, "generates", true);
    sql_flag(script, "owns_number", true);
    sql_render(script, sql_postgresql_begin);
    sql_render(script, sql_postgresql_sequences);
    sql_render(script, sql_postgresql_next_ticket);
    sql_render(script, sql_postgresql_end);
    return true;
}
