/* A stand-in for the machine under one process: its clock, entropy and disk. machine.c defines
 * the libc functions that the core calls, so the core itself is the released build. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    /* Nanoseconds added to the wall clock; it may lie in a file that others change. */
    const volatile int64_t *clock_shift;
    /* If set, time passes only by sleeping, and by `reading_cost` at each reading. */
    bool simulated_time;
    int64_t wall, monotonic, reading_cost;
    /* If set too, not even sleeping passes time. */
    bool clock_stands;

    /* An errno value for each kind of call to fail with, or 0. */
    int entropy_error, write_error, sync_error, advice_error, boot_id_error, read_error;
    /* MADV_WIPEONFORK is accepted and dropped, so a child is an exact clone. */
    bool ignores_advice;

    /* A folder with the boot id, and with a copy of whatever has been synced, by inode. */
    const char *disk;
    /* If set, the process is killed at this many file operations from now. */
    int operations_left;
    /* No sync ends while this file exists. */
    const char *stall_file;
    /* If set, a child is forked while the next exclusive lock is held, and lives on. */
    bool forks_in_lock;
    /* If set, starting a thread ends the process. */
    bool forbids_threads;
} machine_settings;

extern machine_settings machine;
