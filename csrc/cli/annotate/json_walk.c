/* Goes through a line, token by token in JSON and from id to id outside it. What stops being JSON
 * is text from there on, so no byte is read twice. */
#include "json.h"
#include "json_scan.h"
#include "links.h"

typedef struct json_walk {
    cli_json *json;
    const char *end;
    cli_id_search search;
    cli_dated_id id; /* the next, if `has_id` */
    bool has_id;
    cli_links links;
    const char *brace, *bracket; /* the next of each, or `end` */
    bool has_prefix;
} json_walk;

static void pass_id(json_walk *walk) {
    do
        walk->has_id = cli_next_id(&walk->search, &walk->id);
    while (walk->has_id && walk->id.is_ruined);
}

static bool has_id_before(const json_walk *walk, const char *end) {
    return walk->has_id && walk->id.end <= end;
}

/* ---- In JSON. Each function returns the end of its token, or NULL if there is none ---- */

/* For names and numbers, which cannot take brackets. */
static void pass_ids_in(json_walk *walk, cli_text text) {
    cli_links links = cli_links_in(text);
    for (; has_id_before(walk, cli_end(text)); pass_id(walk))
        cli_json_mark_if_broken(
            walk->json, cli_after_any_link(&links, walk->id.start, walk->id.end), walk->id.time);
}

static const char *walk_name(json_walk *walk, const char *at) {
    const char *end = at + 1;
    while (end < walk->end && *end != '"' && *end != '\\')
        end++;
    bool has_escapes = end == walk->end || *end++ == '\\';
    if (has_escapes && !(end = cli_json_string_end(at, walk->end)))
        return NULL;
    if (has_id_before(walk, end))
        pass_ids_in(walk, cli_between(at + 1, end - 1));
    cli_json_name(walk->json, cli_between(at, end), has_escapes);
    bool has_colon = end < walk->end && *end == ':';
    walk->json->expect = has_colon ? CLI_JSON_VALUE : CLI_JSON_COLON;
    return end + has_colon;
}

static bool is_all_of(const cli_dated_id *id, cli_text text) {
    return id->start == text.start && id->end == cli_end(text);
}

/* order_01ARZ… stands for one id, as a TypeID does. */
static bool is_prefixed_ulid(const json_walk *walk, cli_text text) {
    const size_t ulid_length = 26;
    sortid_found found;
    return !walk->json->marker->scheme && walk->id.start[-1] == '_' &&
           walk->id.start + ulid_length == cli_end(text) &&
           sortid_find_one(NULL, text.start, text.len, walk->json->marker->now, &found, NULL) ==
               SORTID_OK &&
           found.prefix_start == 0;
}

/* The sign before `at`, past any white space, which may be escaped. */
static const char *sign_before(const char *start, const char *at) {
    while (at > start && (at[-1] == ' ' || at[-1] == '\\' ||
                          (at - start > 1 && at[-2] == '\\' && cli_is_one_of(at[-1], "nrt"))))
        at--;
    return at > start ? at - 1 : NULL;
}

static bool is_escaped_quote(const char *start, const char *last) {
    return last && ((last > start && memcmp(last - 1, "\\\"", 2) == 0) ||
                    (last - start >= 5 && memcmp(last - 5, "\\u0022", 6) == 0));
}

/* Whether a string is a list, or has the start of an object in it. */
static bool holds_json(cli_text text) {
    const char *end = cli_end(text), *last = sign_before(text.start, end);
    if (*text.start == '[' && last && *last == ']')
        return true;
    for (const char *at = text.start; (at = cli_find_byte(at, end, '\\')) < end - 1; at += 2) {
        bool is_quote = at[1] == '"' || cli_json_code_unit(at, end) == '"';
        const char *sign = is_quote ? sign_before(text.start, at) : NULL;
        if (sign && *sign == '{')
            return true;
    }
    return false;
}

/* Whether the id is a bare number of JSON that is escaped in `text`. Brackets would spoil that. */
static bool is_in_escaped_json(const cli_dated_id *id, cli_text text, bool may_have_lists) {
    cli_text digits = cli_between(id->start + (*id->start == '-'), id->end);
    const char *sign =
        cli_count_digits(digits) == digits.len ? sign_before(text.start, id->start) : NULL;
    if (!sign || *sign == ':')
        return sign && is_escaped_quote(text.start, sign_before(text.start, sign));
    const char *next = cli_json_spaces(id->end, cli_end(text));
    return may_have_lists && cli_is_one_of(*sign, "[,") && next < cli_end(text) &&
           cli_is_one_of(*next, ",]\\");
}

