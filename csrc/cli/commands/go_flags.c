#include "go_flags.h"

#include "../../report/utf8.h"
#include "../io/system.h"

static void put_error_bytes(const void *bytes, size_t len) {
    (void)cli_system_write(CLI_STDERR, bytes, len);
}

static void put_error(const char *text) {
    put_error_bytes(text, strlen(text));
}

void cli_go_list_flags(void) {
    put_error("  -f string\n"
              "    \tOne of string, inspect, time, timestamp, payload, raw, or template. "
              "(default \"string\")\n"
              "  -n int\n"
              "    \tNumber of KSUIDs to generate when called with no other arguments. "
              "(default 1)\n"
              "  -t string\n"
              "    \tThe Go template used to format the output.\n"
              "  -v\tTurn on verbose mode.\n");
}

void cli_go_quote(const char *text, void (*put)(const void *bytes, size_t len)) {
    static const char special[] = "\a\b\f\n\r\t\v\"\\", names[] = "abfnrtv\"\\";
    put("\"", 1);
    for (const char *end = text + strlen(text); text < end;) {
        utf8_character next = utf8_first(text, (size_t)(end - text));
        const char *known = strchr(special, *text);
        char escape[12];
        if (known)
            put(escape, (size_t)snprintf(escape, sizeof escape, "\\%c", names[known - special]));
        else if (next.stray || next.control || next.code == 0xa0)
            put(escape, (size_t)snprintf(escape, sizeof escape,
                                         next.size == 1 ? "\\x%02x" : "\\u%04x", next.code));
        else
            put(text, next.size);
        text += next.size;
    }
    put("\"", 1);
}

/* An integer literal of Go: a sign, 0x, 0o, 0b or 0, and underscores. Returns the fault. */
static const char *read_go_integer(const char *text, int64_t *out) {
    bool negative = *text == '-';
    text += *text == '-' || *text == '+';
    unsigned base = text[0] == '0' ? 8 : 10;
    if (text[0] == '0' && cli_is_one_of(text[1], "xXoObB")) {
        base = cli_lower(text[1]) == 'x' ? 16 : cli_lower(text[1]) == 'o' ? 8 : 2;
        text += 2 + (text[2] == '_');
    }
    uint64_t value = 0, limit = (uint64_t)INT64_MAX + negative;
    do {
        unsigned digit =
            (unsigned)(cli_is_digit(*text) ? *text - '0' : cli_lower(*text) - 'a' + 10);
        if (!cli_is_hex(*text) || digit >= base)
            return "parse error";
        if (value > (limit - digit) / base)
            return "value out of range";
        value = value * base + digit;
        text += text[1] == '_' && text[2] ? 2 : 1;
    } while (*text);
    *out = negative ? 0 : (int64_t)value;
    return NULL;
}

static bool read_go_boolean(const char *text, bool *out) {
    static const char *const words[] = {"0",     "1",    "f",     "t",    "F",     "T",
                                        "false", "true", "False", "True", "FALSE", "TRUE"};
    for (size_t i = 0; i < CLI_COUNT(words); i++) {
        if (strcmp(text, words[i]) == 0) {
            *out = i % 2;
            return true;
        }
    }
    return false;
}

static bool refuse_flag(const char *problem, cli_text flag) {
    put_error(problem);
    put_error(cli_escape(flag.start, flag.len).text);
    put_error("\n");
    return false;
}

static bool refuse_flag_value(const char *before, const char *value, const char *after,
                              const char *fault) {
    put_error(before);
    cli_go_quote(value, put_error_bytes);
    return refuse_flag(after, cli_text_of(fault));
}

/* Takes one flag, and perhaps its value, from the front of flags->ids. */
static bool take_flag(cli_go_flags *flags, int *status) {
    const char *word = *flags->ids++, *start = word + 1 + (word[1] == '-');
    flags->id_count--;
    if (*start == '-' || *start == '=')
        return refuse_flag("bad flag syntax: ", cli_text_of(word));
    cli_text name = {start, strcspn(start, "=")};
    const char *value = start[name.len] ? start + name.len + 1 : NULL;
    if ((name.len == 1 || name.len == 4) && strncmp(start, "help", name.len) == 0) {
        *status = CLI_OK;
        return false;
    }
    if (name.len != 1 || !cli_is_one_of(*start, "fntv"))
        return refuse_flag("flag provided but not defined: -", name);
    if (*start == 'v' && !value)
        value = "true";
    if (*start == 'v')
        return read_go_boolean(value, &flags->verbose) ||
               refuse_flag_value("invalid boolean value ", value, " for -v: ", "parse error");
    if (!value && flags->id_count == 0)
        return refuse_flag("flag needs an argument: -", name);
    if (!value) {
        value = *flags->ids++;
        flags->id_count--;
    }
    if (*start != 'n') {
        *(*start == 'f' ? &flags->format : &flags->template) = value;
        return true;
    }
    const char *fault = read_go_integer(value, &flags->count);
    return !fault || refuse_flag_value("invalid value ", value, " for flag -n: ", fault);
}

bool cli_go_read_flags(const cli_arguments *arguments, cli_go_flags *flags, int *status) {
    *flags = (cli_go_flags){1, "string", "", false, arguments->operands, arguments->count};
    *status = CLI_USAGE;
    while (flags->id_count && flags->ids[0][0] == '-' && flags->ids[0][1]) {
        if (strcmp(flags->ids[0], "--") == 0) {
            flags->ids++;
            flags->id_count--;
            break;
        }
        if (!take_flag(flags, status)) {
            put_error("Usage of ksuid:\n");
            cli_go_list_flags();
            return false;
        }
    }
    return true;
}
