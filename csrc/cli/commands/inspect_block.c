/* What inspect shows people. */
#include <inttypes.h>

#include "../../report/inspect_json.h"
#include "../io/times.h"
#include "command.h"

enum { BYTES_A_ROW = 8 };

typedef struct field_key {
    sortid_field fields[SORTID_FIELDS_MAX];
    char letters[SORTID_FIELDS_MAX + 1]; /* what stands for each field in the picture */
    size_t count;
} field_key;

static void print_label(const char *label) {
    cli_style("2");
    cli_printf("  %-7s", label);
    cli_style("0");
}

static void print_bold(const char *text) {
    cli_style("1");
    cli_print(text);
    cli_style("0");
}

static void style_field(size_t index) {
    static const char *const colours[] = {"32", "36", "33", "35", "34", "31"};
    cli_style(colours[index % CLI_COUNT(colours)]);
}

/* The first letter of a field's name that no earlier field has taken. */
static char free_letter(const char *name, const char *taken) {
    for (; *name; name++)
        if (cli_is_letter(*name) && !strchr(taken, *name))
            return *name;
    return (char)('A' + strlen(taken));
}

static void print_fields(const field_key *key) {
    int width = 0;
    for (size_t i = 0; i < key->count; i++)
        if ((int)strlen(key->fields[i].name) > width)
            width = (int)strlen(key->fields[i].name);
    for (size_t i = 0; i < key->count; i++) {
        char buffer[REPORT_DECIMAL_SIZE];
        print_label(i ? "" : "fields");
        style_field(i);
        cli_printf("%c %-*s", key->letters[i], width, key->fields[i].name);
        cli_style("0");
        cli_printf(" %3" PRIu32 " bits  %s\n", key->fields[i].bits,
                   report_field_decimal(&key->fields[i], buffer));
    }
}

/* One row of the picture: the bits of `id`, or without one the letters of their fields. */
static void print_bit_row(const field_key *key, const sortid_id *id, size_t first, size_t end) {
    size_t styled = SIZE_MAX;
    for (size_t bit = first * 8; bit < end * 8; bit++) {
        unsigned mask = 0x80u >> bit % 8;
        size_t owner = 0;
        while (owner < key->count && !(key->fields[owner].mask[bit / 8] & mask))
            owner++;
        if (owner != styled && owner < key->count)
            style_field(owner);
        else if (owner != styled)
            cli_style("0");
        styled = owner;
        int letter = owner < key->count ? key->letters[owner] : '.';
        cli_printf("%s%c", bit % 8 == 0 && bit > first * 8 ? " " : "",
                   id ? '0' + !!(id->bytes[bit / 8] & mask) : letter);
    }
    cli_style("0");
    cli_print("\n");
}

static void print_layout(const sortid_match *match) {
    field_key key = {.letters = ""};
    key.count = sortid_fields(match->scheme, &match->id, key.fields);
    for (size_t i = 0; i < key.count; i++)
        key.letters[i] = free_letter(key.fields[i].name, key.letters);
    print_fields(&key);
    size_t size = sortid_scheme_info(match->scheme)->byte_size;
    for (size_t first = 0; first < size; first += BYTES_A_ROW) {
        size_t end = first + BYTES_A_ROW < size ? first + BYTES_A_ROW : size;
        print_label(first ? "" : "bits");
        print_bit_row(&key, &match->id, first, end);
        print_label("");
        print_bit_row(&key, NULL, first, end);
    }
}

static void print_form(size_t *printed, const char *name, const char *text) {
    print_label((*printed)++ ? "" : "forms");
    cli_printf("%-8s %s\n", name, text);
}

/* The same id in the schemes that can hold it whole. */
static void print_relatives(const sortid_match *match, size_t *printed) {
    static const char *const relatives[][2] = {
        {"uuid7", "ulid"},  {"uuid4", "ulid"},   {"typeid", "ulid"},  {"uuid1", "uuid6"},
        {"uuid6", "uuid1"}, {"objectid", "xid"}, {"xid", "objectid"},
    };
    for (size_t i = 0; i < CLI_COUNT(relatives); i++) {
        const char *name = relatives[i][1];
        sortid_scheme *other;
        sortid_id id;
        char text[SORTID_TEXT_SIZE];
        if (strcmp(relatives[i][0], sortid_scheme_info(match->scheme)->name) != 0 ||
            sortid_scheme_new(name, strlen(name), &other, NULL) != SORTID_OK)
            continue;
        if (sortid_convert(match->scheme, &match->id, other, &id, NULL) == SORTID_OK &&
            sortid_format(other, &id, text, sizeof text))
            print_form(printed, name, text);
        sortid_scheme_free(other);
    }
}

