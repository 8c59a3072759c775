/* Ids that processes draw from one state file, each batch with one compare-and-swap. Whatever
 * would block is left to sortid_wait, through SORTID_BUSY. */
#include "generators.h"
#include "../base/error.h"
#include "../codec/iso8601.h"
#include "../format/time.h"
#include "../state/file.h"
#include "../state/memory.h"
#include "../state/record.h"
#include "../lease/holding.h"
#include "request.h"

static sortid_status answer_busy(request *call, need what, uint64_t unit, uint64_t delay) {
    call->need = what;
    call->unit = unit;
    call->delay = delay;
    return SORTID_BUSY;
}

COLD sortid_status refuse_clock(const request *call, const char *behind_what, sortid_time wall,
                                sortid_time then) {
    /* A lease's time and state in memory cannot be reset. */
    bool resets = scheme_has_trait(call->scheme, SORTID_SHARES_STATE) &&
                  !call->scheme->lease_mask && !space_of(call->scheme)->holdings;
    return FAIL(
        call->why, CLOCK,
        "the clock reads %s, more than max_drift before %s (%s), so ids could repeat; wait, "
        "or correct the clock%s",
        iso8601_show(wall).text, behind_what, iso8601_show(then).text,
        resets ? "; if it had run ahead, stop this worker's processes and see `sortid state "
                 "--reset`"
               : "");
}

HOT sortid_status bound_file(request *call, space *here, state_file **file) {
    const sortid_scheme *scheme = call->scheme;
    *file = scheme->binding->file;
    if (*file)
        return (*file)->on_disk ? SORTID_OK : memory_claim(scheme, (*file)->record, call->why);
    if (!HAS_FILES)
        return FAIL(
            call->why, STATE,
            "WebAssembly has no state files; hold a lease, or set state=none if no other tab, "
            "thread, process or later run makes ids with these settings, or use a scheme "
            "that needs no state, such as uuid7");
    uint64_t tick = 0;
    if (scheme->lease_mask) {
        sortid_time now;
        (void)timeline_read(scheme, &here->line, scheme->info.max_drift, &now);
        TRY(tick_at(scheme, now, &tick, call->why));
    }
    return answer_busy(call, scheme->lease_mask ? NEED_LEASE : NEED_FILE, tick, 0);
}

/* The tick for live ids after position `next`, whose own tick may lead the clock by `carry`.
 * Read `next` first: then a later tick there means a step of the clock, never a race. */
HOT sortid_status shared_tick(request *call, space *here, uint64_t next, uint64_t carry,
                              uint64_t *tick, sortid_time *now) {
    const sortid_scheme *scheme = call->scheme;
    timeline *line = &here->line;
    *tick = 0;
    request_widen_drift(here, scheme);
    if (RARELY(!timeline_read(scheme, line, scheme->info.max_drift, now)))
        return refuse_clock(call, "its earlier reading", line->wall, line->highest);
    TRY(tick_at(scheme, *now, tick, call->why));
    uint64_t used = next ? (next - 1) >> record_unit_bits(scheme) : 0;
    if (RARELY(used > *tick + carry)) {
        *now = tick_start(scheme, used - carry);
        if (time_between(line->wall, *now) > (uint64_t)scheme->info.max_drift)
            return refuse_clock(call, "the last id", line->wall, *now);
        timeline_catch_up_from(scheme, line, *now);
        TRY(tick_at(scheme, *now, tick, call->why));
    }
    return SORTID_OK;
}

/* Whether ticks from `tick` to `tick + reach` lie between the file's floor and ceiling. */
HOT sortid_status check_limits(request *call, const state_file *file, uint64_t tick, uint64_t reach,
                               sortid_time now) {
    const sortid_scheme *scheme = call->scheme;
    /* A grant raises the floor before the ceiling, so read them the other way round. */
    uint64_t ceiling = file->is_leased ? record_limit(&file->record->ceiling) : file->usable;
    uint64_t floor = record_limit(&file->record->floor);
    if (tick >= floor && tick + reach < ceiling)
        return SORTID_OK;
    if (tick + reach >= UNIT_MAX)
        return tick_refuse_last(scheme, call->why);
    if (file->is_leased) {
        uint64_t until = time_between(now, tick_start(scheme, floor));
        return answer_busy(call, file->on_disk ? NEED_LEASE : NEED_HOLDER, tick, until);
    }
    if (tick >= floor)
        return answer_busy(call, NEED_SYNC, tick + reach, 0);
    if (scheme->backfill)
        return FAIL(call->why, RANGE,
                    "after a crash or reboot this backfill can go on only from %s; use another "
                    "worker number for earlier times",
                    iso8601_show(tick_start(scheme, floor)).text);
    uint64_t delay = time_between(now, tick_start(scheme, floor));
    if (delay > (uint64_t)scheme->info.max_drift + 2 * (CEILING_LEAD + (uint64_t)scheme->info.tick))
        return refuse_clock(call, "the state file's ceiling", now, tick_start(scheme, floor));
    return answer_busy(call, NEED_TIME, tick, delay);
}

