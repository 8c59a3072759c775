/* Chooses the dialect and the kind of script. */
#include "script.h"

#include <stdarg.h>

bool sql_refuse(sql_job *job, const char *format, ...) {
    size_t len = strlen(job->refusal);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(job->refusal + len, sizeof job->refusal - len, format, arguments);
    va_end(arguments);
    return false;
}

bool sql_choose_dialect(sql_job *job, const char *name) {
    job->mysql = name && (!strcmp(name, "mysql") || !strcmp(name, "mariadb"));
    return !name || job->mysql || !strcmp(name, "postgresql") || !strcmp(name, "postgres") ||
           sql_refuse(job, "--dialect is postgresql or mysql, not \"%.40s\"", name);
}

bool sql_write_script(sql_job *job, const sortid_scheme *scheme, const char *schema,
                      const char *column_form, sql_writer *write) {
    sql_script script = {
        .job = job, .write = write, .schema = schema || job->mysql ? schema : "public"};
    const sortid_info *info = sortid_scheme_info(scheme);
    if (schema && !sql_check_name(job, "--schema", schema, SQL_NAME_MAX))
        return false;
    /* The spec goes into a comment, which a line break would end. */
    for (const char *spec = info->spec; *spec; spec++)
        sql_append(&script, "spec", "%c", *spec >= ' ' && *spec <= '~' ? *spec : '?');
    if (info->traits & SORTID_COUNTED)
        return column_form
                   ? sql_refuse(job,
                                "a database makes tickets as integers; leave out --column-form")
                   : sql_print_tickets(&script, scheme);
    if (job->mysql)
        return sql_refuse(job,
                          "MySQL gets only tickets; make other ids in the application, and their "
                          "bounds with `sortid range`");
    sortid_scheme *column = NULL;
    sortid_error why;
    if (column_form && !sql_new_scheme_as(scheme, column_form, &column, &why))
        return sql_refuse(job, "--column-form: %s", why.message);
    if (column)
        sql_append(&script, "spec", " --column-form %s",
                   sortid_form_name(sortid_scheme_info(column)->form));
    bool printed = sql_print_timed(&script, scheme, column);
    sortid_scheme_free(column);
    return printed;
}
