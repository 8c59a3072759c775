/* A member whose value is an id, or a list of ids, gains a neighbour NAME_time, so that no value
 * changes. An id inside a longer string gets its time in that string. */
#include <stddef.h>
#include <stdlib.h>

#include "annotate.h"
#include "json_scan.h"

enum { JSON_DEPTH_MAX = 200, UNDERSCORES_MAX = 64, TIME_SUFFIX_LENGTH = sizeof "_time" - 1 };

/* A line is walked twice: to check it and gather its names, and then to mark it. */
typedef struct json_walk {
    const cli_marker *marker;
    cli_json_names *names;
    const char *end;
    const char *copied;
    bool marking;
    bool too_big;
} json_walk;

static const char *walk_value(json_walk *walk, const char *at, int depth, bool *holds_id);

static cli_text between(const char *start, const char *end) {
    return (cli_text){start, (size_t)(end - start)};
}

static void copy_up_to(json_walk *walk, const char *at) {
    cli_write(walk->copied, (size_t)(at - walk->copied));
    walk->copied = at;
}

/* ---- Names: a new member must not hide one that is there ---- */

/* Keeps the STEM of each name that is STEM_time and any underscores. */
static void gather_name(json_walk *walk, cli_text name) {
    cli_json_names *names = walk->names;
    size_t underscores = 0;
    for (; name.len && name.start[name.len - 1] == '_'; name.len--)
        underscores++;
    if (name.len < TIME_SUFFIX_LENGTH)
        return;
    name.len -= TIME_SUFFIX_LENGTH;
    if (memcmp(name.start + name.len, "_time", TIME_SUFFIX_LENGTH) != 0)
        return;
    walk->too_big |= underscores > UNDERSCORES_MAX;
    if (names->count == names->cap) {
        cli_text *larger = realloc(names->names, (2 * names->cap + 16) * sizeof *larger);
        walk->too_big |= !larger;
        if (!larger)
            return;
        names->names = larger;
        names->cap = 2 * names->cap + 16;
    }
    names->names[names->count++] = name;
}

static size_t underscores_after(cli_text stem) {
    return strspn(stem.start + stem.len + TIME_SUFFIX_LENGTH, "_");
}

static int compare_stems(const void *left, const void *right) {
    const cli_text *a = left, *b = right;
    return a->len != b->len ? (a->len > b->len) - (a->len < b->len)
                            : memcmp(a->start, b->start, a->len);
}

/* Sorts the names, keeping for each stem the one with most underscores. */
static void index_names(cli_json_names *names) {
    if (names->count < 2)
        return;
    qsort(names->names, names->count, sizeof *names->names, compare_stems);
    size_t last = 0, most = underscores_after(names->names[0]);
    for (size_t i = 1; i < names->count; i++) {
        size_t underscores = underscores_after(names->names[i]);
        bool is_new = compare_stems(&names->names[last], &names->names[i]) != 0;
        if (is_new || underscores > most) {
            last += is_new;
            names->names[last] = names->names[i];
            most = underscores;
        }
    }
    names->count = last + 1;
}

static void start_time_member(json_walk *walk, cli_text name, const char *after) {
    const cli_json_names *names = walk->names;
    const cli_text *taken =
        names->count ? bsearch(&name, names->names, names->count, sizeof name, compare_stems)
                     : NULL;
    copy_up_to(walk, after);
    cli_write(",\"", 2);
    cli_write(name.start, name.len);
    cli_write("_time", TIME_SUFFIX_LENGTH);
    for (size_t i = taken ? underscores_after(*taken) + 1 : 0; i > 0; i--)
        cli_write("_", 1);
    cli_write("\":", 2);
}

/* ---- Values ---- */

static bool is_id_value(const json_walk *walk, const char *start, const char *end,
                        sortid_time *time) {
    bool quoted = *start == '"';
    return *start != '{' && *start != '[' &&
           cli_marks_word(walk->marker, between(start + quoted, end - quoted), time);
}

/* Each stretch between escapes is marked on its own, so no escape is ever split. */
static void mark_string(json_walk *walk, const char *at, const char *end) {
    while ((size_t)(end - at) >= walk->marker->shortest) {
        const char *escape = memchr(at, '\\', (size_t)(end - at)), *stop = escape ? escape : end;
        copy_up_to(walk, at);
        cli_mark_text(walk->marker, between(at, stop));
        walk->copied = stop;
        ptrdiff_t escape_len = escape && escape[1] == 'u' ? 6 : 2;
        at = end - stop > escape_len ? stop + escape_len : end;
    }
}

