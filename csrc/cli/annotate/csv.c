#include "csv.h"

#include "../io/trim.h"

typedef enum cell_state { CELL_START, CELL_PLAIN, CELL_QUOTED, CELL_AFTER_QUOTE } cell_state;

/* Goes on from cell->end. True at the delimiter or line break that ends the cell. */
static bool scan_cell(cli_text window, char delimiter, cell_state *state, cli_csv_cell *cell) {
    const char *bytes = window.start;
    size_t at = cell->end;
    while (at < window.len && *state != CELL_PLAIN) {
        if (*state == CELL_QUOTED) {
            for (; at < window.len && bytes[at] != '"'; at++)
                if (bytes[at] == '\r' || (bytes[at] == '\n' && bytes[at - 1] != '\r'))
                    cell->breaks++;
            if (at < window.len) {
                *state = CELL_AFTER_QUOTE;
                at++;
            }
        } else if (bytes[at] == '"') {
            *state = CELL_QUOTED;
            at++;
        } else if (bytes[at] == ' ' && *state == CELL_START) {
            at++;
        } else {
            *state = CELL_PLAIN;
        }
    }
    while (at < window.len && bytes[at] != delimiter && bytes[at] != '\n' && bytes[at] != '\r')
        at++;
    cell->end = at;
    return at < window.len;
}

cli_csv_result cli_csv_cell_at(cli_input *input, size_t start, char delimiter, cli_csv_cell *cell) {
    cell_state state = CELL_START;
    *cell = (cli_csv_cell){.start = start, .end = start};
    for (;;) {
        bool whole = scan_cell(input->window, delimiter, &state, cell);
        if (cell->end - start > CLI_CELL_MAX)
            return CLI_CSV_LONG_CELL;
        if (cell->end > CLI_LINE_MAX)
            return CLI_CSV_LONG_ROW;
        /* A last CR may be the first half of CRLF. */
        if (whole && (input->window.start[cell->end] != '\r' || cell->end + 1 < input->window.len))
            break;
        if (cli_input_more(input))
            continue;
        if (!input->ended)
            return CLI_CSV_END;
        break;
    }
    cli_text rest = cli_after(input->window, cell->end);
    cell->ends_row = rest.len == 0 || rest.start[0] != delimiter;
    cell->next = cell->end + cli_ending_length(rest);
    cell->unclosed = state == CELL_QUOTED;
    return CLI_CSV_READ;
}

bool cli_csv_has_row(cli_input *input, size_t start) {
    return start < input->window.len || cli_input_more(input);
}

cli_text cli_csv_content(cli_text cell) {
    cell = cli_trim_spaces(cell);
    if (cell.len >= 2 && cell.start[0] == '"' && cell.start[cell.len - 1] == '"')
        cell = cli_trim_spaces((cli_text){cell.start + 1, cell.len - 2});
    return cell;
}
