#include "report.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "clock.h"

/* Copies `text` as one line of printable ASCII: libpq's messages span lines, and a folder's name
 * or a store's reply may hold anything. Other bytes become \xNN, or ? where that would push the
 * end of the text out. */
static void flatten(const char *text, char *out, size_t size) {
    size_t len = 0;
    for (size_t left = strlen(text); left && len + 1 < size; left--) {
        unsigned char letter = (unsigned char)*text++;
        if (isspace(letter)) {
            if (len && out[len - 1] != ' ')
                out[len++] = ' ';
        } else if (letter > ' ' && letter < 127) {
            out[len++] = (char)letter;
        } else if (len + left + strlen("xNN") < size) {
            len += (size_t)snprintf(out + len, size - len, "\\x%02x", letter);
        } else {
            out[len++] = '?';
        }
    }
    if (len && out[len - 1] == ' ')
        len--;
    out[len] = '\0';
}

void report(const char *level, const char *format, ...) {
    char raw[1024], message[sizeof raw];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(raw, sizeof raw, format, arguments);
    va_end(arguments);
    flatten(raw, message, sizeof message);

    char now[SORTID_TIME_SIZE];
    sortid_format_time(clock_wall() * SORTID_MILLISECOND, now, sizeof now);
    fprintf(stderr, "%s %s %s\n", now, level, message);
}

void describe(sortid_error *why, sortid_status status, const char *format, ...) {
    /* A copy, so that the old message can be part of the new one. */
    char raw[sizeof why->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(raw, sizeof raw, format, arguments);
    va_end(arguments);
    *why = (sortid_error){.status = status};
    flatten(raw, why->message, sizeof why->message);
}
