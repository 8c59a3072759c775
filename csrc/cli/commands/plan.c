#include "plan.h"

#include "../io/system.h"

void cli_plan_heading(const char *title) {
    cli_print("\n");
    cli_style("1");
    cli_print(title);
    cli_style("0");
    cli_print("\n");
}

sortid_scheme *cli_plan_variant(const cli_plan *plan, const char *name, const char *value,
                                cli_escaped *shown) {
    char spec[SORTID_SPEC_SIZE];
    sortid_scheme *scheme;
    if (sortid_spec_set(plan->scheme, name, strlen(name), value, strlen(value), spec, sizeof spec,
                        NULL) != SORTID_OK ||
        sortid_scheme_new(spec, strlen(spec), &scheme, NULL) != SORTID_OK)
        return NULL;
    *shown = cli_escape_string(spec);
    return scheme;
}

void cli_plan_advise(const cli_plan *plan, const char *lead, const char *name, const char *value,
                     const char *gain) {
    cli_escaped shown;
    sortid_scheme *variant = cli_plan_variant(plan, name, value, &shown);
    if (variant)
        cli_printf("  %s: '%s' %s.\n", lead, shown.text, gain);
    sortid_scheme_free(variant);
}

int cli_run_plan(const sortid_scheme *scheme, const cli_arguments *arguments) {
    uint64_t rate = 1000, processes = 0;
    if (cli_count_option(arguments, "--rate", 1, &rate) != CLI_OK ||
        cli_count_option(arguments, "--processes", 1, &processes) != CLI_OK)
        return CLI_USAGE;
    cli_plan plan = {scheme, sortid_scheme_info(scheme), (double)rate, (double)processes,
                     cli_system_now()};
    if (!(plan.info->traits & (SORTID_GENERATES | SORTID_NUMBERED | SORTID_NAMED | SORTID_COUNTED)))
        return cli_misuse("%s only reads ids; plan for a scheme that makes them, such as uuid7",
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
