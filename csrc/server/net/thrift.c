/* Twitter's Snowflake service. snowflake.thrift describes it. */
#include "clock.h"
#include "lease/lease.h"
#include "metrics.h"
#include "net/connection.h"
#include "net/thrift_parser.h"
#include "report.h"

enum exception_type { UNKNOWN_METHOD = 1, INTERNAL_ERROR = 6 };

static const span get_id = {"get_id", 6};

static void add_number(buffer *out, uint64_t number, size_t len) {
    unsigned char bytes[8];
    for (size_t i = len; i--; number >>= 8)
        bytes[i] = (unsigned char)number;
    buffer_add(out, bytes, len);
}

static void add_string(buffer *out, span text) {
    add_number(out, text.len, 4);
    buffer_add(out, text.data, text.len);
}

static void add_field(buffer *out, enum thrift_type type, uint16_t id) {
    add_number(out, (uint64_t)type << 16 | id, 3);
}

static void begin_message(connection *client, enum thrift_message kind, span method,
                          size_t fields_size) {
    add_number(&client->out, 4 + 4 + method.len + 4 + fields_size + 1, 4);
    add_number(&client->out, THRIFT_VERSION | kind, 4);
    add_string(&client->out, method);
    add_number(&client->out, client->call_number, 4);
}

static void send_result(connection *client, span method, uint64_t result) {
    begin_message(client, THRIFT_REPLY, method, 3 + 8);
    add_field(&client->out, THRIFT_I64, 0);
    add_number(&client->out, result, 8);
    add_number(&client->out, THRIFT_STOP, 1);
}

static void send_exception(connection *client, span method, enum exception_type type,
                           const char *text) {
    span message = {text, strlen(text)};
    begin_message(client, THRIFT_EXCEPTION, method, 3 + 4 + message.len + 3 + 4);
    add_field(&client->out, THRIFT_STRING, 1);
    add_string(&client->out, message);
    add_field(&client->out, THRIFT_I32, 2);
    add_number(&client->out, type, 4);
    add_number(&client->out, THRIFT_STOP, 1);
}

/* The service declares no exceptions, so Thrift's generic one carries every failure. */
static void send_failure(connection *client, span method, const sortid_error *why) {
    sortid_error whole;
    describe(&whole, why->status, "Internal error processing %.*s: %s: %s", (int)method.len,
             method.data, error_code_name(why->status), why->message);
    metrics.errors[why->status]++;
    send_exception(client, method, INTERNAL_ERROR, whole.message);
}

static void send_id(connection *client, const sortid_error *failure) {
    if (failure)
        send_failure(client, get_id, failure);
    else
        send_result(client, get_id, client->draw.word);
}

static bool read_field(const source *from, const char *name, uint64_t *value, sortid_error *why) {
    sortid_field fields[SORTID_FIELDS_MAX];
    size_t count = sortid_fields(from->scheme, NULL, fields);
    for (const sortid_field *field = fields; field < fields + count; field++) {
        if (strcmp(field->name, name) != 0)
            continue;
        if (field->setting != SORTID_LEASED) {
            *value = field->low;
            return true;
        }
        bool is_current = lease_is_current(from->lease, why);
        *value = lease_field(from->lease, name);
        return is_current;
    }
    *value = 0;
    return !strcmp(name, "datacenter") ||
           fail(why, SORTID_ERR_UNSUPPORTED, "this layout has no field called %s", name);
}

static void send_field(connection *client, span method, const char *name) {
    uint64_t value;
    sortid_error why;
    if (read_field(client->server->thrift_source, name, &value, &why))
        send_result(client, method, value);
    else
        send_failure(client, method, &why);
}

static void dispatch(connection *client, const thrift_call *call) {
    static const sortid_error bad_user_agent = {
        .status = SORTID_ERR_INVALID,
        .message = "the user agent must be a letter, then letters, digits and hyphens"};
    client->call_number = call->number;
    if (span_is(call->method, get_id.data)) {
        if (thrift_is_user_agent(call->user_agent))
            connection_draw(client, client->server->thrift_source, 1, true);
        else
            send_id(client, &bad_user_agent);
    } else if (span_is(call->method, "get_worker_id")) {
        send_field(client, call->method, "worker");
    } else if (span_is(call->method, "get_datacenter_id")) {
        send_field(client, call->method, "datacenter");
    } else if (span_is(call->method, "get_timestamp")) {
        send_result(client, call->method, (uint64_t)clock_wall());
    } else {
        metrics.errors[ERROR_NOT_FOUND]++;
        send_exception(
            client, call->method, UNKNOWN_METHOD,
            "the methods are get_id, get_worker_id, get_datacenter_id and get_timestamp");
    }
}

static size_t serve(connection *client, const char *input, size_t len) {
    thrift_call call;
    thrift_result result = thrift_parse(input, len, &call);
    if (result == THRIFT_INCOMPLETE)
        return 0;
    if (result == THRIFT_PARSED) {
        dispatch(client, &call);
        return call.size;
    }
    metrics.errors[result == THRIFT_TOO_LARGE ? ERROR_LIMIT : ERROR_BAD_REQUEST]++;
    client->closing = true;
    return len;
}

const protocol thrift_protocol = {"thrift", 0, serve, send_id, NULL};
