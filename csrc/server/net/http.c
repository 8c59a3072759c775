/* The HTTP routes. openapi.yaml describes them. */
#include <ctype.h>
#include <stdlib.h>

#include "../../report/inspect_json.h"
#include "metrics.h"
#include "net/http_parser.h"
#include "net/http_response.h"
#include "report.h"

enum { COUNT_MAX = 10000 };

typedef struct ids_query {
    size_t count;
    span name;
    char name_bytes[HTTP_HEAD_MAX];
} ids_query;

static void send_failure(connection *client, const sortid_error *why) {
    bool may_pass = why->status == SORTID_ERR_CLOCK || why->status == SORTID_ERR_STATE ||
                    why->status == SORTID_BUSY;
    http_refuse(client, may_pass ? 503 : 500, HTTP_JSON, why->status, why->message);
}

static void send_ids(connection *client, const sortid_error *failure) {
    buffer *json = &client->draw.json;
    if (!failure && !json->failed) {
        json->len--; /* the comma after the last id */
        buffer_add_text(json, "]}");
    }
    if (failure)
        send_failure(client, failure);
    else if (json->failed)
        client->out.failed = true;
    else
        http_respond(client, 200, HTTP_JSON, json->data, json->len);
    buffer_consume(json, json->len);
}

static bool read_count(span text, size_t *count, sortid_error *why) {
    bool is_negative = span_skip(&text, "-"), is_number = text.len > 0;
    for (size_t i = 0; i < text.len && is_number; i++) {
        is_number = isdigit((unsigned char)text.data[i]);
        if (is_number && *count <= COUNT_MAX)
            *count = *count * 10 + (size_t)(text.data[i] - '0');
    }
    if (is_number && !is_negative && *count >= 1 && *count <= COUNT_MAX)
        return true;
    return fail(why, is_number ? SORTID_ERR_RANGE : SORTID_ERR_INVALID,
                "count must be a whole number from 1 to %d", COUNT_MAX);
}

static bool read_query(span query, bool is_named, ids_query *out, sortid_error *why) {
    out->count = 0;
    out->name = (span){0};
    while (query.len) {
        span value = span_split(&query, '&');
        if (!value.len)
            continue;
        span key = span_split(&value, '=');
        if (span_is(key, "count") && !out->count) {
            if (!read_count(value, &out->count, why))
                return false;
        } else if (span_is(key, "name") && is_named && !out->name.data) {
            if (!http_unescape(value, true, out->name_bytes, &out->name))
                return fail(why, SORTID_ERR_INVALID, "name has a %% without two hex digits");
        } else {
            return fail(why, SORTID_ERR_INVALID,
                        "unknown or repeated parameter; this scheme takes %s",
                        is_named ? "name" : "count");
        }
    }
    if (!out->count)
        out->count = 1;
    if (is_named && (!out->name.data || out->count > 1))
        return fail(why, SORTID_ERR_INVALID,
                    "this scheme makes one id from a name: use ?name=NAME");
    return true;
}

static void serve_ids(connection *client, span name, span query) {
    source *from = source_find(client->server->sources, name.data, name.len);
    if (!from) {
        sortid_error why = {.message = "no scheme has that name; there are:"};
        for (source *each = client->server->sources; each; each = each->next)
            describe(&why, SORTID_OK, "%s %s", why.message, each->name);
        http_refuse(client, 404, HTTP_JSON, ERROR_NOT_FOUND, why.message);
        return;
    }
    ids_query asked;
    sortid_error why;
    if (!read_query(query, from->info->traits & SORTID_NAMED, &asked, &why)) {
        http_refuse(client, 400, HTTP_JSON, why.status, why.message);
        return;
    }
    buffer *json = &client->draw.json;
    buffer_add_text(json, "{\"ids\":[");
    if (!asked.name.data)
        connection_draw(client, from, asked.count, false);
    else if (source_draw_named(from, asked.name.data, asked.name.len, json, &why))
        send_ids(client, NULL);
    else
        send_ids(client, &why);
}

static void add_inspection(buffer *json, const report_inspection *ids) {
    size_t size = report_inspect_json(ids, NULL, 0) + 1;
    char *object = malloc(size);
    if (object)
        buffer_add(json, object, report_inspect_json(ids, object, size));
    else
        json->failed = true;
    free(object);
}

