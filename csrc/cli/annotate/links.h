/* Tells where a link ends, so that nothing is put inside it. */
#pragma once

#include <stdint.h>

#include "../io/ascii.h"

typedef struct cli_links {
    cli_text text;
    const char *searched; /* no link starts before this but those already met */
    cli_text url;         /* the last link's address, with any punctuation after it */
    const char *after;    /* the end of that link and its markup */
    const char *tags_searched;
    bool in_tag;
} cli_links;

static inline cli_links cli_links_in(cli_text text) {
    return (cli_links){text, text.start, {text.start, 0}, text.start, text.start, false};
}

void cli_links_search(cli_links *links, const char *from, const char *to);

/* Whether a link holds the byte at `at`. Ask from left to right. */
static inline bool cli_is_in_link(cli_links *links, const char *at) {
    /* A link shows itself by a SIGN, or by a NAME and then a VALUE. Most words have neither. */
    enum { NAME = 1, VALUE = 2, SIGN = NAME | VALUE };
    static const uint8_t signs[256] = {
        ['('] = SIGN, [':'] = SIGN,  ['%'] = SIGN,  ['\\'] = SIGN, ['.'] = NAME,
        ['='] = NAME, ['/'] = VALUE, ['?'] = VALUE, ['"'] = VALUE, ['\''] = VALUE};
    if (at < links->after)
        return true;
    const char *from = at;
    unsigned seen = 0;
    for (; from > links->searched && from[-1] != ' '; from--)
        seen |= signs[(unsigned char)from[-1]];
    if (seen == SIGN)
        cli_links_search(links, from, at);
    else if (at > links->searched)
        links->searched = at;
    return at < links->after;
}

/* Whether the last link holds `at`, and is a line of Markdown such as [1]: URL. No text may follow
 * that. */
bool cli_is_in_link_definition(const cli_links *links, const char *at);

/* Whether an attribute or a member of that name holds a link, which may be a relative one. */
bool cli_names_a_link(cli_text name);

/* Just after the > of a mention such as <@ID> or <:name:ID>, or else `end`. */
const char *cli_after_any_mention(cli_text text, const char *start, const char *end);

/* Where text may be added after [start, end). */
static inline const char *cli_after_any_link(cli_links *links, const char *start, const char *end) {
    if (cli_is_in_link(links, start) && links->after > end)
        return links->after;
    bool may_close = end < cli_end(links->text) && (*end == '>' || *end == '\\');
    return may_close ? cli_after_any_mention(links->text, start, end) : end;
}
