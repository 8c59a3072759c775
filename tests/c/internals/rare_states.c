/* Inputs and states that no public call can set up. Part of ../internals.c. */

START_TEST(cuid2_hashes_its_inputs_as_the_original_does) {
    int found = 0;
    for (int i = 0; i < vector_row_count; i++) {
        const cell *row = vector_rows[i];
        if (!text_of(row, "made_from.salt"))
            continue;
        char made[SORTID_TEXT_SIZE];
        cuid2_compose(
            *text_of(row, "made_from.letter"),
            strtoull(text_of(row, "made_from.unix_ms"), NULL, 10), text_of(row, "made_from.salt"),
            strtoull(text_of(row, "made_from.counter"), NULL, 10),
            text_of(row, "made_from.fingerprint"), (unsigned)cell_of(row, "text")->length, made);
        EXPECT(strcmp(made, text_of(row, "text")) == 0, "%s: made %s", text_of(row, "where"), made);
        found++;
    }
    EXPECT(found > 0, "no row has cuid2's inputs");
}
END_TEST

/* Makes it so that the last id lay `room` below the top of its tick, and gives that id. */
static sortid_id crowd_tick(const sortid_scheme *scheme, unsigned room) {
    sortid_id id = next_id(scheme);
    EXPECT(!sortid_bound(scheme, time_of_id(scheme, &id), 1, &id, NULL), "%s", spec_of(scheme));
    id.bytes[scheme->info.byte_size - 1] -= (uint8_t)room;
    space_of(scheme)->live.last_id = id_load(scheme, &id);
    return id;
}

static const char *const wide_specs[] = {"ulid", "uuid7", "typeid prefix=user", "ksuid", "pushid"};

START_TEST(an_overflow_carries_into_the_time) {
    for (unsigned room = 0; room < 2; room++) {
        sortid_scheme *scheme = testing_scheme(wide_specs[_i], SOME_TIME, 1);
        sortid_id last = crowd_tick(scheme, room);
        for (int i = 0; i < 100; i++) {
            /* Halfway, the clock reaches the tick that the ids have carried into. */
            set_clock(scheme, SOME_TIME + (i < 50 ? 0 : scheme->info.tick));
            sortid_id id = next_id(scheme);
            EXPECT(order_of(scheme, &last, &id) < 0 &&
                       time_of_id(scheme, &id) == SOME_TIME + scheme->info.tick,
                   "%s, id %d", spec_of(scheme), i);
            last = id;
        }
        sortid_scheme_free(scheme);
    }
}
END_TEST

START_TEST(an_overflow_in_the_last_tick_is_an_error) {
    sortid_scheme *scheme = testing_scheme(wide_specs[_i], SOME_TIME, 1);
    set_clock(scheme, scheme->info.last_time);
    sortid_id id = crowd_tick(scheme, 0);
    for (int i = 0; i < 3; i++)
        EXPECT(sortid_generate(scheme, SORTID_NOW, &id, 1, NULL) == SORTID_ERR_RANGE, "%s wrapped",
               spec_of(scheme));
    sortid_scheme_free(scheme);
}
END_TEST

START_TEST(plus1_fails_on_overflow_until_the_next_tick) {
    sortid_scheme *scheme = testing_scheme("ulid order=plus1", MS(1645557742000), 1);
    crowd_tick(scheme, 1);
    sortid_id id = next_id(scheme);
    spelling top = spell(scheme, &id);
    EXPECT(strcmp(top.text, "01FWHE4YDGZZZZZZZZZZZZZZZZ") == 0, "%s", top.text);
    for (int i = 0; i < 3; i++)
        EXPECT(sortid_generate(scheme, SORTID_NOW, &id, 1, NULL) == SORTID_ERR_RANGE, "no error");
    set_clock(scheme, MS(1645557742001));
    id = next_id(scheme);
    EXPECT(time_of_id(scheme, &id) == MS(1645557742001), "it did not recover");
    sortid_scheme_free(scheme);
}
END_TEST

