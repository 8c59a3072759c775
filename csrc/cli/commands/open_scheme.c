/* From a SPEC argument to a scheme, or to advice. */
#include <string.h>

#include "options.h"

bool cli_is_scheme(const char *name, size_t len) {
    for (size_t i = 0; sortid_scheme_name(i); i++)
        if (strlen(sortid_scheme_name(i)) == len && !memcmp(sortid_scheme_name(i), name, len))
            return true;
    return false;
}

/* The library's message for an unknown option names it in quotes, and ends with the valid ones. */
static void guess_spec_option(cli_guess *guess, char *message) {
    static const char list_start[] = "its options are ";
    char *word = strchr(message, '"'), *name = strstr(message, list_start);
    if (!word || !name || !strstr(message, "is unknown"))
        return;
    *guess = (cli_guess){word + 1, strcspn(word + 1, "\""), NULL, 0};
    for (name += sizeof list_start - 1; *name;) {
        char *end = name + strcspn(name, ", "), *next = end + strspn(end, ", ");
        *end = '\0';
        cli_guess_offer(guess, name);
        name = next;
    }
}

int cli_open_scheme(const char *spec, sortid_scheme **out) {
    sortid_error why;
    *out = NULL;
    if (sortid_scheme_new(spec, strlen(spec), out, &why) == SORTID_OK)
        return CLI_OK;
    spec += strspn(spec, " \t");
    cli_guess guess = {spec, strcspn(spec, " \t"), NULL, 0};
    sortid_error scratch = why;
    if (cli_is_scheme(guess.word, guess.len))
        guess_spec_option(&guess, scratch.message);
    else
        cli_guess_offer_schemes(&guess);
    if (!guess.best || why.status != SORTID_ERR_SPEC)
        return cli_report(&why);
    return cli_misuse("%s; did you mean %s?", why.message, guess.best);
}

int cli_with_scheme(const char *spec, int (*work)(const sortid_scheme *, const cli_arguments *),
                    const cli_arguments *arguments) {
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
