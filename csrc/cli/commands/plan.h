/* The two halves of plan. */
#ifndef SORTID_CLI_PLAN_H
#define SORTID_CLI_PLAN_H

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

/* Holds any spec and one more option. */
typedef struct cli_spec {
    char text[SORTID_SPEC_MAX + 64];
} cli_spec;

/* The plan's spec with `option` ("form=shifted") in place of any other of that name. */
cli_spec cli_plan_spec_with(const cli_plan *plan, const char *option);

#endif
