/* Copies CSV with one more column. */
#include <inttypes.h>

#include "../../report/utf8.h"
#include "../io/trim.h"
#include "../io/tally.h"
#include "../io/times.h"
#include "annotate.h"
#include "csv.h"

enum { SPREADSHEET_DIGITS = 15 };

typedef struct csv_row {
    size_t cells;
    size_t breaks;
    size_t gap;  /* where the new cell goes: after as many cells as the header has */
    size_t next; /* where the next row starts */
    cli_csv_cell id;
    bool spills; /* it has text beyond the header's width */
    bool unclosed;
} csv_row;

typedef struct csv_copy {
    const cli_marker *marker;
    cli_input *input;
    cli_text name;
    cli_csv_header header;
    cli_tally tally;
    const sortid_scheme *seen; /* without --scheme: that of the last certain id */
    uint64_t untimed;
    uint64_t counters; /* those of them that are older than their scheme */
    uint64_t long_numbers;
    uint64_t rounded_numbers; /* those of them that end in zeros after 15 digits */
} csv_copy;

static bool scan_row(const csv_copy *copy, csv_row *row) {
    cli_input *input = copy->input;
    cli_csv_cell cell = {.next = 0};
    *row = (csv_row){.cells = 0};
    for (; !cell.ends_row; row->cells++) {
        cli_csv_result result = cli_csv_cell_at(input, cell.next, copy->header.delimiter, &cell);
        if (result == CLI_CSV_END)
            return false;
        if (result != CLI_CSV_READ)
            return cli_input_refuse(input, input->line + row->breaks,
                                    result == CLI_CSV_LONG_ROW
                                        ? "longer than the limit of 16 MiB a row"
                                        : "a cell is longer than the limit of 1 MiB; is a closing "
                                          "quote missing?");
        row->breaks += cell.breaks;
        if (row->cells == copy->header.column)
            row->id = cell;
        if (row->cells < copy->header.width)
            row->gap = cell.end;
        else
            row->spills |= cli_csv_content(cli_csv_text(input, &cell)).len > 0;
    }
    row->next = cell.next;
    row->unclosed = cell.unclosed;
    return true;
}

/* The name as typed, or as the file has it where that is in another encoding. */
static void print_new_name(const csv_copy *copy, cli_text cell) {
    cli_text name = copy->name, saved = cli_csv_content(cell);
    bool doubled = false, quoted = false;
    for (size_t at = 0, size; at < saved.len && !doubled; at += size)
        doubled = (size = utf8_length(saved.start + at, saved.len - at)) == 0;
    for (size_t at = 0, size; at < name.len && !doubled; at += size)
        doubled = (size = utf8_length(name.start + at, name.len - at)) == 0;
    name = doubled ? saved : name;
    for (size_t i = 0; i < name.len; i++)
        quoted |= name.start[i] == copy->header.delimiter || cli_is_one_of(name.start[i], "\"\r\n");
    doubled &= cli_trim_spaces(cell).start[0] == '"';
    cli_print(quoted ? "\"" : "");
    for (size_t i = 0; i < name.len; i++) {
        cli_write(name.start + i, 1);
        cli_print(name.start[i] == '"' && !doubled ? "\"" : "");
    }
    cli_print("_time");
    for (size_t i = 0; i < copy->header.underscores; i++)
        cli_print("_");
    cli_print(quoted ? "\"" : "");
}

/* Empty, or what databases and data frames write for a missing value. */
static bool is_missing(cli_text text) {
    static const char *const marks[] = {"", "NULL", "\\N", "NA", "N/A", "#N/A", "NaN", "None", "-"};
    for (size_t i = 0; i < CLI_COUNT(marks) && text.len <= 4; i++)
        if (cli_is_word(text, marks[i]))
            return true;
    return false;
}

static void note_rounding(csv_copy *copy, cli_text text) {
    text = cli_after(text, text.start[0] == '-');
    if (text.len < SPREADSHEET_DIGITS + 2 || text.len > 20 || cli_count_digits(text) != text.len)
        return;
    copy->long_numbers++;
    copy->rounded_numbers +=
        memcmp(text.start + SPREADSHEET_DIGITS, "00000", text.len - SPREADSHEET_DIGITS) == 0;
}

/* A column mostly holds one scheme. Trying that first is faster than identifying each id, and
 * also reads those that look like a word by chance. */
static bool is_like_the_others(const csv_copy *copy, cli_text text, sortid_time *time) {
    const sortid_time year_2000 = INT64_C(946684800) * SORTID_SECOND;
    sortid_id id;
    return copy->seen && sortid_parse(copy->seen, text.start, text.len, &id, NULL) == SORTID_OK &&
           sortid_time_of(copy->seen, &id, time, NULL) == SORTID_OK && *time >= year_2000 &&
           *time <= copy->marker->now + CLI_YEAR;
}

static void note_counter(csv_copy *copy, cli_text text, const char *reason) {
    copy->untimed++;
    if (copy->counters++ == 0)
        cli_warn("line %" PRIu64 ": %s gets no time: %s", copy->input->line, cli_excerpt(text).text,
                 reason);
}

