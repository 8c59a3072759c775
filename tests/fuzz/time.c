/* Input: a time as text. One that is accepted is written so that it reads back the same. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    sortid_time time = 0, back;
    char text[SORTID_TIME_SIZE];
    memcpy(&time, data, size < sizeof time ? size : sizeof time);
    REQUIRE(sortid_format_time(time, text, sizeof text) < sizeof text);
    if (succeeded(sortid_parse_duration((const char *)data, size, &back, &why)))
        REQUIRE(back >= 0 && back % SORTID_MILLISECOND == 0);
    if (!succeeded(sortid_parse_time((const char *)data, size, &time, &why)))
        return 0;
    REQUIRE(time != SORTID_NOW);
    size_t length = sortid_format_time(time, text, sizeof text);
    if (succeeded(sortid_parse_time(text, length, &back, &why)))
        REQUIRE(back == time);
    else
        REQUIRE(text[0] == '+' || text[0] == '-'); /* only the remotest years are refused */
    return 0;
}
