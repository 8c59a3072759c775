/* Input: the content of a state file. The header's checksum is mended for a second try, so that
 * the fuzzer gets past it; that takes the core's internals. */
#include "../../csrc/sortid.c"

#include "fuzz.h"

static char folder[] = "/tmp/sortid-fuzz-XXXXXX";

static void remove_folder(void) {
    rmdir(folder);
}

static void mend(state_record *record) {
    record->checksum = header_checksum(record);
    record->ceiling = checked_limit(record, record_limit(&record->ceiling));
    record->floor = checked_limit(record, record_limit(&record->floor));
}

/* The schemes are those of the fixtures, which start the corpus. */
static void use_file(const char *spec, uint64_t worker, const void *content, size_t size) {
    char text[200];
    state_folder in;
    path_text path;
    sortid_scheme *scheme;
    snprintf(text, sizeof text, "%s state=%s", spec, folder);
    REQUIRE(!sortid_scheme_new(text, strlen(text), &scheme, NULL) && !folder_of(scheme, &in, NULL));
    folder_path_of(&in.path, scheme, worker, &path);
    FILE *file = fopen(path.text, "w");
    REQUIRE(file && fwrite(content, 1, size, file) == size && fclose(file) == 0);

    sortid_state state;
    size_t count;
    REQUIRE(!sortid_state_list(folder, &state, 1, &count, NULL) && count == 1);
    REQUIRE(strlen(state.spec) < sizeof state.spec);

    /* Forget the ids of earlier inputs. Three waits open and sync; more would only wait. */
    space *here = space_of(scheme);
    space *home = space_find(scheme->layout_key, worker, 0);
    here->next_live = here->fork_stamp = home->next_live = home->next_backfill = 0;
    sortid_time at = scheme->backfill ? clock_wall() : SORTID_NOW;
    sortid_status status = SORTID_BUSY;
    sortid_id id;
    for (int waits = 0; waits < 3 && status == SORTID_BUSY; waits++) {
        status = sortid_try_generate(scheme, at, SORTID_OUTPUT_IDS, &id, 1, &count, &why);
        if (status == SORTID_BUSY && !succeeded(sortid_wait(scheme, at, &why)))
            break;
    }
    if (status != SORTID_BUSY && succeeded(status)) {
        REQUIRE(state.kind == record_kind_for(scheme));
        exercise(scheme, &id);
        sortid_time time;
        state_record record; /* the listing takes its word for the epoch and the tick */
        memcpy(&record, content, sizeof record);
        if (sortid_time_of(scheme, &id, &time, NULL) != SORTID_OK)
            REQUIRE(sortid_word(scheme, &id) > state.last_ticket);
        else if (record.epoch == scheme->info.epoch && record.tick == scheme->info.tick)
            REQUIRE(time >= state.last_time && time >= state.floor);
    }
    sortid_scheme_free(scheme);
    REQUIRE(unlink(path.text) == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const struct {
        const char *spec;
        uint64_t worker;
    } users[] = {{"druuid", 0},
                 {"snowflake worker=1", 1 << 12},
                 {"snowflake worker=2 backfill=yes", 2 << 12},
                 {"snowflake worker=lease", 3 << 12},
                 {"ticket name=orders", 0}};
    static bool ready;
    if (!ready)
        REQUIRE((ready = mkdtemp(folder) && atexit(remove_folder) == 0));

    state_record record = {0};
    memcpy(&record, data, (size_t)least(size, sizeof record));
    size_t user = record.worker == 0 && record.kind == SORTID_STATE_LIVE ? 0 : record.kind % 5;
    use_file(users[user].spec, users[user].worker, data, size);
    mend(&record);
    use_file(users[user].spec, users[user].worker, &record, sizeof record);
    return 0;
}
