/* What must hold for any id of any scheme, on seeded random ids. */
#include <ctype.h>
#include <errno.h>

#include "support.h"

enum { ROUNDS = 300 };

static const char *const form_names[] = {
    "int",    "uuid",         "text",   "bytes",     "base36", "signed",   "shifted",
    "base57", "base58flickr", "base62", "base64url", "guid",   "shortcode"};

static const char *const sorted_specs[] = {
    "druuid",
    "druuid epoch=2020-01-01",
    "snowflake",
    "instagram",
    "discord",
    "sonyflake",
    "tsid",
    "ulid",
    "ksuid",
    "objectid",
    "xid",
    "pushid",
    "uuid6",
    "uuid7",
    "uuid7 form=base57",
    "ulid form=base62 prefix=order",
    "tid",
    "xray",
    "typeid prefix=user",
    "snowflake epoch=2021-03-04T05:06:07.008Z tick=7ms layout=timestamp:37,a:3,sequence:9,b:2",
};

static const char *const making_specs[] = {
    "druuid",
    "druuid form=base36",
    "druuid form=shifted",
    "druuid order=none",
    "snowflake worker=1",
    "instagram shard=5 form=signed",
    "discord worker=1 process=2",
    "sonyflake machine=3",
    "tsid",
    "tsid node=4",
    "ticket",
    "ulid",
    "ulid order=plus1",
    "ulid form=int",
    "ulid form=uuid",
    "ksuid",
    "ksuid form=bytes",
    "objectid",
    "xid",
    "pushid",
    "cuid",
    "cuid2",
    "nanoid",
    "nanoid alphabet=abc length=255",
    "typeid",
    "typeid prefix=user",
    "uuid7 prefix=order",
    "uuid4 form=base64url prefix=key",
    "ulid form=guid",
    "nanoid prefix=key length=251",
    "cuid2 prefix=key",
    "tid",
    "xray",
    "uuid1",
    "uuid2 domain=0 local_id=7",
    "uuid4",
    "uuid6",
    "uuid7",
};

static int scheme_count(void) {
    int count = 0;
    while (sortid_scheme_name((size_t)count))
        count++;
    return count;
}

/* Often all zeros, all ones or short, where codecs tend to break. */
static void draw_field(uint64_t *seed, sortid_field *field) {
    uint64_t kind = draw(seed) % 8;
    uint32_t bits = kind == 0 ? (uint32_t)(draw(seed) % (field->bits + 1)) : field->bits;
    field->low = kind == 1 ? UINT64_MAX : kind == 2 ? 0 : draw(seed);
    field->high = kind == 1 ? UINT64_MAX : kind == 2 ? 0 : draw(seed);
    if (bits < 128)
        field->high &= bits > 64 ? (UINT64_C(1) << (bits - 64)) - 1 : 0;
    if (bits < 64)
        field->low &= (UINT64_C(1) << bits) - 1;
}

/* Any id of a scheme with a binary form: random bits in every field but the version. */
static sortid_id draw_id(uint64_t *seed, const sortid_scheme *scheme) {
    sortid_field fields[SORTID_FIELDS_MAX];
    size_t count = sortid_fields(scheme, NULL, fields);
    bool is_uuid2 = strcmp(sortid_scheme_info(scheme)->name, "uuid2") == 0;
    char text[1024] = "";
    for (size_t i = 0; i < count; i++) {
        if (fields[i].role == SORTID_ROLE_CONSTANT)
            continue;
        draw_field(seed, &fields[i]);
        if (is_uuid2 && fields[i].role == SORTID_ROLE_TIME)
            fields[i].low &= ~(uint64_t)UINT32_MAX;
        spelling value = field_as_decimal(&fields[i]);
        size_t used = strlen(text);
        snprintf(text + used, sizeof text - used, "%s=%.40s ", fields[i].name, value.text);
    }
    sortid_id id;
    sortid_error why;
    EXPECT(!sortid_build(scheme, text, strlen(text), &id, &why), "%s: %s: %s", spec_of(scheme),
           text, why.message);
    for (size_t i = 0; i < count; i++) {
        sortid_field read = field_of(scheme, &id, fields[i].name);
        EXPECT(fields[i].role == SORTID_ROLE_CONSTANT ||
                   (read.high == fields[i].high && read.low == fields[i].low),
               "%s: %s reads back wrong from %s", spec_of(scheme), read.name, text);
    }
    return id;
}

