#include "edits.h"

#include "annotate.h"

static void write_up_to(cli_edits *edits, cli_text *text, uint64_t place) {
    size_t len = (size_t)(place - edits->written);
    cli_write(text->start, len);
    *text = cli_after(*text, len);
    edits->written = place;
}

/* `text` starts where the output has come to. Returns the part that must wait. */
static cli_text write_decided(cli_edits *edits, cli_text text, uint64_t limit) {
    uint64_t end = edits->written + text.len;
    size_t done = 0;
    for (; done < edits->queue.len; done += sizeof(cli_edit), edits->first++) {
        const cli_edit *edit = cli_pile_at(&edits->queue, done);
        if (edit->place > end)
            break;
        if (edit->kind == CLI_EDIT_UNDECIDED && limit != CLI_WRITE_ALL) {
            end = edit->place;
            break;
        }
        if (edit->kind == CLI_EDIT_BRACKETS) {
            write_up_to(edits, &text, edit->place);
            cli_print_time(" [", edit->time, "]");
        } else if (edit->kind == CLI_EDIT_TEXT) {
            write_up_to(edits, &text, edit->place);
            cli_write(edit->text, edit->len);
            free(edit->text);
        }
    }
    cli_pile_drop_front(&edits->queue, done);
    end = limit < end ? limit : end;
    if (end > edits->written)
        write_up_to(edits, &text, end);
    return text;
}

void cli_edits_write(cli_edits *edits, cli_text text, uint64_t limit) {
    cli_pile *held = &edits->held;
    if (held->len == 0)
        text = write_decided(edits, text, limit);
    if (held->len + text.len == 0)
        return;
    /* Without the memory to wait, it goes on at once. */
    bool fits = cli_pile_append(held, text);
    cli_text all = {held->len ? held->bytes : "", held->len};
    cli_pile_drop_front(held,
                        all.len - write_decided(edits, all, fits ? limit : CLI_WRITE_ALL).len);
    if (!fits)
        write_decided(edits, text, CLI_WRITE_ALL);
}

void cli_edits_free(cli_edits *edits) {
    for (size_t at = 0; at < edits->queue.len; at += sizeof(cli_edit))
        free(((cli_edit *)cli_pile_at(&edits->queue, at))->text);
    free(edits->queue.bytes);
    free(edits->held.bytes);
}
