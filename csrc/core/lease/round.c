/* When a lease claims, renews or gives back, and what it makes of the store's answers. */
#include "lease.h"
#include "../base/error.h"
#include "../codec/iso8601.h"
#include "../format/time.h"

#define RENEWALS_PER_LEASE 3
#define CONFLICTS_MAX 8
#define RELEASES_MAX 2 /* a second try, for a connection that had gone stale */
/* However many ids are waiting, the store gets this much rest between two rounds. */
#define SHORTEST_PAUSE (100 * SORTID_MILLISECOND)

static int64_t round_now_ms(void) {
    return floor_divide(clock_wall(), SORTID_MILLISECOND);
}

static int64_t clamp_between(int64_t value, int64_t lowest, int64_t highest) {
    return value < lowest ? lowest : value > highest ? highest : value;
}

sortid_time round_time_limit(const sortid_lease *lease) {
    return clamp_between(lease->lease_ms / 10, 1000, 3000) * SORTID_MILLISECOND;
}

void round_note(sortid_lease *lease, sortid_lease_step step, const char *text, ...) {
    lease_life *life = &lease->life;
    if (life->note_count == LEASE_NOTES_MAX)
        return;
    char words[sizeof life->notes->words.message];
    va_list arguments;
    va_start(arguments, text);
    (void)vsnprintf(words, sizeof words, text, arguments);
    va_end(arguments);
    life->notes[life->note_count].step = step;
    error_describe(&life->notes[life->note_count++].words, "%s", words);
}

typedef struct worker_text {
    char text[400];
} worker_text;

/* "datacenter=1 worker=7" */
static worker_text round_spell_worker(const sortid_lease *lease) {
    worker_text result;
    builder out = BUILDER(result.text);
    sortid_field fields[SORTID_FIELDS_MAX];
    for (size_t i = 0, count = lease_worker_fields(lease, lease->life.worker, fields); i < count;
         i++)
        builder_append(&out, "%s%s=%" PRIu64, i ? " " : "", fields[i].name, fields[i].low);
    return result;
}

static sortid_status round_random(random_stream **out, sortid_error *why) {
    *out = random_of_thread();
    return random_prepare(*out, fork_stamp_now(), why);
}

/* ---- Ending ---- */

static void round_rest(sortid_lease *lease, sortid_time pause, bool has_failed) {
    lease_life *life = &lease->life;
    life->stage = STAGE_RESTING;
    life->ended_wall = clock_wall();
    life->ended_monotonic = clock_monotonic();
    life->pause = pause;
    life->has_failed = has_failed;
}

void round_fail(sortid_lease *lease, const sortid_error *failure, bool is_passing) {
    lease_life *life = &lease->life;
    holding *held = lease->holding;
    if (life->goal == GOAL_RELEASE) {
        if (life->releases == RELEASES_MAX)
            round_note(lease, SORTID_LEASE_WARN, "%s is left to expire: %s",
                       round_spell_worker(lease).text, failure->message);
        round_rest(lease, 0, true);
        return;
    }
    /* Many processes that start together crowd the store, and each must get its turn. */
    bool is_patient = is_passing && !held->is_for_folder && !life->is_announced &&
                      clock_monotonic() - life->first_round < HOLDING_PATIENCE;
    int64_t retry_ms = is_patient ? 300 : clamp_between(lease->lease_ms / 10, 100, 1000);
    random_stream *random;
    if (round_random(&random, NULL) == SORTID_OK)
        retry_ms = retry_ms / 2 + (int64_t)random_below(random, (uint64_t)retry_ms);
    round_rest(lease, retry_ms * SORTID_MILLISECOND, true);

    holding_lock(held);
    bool is_news = !same_text(held->status.error.message, failure->message);
    held->status.error = *failure;
    held->status.failures++;
    held->failing_until = is_patient ? 0 : life->ended_wall + life->pause + SORTID_SECOND;
    holding_unlock(held);
    if (is_news)
        round_note(lease, SORTID_LEASE_WARN, "%s", failure->message);
}

/* ---- Starting ---- */

/* The label helps an operator; the random part is what makes the name unique. */
static sortid_status round_name_holder(sortid_lease *lease, sortid_error *why) {
    random_stream *random;
    TRY(round_random(&random, why));
    builder name = BUILDER(lease->life.claimant.holder);
    builder_append(&name, "%s", lease->label);
    if (name.len == 0)
        process_describe(&name);
    for (char *c = name.text; *c; c++)
        if (!is_lower(*c | 0x20) && !is_digit(*c) && *c != '.' && *c != '/')
            *c = '-';
    builder_append(&name, "/%016" PRIx64, random_bits(random, 64));
    builder_append(&name, "%016" PRIx64, random_bits(random, 64));
    return SORTID_OK;
}

