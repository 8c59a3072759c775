/* Steps through text that may or may not be UTF-8. */
#ifndef SORTID_REPORT_UTF8_H
#define SORTID_REPORT_UTF8_H

#include <stdbool.h>
#include <stddef.h>

/* A character, or else one stray byte. */
typedef struct utf8_character {
    size_t size;
    unsigned code;
    bool stray;
    bool control; /* a terminal may obey it, or break or reorder the line at it */
} utf8_character;

/* The length of the valid character that starts `text`, or 0. */
static inline size_t utf8_length(const char *text, size_t len) {
    const unsigned char *bytes = (const unsigned char *)text;
    unsigned lead = bytes[0];
    if (lead < 0x80)
        return 1;
    size_t size = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    if (lead < 0xc2 || lead > 0xf4 || size > len)
        return 0;
    /* These limits shut out overlong forms, surrogates and what lies past U+10FFFF. */
    unsigned lowest = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
    unsigned highest = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
    if (bytes[1] < lowest || bytes[1] > highest)
        return 0;
    for (size_t i = 2; i < size; i++)
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
    return size;
}

/* C0, DEL, C1, the line and paragraph separators, and Unicode's Bidi_Control. */
static inline bool utf8_is_control(unsigned code) {
    return code < ' ' || (code >= 0x7f && code < 0xa0) || code == 0x61c || code == 0x200e ||
           code == 0x200f || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
}

static inline utf8_character utf8_first(const char *text, size_t len) {
    size_t size = utf8_length(text, len);
    unsigned code = (unsigned char)text[0] & (size > 1 ? 0x7fu >> size : 0xffu);
    for (size_t i = 1; i < size; i++)
        code = code << 6 | ((unsigned char)text[i] & 0x3fu);
    return (utf8_character){size ? size : 1, code, size == 0, utf8_is_control(code)};
}

#endif
