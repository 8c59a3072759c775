/* Knows bare URLs, Markdown links, <URL> and attributes, also as a JSON string escapes them. */
#include "links.h"

#include "json_scan.h"

enum { NOT_ASCII = 0x7f };

static char take_escape(const char **at, const char *end) {
    int32_t code = cli_json_code_unit(*at, end);
    if (code >= 0) {
        *at += CLI_JSON_UNIT_LENGTH;
        return (char)(code < NOT_ASCII ? code : NOT_ASCII);
    }
    char c = (*at)[1];
    *at += 2;
    return (char)(cli_is_one_of(c, "/\"'") ? c : ' ');
}

/* Takes one byte or one escape, and returns what it stands for. At the end, that is 0. */
static inline char take_unescaped(const char **at, const char *end) {
    if (*at == end)
        return 0;
    if (**at == '\\' && *at + 1 < end)
        return take_escape(at, end);
    char c = *(*at)++;
    return (char)((unsigned char)c < NOT_ASCII ? c : NOT_ASCII);
}

/* The same backwards. */
static char take_previous(const char **at, const char *start) {
    if (*at == start)
        return 0;
    int32_t code = *at - start < CLI_JSON_UNIT_LENGTH
                       ? -1
                       : cli_json_code_unit(*at - CLI_JSON_UNIT_LENGTH, *at);
    if (code >= 0) {
        *at -= CLI_JSON_UNIT_LENGTH;
        return (char)(code < NOT_ASCII ? code : NOT_ASCII);
    }
    char c = *--*at;
    *at -= *at > start && (*at)[-1] == '\\';
    return c;
}

static bool takes(const char **at, const char *end, char wanted) {
    const char *next = *at;
    if (take_unescaped(&next, end) != wanted)
        return false;
    *at = next;
    return true;
}

static bool takes_up_to(const char **at, const char *end, char wanted) {
    while (*at < end)
        if (take_unescaped(at, end) == wanted)
            return true;
    return false;
}

static bool is_quote(char c) {
    return c == '"' || c == '\'';
}

/* ---- Where a link ends ---- */

/* Sets links->url. Returns its end without the punctuation of the sentence around it. */
static const char *scan_url(cli_links *links, const char *start, char opener) {
    const char *end = cli_end(links->text), *at = start, *trimmed = start;
    for (size_t brackets = 0;;) {
        const char *next = at;
        char c = take_unescaped(&next, end);
        if (!cli_is_alphanumeric(c)) {
            if (c <= ' ' || cli_is_one_of(c, "\"<>`") || (c == '\'' && opener == c))
                break;
            /* JSON may follow without a space. */
            if ((c == '{' || c == '[') && (next == end || cli_is_one_of(*next, "\"\\{[ \t")))
                break;
            brackets += cli_is_one_of(c, "([{");
            if (cli_is_one_of(c, ")]}") && brackets-- == 0)
                break;
        }
        at = next;
        if (cli_is_alphanumeric(c) || !cli_is_one_of(c, ".,;:!?'*"))
            trimmed = at;
    }
    links->url = cli_between(start, at);
    return trimmed;
}

static bool is_in_tag(cli_links *links, const char *at) {
    while (links->tags_searched < at) {
        char c = take_unescaped(&links->tags_searched, cli_end(links->text));
        if (c == '<' || c == '>')
            links->in_tag = c == '<';
    }
    return links->in_tag;
}

/* Just after the > that closes the tag around `at`, or NULL. */
static const char *find_tag_end(cli_links *links, const char *at) {
    const char *end = cli_end(links->text);
    if (!is_in_tag(links, at))
        return NULL;
    links->in_tag = false;
    for (char last = 0; at < end;) {
        /* No later link looks through the same text again. */
        links->tags_searched = at;
        char c = take_unescaped(&at, end);
        if (c == '>')
            return at;
        if (cli_is_one_of(c, "<{[") || (last == '=' && is_quote(c) && !takes_up_to(&at, end, c)))
            break;
        last = c;
    }
    return NULL;
}