/* NULL where the format lacks the form. */
static sortid_scheme *in_form(const char *spec, int form) {
    char text[200];
    snprintf(text, sizeof text, "%s form=%s", spec, form_names[form]);
    sortid_scheme *scheme = NULL;
    sortid_scheme_new(text, strlen(text), &scheme, NULL);
    return scheme;
}

/* Any id of the scheme; those without a binary form come from its generator. */
static sortid_id any_id(uint64_t *seed, const sortid_scheme *scheme) {
    const sortid_info *info = sortid_scheme_info(scheme);
    if (!info->byte_size) {
        sortid_scheme *maker = testing_scheme(info->name, SOME_TIME, draw(seed));
        sortid_id id = next_id(maker);
        sortid_scheme_free(maker);
        return id;
    }
    if (strcmp(info->name, "uuid") != 0 && strcmp(info->name, "typeid") != 0)
        return draw_id(seed, scheme);
    uint8_t bytes[16];
    sortid_id id;
    draw_bytes(seed, bytes, sizeof bytes);
    EXPECT(!sortid_from_bytes(scheme, bytes, sizeof bytes, &id, NULL), "%s", info->spec);
    return id;
}

static void expect_word_round_trip(const sortid_scheme *scheme, const sortid_id *id) {
    sortid_form form = sortid_scheme_info(scheme)->form;
    bool is_signed = form == SORTID_FORM_SIGNED || form == SORTID_FORM_SHIFTED;
    if (!is_signed && form != SORTID_FORM_INT)
        return;
    uint64_t word = 0;
    for (int i = 0; i < 8; i++)
        word = word << 8 | id->bytes[i];
    word ^= (uint64_t)(form == SORTID_FORM_SHIFTED) << 63;
    char decimal[24];
    if (is_signed)
        snprintf(decimal, sizeof decimal, "%" PRId64, (int64_t)word);
    else
        snprintf(decimal, sizeof decimal, "%" PRIu64, word);
    spelling value = spell(scheme, id);
    sortid_id back;
    EXPECT(strcmp(value.text, decimal) == 0 && sortid_word(scheme, id) == word &&
               !sortid_from_word(scheme, word, is_signed, &back, NULL) &&
               order_of(scheme, id, &back) == 0,
           "%s: %s as a word", spec_of(scheme), decimal);

    sortid_time time;
    int64_t unix_ms;
    if (!sortid_time_of(scheme, id, &time, NULL))
        EXPECT(!sortid_unix_ms_many(scheme, &word, is_signed, &unix_ms, 1, NULL) &&
                   time - MS(unix_ms) >= 0 && time - MS(unix_ms) < MS(1),
               "%s: the time of %s in a column", spec_of(scheme), decimal);
}

START_TEST(ids_round_trip_in_each_form) {
    const char *name = sortid_scheme_name((size_t)_i);
    uint64_t seed = (uint64_t)_i;
    sortid_scheme *plain = live_scheme(name);
    size_t size = sortid_scheme_info(plain)->byte_size;
    int forms = 0;
    for (int form = 0; form < LENGTH(form_names); form++) {
        sortid_scheme *scheme = in_form(name, form);
        forms += scheme != NULL;
        for (int round = 0; scheme && round < ROUNDS; round++) {
            sortid_id id = any_id(&seed, plain);
            spelling value = spell(scheme, &id);
            sortid_id back = parsed(scheme, value.text);
            EXPECT(order_of(scheme, &id, &back) == 0, "%s: %s", spec_of(scheme), value.text);
            if (form == SORTID_FORM_INT || form == SORTID_FORM_BYTES) {
                spelling own = (form ? as_hex : as_decimal)(id.bytes, size);
                EXPECT(strcmp(own.text, value.text) == 0, "%s is not %s", value.text, own.text);
            }
            if (size == 8)
                expect_word_round_trip(scheme, &id);
        }
        sortid_scheme_free(scheme);
    }
    int expected = size == 0 ? 1 : size == 8 ? 7 : size == 16 ? 9 : 3;
    EXPECT(forms == expected, "%s has %d forms, not %d", name, forms, expected);
    sortid_scheme_free(plain);
}
END_TEST

