/* Copies a log, with any JSON in it, line by line. */
#include <inttypes.h>

#include "../io/tally.h"
#include "json.h"
#include "json_scan.h"
#include "links.h"

/* How long, and for how much text, the output waits for the end of an object. */
enum { PATIENCE_MS = 1000, HELD_MAX = CLI_LINE_MAX };
enum { PLAIN_LINES_MAX = 64 };

typedef struct log_copy {
    cli_input *input;
    cli_json json;
    cli_tally tally;
    uint64_t ruined_line;                  /* the last that was reported */
    size_t without_brace, without_bracket; /* as for cli_input_find */
    cli_text plain[PLAIN_LINES_MAX]; /* lines just before the window, which one search will cover */
    size_t plain_count;
} log_copy;

static void write_held(cli_json *json) {
    cli_edits_write(&json->edits, cli_text_of(""), CLI_WRITE_ALL);
}

static void pass_on(cli_json *json, cli_input *input, size_t ending) {
    size_t len = json->text.len;
    cli_text text = {json->text.start, len + ending};
    json->place += text.len;
    /* Members that could not wait go after the object's last value, which this may be. */
    bool may_be_last = json->promises.len && json->expect == CLI_JSON_COMMA;
    cli_edits_write(&json->edits, text, may_be_last ? json->value_end : json->place);
    if (json->edits.held.len > HELD_MAX)
        write_held(json);
    for (size_t i = 0; i < 2; i++)
        json->ending[i] = (char)(i < ending ? text.start[len + i] : 0);
    cli_input_take(input, text.len);
}

/* Where JSON was lost sight of, nothing after it is known to be safe. */
static void copy_the_rest(cli_json *json, cli_input *input) {
    cli_json_drop_promises(json);
    do {
        cli_edits_write(&json->edits, input->window, CLI_WRITE_ALL);
        cli_input_take(input, input->window.len);
    } while (cli_input_more(input));
    cli_fail("%s, line %" PRIu64 ": %s; the rest is copied without times", input->name, input->line,
             json->obstacle);
}

static bool starts_like_json(cli_text line) {
    const char *first = cli_json_spaces(line.start, cli_end(line));
    return first < cli_end(line) && cli_is_one_of(*first, "{[\"");
}

static void report_ruined(log_copy *copy) {
    cli_json *json = &copy->json;
    if (json->ruined.status != SORTID_OK && copy->ruined_line != json->line) {
        cli_tally_bad(&copy->tally, json->line, json->ruined.message);
        copy->ruined_line = json->line;
    }
    json->ruined.status = SORTID_OK;
}

/* Most lines of a log need none of what JSON does. Places in the input do not count them. */
static void write_plain_lines(log_copy *copy) {
    if (copy->plain_count == 0)
        return;
    cli_json *json = &copy->json;
    const cli_text *line = copy->plain;
    cli_text text = cli_between(line->start, copy->input->window.start);
    cli_id_search search = {.marker = json->marker, .text = text, .ruined = &json->ruined};
    cli_links links = cli_links_in(*line);
    const char *copied = text.start;
    json->line = copy->input->line - copy->plain_count;
    for (cli_dated_id id; cli_next_id(&search, &id);) {
        for (; id.start >= cli_end(*line); json->line++)
            links = cli_links_in(*++line);
        if (id.is_ruined) {
            report_ruined(copy);
            continue;
        }
        const char *place = cli_after_any_link(&links, id.start, id.end);
        if (links.url.len && cli_is_in_link_definition(&links, id.start)) {
            cli_json_leave_unmarked(json);
            continue;
        }
        cli_write(copied, (size_t)(place - copied));
        cli_print_time(" [", id.time, "]");
        copied = place;
    }
    cli_write(copied, (size_t)(cli_end(text) - copied));
    copy->plain_count = 0;
}

/* Shortens json->text to the piece that was copied. False if the marking has to end here. */
static bool copy_json_line(cli_json *json, cli_input *input, bool is_cut, size_t ending) {
    bool was_in_json = json->level != NULL;
    size_t len = cli_json_walk(json, is_cut);
    if (is_cut && len == 0 && !json->obstacle) {
        if (!was_in_json && !json->level && !starts_like_json(json->text))
            return cli_input_refuse_long_line(input);
        json->obstacle = "a line over the limit of 16 MiB has no comma of JSON for 8 MiB";
    }
    if (json->obstacle)
        return false;
    json->text.len = len;
    pass_on(json, input, ending);
    return true;
}

static bool opens_json(log_copy *copy, const char *first, size_t *without, char opening) {
    cli_text line = copy->json.text;
    /* A list's next item may follow a comma. */
    const char *item = cli_json_spaces(first + (*first == ','), cli_end(line));
    for (; cli_input_find(copy->input, without, opening) < line.len; ++*without) {
        const char *at = line.start + *without;
        if (cli_json_may_open(at, cli_end(line), at > item))
            return true;
    }
    return false;
}

static bool is_plain_line(log_copy *copy, cli_text line) {
    const char *first = cli_json_spaces(line.start, cli_end(line));
    if (first == cli_end(line) || *first == '"')
        return first == cli_end(line);
    if (copy->without_brace < line.len && opens_json(copy, first, &copy->without_brace, '{'))
        return false;
    return copy->without_bracket >= line.len ||
           !opens_json(copy, first, &copy->without_bracket, '[');
}

static bool copy_line(log_copy *copy, bool is_cut, size_t ending) {
    cli_json *json = &copy->json;
    cli_input *input = copy->input;
    if (!json->level && !json->edits.held.len && !is_cut && is_plain_line(copy, json->text)) {
        copy->plain[copy->plain_count++] = json->text;
        cli_input_take(input, json->text.len + ending);
    } else {
        write_plain_lines(copy);
        json->line = input->line;
        if (!copy_json_line(json, input, is_cut, ending))
            return false;
        report_ruined(copy);
    }
    size_t taken = json->text.len + ending;
    cli_input_pass(&copy->without_brace, taken);
    cli_input_pass(&copy->without_bracket, taken);
    copy->tally.seen += !is_cut;
    input->line += !is_cut;
    /* To get more input moves the window, and may mean a long wait. */
    if (copy->plain_count == PLAIN_LINES_MAX ||
        cli_input_find(input, &input->without_lf, '\n') == input->window.len)
        write_plain_lines(copy);
    return true;
}

int cli_annotate_log(const cli_marker *marker, cli_input *input) {
    log_copy copy = {.input = input, .json = {.marker = marker}};
    cli_json *json = &copy.json;
    cli_print(input->has_bom ? CLI_BOM : "");
    for (bool goes_on = true; goes_on;) {
        size_t ending = 0;
        int patience_ms = json->edits.held.len ? PATIENCE_MS : 0;
        cli_peek found = cli_input_peek(input, patience_ms, &json->text, &ending);
        if (found == CLI_PEEK_IDLE)
            write_held(json);
        else
            goes_on = found != CLI_PEEK_END && copy_line(&copy, found == CLI_PEEK_LONG, ending);
    }
    write_plain_lines(&copy);
    if (json->obstacle)
        copy_the_rest(json, input);
    cli_json_break_off(json);
    write_held(json);
    cli_json_free(json);
    if (json->unmarked > 1)
        cli_warn("ids that were copied without their times: %" PRIu64, json->unmarked);
    int status = cli_tally_finish(&copy.tally, "lines");
    return json->obstacle ? CLI_FAILED : status;
}