static sortid_status round_start(sortid_lease *lease, bool is_open, sortid_error *why) {
    lease_life *life = &lease->life;
    /* Once in a lease time at most, or a fault of the whole folder would use up every worker. */
    life->is_switching = is_open && life->has_failed_grant &&
                         clock_monotonic() >= life->next_switch &&
                         sortid_lease_check(lease->scheme, life->worker, NULL) != SORTID_OK;
    life->goal = !is_open                                  ? GOAL_RELEASE
                 : life->has_worker && !life->is_switching ? GOAL_RENEW
                                                           : GOAL_CLAIM;
    life->releases += !is_open;
    life->stage = lease->sql ? STAGE_PREPARING : STAGE_READING;
    life->conflicts = 0;
    life->prepared = 0;
    life->has_created = false;
    if (*life->claimant.holder)
        return SORTID_OK;
    life->first_round = clock_monotonic();
    return round_name_holder(lease, why);
}

sortid_time round_start_if_due(sortid_lease *lease) {
    lease_life *life = &lease->life;
    holding *held = lease->holding;
    holding_lock(held);
    bool is_open = held->status.is_open, is_wanted = held->is_wanted;
    bool is_urgent = holding_keeps_ids_waiting(held) && !life->has_failed;
    holding_unlock(held);
    if (!is_open && (!life->has_worker || life->releases == RELEASES_MAX)) {
        life->stage = STAGE_ENDED;
        return 0;
    }
    if (is_open && !is_wanted)
        return lease->lease_ms * SORTID_MILLISECOND;
    /* The monotonic clock may have stood while the host slept, and the wall clock may have stepped.
     */
    sortid_time rested =
        (sortid_time)greatest(time_between(life->ended_wall, clock_wall()),
                              time_between(life->ended_monotonic, clock_monotonic()));
    sortid_time pause = is_urgent ? SHORTEST_PAUSE : life->pause;
    if (is_open && rested < pause)
        return pause - rested;
    sortid_error why;
    if (round_start(lease, is_open, &why) != SORTID_OK)
        round_fail(lease, &why, false);
    return 0;
}

/* ---- Reading ---- */

/* A clock that has run ahead would push the ceiling out of every other holder's reach. */
static sortid_status round_check_clock(const sortid_lease *lease, const lease_rows *rows,
                                       sortid_error *why) {
    int64_t ahead = lease->life.asked_at - rows->latest, behind = rows->earliest - round_now_ms();
    int64_t limit = lease->scheme->info.max_drift / SORTID_MILLISECOND;
    if (rows->tells_time && (ahead > limit || behind > limit))
        return FAIL(why, CLOCK,
                    "this clock is more than max_drift (%" PRId64 " ms) %s the lease store's; "
                    "correct whichever is wrong",
                    limit, ahead > limit ? "ahead of" : "behind");
    holding_lock(lease->holding);
    lease->holding->status.has_had_good_clock = true;
    holding_unlock(lease->holding);
    return SORTID_OK;
}

/* A store never deletes a record or lowers a running lease's ceiling. One that has done so may have
 * forgotten other leases too, so no free worker can be trusted until those have ended. */
static void round_note_loss(sortid_lease *lease, const lease_rows *rows) {
    lease->life.lost_until = (rows->tells_time ? rows->latest : round_now_ms()) + lease->lease_ms +
                             lease->scheme->info.max_drift / SORTID_MILLISECOND;
    lease->life.rows_seen = 0;
    round_note(lease, SORTID_LEASE_WARN,
               "the lease store has lost records; a holder that started since then may repeat ids");
}

/* False if the present worker is no longer ours. */
static bool round_plan_renewal(sortid_lease *lease, const lease_rows *rows, const lease_row *row,
                               claim *out) {
    lease_life *life = &lease->life;
    int64_t now = round_now_ms();
    if (row && claim_renewal(&life->claimant, row, now, out))
        return true;
    sortid_lease_status granted;
    sortid_lease_look(lease, &granted);
    int64_t ceiling = granted.ceiling / SORTID_MILLISECOND;
    if (!life->is_announced || (row && !claim_is_overlapped(&life->claimant, row, ceiling)))
        return false;
    round_note_loss(lease, rows);
    *out =
        claim_restoration(&life->claimant, life->worker, granted.floor / SORTID_MILLISECOND, now);
    return !row && now < ceiling;
}

static sortid_status round_plan_claim(sortid_lease *lease, const lease_rows *rows, claim *out,
                                      sortid_error *why) {
    lease_life *life = &lease->life;
    if (rows->count < life->rows_seen)
        round_note_loss(lease, rows);
    life->rows_seen = rows->count;
    int64_t now = round_now_ms();
    if (now < life->lost_until)
        return FAIL(why, STATE,
                    "the lease store has lost records; waiting until their leases have ended");
    random_stream *random;
    TRY(round_random(&random, why));
    size_t choices = life->conflicts ? (size_t)32 << life->conflicts : life->has_failed ? 64 : 1;
    /* A server keeps to the lowest worker, which operators know it by, unless others race it. */
    if (life->claimant.is_for_folder)
        choices = (size_t)1 << life->conflicts;
    return claim_choose(&life->claimant, rows, now, choices, random, out, why);
}

