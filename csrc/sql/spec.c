/* Reads the settings that sortid_info lacks from the canonical spec. */
#include "script.h"

/* Copies the value at `at`, unquoted and cut to `cap`, and returns where it ends. */
static const char *sql_copy_value(const char *at, char *out, size_t cap) {
    bool quoted = *at == '"';
    size_t len = 0;
    for (at += quoted; *at && *at != (quoted ? '"' : ' '); at++) {
        if (quoted && *at == '\\')
            at++;
        if (len + 1 < cap)
            out[len++] = *at;
    }
    out[len] = '\0';
    return at + quoted;
}

bool sql_spec_option(const char *spec, const char *key, char *out, size_t cap) {
    for (const char *at = strchr(spec, ' '); at && *at;) {
        cli_text name = {at + 1, strcspn(at + 1, "=")};
        at = sql_copy_value(name.start + name.len + 1, out, cap);
        if (cli_is_word(name, key))
            return true;
    }
    return false;
}
