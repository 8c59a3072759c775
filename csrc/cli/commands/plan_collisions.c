#include "plan.h"

static uint32_t bits_of_role(const cli_plan *plan, sortid_role role) {
    sortid_field fields[SORTID_FIELDS_MAX];
    uint32_t bits = 0;
    for (size_t i = sortid_fields(plan->scheme, NULL, fields); i-- > 0;)
        bits += fields[i].role == role ? fields[i].bits : 0;
    return bits;
}

/* The bits in which separate processes' ids of one tick differ by chance. */
static uint32_t chance_bits(const cli_plan *plan) {
    /* A cuid's two random blocks of 36^4 values make 41 bits. */
    if (plan->info->byte_size == 0)
        return 41;
    sortid_field fields[SORTID_FIELDS_MAX];
    uint32_t bits = 0;
    for (size_t i = sortid_fields(plan->scheme, NULL, fields); i-- > 0;) {
        const sortid_field *field = &fields[i];
        if (field->role == SORTID_ROLE_TIME || field->role == SORTID_ROLE_CONSTANT ||
            field->setting != SORTID_UNSET)
            continue;
        /* A UUID's random node has its multicast bit set. */
        bits += field->bits - (field->bits == 48 && strcmp(field->name, "node") == 0);
    }
    return bits;
}

/* How many characters the scheme accepts at `position` of an id. */
static double alphabet_size(const sortid_scheme *scheme, cli_text id, size_t position) {
    char text[SORTID_TEXT_SIZE];
    sortid_id parsed;
    int size = 0;
    memcpy(text, id.start, id.len);
    for (int c = ' '; c <= '~'; c++) {
        text[position] = (char)c;
        size += sortid_parse(scheme, text, id.len, &parsed, NULL) == SORTID_OK;
    }
    return size;
}

static double untimed_values(const cli_plan *plan) {
    sortid_id id;
    if (plan->info->byte_size || sortid_generate(plan->scheme, SORTID_NOW, &id, 1, NULL))
        return cli_power(2, bits_of_role(plan, SORTID_ROLE_RANDOM) +
                                bits_of_role(plan, SORTID_ROLE_DATA));
    cli_text text = cli_text_of(id.label);
    uint32_t prefix = plan->info->prefix_width;
    return alphabet_size(plan->scheme, text, prefix) *
           cli_power(alphabet_size(plan->scheme, text, text.len - 1),
                     (uint32_t)text.len - prefix - 1);
}

static void plan_untimed(const cli_plan *plan) {
    const double pairs_for_one_percent = 0.0100503; /* -ln(0.99), for each possible value */
    double values = untimed_values(plan), yearly = plan->rate * CLI_YEAR / SORTID_SECOND;
    double safe = cli_square_root(2 * pairs_for_one_percent * values);
    double chance = cli_chance(cli_pairs(yearly, 0), values);
    cli_printf("  Any two ids can collide, among %s values, however many processes make them.\n"
               "  The chance is %s within a year, and 1%% after %s ids, or %s.\n",
               cli_amount(values).text, cli_percent(chance).text, cli_amount(safe).text,
               cli_duration(safe / plan->rate).text);
    if (plan->info->traits & SORTID_NAMED)
        cli_print("  That is for different names; the same name always gives the same id.\n");
    if (chance > 1e-9)
        cli_print("  Avoid it: a greater length=, or 'uuid4'.\n");
    cli_plan_heading("Top rate");
    cli_print("  The format sets none.\n");
}

static void plan_numbered(const cli_plan *plan) {
    double per_tick = cli_power(2, bits_of_role(plan, SORTID_ROLE_SEQUENCE));
    double top = per_tick * SORTID_SECOND / (double)plan->info->tick;
    double workers = cli_power(2, bits_of_role(plan, SORTID_ROLE_NODE));
    cli_print(plan->info->traits & SORTID_GENERATES && !(plan->info->traits & SORTID_SHARES_STATE)
                  ? "  None, as long as no two processes have the same worker number.\n"
                  : "  None, as long as each worker number is used with one state folder only.\n");
    cli_plan_heading("Top rate");
    cli_printf("  %s ids a second for each of %s worker numbers (%s every %s); then it waits.\n",
               cli_amount(top).text, cli_amount(workers).text, cli_amount(per_tick).text,
               cli_tick_length(plan->info->tick).text);
    if (plan->rate > top * workers) {
        cli_print("  This rate is beyond them all. Avoid it: 'uuid7', or a wider layout=.\n");
    } else if (plan->rate > top) {
        double needed = (double)(uint64_t)(plan->rate / top);
        cli_printf("  This rate needs at least %s worker numbers.\n",
                   cli_amount(needed + (needed * top < plan->rate)).text);
    } else {
        cli_printf("  This rate takes %s of one.\n", cli_percent(plan->rate / top).text);
    }
}

typedef struct tick_odds {
    double seconds;
    double ids;
    double values;
    bool ordered; /* a process never repeats its own ids */
} tick_odds;

/* Returns the mean time between collisions. */
static double print_odds_row(const tick_odds *tick, double processes, bool chosen) {
    double chance = cli_chance(cli_pairs(tick->ids, tick->ordered ? processes : 0), tick->values);
    char label[sizeof(cli_phrase) + 16] = "independent generators";
    if (processes > 0)
        snprintf(label, sizeof label, "%s process%s", cli_amount(processes).text,
                 processes > 1 ? "es" : "");
    double between = chance > 0 ? tick->seconds / chance : 1e300;
    cli_printf("  %s %-24s %-20s %s\n", chosen ? ">" : " ", label, cli_percent(chance).text,
               chance > 0 ? cli_duration(between).text : "never");
    return between;
}

