#include "../../sql/sql.h"
#include "command.h"

int cli_run_sql(const sortid_scheme *scheme, const cli_arguments *arguments) {
    sql_job job = {0};
    if (!sql_choose_dialect(&job, cli_value(arguments, "--dialect")) ||
        !sql_write_script(&job, scheme, cli_value(arguments, "--schema"),
                          cli_value(arguments, "--column-form"), cli_write))
        return cli_misuse("%s", job.refusal);
    if (job.warning[0])
        cli_warn("%s", job.warning);
    return CLI_OK;
}