static void print_forms(const sortid_match *match, const char *shown) {
    static const sortid_form forms[] = {SORTID_FORM_TEXT,   SORTID_FORM_UUID,   SORTID_FORM_BYTES,
                                        SORTID_FORM_INT,    SORTID_FORM_BASE36, SORTID_FORM_SIGNED,
                                        SORTID_FORM_SHIFTED};
    char texts[CLI_COUNT(forms)][SORTID_TEXT_SIZE];
    size_t printed = 0;
    for (size_t i = 0; i < CLI_COUNT(forms); i++) {
        if (!sortid_format_as(match->scheme, &match->id, forms[i], texts[i], sizeof texts[i]))
            texts[i][0] = '\0';
        bool known = !texts[i][0] || strcmp(texts[i], shown) == 0;
        for (size_t j = 0; j < i; j++)
            known |= strcmp(texts[i], texts[j]) == 0;
        if (!known)
            print_form(&printed, sortid_form_name(forms[i]), texts[i]);
    }
    /* Only where they are at home. `convert` gives the other forms. */
    const char *name = sortid_scheme_info(match->scheme)->name;
    sortid_form native = strcmp(name, "instagram") == 0 ? SORTID_FORM_SHORTCODE : SORTID_FORM_GUID;
    print_relatives(match, &printed);
    if ((native == SORTID_FORM_SHORTCODE || strncmp(name, "uuid", 4) == 0) &&
        sortid_format_as(match->scheme, &match->id, native, *texts, sizeof *texts) &&
        strcmp(*texts, shown) != 0)
        print_form(&printed, sortid_form_name(native), *texts);
}

static void print_times(const sortid_match *match, sortid_time now) {
    sortid_time time;
    print_label("time");
    if (sortid_time_of(match->scheme, &match->id, &time, NULL) != SORTID_OK) {
        cli_print("none in this id\n");
        return;
    }
    print_bold(cli_utc_time(time).text);
    cli_printf(" (%s)%s\n", cli_age(time, now).text, match->plausible ? "" : ", unlikely");
    print_label("local");
    cli_printf("%s\n", cli_local_time(time, true).text);
}

static void print_readings(const sortid_found *found, sortid_time now) {
    const sortid_match *matches = found->readings;
    size_t count = found->count;
    int width = 0;
    for (size_t i = 0; i < count; i++)
        if ((int)strlen(sortid_scheme_info(matches[i].scheme)->spec) > width)
            width = (int)strlen(sortid_scheme_info(matches[i].scheme)->spec);
    cli_printf("  %zu readings, likeliest first; choose one with --scheme:\n", count);
    for (size_t i = 0; i < count; i++) {
        sortid_time time;
        cli_printf("    %zu. %-*s  ", i + 1, width, sortid_scheme_info(matches[i].scheme)->spec);
        if (sortid_time_of(matches[i].scheme, &matches[i].id, &time, NULL) == SORTID_OK)
            cli_printf("%s (%s)", cli_utc_time(time).text, cli_age(time, now).text);
        else
            cli_print("no time");
        cli_print(matches[i].plausible ? "" : ", unlikely");
        if (found->remarks[i])
            cli_printf(", %s", found->remarks[i]);
        cli_print("\n");
    }
}

static void print_note(const char *note) {
    print_label("note");
    cli_printf("%s\n", note);
}

static void print_guesses(const sortid_scheme *scheme) {
    const sortid_info *info = sortid_scheme_info(scheme);
    char spec[SORTID_SPEC_SIZE];
    if (info->byte_size != sizeof(uint64_t) || !(info->traits & SORTID_TIMED))
        return;
    if (sortid_spec_set(scheme, "epoch", strlen("epoch"), "2020-01-01", strlen("2020-01-01"), spec,
                        sizeof spec, NULL) == SORTID_OK) {
        print_label("note");
        cli_printf("this assumes the default epoch; else use --scheme '%s epoch=DATE'\n",
                   cli_escape_string(info->spec).text);
    }
    if (info->form == SORTID_FORM_SIGNED || strcmp(info->alphabet, "0123456789") == 0)
        print_note("a bare number shows neither its layout nor its epoch, so both are guesses");
}

void cli_print_block(const report_inspection *ids) {
    const sortid_found *found = &ids->found;
    const sortid_match *first = found->readings;
    const sortid_info *info = sortid_scheme_info(first->scheme);
    char text[SORTID_TEXT_SIZE];
    sortid_format(first->scheme, &first->id, text, sizeof text);
    print_bold(text);
    cli_print("\n");
    if (found->count > 1)
        print_readings(found, ids->now);
    print_label("scheme");
    print_bold(cli_escape_string(info->spec).text);
    cli_printf(": %s\n", info->summary);
    if (found->prefix_start < found->start) {
        print_label("prefix");
        cli_printf("%s\n", cli_escape(ids->text + found->prefix_start,
                                      found->start - found->prefix_start - 1)
                               .text);
    }
    print_times(first, ids->now);
    print_layout(first);
    print_forms(first, text);
    if (found->remarks[0])
        print_note(found->remarks[0]);
    if (!ids->scheme && !found->certain)
        print_guesses(first->scheme);
}
