#include "id_source.h"

/* Prints the id in `text` as `to`. Returns what is wrong with it, or NULL. */
static const char *convert_id(const sortid_scheme *from, const sortid_scheme *to,
                              cli_id_source *source, cli_text text, sortid_error *why) {
    sortid_found found;
    sortid_id converted;
    if (sortid_find_one(from, text.start, text.len, SORTID_NOW, &found, why) != SORTID_OK)
        return why->message;
    if (!from && !found.certain)
        return cli_describe_doubt(&found, text, "--from", why);
    if (sortid_convert(found.readings->scheme, &found.readings->id, to, &converted, why) !=
        SORTID_OK)
        return why->message;
    cli_tally_case(&source->tally, source->line, &found, text);
    char *out = cli_reserve(SORTID_TEXT_SIZE);
    cli_commit(sortid_format(to, &converted, out, SORTID_TEXT_SIZE));
    return NULL;
}

static int convert_ids(const sortid_scheme *from, const sortid_scheme *to,
                       const cli_arguments *arguments) {
    cli_id_source source;
    cli_text text;
    bool blank;
    cli_ids_open(&source, arguments);
    while (cli_ids_next(&source, &text, &blank)) {
        sortid_error why;
        const char *fault = blank ? NULL : convert_id(from, to, &source, text, &why);
        if (fault)
            cli_tally_bad(&source.tally, source.line, fault);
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
    if (!cli_value(arguments, "--to"))
        return cli_misuse("convert needs --to SPEC, as in: --to uuid");
    return cli_with_scheme(cli_value(arguments, "--from"), convert_from, arguments);
}
