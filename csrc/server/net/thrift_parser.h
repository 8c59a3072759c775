/* Reads calls in Thrift's framed transport and binary protocol. */
#pragma once

#include <stdint.h>

#include "net/span.h"

enum { THRIFT_FRAME_MAX = 4096 };
#define THRIFT_VERSION UINT32_C(0x80010000)

enum thrift_message { THRIFT_CALL = 1, THRIFT_REPLY = 2, THRIFT_EXCEPTION = 3 };

enum thrift_type {
    THRIFT_STOP = 0,
    THRIFT_BOOL = 2,
    THRIFT_BYTE = 3,
    THRIFT_DOUBLE = 4,
    THRIFT_I16 = 6,
    THRIFT_I32 = 8,
    THRIFT_I64 = 10,
    THRIFT_STRING = 11,
    THRIFT_STRUCT = 12,
    THRIFT_MAP = 13,
    THRIFT_SET = 14,
    THRIFT_LIST = 15,
    THRIFT_UUID = 16
};

typedef enum thrift_result {
    THRIFT_INCOMPLETE,
    THRIFT_PARSED,
    THRIFT_TOO_LARGE,
    THRIFT_MALFORMED
} thrift_result;

typedef struct thrift_call {
    size_t size; /* of the frame, with its length */
    span method;
    uint32_t number;
    span user_agent; /* field 1, if that is a string */
} thrift_call;

thrift_result thrift_parse(const char *input, size_t len, thrift_call *out);
/* Twitter's rule: an ASCII letter, then letters, digits and hyphens. */
bool thrift_is_user_agent(span text);
