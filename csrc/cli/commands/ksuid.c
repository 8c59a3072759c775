/* Segment's ksuid command, with its flags, formats, messages and exit statuses. */
#include <inttypes.h>

#include "../io/times.h"
#include "go_flags.h"

enum { KSUID_BYTES = 20, KSUID_TIME_BYTES = 4, KSUID_LENGTH = 27 };

typedef enum ksuid_field {
    KSUID_STRING,
    KSUID_RAW,
    KSUID_TIME,
    KSUID_TIMESTAMP,
    KSUID_PAYLOAD,
    KSUID_FIELD_COUNT
} ksuid_field;

typedef struct ksuid_format {
    const char *name;
    const char *template; /* NULL for the formats that print bytes */
    size_t first_byte;
} ksuid_format;

static void print_ksuid_field(const sortid_scheme *scheme, const sortid_id *id, ksuid_field field) {
    sortid_time time = 0;
    sortid_time_of(scheme, id, &time, NULL);
    if (field == KSUID_STRING) {
        cli_commit(sortid_format(scheme, id, cli_reserve(SORTID_TEXT_SIZE), SORTID_TEXT_SIZE));
    } else if (field == KSUID_TIME) {
        cli_print(cli_local_time(time, false).text);
    } else if (field == KSUID_TIMESTAMP) {
        cli_printf("%" PRId64, (time - sortid_scheme_info(scheme)->epoch) / SORTID_SECOND);
    } else {
        char hex[2 * KSUID_BYTES + 1];
        size_t len = sortid_format_as(scheme, id, SORTID_FORM_BYTES, hex, sizeof hex);
        for (size_t i = 0; i < len; i++)
            hex[i] = cli_upper(hex[i]);
        cli_print(hex + (field == KSUID_PAYLOAD ? 2 * KSUID_TIME_BYTES : 0));
    }
}

static const char *skip_template_spaces(const char *text) {
    return text + strspn(text, " \t\r\n");
}

/* Reads from after "{{" to the text that follows "}}"; NULL unless that is one field. */
static const char *read_action(const char *text, ksuid_field *field) {
    static const char *const names[] = {".String", ".Raw", ".Time", ".Timestamp", ".Payload"};
    text = skip_template_spaces(text);
    size_t len = strcspn(text, " \t\r\n}");
    for (*field = 0; *field < KSUID_FIELD_COUNT; ++*field)
        if (strlen(names[*field]) == len && memcmp(names[*field], text, len) == 0)
            break;
    const char *end = skip_template_spaces(text + len);
    if (*field == KSUID_FIELD_COUNT)
        return NULL;
    if (end > text + len && strncmp(end, "-}}", 3) == 0)
        return skip_template_spaces(end + 3);
    return strncmp(end, "}}", 2) == 0 ? end + 2 : NULL;
}

/* Prints `id` by the template, or without an id only checks it. Returns the action at fault. */
static const char *apply_template(const char *template, const sortid_scheme *scheme,
                                  const sortid_id *id) {
    for (const char *action; (action = strstr(template, "{{"));) {
        bool trims = action[2] == '-' && skip_template_spaces(action + 3) > action + 3;
        size_t len = (size_t)(action - template);
        while (trims && len && cli_is_one_of(template[len - 1], " \t\r\n"))
            len--;
        ksuid_field field;
        const char *rest = read_action(action + 2 + trims, &field);
        if (!rest)
            return action;
        if (id) {
            cli_write(template, len);
            print_ksuid_field(scheme, id, field);
        }
        template = rest;
    }
    if (id) {
        cli_print(template);
        cli_print("\n");
    }
    return NULL;
}

