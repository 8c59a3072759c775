/* The CSV, log and JSON readers. The first byte picks the command, the second the size of reads. */
#include "json_check.h"
#include "streams.h"

static bool keeps_every_byte(const uint8_t *input, size_t len, const outcome *result) {
    size_t kept = 0;
    for (size_t i = 0; i < result->len && kept < len; i++)
        kept += result->bytes[i] == input[kept];
    return kept == len;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static char *commands[][7] = {
        {"sortid", "annotate", "--column", "id", NULL},
        {"sortid", "annotate", "--column", "id", "--scheme", "druuid", NULL},
        {"sortid", "annotate", "--column", "n\xc2\xb0, \"id\"", "--scheme", "ulid", NULL},
        {"sortid", "annotate", NULL},
        {"sortid", "annotate", "--scheme", "druuid", NULL},
        {"sortid", "inspect", "--json", NULL},
    };
    static outcome whole, pieces;
    if (size < 2)
        return 0;
    char **argv = commands[data[0] % (sizeof commands / sizeof *commands)];
    run_command(argv, data + 2, size - 2, SIZE_MAX, &whole);
    run_command(argv, data + 2, size - 2, 1 + data[1] % 16, &pieces);

    REQUIRE(whole.status == 0 || whole.status == 1);
    REQUIRE(whole.status == pieces.status && whole.messages == pieces.messages);
    REQUIRE(whole.len == pieces.len && memcmp(whole.bytes, pieces.bytes, whole.len) == 0);
    bool refused = whole.status == 1 && whole.len == 0;
    if (strcmp(argv[1], "annotate") == 0 && !refused)
        REQUIRE(keeps_every_byte(data + 2, size - 2, &whole));
    if (strcmp(argv[1], "annotate") != 0 || (argv[2] && strcmp(argv[2], "--column") == 0))
        return 0;

    streams.stalls = true;
    run_command(argv, data + 2, size - 2, 1 + data[1] % 16, &pieces);
    streams.stalls = false;
    REQUIRE(refused || keeps_every_byte(data + 2, size - 2, &pieces));
    if (is_json(data + 2, size - 2))
        REQUIRE(is_json(whole.bytes, whole.len) && is_json(pieces.bytes, pieces.len));
    return 0;
}
