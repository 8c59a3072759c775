#define _GNU_SOURCE
#include "machine.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved. */

#define BILLION INT64_C(1000000000)

machine_settings machine;

static int fail_with(int error) {
    errno = error;
    return -1;
}

/* ---- Clock ---- */

int clock_gettime(clockid_t which, struct timespec *out) {
    static int (*real)(clockid_t, struct timespec *);
    if (!real)
        *(void **)&real = dlsym(RTLD_NEXT, "clock_gettime");
    bool is_wall = which == CLOCK_REALTIME || which == CLOCK_REALTIME_COARSE;
    int64_t now;
    if (machine.simulated_time) {
        machine.wall += machine.reading_cost;
        machine.monotonic += machine.reading_cost;
        now = is_wall ? machine.wall : machine.monotonic;
    } else {
        real(which, out);
        now = out->tv_sec * BILLION + out->tv_nsec;
        now += is_wall && machine.clock_shift ? *machine.clock_shift : 0;
    }
    *out = (struct timespec){now / BILLION, now % BILLION};
    return 0;
}

time_t time(time_t *out) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME_COARSE, &now);
    if (out)
        *out = now.tv_sec;
    return now.tv_sec;
}

int nanosleep(const struct timespec *span, struct timespec *rest) {
    if (!machine.simulated_time)
        return (int)syscall(SYS_nanosleep, span, rest);
    if (machine.clock_stands)
        return 0;
    machine.wall += span->tv_sec * BILLION + span->tv_nsec;
    machine.monotonic += span->tv_sec * BILLION + span->tv_nsec;
    return 0;
}

/* ---- Entropy and forks ---- */

ssize_t getrandom(void *out, size_t size, unsigned flags) {
    return machine.entropy_error ? fail_with(machine.entropy_error)
                                 : syscall(SYS_getrandom, out, size, flags);
}

int madvise(void *address, size_t size, int advice) {
    if (advice == MADV_WIPEONFORK && machine.advice_error)
        return fail_with(machine.advice_error);
    if (advice == MADV_WIPEONFORK && machine.ignores_advice)
        return 0;
    return (int)syscall(SYS_madvise, address, size, advice);
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                   void *argument) {
    int (*real)(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);
    if (machine.forbids_threads)
        abort();
    *(void **)&real = dlsym(RTLD_NEXT, "pthread_create");
    return real(thread, attributes, run, argument);
}

/* ---- Disk ---- */

static void count_operation(void) {
    if (machine.operations_left && --machine.operations_left == 0)
        raise(SIGKILL);
}

static int open_on_disk(const char *name, int flags) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", machine.disk, name);
    return (int)syscall(SYS_openat, AT_FDCWD, path, flags, 0666);
}

/* Records a file's bytes, or a folder's names, as safe from a power cut. Copies are
 * made in turn and appear whole, as the writes of one sector do. */
static void make_durable(int handle) {
    /* A process that has dropped its privileges cannot reach the test's folders. */
    int disk = machine.disk ? open_on_disk(".", O_RDONLY) : -1;
    if (disk < 0)
        return;
    syscall(SYS_flock, disk, LOCK_EX);
    FILE *copy = fdopen(open_on_disk("draft", O_WRONLY | O_CREAT | O_TRUNC), "w");
    char path[64], content[4096];
    snprintf(path, sizeof path, "/proc/self/fd/%d", handle);
    DIR *folder = opendir(path);
    if (folder) {
        for (struct dirent *entry; (entry = readdir(folder));)
            fprintf(copy, "%s\n", entry->d_name);
        closedir(folder);
    } else {
        FILE *file = fopen(path, "r");
        fwrite(content, 1, fread(content, 1, sizeof content, file), copy);
        fclose(file);
    }
    fclose(copy);
    struct stat status;
    fstat(handle, &status);
    snprintf(path, sizeof path, "%ju", (uintmax_t)status.st_ino);
    if (renameat(disk, "draft", disk, path) != 0)
        abort();
    close(disk);
}

int open64(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    int mode = flags & O_CREAT ? va_arg(rest, int) : 0;
    va_end(rest);
    count_operation();
    if (machine.disk && strcmp(path, "/proc/sys/kernel/random/boot_id") == 0)
        return machine.boot_id_error ? fail_with(machine.boot_id_error)
                                     : open_on_disk("boot_id", flags);
    return (int)syscall(SYS_openat, AT_FDCWD, path, flags, mode);
}

ssize_t write(int handle, const void *data, size_t size) {
    count_operation();
    return machine.write_error ? fail_with(machine.write_error)
                               : syscall(SYS_write, handle, data, size);
}

ssize_t pread64(int handle, void *out, size_t size, off64_t offset) {
    return machine.read_error ? fail_with(machine.read_error)
                              : syscall(SYS_pread64, handle, out, size, offset);
}

int flock(int handle, int operation) {
    int result = (int)syscall(SYS_flock, handle, operation);
    if (result == 0 && (operation & LOCK_EX) && machine.forks_in_lock) {
        machine.forks_in_lock = false;
        /* The child ends with the test, when its input is closed. */
        if (fork() == 0) {
            close(STDOUT_FILENO);
            _exit(poll(&(struct pollfd){.fd = STDIN_FILENO}, 1, -1));
        }
    }
    return result;
}

int link(const char *from, const char *to) {
    count_operation();
    int result = linkat(AT_FDCWD, from, AT_FDCWD, to, 0);
    count_operation();
    return result;
}

int fsync(int handle) {
    count_operation();
    if (machine.sync_error)
        return fail_with(machine.sync_error);
    while (machine.stall_file && access(machine.stall_file, F_OK) == 0)
        poll(NULL, 0, 5);
    make_durable(handle);
    count_operation();
    return machine.simulated_time ? 0 : (int)syscall(SYS_fsync, handle);
}

static struct mapping {
    void *address;
    int handle;
} mappings[256];
static size_t mapping_count;

void *mmap64(void *hint, size_t size, int protection, int flags, int handle, off64_t offset) {
    void *address = (void *)syscall(SYS_mmap, hint, size, protection, flags, handle, offset);
    if (handle >= 0 && mapping_count < sizeof mappings / sizeof *mappings)
        mappings[mapping_count++] = (struct mapping){address, handle};
    return address;
}

/* After a failed write Linux counts a page as clean, and the next sync writes it only if it has
 * been stored to since. Write protection shows whether it has. */
static void *volatile given_up_page;

static void notice_store(int number) {
    signal(number, SIG_DFL);
    /* NOLINTNEXTLINE(bugprone-signal-handler): a plain system call */
    mprotect(given_up_page, 1, PROT_READ | PROT_WRITE);
    given_up_page = NULL;
}

int msync(void *address, size_t size, int flags) {
    size_t newest = mapping_count;
    while (newest > 0 && mappings[newest - 1].address != address)
        newest--;
    if (newest == 0 || !(flags & MS_SYNC))
        abort();
    if (address == given_up_page && !machine.sync_error)
        return 0;
    if (machine.sync_error) {
        given_up_page = address;
        signal(SIGSEGV, notice_store);
        mprotect(address, size, PROT_READ);
    }
    return fsync(mappings[newest - 1].handle);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
