/* The time parser, alone and through a command. */
#include "../../../csrc/cli/io/times.h"
#include "streams.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const sortid_time now = INT64_C(1700000000) * SORTID_SECOND;
    sortid_time time = 0, again = 0;
    sortid_error why = {.status = SORTID_OK};
    if (!cli_parse_time((cli_text){(const char *)data, size}, now, &time, &why)) {
        REQUIRE(why.status != SORTID_OK && why.message[0]);
        return 0;
    }
    REQUIRE(cli_age(time, now).text[0]);
    if (time > -20000 * CLI_YEAR && time < 20000 * CLI_YEAR) {
        cli_phrase utc = cli_utc_time(time), local = cli_local_time(time, true);
        REQUIRE(cli_parse_time(cli_text_of(utc.text), now, &again, &why) && again == time);
        REQUIRE(local.text[0]);
    }

    static outcome result;
    char text[128] = "";
    memcpy(text, data, size < sizeof text ? size : sizeof text - 1);
    char *argv[] = {"sortid", "range", "druuid", "--from", text, "--to", text, NULL};
    run_command(argv, data, 0, 1, &result);
    REQUIRE((result.status == 0) == (result.len > 0));
    return 0;
}
