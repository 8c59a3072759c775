#include "id_source.h"

#include "../io/trim.h"

static bool reads_standard_input(const cli_arguments *arguments) {
    return arguments->count == 0 ||
           (arguments->count == 1 && strcmp(arguments->operands[0], "-") == 0);
}

void cli_ids_open(cli_id_source *source, const cli_arguments *arguments) {
    *source = (cli_id_source){.arguments = arguments};
    if (reads_standard_input(arguments))
        cli_input_open(&source->input, NULL);
}

bool cli_ids_next(cli_id_source *source, cli_text *text, bool *blank) {
    *blank = false;
    if (reads_standard_input(source->arguments)) {
        size_t ending;
        source->line = source->input.line;
        if (!cli_input_line(&source->input, text, &ending))
            return false;
        *blank = cli_trim_spaces(*text).len == 0;
    } else if (source->taken < source->arguments->count) {
        *text = cli_text_of(source->arguments->operands[source->taken++]);
    } else {
        return false;
    }
    source->tally.seen += !*blank;
    return true;
}

int cli_ids_close(cli_id_source *source) {
    int status = cli_tally_finish(&source->tally, "ids");
    cli_input_close(&source->input);
    return source->input.failed ? CLI_FAILED : status;
}