/* As in {"href": "/orders/…"}. */
static bool is_relative_link(const cli_json *json, cli_text text) {
    return json->name.len && (*text.start == '?' || memchr(text.start, '/', text.len)) &&
           !memchr(text.start, ' ', text.len) &&
           cli_names_a_link((cli_text){json->name.start + 1, json->name.len - 2});
}

/* Marks the ids within a string. True if it stands for one id instead: it is that id, or a link,
 * whose last id is what it leads to. */
static bool read_string(json_walk *walk, cli_text text, sortid_time *time) {
    cli_json *json = walk->json;
    cli_json_meaning meaning = {CLI_JSON_OPEN, CLI_JSON_PLAIN};
    meaning = json->level ? json->level->value : meaning;
    cli_links links = cli_links_in(text);
    bool is_id = false;
    bool has_json = !is_all_of(&walk->id, text) && holds_json(text);
    bool is_link = is_relative_link(json, text);
    for (; has_id_before(walk, cli_end(text)); pass_id(walk)) {
        bool is_whole = is_all_of(&walk->id, text) || is_prefixed_ulid(walk, text);
        const char *place =
            is_whole ? walk->id.end : cli_after_any_link(&links, walk->id.start, walk->id.end);
        if ((is_whole && json->objects) || is_link || links.url.len == text.len) {
            is_id = true;
            *time = walk->id.time;
            if (meaning.rule == CLI_JSON_OPEN && json->objects)
                cli_json_mark_if_broken(json, cli_end(text), *time);
        } else if (meaning.rule == CLI_JSON_OPEN && meaning.role == CLI_JSON_PLAIN &&
                   !(has_json && is_in_escaped_json(&walk->id, text, true))) {
            cli_json_mark(json, place, walk->id.time);
        } else if (meaning.rule != CLI_JSON_NO_ID) {
            cli_json_leave_unmarked(json);
        }
    }
    return is_id;
}

static bool read_base64(json_walk *walk, cli_text text, sortid_time *time) {
    while (has_id_before(walk, cli_end(text)))
        pass_id(walk);
    walk->json->level->has_base64 = true;
    return cli_json_unescape(&text, &walk->json->unescaped) &&
           cli_json_marks_bytes(walk->json->marker, text, time);
}

static bool read_number(json_walk *walk, cli_text text, sortid_time *time) {
    *time = walk->id.time;
    bool is_id = walk->json->objects && is_all_of(&walk->id, text);
    pass_ids_in(walk, text);
    return is_id;
}

static const char *walk_scalar(json_walk *walk, const char *at) {
    bool quoted = *at == '"', is_id = false;
    const char *end =
        quoted ? cli_json_string_end(at, walk->end) : cli_json_scalar_end(at, walk->end);
    if (!end)
        return NULL;
    cli_json_level *level = walk->json->level;
    cli_json_role role = level ? level->value.role : CLI_JSON_PLAIN;
    cli_text text = cli_between(at + quoted, end - quoted);
    sortid_time time = 0;
    cli_json_start_value(walk->json, at);
    if (role == CLI_JSON_SUBTYPE)
        level->has_uuid_subtype = cli_is_word(text, "04") || cli_is_word(text, "4");
    if (role == CLI_JSON_BASE64 && quoted)
        is_id = read_base64(walk, text, &time);
    else if (role == CLI_JSON_UUID && text.len == CLI_UUID_DIGITS && !has_id_before(walk, end))
        is_id = cli_json_marks_hex(walk->json->marker, text.start, &time);
    else if (has_id_before(walk, end))
        is_id = quoted ? read_string(walk, text, &time) : read_number(walk, text, &time);
    cli_json_end_value(walk->json, end, is_id ? &time : NULL);
    return end;
}

static const char *walk_token(json_walk *walk, const char *at) {
    cli_json *json = walk->json;
    char closing = json->level->closing;
    cli_json_expect first = closing == '}' ? CLI_JSON_NAME : CLI_JSON_VALUE;
    if (*at == closing && (json->expect == first || json->expect == CLI_JSON_COMMA)) {
        cli_json_close(json, at + 1);
        return at + 1;
    }
    switch (json->expect) {
    case CLI_JSON_NAME:
        return *at == '"' ? walk_name(walk, at) : NULL;
    case CLI_JSON_COLON:
        json->expect = CLI_JSON_VALUE;
        return *at == ':' ? at + 1 : NULL;
    case CLI_JSON_COMMA:
        json->expect = first;
        return *at == ',' ? at + 1 : NULL;
    default:
        if (*at != '{' && *at != '[')
            return walk_scalar(walk, at);
        cli_json_open(json, at, *at == '{' ? '}' : ']');
        return at + 1;
    }
}

