/* A strict check of JSON's grammar that shares nothing with the command's reader. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct json_rest {
    const uint8_t *at;
    const uint8_t *end;
} json_rest;

static bool eat(json_rest *rest, const char *any) {
    bool found = rest->at < rest->end && *rest->at && strchr(any, *rest->at);
    rest->at += found;
    return found;
}

static bool eat_all(json_rest *rest, const char *any) {
    const uint8_t *start = rest->at;
    while (eat(rest, any))
        continue;
    return rest->at > start;
}

static bool eat_sign(json_rest *rest, const char *sign) {
    eat_all(rest, " \t\r\n");
    return eat(rest, sign);
}

static bool eat_string_tail(json_rest *rest) {
    while (!eat(rest, "\"")) {
        if (rest->at == rest->end || *rest->at < ' ')
            return false;
        if (*rest->at++ != '\\' || eat(rest, "\"\\/bfnrt"))
            continue;
        for (int i = 0; i < 5; i++)
            if (!eat(rest, i ? "0123456789abcdefABCDEF" : "u"))
                return false;
    }
    return true;
}

static bool eat_scalar(json_rest *rest) {
    static const char *const words[] = {"true", "false", "null"}, *const digits = "0123456789";
    for (size_t i = 0; i < 3; i++) {
        size_t len = strlen(words[i]);
        if ((size_t)(rest->end - rest->at) >= len && memcmp(rest->at, words[i], len) == 0) {
            rest->at += len;
            return true;
        }
    }
    eat(rest, "-");
    if (!(eat(rest, "0") || eat_all(rest, digits)) || (eat(rest, ".") && !eat_all(rest, digits)))
        return false;
    if (!eat(rest, "eE"))
        return true;
    eat(rest, "+-");
    return eat_all(rest, digits);
}

static bool eat_value(json_rest *rest) {
    if (eat_sign(rest, "\""))
        return eat_string_tail(rest);
    const char *closing = eat(rest, "{") ? "}" : eat(rest, "[") ? "]" : NULL;
    if (!closing)
        return eat_scalar(rest);
    if (eat_sign(rest, closing))
        return true;
    do {
        if (*closing == '}' &&
            !(eat_sign(rest, "\"") && eat_string_tail(rest) && eat_sign(rest, ":")))
            return false;
        if (!eat_value(rest))
            return false;
    } while (eat_sign(rest, ","));
    return eat_sign(rest, closing);
}

/* A number alone does not count: that is a line of a log. */
static bool is_json(const uint8_t *bytes, size_t len) {
    json_rest rest = {bytes, bytes + len}, start = rest;
    if (!eat_sign(&start, "{[\"") || !eat_value(&rest))
        return false;
    eat_all(&rest, " \t\r\n");
    return rest.at == rest.end;
}
