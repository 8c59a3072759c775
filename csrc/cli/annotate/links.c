/* Knows bare URLs and the markup of Markdown, HTML, CSS and terminals, also as JSON escapes them.
 */
#include "links.h"

#include "json_scan.h"

enum { NOT_ASCII = 0x7f, LONGEST_LABEL = 1000 };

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
        if (!(is_quote(quote) || quote == '(') ||
            !takes_up_to(&at, end, (char)(quote == '(' ? ')' : quote)))
            return NULL;
    }
    return takes(&at, end, ')') ? at : NULL;
}

/* Just after the BEL or ESC \ that ends the address of a terminal's link, or NULL. */
static const char *find_terminal_end(const cli_links *links) {
    const char *at = cli_end(links->url), *end = cli_end(links->text);
    if (takes(&at, end, '\a'))
        return at;
    const char *escape = at;
    if (!takes(&at, end, '\x1b') || at == end || *at != '\\')
        return NULL;
    /* Where the ESC is escaped, so is the backslash. */
    size_t backslash = at - escape > 1 ? 2 : 1;
    return (size_t)(end - at) >= backslash && at[backslash - 1] == '\\' ? at + backslash : NULL;
}

static const char *find_css_end(const cli_links *links, char opener) {
    const char *at = cli_end(links->url), *end = cli_end(links->text);
    return (opener == '(' || takes(&at, end, opener)) && takes(&at, end, ')') ? at : NULL;
}

/* Whether the parenthesis at `at` is that of CSS's url(…). */
static bool follows_url(const cli_links *links, const char *at) {
    return at - links->text.start >= 3 && cli_is_word(cli_between(at - 3, at), "url");
}

/* The end of the link whose address begins at `start`, with the markup around it. */
static const char *scan_link(cli_links *links, const char *start) {
    const char *before = start, *after = NULL;
    char opener = take_previous(&before, links->text.start);
    const char *trimmed = scan_url(links, start, opener), *opening = before;
    char outer = take_previous(&before, links->text.start);
    if ((opener == '(' && outer == ']') || (opener == '<' && outer == '('))
        after = find_markdown_end(links);
    else if (opener == ';')
        after = find_terminal_end(links);
    else if (opener == '(' ? follows_url(links, opening)
                           : outer == '(' && follows_url(links, before))
        after = find_css_end(links, opener);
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

/* [ERROR] or [12:00:01] starts a line of a log. */
static bool is_log_prefix(cli_text label) {
    static const char *const levels[] = {"trace", "debug", "info", "notice",
                                         "warn",  "err",   "crit", "fatal"};
    for (size_t i = 0; i < CLI_COUNT(levels); i++)
        if (cli_starts_with(label, levels[i]))
            return true;
    return memchr(label.start, ':', label.len) != NULL;
}

bool cli_is_in_link_definition(const cli_links *links, const char *at) {
    const char *start = links->text.start, *url = links->url.start, *end = cli_end(links->text);
    if (*start != '[' || at < url || at >= cli_end(links->url) || url - start > LONGEST_LABEL)
        return false;
    const char *colon = url - (url[-1] == '<'), *rest = cli_end(links->url);
    while (colon[-1] == ' ')
        colon--;
    rest += rest < end && *rest == '>';
    rest += rest < end && *rest == ' ';
    return colon[-1] == ':' && cli_find_byte(start, colon, ']') == colon - 2 &&
           (rest == end || cli_is_one_of(*rest, "\"'(")) &&
           !is_log_prefix(cli_between(start + 1, colon - 2));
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

static bool is_host(cli_text name) {
    const char *end = cli_end(name), *domain = end;
    while (domain > name.start && domain[-1] >= 'a' && domain[-1] <= 'z')
        domain--;
    if (end - domain >= 2)
        return domain > name.start && domain[-1] == '.';
    size_t points = 0;
    for (const char *at = name.start; at < end; at++) {
        if (*at != '.' && !cli_is_digit(*at))
            return false;
        points += *at == '.';
    }
    return points == 3;
}

/* The start of a host such as x.com or 10.0.0.1:80 that ends at `end`, or NULL. */
static const char *find_host(const cli_links *links, const char *end) {
    const char *port = end, *start = links->text.start;
    while (port > start && cli_is_digit(port[-1]))
        port--;
    bool has_port = port < end && port > start && port[-1] == ':';
    end = has_port ? port - 1 : end;
    const char *host = skip_back(end, start, ".-");
    if (!is_host(cli_between(host, end)) &&
        !(has_port && cli_is_word(cli_between(host, end), "localhost")))
        return NULL;
    const char *before = host;
    char nearest = take_previous(&before, start);
    if (nearest == '/' && take_previous(&before, start) == '/')
        return before;
    return *host != '.' && (host == start || !cli_is_one_of(host[-1], "/_")) ? host : NULL;
}

bool cli_names_a_link(cli_text name) {
    static const char *const ends[] = {"href", "url", "uri", "link"};
    for (size_t i = 0; i < CLI_COUNT(ends); i++) {
        size_t len = strlen(ends[i]);
        if (name.len >= len && cli_is_word(cli_after(name, name.len - len), ends[i]))
            return true;
    }
    return cli_is_word(name, "src") || cli_is_word(name, "srcset") || cli_is_word(name, "action");
}

/* Takes a character. If that gives a link away, returns where the address starts. */
static const char *take_link_sign(const cli_links *links, const char **at) {
    const char *sign = *at, *start = links->text.start, *end = cli_end(links->text);
    char c = take_unescaped(at, end);
    const char *next = *at;
    if (c == '/' || c == '?')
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
    if (c == '(' && follows_url(links, sign)) {
        const char *quoted = next;
        return is_quote(take_unescaped(&quoted, end)) ? quoted : next;
    }
    if (c != '=' || !cli_names_a_link(cli_between(skip_back(sign, start, "_"), sign)))
        return NULL;
    const char *value = next;
    char first = take_unescaped(&next, end);
    return is_quote(first) ? next : first == '/' ? value : NULL;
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
