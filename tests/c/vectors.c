/* Runs every row of tests/vectors.json; tests/README.md describes them. */
#include "rows.h"
#include "support.h"

static const char *where;
static sortid_error why;

static void expect_text(const char *what, const char *actual, const char *expected) {
    EXPECT(actual && expected ? strcmp(actual, expected) == 0 : actual == expected,
           "%s: %s is %s, not %s", where, what, actual ? actual : "null",
           expected ? expected : "null");
}

static int64_t number_of(const cell *row, const char *key) {
    return strtoll(text_of(row, key), NULL, 10);
}

static bool has_word(const char *words, const char *word) {
    size_t length = strlen(word);
    for (const char *at = strstr(words, word); at; at = strstr(at + 1, word))
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0'))
            return true;
    return false;
}

static size_t count_words(const char *words) {
    size_t count = *words != '\0';
    for (; *words; words++)
        count += *words == ' ';
    return count;
}

/* Checks the status against the row's error, and says whether there is a result to look at. */
static bool succeeded(const cell *row, sortid_status status) {
    const char *error = text_of(row, "error");
    if (!error) {
        EXPECT(status == SORTID_OK, "%s: %s", where, why.message);
        return true;
    }
    expect_text("the error", status ? sortid_status_name(status) : NULL, error);
    EXPECT(why.status == status && why.message[0], "%s: the error is not explained", where);
    for (const char *c = why.message; *c; c++)
        EXPECT(*c >= ' ' && *c <= '~', "%s: the message is not printable ASCII", where);
    return false;
}

static void expect_value(const cell *row, const char *key, const sortid_scheme *scheme,
                         const sortid_id *id) {
    spelling value = spell(scheme, id);
    expect_text(key, value.text, text_of(row, key));
}

static void expect_time(const cell *row, const sortid_scheme *scheme, const sortid_id *id) {
    sortid_time time = 0;
    sortid_status status = sortid_time_of(scheme, id, &time, &why);
    EXPECT(!status || status == SORTID_ERR_UNSUPPORTED, "%s: %s", where, why.message);
    char unix_ms[24];
    snprintf(unix_ms, sizeof unix_ms, "%" PRId64, time / MS(1) - (time % MS(1) < 0));
    expect_text("unix_ms", status ? NULL : unix_ms, text_of(row, "unix_ms"));
}

static void expect_fields(const char *expected, const sortid_scheme *scheme, const sortid_id *id,
                          bool whole) {
    sortid_field fields[SORTID_FIELDS_MAX];
    size_t count = sortid_fields(scheme, id, fields);
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        spelling value = field_as_decimal(&fields[i]);
        char pair[2 * SORTID_TEXT_SIZE];
        snprintf(pair, sizeof pair, "%s=%s", fields[i].name, value.text);
        bool listed = has_word(expected, pair);
        EXPECT(listed || !whole, "%s: %s is not among %s", where, pair, expected);
        found += listed;
    }
    EXPECT(found == count_words(expected), "%s: the fields are not %s", where, expected);
}

static sortid_id input_of(const cell *row, const sortid_scheme *scheme) {
    const cell *input = cell_of(row, "input");
    sortid_id id;
    EXPECT(!sortid_parse(scheme, input->text, input->length, &id, &why), "%s: %s", where,
           why.message);
    return id;
}

static void run_valid(const cell *row, const sortid_scheme *scheme) {
    const sortid_info *info = sortid_scheme_info(scheme);
    sortid_id id = input_of(row, scheme);
    expect_text("form", sortid_form_name(info->form), text_of(row, "form"));
    expect_value(row, "value", scheme, &id);

    spelling text = {""};
    sortid_format_as(scheme, &id, SORTID_FORM_TEXT, text.text, sizeof text.text);
    expect_text("text", text.text, text_of(row, "text"));
    text = as_hex(id.bytes, info->byte_size);
    expect_text("hex", info->byte_size ? text.text : NULL, text_of(row, "hex"));
    size_t length = sortid_format_as(scheme, &id, SORTID_FORM_INT, text.text, sizeof text.text);
    expect_text("int", length ? text.text : NULL, text_of(row, "int"));
    expect_text("prefix",
                info->traits & SORTID_PREFIXED ? id.label
                : *info->prefix                ? info->prefix
                                               : NULL,
                text_of(row, "prefix"));
    expect_time(row, scheme, &id);
    if (text_of(row, "fields"))
        expect_fields(text_of(row, "fields"), scheme, &id, true);

    sortid_id again = parsed(scheme, text_of(row, "value"));
    EXPECT(order_of(scheme, &id, &again) == 0, "%s: its value reads as another id", where);
}

