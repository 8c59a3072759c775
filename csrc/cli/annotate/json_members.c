/* A member whose value is an id, or a list with ids, gains a neighbour NAME_time, so that no value
 * changes. Its name is certain only at the object's end, and until then it is a promise. */
#include <inttypes.h>

#include "json.h"
#include "json_scan.h"

enum { UNDERSCORES_MAX = 64 };

typedef struct json_promise {
    uint64_t edit;
    char *member; /* NULL for brackets that only broken JSON gets */
    uint32_t len, name_start, name_end;
    bool is_ref_id;
} json_promise;

static bool has_memory(cli_json *json, bool got) {
    if (!got)
        json->obstacle = "out of memory";
    return got;
}

static bool may_note_more(cli_json *json) {
    if (json->draft.len + json->promises.len + json->promised_bytes + json->names.len >
        CLI_JSON_NOTES_MAX)
        json->obstacle = "an object or list needs more than the limit of 64 MiB";
    return !json->obstacle;
}

static bool add_edit(cli_json *json, cli_edit edit) {
    cli_edit *added = cli_pile_push(&json->edits.queue, sizeof edit);
    if (added)
        *added = edit;
    return has_memory(json, added);
}

void cli_json_mark(cli_json *json, const char *at, sortid_time time) {
    add_edit(json, (cli_edit){cli_json_place(json, at), time, NULL, 0, CLI_EDIT_BRACKETS});
}

void cli_json_leave_unmarked(cli_json *json) {
    if (json->unmarked++ == 0)
        cli_warn("line %" PRIu64
                 ": an id is copied without its time, which has no safe place there",
                 json->line);
}

/* ---- The draft: a comma, the line break and indentation, the name, and then the value ---- */

static void draft(cli_json *json, cli_text text) {
    if (may_note_more(json))
        has_memory(json, cli_pile_append(&json->draft, text));
}

/* Starts a new line if the token at `at` does. */
static bool draft_indentation(cli_json *json, const char *at) {
    if (at != json->first || !json->ending[0] || json->level->is_fragment)
        return false;
    draft(json, cli_text_of(json->ending));
    draft(json, cli_between(json->text.start, at));
    return true;
}

static void draft_time(cli_json *json, sortid_time time) {
    char quoted[SORTID_TIME_SIZE + 2] = "\"";
    size_t len = 1 + sortid_format_time(time, quoted + 1, SORTID_TIME_SIZE);
    quoted[len++] = '"';
    draft(json, (cli_text){quoted, len});
}

void cli_json_keep_name(cli_json *json) {
    cli_text name = json->name;
    if (!name.len || !json->level)
        return;
    json->name.len = 0;
    draft(json, cli_text_of(","));
    bool has_own_line = draft_indentation(json, name.start);
    json->level->name_start = json->draft.len + 1;
    draft(json, (cli_text){name.start, name.len - 1});
    draft(json, cli_text_of("_time\""));
    json->level->name_end = json->draft.len - 1;
    const char *end = cli_end(json->text), *colon = cli_json_spaces(cli_end(name), end);
    if (has_own_line && colon < end && *colon == ':')
        draft(json, cli_between(cli_end(name), cli_json_spaces(colon + 1, end)));
    else
        draft(json, cli_text_of(":"));
}

/* ---- Promises ---- */

static json_promise *promise(cli_json *json, const char *at, sortid_time time) {
    uint64_t number = cli_edits_next_number(&json->edits);
    if (!may_note_more(json) ||
        !add_edit(json, (cli_edit){cli_json_place(json, at), time, NULL, 0, CLI_EDIT_UNDECIDED}))
        return NULL;
    json_promise *made = cli_pile_push(&json->promises, sizeof *made);
    if (has_memory(json, made))
        *made = (json_promise){.edit = number};
    return made;
}

void cli_json_mark_if_broken(cli_json *json, const char *at, sortid_time time) {
    promise(json, at, time);
}

static void promise_draft(cli_json *json, const cli_json_level *level, const char *at) {
    size_t start = level->draft_start, len = json->draft.len - start;
    json_promise *made = promise(json, at, 0);
    if (!made)
        return;
    made->member = malloc(len);
    if (!has_memory(json, made->member))
        return;
    memcpy(made->member, json->draft.bytes + start, len);
    made->len = (uint32_t)len;
    made->name_start = (uint32_t)(level->name_start - start);
    made->name_end = (uint32_t)(level->name_end - start);
    made->is_ref_id = level->value.role == CLI_JSON_REF_ID;
    json->promised_bytes += len;
}

