#include "tally.h"

#include <inttypes.h>

#include "output.h"
#include "pasted.h"

enum { REPORTS_MAX = 100 };

void cli_tally_bad(cli_tally *tally, uint64_t line, const char *reason) {
    if (++tally->bad > REPORTS_MAX)
        return;
    if (line)
        cli_fail("line %" PRIu64 ": %s", line, reason);
    else
        cli_fail("%s", reason);
}

void cli_tally_case(cli_tally *tally, uint64_t line, const sortid_scheme *scheme, cli_text text) {
    /* A file loses its case as a whole, and among many ids some are in one case by chance. */
    bool checked = tally->checked_case;
    tally->checked_case = line > 0;
    if (checked || !cli_has_lost_case(scheme, text))
        return;
    char place[32] = "";
    if (line)
        snprintf(place, sizeof place, "line %" PRIu64 ": ", line);
    cli_warn("%s%s is all in one letter case, which is rare for a %s; if its case was changed, it "
             "now reads as another id and time",
             place, cli_excerpt(text).text, sortid_scheme_info(scheme)->name);
}

int cli_tally_finish(const cli_tally *tally, const char *things) {
    if (tally->bad && tally->seen > 1)
        cli_fail("%" PRIu64 " of %" PRIu64 " %s %s bad%s", tally->bad, tally->seen, things,
                 tally->bad == 1 ? "was" : "were",
                 tally->bad > REPORTS_MAX ? "; the first 100 are listed" : "");
    return tally->bad ? CLI_FAILED : CLI_OK;
}
