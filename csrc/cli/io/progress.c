#include <inttypes.h>

#include "output.h"
#include "system.h"

static struct {
    bool wanted;
    bool visible;
    uint64_t total;
    const char *unit;
    sortid_time due;
} progress;

void cli_progress_start(uint64_t total, const char *unit) {
    /* Output that scrolls by on the terminal is its own progress. */
    progress.wanted = cli_system_takes_escapes(CLI_STDERR) && !cli_system_is_terminal(CLI_STDOUT);
    progress.total = total;
    progress.unit = unit;
    progress.due = cli_system_now() + SORTID_SECOND;
}

void cli_progress(uint64_t done) {
    if (!progress.wanted)
        return;
    sortid_time now = cli_system_now();
    if (now < progress.due)
        return;
    progress.due = now + SORTID_SECOND / 5;
    char line[128];
    int len = progress.total >= done && progress.total
                  ? snprintf(line, sizeof line, "\r%" PRIu64 " of %" PRIu64 " %s (%d%%)\033[K",
                             done, progress.total, progress.unit,
                             (int)(100.0 * (double)done / (double)progress.total))
                  : snprintf(line, sizeof line, "\r%" PRIu64 " %s\033[K", done, progress.unit);
    progress.visible = cli_system_write(CLI_STDERR, line, (size_t)len) == 0;
}

void cli_progress_clear(void) {
    if (progress.visible)
        (void)cli_system_write(CLI_STDERR, "\r\033[K", 4);
    progress.visible = false;
}
