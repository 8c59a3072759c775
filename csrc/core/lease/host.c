#include "host.h"
#include "../base/error.h"
#include "../platform/lock.h"
#include "../platform/platform.h"
#include "../codec/iso8601.h"
#include "../format/time.h"
#include "../state/file.h"
#include "../state/folder.h"
#include "../state/record.h"
#include "../state/space.h"

typedef struct lease_search {
    const sortid_scheme *scheme;
    const state_folder *folder;
    uint64_t tick;
    state_file *best;
    uint64_t best_start, best_ceiling;
    bool contended;
    sortid_error refusal; /* of the last file that could not be used */
} lease_search;

static bool is_leasable(const sortid_scheme *scheme, uint64_t worker) {
    return (worker & ~scheme->lease_mask) == scheme->base.low;
}

static bool worker_in_name(const sortid_scheme *scheme, const char *name, uint64_t *worker) {
    const size_t digits = 16;
    if (strlen(name) != 2 * digits + 1 + strlen(STATE_SUFFIX) ||
        memcmp(name, scheme->space_name, digits) != 0 ||
        !same_text(name + 2 * digits + 1, STATE_SUFFIX))
        return false;
    u192 number;
    if (!codec_read(&hex_codec, name + digits + 1, digits, (unsigned)digits, &number))
        return false;
    *worker = number.low;
    return is_leasable(scheme, *worker);
}

/* Prefers the lease that can be used soonest, then the one that lasts longest. */
static void consider_lease(void *context, const char *name) {
    lease_search *search = context;
    uint64_t worker;
    state_file *file = NULL;
    if (!worker_in_name(search->scheme, name, &worker))
        return;
    sortid_status status =
        state_acquire(search->scheme, worker, search->folder, STATE_USER, &file, &search->refusal);
    search->contended |= status == SORTID_BUSY;
    if (status != SORTID_OK)
        return;
    uint64_t ceiling = record_limit(&file->record->ceiling);
    uint64_t start = greatest(record_limit(&file->record->floor), search->tick);
    if (start < ceiling && (!search->best || start < search->best_start ||
                            (start == search->best_start && ceiling > search->best_ceiling))) {
        state_file *worse = search->best;
        search->best = file;
        search->best_start = start;
        search->best_ceiling = ceiling;
        file = worse;
    }
    state_release(file);
}

sortid_status lease_find(const disk_order *order, sortid_error *why) {
    const sortid_scheme *scheme = order->scheme;
    state_folder folder;
    lease_search search;
    TRY(folder_of(scheme, &folder, why));
    for (sortid_time waited = 0;;) {
        search = (lease_search){.scheme = scheme, .folder = &folder, .tick = order->from};
        int error = folder_visit(folder.path.text, consider_lease, &search);
        if (error && error != ENOENT)
            return state_refuse_folder(scheme, "look for a lease in", folder.path.text, error, why);
        if (search.best || !search.contended)
            break;
        TRY(state_await_lock(&folder, &waited, why));
    }
    if (!search.best)
        return FAIL(
            why, STATE,
            "this process holds no lease, and no lease in %s reaches the present; hold one, or "
            "check that sortidd runs with this spec, --lease and this folder, and reaches its "
            "store.%s%s",
            error_quote_path(folder.path.text).text, search.refusal.status ? " Also, " : "",
            search.refusal.message);
    state_bind(scheme, &scheme->binding->file, search.best);
    sortid_time start = tick_start(scheme, search.best_start);
    if (time_between(tick_start(scheme, order->from), start) >
        (uint64_t)scheme->info.max_drift + CEILING_LEAD)
        return FAIL(why, STATE, "the lease starts only at %s; try again then",
                    iso8601_show(start).text);
    return folder_keep(scheme, &folder, why);
}

static sortid_status lease_check_worker(const sortid_scheme *scheme, uint64_t worker,
                                        sortid_error *why) {
    if (!scheme->lease_mask || scheme->sandbox)
        return FAIL(why, SPEC,
                    "this scheme takes no lease; set a field to lease, as in worker=lease");
    if (!is_leasable(scheme, worker))
        return FAIL(why, RANGE, "the worker differs from the spec outside its leased fields");
    return SORTID_OK;
}

static sortid_status lease_write(const disk_order *order, sortid_error *why) {
    const sortid_scheme *scheme = order->scheme;
    state_file *file = NULL;
    TRY(state_acquire_own(scheme, order->worker, STATE_HOLDER, &file, why));
    state_record *record = file->record;
    space *home = file->home;
    /* A store can wait for the disk, and the first of them must not do so under the lock. */
    atomic_fetch_add(&record->syncs, 1);
    lock_take(&home->lock, fork_stamp_now());
    /* If the file was lost, its users still issue the old time, so this one gets only the new. */
    uint64_t floor = greatest(order->from, home->granted);
    /* The floor goes first, so that no reader sees the ticks between two leases as usable. */
    if (floor > record_limit(&record->ceiling) && order->to > record_limit(&record->ceiling))
        record_raise_limit(record, &record->floor, least(floor, order->to));
    record_raise_limit(record, &record->ceiling, order->to);
    home->granted = greatest(home->granted, record_limit(&record->ceiling));
    lock_release(&home->lock);
    sortid_status status = state_flush(scheme, file, why);
    state_bind(scheme, &scheme->binding->granted, file);
    return status;
}

sortid_status sortid_lease_grant(const sortid_scheme *scheme, uint64_t worker, sortid_time floor,
                                 sortid_time ceiling, sortid_error *why) {
    TRY(lease_check_worker(scheme, worker, why));
    disk_order order = {lease_write, scheme, worker, tick_from(scheme, floor),
                        tick_from(scheme, ceiling)};
    if (floor > ceiling)
        return FAIL(why, RANGE, "the lease's floor lies above its ceiling");
    if (order.from > UNIT_MAX)
        return FAIL(why, RANGE, "the lease starts after the last tick that a state file can hold");
    return disk_do(order, why);
}

static sortid_status lease_check_file(const disk_order *order, sortid_error *why) {
    const sortid_scheme *scheme = order->scheme;
    state_folder folder;
    path_text path;
    os_file os;
    state_record *record = NULL;
    TRY(folder_of(scheme, &folder, why));
    folder_path_of(&folder.path, scheme, order->worker, &path);
    int error = file_open(path.text, true, &os);
    if (error)
        return error == ENOENT
                   ? SORTID_OK
                   : state_refuse_folder(scheme, "open the state file", path.text, error, why);
    sortid_status status = state_map_checked(scheme, order->worker, &os, path.text, &record, why);
    if (record)
        file_unmap(record, sizeof *record);
    file_close(&os);
    return status;
}

sortid_status sortid_lease_check(const sortid_scheme *scheme, uint64_t worker, sortid_error *why) {
    TRY(lease_check_worker(scheme, worker, why));
    return disk_do((disk_order){.work = lease_check_file, .scheme = scheme, .worker = worker}, why);
}
