/* Fills in templates: {{key}} anywhere, and whole lines "--if key", "--else" and "--end".
 * {{+}} is that operator whatever the search_path; all such bind alike, from left to right. */
#include <assert.h>
#include <stdarg.h>

#include "script.h"

/* The value's index, or the count of values if it is not set. */
static size_t sql_find(const sql_script *script, const char *key) {
    size_t at = 0;
    while (at < script->count && strcmp(key, script->values[at].key) != 0)
        at++;
    return at;
}

static char *sql_slot(sql_script *script, const char *key) {
    size_t at = sql_find(script, key);
    if (at == script->count) {
        assert(at < SQL_VALUES_MAX);
        script->values[script->count++].key = key;
        script->values[at].text[0] = '\0';
    }
    return script->values[at].text;
}

void sql_set(sql_script *script, const char *key, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(sql_slot(script, key), SQL_VALUE_SIZE, format, arguments);
    va_end(arguments);
}

void sql_append(sql_script *script, const char *key, const char *format, ...) {
    char *text = sql_slot(script, key);
    size_t len = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + len, SQL_VALUE_SIZE - len, format, arguments);
    va_end(arguments);
}

void sql_flag(sql_script *script, const char *key, bool on) {
    if (on)
        sql_set(script, key, "yes");
}

void sql_set_hex(sql_script *script, const char *key, const uint8_t *bytes, size_t len) {
    for (size_t i = 0; i < len; i++)
        sql_append(script, key, "%02x", bytes[i]);
}

const char *sql_get(const sql_script *script, const char *key) {
    size_t at = sql_find(script, key);
    return at < script->count ? script->values[at].text : NULL;
}

void sql_print(const sql_script *script, const char *format, ...) {
    char text[SQL_VALUE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    script->write(text, strlen(text));
}

static void sql_render_line(const sql_script *script, const char *line) {
    for (const char *open; (open = strstr(line, "{{"));) {
        const char *close = strstr(open, "}}");
        char key[SQL_NAME_MAX];
        snprintf(key, sizeof key, "%.*s", (int)(close - open - 2), open + 2);
        const char *value = sql_get(script, key);
        script->write(line, (size_t)(open - line));
        if (value)
            script->write(value, strlen(value));
        else if (strchr("+-*/%^<=>&|#", *key))
            sql_print(script, "OPERATOR(pg_catalog.%s)", key);
        else if (!sql_print_name(script, key) && !sql_print_digits(script, key))
            script->write(open, strlen(key) + 4); /* a mistake in a template stays visible */
        line = close + 2;
    }
    script->write(line, strlen(line));
    script->write("\n", 1);
}

void sql_render(const sql_script *script, const char *const *lines) {
    unsigned hidden = 0; /* a bit for each open "--if", the innermost lowest */
    for (; *lines; lines++) {
        const char *line = *lines;
        if (sql_starts(line, "--if "))
            hidden = hidden << 1 | !sql_get(script, line + 5);
        else if (!strcmp(line, "--else"))
            hidden ^= 1;
        else if (!strcmp(line, "--end"))
            hidden >>= 1;
        else if (!hidden)
            sql_render_line(script, line);
    }
}
