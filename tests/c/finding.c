/* Finding seeded ids in many surroundings, and finding none in random hashes. */
#include "support.h"

#define YEAR (INT64_C(365) * 86400 * SORTID_SECOND)
#define ULID "01ARZ3NDEKTSV4RRFFQ69G5FAV"

enum { ROUNDS = 40, LINE = 512 };

static const char *const places[][2] = {
    {"", ""},
    {"id=", ","},
    {"(", ")."},
    {"req-", "-retry"},
    {"job_", "_2"},
    {"s3://a/2024/", ".json.gz"},
    {"C:\\Users\\me\\", ".txt"},
    {"orders.", ".created"},
    {"/api/v1/Users/", "/Orders?x=1"},
    {"next=%2F", "%3Fa"},
    {"next=%252F", ""},
    {"%E4%B8%AD", ""},
    {"LIKE '%", "%'"},
    {"a\\n", "\\tb"},
    {"\\u0022", "\\u0022"},
    {"\\x22", "\\x22"},
    {"a#012", ""},
    {"\033[1;32m", "\033[0m"},
    {"\033[01;31m\033[K", "\033[m"},
    {"\\033[32m", ""},
    {"\\u001b[0m", ""},
    {"&quot;", "&quot;"},
    {"\xe8\xae\xa2", "\xe5\xb7\xb2"},
    {"\xff", "\xff"},
    {"q=find+", "+now"},
    {"took 5ms ", " ok"},
    {"**", "**"},
    {"<td>", "</td>"},
    {"Some(\"", "\")"},
    {"user:", ":cart"},
    {"__", "__"},
    {"a\r\n", "\r\nb"},
};

/* Ids of the last four can look like words, and a few in a hundred are then in doubt. */
static const struct {
    const char *spec;
    int doubts_allowed;
} shaped[] = {{"ulid", 0}, {"uuid7", 0}, {"uuid1", 0},  {"uuid6", 0},   {"objectid", 0},
              {"xray", 0}, {"cuid", 60}, {"ksuid", 10}, {"pushid", 10}, {"xid", 60}};

static sortid_time draw_time(uint64_t *seed) {
    return SOME_TIME - (sortid_time)(draw(seed) % (5 * YEAR / SORTID_SECOND)) * SORTID_SECOND;
}

static bool finds_only(const sortid_scheme *scheme, const char *const place[2], const char *id,
                       unsigned flags, sortid_found *found) {
    char line[LINE];
    size_t len = (size_t)snprintf(line, sizeof line, "%s%s%s", place[0], id, place[1]);
    sortid_found other;
    return sortid_find(scheme, line, len, 0, SOME_TIME, flags, found) && found->count &&
           found->start == strlen(place[0]) && found->end == found->start + strlen(id) &&
           !sortid_find(scheme, line, len, found->end, SOME_TIME, flags, &other);
}

START_TEST(an_id_is_certain_in_any_place) {
    sortid_scheme *scheme = testing_scheme(shaped[_i].spec, SOME_TIME, 1);
    uint64_t seed = (uint64_t)_i;
    int doubts = 0;
    for (int i = 0; i < ROUNDS * LENGTH(places); i++) {
        const char *const *place = places[i % LENGTH(places)];
        sortid_time time = draw_time(&seed);
        sortid_id id = id_at(scheme, time);
        spelling text = spell(scheme, &id);
        sortid_found found, dated, given;
        bool certain =
            finds_only(NULL, place, text.text, SORTID_FIND_DAMAGED, &found) && found.certain;
        EXPECT(certain || ++doubts <= shaped[_i].doubts_allowed, "%s%s%s", place[0], text.text,
               place[1]);
        EXPECT(finds_only(NULL, place, text.text, SORTID_FIND_DATED, &dated) == certain,
               "the quick search differs on %s%s%s", place[0], text.text, place[1]);
        if (!certain)
            continue;
        EXPECT(time_of_id(found.readings->scheme, &found.readings->id) == time, "the time of %s",
               text.text);
        EXPECT(finds_only(scheme, place, text.text, 0, &given) &&
                   given.readings->scheme == scheme &&
                   order_of(scheme, &id, &given.readings->id) == 0,
               "under its scheme: %s%s%s", place[0], text.text, place[1]);
    }
    sortid_scheme_free(scheme);
}
END_TEST

