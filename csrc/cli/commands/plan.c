#include "plan.h"

#include "options.h"
#include "../io/output.h"
#include "../io/system.h"

void cli_plan_heading(const char *title) {
    cli_print("\n");
    cli_style("1");
    cli_print(title);
    cli_style("0");
    cli_print("\n");
}

/* The length of a spec's next word, with the space before it. */
static size_t spec_word_length(const char *spec) {
    size_t len = 1;
    for (bool quoted = false; spec[len] && (quoted || spec[len] != ' '); len++) {
        if (spec[len] == '"')
            quoted = !quoted;
        else if (quoted && spec[len] == '\\' && spec[len + 1])
            len++;
    }
    return len;
}

cli_spec cli_plan_spec_with(const cli_plan *plan, const char *option) {
    cli_spec spec;
    size_t len = 0, key = strcspn(option, "=") + 1;
    for (const char *word = plan->info->spec; *word; word += spec_word_length(word)) {
        size_t size = spec_word_length(word);
        if (strncmp(word + 1, option, key) != 0 && len + size <= SORTID_SPEC_MAX) {
            memcpy(spec.text + len, word, size);
            len += size;
        }
    }
    snprintf(spec.text + len, sizeof spec.text - len, " %s", option);
    return spec;
}

static int plan_for(const sortid_scheme *scheme, const cli_arguments *arguments) {
    uint64_t rate = 1000, processes = 0;
    if (cli_count_option(arguments, "--rate", 1, &rate) != CLI_OK ||
        cli_count_option(arguments, "--processes", 1, &processes) != CLI_OK)
        return CLI_USAGE;
    cli_plan plan = {scheme, sortid_scheme_info(scheme), (double)rate, (double)processes,
                     cli_system_now()};
    if (strcmp(plan.info->name, "uuid") == 0 || strcmp(plan.info->name, "uuid8") == 0)
        return cli_misuse("%s only reads ids; plan for a version that makes them, such as uuid7",
                          plan.info->name);
    cli_printf("%s at %s id%s a second", cli_escape_string(plan.info->spec).text,
               cli_amount(plan.rate).text, rate == 1 ? "" : "s");
    if (processes)
        cli_printf(" from %s process%s", cli_amount(plan.processes).text,
                   processes == 1 ? "" : "es");
    cli_print("\n");
    cli_plan_collisions(&plan);
    cli_plan_limits(&plan);
    return CLI_OK;
}

int cli_run_plan(const cli_arguments *arguments) {
    return cli_with_scheme(arguments->operands[0], plan_for, arguments);
}
