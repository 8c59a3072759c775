#include "file.h"
#include "../base/error.h"
#include "../codec/iso8601.h"
#include "../format/time.h"

#define LONGEST_BACKFILL_LEAD ONE_HOUR
#define TICKETS_PER_SYNC 1024
/* A process holds a file alone for some microseconds, to open, list or remove it. */
#define LOCK_PATIENCE_SECONDS 3

sortid_status state_refuse_folder(const sortid_scheme *scheme, const char *action, const char *path,
                                  int error, sortid_error *why) {
    const char *way_out =
        scheme_has_trait(scheme, SORTID_COUNTED)
            ? ". Tickets start over in another folder (state=DIR or SORTID_STATE_DIR) and with "
              "state=none, so only a new series may move"
        : scheme->backfill ? ". A backfill starts over in another folder and with state=none, so "
                             "only a new worker number may move"
        : scheme->lease_mask
            ? ", or give the lease's holder and its users another folder, with state=DIR"
            : ", or move all that make these ids to one other folder, with state=DIR or "
              "SORTID_STATE_DIR; state=none suits only a lone process";
    return FAIL(why, STATE, "cannot %s %s (%s); mend that%s", action, error_quote_path(path).text,
                strerror(error), way_out);
}

COLD sortid_status refuse_file(const sortid_scheme *scheme, const char *path, const char *fault,
                               sortid_error *why) {
    const char *way_out =
        fault == record_too_new ? "keep it, and use the release and the kind of host that wrote it"
        : scheme_has_trait(scheme, SORTID_COUNTED)
            ? "without it tickets would repeat, so keep it, and go on under a new name= with an "
              "offset= above every ticket issued"
        : scheme->backfill
            ? "without it ids could repeat, so keep it, and backfill with another worker number"
            : "once its users have stopped and the clock is past their last id, it can be removed";
    return FAIL(why, STATE, "the state file %s %s; %s", error_quote_path(path).text, fault,
                way_out);
}

sortid_status state_check_use(const sortid_scheme *scheme, uint64_t kind, const char *where,
                              sortid_error *why) {
    static const char *const uses[] = {"", "live ids", "backfill", "a lease", "tickets"};
    if (kind == record_kind_for(scheme))
        return SORTID_OK;
    return FAIL(why, STATE,
                "this worker's state (%s) serves %s, so it cannot serve %s; use another "
                "worker number",
                error_quote_path(where).text, uses[kind], uses[record_kind_for(scheme)]);
}

int state_read_record(const os_file *os, state_record *copy) {
    memset(copy, 0, sizeof *copy);
    return file_read(os, copy, (size_t)least(os->size, sizeof *copy));
}

static sortid_status check_header(const sortid_scheme *scheme, uint64_t worker,
                                  const state_record *record, uint64_t size, const char *path,
                                  sortid_error *why) {
    const char *fault = record_header_fault(record, size);
    if (!fault && (record->layout_key != scheme->layout_key || record->worker != worker ||
                   record->unit_bits != record_unit_bits(scheme)))
        fault = "belongs to other ids";
    return fault ? refuse_file(scheme, path, fault, why)
                 : state_check_use(scheme, record->kind, path, why);
}

sortid_status state_map_checked(const sortid_scheme *scheme, uint64_t worker, const os_file *os,
                                const char *path, state_record **out, sortid_error *why) {
    state_record copy;
    void *mapping = NULL;
    int error = state_read_record(os, &copy);
    if (error)
        return state_refuse_folder(scheme, "read the state file", path, error, why);
    TRY(check_header(scheme, worker, &copy, os->size, path, why));
    if ((error = file_map(os, sizeof copy, &mapping)) != 0)
        return state_refuse_folder(scheme, "map", path, error, why);
    *out = mapping;
    const char *fault = record_limits_fault(*out);
    return fault ? refuse_file(scheme, path, fault, why) : SORTID_OK;
}

/* `next` is never synced, so it can be trusted only if the file has been in use since the system
 * started. The boot stamp shows that, and so does the mark of a user who has checked already. */
