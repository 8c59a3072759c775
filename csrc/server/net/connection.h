/* One client: reads its requests and answers them in order. It works on the bare socket, since a
 * request then costs one read and one write; libevent's buffered events add three system calls. */
#pragma once

#include "buffer.h"
#include "server.h"

typedef struct connection connection;

typedef struct protocol {
    const char *name;
    char first_byte; /* of every answer */
    /* Takes the request at the start of `input` and returns its size, or 0 if it is incomplete.
     * Either writes the answer to `out` or calls connection_draw. */
    size_t (*serve)(connection *client, const char *input, size_t len);
    /* Writes the answer to a finished draw. */
    void (*answer_draw)(connection *client, const sortid_error *failure);
    /* Writes what a client beyond the connection limit is told; may be NULL. */
    void (*turn_away)(connection *client);
} protocol;

extern const protocol http_protocol, thrift_protocol;

struct connection {
    server *server;
    buffer out;
    draw draw;
    bool closing; /* the answer in hand is the last */
    /* What each protocol must remember of a request while its ids are made. */
    bool http_1_0, head_only, told_to_continue;
    uint32_t call_number;

    const protocol *protocol;
    evutil_socket_t fd;
    struct event *readable, *writable;
    buffer in;
    size_t sent;
    bool serving, reading, lingering;
    int64_t deadline;
    LIST_ENTRY(connection) link;
};

void connection_open(server *owner, const protocol *speaks, evutil_socket_t fd);
/* Asks for ids; the protocol's answer_draw is called now or later. */
void connection_draw(connection *self, source *from, size_t count, bool wants_word);
/* Closes those that have been idle too long, or have hung up while waiting. */
void connections_expire(int64_t now);
/* Lets each finish the request in hand, then closes it. */
void connections_wind_down(void);
