/* The slow work behind SORTID_BUSY: opening a state file, syncing it, or sleeping. */
#include "generators.h"
#include "../base/error.h"
#include "../state/disk_job.h"
#include "../state/file.h"
#include "../lease/holding.h"
#include "../lease/host.h"
#include "request.h"

#define LONGEST_SLEEP (20 * SORTID_MILLISECOND)
#define LONGEST_STANDSTILL SORTID_SECOND

static sortid_status open_own_file(const disk_order *order, sortid_error *why) {
    const sortid_scheme *scheme = order->scheme;
    state_file *file = NULL;
    TRY(state_acquire_own(scheme, scheme->base.low, STATE_USER, &file, why));
    state_bind(scheme, &scheme->binding->file, file);
    return SORTID_OK;
}

static sortid_status sync_own_file(const disk_order *order, sortid_error *why) {
    const sortid_scheme *scheme = order->scheme;
    space *here = space_of(scheme);
    lock_take(&here->lock, fork_stamp_now());
    state_file *file = scheme->binding->file;
    uint64_t lead = file ? file->lead : 0;
    if (file)
        file->users++;
    lock_release(&here->lock);
    if (!file)
        return SORTID_OK;
    sortid_status status = SORTID_OK;
    /* If the file was removed or replaced, follow its name, as every newcomer will. */
    if (file_is_gone(&file->os, file->path))
        state_bind(scheme, &scheme->binding->file, NULL);
    else
        status = state_sync(scheme, file, order->from, lead, why);
    state_release(file);
    return status;
}

/* What moves id time on: the wall clock, and after a step back the monotonic one. */
static sortid_time driving_clock(bool catching_up) {
    return catching_up ? clock_monotonic() : clock_wall();
}

static sortid_status sleep_for_clock(const request *call) {
    space *here = space_of(call->scheme);
    lock_take(&here->lock, call->fork_stamp);
    bool catching_up = here->line.catching_up;
    lock_release(&here->lock);
    sortid_time before = driving_clock(catching_up);
    thread_sleep((sortid_time)least(call->delay, LONGEST_SLEEP));
    /* WebAssembly's host does the sleeping later, and watches the clock itself. */
    for (sortid_time stood = 0; HAS_FILES && driving_clock(catching_up) == before;
         stood += SORTID_MILLISECOND) {
        if (stood >= LONGEST_STANDSTILL)
            return FAIL(call->why, CLOCK,
                        "the next id needs a later tick, and the clock stands still; let it run, "
                        "or in a test use a scheme from the testing module");
        thread_sleep(SORTID_MILLISECOND);
    }
    return SORTID_OK;
}

/* Only the program can reach a lease's store, so all but a short wait for its floor is an error. */
static sortid_status ask_holder(const request *call) {
    space *here = space_of(call->scheme);
    holding *held;
    lock_take(&here->lock, call->fork_stamp);
    sortid_status status = holding_for(call->scheme, here, &held, call->why);
    /* It may have been renewed since the call looked. */
    if (status == SORTID_OK && held &&
        (call->unit >= record_limit(&held->record.ceiling) || call->delay > HOLDING_PATIENCE))
        status = holding_refuse(held, call->unit, call->why);
    lock_release(&here->lock);
    return status;
}

sortid_status wait_for_need(const request *call) {
    if (call->need == NEED_HOLDER)
        TRY(ask_holder(call));
    disk_order order = {.scheme = call->scheme, .from = call->unit};
    order.work = call->need == NEED_FILE    ? open_own_file
                 : call->need == NEED_SYNC  ? sync_own_file
                 : call->need == NEED_LEASE ? lease_find
                                            : NULL;
    if (HAS_FILES && order.work)
        TRY(disk_do(order, call->why));
    return call->delay > 0 ? sleep_for_clock(call) : SORTID_OK;
}
