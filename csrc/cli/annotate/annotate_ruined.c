/* Spots the ids of a log that have been through a float, as in 1.11429E+19. */
#include "../io/pasted.h"
#include "annotate.h"

enum { WORD_DIGITS = 20 };

static const char *skip_digits(const char *at, const char *end) {
    return at + cli_count_digits((cli_text){at, (size_t)(end - at)});
}

/* Whether the whole part of the number around `point` is of a size to be an id. */
static bool has_size_of_id(const cli_marker *marker, const char *start, const char *point,
                           const char *fraction_end, size_t exponent) {
    char whole[WORD_DIGITS + 1];
    size_t len = (size_t)(point - start);
    if (len + exponent < marker->shortest || len + exponent > sizeof whole)
        return false;
    memcpy(whole, start, len);
    for (size_t i = 1; i <= exponent; i++)
        whole[len++] = (char)(i < (size_t)(fraction_end - point) ? point[i] : '0');
    sortid_time time;
    return cli_marks_word(marker, (cli_text){whole, len}, &time);
}

bool cli_find_ruined(const cli_marker *marker, cli_text line, sortid_error *why) {
    if (!marker->info || marker->info->byte_size != sizeof(uint64_t))
        return false;
    const char *end = line.start + line.len;
    for (const char *point = line.start; (point = memchr(point, '.', (size_t)(end - point)));) {
        const char *start = point, *fraction_end = skip_digits(point + 1, end),
                   *stop = fraction_end;
        while (start > line.start && cli_is_digit(start[-1]))
            start--;
        start -= start > line.start && start[-1] == '-';
        size_t exponent = 0;
        if (end - stop > 2 && cli_lower(*stop) == 'e') {
            const char *digits = stop + 1 + (stop[1] == '+');
            stop = skip_digits(digits, end);
            if (stop - digits == 2)
                exponent = (size_t)(digits[0] - '0') * 10 + (size_t)(digits[1] - '0');
        }
        if (has_size_of_id(marker, start, point, fraction_end, exponent) &&
            cli_is_ruined((cli_text){start, (size_t)(stop - start)}, why))
            return true;
        point = stop;
    }
    return false;
}