static const char *const given_specs[] = {"ulid prefix=order",
                                          "typeid prefix=line_item",
                                          "uuid7 prefix=a",
                                          "ksuid prefix=evt",
                                          "uuid7 form=base57",
                                          "ulid form=base64url prefix=key",
                                          "ulid form=bytes",
                                          "tid",
                                          "tsid",
                                          "druuid",
                                          "druuid form=signed",
                                          "druuid form=base36"};

START_TEST(a_scheme_finds_its_own_form) {
    sortid_scheme *scheme = testing_scheme(given_specs[_i], SOME_TIME, 1);
    static const char *const plain[][2] = {{"got id ", " status=200 n=3"},
                                           {"GET /a/", "?b"},
                                           {"{\"id\":\"", "\"}"},
                                           {"a\\n", ""},
                                           {"%2F", "%2F"}};
    for (int i = 0; i < ROUNDS * LENGTH(plain); i++) {
        sortid_id id = id_at(scheme, SOME_TIME - i * SORTID_SECOND);
        spelling text = spell(scheme, &id);
        sortid_found found;
        EXPECT(finds_only(scheme, plain[i % LENGTH(plain)], text.text,
                          i % 2 ? SORTID_FIND_DATED : 0, &found) &&
                   order_of(scheme, &id, &found.readings->id) == 0,
               "%s: %s%s", spec_of(scheme), plain[i % LENGTH(plain)][0], text.text);
    }
    sortid_scheme_free(scheme);
}
END_TEST

#define BASE64 "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
#define HEX "0123456789abcdef"

static const struct {
    const char *before, *alphabet;
    size_t len;
    const char *after;
} hashes[] = {
    {"\"integrity\": \"sha512-", BASE64 "+/", 86, "==\""},
    {"h1:", BASE64 "+/", 43, "="},
    {"sha1-", BASE64 "+/", 27, "="},
    {"", BASE64 "+/", 64, ""},
    {"a.py,sha256=", BASE64 "-_", 43, ",12"},
    {"", HEX, 32, "  a.txt"},
    {"", HEX, 40, ""},
    {"main.", HEX, 20, ".js"},
    {"trace_id=", HEX, 24, ""},
    {"commit ", HEX, 26, ""},
    {"card 4", "0123456789", 18, ""},
};

START_TEST(no_hash_is_certain) {
    uint64_t seed = (uint64_t)_i;
    for (int round = 0; round < 10000; round++) {
        char hash[100] = "", line[LINE];
        for (size_t i = 0, base = strlen(hashes[_i].alphabet); i < hashes[_i].len; i++)
            hash[i] = hashes[_i].alphabet[draw(&seed) % base];
        size_t len = (size_t)snprintf(line, sizeof line, "%s%s%s", hashes[_i].before, hash,
                                      hashes[_i].after);
        for (sortid_found found = {0};
             sortid_find(NULL, line, len, found.end, SOME_TIME, 0, &found);)
            EXPECT(!found.certain, "%s", line);
    }
}
END_TEST

/* The UUID is that of RFC 9562's example for version 1. */
static const struct {
    const char *spec, *text, *reading;
    bool has_remark;
} singles[] = {
    {NULL, " \"" ULID "\",", ULID, false},
    {NULL, "0x01563E3AB5D3D6764C61EFB99302BD5B", ULID, false},
    {NULL, "AVY+OrXT1nZMYe+5kwK9Ww==", ULID, false},
    {"ulid", "X'01563e3ab5d3d6764c61efb99302bd5b'", ULID, false},
    {NULL, "0x00ab32c21494ec11b3c89f6bdeced846", "c232ab00-9414-11ec-b3c8-9f6bdeced846", true},
    {NULL, "11ec9414c232ab00b3c89f6bdeced846", "c232ab00-9414-11ec-b3c8-9f6bdeced846", true},
    {"uuid1 form=guid", "\\x00ab32c21494ec11b3c89f6bdeced846", "00ab32c21494ec11b3c89f6bdeced846",
     false},
    {"snowflake", "1,212,161,512,325,304,321", "1212161512325304321", false},
    {"snowflake", "NumberLong(\"1212161512325304321\")", "1212161512325304321", false},
    {"discord", "'200'", "200", false},
    {"snowflake", "13179370605", "13179370605", true},
    {"ksuid", "0ujtsycgvstl8pauadqwysmnlov", "0ujtsycgvstl8pauadqwysmnlov", true},
};

