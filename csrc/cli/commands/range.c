#include "../../sql/sql.h"
#include "../io/system.h"
#include "../io/times.h"
#include "command.h"

typedef struct id_range {
    const sortid_info *info;
    sortid_time times[2]; /* of the ticks that the bounds begin */
    char bounds[2][SORTID_TEXT_SIZE];
    char condition[SQL_CONDITION_SIZE]; /* empty without --sql */
} id_range;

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

/* Signed ids turn negative half way through their format's life. */
static bool wraps_around(const id_range *range) {
    return range->info->form == SORTID_FORM_SIGNED && range->bounds[0][0] != '-' &&
           range->bounds[1][0] == '-';
}

static void warn_of_traps(const id_range *range, const sortid_scheme *scheme) {
    const sortid_info *info = range->info;
    sortid_column column;
    sortid_column_advice(scheme, info->form, SORTID_NOW, &column);
    if (range->times[0] == range->times[1])
        cli_warn("the range is empty: --to is exclusive, and both times lie in one tick of %s",
                 cli_tick_length(info->tick).text);
    if (column.needs_binary_collation)
        cli_warn("%s text sorts by time only under a binary collation (PostgreSQL: COLLATE \"C\"; "
                 "MySQL: ascii_bin); under any other, this range selects the wrong rows",
                 info->name);
    if (column.fault == SORTID_COLUMN_VARIES)
        cli_warn("%s text has no fixed width, and sorts by time only among ids of one length%s",
                 info->name,
                 strlen(range->bounds[0]) == strlen(range->bounds[1])
                     ? ""
                     : "; these bounds differ in length, so compare the ids as numbers");
    if (wraps_around(range))
        cli_warn("signed ids turn negative within this period: it holds those from the first "
                 "bound up, and those below the second");
}

static void print_range(const id_range *range, bool json) {
    size_t len = strlen(range->condition);
    if (json) {
        cli_printf("{\"from\":\"%s\",\"to\":\"%s\",\"from_time\":\"%s\",\"to_time\":\"%s\"",
                   range->bounds[0], range->bounds[1], cli_utc_time(range->times[0]).text,
                   cli_utc_time(range->times[1]).text);
        if (len) {
            cli_print(",\"sql\":");
            cli_print_json(range->condition, len);
        }
        cli_print("}\n");
    } else if (len) {
        cli_printf("%s\n", range->condition);
    } else {
        cli_printf("%s\n%s\n", range->bounds[0], range->bounds[1]);
    }
}

int cli_run_range(const sortid_scheme *scheme, const cli_arguments *arguments) {
    id_range range = {.info = sortid_scheme_info(scheme)};
    const char *column = cli_value(arguments, "--sql"),
               *dialect = cli_value(arguments, "--dialect");
    sql_job job = {0};
    if (dialect && !column)
        return cli_misuse("--dialect goes with --sql COLUMN");
    int status = find_bounds(&range, scheme, arguments);
    if (status != CLI_OK)
        return status;
    if (column && !(sql_choose_dialect(&job, dialect) &&
                    sql_range_condition(&job, column, range.info->form, range.bounds[0],
                                        range.bounds[1], wraps_around(&range), range.condition)))
        return cli_misuse("%s", job.refusal);
    print_range(&range, cli_value(arguments, "--json"));
    warn_of_traps(&range, scheme);
    return CLI_OK;
}
