/* Finds a CSV file's header and delimiter, from the one name that it must hold. */
#include "../io/trim.h"
#include "csv.h"

enum { TITLE_LINES_MAX = 100, LISTING_SIZE = 200 };

static const char csv_delimiters[] = ",;\t|";

typedef struct header_search {
    cli_input *input;
    const sortid_scheme *scheme;
    cli_text name;
    cli_csv_header best; /* width 0 until there is one */
    size_t rivals;       /* other cells of that row that fit the name as well */
    cli_csv_header widest;
} header_search;

/* 2 for the very name, 1 for another case of it. */
static int name_fit(cli_text cell, cli_text name) {
    cli_text content = cli_csv_content(cell);
    if (content.len == name.len && memcmp(content.start, name.start, name.len) == 0)
        return 2;
    return cli_csv_is_name(cell, name);
}

/* For a cell NAME_time with n underscores after it, n + 1. */
static size_t underscores_needed(cli_text cell, cli_text name) {
    const size_t suffix = sizeof "_time" - 1;
    cli_text stem = cli_csv_content(cell);
    size_t needed = 1;
    for (; stem.len && stem.start[stem.len - 1] == '_'; stem.len--)
        needed++;
    if (stem.len <= suffix || !cli_is_word(cli_after(stem, stem.len - suffix), "_time"))
        return 0;
    return cli_csv_is_name((cli_text){stem.start, stem.len - suffix}, name) ? needed : 0;
}

static void try_as_header(header_search *search, cli_csv_header row) {
    int best_fit = 0;
    size_t rivals = 0;
    for (cli_csv_cell cell = {.next = row.start}; !cell.ends_row; row.width++) {
        if (cli_csv_cell_at(search->input, cell.next, row.delimiter, &cell) != CLI_CSV_READ ||
            cell.unclosed)
            return;
        cli_text text = cli_csv_text(search->input, &cell);
        int fit = name_fit(text, search->name);
        size_t underscores = underscores_needed(text, search->name);
        rivals = fit > best_fit ? 0 : rivals + (fit == best_fit);
        if (fit > best_fit) {
            best_fit = fit;
            row.column = row.width;
        }
        if (underscores > row.underscores)
            row.underscores = underscores;
    }
    if (row.width > search->widest.width)
        search->widest = row;
    if (best_fit && row.width > search->best.width) {
        search->best = row;
        search->rivals = rivals;
    }
}

/* Whether the row at `start` has an id under the best header, which settles the matter. */
static bool is_data_row(const header_search *search, size_t start) {
    cli_csv_cell cell = {.next = start};
    for (size_t i = 0; i <= search->best.column; i++)
        if (cell.ends_row || cli_csv_cell_at(search->input, cell.next, search->best.delimiter,
                                             &cell) != CLI_CSV_READ)
            return false;
    sortid_found found;
    cli_text text = cli_csv_text(search->input, &cell);
    return sortid_find_one(search->scheme, text.start, text.len, SORTID_NOW, &found, NULL) ==
               SORTID_OK &&
           (search->scheme || found.certain);
}

/* Moves `*start` past one line, whatever its quotes: a title need not be CSV. */
static bool skip_line(cli_input *input, uint64_t line, size_t *start) {
    for (size_t at = *start; cli_csv_has_row(input, at); at++) {
        if (at > CLI_LINE_MAX)
            return cli_input_refuse(input, line, "no header within the limit of 16 MiB");
        char c = input->window.start[at];
        if (c == '\r')
            cli_csv_has_row(input, at + 1);
        if (c == '\r' || c == '\n') {
            *start = at + cli_ending_length(cli_after(input->window, at));
            return true;
        }
    }
    return false;
}

static bool refuse_column(const header_search *search) {
    char listing[LISTING_SIZE + sizeof(cli_quotation) + 8] = "", reason[2 * sizeof listing];
    size_t len = 0;
    cli_csv_cell cell = {.next = search->widest.start};
    for (size_t i = 0; i < search->widest.width && len < LISTING_SIZE; i++) {
        cli_csv_cell_at(search->input, cell.next, search->widest.delimiter, &cell);
        cli_text text = cli_csv_content(cli_csv_text(search->input, &cell));
        len += (size_t)snprintf(listing + len, sizeof listing - len, "%s%s", i ? ", " : "",
                                cli_excerpt(text).text);
    }
    snprintf(reason, sizeof reason, "no column %s in the first %d lines; %s%s%s",
             cli_excerpt(search->name).text, TITLE_LINES_MAX,
             len                         ? "the header seems to be "
             : search->input->window.len ? "a quote is not closed, or a cell is over 1 MiB"
                                         : "the input is empty",
             listing, len && !cell.ends_row ? ", ..." : "");
    return cli_input_refuse(search->input, 0, reason);
}

/* A title may hold the name too, so the widest row that does, before the first id, wins. */
bool cli_csv_find_header(cli_input *input, const sortid_scheme *scheme, cli_text name,
                         cli_csv_header *header) {
    header_search search = {.input = input, .scheme = scheme, .name = name};
    size_t start = 0;
    for (uint64_t line = 0; line < TITLE_LINES_MAX && cli_csv_has_row(input, start); line++) {
        if (search.best.width && (start > CLI_CELL_MAX || is_data_row(&search, start)))
            break;
        for (const char *delimiter = csv_delimiters; *delimiter; delimiter++)
            try_as_header(&search, (cli_csv_header){*delimiter, start, line, 0, 0, 0});
        if (!skip_line(input, line + 1, &start))
            break;
    }
    *header = search.best;
    if (input->failed)
        return false;
    if (header->width == 0)
        return refuse_column(&search);
    return search.rivals == 0 || cli_input_refuse(input, header->title_lines + 1,
                                                  "more than one column has that name; rename one");
}
