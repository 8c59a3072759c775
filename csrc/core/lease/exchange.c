/* The tasks that a lease hands out, and the answers that it takes back. */
#include "lease.h"
#include "../base/error.h"
#include "../format/time.h"

static const char *exchange_schema_option(const sortid_lease *lease) {
    return lease->holding->is_for_folder ? "--lease-schema" : "option `schema`";
}

/* A forked child, or a process after a reseed, is a new holder. It leaks what the old round had
 * allocated, since another thread may have been changing that at the fork. */
static void exchange_refresh(sortid_lease *lease) {
    uint64_t stamp = fork_stamp_now();
    if (lease->life.fork_stamp == stamp)
        return;
    memset(&lease->life, 0, sizeof lease->life);
    lease->life.fork_stamp = stamp;
    lease->life.claimant = (claimant){.scheme = lease->scheme,
                                      .lease_ms = lease->lease_ms,
                                      .is_for_folder = lease->holding->is_for_folder};
}

/* ---- Tasks ---- */

static const char *exchange_statement(const sortid_lease *lease) {
    const lease_life *life = &lease->life;
    switch (life->stage) {
    case STAGE_PREPARING:
        return lease->sql->prepare[life->prepared];
    case STAGE_FINDING:
        return lease->sql->find;
    case STAGE_ASKING_SCHEMA:
        return lease->sql->default_schema;
    case STAGE_CREATING:
        return lease->sql->create;
    case STAGE_SWAPPING:
        return life->change.replaces ? lease->sql->update : lease->sql->insert;
    default:
        return lease->sql->read;
    }
}

static void exchange_ask(sortid_lease *lease) {
    lease_life *life = &lease->life;
    sortid_lease_task *task = &lease->task;
    if (life->stage == STAGE_PREPARING && !lease->sql->prepare[life->prepared])
        life->stage = STAGE_FINDING;
    bool swaps = life->stage == STAGE_SWAPPING, creates = life->stage == STAGE_CREATING;
    task->step = swaps || creates ? SORTID_LEASE_WRITE : SORTID_LEASE_READ;
    task->time = round_time_limit(lease);
    task->is_for_one_worker = swaps || (life->stage == STAGE_READING && life->goal != GOAL_CLAIM);
    task->worker = life->worker;
    task->expected = swaps && life->change.replaces ? life->expected : NULL;
    task->record = swaps ? life->record : NULL;
    if (lease->sql) {
        dialect_values values = {
            .timeout_ms = (int)(task->time / SORTID_MILLISECOND),
            .schema =
                creates || life->stage == STAGE_READING_OTHER ? life->candidate : life->schema,
            .space = lease->scheme->info.space,
            .is_for_one_worker = task->is_for_one_worker,
            .is_by_holder = swaps && life->change.is_by_holder,
            .worker = task->worker,
            .expected = life->expected,
            .record = life->record,
        };
        builder text = BUILDER(lease->text);
        dialect_write(lease->sql, lease->sql->preamble, &values, &text);
        dialect_write(lease->sql, exchange_statement(lease), &values, &text);
        task->text = lease->text;
    }
    sortid_time now = clock_wall();
    life->asked_at = floor_divide(now, SORTID_MILLISECOND);
    life->is_asked = true;
    /* While a failing store is tried again, calls go on failing at once. */
    holding_lock(lease->holding);
    if (time_between(now, lease->holding->failing_until) > 0)
        lease->holding->failing_until = now + HOLDING_PATIENCE;
    holding_unlock(lease->holding);
}

const sortid_lease_task *sortid_lease_next(sortid_lease *lease) {
    lease_life *life = &lease->life;
    sortid_lease_task *task = &lease->task;
    static const char unanswered[] = "its last task was left without an answer";
    sortid_lease_fail(lease, unanswered, sizeof unanswered - 1);
    *task = (sortid_lease_task){.step = SORTID_LEASE_REST, .text = ""};
    if (life->notes_told < life->note_count) {
        task->step = life->notes[life->notes_told].step;
        task->text = life->notes[life->notes_told++].words.message;
        return task;
    }
    life->note_count = life->notes_told = 0;
    if (life->stage == STAGE_RESTING)
        task->time = round_start_if_due(lease);
    if (life->stage == STAGE_ENDED)
        task->step = SORTID_LEASE_END;
    else if (life->stage != STAGE_RESTING)
        exchange_ask(lease);
    return task;
}

