/* Reads the names of members as a JSON parser would, and knows those of Extended JSON. */
#include "../io/utf16.h"
#include "json.h"
#include "json_scan.h"

enum { UUID_BASE64_DIGITS = 22, UUID_TEXT_LENGTH = 36 };

/* Writes the character of the \uXXXX at `*at`, or of a surrogate pair, and returns its size. */
static size_t take_code_units(const char **at, const char *end, char *out) {
    int32_t first = cli_json_code_unit(*at, end);
    int32_t second = cli_json_code_unit(*at + CLI_JSON_UNIT_LENGTH, end);
    size_t count = first >> 10 == 0x36 && second >= 0xdc00 && second <= 0xdfff ? 2 : 1, used;
    second = count == 2 ? second : 0;
    const char units[] = {(char)(first >> 8), (char)first, (char)(second >> 8), (char)second};
    *at += count * CLI_JSON_UNIT_LENGTH;
    return cli_utf16_decode(units, 2 * count, true, true, out, &used);
}

bool cli_json_unescape(cli_text *name, cli_pile *room) {
    static const char letters[] = "bfnrt", controls[] = "\b\f\n\r\t";
    room->len = 0;
    char *start = cli_pile_push(room, name->len), *out = start;
    if (!start)
        return false;
    for (const char *at = name->start, *end = cli_end(*name); at < end;) {
        if (cli_json_code_unit(at, end) >= 0) {
            out += take_code_units(&at, end, out);
        } else if (*at == '\\' && at + 1 < end) {
            const char *letter = memchr(letters, at[1], sizeof letters - 1);
            *out++ = *(letter ? controls + (letter - letters) : at + 1);
            at += 2;
        } else {
            *out++ = *at++;
        }
    }
    *name = cli_between(start, out);
    return true;
}

/* ---- Extended JSON: a wrapper takes no other member, and its value has a fixed form ---- */

cli_json_meaning cli_json_meaning_of(cli_text name, cli_json_rule rule) {
    static const struct {
        const char *name;
        cli_json_meaning meaning;
    } known[] = {
        {"$oid", {CLI_JSON_WRAPPED, CLI_JSON_PLAIN}},
        {"$date", {CLI_JSON_NO_ID, CLI_JSON_PLAIN}},
        {"$numberLong", {CLI_JSON_WRAPPED, CLI_JSON_PLAIN}},
        {"$numberInt", {CLI_JSON_WRAPPED, CLI_JSON_PLAIN}},
        {"$numberDecimal", {CLI_JSON_WRAPPED, CLI_JSON_PLAIN}},
        {"$numberDouble", {CLI_JSON_NO_ID, CLI_JSON_PLAIN}},
        {"$uuid", {CLI_JSON_WRAPPED, CLI_JSON_UUID}},
        {"$binary", {CLI_JSON_WRAPPED, CLI_JSON_BASE64}},
        {"$type", {CLI_JSON_NO_ID, CLI_JSON_SUBTYPE}},
        {"base64", {CLI_JSON_WRAPPED, CLI_JSON_BASE64}},
        {"subType", {CLI_JSON_NO_ID, CLI_JSON_SUBTYPE}},
        {"$ref", {CLI_JSON_SEALED, CLI_JSON_REF}},
        {"$id", {CLI_JSON_OPEN, CLI_JSON_REF_ID}},
        {"$db", {CLI_JSON_SEALED, CLI_JSON_PLAIN}},
        {"$dbPointer", {CLI_JSON_WRAPPED, CLI_JSON_PLAIN}},
        {"$symbol", {CLI_JSON_WRAPPED, CLI_JSON_PLAIN}},
        {"$code", {CLI_JSON_WRAPPED, CLI_JSON_PLAIN}},
        {"$scope", {CLI_JSON_SEALED, CLI_JSON_PLAIN}},
        {"$regularExpression", {CLI_JSON_WRAPPED, CLI_JSON_PLAIN}},
        {"$regex", {CLI_JSON_WRAPPED, CLI_JSON_PLAIN}},
        {"$options", {CLI_JSON_NO_ID, CLI_JSON_PLAIN}},
        {"$timestamp", {CLI_JSON_NO_ID, CLI_JSON_PLAIN}},
    };
    cli_json_meaning meaning = {CLI_JSON_OPEN, CLI_JSON_PLAIN};
    if (rule == CLI_JSON_WRAPPED || (name.len && name.start[0] == '$'))
        for (size_t i = 0; i < CLI_COUNT(known); i++)
            if (strlen(known[i].name) == name.len && !memcmp(known[i].name, name.start, name.len)) {
                meaning = known[i].meaning;
                break;
            }
    meaning.rule = meaning.rule > rule ? meaning.rule : rule;
    return meaning;
}