/* Heap blocks of the exact size let AddressSanitizer see a byte too many. */
START_TEST(text_keeps_within_its_buffer) {
    uint64_t seed = (uint64_t)_i;
    for (int form = 0; form < LENGTH(form_names); form++) {
        sortid_scheme *scheme = in_form(sortid_scheme_name((size_t)_i), form);
        if (!scheme)
            continue;
        sortid_id id = any_id(&seed, scheme), back;
        spelling value = spell(scheme, &id);
        size_t length = strlen(value.text);
        char *room = malloc(length + 1);
        memset(room, '#', length + 1);
        EXPECT(sortid_format(scheme, &id, NULL, 0) == length, "%s", spec_of(scheme));
        EXPECT(sortid_format(scheme, &id, room, length) == length && room[0] != value.text[0] &&
                   room[length] == '#',
               "%s wrote without room for the NUL", spec_of(scheme));
        sortid_format(scheme, &id, room, length + 1);
        EXPECT(strcmp(room, value.text) == 0, "%s", spec_of(scheme));
        memcpy(room + 1, value.text, length);
        EXPECT(!sortid_parse(scheme, room + 1, length, &back, NULL), "%s", spec_of(scheme));
        free(room);
        sortid_scheme_free(scheme);
    }
}
END_TEST

static int folded(const char *name, char character) {
    int c = toupper((unsigned char)character);
    if (strcmp(name, "tsid") == 0)
        return c == 'I' || c == 'L' ? '1' : c == 'O' ? '0' : c;
    return c;
}

/* Every byte value in every place: what is accepted must be written back the same. */
START_TEST(nothing_is_misread) {
    const char *name = sortid_scheme_name((size_t)_i);
    uint64_t seed = (uint64_t)_i;
    for (int form = 0; form < LENGTH(form_names); form++) {
        sortid_scheme *scheme = in_form(name, form);
        if (!scheme)
            continue;
        sortid_id id = any_id(&seed, scheme);
        spelling value = spell(scheme, &id);
        size_t length = strlen(value.text);
        for (size_t change = 0; change < length * 256; change++) {
            spelling text = value;
            text.text[change / 256] = (char)(change % 256);
            if (sortid_parse(scheme, text.text, length, &id, NULL))
                continue;
            spelling back = spell(scheme, &id);
            for (size_t i = 0; i <= length; i++)
                EXPECT(folded(name, back.text[i]) == folded(name, text.text[i]), "%s read %s as %s",
                       spec_of(scheme), text.text, back.text);
        }
        sortid_scheme_free(scheme);
    }
}
END_TEST

static sortid_id draw_sorted_id(uint64_t *seed, const sortid_scheme *scheme) {
    if (strcmp(sortid_scheme_info(scheme)->name, "typeid") != 0)
        return draw_id(seed, scheme);
    sortid_scheme *uuid7 = live_scheme("uuid7");
    sortid_id id = draw_id(seed, uuid7), typed;
    EXPECT(!sortid_convert(uuid7, &id, scheme, &typed, NULL), "a UUID is no TypeID");
    sortid_scheme_free(uuid7);
    return typed;
}

START_TEST(byte_order_and_text_order_are_time_order) {
    sortid_scheme *scheme = live_scheme(sorted_specs[_i]);
    const sortid_info *info = sortid_scheme_info(scheme);
    EXPECT(info->traits & SORTID_SORTED, "%s is not marked as sorted", info->spec);
    uint64_t seed = (uint64_t)_i;
    for (int round = 0; round < ROUNDS; round++) {
        sortid_id a = draw_sorted_id(&seed, scheme), b = draw_sorted_id(&seed, scheme);
        sortid_time a_time = time_of_id(scheme, &a), b_time = time_of_id(scheme, &b);
        spelling a_text = spell(scheme, &a), b_text = spell(scheme, &b);
        int order = order_of(scheme, &a, &b), compared, by_text = strcmp(a_text.text, b_text.text);
        EXPECT(a_time == b_time || order == (a_time < b_time ? -1 : 1), "%s: bytes of %s and %s",
               info->spec, a_text.text, b_text.text);
        EXPECT(!sortid_compare(scheme, &a, scheme, &b, &compared, NULL) && compared == order,
               "%s: comparing %s and %s", info->spec, a_text.text, b_text.text);
        EXPECT(info->form == SORTID_FORM_INT || (strlen(a_text.text) == info->text_width &&
                                                 (by_text > 0) - (by_text < 0) == order),
               "%s: text of %s and %s", info->spec, a_text.text, b_text.text);
    }
    sortid_scheme_free(scheme);
}
END_TEST

