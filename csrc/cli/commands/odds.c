#include "odds.h"

#include <stdio.h>

double cli_power(double base, uint32_t exponent) {
    double result = 1;
    for (; exponent > 0 && result < 1e298; exponent--)
        result *= base;
    return result;
}

double cli_square_root(double value) {
    double root = value > 1 ? value : 1;
    for (;;) {
        double next = (root + value / root) / 2;
        if (!(next < root))
            return root;
        root = next;
    }
}

double cli_pairs(double ids, double processes) {
    /* Below two ids a tick a steady stream would never meet, so take arrivals as random. */
    double at_random = ids * ids / 2;
    double independent = ids >= 2 ? ids * (ids - 1) / 2 : at_random < 1 ? at_random : 1;
    if (processes == 0)
        return independent;
    double across = at_random * (1 - 1 / processes);
    return across < independent ? across : independent;
}

double cli_chance(double pairs, double values) {
    double expected = pairs / values;
    if (expected > 40)
        return 1;
    /* e^x - 1 by its series, which loses nothing when x is tiny. */
    double sum = 0, term = 1;
    for (int i = 1; i < 150; i++) {
        term *= expected / i;
        sum += term;
    }
    return sum / (1 + sum);
}

/* Three significant digits, without an exponent unless that would be long. */
static cli_phrase round_off(double value, const char *unit) {
    cli_phrase phrase;
    int decimals = 0;
    double scaled = value;
    for (; scaled < 99.95 && decimals < 12; decimals++)
        scaled *= 10;
    if (value == 0 || decimals == 12 || value >= 1e6)
        snprintf(phrase.text, sizeof phrase.text, "%.3g%s", value, unit);
    else
        snprintf(phrase.text, sizeof phrase.text, "%.*f%s", decimals, value, unit);
    return phrase;
}

cli_phrase cli_percent(double chance) {
    return round_off(100 * chance, "%");
}

cli_phrase cli_duration(double seconds) {
    const double year = (double)CLI_YEAR / SORTID_SECOND;
    if (!(seconds < 1e100 * year))
        return (cli_phrase){"over 1e+100 years"};
    if (seconds < 1)
        return round_off(seconds * 1000, " ms");
    if (seconds < 3600)
        return round_off(seconds, " s");
    if (seconds < 2 * 86400)
        return round_off(seconds / 3600, " h");
    return seconds < year ? round_off(seconds / 86400, " days")
                          : round_off(seconds / year, " years");
}

cli_phrase cli_amount(double value) {
    if (value >= 1e298)
        return (cli_phrase){"over 1e+298"};
    if (value >= 1e15 || (value < 100 && value != (double)(int)value))
        return round_off(value, "");
    cli_phrase phrase;
    char digits[24], *end = phrase.text;
    int len = snprintf(digits, sizeof digits, "%.0f", value);
    for (int i = 0; i < len; i++) {
        if (i > 0 && (len - i) % 3 == 0)
            *end++ = ',';
        *end++ = digits[i];
    }
    *end = '\0';
    return phrase;
}
