/* From a SPEC argument to a scheme, or to advice. */

#include "command.h"

bool cli_is_scheme(const char *name, size_t len) {
    for (size_t i = 0; sortid_scheme_name(i); i++)
        if (strlen(sortid_scheme_name(i)) == len && !memcmp(sortid_scheme_name(i), name, len))
            return true;
    return false;
}

int cli_open_scheme(const char *spec, sortid_scheme **out) {
    sortid_error why;
    *out = NULL;
    if (sortid_scheme_new(spec, strlen(spec), out, &why) == SORTID_OK)
        return CLI_OK;
    cli_guess guess = {spec + why.position, why.length, NULL, 0};
    sortid_option options[SORTID_OPTIONS_MAX];
    if (why.reason == SORTID_REASON_UNKNOWN_SCHEME)
        cli_guess_offer_schemes(&guess);
    if (why.reason == SORTID_REASON_UNKNOWN_OPTION)
        for (size_t i = 0, count = sortid_spec_options(spec, strlen(spec), options); i < count; i++)
            cli_guess_offer(&guess, options[i].name);
    if (!guess.best)
        return cli_report(&why);
    return cli_misuse("%s; did you mean %s?", why.message, guess.best);
}

int cli_with_scheme(const char *spec, cli_scheme_work *work, const cli_arguments *arguments) {
    if (!spec)
        return work(NULL, arguments);
    sortid_scheme *scheme;
    int status = cli_open_scheme(spec, &scheme);
    if (status == CLI_OK) {
        status = work(scheme, arguments);
        sortid_scheme_free(scheme);
    }
    return status;
}