START_TEST(an_id_lies_within_the_bounds_of_its_time) {
    sortid_scheme *scheme = live_scheme(sorted_specs[_i]);
    const sortid_info *info = sortid_scheme_info(scheme);
    uint64_t seed = (uint64_t)_i;
    for (int round = 0; round < ROUNDS; round++) {
        sortid_id id = draw_sorted_id(&seed, scheme), lowest, highest, after;
        spelling value = spell(scheme, &id);
        sortid_time time = time_of_id(scheme, &id);
        sortid_time within = time + (sortid_time)(draw(&seed) % (uint64_t)info->tick) -
                             (info->traits & SORTID_ROUNDS ? info->tick / 2 : 0);
        EXPECT(!sortid_bound(scheme, within, 0, &lowest, NULL) &&
                   !sortid_bound(scheme, within, 1, &highest, NULL) &&
                   order_of(scheme, &lowest, &id) <= 0 && order_of(scheme, &id, &highest) <= 0 &&
                   time_of_id(scheme, &lowest) == time && time_of_id(scheme, &highest) == time,
               "%s: %s", info->spec, value.text);
        /* Any 128 bits are a TypeID, so ids without a time lie between its ticks. */
        if (time == info->last_time || strcmp(info->name, "typeid") == 0)
            continue;
        EXPECT(!sortid_step(scheme, &highest, 1, &after, NULL) &&
                   !sortid_bound(scheme, time + info->tick, 0, &lowest, NULL) &&
                   order_of(scheme, &after, &lowest) == 0,
               "%s: a gap after the tick of %s", info->spec, value.text);
        EXPECT(!sortid_step(scheme, &lowest, -1, &after, NULL) &&
                   order_of(scheme, &after, &highest) == 0,
               "%s: prev does not undo next near %s", info->spec, value.text);
    }
    sortid_scheme_free(scheme);
}
END_TEST

START_TEST(a_given_time_is_kept_to_the_tick) {
    sortid_scheme *scheme = testing_scheme(sorted_specs[_i], SOME_TIME, 1);
    const sortid_info *info = sortid_scheme_info(scheme);
    uint64_t seed = (uint64_t)_i;
    for (int round = 0; round < ROUNDS; round++) {
        uint64_t offset = draw(&seed) % (uint64_t)(info->last_time - info->epoch);
        sortid_time at = info->epoch + (sortid_time)offset;
        sortid_id id;
        if (info->traits & SORTID_NUMBERED) {
            EXPECT(sortid_generate(scheme, at, &id, 1, NULL), "%s needs backfill", info->spec);
            continue;
        }
        id = id_at(scheme, at);
        offset += info->traits & SORTID_ROUNDS ? (uint64_t)info->tick / 2 : 0;
        sortid_time expected = info->epoch + (sortid_time)(offset - offset % (uint64_t)info->tick);
        EXPECT(time_of_id(scheme, &id) == expected, "%s at %" PRId64, info->spec, at);
    }
    sortid_scheme_free(scheme);
}
END_TEST