/* ---- Finding the table ---- */

/* Looks into the next other table, if one is left, and then goes on to the lease itself. */
static void exchange_visit_others(lease_life *life) {
    lease_table other;
    life->stage = STAGE_READING;
    while (life->stage == STAGE_READING && lease_table_take(&life->others_left, &other)) {
        if (same_text(other.schema, life->schema) || !lease_table_is_readable(&other))
            continue;
        memcpy(life->candidate, other.schema, sizeof other.schema);
        life->stage = STAGE_READING_OTHER;
    }
}

static sortid_status exchange_lack_table(sortid_lease *lease, sortid_error *why) {
    lease_life *life = &lease->life;
    if (life->goal == GOAL_RELEASE) {
        life->stage = STAGE_ENDED;
        return SORTID_OK;
    }
    if (life->has_created)
        return FAIL(why, STATE, "the lease store cannot be read: %s",
                    life->creation_failure.message);
    memcpy(life->candidate, *lease->named_schema ? lease->named_schema : life->schema,
           sizeof life->candidate);
    life->stage =
        lease->sql->default_schema && !*life->candidate ? STAGE_ASKING_SCHEMA : STAGE_CREATING;
    return SORTID_OK;
}

static sortid_status exchange_take_tables(sortid_lease *lease, scanner found, sortid_error *why) {
    lease_life *life = &lease->life;
    lease_table chosen;
    if (!lease_table_take(&(scanner){found.at, found.end}, &chosen))
        return exchange_lack_table(lease, why);
    TRY(lease_table_choose(found, lease->named_schema, exchange_schema_option(lease), &chosen,
                           why));
    if (!same_text(life->schema, chosen.schema))
        round_note(lease, SORTID_LEASE_NOTE, "the lease table is %s.sortid_leases", chosen.schema);
    memcpy(life->schema, chosen.schema, sizeof chosen.schema);
    size_t size = (size_t)(found.end - found.at);
    life->claimant.rival_count = 0;
    free(life->others);
    if (!(life->others = malloc(size + 1)))
        return OUT_OF_MEMORY(why);
    life->others_left = (scanner){memcpy(life->others, found.at, size), life->others + size};
    exchange_visit_others(life);
    return SORTID_OK;
}

/* A user who has named the schema has settled which table to use. Its holder still keeps clear of
 * the workers that run in another. */
static sortid_status exchange_take_rivals(sortid_lease *lease, const lease_rows *rows,
                                          sortid_error *why) {
    lease_life *life = &lease->life;
    claimant *self = &life->claimant;
    uint64_t *rivals =
        realloc(self->rivals, (self->rival_count + rows->count + 1) * sizeof *rivals);
    if (!rivals)
        return OUT_OF_MEMORY(why);
    self->rivals = rivals;
    size_t before = self->rival_count;
    for (size_t i = 0; i < rows->count; i++)
        if (lease_table_row_runs(rows, i, floor_divide(clock_wall(), SORTID_MILLISECOND)))
            rivals[self->rival_count++] = rows->rows[i].worker;
    if (self->rival_count == before)
        return SORTID_OK;
    if (!*lease->named_schema)
        return lease_table_refuse_rival(life->candidate, life->schema,
                                        exchange_schema_option(lease), why);
    if (!life->is_announced && !life->has_failed)
        round_note(
            lease, SORTID_LEASE_WARN,
            "%s.sortid_leases has a running lease of these ids too; two tables can give duplicates",
            life->candidate);
    return SORTID_OK;
}

/* Whether that worked or not, another holder may have been first. So look again. */
static void exchange_end_creation(lease_life *life, const char *outcome) {
    error_describe(&life->creation_failure, "%s%ssortid_leases cannot be created: %s",
                   life->candidate, *life->candidate ? "." : "", outcome);
    life->has_created = true;
    life->prepared = 0;
    life->stage = STAGE_PREPARING;
}

/* ---- Answers ---- */

static sortid_status exchange_take_rows(sortid_lease *lease, scanner answer, sortid_error *why) {
    lease_life *life = &lease->life;
    lease_rows rows;
    sortid_status status = lease_rows_read(answer, &rows, why);
    /* An adapter that lost the answer must not be taken to mean an empty table. */
    if (status == SORTID_OK && lease->sql && lease->sql != dialect_of(SORTID_STORE_SQLITE) &&
        !rows.tells_time)
        status = FAIL(why, STATE, "the lease store cannot be read: its answer lacks the time");
    if (status == SORTID_OK && life->stage == STAGE_READING) {
        status = round_take_rows(lease, &rows, why);
    } else if (status == SORTID_OK) {
        status = exchange_take_rivals(lease, &rows, why);
        exchange_visit_others(life);
    }
    free(rows.rows);
    return status;
}