/* Ends the promises from `start` on. Members that are still there are dropped. */
static void end_promises(cli_json *json, size_t start, bool is_broken) {
    for (size_t at = start; at < json->promises.len; at += sizeof(json_promise)) {
        json_promise *made = cli_pile_at(&json->promises, at);
        cli_edit *edit = cli_edits_find(&json->edits, made->edit);
        bool wants_brackets = is_broken && !made->member;
        if (edit && edit->kind == CLI_EDIT_UNDECIDED)
            edit->kind = wants_brackets ? CLI_EDIT_BRACKETS : CLI_EDIT_NOTHING;
        else if (wants_brackets)
            cli_json_leave_unmarked(json);
        json->promised_bytes -= made->len;
        free(made->member);
    }
    json->promises.len = start;
}

static bool set_name_apart(cli_json *json, json_promise *made, const cli_json_time_name *names,
                           size_t count) {
    cli_text name = {made->member + made->name_start, made->name_end - made->name_start};
    if (!has_memory(json, cli_json_unescape(&name, &json->unescaped)))
        return false;
    size_t underscores = cli_json_underscores_for(name, names, count);
    char *longer =
        underscores <= UNDERSCORES_MAX ? realloc(made->member, made->len + underscores) : NULL;
    if (!longer) {
        cli_json_leave_unmarked(json);
        return false;
    }
    char *gap = longer + made->name_end;
    memmove(gap + underscores, gap, made->len - made->name_end);
    memset(gap, '_', underscores);
    made->member = longer;
    made->len += (uint32_t)underscores;
    json->promised_bytes += underscores;
    return true;
}

/* If the output could not wait, the member goes to the end of the object. */
static void add_member(cli_json *json, json_promise *made) {
    uint64_t last = json->value_end > json->edits.written ? json->value_end : json->edits.written;
    cli_edit *edit = cli_edits_find(&json->edits, made->edit);
    cli_edit member = {edit ? edit->place : last, 0, made->member, made->len, CLI_EDIT_TEXT};
    if (edit)
        *edit = member;
    else if (!add_edit(json, member))
        return;
    made->member = NULL;
}

static void keep_promises(cli_json *json, const cli_json_level *object) {
    size_t count = (json->names.len - object->names_start) / sizeof(cli_json_time_name);
    cli_json_time_name *names = count ? cli_pile_at(&json->names, object->names_start) : NULL;
    if (count)
        cli_json_sort_names(names, count);
    for (size_t at = object->promises_start; at < json->promises.len; at += sizeof(json_promise)) {
        json_promise *made = cli_pile_at(&json->promises, at);
        if (made->member && !(made->is_ref_id && object->has_ref && object->has_time) &&
            (!count || set_name_apart(json, made, names, count)))
            add_member(json, made);
    }
    end_promises(json, object->promises_start, false);
}

void cli_json_drop_promises(cli_json *json) {
    end_promises(json, 0, false);
}

void cli_json_break_off(cli_json *json) {
    end_promises(json, 0, true);
    json->level = NULL;
    json->levels.len = json->draft.len = json->names.len = json->objects = json->name.len = 0;
}

void cli_json_free(cli_json *json) {
    cli_pile *piles[] = {&json->levels, &json->draft, &json->promises, &json->names,
                         &json->unescaped};
    cli_edits_free(&json->edits);
    for (size_t i = 0; i < CLI_COUNT(piles); i++)
        free(piles[i]->bytes);
}

/* ---- Values ---- */

void cli_json_name(cli_json *json, cli_text quoted, bool has_escapes) {
    cli_json_level *object = json->level;
    cli_text name = {quoted.start + 1, quoted.len - 2};
    if (has_escapes && !has_memory(json, cli_json_unescape(&name, &json->unescaped)))
        return;
    object->value = cli_json_meaning_of(name, object->rule);
    object->has_ref |= object->value.role == CLI_JSON_REF;
    json->name = quoted;
    cli_json_time_name parts;
    if (cli_json_is_time_name(name, &parts) && may_note_more(json))
        has_memory(json, cli_pile_append(&json->names, (cli_text){(char *)&parts, sizeof parts}));
}

void cli_json_start_value(cli_json *json, const char *at) {
    cli_json_level *list = json->level;
    if (!list || !list->has_name)
        return;
    if (list->has_items)
        draft(json, cli_text_of(","));
    list->has_items = true;
    draft_indentation(json, at);
}