START_TEST(one_id_is_read_as_it_was_pasted) {
    sortid_scheme *scheme = singles[_i].spec ? live_scheme(singles[_i].spec) : NULL;
    sortid_found found;
    sortid_error why;
    EXPECT(!sortid_find_one(scheme, singles[_i].text, strlen(singles[_i].text), SOME_TIME, &found,
                            &why),
           "%s", why.message);
    spelling reading = spell(found.readings->scheme, &found.readings->id);
    ck_assert_str_eq(reading.text, singles[_i].reading);
    ck_assert_int_eq(found.remarks[0] != NULL, singles[_i].has_remark);
    sortid_scheme_free(scheme);
}
END_TEST

/* Each would have a likely time as a KSUID or an ObjectId. */
static const char *const chance_bytes[] = {"0x01c075f46a6195b2fbc46d917aafebfbafd4e5c1",
                                           "XcorUw8V2tbVaKd0", "at 0x5cf81bfc1cc84198d09583e9 ok"};

START_TEST(bytes_of_a_hash_or_a_token_are_not_certain) {
    sortid_found found;
    const char *text = chance_bytes[_i];
    ck_assert(sortid_find_one(NULL, text, strlen(text), SOME_TIME, &found, NULL) || !found.certain);
}
END_TEST

static const struct {
    const char *text;
    int reason;
} refusals[] = {
    {"", SORTID_REASON_OTHER},
    {"hello", SORTID_REASON_OTHER},
    {ULID " " ULID, SORTID_REASON_SEVERAL_IDS},
    {"1.11429E+19", SORTID_REASON_ROUNDED},
    {"1,212,161,512,325,300,000", SORTID_REASON_ROUNDED},
    {"11142900000000000000", SORTID_REASON_ROUNDED},
    {"https://x.com/a/status/13179370605", SORTID_REASON_COUNTER},
};

START_TEST(a_refusal_gives_its_reason) {
    sortid_found found;
    sortid_error why;
    ck_assert_int_eq(sortid_find_one(NULL, refusals[_i].text, strlen(refusals[_i].text), SOME_TIME,
                                     &found, &why),
                     SORTID_ERR_INVALID);
    ck_assert_int_eq(why.reason, refusals[_i].reason);
}
END_TEST

START_TEST(an_early_tweet_alone_on_its_line_has_no_time) {
    sortid_scheme *twitter = live_scheme("snowflake");
    sortid_found found;
    ck_assert(sortid_find(twitter, LITERAL("size 13179370604\n13179370605"), 0, SOME_TIME,
                          SORTID_FIND_DAMAGED, &found));
    ck_assert(found.start == 17 && found.count == 0 &&
              found.damage.reason == SORTID_REASON_COUNTER);
    sortid_scheme_free(twitter);
}
END_TEST

START_TEST(a_prefix_is_marked) {
    sortid_found found;
    ck_assert(sortid_find(NULL, LITERAL("a\\nline_item_" ULID), 0, SOME_TIME, 0, &found));
    ck_assert_uint_eq(found.prefix_start, 3);
    ck_assert_uint_eq(found.start, 13);
}
END_TEST

void add_finding_tests(Suite *suite) {
    TCase *tests = add_case(suite, "finding");
    tcase_add_loop_test(tests, an_id_is_certain_in_any_place, 0, LENGTH(shaped));
    tcase_add_loop_test(tests, a_scheme_finds_its_own_form, 0, LENGTH(given_specs));
    tcase_add_loop_test(tests, no_hash_is_certain, 0, LENGTH(hashes));
    tcase_add_loop_test(tests, one_id_is_read_as_it_was_pasted, 0, LENGTH(singles));
    tcase_add_loop_test(tests, bytes_of_a_hash_or_a_token_are_not_certain, 0, LENGTH(chance_bytes));
    tcase_add_loop_test(tests, a_refusal_gives_its_reason, 0, LENGTH(refusals));
    tcase_add_test(tests, an_early_tweet_alone_on_its_line_has_no_time);
    tcase_add_test(tests, a_prefix_is_marked);
}
