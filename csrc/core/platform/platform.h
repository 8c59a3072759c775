/* All that the core asks of a system. Functions that return an int give 0 or an errno value. */
#pragma once

#include "../base/builder.h"

#include <errno.h>

/* ---- Clocks, in steps of 100 ns ---- */

INTERNAL_HOT sortid_time clock_wall(void);
/* The wall clock floored to the second, which can be read more cheaply. */
INTERNAL_HOT sortid_time clock_wall_second(void);
/* The same at the least cost; it may lag by some milliseconds. */
INTERNAL_HOT sortid_time clock_heartbeat(void);
INTERNAL sortid_time clock_monotonic(void);
/* May return early on a signal. */
INTERNAL void thread_sleep(sortid_time duration);
INTERNAL void thread_yield(void);

/* ---- Threads ---- */

/* Work that may block for ever, such as a call to a disk. */
typedef struct errand {
    void (*run)(struct errand *);
    /* Called in the errand's thread if it ends after the caller has given up. */
    void (*discard)(struct errand *);
    _Atomic bool one_has_left; /* the work has ended, or the caller has given up */
} errand;

/* Runs the errand in a thread of its own, or in this one if none can be started. False if it has
 * not ended within `patience`; the errand then belongs to its thread. */
INTERNAL bool errand_run(errand *work, sortid_time patience);

/* One pause in a wait for another thread or process that has lasted `waited`; gives its length.
 * Counting pauses needs no clock, so neither a step nor a stopped process ends such a wait. */
INTERNAL sortid_time thread_back_off(sortid_time waited);

/* Writes "HOST/PID" for an operator to read, or nothing. */
INTERNAL void process_describe(builder *out);

/* ---- Entropy and forks ---- */

INTERNAL int entropy_fill(uint8_t *out, size_t size);

/* The fork stamp tells whether random state may have been copied since it was drawn. Its high bits,
 * the fork number, change in a forked child, and its low bits on a reseed. It is never 0. */
#define RESEED_BITS 40
INTERNAL_HOT uint64_t fork_stamp_now(void);
INTERNAL void fork_stamp_renew(void);

/* Zeroed memory that children forked later share; never freed. NULL if there is none. */
INTERNAL void *map_shared(size_t size);

/* ---- Files ---- */

#ifdef __wasm__
#define HAS_FILES false
#else
#define HAS_FILES true
#endif

#define PATH_SIZE 4352

typedef struct path_text {
    char text[PATH_SIZE];
} path_text;

typedef struct file_identity {
    uint64_t device, number;
} file_identity;

typedef struct os_file {
    intptr_t handle;
    file_identity identity;
    uint64_t size;
} os_file;

typedef enum lock_kind { LOCK_SHARED, LOCK_SOLE } lock_kind;

typedef void (*name_visitor)(void *context, const char *name);

/* Writes $SORTID_STATE_DIR as it stands; false if it is unset or empty. */
INTERNAL bool folder_chosen(builder *out);
/* Writes the user's folder for state; false if there is none. */
INTERNAL bool folder_of_user(builder *out);
/* False if the path is relative and the working folder cannot be told. */
INTERNAL bool path_make_absolute(const char *path, builder *out);
/* Differs after every start of the system; 0 if that cannot be told. */
INTERNAL uint64_t boot_number(void);

/* Makes a folder and its parents, durably. */
INTERNAL int folder_make(const char *path);
INTERNAL int folder_sync(const char *path);
INTERNAL int folder_visit(const char *path, name_visitor visit, void *context);

/* Makes a file appear whole and synced, or not at all. EEXIST if the name is taken. */
INTERNAL int file_publish(const char *path, const void *content, size_t size);
INTERNAL int file_open(const char *path, bool writable, os_file *out);
INTERNAL void file_close(os_file *file);
INTERNAL int file_read(const os_file *file, void *out, size_t size);
INTERNAL int file_remove(const char *path);
/* Whether `path` is known not to name this file any more, or the file has changed its size. */
INTERNAL bool file_is_gone(const os_file *file, const char *path);
/* Never waits: EAGAIN if another holder stands in the way. Ends with the file's last close. */
INTERNAL int file_lock(const os_file *file, lock_kind kind);
/* Also for a child that was forked while the lock was held. */
INTERNAL void file_unlock(const os_file *file);
/* A mark that lasts until the file's last close, and that others can see without taking a lock. */
INTERNAL void file_mark(const os_file *file);
/* Whether another opener has set that mark; `guess` where the system has no such marks. */
INTERNAL bool file_is_marked(const os_file *file, bool guess);
INTERNAL int file_map(const os_file *file, size_t size, void **out);
INTERNAL void file_unmap(void *mapping, size_t size);
INTERNAL int file_sync(const os_file *file, void *mapping, size_t size);
