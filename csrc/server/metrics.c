#include "metrics.h"

#include <inttypes.h>

#include "clock.h"
#include "lease/lease.h"
#include "source.h"

struct metrics metrics;

const char *error_code_name(int code) {
    static const char *const own[] = {"busy", "bad_request", "unauthorized", "not_found", "limit"};
    return code < SORTID_BUSY ? sortid_status_name((sortid_status)code) : own[code - SORTID_BUSY];
}

static void family(buffer *out, const char *name, const char *type, const char *help) {
    buffer_printf(out, "# HELP sortidd_%s %s\n# TYPE sortidd_%s %s\n", name, help, name, type);
}

static void write_leases(buffer *out, source *sources) {
    family(out, "lease_remaining_seconds", "gauge", "Time until the lease's ceiling.");
    for (source *each = sources; each; each = each->next) {
        if (!each->lease)
            continue;
        int64_t left = lease_look(each->lease).ceiling / SORTID_MILLISECOND - clock_wall();
        buffer_printf(out, "sortidd_lease_remaining_seconds{name=\"%s\"} %.3f\n", each->name,
                      left > 0 ? (double)left / 1000 : 0);
    }
    family(out, "lease_attempts_total", "counter", "Attempts to claim or renew the lease.");
    for (source *each = sources; each; each = each->next) {
        if (!each->lease)
            continue;
        sortid_lease_status view = lease_look(each->lease);
        buffer_printf(out,
                      "sortidd_lease_attempts_total{name=\"%s\",result=\"granted\"} %" PRIu64 "\n"
                      "sortidd_lease_attempts_total{name=\"%s\",result=\"failed\"} %" PRIu64 "\n",
                      each->name, view.grants, each->name, view.failures);
    }
}

void metrics_write(buffer *out, source *sources) {
    family(out, "ids_total", "counter", "Ids issued.");
    for (source *each = sources; each; each = each->next)
        buffer_printf(out, "sortidd_ids_total{name=\"%s\"} %" PRIu64 "\n", each->name,
                      each->issued);
    family(out, "errors_total", "counter", "Requests and connections that were refused or failed.");
    for (int code = 1; code < ERROR_CODE_COUNT; code++)
        buffer_printf(out, "sortidd_errors_total{code=\"%s\"} %" PRIu64 "\n", error_code_name(code),
                      metrics.errors[code]);
    family(out, "clock_steps_total", "counter", "Steps of the wall clock of 50 ms or more.");
    buffer_printf(out,
                  "sortidd_clock_steps_total{direction=\"back\"} %" PRIu64 "\n"
                  "sortidd_clock_steps_total{direction=\"forward\"} %" PRIu64 "\n",
                  metrics.steps_back, metrics.steps_forward);
    family(out, "connections", "gauge", "Open connections.");
    buffer_printf(out, "sortidd_connections %zu\n", metrics.connections);
    write_leases(out, sources);
}