static void run_invalid(const cell *row, const sortid_scheme *scheme) {
    const cell *input = cell_of(row, "input");
    sortid_id id;
    succeeded(row, sortid_parse(scheme, input->text, input->length, &id, &why));
    EXPECT(sortid_parse(scheme, input->text, input->length, &id, NULL), "%s: accepted", where);
}

static void run_named(const cell *row, const sortid_scheme *scheme) {
    const cell *name = cell_of(row, "name");
    sortid_id id;
    if (succeeded(row, sortid_generate_named(scheme, name->text, name->length, &id, &why)))
        expect_value(row, "value", scheme, &id);
}

static void run_bounds(const cell *row, const sortid_scheme *scheme) {
    for (int highest = 0; highest < 2; highest++) {
        sortid_id id;
        if (succeeded(row, sortid_bound(scheme, MS(number_of(row, "unix_ms")), highest, &id, &why)))
            expect_value(row, highest ? "max" : "min", scheme, &id);
    }
}

static void run_convert(const cell *row, const sortid_scheme *scheme) {
    const cell *to = cell_of(row, "to");
    sortid_id id = input_of(row, scheme), converted;
    sortid_scheme *target = NULL;
    sortid_status status = sortid_scheme_new(to->text, to->length, &target, &why);
    if (succeeded(row, status ? status : sortid_convert(scheme, &id, target, &converted, &why)))
        expect_value(row, "value", target, &converted);
    sortid_scheme_free(target);
}

static void run_step(const cell *row, const sortid_scheme *scheme) {
    int direction = strcmp(text_of(row, "direction"), "next") == 0 ? 1 : -1;
    sortid_id id = input_of(row, scheme), stepped;
    if (succeeded(row, sortid_step(scheme, &id, direction, &stepped, &why)))
        expect_value(row, "value", scheme, &stepped);
}

static void run_build(const cell *row, const sortid_scheme *scheme) {
    const cell *fields = cell_of(row, "fields");
    sortid_id id;
    if (succeeded(row, sortid_build(scheme, fields->text, fields->length, &id, &why)))
        expect_value(row, "value", scheme, &id);
}

static void run_spec(const cell *row) {
    const cell *spec = cell_of(row, "spec");
    sortid_scheme *scheme = NULL;
    if (succeeded(row, sortid_scheme_new(spec->text, spec->length, &scheme, &why)))
        expect_text("the canonical spec", spec_of(scheme), text_of(row, "canonical"));
    else
        EXPECT(strstr(why.message, text_of(row, "mentions")), "%s: says only: %s", where,
               why.message);
    sortid_scheme_free(scheme);
}

static void run_identify(const cell *row) {
    const cell *input = cell_of(row, "input");
    sortid_match matches[SORTID_MATCHES_MAX];
    size_t count = sortid_identify(input->text, input->length, SORTID_NOW, matches);
    expect_text(input->text, count ? sortid_scheme_info(matches[0].scheme)->name : NULL,
                text_of(row, "first"));
    const char *includes = text_of(row, "includes");
    size_t found = 0;
    for (size_t i = 0; i < count; i++)
        found += has_word(includes, sortid_scheme_info(matches[i].scheme)->name);
    EXPECT(found == count_words(includes), "%s: matches lack one of %s", where, includes);
}

static void run_find(const cell *row) {
    const cell *input = cell_of(row, "input"), *match = row;
    sortid_scheme *scheme = text_of(row, "spec") ? live_scheme(text_of(row, "spec")) : NULL;
    sortid_found found = {0};
    int64_t matches = 0;
    char damaged[512] = "";
    while (sortid_find(scheme, input->text, input->length, found.end, SORTID_NOW,
                       SORTID_FIND_DAMAGED, &found)) {
        char text[SORTID_TEXT_SIZE];
        snprintf(text, sizeof text, "%.*s", (int)(found.end - found.start),
                 input->text + found.start);
        if (found.count == 0) {
            size_t used = strlen(damaged);
            snprintf(damaged + used, sizeof damaged - used, "%s%s", used ? " " : "", text);
            continue;
        }
        EXPECT(matches++ < number_of(row, "steps"), "%s: %s is one match too many", where, text);
        match = following_run(match);
        expect_text("a match", text, text_of(match, "text"));
        expect_text("certain", found.certain ? "True" : "False", text_of(match, "certain"));
        if (text_of(match, "scheme")) {
            expect_text("scheme", sortid_scheme_info(found.readings->scheme)->name,
                        text_of(match, "scheme"));
            expect_time(match, found.readings->scheme, &found.readings->id);
        }
    }
    EXPECT(matches == number_of(row, "steps"), "%s: a match is missing", where);
    expect_text("damaged", damaged, text_of(row, "damaged"));
    sortid_scheme_free(scheme);
}

