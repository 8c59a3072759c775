#include <inttypes.h>

#include "../io/times.h"
#include "command.h"

#define SCHEME_ROW "%-11s%4s  %-9s%-7s%s\n"

static int print_scheme_row(const sortid_scheme *scheme, const cli_arguments *arguments) {
    (void)arguments;
    const sortid_info *info = sortid_scheme_info(scheme);
    char bits[16] = "-";
    if (info->bits)
        snprintf(bits, sizeof bits, "%" PRIu32, info->bits);
    cli_printf(SCHEME_ROW, info->name, bits, info->tick ? cli_tick_length(info->tick).text : "-",
               info->traits & SORTID_SORTED ? "yes" : "no", info->summary);
    return CLI_OK;
}

int cli_run_schemes(const cli_arguments *arguments) {
    int status = CLI_OK;
    cli_printf(SCHEME_ROW, "SCHEME", "BITS", "TICK", "SORTS", "WHAT IT IS");
    for (size_t i = 0; sortid_scheme_name(i) && status == CLI_OK; i++)
        status = cli_with_scheme(sortid_scheme_name(i), print_scheme_row, arguments);
    return status;
}
