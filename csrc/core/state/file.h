/* Opening, sharing and syncing state files. None of this runs with a space locked, except the
 * few lines that take the lock themselves. */
#pragma once

#include "folder.h"
#include "record.h"
#include "space.h"

/* How far a new ceiling lies ahead: a sync a second, and as long a wait after a reboot. */
#define CEILING_LEAD SORTID_SECOND

typedef struct state_file {
    state_record *record;
    uint64_t usable; /* the highest ceiling that this process has seen reach the disk */
    uint64_t lead;   /* for the next ceiling */
    sortid_time synced_at;
    bool on_disk;
    bool is_leased; /* only a lease's holder raises its ceiling */
    space *home;    /* of its worker; its lock guards this struct */
    unsigned users;
    os_file os;
    struct state_file *next;
    char *path;
} state_file;

/* Who opens a file. A lease's holder may end the lease where it cannot vouch for the file. */
typedef enum state_role { STATE_USER, STATE_HOLDER } state_role;

INTERNAL_COLD sortid_status state_refuse_folder(const sortid_scheme *scheme, const char *action,
                                                const char *path, int error, sortid_error *why);
INTERNAL sortid_status state_check_use(const sortid_scheme *scheme, uint64_t kind,
                                       const char *where, sortid_error *why);
INTERNAL int state_read_record(const os_file *os, state_record *copy);
/* A file that is cut short cannot be read through a mapping, so its header is checked first. */
INTERNAL sortid_status state_map_checked(const sortid_scheme *scheme, uint64_t worker,
                                         const os_file *os, const char *path, state_record **out,
                                         sortid_error *why);
INTERNAL void state_release(state_file *file);
/* A worker's file, opened once however many schemes of this process use it. */
INTERNAL sortid_status state_acquire(const sortid_scheme *scheme, uint64_t worker,
                                     const state_folder *folder, state_role role, state_file **out,
                                     sortid_error *why);
/* Sleeps before another try at a locked file, or gives up. `*waited` starts at 0. */
INTERNAL sortid_status state_await_lock(const state_folder *folder, sortid_time *waited,
                                        sortid_error *why);
/* The worker's file in the scheme's folder, waiting while it is locked. */
INTERNAL sortid_status state_acquire_own(const sortid_scheme *scheme, uint64_t worker,
                                         state_role role, state_file **out, sortid_error *why);
/* Puts this file, or none, in one of the scheme's places for a file. */
INTERNAL void state_bind(const sortid_scheme *scheme, state_file **place, state_file *file);
INTERNAL sortid_status state_flush(const sortid_scheme *scheme, state_file *file,
                                   sortid_error *why);
/* Puts a ceiling above `unit` on the disk. The caller is one of the file's users. */
INTERNAL sortid_status state_sync(const sortid_scheme *scheme, state_file *file, uint64_t unit,
                                  uint64_t lead_time, sortid_error *why);
