/* The two halves of plan. */
#pragma once

#include "command.h"
#include "odds.h"

typedef struct cli_plan {
    const sortid_scheme *scheme;
    const sortid_info *info;
    double rate;      /* ids a second */
    double processes; /* 0 if not given */
    sortid_time now;
} cli_plan;

/* When the ids outgrow a BIGINT and their format. */
void cli_plan_limits(const cli_plan *plan);
/* Their top rate and the odds of a collision. */
void cli_plan_collisions(const cli_plan *plan);

void cli_plan_heading(const char *title);

/* The plan's scheme with one option changed, and its spec; NULL if that is none. Free it. */
sortid_scheme *cli_plan_variant(const cli_plan *plan, const char *name, const char *value,
                                cli_escaped *shown);
/* Prints "LEAD: 'SPEC' GAIN." if there is such a variant. */
void cli_plan_advise(const cli_plan *plan, const char *lead, const char *name, const char *value,
                     const char *gain);
