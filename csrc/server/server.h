#pragma once

#include <event2/event.h>

#include "net/token.h"
#include "options.h"
#include "source.h"

/* What all connections share. */
typedef struct server {
    options options;
    struct event_base *base;
    source *sources;
    source *thrift_source;
    token token;
    bool stopping;
} server;
