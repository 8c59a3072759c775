#include <stdlib.h>

#include "../../report/inspect_json.h"
#include "../io/system.h"
#include "id_source.h"

static bool print_object(const report_inspection *ids) {
    size_t len = report_inspect_json(ids, cli_reserve(CLI_RESERVE_MAX), CLI_RESERVE_MAX);
    if (len < CLI_RESERVE_MAX) {
        cli_commit(len);
    } else {
        char *object = malloc(len + 1);
        if (!object)
            return false;
        cli_write(object, report_inspect_json(ids, object, len + 1));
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
        report_inspection ids = {
            .scheme = scheme, .text = text.start, .len = text.len, .now = cli_system_now()};
        while (!blank && report_inspect_next(&ids)) {
            source.tally.seen += ids.count > 1;
            if (ids.found.count)
                cli_tally_case(&source.tally, source.line, &ids.found, text);
            else
                cli_tally_bad(&source.tally, source.line, ids.found.damage.message);
            if (json && !print_object(&ids))
                cli_tally_bad(&source.tally, source.line, "out of memory");
            if (!json && ids.found.count) {
                cli_print(first ? "" : "\n");
                cli_print_block(&ids);
                first = false;
            }
        }
    }
    return cli_ids_close(&source);
}