bool cli_json_marks_hex(const cli_marker *marker, const char hex[CLI_UUID_DIGITS],
                        sortid_time *time) {
    char uuid[UUID_TEXT_LENGTH];
    for (size_t i = 0; i < sizeof uuid; i++)
        uuid[i] = (char)(i == 8 || i == 13 || i == 18 || i == 23 ? '-' : *hex++);
    return cli_marks_word(marker, (cli_text){uuid, sizeof uuid}, time);
}

bool cli_json_marks_bytes(const cli_marker *marker, cli_text base64, sortid_time *time) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    if (base64.len != UUID_BASE64_DIGITS + 2 || base64.start[UUID_BASE64_DIGITS] != '=')
        return false;
    char hex[CLI_UUID_DIGITS];
    unsigned bits = 0, count = 0;
    for (size_t i = 0; i < sizeof hex; i++) {
        if (count < 4) {
            const char *digit = memchr(digits, *base64.start++, sizeof digits - 1);
            if (!digit)
                return false;
            bits = (bits & 15) << 6 | (unsigned)(digit - digits);
            count += 6;
        }
        count -= 4;
        hex[i] = "0123456789abcdef"[bits >> count & 15];
    }
    return cli_json_marks_hex(marker, hex, time);
}

/* ---- A new member must not hide one that is there ---- */

bool cli_json_is_time_name(cli_text name, cli_json_time_name *parts) {
    const size_t suffix = sizeof "_time" - 1;
    size_t len = name.len;
    while (len && name.start[len - 1] == '_')
        len--;
    if (len < suffix || memcmp(name.start + len - suffix, "_time", suffix) != 0)
        return false;
    /* FNV-1a */
    *parts = (cli_json_time_name){UINT64_C(0xcbf29ce484222325), name.len - len};
    for (size_t i = 0; i < len - suffix; i++)
        parts->stem_hash = (parts->stem_hash ^ (uint8_t)name.start[i]) * UINT64_C(0x100000001b3);
    return true;
}

static int compare_stems(const void *left, const void *right) {
    const cli_json_time_name *a = left, *b = right;
    return (a->stem_hash > b->stem_hash) - (a->stem_hash < b->stem_hash);
}

/* Every name gets the most underscores that its stem has, so any of them answers a search. */
void cli_json_sort_names(cli_json_time_name *names, size_t count) {
    qsort(names, count, sizeof *names, compare_stems);
    for (size_t start = 0, end = 0; start < count;) {
        size_t most = 0;
        for (; end < count && names[end].stem_hash == names[start].stem_hash; end++)
            most = names[end].underscores > most ? names[end].underscores : most;
        for (; start < end; start++)
            names[start].underscores = most;
    }
}

size_t cli_json_underscores_for(cli_text name, const cli_json_time_name *names, size_t count) {
    cli_json_time_name wanted = {0, 0};
    cli_json_is_time_name(name, &wanted);
    const cli_json_time_name *taken = bsearch(&wanted, names, count, sizeof wanted, compare_stems);
    return taken ? taken->underscores + 1 : 0;
}
