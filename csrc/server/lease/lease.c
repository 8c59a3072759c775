#include "lease/lease.h"

#include <ctype.h>
#include <event2/util.h>
#include <inttypes.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "clock.h"
#include "lease/claim.h"
#include "report.h"

enum { RENEWALS_PER_LEASE = 3, FEWEST_TICKS = 4, CONFLICTS_MAX = 8, WORKER_TEXT_SIZE = 400 };

struct lease {
    const char *name;
    const sortid_scheme *scheme;
    const sortid_info *info;
    int stop_pipe[2];
    bool started;

    /* Only the thread uses these. */
    store *store;
    claimant claimant;
    bool has_worker; /* the store's record of `worker` may be ours */
    bool is_announced;
    uint64_t worker;
    bool has_good_clock; /* it has agreed with the store's at least once */
    bool has_failed_grant;
    int64_t next_switch; /* the monotonic time from which an unusable worker may be left */
    size_t rows_seen;    /* in the last read of the whole space */
    int64_t lost_until;  /* by when the leases that the store has lost have all ended */

    /* Only the thread writes these, under the mutex, which is never held across a wait. */
    pthread_mutex_t mutex;
    lease_view view;
    sortid_error trouble; /* of the last attempt */
};

static int64_t clamp(int64_t value, int64_t least, int64_t most) {
    return value < least ? least : value > most ? most : value;
}

static uint32_t random_below(uint32_t limit) {
    uint32_t random;
    evutil_secure_rng_get_bytes(&random, sizeof random);
    return random % limit;
}

/* "datacenter=1 worker=7" */
static const char *spell_worker(const lease *self, char *out) {
    sortid_field fields[SORTID_FIELDS_MAX];
    size_t count = sortid_fields(self->scheme, NULL, fields), len = 0;
    for (size_t i = 0; i < count && len < WORKER_TEXT_SIZE; i++)
        if (fields[i].role == SORTID_ROLE_NODE)
            len +=
                (size_t)snprintf(out + len, WORKER_TEXT_SIZE - len, "%s%s=%" PRIu64, len ? " " : "",
                                 fields[i].name, worker_field(&fields[i], self->worker));
    return out;
}

/* A clock that has run ahead would push the ceiling out of every other server's reach. */
static bool check_clock(lease *self, const store_rows *rows, int64_t before, sortid_error *why) {
    int64_t ahead = before - rows->latest, behind = rows->earliest - clock_wall();
    int64_t limit = self->info->max_drift / SORTID_MILLISECOND;
    if (rows->tells_time && (ahead > limit || behind > limit))
        return fail(why, SORTID_ERR_CLOCK,
                    "this clock is more than max_drift (%" PRId64 " ms) %s the lease store's; "
                    "correct whichever is wrong",
                    limit, ahead > limit ? "ahead of" : "behind");
    self->has_good_clock = true;
    return true;
}

static bool read_store(lease *self, const uint64_t *worker, store_rows *rows, sortid_error *why) {
    store_rows_free(rows);
    if (self->store->read(self->store, self->info->space, worker, rows, why))
        return true;
    return fail(why, SORTID_ERR_STATE, "the lease store cannot be read: %s", why->message);
}

static store_result swap(lease *self, const claim *change, sortid_error *why) {
    char text[RECORD_SIZE];
    if (!record_format(&change->record, text)) {
        describe(why, SORTID_ERR_SYSTEM, "out of memory");
        return STORE_FAILED;
    }
    store_swap request = {self->info->space, change->worker, change->expected, text,
                          change->is_by_holder};
    store_result result = self->store->swap(self->store, &request, why);
    if (result == STORE_FAILED)
        describe(why, SORTID_ERR_STATE, "the lease store cannot be written: %s", why->message);
    return result;
}

static bool can_serve(const void *scheme, uint64_t worker, sortid_error *why) {
    return sortid_lease_check(scheme, worker, why) == SORTID_OK;
}