static void round_swap(sortid_lease *lease, const claim *change) {
    lease_life *life = &lease->life;
    life->change = *change;
    if (change->replaces)
        text_deliver(change->replaces->text.at,
                     (size_t)(change->replaces->text.end - change->replaces->text.at),
                     life->expected, sizeof life->expected);
    lease_record_write(&change->record, life->record);
    /* Noted first, since a swap that seems to fail may have happened. */
    life->has_worker = true;
    life->worker = change->worker;
    if (change->record.ceiling > life->claimant.highest_asked)
        life->claimant.highest_asked = change->record.ceiling;
    life->stage = STAGE_SWAPPING;
}

static void round_plan_release(sortid_lease *lease, const lease_row *row) {
    holding_lock(lease->holding);
    /* Other processes on a state folder may go on to the ceiling. */
    int64_t used_until =
        lease->holding->is_for_folder ? INT64_MAX : holding_used_until(lease->holding);
    holding_unlock(lease->holding);
    claim change;
    if (row && claim_release(&lease->life.claimant, row, used_until, &change))
        round_swap(lease, &change);
    else
        lease->life.stage = STAGE_ENDED;
}

sortid_status round_take_rows(sortid_lease *lease, const lease_rows *rows, sortid_error *why) {
    lease_life *life = &lease->life;
    const lease_row *own =
        rows->count == 1 && rows->rows->worker == life->worker ? rows->rows : NULL;
    claim change = {0};
    if (life->goal == GOAL_RELEASE) {
        round_plan_release(lease, own);
        return SORTID_OK;
    }
    TRY(round_check_clock(lease, rows, why));
    if (life->goal == GOAL_RENEW && !round_plan_renewal(lease, rows, own, &change)) {
        if (life->is_announced)
            round_note(lease, SORTID_LEASE_WARN, "lost %s", round_spell_worker(lease).text);
        life->has_worker = life->is_announced = false;
        life->goal = GOAL_CLAIM;
        return SORTID_OK;
    }
    if (life->goal == GOAL_CLAIM) {
        sortid_status status = round_plan_claim(lease, rows, &change, why);
        bool was_switching = life->is_switching;
        life->is_switching = false;
        if (status != SORTID_OK && was_switching) {
            life->goal = GOAL_RENEW;
            return SORTID_OK;
        }
        TRY(status);
        if (was_switching) {
            life->next_switch = clock_monotonic() + lease->lease_ms * SORTID_MILLISECOND;
            life->has_failed_grant = life->is_announced = false;
        }
    }
    round_swap(lease, &change);
    return SORTID_OK;
}

/* ---- Swapping ---- */

/* Called only for a record that this process has just swapped into the store. */
static sortid_status round_grant(sortid_lease *lease, sortid_error *why) {
    lease_life *life = &lease->life;
    holding *held = lease->holding;
    sortid_time floor = life->change.record.floor * SORTID_MILLISECOND;
    sortid_time ceiling = life->change.record.ceiling * SORTID_MILLISECOND;
    space *home = space_find(lease->scheme->layout_key, life->worker, 0);
    if (!home)
        return space_refuse(why);
    if (held->is_for_folder) {
        life->has_failed_grant = true;
        TRY(sortid_lease_grant(lease->scheme, life->worker, floor, ceiling, why));
        life->has_failed_grant = false;
    }
    holding_lock(held);
    bool had_trouble = held->status.error.status != SORTID_OK;
    if (held->fork_stamp == life->fork_stamp)
        holding_grant(held, home, floor, ceiling);
    held->status.error = (sortid_error){0};
    held->failing_until = 0;
    holding_unlock(held);
    if (!life->is_announced)
        round_note(lease, SORTID_LEASE_NOTE, "leased %s from %s", round_spell_worker(lease).text,
                   iso8601_show(floor).text);
    else if (had_trouble)
        round_note(lease, SORTID_LEASE_NOTE, "renewed %s", round_spell_worker(lease).text);
    life->is_announced = true;
    round_rest(lease, lease->lease_ms * SORTID_MILLISECOND / RENEWALS_PER_LEASE, false);
    return SORTID_OK;
}

sortid_status round_take_swap(sortid_lease *lease, bool is_swapped, sortid_error *why) {
    lease_life *life = &lease->life;
    if (is_swapped && life->goal != GOAL_RELEASE)
        return round_grant(lease, why);
    if (is_swapped) {
        round_note(lease, SORTID_LEASE_NOTE, "gave back %s", round_spell_worker(lease).text);
        life->stage = STAGE_ENDED;
        return SORTID_OK;
    }
    life->has_worker = life->goal != GOAL_CLAIM;
    life->stage = STAGE_READING;
    if (++life->conflicts > CONFLICTS_MAX) {
        (void)FAIL(why, STATE, "others took each worker first, or the store hides their records");
        round_fail(lease, why, true);
    }
    return SORTID_OK;
}
