/* A process for the fault tests. It reads a command a line and answers each with a line:
 * "ok" and any results, or "error", the code and the message. Times are Unix milliseconds. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "machine.h"
#include "sortid.h"

static sortid_scheme *scheme;
static sortid_error why;
static char *arguments;
static bool singly; /* `make` takes a call for each id, which is another path in the core */

static int64_t number(void) {
    return strtoll(arguments, &arguments, 10);
}

static char *rest(void) {
    return arguments + (*arguments == ' ');
}

static sortid_time time_or_now(void) {
    return *arguments ? number() * SORTID_MILLISECOND : SORTID_NOW;
}

static void *map_file(const char *path) {
    int handle = open(path, O_RDWR);
    size_t size = (size_t)lseek(handle, 0, SEEK_END);
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, handle, 0);
    if (memory == MAP_FAILED)
        abort();
    close(handle);
    return memory;
}

/* scheme SPEC */
static sortid_status use_scheme(void) {
    sortid_scheme_free(scheme);
    scheme = NULL;
    return sortid_scheme_new(rest(), strlen(rest()), &scheme, &why);
}

/* make COUNT [TIME] */
static sortid_status make(void) {
    size_t count = (size_t)number(), stride = sortid_scheme_info(scheme)->text_size;
    char *texts = calloc(count, stride);
    sortid_time at = time_or_now();
    sortid_status status = SORTID_OK;
    for (size_t done = 0, each = singly ? 1 : count; !status && done < count; done += each)
        status = sortid_generate_text(scheme, at, texts + done * stride, each, &why);
    if (!status)
        fputs("ok", stdout);
    for (size_t i = 0; !status && i < count; i++)
        printf(" %s", texts + i * stride);
    free(texts);
    return status;
}

/* flood COUNT FILE: adds ids to a file of words, the first of which counts the rest, until it
 * has COUNT. An id is there as soon as it is made, so a kill hides none. Rides out clock errors. */
static sortid_status flood(void) {
    uint64_t count = (uint64_t)number(), *words = map_file(rest());
    for (uint64_t round = 0; words[0] < count; round++) {
        size_t made = 0, wanted = round % 4 || count - words[0] < 100 ? 1 : 100;
        sortid_status status = sortid_try_generate(scheme, SORTID_NOW, SORTID_OUTPUT_WORDS,
                                                   words + 1 + words[0], wanted, &made, &why);
        atomic_signal_fence(memory_order_seq_cst);
        if (status == SORTID_OK || status == SORTID_BUSY)
            words[0] += made;
        if (status == SORTID_BUSY)
            status = sortid_wait(scheme, SORTID_NOW, &why);
        if (status == SORTID_ERR_CLOCK)
            usleep(1000);
        else if (status)
            return status;
    }
    return SORTID_OK;
}

/* clone HANDLERS RESEED PAUSE COUNT [TIME]: a child, made with or without fork handlers, lets
 * PAUSE pass, may reseed, and makes ids. The parent stays as it was. */
static sortid_status clone_and_make(void) {
    pid_t child = number() ? fork() : _Fork();
    if (child == 0) {
        if (number())
            sortid_reseed();
        int64_t pause = number() * 1000000;
        machine.wall += pause;
        machine.monotonic += pause > 0 ? pause : 0;
        _exit(make() || fflush(stdout));
    }
    int status;
    if (waitpid(child, &status, 0) != child || status != 0)
        abort();
    return SORTID_OK;
}

/* churn COUNT TIME SPEC: makes an id with each of COUNT schemes, and frees them. The spec's #
 * stands for 1, 2, 3, ...; a TIME of 0 asks for live ids. */
static sortid_status churn(void) {
    int64_t count = number(), at = number();
    const char *pattern = rest(), *mark = strchr(pattern, '#');
    sortid_status status = SORTID_OK;
    for (long i = 1; !status && i <= count; i++) {
        char spec[256];
        sortid_scheme *passing;
        sortid_id id;
        int len =
            snprintf(spec, sizeof spec, "%.*s%ld%s", (int)(mark - pattern), pattern, i, mark + 1);
        status = sortid_scheme_new(spec, (size_t)len, &passing, &why);
        if (!status)
            status =
                sortid_generate(passing, at ? at * SORTID_MILLISECOND : SORTID_NOW, &id, 1, &why);
        sortid_scheme_free(passing);
    }
    return status;
}

/* fork: a child takes the commands, until `exit` hands them back. */
static sortid_status fork_and_wait(void) {
    pid_t child = fork();
    if (child != 0 && waitpid(child, NULL, 0) != child)
        abort();
    return SORTID_OK;
}

/* swap: sets the scheme aside without freeing it, and takes up the one that was set aside. */
static sortid_status swap_scheme(void) {
    static sortid_scheme *aside;
    sortid_scheme *current = scheme;
    scheme = aside;
    aside = current;
    return SORTID_OK;
}

