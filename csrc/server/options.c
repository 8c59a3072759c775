#include "options.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "report.h"

static const char usage[] =
    "Usage: sortidd [OPTION]... NAME=SPEC...\n"
    "Serves the ids of each SPEC at /v1/ids/NAME. For example: sortidd ids=ulid\n"
    "\n"
    "  --listen HOST:PORT       serve HTTP here (127.0.0.1:7608)\n"
    "  --thrift HOST:PORT       serve the first snowflake scheme through Thrift here\n"
    "  --state DIR              the state folder of specs that name none\n"
    "  --lease URL              lease workers from postgresql://..., etcd://... or etcds://...\n"
    "                           (or set SORTIDD_LEASE)\n"
    "  --lease-schema NAME      the PostgreSQL schema of the lease table (found by itself)\n"
    "  --lease-time DURATION    how far ahead a lease reaches (30s)\n"
    "  --token-file FILE        require the bearer token in FILE\n"
    "  --allow-unauthenticated  allow Thrift, or HTTP without a token, beyond loopback\n"
    "  --max-connections N      refuse connections beyond N (4096)\n"
    "  --idle-timeout DURATION  close a connection that completes no request for so long (60s)\n"
    "  --wait-timeout DURATION  refuse a request that waits so long for its ids (5s)\n"
    "  --help, --version\n";

/* What getopt_long returns. The settings count up from the last. */
enum { OPERAND = 1, ALLOW_UNAUTHENTICATED = 256, VERSION, WITH_VALUE };

/* An option that takes a value. */
typedef struct setting {
    const char *name;
    const char **text; /* where its value goes: one of these two */
    int64_t *number;
    int64_t least, most;
    bool is_duration, seen;
} setting;

static bool parse_number(const setting *self, const char *value, sortid_error *why) {
    size_t len = strlen(value);
    sortid_time duration;
    *self->number = 0; /* below every limit */
    if (self->is_duration && sortid_parse_duration(value, len, &duration, NULL) == SORTID_OK)
        *self->number = duration / SORTID_MILLISECOND;
    else if (!self->is_duration && strspn(value, "0123456789") == len)
        *self->number = strtoll(value, NULL, 10);
    if (*self->number >= self->least && *self->number <= self->most)
        return true;
    if (self->is_duration)
        return fail(why, SORTID_ERR_SPEC,
                    "%s takes a duration with its unit (ms, s, m or h), from %dms to %dh",
                    self->name, (int)self->least, (int)(self->most / 3600000));
    return fail(why, SORTID_ERR_SPEC, "%s takes a number from %d to %d", self->name,
                (int)self->least, (int)self->most);
}

static bool set_option(setting *self, const char *value, sortid_error *why) {
    if (self->seen)
        return fail(why, SORTID_ERR_SPEC, "%s is given twice", self->name);
    self->seen = true;
    if (!value || !*value || !strncmp(value, "--", 2))
        return fail(why, SORTID_ERR_SPEC, "%s needs a value", self->name);
    if (self->number)
        return parse_number(self, value, why);
    if (strstr(value, "://") && strcmp(self->name, "--lease") != 0)
        return fail(why, SORTID_ERR_SPEC, "%s does not take a URL", self->name);
    *self->text = value;
    return true;
}

/* The command line is visible to other users, in ps. */
static const char *move_out_of_sight(char *url) {
    char *copy = strdup(url);
    if (!copy)
        return url;
    memset(url, '*', strlen(url));
    return copy;
}

/* getopt_long also takes the start of a name, whose meaning a new option could change. */
static bool is_spelled_out(const char *argument, const struct option *known) {
    size_t len = strcspn(argument, "=");
    for (; known->name; known++)
        if (!strncmp(argument, "--", 2) && len == 2 + strlen(known->name) &&
            !strncmp(argument + 2, known->name, len - 2))
            return known->has_arg || !argument[len];
    return !strcmp(argument, "-h");
}

bool options_parse(options *self, int argc, char **argv, sortid_error *why) {
    *self = (options){.listen = "127.0.0.1:7608",
                      .lease_ms = 30000,
                      .idle_ms = 60000,
                      .wait_ms = 5000,
                      .max_connections = 4096,
                      .schemes = argv + 1};
    const int64_t hour = 3600000;
    setting settings[] = {
        {.name = "--listen", .text = &self->listen},
        {.name = "--thrift", .text = &self->thrift},
        {.name = "--state", .text = &self->state},
        {.name = "--lease", .text = &self->lease},
        {.name = "--lease-schema", .text = &self->lease_schema},
        {.name = "--token-file", .text = &self->token_file},
        {"--lease-time", NULL, &self->lease_ms, 1000, 24 * hour, true, false},
        {"--idle-timeout", NULL, &self->idle_ms, 100, 24 * hour, true, false},
        {"--wait-timeout", NULL, &self->wait_ms, 100, hour, true, false},
        {"--max-connections", NULL, &self->max_connections, 1, 1000000, false, false},
    };
    enum { SETTINGS = sizeof settings / sizeof *settings };
    struct option known[SETTINGS + 4] = {
        [SETTINGS] = {"allow-unauthenticated", no_argument, NULL, ALLOW_UNAUTHENTICATED},
        {"version", no_argument, NULL, VERSION},
        {"help", no_argument, NULL, 'h'},
    };
    for (int i = 0; i < SETTINGS; i++)
        known[i] = (struct option){settings[i].name + 2, required_argument, NULL, WITH_VALUE + i};

    while (optind < argc) {
        const char *argument = argv[optind];
        if (*argument == '-' && !is_spelled_out(argument, known))
            return fail(why, SORTID_ERR_SPEC, "unknown option %.*s; see sortidd --help",
                        (int)strcspn(argument, "=:"), argument);
        /* '-' keeps the order, and ':' keeps getopt_long from printing an argument. */
        int code = getopt_long(argc, argv, "-:h", known, NULL);
        if (code == OPERAND) {
            self->schemes[self->scheme_count++] = optarg;
        } else if (code == 'h') {
            fputs(usage, stdout);
            exit(EXIT_SUCCESS);
        } else if (code == VERSION) {
            printf("sortidd %s\n", sortid_version());
            exit(EXIT_SUCCESS);
        } else if (code == ALLOW_UNAUTHENTICATED) {
            self->allow_unauthenticated = true;
        } else {
            bool has_value = code != ':';
            setting *found = &settings[(has_value ? code : optopt) - WITH_VALUE];
            if (!set_option(found, has_value ? optarg : NULL, why))
                return false;
            if (found->text == &self->lease)
                self->lease = move_out_of_sight(optarg);
        }
    }

    const char *inherited = getenv("SORTIDD_LEASE");
    if (!self->lease && inherited && *inherited)
        self->lease = inherited;
    if (self->lease_schema && !self->lease)
        return fail(why, SORTID_ERR_SPEC, "--lease-schema needs --lease URL");
    if (!self->scheme_count)
        return fail(why, SORTID_ERR_SPEC,
                    "name a scheme to serve, as in: sortidd ids=ulid; see sortidd --help");
    return true;
}
