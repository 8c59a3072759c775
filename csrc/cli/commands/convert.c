#include "../io/pasted.h"
#include "id_source.h"

static int convert_ids(const sortid_scheme *from, const sortid_scheme *to,
                       const cli_arguments *arguments) {
    cli_id_source source;
    cli_text text;
    bool blank;
    cli_ids_open(&source, arguments);
    while (cli_ids_next(&source, &text, &blank)) {
        sortid_match match;
        sortid_id converted;
        sortid_error why;
        if (blank) {
            cli_print("\n");
            continue;
        }
        if (cli_read_pasted(from, &text, SORTID_NOW, &match, &why) &&
            sortid_convert(from, &match.id, to, &converted, &why) == SORTID_OK) {
            cli_tally_case(&source.tally, source.line, from, text);
            char *out = cli_reserve(SORTID_TEXT_SIZE);
            cli_commit(sortid_format(to, &converted, out, SORTID_TEXT_SIZE));
        } else {
            cli_tally_bad(&source.tally, source.line, why.message);
        }
        cli_print("\n");
    }
    return cli_ids_close(&source);
}

static int convert_from(const sortid_scheme *from, const cli_arguments *arguments) {
    sortid_scheme *to;
    int status = cli_open_scheme(cli_value(arguments, "--to"), &to);
    if (status == CLI_OK) {
        status = convert_ids(from, to, arguments);
        sortid_scheme_free(to);
    }
    return status;
}

int cli_run_convert(const cli_arguments *arguments) {
    if (!cli_value(arguments, "--from") || !cli_value(arguments, "--to"))
        return cli_misuse("convert needs --from SPEC and --to SPEC, as in: --from ulid --to uuid");
    return cli_with_scheme(cli_value(arguments, "--from"), convert_from, arguments);
}