/* A store never deletes a record or lowers a ceiling. One that has done so may have forgotten other
 * leases too, so no worker that it shows as free can be trusted until those have ended. */
static void note_loss(lease *self, const store_rows *rows) {
    int64_t now = rows->tells_time ? rows->latest : clock_wall();
    self->lost_until = now + self->claimant.lease_ms + self->info->max_drift / SORTID_MILLISECOND;
    self->rows_seen = 0;
    log_warning("%s: the lease store has lost records; a server that started since then may "
                "repeat ids",
                self->name);
}

/* `rows` are those of the present worker. False if that is no longer ours. */
static bool plan_renewal(lease *self, const store_rows *rows, claim *out) {
    int64_t now = clock_wall();
    if (rows->count && claim_renewal(&self->claimant, rows->rows, now, out))
        return true;
    if (!self->is_announced ||
        (rows->count && !claim_is_overlapped(&self->claimant, rows->rows, self->view.ceiling)))
        return false;
    note_loss(self, rows);
    *out = claim_restoration(&self->claimant, self->worker, self->view.floor, now);
    return !rows->count && now < self->view.ceiling;
}

static bool plan_claim(lease *self, int conflicts, store_rows *rows, claim *out,
                       sortid_error *why) {
    int64_t before = clock_wall();
    if (!read_store(self, NULL, rows, why) || !check_clock(self, rows, before, why))
        return false;
    if (rows->count < self->rows_seen)
        note_loss(self, rows);
    self->rows_seen = rows->count;
    int64_t now = clock_wall();
    if (now < self->lost_until)
        return fail(why, SORTID_ERR_STATE,
                    "the lease store has lost records; waiting until their leases have ended");
    return claim_choose(&self->claimant, rows, now, random_below(1U << conflicts), out, why);
}

/* Plans a renewal if the worker is still ours and of use, or else a new claim. */
static bool plan(lease *self, int conflicts, store_rows *rows, claim *out, sortid_error *why) {
    /* Once in a lease time at most, or a fault of the whole folder would use up every worker. */
    if (self->has_failed_grant && clock_monotonic() >= self->next_switch &&
        !can_serve(self->scheme, self->worker, why) &&
        plan_claim(self, conflicts, rows, out, why)) {
        self->next_switch = clock_monotonic() + self->claimant.lease_ms;
        self->has_failed_grant = self->is_announced = false;
        return true;
    }
    if (self->has_worker) {
        int64_t before = clock_wall();
        if (!read_store(self, &self->worker, rows, why) || !check_clock(self, rows, before, why))
            return false;
        if (plan_renewal(self, rows, out))
            return true;
        char worker[WORKER_TEXT_SIZE];
        if (self->is_announced)
            log_warning("%s: lost %s", self->name, spell_worker(self, worker));
        self->has_worker = self->is_announced = false;
    }
    return plan_claim(self, conflicts, rows, out, why);
}

/* Called only for a record that this process has just swapped into the store. */
static bool grant(lease *self, const record *held, sortid_error *why) {
    if (sortid_lease_grant(self->scheme, self->worker, held->floor * SORTID_MILLISECOND,
                           held->ceiling * SORTID_MILLISECOND, why) != SORTID_OK)
        return false;
    pthread_mutex_lock(&self->mutex);
    self->view.worker = self->worker;
    self->view.floor = held->floor;
    self->view.ceiling = held->ceiling;
    self->view.grants++;
    pthread_mutex_unlock(&self->mutex);

    char worker[WORKER_TEXT_SIZE], floor[SORTID_TIME_SIZE];
    sortid_format_time(held->floor * SORTID_MILLISECOND, floor, sizeof floor);
    if (!self->is_announced)
        log_info("%s: leased %s from %s", self->name, spell_worker(self, worker), floor);
    else if (self->trouble.status != SORTID_OK)
        log_info("%s: renewed %s", self->name, spell_worker(self, worker));
    self->is_announced = true;
    return true;
}

