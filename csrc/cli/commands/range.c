#include "options.h"
#include "../../report/inspect_json.h"
#include "../io/output.h"
#include "../io/system.h"
#include "../io/times.h"

enum { COLUMN_MAX = 255, QUOTED_COLUMN_SIZE = 3 * COLUMN_MAX + 3 };

typedef struct id_range {
    const sortid_info *info;
    sortid_time times[2]; /* of the ticks that the bounds begin */
    char bounds[2][SORTID_TEXT_SIZE];
    bool mysql;
    char column[QUOTED_COLUMN_SIZE]; /* empty without --sql */
} id_range;

/* Quotes each part of `table.column`. */
static int quote_column(id_range *range, const char *name) {
    char quote = range->mysql ? '`' : '"', *end = range->column;
    size_t len = strlen(name);
    if (len == 0 || name[0] == '.' || name[len - 1] == '.' || strstr(name, ".."))
        return cli_misuse("--sql takes a column, such as id or orders.id");
    if (len > COLUMN_MAX)
        return cli_misuse("--sql takes a column name of at most %d bytes", COLUMN_MAX);
    *end++ = quote;
    for (size_t at = 0, len = strlen(name); at < len;) {
        cli_character next = cli_first_character(name + at, len - at);
        if (next.control)
            return cli_misuse("--sql takes a column name without control characters");
        at += next.size;
    }
    for (; *name; name++) {
        if (*name == '.' || *name == quote)
            *end++ = quote;
        *end++ = *name;
        if (*name == '.')
            *end++ = quote;
    }
    *end++ = quote;
    *end = '\0';
    return CLI_OK;
}

static int read_sql_options(id_range *range, const cli_arguments *arguments) {
    const char *column = cli_value(arguments, "--sql");
    const char *dialect = cli_value(arguments, "--dialect");
    if (dialect && !column)
        return cli_misuse("--dialect goes with --sql COLUMN");
    range->mysql = dialect && strcmp(dialect, "mysql") == 0;
    if (dialect && !range->mysql && strcmp(dialect, "postgresql") != 0)
        return cli_misuse("--dialect is postgresql or mysql, not \"%s\"", dialect);
    return column ? quote_column(range, column) : CLI_OK;
}

static int find_bounds(id_range *range, const sortid_scheme *scheme,
                       const cli_arguments *arguments) {
    static const char *const options[] = {"--from", "--to"};
    sortid_time now = cli_system_now(), times[2] = {0, 0};
    for (size_t i = 0; i < 2; i++) {
        if (!cli_value(arguments, options[i]))
            return cli_misuse("range needs --from TIME and --to TIME, as in: --from '2h ago' "
                              "--to now");
        if (cli_time_option(arguments, options[i], now, &times[i]) != CLI_OK)
            return CLI_USAGE;
    }
    if (times[0] > times[1])
        return cli_misuse("--from (%s) is after --to (%s)", cli_utc_time(times[0]).text,
                          cli_utc_time(times[1]).text);
    for (size_t i = 0; i < 2; i++) {
        sortid_id id;
        sortid_error why;
        if (sortid_bound(scheme, times[i], 0, &id, &why) != SORTID_OK ||
            sortid_time_of(scheme, &id, &range->times[i], &why) != SORTID_OK)
            return cli_report(&why);
        sortid_format(scheme, &id, range->bounds[i], sizeof range->bounds[i]);
    }
    return CLI_OK;
}

static bool is_numeric_form(sortid_form form) {
    return form == SORTID_FORM_INT || form == SORTID_FORM_SIGNED || form == SORTID_FORM_SHIFTED;
}

/* Signed ids turn negative half way through their format's life. */
static bool wraps_around(const id_range *range) {
    return range->info->form == SORTID_FORM_SIGNED && range->bounds[0][0] != '-' &&
           range->bounds[1][0] == '-';
}

static void warn_of_traps(const id_range *range) {
    const sortid_info *info = range->info;
    bool is_text = info->form == SORTID_FORM_TEXT || info->form == SORTID_FORM_BASE36;
    if (range->times[0] == range->times[1])
        cli_warn("the range is empty: --to is exclusive, and both times lie in one tick of %s",
                 cli_tick_length(info->tick).text);
    if (is_text && info->traits & SORTID_MIXED_CASE)
        cli_warn("%s text sorts by time only under a binary collation (PostgreSQL: COLLATE \"C\"; "
                 "MySQL: ascii_bin); under any other, this range selects the wrong rows",
                 info->name);
    if (is_text && info->text_width == 0 && info->byte_size == sizeof(uint64_t))
        cli_warn("%s text has no fixed width, and sorts by time only among ids of one length%s",
                 info->name,
                 strlen(range->bounds[0]) == strlen(range->bounds[1])
                     ? ""
                     : "; these bounds differ in length, so compare the ids as numbers");
    if (wraps_around(range))
        cli_warn("signed ids turn negative within this period: it holds those from the first "
                 "bound up, and those below the second");
}

static size_t write_condition(const id_range *range, char *out, size_t cap) {
    const char *before = "'", *after = "'";
    if (is_numeric_form(range->info->form)) {
        before = after = "";
    } else if (range->info->form == SORTID_FORM_BYTES) {
        before = range->mysql ? "X'" : "decode('";
        after = range->mysql ? "'" : "', 'hex')";
    }
    bool wraps = wraps_around(range);
    return (size_t)snprintf(out, cap, "%s%s >= %s%s%s %s %s < %s%s%s%s", wraps ? "(" : "",
                            range->column, before, range->bounds[0], after, wraps ? "OR" : "AND",
                            range->column, before, range->bounds[1], after, wraps ? ")" : "");
}

static void print_range(const id_range *range, bool json) {
    char condition[2 * (QUOTED_COLUMN_SIZE + SORTID_TEXT_SIZE) + 64];
    size_t len = range->column[0] ? write_condition(range, condition, sizeof condition) : 0;
    if (json) {
        cli_printf("{\"from\":\"%s\",\"to\":\"%s\",\"from_time\":\"%s\",\"to_time\":\"%s\"",
                   range->bounds[0], range->bounds[1], cli_utc_time(range->times[0]).text,
                   cli_utc_time(range->times[1]).text);
        if (len) {
            cli_print(",\"sql\":");
            cli_print_json(condition, len);
        }
        cli_print("}\n");
    } else if (len) {
        cli_printf("%s\n", condition);
    } else {
        cli_printf("%s\n%s\n", range->bounds[0], range->bounds[1]);
    }
}

static int range_of(const sortid_scheme *scheme, const cli_arguments *arguments) {
    id_range range = {.info = sortid_scheme_info(scheme)};
    int status = read_sql_options(&range, arguments);
    if (status == CLI_OK)
        status = find_bounds(&range, scheme, arguments);
    if (status == CLI_OK) {
        print_range(&range, cli_value(arguments, "--json"));
        warn_of_traps(&range);
    }
    return status;
}

int cli_run_range(const cli_arguments *arguments) {
    return cli_with_scheme(arguments->operands[0], range_of, arguments);
}