/* Takes what the request wants of a tick's positions from `next` on. False if another process
 * got there first. */
HOT bool take_positions(request *call, state_file *file, uint64_t seen, uint64_t tick,
                        uint64_t *next) {
    const sortid_scheme *scheme = call->scheme;
    uint64_t mask = low_ones(scheme->sequence.bits), start = tick << scheme->sequence.bits;
    uint64_t first = greatest(*next, start);
    /* The very last position of a 64-bit layout stays unused, since nothing could follow it. */
    uint64_t end = least(start + mask, UINT64_MAX - 1) + 1;
    size_t count = (size_t)least(call->count, end - first);
    /* No other process shares a lease in memory, and the worker's space keeps its position. */
    bool is_shared = file->on_disk || !file->is_leased;
    if (is_shared && !record_advance(file->record, seen, first + count))
        return false;
    uint64_t fixed = file->record->worker | tick << scheme->time.shift;
    for (size_t i = 0; i < count; i++)
        call->ids[i] = u192_of(fixed | ((first + i) & mask) << scheme->sequence.shift);
    call->count = count;
    *next = first + count;
    return true;
}

HOT bool is_full(const sortid_scheme *scheme, uint64_t next, uint64_t tick) {
    return next >> scheme->sequence.bits > tick || next == UINT64_MAX;
}

/* `worker` is the space of the file's worker: `here`, unless the scheme is leased. */
HOT sortid_status numbered_take(request *call, space *here, space *worker, state_file *file) {
    const sortid_scheme *scheme = call->scheme;
    state_record *record = file->record;
    /* Ids of two leased workers would not sort within one tick. */
    bool other_worker = here->next_live && here->last_worker != record->worker;
    uint64_t own = other_worker ? ((here->next_live - 1) | low_ones(scheme->sequence.bits)) + 1
                                : here->next_live;
    own = greatest(own, greatest(worker->next_live, worker->next_backfill));
    for (;;) {
        uint64_t seen = atomic_load(&record->next), tick;
        uint64_t next = greatest(seen, own);
        sortid_time now;
        TRY(shared_tick(call, here, next, 0, &tick, &now));
        TRY(check_limits(call, file, tick, 0, now));
        if (is_full(scheme, next, tick))
            return tick == scheme->last_tick
                       ? tick_refuse_last(scheme, call->why)
                       : answer_busy(call, NEED_TIME, tick,
                                     time_between(now, tick_start(scheme, tick + 1)));
        if (call->count == 0)
            return SORTID_OK;
        if (!take_positions(call, file, seen, tick, &next))
            continue;
        if (worker->next_live == 0)
            worker->first_live_tick = tick;
        here->next_live = worker->next_live = next;
        here->last_worker = worker->last_worker = record->worker;
        return SORTID_OK;
    }
}

static inline sortid_status numbered_draw(request *call, space *here) {
    holding *held;
    TRY(holding_for(call->scheme, here, &held, call->why));
    state_file *file = held ? &held->file : NULL;
    if (!held)
        TRY(bound_file(call, here, &file));
    /* Other specs and folders may use this worker too. Its lock is always the inner one. */
    space *worker = file->home;
    if (worker != here)
        lock_take(&worker->lock, call->fork_stamp);
    sortid_status status = numbered_take(call, here, worker, file);
    if (worker != here)
        lock_release(&worker->lock);
    return status;
}

/* A reading of the clock that gave no id is forgotten: were it wrong, it would bar later calls. */
HOT sortid_status draw_on_clock(request *call, space *here,
                                sortid_status (*draw)(request *, space *)) {
    sortid_time highest = here->line.highest;
    sortid_status status = draw(call, here);
    if (RARELY(status != SORTID_OK || call->count == 0))
        here->line.highest = highest;
    return status;
}

static inline sortid_status numbered_live_locked(request *call, space *here) {
    return draw_on_clock(call, here, numbered_draw);
}