static bool claim_or_renew(lease *self, sortid_error *why) {
    store_rows rows = {0};
    store_result result = STORE_CONFLICT;
    claim change;
    for (int conflicts = 0; result == STORE_CONFLICT; conflicts++) {
        if (conflicts > CONFLICTS_MAX) {
            describe(why, SORTID_ERR_STATE,
                     "other servers took each worker first, or the store hides their records");
            break;
        }
        if (!plan(self, conflicts, &rows, &change, why))
            break;
        /* Noted first, since a swap that seems to fail may have happened. */
        self->has_worker = true;
        self->worker = change.worker;
        if (change.record.ceiling > self->claimant.highest_asked)
            self->claimant.highest_asked = change.record.ceiling;
        result = swap(self, &change, why);
    }
    store_rows_free(&rows);
    if (result != STORE_SWAPPED)
        return false;
    self->has_failed_grant = !grant(self, &change.record, why);
    return !self->has_failed_grant;
}

/* Libraries on this host may issue ids up to the ceiling, so that stays as it is. */
static void give_back(lease *self) {
    char worker[WORKER_TEXT_SIZE];
    spell_worker(self, worker);
    store_rows rows = {0};
    sortid_error why;
    store_result result = STORE_CONFLICT;
    claim change;
    /* A second try, for a connection that had gone stale. */
    for (int tries = 0; tries < 2 && result != STORE_SWAPPED; tries++) {
        result = read_store(self, &self->worker, &rows, &why) ? STORE_CONFLICT : STORE_FAILED;
        if (result != STORE_FAILED && rows.count &&
            claim_release(&self->claimant, rows.rows, &change))
            result = swap(self, &change, &why);
    }
    store_rows_free(&rows);
    if (result == STORE_SWAPPED)
        log_info("%s: gave back %s", self->name, worker);
    else if (result == STORE_FAILED)
        log_warning("%s: %s is left to expire: %s", self->name, worker, why.message);
}

static void note_outcome(lease *self, const sortid_error *outcome) {
    if (outcome->status != SORTID_OK && strcmp(outcome->message, self->trouble.message) != 0)
        report(self->has_good_clock || outcome->status != SORTID_ERR_CLOCK ? "warning" : "error",
               "%s: %s", self->name, outcome->message);
    pthread_mutex_lock(&self->mutex);
    self->trouble = *outcome;
    self->view.failures += outcome->status != SORTID_OK;
    pthread_mutex_unlock(&self->mutex);
}

static bool is_stopped_within(const lease *self, int64_t pause_ms) {
    struct pollfd stop = {self->stop_pipe[0], POLLIN, 0};
    return poll(&stop, 1, (int)pause_ms) > 0;
}

static void *keep_lease(void *argument) {
    lease *self = argument;
    int64_t lease_ms = self->claimant.lease_ms, pause_ms = 0;
    while (!is_stopped_within(self, pause_ms)) {
        sortid_error outcome;
        if (claim_or_renew(self, &outcome)) {
            outcome = (sortid_error){.status = SORTID_OK};
            pause_ms = lease_ms / RENEWALS_PER_LEASE;
        } else {
            uint32_t retry_ms = (uint32_t)clamp(lease_ms / 10, 100, 1000);
            pause_ms = retry_ms / 2 + random_below(retry_ms);
        }
        note_outcome(self, &outcome);
        if (outcome.status == SORTID_ERR_CLOCK && !self->has_good_clock)
            break;
    }
    if (self->has_worker)
        give_back(self);
    self->store->close(self->store);
    pthread_mutex_lock(&self->mutex);
    self->view.ended = true;
    pthread_mutex_unlock(&self->mutex);
    return NULL;
}