/* The counter at 0xFFFFFF, first with room in the process's bits and then with none. */
START_TEST(a_full_counter_still_gives_a_greater_id) {
    sortid_scheme *scheme = testing_scheme(_i ? "xid" : "objectid", SOME_TIME, 1);
    static const uint64_t fillings[] = {0xffffff, UINT64_MAX};
    for (int full = 0; full < 2; full++) {
        next_id(scheme);
        progress *live = &space_of(scheme)->live;
        live->number |= fillings[full];
        sortid_id last;
        id_store(scheme, (u192){live->number, live->tick, 0}, &last);
        sortid_id id = next_id(scheme);
        EXPECT(order_of(scheme, &last, &id) < 0 &&
                   time_of_id(scheme, &id) == SOME_TIME + full * SORTID_SECOND,
               "%s", spec_of(scheme));
    }
    sortid_scheme_free(scheme);
}
END_TEST

static const char *const shortcut_specs[] = {"ulid",     "uuid7", "ksuid",  "pushid",
                                             "objectid", "xid",   "druuid", "tsid"};

/* Single live ids take a shortcut, which testing schemes never do. It must leave a carry to the
 * generator. The real clock may move on meanwhile, so this tries many times. */
START_TEST(single_live_ids_carry_in_order) {
    sortid_scheme *scheme = live_scheme(shortcut_specs[_i]);
    EXPECT(scheme->shortcut != SHORTCUT_NONE, "%s takes no shortcut", spec_of(scheme));
    for (int round = 0; round < 200; round++) {
        sortid_id id = next_id(scheme), top;
        progress *live = &space_of(scheme)->live;
        u192 bits = id_load(scheme, &id);
        uint64_t full = scheme->shortcut == SHORTCUT_COUNTER ? COUNTER_MASK : scheme->free_mask.low;
        bits.low |= full;
        live->last_id.low |= full;
        live->number |= scheme->shortcut == SHORTCUT_NARROW ? full >> 1 : full;
        id_store(scheme, bits, &top);
        id = next_id(scheme);
        spelling value = spell(scheme, &id);
        EXPECT(order_of(scheme, &top, &id) < 0, "%s fell to %s", spec_of(scheme), value.text);
        parsed(scheme, value.text);
        /* A counter that simply overflowed would have changed the bit that marks live ids. */
        EXPECT(scheme->shortcut != SHORTCUT_COUNTER || (top.bytes[8] & 1) == (id.bytes[8] & 1),
               "%s crossed into the ids for given times", spec_of(scheme));
    }
    sortid_scheme_free(scheme);
}
END_TEST

START_TEST(a_refill_overwrites_its_key) {
    random_stream stream = {0};
    uint8_t key[CHACHA_KEY_BYTES];
    EXPECT(!random_seed(&stream, 1, 0, NULL), "no entropy");
    memcpy(key, stream.buffer, sizeof key);
    uint64_t first = random_bits(&stream, 64);
    for (size_t at = 0; at + sizeof key <= sizeof stream.buffer; at++)
        EXPECT(memcmp(stream.buffer + at, key, sizeof key) != 0, "the old key is kept");
    EXPECT(first == load_le64(stream.buffer + sizeof key), "the next key was handed out");
}
END_TEST

static void add_rare_state_tests(Suite *suite) {
    TCase *tests = add_case(suite, "rare states");
    tcase_add_test(tests, cuid2_hashes_its_inputs_as_the_original_does);
    tcase_add_loop_test(tests, an_overflow_carries_into_the_time, 0, LENGTH(wide_specs));
    tcase_add_loop_test(tests, an_overflow_in_the_last_tick_is_an_error, 0, LENGTH(wide_specs));
    tcase_add_test(tests, plus1_fails_on_overflow_until_the_next_tick);
    tcase_add_loop_test(tests, a_full_counter_still_gives_a_greater_id, 0, 2);
    tcase_add_loop_test(tests, single_live_ids_carry_in_order, 0, LENGTH(shortcut_specs));
    tcase_add_test(tests, a_refill_overwrites_its_key);
}
