#include "../annotate/annotate.h"

#include "../io/system.h"
#include "../io/trim.h"
#include "command.h"

/* UTF-16 that was cut in the middle of a character still loses no byte. */
static int copy_stray_byte(cli_input *input) {
    if (!input->ended || input->failed || input->raw_len == 0)
        return CLI_OK;
    cli_output_encoding(CLI_BYTES);
    cli_write(input->raw, input->raw_len);
    return cli_fail("%s: this UTF-16 text ends in half a character", input->name);
}

int cli_run_annotate(const sortid_scheme *scheme, const cli_arguments *arguments) {
    const char *column = cli_value(arguments, "--column");
    if (scheme && !(sortid_scheme_info(scheme)->traits & SORTID_TIMED))
        return cli_misuse("%s ids hold no time to add", sortid_scheme_info(scheme)->name);
    if (column && cli_trim_spaces(cli_text_of(column)).len == 0)
        return cli_misuse("--column takes the name of a column");
    cli_marker marker = {scheme, cli_system_now(),
                         scheme && sortid_scheme_info(scheme)->byte_size == sizeof(uint64_t)};
    cli_input input;
    int status = CLI_OK;
    if (cli_input_open(&input, arguments->count ? arguments->operands[0] : NULL)) {
        cli_output_encoding(input.encoding);
        if (column)
            status = cli_annotate_csv(&marker, &input, column);
        else
            status = cli_annotate_log(&marker, &input);
        if (copy_stray_byte(&input) != CLI_OK)
            status = CLI_FAILED;
    }
    cli_input_close(&input);
    return input.failed ? CLI_FAILED : status;
}
