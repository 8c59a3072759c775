/* Compares a column's name as typed with a header cell as saved. */
#include "../../report/utf8.h"
#include "../io/trim.h"
#include "csv.h"

/* What is not UTF-8 is taken for Windows-1252. */
static uint32_t take_character(cli_text *text) {
    static const uint16_t windows_1252[32] = {
        0x20ac, 0x81,   0x201a, 0x192,  0x201e, 0x2026, 0x2020, 0x2021, 0x2c6,  0x2030, 0x160,
        0x2039, 0x152,  0x8d,   0x17d,  0x8f,   0x90,   0x2018, 0x2019, 0x201c, 0x201d, 0x2022,
        0x2013, 0x2014, 0x2dc,  0x2122, 0x161,  0x203a, 0x153,  0x9d,   0x17e,  0x178};
    utf8_character next = {.size = 1, .code = (unsigned char)text->start[0]};
    if (next.code >= 0x80)
        next = utf8_first(text->start, text->len);
    *text = cli_after(*text, next.size);
    return next.stray && next.code < 0xa0 ? windows_1252[next.code & 0x1f] : next.code;
}

/* Lower case for the Latin, Greek and Cyrillic letters in everyday use. */
static uint32_t fold_case(uint32_t c) {
    if ((c >= 'A' && c <= 'Z') || (c >= 0xc0 && c <= 0xde && c != 0xd7) ||
        (c >= 0x391 && c <= 0x3ab) || (c >= 0x410 && c <= 0x42f))
        return c + 0x20;
    if (c >= 0x400 && c <= 0x40f)
        return c + 0x50;
    if ((c >= 0x100 && c <= 0x137) || (c >= 0x14a && c <= 0x177))
        return c | 1;
    if ((c >= 0x139 && c <= 0x148) || (c >= 0x179 && c <= 0x17e))
        return c + (c & 1);
    return c == 0x178 ? 0xff : c == 0x3c2 ? 0x3c3 : c;
}

/* A run of white space, as in a header cell with a line break, counts as one space. */
static uint32_t take_folded(cli_text *text) {
    uint32_t character = take_character(text);
    if (character != 0xa0 && (character > ' ' || !cli_is_space((char)character)))
        return fold_case(character);
    while (text->len && cli_is_space(text->start[0]))
        *text = cli_after(*text, 1);
    return ' ';
}

bool cli_csv_is_name(cli_text cell, cli_text name) {
    cell = cli_csv_content(cell);
    while (cell.len && name.len) {
        if (cell.len > 1 && cell.start[0] == '"' && cell.start[1] == '"')
            cell = cli_after(cell, 1);
        if (take_folded(&cell) != take_folded(&name))
            return false;
    }
    return cell.len == 0 && name.len == 0;
}
