#include "../io/system.h"
#include "../io/times.h"
#include "command.h"

/* Turns `count` strings, one every `stride` bytes, into lines, and returns their length. */
static size_t join_lines(char *text, size_t count, const sortid_info *info) {
    size_t stride = info->text_size, len = 0;
    if (info->text_width + 1 == stride) {
        for (size_t i = 1; i <= count; i++)
            text[i * stride - 1] = '\n';
        return count * stride;
    }
    for (size_t i = 0; i < count; i++) {
        size_t width = strlen(text + i * stride);
        memmove(text + len, text + i * stride, width);
        len += width;
        text[len++] = '\n';
    }
    return len;
}

int cli_print_new_ids(const sortid_scheme *scheme, sortid_time at, uint64_t count) {
    const sortid_info *info = sortid_scheme_info(scheme);
    const size_t batch = CLI_RESERVE_MAX / info->text_size;
    cli_progress_start(count, "ids");
    for (uint64_t done = 0; done < count;) {
        size_t wanted = count - done < batch ? (size_t)(count - done) : batch, made = 0;
        char *text = cli_reserve(wanted * info->text_size);
        if (!cli_output_open())
            break;
        sortid_error why;
        sortid_status status =
            sortid_try_generate(scheme, at, SORTID_OUTPUT_TEXT, text, wanted, &made, &why);
        if (status != SORTID_OK && status != SORTID_BUSY)
            return cli_report(&why);
        cli_commit(join_lines(text, made, info));
        done += made;
        cli_progress(done);
        if (status == SORTID_BUSY) {
            cli_flush();
            if (sortid_wait(scheme, at, &why) != SORTID_OK)
                return cli_report(&why);
        }
    }
    return CLI_OK;
}

static int print_named_id(const sortid_scheme *scheme, const char *name) {
    sortid_id id;
    sortid_error why;
    char text[SORTID_TEXT_SIZE];
    if (sortid_generate_named(scheme, name, strlen(name), &id, &why) != SORTID_OK)
        return cli_report(&why);
    sortid_format(scheme, &id, text, sizeof text);
    cli_printf("%s\n", text);
    return CLI_OK;
}

int cli_run_gen(const sortid_scheme *scheme, const cli_arguments *arguments) {
    const sortid_info *info = sortid_scheme_info(scheme);
    const char *name = cli_value(arguments, "--name");
    uint64_t count = 1;
    sortid_time at = SORTID_NOW;
    if (cli_count_option(arguments, "-n", 0, &count) != CLI_OK ||
        cli_time_option(arguments, "--at", cli_system_now(), &at) != CLI_OK)
        return CLI_USAGE;
    if (!(info->traits & SORTID_NAMED)) {
        if (name && info->traits & SORTID_COUNTED)
            return cli_misuse("a ticket's counter is named in its spec: 'ticket name=%s'", name);
        if (name)
            return cli_misuse("--name is for uuid3 and uuid5, not %s", info->name);
        return cli_print_new_ids(scheme, at, count);
    }
    if (!name)
        return cli_misuse("%s makes an id from a name: add --name NAME", info->name);
    if (count != 1 || at != SORTID_NOW)
        return cli_misuse("a name gives one id, without a time: leave out -n and --at");
    return print_named_id(scheme, name);
}