/* The packages ask in different chunks and outputs, yet one seed must give them the same ids. */
START_TEST(every_way_of_asking_gives_the_same_ids) {
    enum { COUNT = 700 };
    static sortid_id ids[COUNT];
    sortid_scheme *twins[4];
    for (int i = 0; i < LENGTH(twins); i++)
        twins[i] = testing_scheme(making_specs[_i], SOME_TIME, 7);
    const sortid_info *info = sortid_scheme_info(twins[0]);
    char *texts = malloc((size_t)info->text_size * COUNT);
    EXPECT(!sortid_generate(twins[0], SORTID_NOW, ids, COUNT, NULL) &&
               !sortid_generate_text(twins[1], SORTID_NOW, texts, COUNT, NULL),
           "%s", info->spec);
    for (size_t i = 0; i < COUNT; i++) {
        sortid_id single = next_id(twins[2]);
        spelling value = spell(twins[0], &ids[i]);
        EXPECT(order_of(twins[0], &ids[i], &single) == 0, "%s: id %d alone", info->spec, (int)i);
        EXPECT(strcmp(value.text, texts + i * info->text_size) == 0, "%s: id %d as text",
               info->spec, (int)i);
        if (!info->byte_size)
            continue;
        union {
            uint8_t bytes[24];
            uint64_t word;
        } out;
        bool as_word = info->byte_size == 8 && i % 2;
        size_t made = 0;
        while (sortid_try_generate(twins[3], SORTID_NOW,
                                   as_word ? SORTID_OUTPUT_WORDS : SORTID_OUTPUT_BYTES, &out, 1,
                                   &made, NULL) == SORTID_BUSY)
            EXPECT(!sortid_wait(twins[3], SORTID_NOW, NULL), "%s", info->spec);
        EXPECT(made == 1 && (as_word ? out.word == sortid_word(twins[0], &ids[i])
                                     : memcmp(out.bytes, ids[i].bytes, info->byte_size) == 0),
               "%s: id %d as bytes or a word", info->spec, (int)i);
    }
    free(texts);
    for (int i = 0; i < LENGTH(twins); i++)
        sortid_scheme_free(twins[i]);
}
END_TEST

START_TEST(a_canonical_spec_names_the_same_scheme) {
    sortid_scheme *first = testing_scheme(making_specs[_i], SOME_TIME, 3);
    sortid_scheme *second = testing_scheme(spec_of(first), SOME_TIME, 3);
    sortid_id a = next_id(first), b = next_id(second);
    spelling a_text = spell(first, &a), b_text = spell(second, &b);
    EXPECT(strcmp(spec_of(first), spec_of(second)) == 0 && strcmp(a_text.text, b_text.text) == 0,
           "%s", making_specs[_i]);
    EXPECT(sortid_generate(first, SORTID_NOW, NULL, SORTID_COUNT_MAX + 1, NULL) == SORTID_ERR_RANGE,
           "%s takes any count", making_specs[_i]);
    EXPECT(!sortid_generate(first, SORTID_NOW, NULL, 0, NULL), "%s", making_specs[_i]);
    sortid_scheme_free(first);
    sortid_scheme_free(second);
}
END_TEST

START_TEST(an_id_is_accepted_only_where_it_stays_whole) {
    static const struct {
        const char *spec;
        sortid_status status;
    } readers[] = {
        {"typeid", SORTID_OK},
        {"typeid prefix=user form=uuid", SORTID_OK},
        {"typeid form=uuid", SORTID_ERR_INVALID},
        {"typeid prefix=order", SORTID_ERR_INVALID},
        {"uuid7", SORTID_ERR_INVALID},
    };
    sortid_scheme *maker = testing_scheme("typeid prefix=user", SOME_TIME, 1);
    sortid_id id = next_id(maker);
    for (int i = 0; i < LENGTH(readers); i++) {
        sortid_scheme *reader = live_scheme(readers[i].spec);
        EXPECT(sortid_accept(reader, maker, &id, NULL) == readers[i].status, "%s", readers[i].spec);
        sortid_scheme_free(reader);
    }
    sortid_scheme_free(maker);
}
END_TEST

/* Walks the calendar a day at a time, so it shares no arithmetic with the library. */
START_TEST(dates_agree_with_the_calendar) {
    static const int month_days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    sortid_time midnight = -12219292800 * SORTID_SECOND; /* 1582-10-15 */
    int year = 1582, month = 10, day = 15;
    while (year < 2401) {
        char expected[64], written[SORTID_TIME_SIZE];
        sortid_time read, time = midnight + MS(86399999);
        snprintf(expected, sizeof expected, "%04d-%02d-%02dT23:59:59.999Z", year, month, day);
        sortid_format_time(time, written, sizeof written);
        EXPECT(strcmp(written, expected) == 0, "%s is not %s", written, expected);
        EXPECT(!sortid_parse_time(expected, strlen(expected), &read, NULL) && read == time, "%s",
               expected);
        midnight += 86400 * SORTID_SECOND;
        bool leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
        if (++day <= month_days[month - 1] + (month == 2 && leap))
            continue;
        snprintf(expected, sizeof expected, "%04d-%02d-%02d", year, month, day);
        EXPECT(sortid_parse_time(expected, strlen(expected), &read, NULL), "%s", expected);
        day = 1;
        year += month / 12;
        month = month % 12 + 1;
    }
}
END_TEST