static sortid_status recover_if_stale(const sortid_scheme *scheme, state_file *file, bool alone,
                                      state_role role, uint64_t system, sortid_error *why) {
    state_record *record = file->record;
    uint64_t stamp = system ^ file->os.identity.number ^ rotate64(file->os.identity.device, 32);
    bool current = (system && atomic_load(&record->boot) == stamp) ||
                   file_is_marked(&file->os, !system && !alone);
    /* Recovering would end the lease for everybody, on no more than this process's ignorance. */
    if (!current && !system && scheme->lease_mask && role != STATE_HOLDER)
        return FAIL(why, STATE,
                    "this process cannot read the system's boot id, and no running holder vouches "
                    "that the lease in %s is not from before a reboot; let it read /proc, or run a "
                    "current sortidd",
                    error_quote_path(file->path).text);
    if (!current || (alone && atomic_load(&record->seal) != ~atomic_load(&record->next)))
        record_recover(record);
    if (system)
        atomic_store(&record->boot, stamp);
    file_mark(&file->os);
    return SORTID_OK;
}

/* Every user holds a shared lock, which only shows who is alone. */
static sortid_status join_users(const sortid_scheme *scheme, state_file *file, state_role role,
                                uint64_t system, sortid_error *why) {
    bool alone = file_lock(&file->os, LOCK_SOLE) == 0;
    int error = alone ? 0 : file_lock(&file->os, LOCK_SHARED);
    if (error == EAGAIN || file_is_gone(&file->os, file->path))
        return SORTID_BUSY;
    if (error)
        return state_refuse_folder(scheme, "lock", file->path, error, why);
    TRY(state_map_checked(scheme, file->home->worker, &file->os, file->path, &file->record, why));
    TRY(recover_if_stale(scheme, file, alone, role, system, why));
    return alone && file_lock(&file->os, LOCK_SHARED) != 0 ? SORTID_BUSY : SORTID_OK;
}

static void state_close(state_file *file) {
    if (file->record)
        file_unmap(file->record, sizeof *file->record);
    file_close(&file->os);
    free(file);
}

static sortid_status create_file(const sortid_scheme *scheme, uint64_t worker, const char *folder,
                                 const char *path, sortid_error *why) {
    int error = folder_make(folder);
    if (error)
        return state_refuse_folder(scheme, "make the state folder", folder, error, why);
    state_record record;
    record_start(&record, scheme, worker);
    error = file_publish(path, &record, sizeof record);
    return error && error != EEXIST
               ? state_refuse_folder(scheme, "write a state file in", folder, error, why)
               : SORTID_OK;
}

/* SORTID_BUSY while another process opens or removes the file. */
static sortid_status state_open(const sortid_scheme *scheme, space *home, const char *folder,
                                const char *path, state_role role, state_file **out,
                                sortid_error *why) {
    uint64_t system = boot_number();
    os_file os;
    int error = file_open(path, true, &os);
    if (error == ENOENT) {
        TRY(create_file(scheme, home->worker, folder, path, why));
        error = file_open(path, true, &os);
    }
    if (error) {
        (void)state_refuse_folder(scheme, "open the state file", path, error, why);
        return SORTID_ERR_STATE;
    }
    state_file *file = calloc(1, sizeof *file + strlen(path) + 1);
    if (!file) {
        file_close(&os);
        return OUT_OF_MEMORY(why);
    }
    file->path = memcpy(file + 1, path, strlen(path) + 1);
    file->os = os;
    file->on_disk = true;
    file->is_leased = scheme->lease_mask != 0;
    file->home = home;
    file->users = 1;
    file->lead = CEILING_LEAD;
    sortid_status status = join_users(scheme, file, role, system, why);
    /* Whoever made the file may have died before its name reached the disk. */
    if (status == SORTID_OK && (error = folder_sync(folder)) != 0)
        status = state_refuse_folder(scheme, "sync", folder, error, why);
    if (status != SORTID_OK) {
        file_unlock(&file->os);
        state_close(file);
        return status;
    }
    /* The same holds for the folder, but its parent may be closed to this user. */
    path_text parent;
    builder above = BUILDER(parent.text);
    builder_append(&above, "%s/..", folder);
    (void)folder_sync(parent.text);
    lock_take(&home->lock, fork_stamp_now());
    file->next = home->files;
    home->files = *out = file;
    lock_release(&home->lock);
    return SORTID_OK;
}

void state_release(state_file *file) {
    if (!HAS_FILES || !file || !file->on_disk)
        return;
    space *home = file->home;
    lock_take(&home->lock, fork_stamp_now());
    bool unused = --file->users == 0;
    for (state_file **link = &home->files; unused && *link; link = &(*link)->next) {
        if (*link == file) {
            *link = file->next;
            break;
        }
    }
    lock_release(&home->lock);
    if (unused)
        state_close(file);
}

