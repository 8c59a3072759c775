#include "net/http_response.h"

#include <event2/util.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "metrics.h"

static const char *status_text(int status) {
    static const struct {
        int status;
        const char *text;
    } known[] = {
        {200, "200 OK"},
        {400, "400 Bad Request"},
        {401, "401 Unauthorized"},
        {404, "404 Not Found"},
        {405, "405 Method Not Allowed"},
        {413, "413 Content Too Large"},
        {414, "414 URI Too Long"},
        {417, "417 Expectation Failed"},
        {431, "431 Request Header Fields Too Large"},
        {501, "501 Not Implemented"},
        {503, "503 Service Unavailable"},
        {505, "505 HTTP Version Not Supported"},
    };
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        if (known[i].status == status)
            return known[i].text;
    return "500 Internal Server Error";
}

static const char *date(void) {
    static char text[40];
    static time_t spelled;
    time_t now = time(NULL);
    struct tm parts;
    if (now != spelled && gmtime_r(&now, &parts)) {
        evutil_date_rfc1123(text, sizeof text, &parts);
        spelled = now;
    }
    return text;
}

void http_respond(connection *client, int status, const char *headers, const char *body,
                  size_t len) {
    buffer *out = &client->out;
    buffer_add_text(out, "HTTP/1.1 ");
    buffer_add_text(out, status_text(status));
    buffer_add_text(out, "\r\nDate: ");
    buffer_add_text(out, date());
    buffer_add_text(out, "\r\nCache-Control: no-store\r\nContent-Length: ");
    buffer_add_number(out, len);
    buffer_add_text(out, "\r\n");
    buffer_add_text(out, headers);
    if (status == 503)
        buffer_add_text(out, "Retry-After: 1\r\n");
    if (client->closing || client->server->stopping)
        buffer_add_text(out, "Connection: close\r\n");
    else if (client->http_1_0)
        buffer_add_text(out, "Connection: keep-alive\r\n");
    buffer_add_text(out, "\r\n");
    if (!client->head_only)
        buffer_add(out, body, len);
}

void http_refuse(connection *client, int status, const char *headers, int code,
                 const char *message) {
    metrics.errors[code]++;
    json_t *error =
        json_pack("{s{ssss}}", "error", "code", error_code_name(code), "message", message);
    char *body = error ? json_dumps(error, JSON_COMPACT) : NULL;
    if (body)
        http_respond(client, status, headers, body, strlen(body));
    else
        client->out.failed = true;
    free(body);
    json_decref(error);
}
