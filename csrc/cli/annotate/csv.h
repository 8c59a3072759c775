/* Finds the rows and cells of CSV in an input's window, without copying them. */
#pragma once

#include "../io/input.h"

enum { CLI_CELL_MAX = CLI_MEBIBYTE };

/* Offsets count from the window's start, so they outlast its growing. */
typedef struct cli_csv_cell {
    size_t start;
    size_t end;    /* its quotes lie within */
    size_t breaks; /* line breaks within its quotes */
    size_t next;   /* where the next cell, or the next row, starts */
    bool ends_row;
    bool unclosed; /* the input ended within its quotes */
} cli_csv_cell;

typedef enum cli_csv_result {
    CLI_CSV_READ,
    CLI_CSV_END, /* no more input, or no more is wanted */
    CLI_CSV_LONG_CELL,
    CLI_CSV_LONG_ROW
} cli_csv_result;

/* Reads the cell at `start`, widening the window as needed. */
cli_csv_result cli_csv_cell_at(cli_input *input, size_t start, char delimiter, cli_csv_cell *cell);
/* Whether a row starts at `start`. */
bool cli_csv_has_row(cli_input *input, size_t start);

static inline cli_text cli_csv_text(const cli_input *input, const cli_csv_cell *cell) {
    return (cli_text){input->window.start + cell->start, cell->end - cell->start};
}

typedef struct cli_csv_header {
    char delimiter;
    size_t start; /* what lies before is a title */
    uint64_t title_lines;
    size_t column;
    size_t width;
    size_t underscores; /* to add to NAME_time, if the file has that column already */
} cli_csv_header;

/* Finds the header that has a column `name`, and with it the delimiter; or reports why not. */
bool cli_csv_find_header(cli_input *input, const sortid_scheme *scheme, cli_text name,
                         cli_csv_header *header);
/* Whether a cell holds `name`, but for quotes, spaces, letter case and encoding. */
bool cli_csv_is_name(cli_text cell, cli_text name);
/* A cell without the spaces and quotes around it. Quotes within stay doubled. */
cli_text cli_csv_content(cli_text cell);
