#pragma once

#include <sys/socket.h>

#include "net/connection.h"

typedef struct listener {
    server *server;
    const protocol *protocol;
    const char *option; /* the one that gives its address, for messages */

    struct sockaddr_storage address;
    socklen_t address_size;
    struct evconnlistener *socket;
    bool paused;
} listener;

/* Reads HOST:PORT or [IPV6]:PORT. */
bool listener_resolve(listener *self, const char *address, sortid_error *why);
bool listener_is_loopback(const listener *self);
bool listener_open(listener *self, sortid_error *why);
/* Accepts connections again after a lack of descriptors or memory. */
void listener_resume(listener *self);
void listener_close(listener *self);
