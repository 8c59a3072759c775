#include <inttypes.h>
#include <stdlib.h>

#include "../io/system.h"
#include "../io/times.h"
#include "command.h"

static void print_state_time(const char *label, sortid_time time, sortid_time now) {
    cli_printf("  %-9s%s (%s)\n", label, cli_utc_time(time).text, cli_age(time, now).text);
}

static void print_state(const sortid_state *state, sortid_time now) {
    static const char *const kinds[] = {"damaged", "live", "backfill", "lease", "ticket"};
    cli_printf("\n%s\n", cli_escape_string(state->file).text);
    if (state->in_use >= 0)
        cli_printf("  kind     %s, %s\n", kinds[state->kind],
                   state->in_use ? "in use" : "not in use");
    cli_printf("  %-9s%s\n", state->kind == SORTID_STATE_DAMAGED ? "problem" : "spec",
               cli_escape_string(state->spec).text);
    if (state->kind == SORTID_STATE_DAMAGED)
        return;
    if (!state->has_issued)
        cli_print("  last id  none yet\n");
    else if (state->kind == SORTID_STATE_TICKET)
        cli_printf("  last id  %" PRIu64 "\n", state->last_ticket);
    else
        print_state_time("last id", state->last_time, now);
    if (state->kind == SORTID_STATE_LEASE) {
        print_state_time("floor", state->floor, now);
        print_state_time("ceiling", state->ceiling, now);
    }
    if (state->kind == SORTID_STATE_LIVE && state->has_issued &&
        state->last_time > now + 10 * SORTID_SECOND)
        cli_print("  note     this is ahead of the clock; see: sortid state --help\n");
}

static int compare_states(const void *a, const void *b) {
    return strcmp(((const sortid_state *)a)->file, ((const sortid_state *)b)->file);
}

static int list_states(const char *folder) {
    sortid_state *states = NULL;
    size_t count = 16, cap = 0;
    /* Files may appear between counting and listing. */
    while (count > cap) {
        sortid_error why;
        free(states);
        cap = count;
        states = calloc(cap, sizeof *states);
        if (!states)
            return cli_fail("out of memory");
        if (sortid_state_list(folder, states, cap, &count, &why) != SORTID_OK) {
            free(states);
            return cli_report(&why);
        }
    }
    qsort(states, count, sizeof *states, compare_states);
    cli_printf("%zu state file%s in %s\n", count, count == 1 ? "" : "s",
               cli_escape_string(folder).text);
    size_t damaged = 0, unread = 0;
    for (size_t i = 0; i < count; i++) {
        print_state(&states[i], cli_system_now());
        unread += states[i].in_use < 0;
        damaged += states[i].kind == SORTID_STATE_DAMAGED && states[i].in_use >= 0;
    }
    free(states);
    if (damaged)
        return cli_fail("damaged state files: %zu", damaged);
    return unread ? cli_fail("state files that could not be read: %zu", unread) : CLI_OK;
}

static int reset_state(const sortid_scheme *scheme, const cli_arguments *arguments) {
    (void)arguments;
    const sortid_info *info = sortid_scheme_info(scheme);
    sortid_error why;
    if (sortid_state_reset(scheme, &why) != SORTID_OK)
        return cli_report(&why);
    cli_printf("reset the state of %s\n", cli_escape_string(info->spec).text);
    cli_warn("ids made in the skipped period may repeat when the clock gets there");
    return CLI_OK;
}

static int reset_in_folder(const char *spec, const char *folder, const cli_arguments *arguments) {
    char whole[SORTID_SPEC_SIZE];
    sortid_error why;
    if (sortid_spec_add(spec, strlen(spec), "state", strlen("state"), folder, strlen(folder), true,
                        whole, sizeof whole, &why) != SORTID_OK)
        return cli_report(&why);
    return cli_with_scheme(whole, reset_state, arguments);
}

int cli_run_state(const cli_arguments *arguments) {
    const char *spec = cli_value(arguments, "--reset");
    const char *folder = arguments->count ? arguments->operands[0] : NULL;
    if (spec)
        return folder ? reset_in_folder(spec, folder, arguments)
                      : cli_with_scheme(spec, reset_state, arguments);
    if (folder)
        return list_states(folder);
    char usual[SORTID_SPEC_MAX];
    size_t len = sortid_state_folder(usual, sizeof usual);
    if (len == 0 || len >= sizeof usual)
        return cli_fail("there is no default state folder; name one, or set SORTID_STATE_DIR");
    return list_states(usual);
}