/* Prints the times of a list that has been checked, with null for what is no id. */
static void print_list_times(const json_walk *walk, const char *at) {
    json_walk skip = {.end = walk->end};
    do {
        cli_write(at, 1);
        const char *start = cli_json_spaces(at + 1, walk->end);
        at = walk_value(&skip, start, 0, NULL);
        sortid_time time;
        if (is_id_value(walk, start, at, &time))
            cli_print_time("\"", time, "\"");
        else
            cli_print("null");
        at = cli_json_spaces(at, walk->end);
    } while (*at == ',');
    cli_print("]");
}

static const char *walk_scalar(json_walk *walk, const char *at, bool *is_id, sortid_time *time) {
    bool quoted = *at == '"';
    const char *end =
        quoted ? cli_json_string_end(at, walk->end) : cli_json_scalar_end(at, walk->end);
    if (!end || !walk->marking || (size_t)(end - at) < walk->marker->shortest)
        return end;
    if (is_id && is_id_value(walk, at, end, time))
        *is_id = true;
    else if (quoted)
        mark_string(walk, at + 1, end - 1);
    return end;
}

static const char *walk_member(json_walk *walk, const char *at, int depth) {
    const char *end = at < walk->end && *at == '"' ? cli_json_string_end(at, walk->end) : NULL;
    if (!end)
        return NULL;
    cli_text name = between(at + 1, end - 1);
    at = cli_json_spaces(end, walk->end);
    if (at == walk->end || *at != ':' || (at = cli_json_spaces(at + 1, walk->end)) == walk->end)
        return NULL;
    if (walk->names && !walk->marking)
        gather_name(walk, name);
    bool holds_id = false;
    sortid_time time = 0;
    end = *at == '[' || *at == '{' ? walk_value(walk, at, depth, &holds_id)
                                   : walk_scalar(walk, at, &holds_id, &time);
    if (holds_id) {
        start_time_member(walk, name, end);
        if (*at == '[')
            print_list_times(walk, at);
        else
            cli_print_time("\"", time, "\"");
    }
    return end;
}

/* With `holds_id`, the value is a member's: ids directly in a list are noted there, not marked. */
static const char *walk_value(json_walk *walk, const char *at, int depth, bool *holds_id) {
    sortid_time time;
    if (at == walk->end)
        return NULL;
    if (*at != '{' && *at != '[')
        return walk_scalar(walk, at, holds_id, &time);
    if (depth == JSON_DEPTH_MAX) {
        walk->too_big = true;
        return NULL;
    }
    char closing = *at == '{' ? '}' : ']';
    at = cli_json_spaces(at + 1, walk->end);
    if (at < walk->end && *at == closing)
        return at + 1;
    for (;;) {
        bool nested = at < walk->end && (*at == '{' || *at == '[');
        at = closing == '}' ? walk_member(walk, at, depth + 1)
                            : walk_value(walk, at, depth + 1, nested ? NULL : holds_id);
        if (!at || (at = cli_json_spaces(at, walk->end)) == walk->end)
            return NULL;
        if (*at != ',')
            return *at == closing ? at + 1 : NULL;
        at = cli_json_spaces(at + 1, walk->end);
    }
}

/* A value, or as in indented JSON one member; either may have a comma after it. */
static bool walk_line(json_walk *walk, const char *start) {
    const char *at = *start == '"' ? walk_member(walk, start, 0) : NULL;
    if (!at)
        at = walk_value(walk, start, 0, NULL);
    if (!at)
        return false;
    at = cli_json_spaces(at, walk->end);
    return cli_json_spaces(at + (at < walk->end && *at == ','), walk->end) == walk->end;
}

bool cli_mark_json(const cli_marker *marker, cli_text line, cli_json_names *names) {
    json_walk walk = {marker, names, line.start + line.len, line.start, false, false};
    const char *start = cli_json_spaces(line.start, walk.end);
    if (start == walk.end || (*start != '{' && *start != '[' && *start != '"'))
        return false;
    names->count = 0;
    if (!walk_line(&walk, start) && !walk.too_big)
        return false;
    /* What cannot be checked may be JSON, so it is copied as it is. */
    if (!walk.too_big) {
        index_names(names);
        walk.marking = true;
        walk_line(&walk, start);
    }
    copy_up_to(&walk, walk.end);
    return true;
}