/* grant WORKER FLOOR CEILING */
static sortid_status grant(void) {
    uint64_t worker = (uint64_t)number();
    sortid_time floor = time_or_now();
    return sortid_lease_grant(scheme, worker, floor, time_or_now(), &why);
}

/* list FOLDER: the kind of each state file */
static sortid_status list(void) {
    static const char *const kinds[] = {"damaged", "live", "backfill", "lease", "ticket"};
    sortid_state states[16];
    size_t count;
    sortid_status status = sortid_state_list(rest(), states, 16, &count, &why);
    if (!status)
        fputs("ok", stdout);
    for (size_t i = 0; !status && i < count && i < 16; i++)
        printf(" %s", kinds[states[i].kind]);
    return status;
}

static sortid_status print_spec(void) {
    printf("ok %s", sortid_scheme_info(scheme)->spec);
    return SORTID_OK;
}

static sortid_status reset(void) {
    return sortid_state_reset(scheme, &why);
}

static void set(const char *name) {
    if (strcmp(name, "clock_file") == 0) {
        machine.clock_shift = map_file(rest());
    } else if (strcmp(name, "singly") == 0) {
        singly = number();
    } else if (strcmp(name, "reseed") == 0) {
        sortid_reseed();
    } else if (strcmp(name, "disk") == 0) {
        machine.disk = strdup(rest());
    } else if (strcmp(name, "wall") == 0) {
        machine.simulated_time = true;
        machine.wall = number() * 1000000;
    } else if (strcmp(name, "pass") == 0) {
        int64_t span = number() * 1000000;
        machine.wall += span;
        machine.monotonic += span;
    } else if (strcmp(name, "reading_cost_ns") == 0) {
        machine.reading_cost = number();
    } else if (strcmp(name, "entropy_error") == 0) {
        machine.entropy_error = (int)number();
    } else if (strcmp(name, "write_error") == 0) {
        machine.write_error = (int)number();
    } else if (strcmp(name, "sync_error") == 0) {
        machine.sync_error = (int)number();
    } else if (strcmp(name, "advice_error") == 0) {
        machine.advice_error = (int)number();
    } else if (strcmp(name, "ignore_advice") == 0) {
        machine.ignores_advice = true;
    } else if (strcmp(name, "die_after") == 0) {
        machine.operations_left = (int)number();
    } else if (strcmp(name, "boot_id_error") == 0) {
        machine.boot_id_error = (int)number();
    } else if (strcmp(name, "read_error") == 0) {
        machine.read_error = (int)number();
    } else if (strcmp(name, "clock_stands") == 0) {
        machine.clock_stands = number();
    } else if (strcmp(name, "stall_file") == 0) {
        machine.stall_file = strdup(rest());
    } else if (strcmp(name, "fork_in_lock") == 0) {
        machine.forks_in_lock = true;
    } else if (strcmp(name, "forbid_threads") == 0) {
        machine.forbids_threads = true;
    } else if (strcmp(name, "close_all") == 0) {
        closefrom(STDERR_FILENO + 1);
    } else if (strcmp(name, "env") == 0) {
        putenv(strdup(rest()));
    } else if (strcmp(name, "exit") == 0) {
        _exit(0);
    } else if (strcmp(name, "chdir") == 0) {
        if (chdir(rest()) != 0)
            abort();
    } else if (strcmp(name, "user") != 0 || setuid((uid_t)number()) != 0) {
        abort();
    }
}

static const struct {
    const char *name;
    sortid_status (*run)(void);
    bool prints_ok;
} commands[] = {
    {"scheme", use_scheme, false},   {"make", make, true},         {"flood", flood, false},
    {"clone", clone_and_make, true}, {"grant", grant, false},      {"list", list, true},
    {"reset", reset, false},         {"spec", print_spec, true},   {"churn", churn, false},
    {"fork", fork_and_wait, false},  {"swap", swap_scheme, false},
};

static void obey(const char *name) {
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        if (strcmp(name, commands[i].name) != 0)
            continue;
        if (commands[i].run())
            printf("error %s %s", sortid_status_name(why.status), why.message);
        else if (!commands[i].prints_ok)
            fputs("ok", stdout);
        return;
    }
    set(name);
    fputs("ok", stdout);
}

int main(void) {
    /* Simulated time starts well after the boot, as it does for a real process. */
    machine.monotonic = INT64_C(100000000000);
    static char line[8192];
    while (fgets(line, sizeof line, stdin)) {
        line[strcspn(line, "\n")] = '\0';
        arguments = line + strcspn(line, " ");
        if (*arguments)
            *arguments++ = '\0';
        obey(line);
        puts("");
        fflush(stdout);
    }
    return 0;
}