/* Prints the time of the id in `text`. Returns what is wrong with it, or NULL. */
static const char *print_cell_time(csv_copy *copy, cli_text text, sortid_error *why) {
    const cli_marker *marker = copy->marker;
    sortid_time time;
    if (is_like_the_others(copy, text, &time)) {
        cli_print_time("", time, "");
        return NULL;
    }
    sortid_found found;
    if (sortid_find_one(marker->scheme, text.start, text.len, marker->now, &found, why)) {
        if (why->reason != SORTID_REASON_COUNTER)
            return why->message;
        note_counter(copy, text, why->message);
        return NULL;
    }
    const sortid_match *first = found.readings;
    cli_text id = {text.start + found.start, found.end - found.start};
    if (!marker->scheme && !found.certain)
        return cli_describe_doubt(&found, text, "--scheme", why);
    if (found.remarks[0] && !first->plausible) {
        note_counter(copy, id, found.remarks[0]);
        return NULL;
    }
    bool timed = sortid_time_of(first->scheme, &first->id, &time, NULL) == SORTID_OK;
    /* A link names the scheme of its own number only. */
    if (!marker->scheme && !found.remarks[0])
        copy->seen =
            sortid_scheme_info(first->scheme)->byte_size == sizeof(uint64_t) ? NULL : first->scheme;
    cli_tally_case(&copy->tally, copy->input->line, &found, text);
    note_rounding(copy, id);
    if (timed)
        cli_print_time("", time, "");
    copy->untimed += !timed;
    return NULL;
}

static bool is_ruined(cli_text text, sortid_error *why) {
    sortid_found found;
    return sortid_find_one(NULL, text.start, text.len, SORTID_NOW, &found, why) != SORTID_OK &&
           why->reason == SORTID_REASON_ROUNDED;
}

static bool is_blank_row(const csv_copy *copy, const csv_row *row) {
    for (size_t i = 0; i < row->gap; i++) {
        char c = copy->input->window.start[i];
        if (c != copy->header.delimiter && !cli_is_space(c))
            return false;
    }
    return true;
}

/* Prints the row's new cell. Returns what is wrong with the row, or NULL. */
static const char *print_new_cell(csv_copy *copy, const csv_row *row, sortid_error *why) {
    cli_text cell = cli_csv_text(copy->input, &row->id), text = cli_csv_content(cell);
    if (row->spills || (row->cells <= copy->header.column && !is_blank_row(copy, row))) {
        /* A ruined number with a decimal comma spills into the next cell. */
        cli_csv_cell second;
        if (row->spills && text.len <= 2 &&
            cli_csv_cell_at(copy->input, row->id.next, copy->header.delimiter, &second) ==
                CLI_CSV_READ &&
            is_ruined((cli_text){cell.start, second.end - row->id.start}, why))
            return why->message;
        snprintf(why->message, sizeof why->message, "the header has %zu cells, but this row %zu",
                 copy->header.width, row->cells);
        return why->message;
    }
    if (is_missing(text))
        return NULL;
    if (!cli_csv_is_name(cell, copy->name))
        return print_cell_time(copy, text, why);
    /* The header, or another one where files were joined. */
    print_new_name(copy, cell);
    copy->tally.seen--;
    return NULL;
}

static void copy_row(csv_copy *copy, const csv_row *row) {
    cli_input *input = copy->input;
    sortid_error why;
    const char *fault = row->unclosed ? "a quote is never closed" : NULL;
    cli_write(input->window.start, row->gap);
    if (row->cells > 1 || cli_trim_spaces((cli_text){input->window.start, row->gap}).len) {
        copy->tally.seen++;
        if (!fault) {
            for (size_t i = row->cells; i < copy->header.width; i++)
                cli_write(&copy->header.delimiter, 1);
            cli_write(&copy->header.delimiter, 1);
            fault = print_new_cell(copy, row, &why);
        }
    }
    cli_write(input->window.start + row->gap, row->next - row->gap);
    if (fault)
        cli_tally_bad(&copy->tally, input->line, fault);
    input->window = cli_after(input->window, row->next);
    input->line += row->breaks + 1;
}

int cli_annotate_csv(const cli_marker *marker, cli_input *input, const char *column) {
    csv_copy copy = {.marker = marker, .input = input};
    copy.name = cli_trim_spaces(cli_text_of(column));
    if (!cli_csv_find_header(input, marker->scheme, copy.name, &copy.header))
        return CLI_FAILED;
    if (copy.header.underscores)
        cli_warn("the file has a column of the new one's name, so that ends in an underscore");
    cli_print(input->has_bom ? CLI_BOM : "");
    cli_write(input->window.start, copy.header.start);
    input->window = cli_after(input->window, copy.header.start);
    input->line += copy.header.title_lines;
    for (csv_row row; cli_csv_has_row(input, 0) && scan_row(&copy, &row);)
        copy_row(&copy, &row);
    if (copy.untimed)
        cli_warn("ids that hold no time, whose new cell is empty: %" PRIu64, copy.untimed);
    if (copy.long_numbers >= 3 && copy.rounded_numbers == copy.long_numbers)
        cli_warn("every id has only zeros after its 15th digit, so a spreadsheet has probably "
                 "rounded them; they are no longer the ids that were issued");
    return cli_tally_finish(&copy.tally, "rows");
}
