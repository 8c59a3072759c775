/* sortid sql: prints the SQL that makes and reads a scheme's ids inside a database. */
#include <stdlib.h>

#include "../../sql/script.h"

#include "../../sql/templates.inc"

#include "../../sql/forms.c"
#include "../../sql/names.c"
#include "../../sql/spec.c"
#include "../../sql/template.c"
#include "../../sql/tickets.c"
#include "../../sql/timed.c"

/* The spec goes into a comment, which a line break would end. */
static void sql_set_spec(sql_script *script, const char *spec) {
    for (; *spec; spec++)
        sql_append(script, "spec", "%c", *spec >= ' ' && *spec <= '~' ? *spec : '?');
}

static int sql_read_options(sql_script *script, const cli_arguments *arguments) {
    const char *dialect = cli_value(arguments, "--dialect");
    script->mysql = dialect && (!strcmp(dialect, "mysql") || !strcmp(dialect, "mariadb"));
    if (dialect && !script->mysql && strcmp(dialect, "postgresql") != 0 &&
        strcmp(dialect, "postgres") != 0)
        return cli_misuse("--dialect is postgresql or mysql, not \"%.40s\"", dialect);

    script->schema = cli_value(arguments, "--schema");
    if (script->schema)
        return sql_check_name(script, "--schema", script->schema, SQL_NAME_MAX);
    if (!script->mysql)
        script->schema = "public";
    return CLI_OK;
}

static int sql_print_script(sql_script *script, const sortid_scheme *scheme) {
    const sortid_info *info = sortid_scheme_info(scheme);
    sql_set_spec(script, info->spec);
    if (info->traits & SORTID_COUNTED)
        return sql_print_tickets(script, info);
    if (script->mysql)
        return cli_misuse("MySQL gets only tickets; make other ids in the application, and their "
                          "bounds with `sortid range`");
    return sql_print_timed(script, scheme);
}

static int sql_run(const sortid_scheme *scheme, const cli_arguments *arguments) {
    sql_script *script = calloc(1, sizeof *script);
    if (!script)
        return cli_fail("out of memory");
    int status = sql_read_options(script, arguments);
    if (status == CLI_OK)
        status = sql_print_script(script, scheme);
    free(script);
    return status;
}

int cli_run_sql(const cli_arguments *arguments) {
    return cli_with_scheme(arguments->operands[0], sql_run, arguments);
}