static claimant claimant_of(const sortid_scheme *scheme) {
    claimant result = {.can_serve = can_serve, .host = scheme};
    sortid_field fields[SORTID_FIELDS_MAX];
    size_t count = sortid_fields(scheme, NULL, fields);
    for (const sortid_field *field = fields; field < fields + count; field++) {
        if (field->setting == SORTID_LEASED)
            result.leased_mask |= worker_field(field, UINT64_MAX) << field->shift;
        else if (field->role == SORTID_ROLE_NODE && field->shift < 64)
            result.fixed_bits |= field->low << field->shift;
    }
    return result;
}

bool lease_is_wanted(const sortid_scheme *scheme) {
    return claimant_of(scheme).leased_mask != 0;
}

/* The host and pid help an operator; the random part is what makes the name unique. */
static void name_holder(char *out) {
    char host[65] = "";
    gethostname(host, sizeof host - 1);
    for (char *letter = host; *letter; letter++)
        if (!isalnum((unsigned char)*letter) && *letter != '.')
            *letter = '-';
    uint64_t random[2];
    evutil_secure_rng_get_bytes(random, sizeof random);
    snprintf(out, HOLDER_SIZE, "%s/%d/%016" PRIx64 "%016" PRIx64, host, (int)getpid(), random[0],
             random[1]);
}

lease *lease_new(const char *name, const sortid_scheme *scheme, const options *settings,
                 sortid_error *why) {
    int64_t lease_ms = settings->lease_ms;
    const sortid_info *info = sortid_scheme_info(scheme);
    if (lease_ms / FEWEST_TICKS < info->tick / SORTID_MILLISECOND) {
        describe(why, SORTID_ERR_SPEC, "--lease-time must be at least %d ticks", FEWEST_TICKS);
        return NULL;
    }
    store_settings where = {settings->lease, settings->lease_schema,
                            (int)clamp(lease_ms / 10, 1000, 3000)};
    store *opened = store_open(&where, why);
    if (!opened)
        return NULL;
    lease *self = calloc(1, sizeof *self);
    if (!self || evutil_secure_rng_init() != 0 || pthread_mutex_init(&self->mutex, NULL) != 0 ||
        pipe(self->stop_pipe) != 0) {
        describe(why, SORTID_ERR_SYSTEM, "out of memory, files or entropy");
        opened->close(opened);
        free(self);
        return NULL;
    }
    self->name = name;
    self->scheme = scheme;
    self->info = info;
    self->store = opened;
    self->claimant = claimant_of(scheme);
    self->claimant.lease_ms = lease_ms;
    name_holder(self->claimant.holder);
    return self;
}

bool lease_start(lease *self, sortid_error *why) {
    if (self->started)
        return true;
    log_info("%s: looking for a worker in the space %s", self->name, self->info->space);
    pthread_t thread;
    if (pthread_create(&thread, NULL, keep_lease, self) != 0)
        return fail(why, SORTID_ERR_SYSTEM, "cannot start a thread");
    pthread_detach(thread);
    self->started = true;
    return true;
}

void lease_stop(lease *self) {
    if (self->stop_pipe[1] >= 0)
        close(self->stop_pipe[1]);
    self->stop_pipe[1] = -1;
}

lease_view lease_look(lease *self) {
    pthread_mutex_lock(&self->mutex);
    lease_view view = self->view;
    pthread_mutex_unlock(&self->mutex);
    return view;
}

bool lease_is_current(lease *self, sortid_error *why) {
    pthread_mutex_lock(&self->mutex);
    int64_t now = clock_wall();
    bool is_current = now >= self->view.floor && now < self->view.ceiling;
    if (now < self->view.floor)
        describe(why, SORTID_ERR_STATE,
                 "the lease begins in %" PRId64 " ms, where the worker's last one ends",
                 self->view.floor - now);
    else if (!is_current)
        describe(why, SORTID_ERR_STATE, "%s%s%s",
                 self->view.grants ? "the lease has run out" : "no worker is leased yet",
                 self->trouble.status != SORTID_OK ? ": " : "", self->trouble.message);
    pthread_mutex_unlock(&self->mutex);
    return is_current;
}