/* Just after the parenthesis that follows the address and any title, or NULL. */
static const char *find_markdown_end(const cli_links *links) {
    const char *at = cli_end(links->url), *end = cli_end(links->text);
    takes(&at, end, '>');
    if (takes(&at, end, ' ')) {
        char quote = take_unescaped(&at, end);
        if (!is_quote(quote) || !takes_up_to(&at, end, quote))
            return NULL;
    }
    return takes(&at, end, ')') ? at : NULL;
}

/* The end of the link whose address begins at `start`, with the markup around it. */
static const char *scan_link(cli_links *links, const char *start) {
    const char *before = start, *after = NULL;
    char opener = take_previous(&before, links->text.start);
    const char *trimmed = scan_url(links, start, opener);
    char outer = take_previous(&before, links->text.start);
    if ((opener == '(' && outer == ']') || (opener == '<' && outer == '('))
        after = find_markdown_end(links);
    if (!after && (opener == '<' || opener == '='))
        after = find_tag_end(links, cli_end(links->url));
    if (is_quote(opener) && outer == '=' && !(after = find_tag_end(links, before))) {
        after = cli_end(links->url);
        after = takes(&after, cli_end(links->text), opener) ? after : NULL;
    }
    return after && after >= trimmed ? after : trimmed;
}

const char *cli_after_any_mention(cli_text text, const char *start, const char *end) {
    if (cli_is_one_of(take_previous(&start, text.start), "@!&#:"))
        takes(&end, cli_end(text), '>');
    return end;
}

/* ---- Where a link starts ---- */

/* The start of the word that ends at `end`, without the tail of an escape before it. */
static const char *skip_back(const char *end, const char *start, const char *others) {
    const char *at = end;
    while (at > start && (cli_is_alphanumeric(at[-1]) || cli_is_one_of(at[-1], others)))
        at--;
    if (at == start || at == end || at[-1] != '\\')
        return at;
    at--;
    take_unescaped(&at, end);
    return at;
}

/* The start of a host such as x.com that ends at `slash`, or NULL. */
static const char *find_host(const cli_links *links, const char *slash) {
    const char *domain = slash, *start = links->text.start;
    while (domain > start && domain[-1] >= 'a' && domain[-1] <= 'z')
        domain--;
    if (slash - domain < 2 || domain - start < 2 || domain[-1] != '.')
        return NULL;
    const char *host = skip_back(domain, start, ".-");
    const char *before = host;
    char nearest = take_previous(&before, start);
    if (nearest == '/' && take_previous(&before, start) == '/')
        return before;
    return *host != '.' && (host == start || !cli_is_one_of(host[-1], "/_")) ? host : NULL;
}

/* Takes a character. If that gives a link away, returns where the address starts. */
static const char *take_link_sign(const cli_links *links, const char **at) {
    const char *sign = *at, *start = links->text.start, *end = cli_end(links->text);
    char c = take_unescaped(at, end);
    const char *next = *at;
    if (c == '/')
        return find_host(links, sign);
    if (c == ':' && takes(&next, end, '/') && next < end && takes(&next, end, '/'))
        return skip_back(sign, start, "+");
    if (c == ':' && cli_is_word(cli_between(skip_back(sign, start, ""), sign), "mailto"))
        return skip_back(sign, start, "");
    if (c == '%' && end - next >= 8 && cli_is_word(cli_between(next, next + 8), "3a%2f%2f"))
        return skip_back(sign, start, "+");
    if (c == '(' && sign > start && sign[-1] == ']') {
        takes(&next, end, '<');
        return next;
    }
    if (c != '=')
        return NULL;
    cli_text name = cli_between(skip_back(sign, start, "_"), sign);
    bool links_to =
        cli_is_word(name, "href") || cli_is_word(name, "src") || cli_is_word(name, "action");
    return links_to && is_quote(take_unescaped(&next, end)) ? next : NULL;
}

void cli_links_search(cli_links *links, const char *from, const char *to) {
    while (from < to) {
        if (cli_is_alphanumeric(*from)) {
            from++;
            continue;
        }
        const char *start = take_link_sign(links, &from);
        if (!start)
            continue;
        links->after = scan_link(links, start);
        from = links->after > from ? links->after : from;
        from = cli_end(links->url) > from ? cli_end(links->url) : from;
    }
    links->searched = from;
}
