/* The script for tickets: a sequence in PostgreSQL, Flickr's one-row table in MySQL. */
#include <inttypes.h>

#include "script.h"

static int sql_name_counter(sql_script *script, const sortid_info *info) {
    char name[SQL_NAME_MAX];
    if (!sql_spec_option(info->spec, "name", name, sizeof name))
        return CLI_OK;
    snprintf(script->suffix, sizeof script->suffix, "_%s", name);
    return sql_check_name(script, "in SQL, a ticket's name", name,
                          SQL_NAME_MAX - strlen("sortid_installed_"));
}

int sql_print_tickets(sql_script *script, const sortid_info *info) {
    if (info->form != SORTID_FORM_INT)
        return cli_misuse("a database makes tickets as integers; leave out form");
    if (!script->mysql && (info->offset > INT64_MAX || info->step > INT64_MAX))
        return cli_misuse("a PostgreSQL sequence needs an offset and a step below 2^63");
    int status = sql_name_counter(script, info);
    if (status != CLI_OK)
        return status;

    sql_set(script, "start", "%" PRIu64, info->offset);
    sql_set(script, "step", "%" PRIu64, info->step);
    sql_set(script, "own_number", "This offset");
    if (script->mysql) {
        sql_set(script, "version", "%d", SQL_OBJECTS_VERSION);
        sql_flag(script, "has_schema", script->schema);
        sql_render(script, sql_mysql_ticket);
        return CLI_OK;
    }

    sql_set(script, "format", "v%d ticket", SQL_OBJECTS_VERSION);
    sql_set(script, "generator", " offset=%" PRIu64 " step=%" PRIu64, info->offset, info->step);
    sql_set(script, "column", "bigint");
    sql_flag(script, "generates", true);
    sql_flag(script, "owns_number", true);
    sql_render(script, sql_postgresql_begin);
    sql_render(script, sql_postgresql_sequences);
    sql_render(script, sql_postgresql_next_ticket);
    sql_render(script, sql_postgresql_end);
    return CLI_OK;
}
