/* Text that is one number in some base: its values, and the unrolled SQL that reads and writes it.
 */
#include <inttypes.h>

#include "script.h"

enum { SQL_ASCII_SIZE = 128, SQL_PART_BITS = 62 };

#define SQL_OPERATOR(symbol) " OPERATOR(pg_catalog." symbol ") "
#define SQL_NEXT_LINE "\n           "

static uint64_t sql_power(unsigned base, unsigned exponent) {
    uint64_t power = 1;
    while (exponent--)
        power *= base;
    return power;
}

static sql_digits sql_measure_digits(const sql_form *form) {
    sql_digits digits = {.base = (unsigned)strlen(form->info->alphabet), .width = form->width};
    for (unsigned bits = 1; bits < 7; bits++)
        if (digits.base == 1u << bits)
            digits.bits = bits;
    while (sql_power(digits.base, digits.part) <= (UINT64_C(1) << SQL_PART_BITS) / digits.base)
        digits.part++;
    return digits;
}

/* Whether the number that `text` spells is `id` with the form's padding below it. */
bool sql_digits_spell(const sql_form *form, const char *text, const sortid_id *id) {
    const sortid_info *info = form->info;
    uint8_t number[sizeof id->bytes + 2] = {0}, padded[sizeof number] = {0};
    unsigned base = (unsigned)strlen(info->alphabet), carry = 0;
    if (base < 2 || strchr(info->alphabet, '\\') || info->padding_bits > 5 ||
        (info->padding_bits && (base & (base - 1))))
        return false;
    for (; *text; text++) {
        carry = info->digit_values[(uint8_t)*text];
        if (carry == SORTID_NOT_A_DIGIT)
            return false;
        for (size_t i = 0; i < sizeof number; i++, carry >>= 8)
            number[i] = (uint8_t)(carry += number[i] * base);
    }
    for (size_t i = 0; i <= info->byte_size; i++, carry >>= 8) {
        unsigned byte = i < info->byte_size ? id->bytes[info->byte_size - 1 - i] : 0;
        padded[i] = (uint8_t)(carry += byte << info->padding_bits);
    }
    return !memcmp(number, padded, sizeof number);
}

void sql_describe_digits(sql_script *script, const sql_form *form) {
    const sortid_info *info = form->info;
    sql_digits digits = script->digits = sql_measure_digits(form);
    sql_set_hex(script, "alphabet", (const uint8_t *)info->alphabet, digits.base);
    sql_set_hex(script, "worth", info->digit_values, SQL_ASCII_SIZE);
    /* ltrim tries these in turn, so the digits that are written come first. */
    sql_set_hex(script, "readable", (const uint8_t *)info->alphabet, digits.base);
    for (int c = 1; c < SQL_ASCII_SIZE; c++)
        if (info->digit_values[c] != SORTID_NOT_A_DIGIT && !strchr(info->alphabet, c))
            sql_append(script, "readable", "%02x", (unsigned)c);
    sql_set(script, "zero", "%d", info->alphabet[0]);
    sql_flag(script, "unpadded", !info->text_width);
    if (!digits.bits)
        return;

    /* A precision of N prints the number 0 as N zeros. */
    script->digits.above = digits.width * digits.bits - info->byte_size * 8 - info->padding_bits;
    sql_flag(script, "groups", true);
    sql_flag(script, "padded_below", info->padding_bits);
    sql_set(script, "above", "%u", script->digits.above);
    sql_set(script, "below", "%u", info->padding_bits);
    sql_set(script, "zeros_above", "%.*d", (int)script->digits.above, 0);
    sql_set(script, "zeros_below", "%.*d", (int)info->padding_bits, 0);
}

void sql_describe_time_digits(sql_script *script, unsigned time_bits) {
    sql_digits *digits = &script->digits;
    if (digits->bits) {
        digits->time = (digits->above + time_bits + digits->bits - 1) / digits->bits;
        sql_set(script, "time_spare", "%u",
                digits->time * digits->bits - digits->above - time_bits);
    }
    sql_flag(script, "digits_give_time", digits->base && digits->time <= digits->part);
}

/* The bigint that `count` digits from `first` spell. */
static void sql_print_sum(const sql_script *script, unsigned first, unsigned count) {
    sql_print(script, "(0::bigint");
    for (unsigned at = first; at < first + count; at++) {
        sql_print(script,
                  SQL_NEXT_LINE SQL_OPERATOR("*") "%u" SQL_OPERATOR("+") "pg_catalog.get_byte(",
                  script->digits.base);
        sql_print_name(script, "side sortid_worth");
        sql_print(script, "(), pg_catalog.get_byte(digits, %u))", at);
    }
    sql_print(script, ")");
}

/* Digits go in parts that each fit a bigint. This is the size of the one that starts at `first`. */
static unsigned sql_part_size(const sql_digits *digits, unsigned first) {
    return digits->width - first < digits->part ? digits->width - first : digits->part;
}

/* All the digits: as bits if each holds a whole number of them, and otherwise as a numeric. */
static void sql_print_read(const sql_script *script) {
    const sql_digits *digits = &script->digits;
    for (unsigned first = 0; first < digits->width; first += digits->part) {
        unsigned count = sql_part_size(digits, first);
        if (first && digits->bits)
            sql_print(script, SQL_NEXT_LINE SQL_OPERATOR("||"));
        else if (first)
            sql_print(script, SQL_NEXT_LINE SQL_OPERATOR("*") "%" PRIu64 SQL_OPERATOR("+"),
                      sql_power(digits->base, count));
        sql_print_sum(script, first, count);
        if (digits->bits)
            sql_print(script, "::bit(%u)", count * digits->bits);
        else
            sql_print(script, "::numeric");
    }
}

static void sql_print_parts(const sql_script *script) {
    const sql_digits *digits = &script->digits;
    for (unsigned first = 0; first < digits->width; first += digits->part) {
        unsigned count = sql_part_size(digits, first);
        sql_print(script, "%s    from_%u bigint := ", first ? "\n" : "", first);
        if (digits->bits)
            sql_print(script, "substring(padded FROM %u FOR %u)::bigint;", first * digits->bits + 1,
                      count * digits->bits);
        else
            sql_print(
                script,
                "pg_catalog.mod(pg_catalog.div(number, pg_catalog.trunc(%u::numeric" SQL_OPERATOR(
                    "^") "%u::numeric)), %" PRIu64 ");",
                digits->base, digits->width - first - count, sql_power(digits->base, count));
    }
}

static void sql_print_write(const sql_script *script) {
    const sql_digits *digits = &script->digits;
    for (unsigned at = 0; at < digits->width; at++) {
        unsigned first = at - at % digits->part;
        sql_print(script, SQL_NEXT_LINE "%spg_catalog.substr(alphabet, (from_%u",
                  at ? SQL_OPERATOR("||") : " ", first);
        sql_print(script, SQL_OPERATOR("/") "%" PRIu64 SQL_OPERATOR("%%") "%u",
                  sql_power(digits->base, first + sql_part_size(digits, first) - 1 - at),
                  digits->base);
        sql_print(script, SQL_OPERATOR("+") "1)::int, 1)");
    }
}

bool sql_print_digits(const sql_script *script, const char *placeholder) {
    if (!strcmp(placeholder, "digits read"))
        sql_print_read(script);
    else if (!strcmp(placeholder, "digits time"))
        sql_print_sum(script, 0, script->digits.time);
    else if (!strcmp(placeholder, "digits parts"))
        sql_print_parts(script);
    else if (!strcmp(placeholder, "digits write"))
        sql_print_write(script);
    else
        return false;
    return true;
}
