/* Quotes names. They are printed inside dollar-quoted bodies, so no dollar sign is left bare. */
#include "../report/utf8.h"
#include "script.h"

bool sql_check_name(sql_job *job, const char *what, const char *name, size_t room) {
    size_t len = strlen(name);
    if (len == 0 || len > room)
        return sql_refuse(job, "%s must be 1 to %zu bytes long", what, room);
    for (size_t at = 0; at < len;) {
        utf8_character next = utf8_first(name + at, len - at);
        if (next.stray || next.control)
            return sql_refuse(job, "%s must be UTF-8 without control characters", what);
        at += next.size;
    }
    /* MySQL's clients disagree on whether it escapes a backtick. */
    if (job->mysql && strchr(name, '\\'))
        return sql_refuse(job, "%s cannot hold a backslash in MySQL", what);
    return true;
}

/* In PostgreSQL, text with a dollar sign or a backslash gets `prefix`, and those get `escape`. */
static void sql_print_quoted(const sql_script *script, const char *text, char quote,
                             const char *prefix, const char *escape) {
    const char *special = script->job->mysql ? "" : "$\\";
    if (strpbrk(text, special))
        script->write(prefix, strlen(prefix));
    script->write(&quote, 1);
    for (; *text; text++) {
        char spelled[16] = {*text, (char)(*text == quote ? quote : 0)};
        if (strchr(special, *text))
            snprintf(spelled, sizeof spelled, "%s%04x", escape, (unsigned)*text);
        script->write(spelled, strlen(spelled));
    }
    script->write(&quote, 1);
}

static void sql_print_identifier(const sql_script *script, const char *name) {
    sql_print_quoted(script, name, script->job->mysql ? '`' : '"', "U&", "\\");
}

static void sql_print_string(const sql_script *script, const char *text) {
    sql_print_quoted(script, text, '\'', "E", "\\u");
}

static char *sql_copy_identifier(char *out, const char *name) {
    *out++ = '"';
    for (; *name; name++) {
        if (*name == '"')
            *out++ = '"';
        *out++ = *name;
    }
    *out++ = '"';
    return out;
}

/* A string that PostgreSQL looks the object up by. */
static void sql_print_reference(const sql_script *script, const char *object) {
    char path[2 * (2 * SQL_NAME_MAX + 3)];
    char *end = sql_copy_identifier(path, script->schema);
    *end++ = '.';
    *sql_copy_identifier(end, object) = '\0';
    sql_print_string(script, path);
}

/* "side" and "other" are the functions of this form and of the other one. A "writer" is private
 * where a function of its public name puts the prefix before its result. */
bool sql_print_name(const sql_script *script, const char *placeholder) {
    if (!strcmp(placeholder, "converter"))
        placeholder = script->is_shown ? "name id_decode" : "name id_encode";
    const char *space = strchr(placeholder, ' ');
    bool side = sql_starts(placeholder, "side "), other = sql_starts(placeholder, "other ");
    bool writer = sql_starts(placeholder, "writer ");
    bool qualified = side || other || writer || sql_starts(placeholder, "name ");
    char object[2 * SQL_NAME_MAX];
    snprintf(object, sizeof object, "%s%s%s", writer && script->is_prefixed ? "sortid_" : "",
             space ? space + 1 : "", (script->is_shown ? side : other) ? "_shown" : script->suffix);
    if (qualified && script->schema) {
        sql_print_identifier(script, script->schema);
        script->write(".", 1);
    }
    if (qualified || sql_starts(placeholder, "local "))
        sql_print_identifier(script, object);
    else if (sql_starts(placeholder, "string "))
        sql_print_string(script, object);
    else if (sql_starts(placeholder, "reference ") && script->schema)
        sql_print_reference(script, object);
    else if (!strcmp(placeholder, "schema") && script->schema)
        sql_print_identifier(script, script->schema);
    else if (!strcmp(placeholder, "schema_string") && script->schema)
        sql_print_string(script, script->schema);
    else
        return false;
    return true;
}
