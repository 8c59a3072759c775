#pragma once

#include "net/connection.h"

#define HTTP_JSON "Content-Type: application/json\r\n"

/* `headers` are whole lines, the content type among them. */
void http_respond(connection *client, int status, const char *headers, const char *body,
                  size_t len);
/* Answers with an error object. `code` is a sortid_status or an error_code. */
void http_refuse(connection *client, int status, const char *headers, int code,
                 const char *message);