static void note_id(cli_json *json, const char *end, sortid_time time) {
    cli_json_level *level = json->level;
    cli_json_rule rule = level ? level->value.rule : CLI_JSON_SEALED;
    if (rule == CLI_JSON_NO_ID)
        return;
    if (rule == CLI_JSON_SEALED || (level->closing == ']' && !level->has_name) ||
        (rule == CLI_JSON_WRAPPED && level->has_time)) {
        cli_json_leave_unmarked(json);
        return;
    }
    if (rule == CLI_JSON_WRAPPED || level->has_name || level->value.role == CLI_JSON_REF_ID) {
        level->has_time = true;
        level->time = time;
        level->has_wrapper |= rule == CLI_JSON_WRAPPED;
    }
    if (rule != CLI_JSON_OPEN)
        return;
    cli_json_keep_name(json);
    draft_time(json, time);
    if (!level->has_name)
        promise_draft(json, level, end);
}

static void finish_value(cli_json *json, const char *end) {
    if (json->level && json->level->closing == '}')
        json->draft.len = json->level->draft_start;
    json->name.len = 0;
    json->value_end = cli_json_place(json, end);
    json->expect = CLI_JSON_COMMA;
}

void cli_json_end_value(cli_json *json, const char *end, const sortid_time *time) {
    if (time)
        note_id(json, end, *time);
    else if (json->level && json->level->has_name)
        draft(json, cli_text_of("null"));
    finish_value(json, end);
}

/* ---- Objects and lists ---- */

void cli_json_open(cli_json *json, const char *at, char closing) {
    if (json->levels.len == CLI_JSON_DEPTH_MAX * sizeof(cli_json_level)) {
        json->obstacle = "JSON is nested deeper than the limit of 100000";
        return;
    }
    cli_json_start_value(json, at);
    cli_json_keep_name(json);
    const cli_json_level *outer = json->level;
    cli_json_rule rule = outer ? outer->value.rule : CLI_JSON_OPEN;
    if (closing == ']' && rule == CLI_JSON_WRAPPED)
        rule = CLI_JSON_SEALED;
    bool has_name = closing == ']' && rule == CLI_JSON_OPEN && json->objects > 0;
    cli_json_level *level = cli_pile_push(&json->levels, sizeof *level);
    if (!has_memory(json, level))
        return;
    *level = (cli_json_level){.closing = closing,
                              .has_name = has_name,
                              .rule = rule,
                              .value = {rule, CLI_JSON_PLAIN},
                              .draft_start = json->draft.len,
                              .promises_start = json->promises.len,
                              .names_start = json->names.len};
    json->level = level;
    json->objects += closing == '}';
    json->expect = closing == '}' ? CLI_JSON_NAME : CLI_JSON_VALUE;
    if (has_name)
        draft(json, cli_text_of("["));
}

static void leave_level(cli_json *json) {
    json->levels.len -= sizeof *json->level;
    json->level = json->levels.len ? json->level - 1 : NULL;
}

static void close_list_with_ids(cli_json *json, const char *end) {
    draft_indentation(json, end - 1);
    draft(json, cli_text_of("]"));
    cli_json_level *outer = json->level - 1;
    leave_level(json);
    if (outer->has_name)
        outer->has_time = true;
    else
        promise_draft(json, outer, end);
    finish_value(json, end);
}

/* Whether the object stands for one id. Without $ref, $id is a member like any other. */
static bool is_wrapped_id(const cli_json_level *object) {
    return object->has_time && (object->has_wrapper || object->has_ref) &&
           (!object->has_base64 || object->has_uuid_subtype);
}

void cli_json_close(cli_json *json, const char *end) {
    const cli_json_level *level = json->level;
    if (level->closing == ']' && level->has_time) {
        close_list_with_ids(json, end);
        return;
    }
    if (level->closing == '}') {
        if (json->promises.len > level->promises_start)
            keep_promises(json, level);
        json->names.len = level->names_start;
        json->objects--;
    }
    bool is_id = is_wrapped_id(level);
    sortid_time time = level->time;
    json->draft.len = level->draft_start;
    leave_level(json);
    if (is_id && json->level && json->level->value.rule == CLI_JSON_OPEN && json->objects)
        cli_json_mark_if_broken(json, end, time);
    cli_json_end_value(json, end, is_id ? &time : NULL);
}
