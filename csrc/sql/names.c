/* Quotes names. They are printed inside dollar-quoted bodies, so no dollar sign is left bare. */
#include "../report/inspect_json.h"
#include "script.h"

int sql_check_name(const sql_script *script, const char *what, const char *name, size_t room) {
    size_t len = strlen(name);
    if (len == 0 || len > room)
        return cli_misuse("%s must be 1 to %zu bytes long", what, room);
    for (size_t at = 0; at < len;) {
        cli_character next = cli_first_character(name + at, len - at);
        if (next.stray || next.control)
            return cli_misuse("%s must be UTF-8 without control characters", what);
        at += next.size;
    }
    /* MySQL's clients disagree on whether it escapes a backtick. */
    if (script->mysql && strchr(name, '\\'))
        return cli_misuse("%s cannot hold a backslash in MySQL", what);
    return CLI_OK;
}

/* Prints `text` in `quote`s, after `prefix` if it needs `escape` for a character. */
static void sql_print_quoted(const char *text, char quote, const char *prefix, const char *escape) {
    if (prefix && strpbrk(text, "$\\"))
        cli_print(prefix);
    cli_write(&quote, 1);
    for (; *text; text++) {
        if (prefix && cli_is_one_of(*text, "$\\")) {
            cli_printf("%s%04x", escape, (unsigned)*text);
            continue;
        }
        if (*text == quote)
            cli_write(text, 1);
        cli_write(text, 1);
    }
    cli_write(&quote, 1);
}

static void sql_print_identifier(const sql_script *script, const char *name) {
    sql_print_quoted(name, script->mysql ? '`' : '"', script->mysql ? NULL : "U&", "\\");
}

static void sql_print_string(const sql_script *script, const char *text) {
    sql_print_quoted(text, '\'', script->mysql ? NULL : "E", "\\u");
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

static bool sql_print_object(const sql_script *script, cli_text style, const char *object) {
    if (cli_is_word(style, "name") && script->schema) {
        sql_print_identifier(script, script->schema);
        cli_print(".");
    }
    if (cli_is_word(style, "name") || cli_is_word(style, "local"))
        sql_print_identifier(script, object);
    else if (cli_is_word(style, "string"))
        sql_print_string(script, object);
    else if (cli_is_word(style, "reference") && script->schema)
        sql_print_reference(script, object);
    else
        return false;
    return true;
}

bool sql_print_name(const sql_script *script, cli_text placeholder) {
    const char *space = memchr(placeholder.start, ' ', placeholder.len);
    if (space) {
        cli_text style = {placeholder.start, (size_t)(space - placeholder.start)};
        char object[2 * SQL_NAME_MAX];
        snprintf(object, sizeof object, "%.*s%s", (int)(placeholder.len - style.len - 1), space + 1,
                 script->suffix);
        return sql_print_object(script, style, object);
    }
    if (cli_is_word(placeholder, "schema"))
        sql_print_identifier(script, script->schema);
    else if (cli_is_word(placeholder, "schema_string"))
        sql_print_string(script, script->schema);
    else
        return false;
    return true;
}
