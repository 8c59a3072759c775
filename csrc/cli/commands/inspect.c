#include <stdlib.h>

#include "../../report/inspect_json.h"
#include "../io/pasted.h"
#include "../io/system.h"
#include "id_source.h"

static bool print_object(cli_text text, const sortid_match *matches, size_t count) {
    size_t len = report_inspect_json(text.start, text.len, matches, count,
                                     cli_reserve(CLI_RESERVE_MAX), CLI_RESERVE_MAX);
    if (len < CLI_RESERVE_MAX) {
        cli_commit(len);
    } else {
        char *object = malloc(len + 1);
        if (!object)
            return false;
        cli_write(object,
                  report_inspect_json(text.start, text.len, matches, count, object, len + 1));
        free(object);
    }
    cli_print("\n");
    return true;
}

int cli_run_inspect(const sortid_scheme *scheme, const cli_arguments *arguments) {
    bool json = cli_value(arguments, "--json"), first = true, blank;
    cli_id_source source;
    cli_text text;
    cli_ids_open(&source, arguments);
    while (cli_ids_next(&source, &text, &blank)) {
        if (blank)
            continue;
        sortid_match matches[SORTID_MATCHES_MAX];
        sortid_error why;
        sortid_time now = cli_system_now();
        size_t count = cli_read_pasted(scheme, &text, now, matches, &why);
        if (count)
            cli_tally_case(&source.tally, source.line, matches[0].scheme, text);
        else
            cli_tally_bad(&source.tally, source.line, why.message);
        if (json && !print_object(text, matches, count))
            cli_tally_bad(&source.tally, source.line, "out of memory");
        if (!json && count) {
            cli_print(first ? "" : "\n");
            cli_print_block(matches, count, now, !scheme);
            first = false;
        }
    }
    return cli_ids_close(&source);
}