static bool find_ksuid_format(const cli_go_flags *flags, ksuid_format *out) {
    const ksuid_format formats[] = {
        {"string", "{{.String}}", 0},
        {"inspect",
         "\nREPRESENTATION:\n\n  String: {{.String}}\n     Raw: {{.Raw}}\n\nCOMPONENTS:\n\n"
         "       Time: {{.Time}}\n  Timestamp: {{.Timestamp}}\n    Payload: {{.Payload}}\n",
         0},
        {"time", "{{.Time}}", 0},
        {"timestamp", "{{.Timestamp}}", 0},
        {"template", flags->template, 0},
        {"payload", NULL, KSUID_TIME_BYTES},
        {"raw", NULL, 0},
    };
    for (size_t i = 0; i < CLI_COUNT(formats); i++) {
        *out = formats[i];
        if (strcmp(out->name, flags->format) == 0)
            return true;
    }
    return false;
}

static void print_ksuid(const sortid_scheme *scheme, const sortid_id *id,
                        const ksuid_format *format, bool verbose) {
    if (verbose) {
        print_ksuid_field(scheme, id, KSUID_STRING);
        cli_print(": ");
    }
    if (format->template)
        apply_template(format->template, scheme, id);
    else
        cli_write(id->bytes + format->first_byte, KSUID_BYTES - format->first_byte);
}

static int refuse_ksuid(const char *text) {
    size_t digits = 0;
    while (cli_is_alphanumeric(text[digits]))
        digits++;
    cli_print("Error when parsing ");
    cli_go_quote(text, cli_write);
    cli_printf(": Valid encoded KSUIDs %s\n\n",
               strlen(text) != KSUID_LENGTH ? "are 27 characters"
               : digits != KSUID_LENGTH
                   ? "hold only letters and digits"
                   : "are bounded by 000000000000000000000000000 and aWgEPTl1tmebfsQzFP4bxwgy80V");
    cli_flush();
    cli_go_list_flags();
    return CLI_FAILED;
}

static int print_given_ksuids(const sortid_scheme *scheme, const cli_go_flags *flags,
                              const ksuid_format *format) {
    /* Nothing is printed unless every id is good. */
    for (int printing = 0; printing < 2; printing++) {
        for (size_t i = 0; i < flags->id_count; i++) {
            sortid_id id;
            if (sortid_parse(scheme, flags->ids[i], strlen(flags->ids[i]), &id, NULL) != SORTID_OK)
                return refuse_ksuid(flags->ids[i]);
            if (printing)
                print_ksuid(scheme, &id, format, flags->verbose);
        }
    }
    return CLI_OK;
}

static int print_new_ksuids(const sortid_scheme *scheme, const cli_go_flags *flags,
                            const ksuid_format *format) {
    uint64_t count = (uint64_t)flags->count;
    if (strcmp(format->name, "string") == 0 && !flags->verbose)
        return cli_print_new_ids(scheme, SORTID_NOW, count);
    cli_progress_start(count, "ids");
    for (uint64_t done = 0; done < count && cli_output_open(); done++) {
        sortid_id id;
        sortid_error why;
        if (sortid_generate(scheme, SORTID_NOW, &id, 1, &why) != SORTID_OK)
            return cli_report(&why);
        print_ksuid(scheme, &id, format, flags->verbose);
        cli_progress(done);
    }
    return CLI_OK;
}

static int act_as_ksuid(const sortid_scheme *scheme, const cli_arguments *arguments) {
    cli_go_flags flags;
    ksuid_format format;
    int status;
    if (!cli_go_read_flags(arguments, &flags, &status))
        return status;
    if (!find_ksuid_format(&flags, &format)) {
        cli_printf("Bad formatting function: %s\n", cli_escape_string(flags.format).text);
        return CLI_FAILED;
    }
    const char *fault = format.template ? apply_template(format.template, scheme, NULL) : NULL;
    if (fault)
        return cli_misuse("the template is not supported from %s on; it may hold text and "
                          "{{.String}}, {{.Raw}}, {{.Time}}, {{.Timestamp}} and {{.Payload}}",
                          cli_excerpt(cli_text_of(fault)).text);
    return flags.id_count ? print_given_ksuids(scheme, &flags, &format)
                          : print_new_ksuids(scheme, &flags, &format);
}

int cli_run_ksuid(const cli_arguments *arguments) {
    /* The original's payloads are wholly random, and scripts may use them as such. */
    return cli_with_scheme("ksuid order=none", act_as_ksuid, arguments);
}