/* Appends the step's ids to ids[0..made), and returns the new total. */
static size_t take_step(const cell *step, const sortid_scheme *scheme, sortid_id *ids,
                        size_t made) {
    if (text_of(step, "clock"))
        set_clock(scheme, MS(number_of(step, "clock")));
    sortid_time at = text_of(step, "at") ? MS(number_of(step, "at")) : SORTID_NOW;
    size_t count = (size_t)number_of(step, "count");
    if (!succeeded(step, sortid_generate(scheme, at, ids + made, count, &why)))
        return made;

    for (size_t i = made ? made : 1; text_of(step, "increasing") && i < made + count; i++)
        EXPECT(order_of(scheme, &ids[i - 1], &ids[i]) < 0, "%s: out of order", where);
    const sortid_id *last = &ids[made + count - 1];
    if (text_of(step, "unix_ms"))
        expect_time(step, scheme, last);
    if (text_of(step, "fields"))
        expect_fields(text_of(step, "fields"), scheme, last, false);
    if (text_of(step, "value"))
        expect_value(step, "value", scheme, last);
    return made + count;
}

static void run_generate(const cell *row) {
    enum { MOST_IDS = 10000 };
    static sortid_id ids[MOST_IDS];
    static spelling values[MOST_IDS];
    static char place[200];
    sortid_scheme *scheme = testing_scheme(text_of(row, "spec"), MS(number_of(row, "now")),
                                           (uint64_t)number_of(row, "seed"));
    size_t made = 0;
    const cell *step = row;
    for (int i = 0; i < number_of(row, "steps"); i++) {
        step = following_run(step);
        snprintf(place, sizeof place, "%s step %d", text_of(row, "where"), i);
        where = place;
        EXPECT(number_of(step, "count") <= MOST_IDS - (int64_t)made, "%s: too many ids", where);
        made = take_step(step, scheme, ids, made);
    }
    memset(values, 0, made * sizeof *values);
    for (size_t i = 0; i < made; i++)
        sortid_format(scheme, &ids[i], values[i].text, sizeof values[i].text);
    EXPECT(count_repeats(values, made, sizeof *values) == 0, "%s: an id came twice", where);
    sortid_scheme_free(scheme);
}

static const struct {
    const char *name;
    void (*with_scheme)(const cell *, const sortid_scheme *);
    void (*alone)(const cell *);
} sections[] = {
    {"valid", run_valid, NULL},       {"invalid", run_invalid, NULL},
    {"named", run_named, NULL},       {"bounds", run_bounds, NULL},
    {"convert", run_convert, NULL},   {"step", run_step, NULL},
    {"build", run_build, NULL},       {"specs", NULL, run_spec},
    {"identify", NULL, run_identify}, {"generate", NULL, run_generate},
    {"find", NULL, run_find},
};

START_TEST(row_holds) {
    const cell *row = vector_rows[_i];
    where = text_of(row, "where");
    int s = 0;
    while (s < LENGTH(sections) && strcmp(sections[s].name, text_of(row, "section")) != 0)
        s++;
    EXPECT(s < LENGTH(sections), "%s: unknown section", where);
    if (sections[s].alone) {
        sections[s].alone(row);
    } else {
        sortid_scheme *scheme = live_scheme(text_of(row, "spec"));
        sections[s].with_scheme(row, scheme);
        sortid_scheme_free(scheme);
    }
}
END_TEST

START_TEST(every_scheme_has_rows) {
    for (size_t s = 0; sortid_scheme_name(s); s++) {
        bool valid = false, invalid = false;
        for (int i = 0; i < vector_row_count; i++) {
            const char *spec = text_of(vector_rows[i], "spec");
            if (!spec || strcmp(spec, sortid_scheme_name(s)) != 0)
                continue;
            valid |= strcmp(text_of(vector_rows[i], "section"), "valid") == 0;
            invalid |= strcmp(text_of(vector_rows[i], "section"), "invalid") == 0;
        }
        EXPECT(valid && invalid, "%s needs valid and invalid rows", sortid_scheme_name(s));
    }
}
END_TEST

void add_vector_tests(Suite *suite) {
    TCase *tests = add_case(suite, "vectors");
    tcase_add_loop_test(tests, row_holds, 0, vector_row_count);
    tcase_add_test(tests, every_scheme_has_rows);
}