static sortid_status numbered_backfill_locked(request *call, space *here) {
    const sortid_scheme *scheme = call->scheme;
    state_file *file;
    uint64_t tick;
    TRY(tick_at(scheme, call->at, &tick, call->why));
    TRY(bound_file(call, here, &file));
    if (here->next_live && tick >= here->first_live_tick)
        return FAIL(call->why, STATE,
                    "this process has made live ids as this worker; backfill with another");
    for (;;) {
        uint64_t seen = atomic_load(&file->record->next),
                 next = greatest(seen, here->next_backfill);
        uint64_t used = next ? (next - 1) >> scheme->sequence.bits : 0;
        if (used > tick)
            return FAIL(call->why, RANGE,
                        "backfill times must not decrease: %s is before %s; sort the rows by time",
                        iso8601_show(call->at).text, iso8601_show(tick_start(scheme, used)).text);
        if (is_full(scheme, next, tick))
            return FAIL(call->why, RANGE,
                        "the %" PRIu64 " ids of the tick at %s are used up; backfill the rest with "
                        "another worker number",
                        low_ones(scheme->sequence.bits) + 1, iso8601_show(call->at).text);
        TRY(check_limits(call, file, tick, 0, call->at));
        if (call->count == 0)
            return SORTID_OK;
        if (take_positions(call, file, seen, tick, &next)) {
            here->next_backfill = next;
            return SORTID_OK;
        }
    }
}

uint64_t ticket_after(const sortid_info *info, uint64_t last) {
    if (last < info->offset)
        return info->offset;
    uint64_t ticket = last + (info->step - (last - info->offset) % info->step);
    return ticket > last ? ticket : 0;
}

static uint64_t tickets_in(uint64_t blocks) {
    return blocks >> (64 - TICKET_BLOCK_BITS) ? UINT64_MAX : blocks << TICKET_BLOCK_BITS;
}

static sortid_status ticket_live_locked(request *call, space *here) {
    const sortid_info *info = &call->scheme->info;
    state_file *file;
    TRY(bound_file(call, here, &file));
    for (;;) {
        uint64_t seen = atomic_load(&file->record->next);
        uint64_t skipped = tickets_in(record_limit(&file->record->floor));
        uint64_t first = ticket_after(info, greatest(greatest(seen, here->next_live), skipped));
        if (first == 0)
            return FAIL(call->why, RANGE, "no tickets are left below 2^64");
        uint64_t block = (first - 1) >> TICKET_BLOCK_BITS;
        if (block >= file->usable)
            return answer_busy(call, NEED_SYNC, block, 0);
        if (call->count == 0)
            return SORTID_OK;
        uint64_t highest = tickets_in(file->usable);
        size_t count = (size_t)least(call->count - 1, (highest - first) / info->step) + 1;
        uint64_t last = first + (count - 1) * info->step;
        if (!record_advance(file->record, seen, last))
            continue;
        for (size_t i = 0; i < count; i++)
            call->ids[i] = u192_of(first + i * info->step);
        call->count = count;
        here->next_live = last;
        return SORTID_OK;
    }
}

/* Druuids on a state file: all processes take the walk of narrow.c together. */
HOT sortid_status narrow_shared_draw(request *call, space *here) {
    unsigned bits = record_unit_bits(call->scheme);
    state_file *file;
    TRY(bound_file(call, here, &file));
    state_record *record = file->record;
    for (;;) {
        progress live = here->live;
        uint64_t seen = atomic_load(&record->next), pace = atomic_load(&record->pace), tick;
        uint64_t next = greatest(seen, live.started ? (live.tick << bits | live.number) + 1 : 0);
        sortid_time now;
        TRY(shared_tick(call, here, next, 1, &tick, &now));
        /* The last id may lead by one tick, and this batch may carry once more. */
        TRY(check_limits(call, file, tick, 2, now));
        if (call->count == 0)
            return SORTID_OK;
        live.first_tick = 0;
        if (next) {
            live.started = true;
            live.tick = (next - 1) >> bits;
            live.number = (next - 1) & low_ones(bits);
        }
        if (pace >> RUN_BITS == (tick & low_ones(64 - RUN_BITS))) {
            live.clock_tick = tick;
            live.run = (uint32_t)(pace & low_ones(RUN_BITS));
        }
        TRY(narrow_walk(call, here, &live, tick));
        if (!record_advance(record, seen, (live.tick << bits | live.number) + 1))
            continue;
        atomic_store_explicit(&record->pace, tick << RUN_BITS | live.run, memory_order_relaxed);
        here->live = live;
        return SORTID_OK;
    }
}

static sortid_status narrow_shared_locked(request *call, space *here) {
    return draw_on_clock(call, here, narrow_shared_draw);
}

MAKER(numbered_live)
MAKER(numbered_backfill)
MAKER(ticket_live)
MAKER(narrow_shared)
