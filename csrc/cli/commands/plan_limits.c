#include "plan.h"

static cli_phrase date_of(sortid_time time) {
    cli_phrase phrase = cli_utc_time(time);
    phrase.text[strcspn(phrase.text, "T")] = '\0';
    memmove(phrase.text, phrase.text + strspn(phrase.text, "+0"), SORTID_TIME_SIZE);
    return phrase;
}

/* When a 64-bit scheme's ids reach 2^53; false if they never do. */
static bool outgrows_javascript(const sortid_scheme *scheme, sortid_time *out) {
    static const uint8_t two_to_the_53[8] = {0, 0x20};
    sortid_id id;
    return sortid_from_bytes(scheme, two_to_the_53, 8, &id, NULL) == SORTID_OK &&
           sortid_time_of(scheme, &id, out, NULL) == SORTID_OK;
}

static sortid_column bigint_column(const sortid_scheme *scheme) {
    sortid_column column;
    sortid_column_advice(scheme, SORTID_FORM_INT, SORTID_NOW, &column);
    return column;
}

/* The same scheme with this year's first day for its epoch. */
typedef struct fresh_epoch {
    bool helps;
    cli_escaped spec;
    sortid_time overflow;
    sortid_time end;
} fresh_epoch;

static void try_fresh_epoch(const cli_plan *plan, fresh_epoch *fresh) {
    char epoch[16];
    snprintf(epoch, sizeof epoch, "%.4s-01-01", cli_utc_time(plan->now).text);
    sortid_scheme *scheme = cli_plan_variant(plan, "epoch", epoch, &fresh->spec);
    if (!scheme)
        return;
    const sortid_info *info = sortid_scheme_info(scheme);
    fresh->helps = info->epoch - plan->info->epoch > 5 * CLI_YEAR;
    fresh->end = info->last_time;
    fresh->overflow = bigint_column(scheme).overflow_time;
    if (fresh->overflow == SORTID_NEVER)
        fresh->overflow = fresh->end;
    sortid_scheme_free(scheme);
}

static void print_bigint(const cli_plan *plan, const fresh_epoch *fresh) {
    sortid_column column = bigint_column(plan->scheme);
    sortid_time overflow = column.overflow_time;
    bool shifted = plan->info->form == SORTID_FORM_SHIFTED;
    if (column.fault == SORTID_COLUMN_MAY_OVERFLOW && !shifted) {
        cli_print(
            "  These ids pass a signed BIGINT's limit when their first field's top bit is set.\n");
        cli_plan_advise(plan, "Avoid it", "form", "shifted", "always fits");
    } else if (overflow == SORTID_NEVER) {
        cli_print("  These ids always fit a signed BIGINT.\n");
    } else if (shifted) {
        cli_print("  Shifted ids always fit a signed BIGINT, and keep their order in it.\n");
    } else {
        bool past = overflow <= plan->now;
        if (plan->info->form == SORTID_FORM_SIGNED)
            cli_printf("  Signed ids fit a BIGINT, but %s negative and out of order %s %s.\n",
                       past ? "are" : "turn", past ? "since" : "on", date_of(overflow).text);
        else
            cli_printf("  These ids %s a signed BIGINT %s %s (%s).\n",
                       past ? "already overflow" : "will overflow", past ? "since" : "on",
                       date_of(overflow).text, cli_age(overflow, plan->now).text);
        cli_plan_advise(plan, "Avoid it", "form", "shifted",
                        "always fits and keeps the order of existing ids");
        if (fresh->helps)
            cli_printf("  For a new table, '%s' fits until %s.\n", fresh->spec.text,
                       date_of(fresh->overflow).text);
    }
    if (outgrows_javascript(plan->scheme, &overflow))
        cli_printf("  %s %s they are too big for a JavaScript number: use strings in JSON.\n",
                   overflow <= plan->now ? "Since" : "From", date_of(overflow).text);
}

static void print_ticket_limits(const cli_plan *plan) {
    static const struct {
        unsigned bits;
        const char *name;
    } limits[] = {{31, "a signed INTEGER"},
                  {53, "a JavaScript number"},
                  {63, "a signed BIGINT"},
                  {64, "their format"}};
    cli_plan_heading("Lifetime, from the first ticket");
    for (size_t i = 0; i < CLI_COUNT(limits); i++) {
        double left = cli_power(2, limits[i].bits) - (double)plan->info->offset;
        if (left <= 0)
            cli_printf("  They already overflow %s.\n", limits[i].name);
        else
            cli_printf("  They overflow %s after %s.\n", limits[i].name,
                       cli_duration(left / (double)plan->info->step / plan->rate).text);
    }
}

void cli_plan_limits(const cli_plan *plan) {
    const sortid_info *info = plan->info;
    if (info->traits & SORTID_COUNTED) {
        print_ticket_limits(plan);
        return;
    }
    fresh_epoch fresh = {.helps = false};
    try_fresh_epoch(plan, &fresh);
    cli_plan_heading("Storage");
    if (info->byte_size == sizeof(uint64_t))
        print_bigint(plan, &fresh);
    else if (info->byte_size)
        cli_printf("  Too wide for a BIGINT: store %u bytes%s, or the text.\n",
                   (unsigned)info->byte_size, info->bits == 128 ? ", a UUID" : "");
    else
        cli_print("  These ids are text, and no BIGINT holds them.\n");
    sortid_column column;
    sortid_column_advice(plan->scheme, info->form, SORTID_NOW, &column);
    if (column.fault == SORTID_COLUMN_UNSORTED)
        cli_printf("  In form=%s they do not sort by time; store form=%s for range queries.\n",
                   sortid_form_name(info->form), sortid_form_name(column.better_form));
    cli_plan_heading("Lifetime");
    if (!(info->traits & SORTID_TIMED)) {
        cli_print("  These ids hold no time, so the format never ends.\n");
        return;
    }
    cli_printf("  The format %s on %s (%s).\n", info->last_time < plan->now ? "ended" : "ends",
               date_of(info->last_time).text, cli_age(info->last_time, plan->now).text);
    if (fresh.helps)
        cli_printf("  Avoid it: for a new table, '%s' lasts until %s.\n", fresh.spec.text,
                   date_of(fresh.end).text);
    if (info->last_time < plan->now + 100 * CLI_YEAR)
        cli_print("  'uuid7' and 'ulid' last until the year 10889.\n");
}