static sortid_status exchange_take(sortid_lease *lease, scanner answer, int changed,
                                   sortid_error *why) {
    lease_life *life = &lease->life;
    switch (life->stage) {
    case STAGE_PREPARING:
        life->prepared++;
        return SORTID_OK;
    case STAGE_FINDING:
        return exchange_take_tables(lease, answer, why);
    case STAGE_ASKING_SCHEMA:
        text_deliver(answer.at, (size_t)(answer.end - answer.at), life->candidate,
                     sizeof life->candidate);
        life->stage = STAGE_CREATING;
        return *life->candidate
                   ? SORTID_OK
                   : FAIL(why, STATE,
                          "there is no lease table, and this role's search_path has no "
                          "schema to create it in; name one with %s",
                          exchange_schema_option(lease));
    case STAGE_CREATING:
        exchange_end_creation(life, "it was dropped at once");
        return SORTID_OK;
    case STAGE_SWAPPING:
        return round_take_swap(lease, changed == 1, why);
    default:
        return exchange_take_rows(lease, answer, why);
    }
}

/* False for an answer that nobody asked for, as after a fork or a reseed. */
static bool exchange_was_asked(sortid_lease *lease) {
    exchange_refresh(lease);
    bool was_asked = lease->life.is_asked;
    lease->life.is_asked = false;
    return was_asked;
}

void sortid_lease_answer(sortid_lease *lease, const char *text, size_t len, int changed) {
    sortid_error why;
    text = len ? text : "";
    if (exchange_was_asked(lease) &&
        exchange_take(lease, (scanner){text, text + len}, changed, &why) != SORTID_OK)
        round_fail(lease, &why, false);
}

/* Drivers give no common code for a store that is only busy. A wrong guess changes nothing but how
 * soon a first claim reports its failure. */
static bool exchange_sounds_busy(const char *cause) {
    static const char *const signs[] = {
        "oo many", "connection slots", "no more connections", "max_user", "imeout",     "timed out",
        "in time", "temporarily",      "is locked",           "eadlock",  "starting up"};
    for (size_t i = 0; i < LENGTH_OF(signs); i++)
        if (strstr(cause, signs[i]))
            return true;
    return false;
}

void sortid_lease_fail(sortid_lease *lease, const char *text, size_t len) {
    lease_life *life = &lease->life;
    if (!exchange_was_asked(lease))
        return;
    char cause[400];
    size_t size = 0;
    for (size_t i = 0; i < len && size < sizeof cause - 1; i++)
        if (!is_blank(text[i]) || (size > 0 && i + 1 < len && !is_blank(text[i + 1])))
            cause[size++] = (char)(is_blank(text[i]) ? ' ' : text[i]);
    cause[size] = '\0';
    if (life->stage == STAGE_CREATING) {
        exchange_end_creation(life, cause);
        return;
    }
    if (life->stage == STAGE_READING_OTHER && *lease->named_schema) {
        exchange_visit_others(life);
        return;
    }
    sortid_error why = {.status = SORTID_ERR_STATE};
    if (life->stage == STAGE_READING_OTHER)
        error_describe(&why, "a second lease table, in %s: %s", life->candidate, cause);
    else
        error_describe(&why, "the lease store cannot be %s: %s",
                       life->stage == STAGE_SWAPPING ? "written" : "read", cause);
    round_fail(lease, &why, exchange_sounds_busy(cause));
}

sortid_status sortid_lease_set_store(sortid_lease *lease, sortid_store store, sortid_error *why) {
    exchange_refresh(lease);
    if (!lease->sql || !dialect_of(store) || lease->life.claimant.highest_asked)
        return FAIL(why, SPEC, "the lease cannot change to that kind of store");
    if (*lease->named_schema && store != SORTID_STORE_POSTGRESQL)
        return FAIL(why, SPEC, "the option `schema` is for PostgreSQL only");
    lease->sql = dialect_of(store);
    lease->life.prepared = 0;
    if (exchange_was_asked(lease))
        lease->life.stage = STAGE_PREPARING;
    return SORTID_OK;
}
