/* Prints ids under a worker leased from an SQLite file. Usage: lease FILE COUNT
 *
 *     cc lease.c $(pkg-config --cflags --libs sortid sqlite3) -pthread -o lease */
#include <poll.h>
#include <pthread.h>
#include <sortid.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char spec[] = "snowflake datacenter=lease worker=lease";
static const char *path;
static sortid_lease *lease;
static int bell[2]; /* a pipe that ends the keeper's rest */

static int add_line(void *answer, int columns, char **values, char **names) {
    (void)columns, (void)names;
    if (values[0])
        sqlite3_str_appendf(answer, "%s\n", values[0]);
    return sqlite3_str_errcode(answer);
}

static void run_sql(sqlite3 **store, const char *sql) {
    sqlite3_str *answer = sqlite3_str_new(NULL);
    if ((*store || sqlite3_open(path, store) == SQLITE_OK) &&
        sqlite3_exec(*store, sql, add_line, answer, NULL) == SQLITE_OK) {
        sortid_lease_answer(lease, sqlite3_str_value(answer), (size_t)sqlite3_str_length(answer),
                            sqlite3_changes(*store));
    } else {
        char cause[200];
        snprintf(cause, sizeof cause, "%s", sqlite3_errmsg(*store));
        sqlite3_close(*store);
        *store = NULL;
        sortid_lease_fail(lease, cause, strlen(cause));
    }
    sqlite3_free(sqlite3_str_finish(answer));
}

static void *keep_lease(void *unused) {
    for (sqlite3 *store = NULL;;) {
        const sortid_lease_task *task = sortid_lease_next(lease);
        if (task->step == SORTID_LEASE_READ || task->step == SORTID_LEASE_WRITE) {
            run_sql(&store, task->text);
        } else if (task->step == SORTID_LEASE_NOTE || task->step == SORTID_LEASE_WARN) {
            fprintf(stderr, "%s\n", task->text);
        } else {
            sqlite3_close(store);
            store = NULL;
            char rings[4096];
            int rest_ms = (int)(task->time / SORTID_MILLISECOND) + 1;
            if (task->step == SORTID_LEASE_END ||
                (poll(&(struct pollfd){bell[0], POLLIN, 0}, 1, rest_ms) > 0 &&
                 read(bell[0], rings, sizeof rings) < 0))
                return unused;
        }
    }
}

static int ring(void) {
    return write(bell[1], "", 1) == 1;
}

/* The library stops saying that the lease is due after 10 s at most. */
static sortid_status next_id(const sortid_scheme *scheme, char *text, sortid_error *why) {
    sortid_status status;
    while ((status = sortid_generate_text(scheme, SORTID_NOW, text, 1, why)) &&
           why->reason == SORTID_REASON_LEASE_DUE && ring())
        poll(NULL, 0, 5);
    return status;
}

int main(int argc, char **argv) {
    sortid_scheme *scheme;
    sortid_error why = {.message = "usage: lease FILE COUNT"};
    pthread_t keeper;
    if (argc != 3 || sortid_scheme_new(spec, strlen(spec), &scheme, &why) ||
        sortid_lease_new(scheme, SORTID_STORE_SQLITE, 0, "", 0, "", 0, 0, &lease, &why)) {
        fprintf(stderr, "%s\n", why.message);
        return 2;
    }
    path = argv[1];
    if (pipe(bell) || pthread_create(&keeper, NULL, keep_lease, NULL)) {
        fprintf(stderr, "cannot start a thread\n");
        return 1;
    }

    char text[SORTID_TEXT_SIZE];
    long left = strtol(argv[2], NULL, 10);
    for (; left > 0 && next_id(scheme, text, &why) == SORTID_OK; left--)
        puts(text);
    if (left > 0)
        fprintf(stderr, "%s\n", why.message);

    sortid_lease_close(lease);
    ring();
    pthread_join(keeper, NULL);
    sortid_lease_free(lease);
    sortid_scheme_free(scheme);
    return left > 0;
}
