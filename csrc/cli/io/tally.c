#include "tally.h"

#include <inttypes.h>

#include "output.h"

enum { REPORTS_MAX = 100 };

void cli_tally_bad(cli_tally *tally, uint64_t line, const char *reason) {
    if (++tally->bad > REPORTS_MAX)
        return;
    if (line)
        cli_fail("line %" PRIu64 ": %s", line, reason);
    else
        cli_fail("%s", reason);
}

static cli_quotation excerpt_of_id(const sortid_found *found, cli_text text) {
    return cli_excerpt(cli_between(text.start + found->start, text.start + found->end));
}

void cli_tally_case(cli_tally *tally, uint64_t line, const sortid_found *found, cli_text text) {
    /* A file loses its case as a whole, and among many ids some are in one case by chance. */
    bool checked = tally->checked_case;
    tally->checked_case = line > 0;
    if (checked || !found->remarks[0])
        return;
    /* That is the only remark on an id of such a scheme. */
    const sortid_info *info = sortid_scheme_info(found->readings->scheme);
    if (!(info->traits & SORTID_MIXED_CASE) || !(info->traits & SORTID_TIMED) ||
        !found->readings->plausible)
        return;
    char place[32] = "";
    if (line)
        snprintf(place, sizeof place, "line %" PRIu64 ": ", line);
    cli_warn("%s%s is all in one letter case, which is rare for a %s; if its case was changed, it "
             "now reads as another id and time",
             place, excerpt_of_id(found, text).text, info->name);
}

const char *cli_describe_doubt(const sortid_found *found, cli_text text, const char *option,
                               sortid_error *why) {
    const char *spec = sortid_scheme_info(found->readings->scheme)->spec;
    const char *quote = strchr(spec, ' ') ? "'" : "";
    snprintf(why->message, sizeof why->message,
             "%.200s does not show its scheme for certain; name it, as in %s %s%s%s",
             excerpt_of_id(found, text).text, option, quote, spec, quote);
    return why->message;
}

int cli_tally_finish(const cli_tally *tally, const char *things) {
    if (tally->bad && tally->seen > 1)
        cli_fail("%" PRIu64 " of %" PRIu64 " %s %s bad%s", tally->bad, tally->seen, things,
                 tally->bad == 1 ? "was" : "were",
                 tally->bad > REPORTS_MAX ? "; the first 100 are listed" : "");
    return tally->bad ? CLI_FAILED : CLI_OK;
}