/* The texts are those of JavaScript's toISOString. */
START_TEST(far_dates_are_written_whole) {
    static const struct {
        int64_t ms;
        const char *text;
    } dates[] = {
        {-922337203685477, "-027258-04-19T21:11:54.523Z"},
        {-693301161600000, "-020000-02-29T00:00:00.000Z"},
        {-690145401600001, "-019900-02-28T23:59:59.999Z"},
        {-62167219200001, "-000001-12-31T23:59:59.999Z"},
        {-62162121600000, "0000-02-29T00:00:00.000Z"},
        {253402300799999, "9999-12-31T23:59:59.999Z"},
        {253402300800000, "+010000-01-01T00:00:00.000Z"},
        {922337203685477, "+031197-09-14T02:48:05.477Z"},
    };
    for (int i = 0; i < LENGTH(dates); i++) {
        size_t len = strlen(dates[i].text);
        for (size_t cap = len; cap <= SORTID_TIME_SIZE; cap++) {
            char written[SORTID_TIME_SIZE];
            ck_assert_uint_eq(sortid_format_time(MS(dates[i].ms), written, cap), len);
            ck_assert_str_eq(written, cap > len ? dates[i].text : "");
        }
    }
}
END_TEST

START_TEST(a_number_has_digits_in_every_place) {
    sortid_scheme *druuid = live_scheme("druuid");
    for (size_t len = 1; len <= 20; len++) {
        for (size_t place = 0; place < len; place++) {
            for (int byte = 0; byte < 256; byte++) {
                char text[21] = "10293847560918273645";
                text[len] = '\0';
                text[place] = (char)byte;
                bool is_number = strspn(text, "0123456789") == len && (len == 1 || text[0] != '0');
                errno = 0;
                uint64_t value = strtoull(text, NULL, 10), read = 0;
                bool fits = is_number && errno == 0;
                sortid_id id;
                EXPECT((sortid_parse(druuid, text, len, &id, NULL) == SORTID_OK) == fits,
                       "byte %d in %s", byte, text);
                for (size_t i = 0; fits && i < 8; i++)
                    read = read << 8 | id.bytes[i];
                EXPECT(!fits || read == value, "%s", text);
            }
        }
    }
    sortid_scheme_free(druuid);
}
END_TEST

void add_property_tests(Suite *suite) {
    TCase *tests = add_case(suite, "properties");
    tcase_add_loop_test(tests, ids_round_trip_in_each_form, 0, scheme_count());
    tcase_add_loop_test(tests, text_keeps_within_its_buffer, 0, scheme_count());
    tcase_add_loop_test(tests, nothing_is_misread, 0, scheme_count());
    tcase_add_loop_test(tests, byte_order_and_text_order_are_time_order, 0, LENGTH(sorted_specs));
    tcase_add_loop_test(tests, an_id_lies_within_the_bounds_of_its_time, 0, LENGTH(sorted_specs));
    tcase_add_loop_test(tests, a_given_time_is_kept_to_the_tick, 0, LENGTH(sorted_specs));
    tcase_add_loop_test(tests, every_way_of_asking_gives_the_same_ids, 0, LENGTH(making_specs));
    tcase_add_loop_test(tests, a_canonical_spec_names_the_same_scheme, 0, LENGTH(making_specs));
    tcase_add_test(tests, an_id_is_accepted_only_where_it_stays_whole);
    tcase_add_test(tests, dates_agree_with_the_calendar);
    tcase_add_test(tests, far_dates_are_written_whole);
    tcase_add_test(tests, a_number_has_digits_in_every_place);
}