enum { ROWS_MAX = 5 };

/* The usual numbers of processes, with the user's in its place. */
static size_t rows_of_processes(const cli_plan *plan, double rows[ROWS_MAX]) {
    static const double usual[ROWS_MAX - 1] = {1, 2, 4, 16};
    size_t count = 0;
    double before = 0;
    for (size_t i = 0; i < CLI_COUNT(usual); before = usual[i++]) {
        if (plan->processes > before && plan->processes < usual[i])
            rows[count++] = plan->processes;
        rows[count++] = usual[i];
    }
    if (plan->processes > before)
        rows[count++] = plan->processes;
    return count;
}

static void print_odds_table(const cli_plan *plan, const tick_odds *tick) {
    char heading[sizeof(cli_phrase) + 16] = "chance per ms";
    if (plan->info->tick != SORTID_MILLISECOND)
        snprintf(heading, sizeof heading, "chance per %s", cli_tick_length(plan->info->tick).text);
    cli_printf("    %-24s %-20s %s\n", "ids come from", heading, "mean time between collisions");
    double rows[ROWS_MAX];
    for (size_t i = 0, count = rows_of_processes(plan, rows); i < count; i++)
        print_odds_row(tick, rows[i], rows[i] == plan->processes);
    if (print_odds_row(tick, 0, false) > 1000.0 * CLI_YEAR / SORTID_SECOND)
        return;
    if (plan->info->traits & SORTID_SHARES_STATE)
        cli_print("  Processes that share this spec's state folder count as one.\n");
    else if (tick->ordered)
        cli_plan_advise(plan, "Avoid it on one host", "state", "DIR",
                        "makes its processes count as one");
    cli_print(
        "  Avoid it across hosts: 'snowflake worker=N' with a number for each, or 'uuid7'.\n");
}

static void plan_timed(const cli_plan *plan) {
    double seconds = (double)plan->info->tick / SORTID_SECOND;
    char order[8];
    sortid_spec_get(plan->scheme, "order", strlen("order"), order, sizeof order);
    tick_odds tick = {seconds, plan->rate * seconds, cli_power(2, chance_bits(plan)),
                      strcmp(order, "none") != 0 && strcmp(plan->info->name, "uuid2") != 0};
    cli_printf("  Ids in each tick of %s: %s, among %s values.\n",
               cli_tick_length(plan->info->tick).text, cli_amount(tick.ids).text,
               cli_amount(tick.values).text);
    print_odds_table(plan, &tick);
    cli_plan_heading("Top rate");
    cli_printf("  The format has room for %s ids a second, from all processes together.\n",
               cli_amount(tick.values / seconds).text);
    if (tick.ids > tick.values)
        cli_print("  This rate is beyond that. Avoid it: 'uuid7'.\n");
}

static void print_clock_row(const cli_plan *plan, double processes) {
    double clocks = cli_power(2, chance_bits(plan)), all_differ = 1;
    for (uint32_t taken = 1; taken < processes && all_differ > 0; taken++)
        all_differ *= 1 - taken / clocks;
    double ticks = SORTID_SECOND / (double)plan->info->tick, each = plan->rate / processes;
    each = each < ticks ? each : ticks;
    char label[sizeof(cli_phrase) + 16];
    snprintf(label, sizeof label, "%s process%s", cli_amount(processes).text,
             processes > 1 ? "es" : "");
    cli_printf("  %s %-24s %-20s %s\n", processes == plan->processes ? ">" : " ", label,
               cli_percent(1 - all_differ).text,
               processes > 1 ? cli_duration(ticks / each / each).text : "never");
}

/* The luck is drawn once for each process, and not for each id. */
static void plan_clocked(const cli_plan *plan) {
    double ticks = SORTID_SECOND / (double)plan->info->tick;
    cli_printf("  A process keeps one of %s clock ids. Only two with the same one can collide.\n",
               cli_amount(cli_power(2, chance_bits(plan))).text);
    cli_printf("    %-24s %-20s %s\n", "ids come from", "two share one",
               "then those two collide every");
    double rows[ROWS_MAX];
    for (size_t i = 0, count = rows_of_processes(plan, rows); i < count; i++)
        print_clock_row(plan, rows[i]);
    cli_print("  Avoid it: 'snowflake worker=N' with a number for each process, or 'uuid7'.\n");
    cli_plan_heading("Top rate");
    cli_printf("  %s ids a second for each process; then it waits.\n", cli_amount(ticks).text);
    if (plan->rate > ticks * (plan->processes > 0 ? plan->processes : 1))
        cli_print("  This rate is beyond that. Avoid it: more processes, or 'uuid7'.\n");
}

void cli_plan_collisions(const cli_plan *plan) {
    cli_plan_heading("Collisions");
    if (plan->info->traits & SORTID_COUNTED) {
        cli_print("  None, as long as each offset is used with one state folder only.\n");
        cli_plan_heading("Top rate");
        cli_print("  The format sets none.\n");
    } else if (plan->info->traits & SORTID_NUMBERED) {
        plan_numbered(plan);
    } else if (strcmp(plan->info->name, "tid") == 0) {
        plan_clocked(plan);
    } else if (plan->info->traits & SORTID_TIMED) {
        plan_timed(plan);
    } else {
        plan_untimed(plan);
    }
}
