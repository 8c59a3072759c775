/* Making a lease, looking at it, and ending it. */
#include "lease.h"
#include "../base/error.h"
#include "../codec/iso8601.h"
#include "../format/time.h"
#include "../state/steering.h"

#define DEFAULT_LEASE_TIME (30 * SORTID_SECOND)
#define FEWEST_TICKS 4

static sortid_status lease_check_scheme(const sortid_scheme *scheme, unsigned flags,
                                        sortid_error *why) {
    if (!scheme_has_trait(scheme, SORTID_NUMBERED))
        return FAIL(why, SPEC,
                    "%s has no worker number to lease; a lease takes a spec such as \"snowflake "
                    "datacenter=lease worker=lease\"",
                    error_quote_string(scheme->spec).text);
    if (scheme->sandbox || scheme->backfill || scheme->is_stranded)
        return FAIL(why, SPEC,
                    "a lease serves live ids, not a backfill, a test or a copied scheme");
    if (!scheme_has_trait(scheme, SORTID_GENERATES))
        return FAIL(why, SPEC,
                    "set each node field of %s to lease or to a number, as in worker=lease",
                    error_quote_string(scheme->spec).text);
    if (flags > SORTID_LEASE_TO_FOLDER || (flags && !scheme->lease_mask))
        return FAIL(why, SPEC,
                    "the lease's flags are unknown, or need a field that is set to lease");
    return SORTID_OK;
}

static sortid_status lease_configure(sortid_lease *lease, sortid_store store,
                                     sortid_time lease_time, const char *schema, size_t schema_len,
                                     unsigned flags, sortid_error *why) {
    const char *time_option = flags ? "--lease-time" : "the lease time";
    const char *schema_option = flags ? "--lease-schema" : "the option `schema`";
    if ((unsigned)store > SORTID_STORE_RECORDS)
        return FAIL(why, SPEC, "the kind of lease store is unknown");
    if (lease_time < SORTID_SECOND || lease_time > ONE_DAY)
        return FAIL(why, SPEC, "%s must be from 1 s to 24 h", time_option);
    if (lease_time / FEWEST_TICKS < lease->scheme->info.tick)
        return FAIL(why, SPEC, "%s must be at least %d ticks", time_option, FEWEST_TICKS);
    if (schema_len && store != SORTID_STORE_POSTGRESQL)
        return FAIL(why, SPEC, "%s is for PostgreSQL only", schema_option);
    if (schema_len)
        text_deliver(schema, schema_len, lease->named_schema, sizeof lease->named_schema);
    /* PostgreSQL would cut a longer name short, and keeps pg_ for its own and temporary schemas. */
    if (schema_len > 63 || strcspn(lease->named_schema, "\n") != schema_len ||
        strncmp(lease->named_schema, "pg_", 3) == 0)
        return FAIL(why, SPEC, "%s takes a name of up to 63 bytes that does not start with pg_",
                    schema_option);
    lease->sql = dialect_of(store);
    lease->lease_ms = lease_time / SORTID_MILLISECOND;
    return holding_open(lease->scheme, flags != 0, &lease->holding, why);
}

sortid_status sortid_lease_new(const sortid_scheme *scheme, sortid_store store,
                               sortid_time lease_time, const char *schema, size_t schema_len,
                               const char *label, size_t label_len, unsigned flags,
                               sortid_lease **out, sortid_error *why) {
    *out = NULL;
    TRY(lease_check_scheme(scheme, flags, why));
    sortid_lease *lease = calloc(1, sizeof *lease);
    if (!lease)
        return OUT_OF_MEMORY(why);
    lease->scheme = scheme;
    if (label_len)
        memcpy(lease->label, label, (size_t)least(label_len, sizeof lease->label - 1));
    sortid_status status = lease_configure(
        lease, store, lease_time ? lease_time : DEFAULT_LEASE_TIME, schema, schema_len, flags, why);
    if (status != SORTID_OK) {
        free(lease);
        return status;
    }
    atomic_fetch_add(&scheme->binding->borrowers, 1);
    *out = lease;
    return SORTID_OK;
}

void sortid_lease_close(sortid_lease *lease) {
    holding_close(lease->holding);
}

void sortid_lease_free(sortid_lease *lease) {
    if (!lease)
        return;
    holding_close(lease->holding);
    if (lease->life.fork_stamp == fork_stamp_now()) {
        free(lease->life.others);
        free(lease->life.claimant.rivals);
    }
    sortid_scheme_free((sortid_scheme *)lease->scheme);
    free(lease);
}

sortid_status sortid_lease_ready(sortid_lease *lease, sortid_error *why) {
    holding *held = lease->holding;
    uint64_t tick;
    if (steering_is_on())
        return SORTID_OK;
    TRY(tick_at(lease->scheme, clock_wall(), &tick, why));
    holding_lock(held);
    bool is_current = held->status.is_open && tick >= record_limit(&held->record.floor) &&
                      tick < record_limit(&held->record.ceiling);
    sortid_status status = is_current ? SORTID_OK : holding_refuse(held, tick, why);
    holding_unlock(held);
    return status;
}

void sortid_lease_look(sortid_lease *lease, sortid_lease_status *out) {
    holding_lock(lease->holding);
    *out = lease->holding->status;
    holding_unlock(lease->holding);
}

size_t lease_worker_fields(const sortid_lease *lease, uint64_t worker, sortid_field *out) {
    sortid_id id = {0};
    store_be64(id.bytes, worker);
    size_t count = 0;
    for (size_t i = 0, all = sortid_fields(lease->scheme, &id, out); i < all; i++)
        if (out[i].role == SORTID_ROLE_NODE)
            out[count++] = out[i];
    return count;
}

size_t sortid_lease_fields(sortid_lease *lease, sortid_field *out) {
    sortid_lease_status status;
    sortid_lease_look(lease, &status);
    return status.grants ? lease_worker_fields(lease, status.worker, out) : 0;
}