/* ---- Outside JSON ---- */

static const char *find_opening(json_walk *walk, const char *at) {
    if (!walk->brace || walk->brace < at)
        walk->brace = cli_find_byte(at, walk->end, '{');
    if (!walk->bracket || walk->bracket < at)
        walk->bracket = cli_find_byte(at, walk->end, '[');
    return walk->brace < walk->bracket ? walk->brace : walk->bracket;
}

/* A string that is a document of its own, or a line cut out of indented JSON. Else NULL. */
static const char *walk_leading_string(json_walk *walk, const char *at) {
    const char *end = cli_json_string_end(at, walk->end);
    const char *next = end ? cli_json_spaces(end, walk->end) : NULL;
    if (!next)
        return NULL;
    if (next < walk->end && *next == ':') {
        cli_json_open(walk->json, at, '}');
        if (walk->json->level)
            walk->json->level->is_fragment = true;
        return at;
    }
    next = cli_json_spaces(next + (next < walk->end && *next == ','), walk->end);
    return next == walk->end ? walk_scalar(walk, at) : NULL;
}

/* Marks the text up to where JSON may start, and opens that. */
static const char *walk_text(json_walk *walk, const char *at) {
    cli_json *json = walk->json;
    const char *next = at == json->first && *at == '"' ? walk_leading_string(walk, at) : NULL;
    if (next)
        return next;
    const char *opening = find_opening(walk, at);
    if (cli_json_spaces(at + (*at == ','), opening) < opening) {
        /* Numbers in square brackets before this text were no JSON either. */
        if (json->promises.len)
            cli_json_break_off(json);
        walk->has_prefix = true;
    }
    for (; walk->has_id && walk->id.start < opening; pass_id(walk)) {
        const char *place = cli_after_any_link(&walk->links, walk->id.start, walk->id.end);
        if (is_in_escaped_json(&walk->id, json->text, false) ||
            cli_is_in_link_definition(&walk->links, walk->id.start))
            cli_json_leave_unmarked(json);
        else
            cli_json_mark(json, place, walk->id.time);
    }
    if (opening == walk->end)
        return opening;
    if (cli_json_may_open(opening, walk->end, walk->has_prefix) &&
        !(walk->has_prefix && cli_is_in_link(&walk->links, opening))) {
        cli_json_open(json, opening, *opening == '{' ? '}' : ']');
    } else if (!walk->has_prefix) {
        cli_json_break_off(json);
        walk->has_prefix = true;
    }
    return opening + 1;
}

static void end_text(json_walk *walk, bool ends_line) {
    cli_json *json = walk->json;
    if (ends_line && json->level && json->level->is_fragment &&
        (json->expect == CLI_JSON_NAME || json->expect == CLI_JSON_COMMA))
        cli_json_close(json, walk->end);
    cli_json_keep_name(json);
    if (json->objects == 0 && json->promises.len) {
        if (walk->has_prefix)
            cli_json_leave_unmarked(json);
        cli_json_drop_promises(json);
    }
}

size_t cli_json_walk(cli_json *json, bool is_cut) {
    cli_text text = json->text;
    json_walk walk = {.json = json,
                      .end = cli_end(text),
                      .search = {.marker = json->marker, .text = text, .ruined = &json->ruined},
                      .links = cli_links_in(text)};
    const char *at = json->first = cli_json_spaces(text.start, walk.end);
    const char *enough = is_cut ? text.start + text.len / 2 : walk.end;
    pass_id(&walk);
    while (at < walk.end && !json->obstacle) {
        const char *next = json->level ? walk_token(&walk, at) : walk_text(&walk, at);
        if (!next && is_cut && *at == '"' && !cli_json_string_end(at, walk.end))
            return 0;
        if (!next) {
            cli_json_break_off(json);
            walk.has_prefix |= at != json->first;
        } else if (at >= enough && *at == ',' && next == at + 1) {
            end_text(&walk, false);
            return (size_t)(next - text.start);
        } else {
            at = cli_json_spaces(next, walk.end);
        }
    }
    if (is_cut)
        return 0;
    if (json->level || json->promises.len)
        end_text(&walk, true);
    return text.len;
}
