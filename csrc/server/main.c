/* sortidd: starts, keeps house a few times a second, and stops. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "clock.h"
#include "lease/lease.h"
#include "metrics.h"
#include "net/connection.h"
#include "net/listener.h"
#include "report.h"
#include "server.h"

enum { HOUSEKEEPING_MS = 100, STOP_MS = 10000, SPARE_FILES = 32, FILES_PER_SOURCE = 12 };

static server self;
static listener http, thrift;
static struct event *housekeeping, *on_terminate, *on_interrupt;
static int64_t stop_deadline;
static int exit_status = EXIT_SUCCESS;

static void begin_stop(evutil_socket_t signal, short what, void *argument) {
    (void)signal, (void)what, (void)argument;
    if (self.stopping)
        return;
    log_info("stopping");
    self.stopping = true;
    stop_deadline = clock_monotonic() + STOP_MS;
    listener_close(&http);
    listener_close(&thrift);
    connections_wind_down();
    for (source *each = self.sources; each; each = each->next)
        if (each->lease)
            lease_stop(each->lease);
}

static void count_clock_step(void) {
    int64_t step = clock_step();
    if (!step)
        return;
    ++*(step < 0 ? &metrics.steps_back : &metrics.steps_forward);
    log_warning("the clock stepped %s by %lld ms", step < 0 ? "back" : "forward", llabs(step));
}

static void keep_house(evutil_socket_t fd, short what, void *argument) {
    (void)fd, (void)what, (void)argument;
    int64_t now = clock_monotonic();
    count_clock_step();
    connections_expire(now);
    listener_resume(&http);
    listener_resume(&thrift);

    bool leases_ended = true;
    for (source *each = self.sources; each; each = each->next) {
        source_expire(each, now);
        if (each->lease && !lease_has_ended(each->lease)) {
            leases_ended = false;
        } else if (each->lease && !self.stopping) {
            exit_status = EXIT_FAILURE;
            begin_stop(0, 0, NULL);
        }
    }
    if (self.stopping && leases_ended && !metrics.connections) {
        event_base_loopbreak(self.base);
    } else if (self.stopping && now > stop_deadline) {
        log_warning("stopped without waiting any longer for %s",
                    leases_ended ? "slow clients" : "the lease store");
        _exit(exit_status); /* Exit handlers would pull the TLS library from under a thread. */
    }
}

/* Clients must never take the descriptors that state files and the lease store need. */
static void fit_connections_to_file_limit(void) {
    rlim_t spare = SPARE_FILES + FILES_PER_SOURCE * self.options.scheme_count;
    rlim_t wanted = (rlim_t)self.options.max_connections + spare;
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) != 0 || files.rlim_cur >= wanted)
        return;
    struct rlimit raised = {wanted < files.rlim_max ? wanted : files.rlim_max, files.rlim_max};
    if (setrlimit(RLIMIT_NOFILE, &raised) == 0)
        files = raised;
    if (files.rlim_cur < wanted) {
        self.options.max_connections =
            files.rlim_cur > spare ? (int64_t)(files.rlim_cur - spare) : 1;
        log_warning("the limit on open files leaves room for only %d connections",
                    (int)self.options.max_connections);
    }
}

static bool configure(int argc, char **argv, sortid_error *why) {
    options *settings = &self.options;
    if (!options_parse(settings, argc, argv, why) ||
        (settings->token_file && !token_read(&self.token, settings->token_file, why)))
        return false;
    for (size_t i = 0; i < settings->scheme_count; i++)
        if (!source_add(&self.sources, settings->schemes[i], settings, why))
            return false;

    bool leases = false;
    for (source *each = self.sources; each; each = each->next) {
        leases = leases || each->lease;
        if (!self.thrift_source && !strcmp(each->info->name, "snowflake"))
            self.thrift_source = each;
    }
    if (settings->lease && !leases)
        return fail(why, SORTID_ERR_SPEC,
                    "a lease store is set, but no spec has a leased field such as worker=lease");
    if (settings->thrift && !self.thrift_source)
        return fail(why, SORTID_ERR_SPEC, "--thrift needs a snowflake scheme to serve");

    http = (listener){.server = &self, .protocol = &http_protocol, .option = "--listen"};
    thrift = (listener){.server = &self, .protocol = &thrift_protocol, .option = "--thrift"};
    if (!listener_resolve(&http, settings->listen, why) ||
        (settings->thrift && !listener_resolve(&thrift, settings->thrift, why)))
        return false;
    if (settings->allow_unauthenticated)
        return true;
    if (!listener_is_loopback(&http) && !settings->token_file)
        return fail(why, SORTID_ERR_SPEC,
                    "%s is not a loopback address: add --token-file FILE, or "
                    "--allow-unauthenticated to serve anyone who can reach it",
                    settings->listen);
    if (settings->thrift && !listener_is_loopback(&thrift))
        return fail(why, SORTID_ERR_SPEC,
                    "%s is not a loopback address, and Thrift has no authentication: add "
                    "--allow-unauthenticated to serve anyone who can reach it",
                    settings->thrift);
    return true;
}

static bool start_loop(void) {
    const struct timeval interval = {.tv_usec = HOUSEKEEPING_MS * 1000};
    self.base = event_base_new();
    if (!self.base)
        return false;
    housekeeping = event_new(self.base, -1, EV_PERSIST, keep_house, NULL);
    on_terminate = evsignal_new(self.base, SIGTERM, begin_stop, NULL);
    on_interrupt = evsignal_new(self.base, SIGINT, begin_stop, NULL);
    return housekeeping && on_terminate && on_interrupt && !event_add(housekeeping, &interval) &&
           !event_add(on_terminate, NULL) && !event_add(on_interrupt, NULL);
}

static bool start(sortid_error *why) {
    signal(SIGPIPE, SIG_IGN);
    fit_connections_to_file_limit();
    count_clock_step();
    if (!start_loop())
        return fail(why, SORTID_ERR_SYSTEM, "cannot set up the event loop");
    for (source *each = self.sources; each; each = each->next)
        if (!source_start(each, self.base, why))
            return false;
    if ((self.options.thrift && !listener_open(&thrift, why)) || !listener_open(&http, why))
        return false;
    for (source *each = self.sources; each; each = each->next) {
        log_info("%s: serving %s", each->name, each->info->spec);
        if (each->lease && !lease_start(each->lease, why))
            return false;
    }
    return true;
}

int main(int argc, char **argv) {
    sortid_error why;
    if (!configure(argc, argv, &why) || !start(&why)) {
        log_error("%s", why.message);
        bool is_usage = why.status == SORTID_ERR_SPEC || why.status == SORTID_ERR_UNSUPPORTED;
        return is_usage ? EXIT_USAGE : EXIT_FAILURE;
    }
    if (event_base_dispatch(self.base) != 0) {
        log_error("the event loop failed");
        _exit(EXIT_FAILURE);
    }
    log_info("stopped");
    return exit_status;
}