static void serve_inspect(connection *client, span escaped) {
    char bytes[HTTP_HEAD_MAX];
    span id;
    if (!http_unescape(escaped, false, bytes, &id)) {
        http_refuse(client, 400, HTTP_JSON, SORTID_ERR_INVALID,
                    "the id has a % without two hex digits");
        return;
    }
    report_inspection ids = {.text = id.data, .len = id.len, .now = SORTID_NOW};
    buffer json = {0};
    const char *closing = "";
    while (!json.failed && report_inspect_next(&ids)) {
        if (ids.count == 2)
            json.len--; /* the first object takes the others in */
        buffer_add_text(&json, ids.count == 1 ? "" : ids.count == 2 ? ",\"others\":[" : ",");
        add_inspection(&json, &ids);
        closing = ids.count > 1 ? "]}" : "";
    }
    buffer_add_text(&json, closing);
    if (json.failed)
        client->out.failed = true;
    else
        http_respond(client, 200, HTTP_JSON, json.data, json.len);
    buffer_free(&json);
}

/* Reasons can name folders and hosts, so only a client with the token is told them. */
static void serve_readiness(connection *client, bool is_trusted) {
    sortid_error first = {.status = SORTID_OK}, why;
    for (source *each = client->server->sources; each; each = each->next)
        if (!source_ready(each, &why) && first.status == SORTID_OK)
            describe(&first, why.status, "%s: %s", each->name, why.message);
    if (client->server->stopping)
        describe(&first, SORTID_BUSY, "stopping");
    if (first.status == SORTID_OK) {
        static const char ready[] = "{\"status\":\"ready\"}";
        http_respond(client, 200, HTTP_JSON, ready, strlen(ready));
    } else {
        http_refuse(client, 503, HTTP_JSON, first.status, is_trusted ? first.message : "not ready");
    }
}

static void serve_metrics(connection *client) {
    buffer text = {0};
    metrics_write(&text, client->server->sources);
    http_respond(client, 200, "Content-Type: text/plain; version=0.0.4; charset=utf-8\r\n",
                 text.data, text.len);
    client->out.failed = client->out.failed || text.failed;
    buffer_free(&text);
}

static void route(connection *client, const http_request *request) {
    span path = request->path;
    bool is_get = span_is(request->method, "GET");
    bool is_trusted = token_admits(&client->server->token, request->authorization.data,
                                   request->authorization.len);
    bool is_health = span_is(path, "/healthz"), is_readiness = span_is(path, "/readyz");

    if (!is_trusted && !is_health && !is_readiness) {
        http_refuse(client, 401, HTTP_JSON "WWW-Authenticate: Bearer\r\n", ERROR_UNAUTHORIZED,
                    "send the server's token as Authorization: Bearer TOKEN");
    } else if (span_skip(&path, "/v1/ids/")) {
        if (is_get || span_is(request->method, "POST"))
            serve_ids(client, path, request->query);
        else
            http_refuse(client, 405, HTTP_JSON "Allow: GET, POST\r\n", ERROR_BAD_REQUEST,
                        "use GET or POST");
    } else if (!is_health && !is_readiness && !span_is(path, "/metrics") &&
               !(span_skip(&path, "/v1/inspect/") && path.len)) {
        http_refuse(client, 404, HTTP_JSON, ERROR_NOT_FOUND,
                    "the routes are /v1/ids/NAME, /v1/inspect/ID, /healthz, /readyz and /metrics");
    } else if (!is_get && !client->head_only) {
        http_refuse(client, 405, HTTP_JSON "Allow: GET, HEAD\r\n", ERROR_BAD_REQUEST, "use GET");
    } else if (is_health) {
        static const char alive[] = "{\"status\":\"alive\"}";
        http_respond(client, 200, HTTP_JSON, alive, strlen(alive));
    } else if (is_readiness) {
        serve_readiness(client, is_trusted);
    } else if (span_is(request->path, "/metrics")) {
        serve_metrics(client);
    } else {
        serve_inspect(client, path);
    }
}

static size_t serve(connection *client, const char *input, size_t len) {
    http_request request;
    size_t size = http_parse(input, len, &request);
    /* Even where no body is left to send: Java's client takes no answer before this one. */
    if (request.awaits_continue && !client->told_to_continue)
        buffer_add_text(&client->out, "HTTP/1.1 100 Continue\r\n\r\n");
    client->told_to_continue = request.awaits_continue && !size;
    if (!size)
        return 0;
    client->closing = !request.keep_alive;
    client->http_1_0 = request.http_1_0;
    client->head_only = span_is(request.method, "HEAD");
    bool is_too_large = request.refusal == 413 || request.refusal == 414 || request.refusal == 431;
    if (request.refusal)
        http_refuse(client, request.refusal, HTTP_JSON,
                    is_too_large ? ERROR_LIMIT : ERROR_BAD_REQUEST, request.reason);
    else
        route(client, &request);
    return size;
}

static void turn_away(connection *client) {
    http_refuse(client, 503, HTTP_JSON, ERROR_LIMIT,
                "too many connections; the server's --max-connections sets the limit");
}

const protocol http_protocol = {"http", 'H', serve, send_ids, turn_away};