sortid_status state_acquire(const sortid_scheme *scheme, uint64_t worker,
                            const state_folder *folder, state_role role, state_file **out,
                            sortid_error *why) {
    path_text path;
    folder_path_of(&folder->path, scheme, worker, &path);
    space *home = space_find(scheme->layout_key, worker, 0);
    if (!home)
        return space_refuse(why);
    lock_take(&home->lock, fork_stamp_now());
    state_file *file = home->files;
    while (file && !same_text(file->path, path.text))
        file = file->next;
    if (file)
        file->users++;
    lock_release(&home->lock);

    if (file && !file_is_gone(&file->os, path.text)) {
        /* Through the mapping, since a daemon may have closed the descriptor. */
        sortid_status status =
            check_header(scheme, worker, file->record, file->os.size, path.text, why);
        const char *fault = status == SORTID_OK ? record_limits_fault(file->record) : NULL;
        if (fault)
            status = refuse_file(scheme, path.text, fault, why);
        if (status == SORTID_OK)
            *out = file;
        else
            state_release(file);
        return status;
    }
    state_release(file);
    return state_open(scheme, home, folder->path.text, path.text, role, out, why);
}

sortid_status state_await_lock(const state_folder *folder, sortid_time *waited, sortid_error *why) {
    if (*waited >= LOCK_PATIENCE_SECONDS * SORTID_SECOND)
        return FAIL(why, STATE,
                    "another process has kept a state file in %s locked for %d s; let it go on or "
                    "end it, and keep the file",
                    error_quote_path(folder->path.text).text, LOCK_PATIENCE_SECONDS);
    *waited += thread_back_off(*waited);
    return SORTID_OK;
}

sortid_status state_acquire_own(const sortid_scheme *scheme, uint64_t worker, state_role role,
                                state_file **out, sortid_error *why) {
    state_folder folder;
    sortid_status status;
    sortid_time waited = 0;
    TRY(folder_of(scheme, &folder, why));
    while ((status = state_acquire(scheme, worker, &folder, role, out, why)) == SORTID_BUSY)
        TRY(state_await_lock(&folder, &waited, why));
    if (status == SORTID_OK && (status = folder_keep(scheme, &folder, why)) != SORTID_OK)
        state_release(*out);
    return status;
}

void state_bind(const sortid_scheme *scheme, state_file **place, state_file *file) {
    space *here = space_of(scheme);
    lock_take(&here->lock, fork_stamp_now());
    state_file *before = *place;
    *place = file;
    lock_release(&here->lock);
    state_release(before);
}

sortid_status state_flush(const sortid_scheme *scheme, state_file *file, sortid_error *why) {
    /* Linux marks a page clean even when writing it failed; a retry must dirty it again. */
    atomic_fetch_add(&file->record->syncs, 1);
    int error = file_sync(&file->os, file->record, sizeof *file->record);
    if (error)
        return state_refuse_folder(scheme, "sync the state file", file->path, error, why);
    /* The first store after a sync can wait for the disk too, and no id should be the one to. */
    atomic_fetch_add(&file->record->syncs, 1);
    return SORTID_OK;
}

static uint64_t next_lead(const sortid_scheme *scheme, const state_file *file, sortid_time began,
                          sortid_time ended) {
    /* A backfill can race through years, and must not sync for each of their seconds. */
    if (scheme->backfill && time_between(file->synced_at, began) < CEILING_LEAD)
        return least(2 * file->lead, LONGEST_BACKFILL_LEAD);
    /* On a disk that takes longer than the lead, each ceiling would arrive already passed. */
    return greatest(CEILING_LEAD, 2 * time_between(began, ended));
}

sortid_status state_sync(const sortid_scheme *scheme, state_file *file, uint64_t unit,
                         uint64_t lead_time, sortid_error *why) {
    state_record *record = file->record;
    uint64_t lead = scheme_has_trait(scheme, SORTID_COUNTED)
                        ? scheme->info.step / ((1 << TICKET_BLOCK_BITS) / TICKETS_PER_SYNC)
                        : lead_time / (uint64_t)scheme->info.tick;
    if (record_limit(&record->ceiling) <= unit + lead / 2)
        record_raise_limit(record, &record->ceiling, unit + 1 + lead);
    uint64_t ceiling = record_limit(&record->ceiling);
    sortid_time began = clock_monotonic();
    TRY(state_flush(scheme, file, why));
    sortid_time ended = clock_monotonic();
    lock_take(&file->home->lock, fork_stamp_now());
    file->usable = greatest(file->usable, ceiling);
    file->lead = next_lead(scheme, file, began, ended);
    file->synced_at = ended;
    lock_release(&file->home->lock);
    return SORTID_OK;
}
