#include "net/connection.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "clock.h"
#include "metrics.h"

enum { READ_BYTES = 4096, TURN_BYTES = 32768, LINGER_MS = 1000, WIND_DOWN_MS = 200 };

static LIST_HEAD(, connection) connections = LIST_HEAD_INITIALIZER(connections);

static void destroy(connection *self) {
    source_cancel(&self->draw);
    LIST_REMOVE(self, link);
    metrics.connections--;
    if (self->readable)
        event_free(self->readable);
    if (self->writable)
        event_free(self->writable);
    close(self->fd);
    buffer_free(&self->in);
    buffer_free(&self->out);
    buffer_free(&self->draw.json);
    free(self);
}

static bool would_block(void) {
    return errno == EAGAIN || errno == EWOULDBLOCK || errno == EINTR;
}

static void set_reading(connection *self, bool reading) {
    if (reading && !self->reading)
        event_add(self->readable, NULL);
    else if (!reading && self->reading)
        event_del(self->readable);
    self->reading = reading;
}

/* Answers requests until one must wait, or until it is another client's turn, which returns true.
 */
static bool serve_input(connection *self) {
    size_t used = 0;
    self->serving = true;
    while (used < self->in.len && !self->closing && !self->draw.waiting_on &&
           self->out.len < TURN_BYTES) {
        size_t size = self->protocol->serve(self, self->in.data + used, self->in.len - used);
        if (!size)
            break;
        used += size;
        self->closing = self->closing || self->server->stopping;
    }
    self->serving = false;
    buffer_consume(&self->in, used);
    return self->in.len && self->out.len >= TURN_BYTES;
}

/* False if the connection is broken. */
static bool send_output(connection *self) {
    if (self->in.failed || self->out.failed)
        return false;
    if (!self->out.len)
        return true;
    ssize_t sent = send(self->fd, self->out.data + self->sent, self->out.len - self->sent, 0);
    if (sent < 0)
        return would_block();
    self->sent += (size_t)sent;
    if (self->sent == self->out.len) {
        buffer_consume(&self->out, self->sent);
        self->sent = 0;
    }
    self->deadline = clock_monotonic() + self->server->options.idle_ms;
    return true;
}

/* Closing with input unread would reset the connection, and could destroy the last answer. */
static void linger(connection *self) {
    shutdown(self->fd, SHUT_WR);
    self->lingering = true;
    self->deadline = clock_monotonic() + LINGER_MS;
    set_reading(self, true);
}

static void advance(connection *self) {
    bool has_more = serve_input(self);
    if (!send_output(self)) {
        destroy(self);
    } else if (self->out.len || has_more) {
        set_reading(self, false);
        event_add(self->writable, NULL);
    } else if (self->closing && !self->draw.waiting_on) {
        linger(self);
    } else {
        set_reading(self, true);
    }
}

static bool was_reset(const connection *self) {
    int error = 0;
    socklen_t size = sizeof error;
    return getsockopt(self->fd, SOL_SOCKET, SO_ERROR, &error, &size) == 0 && error;
}

/* A client that has hung up must take no ids, but it looks like one that has only finished sending.
 * So the answer's first byte goes ahead, to which a closed socket replies with a reset. */
static void sound_out(connection *self) {
    set_reading(self, false);
    if (!self->sent && send(self->fd, &self->protocol->first_byte, 1, 0) == 1)
        self->sent = 1;
    if (was_reset(self))
        destroy(self);
}

static void on_readable(evutil_socket_t fd, short what, void *argument) {
    (void)what;
    connection *self = argument;
    if (self->draw.waiting_on && self->in.len >= READ_BYTES) {
        set_reading(self, false);
        return;
    }
    char input[READ_BYTES];
    ssize_t got = recv(fd, input, sizeof input, 0);
    if (got == 0 && self->draw.waiting_on) {
        sound_out(self);
    } else if (got == 0 || (got < 0 && !would_block())) {
        destroy(self);
    } else if (got > 0 && !self->lingering) {
        buffer_add(&self->in, input, (size_t)got);
        advance(self);
    }
}

static void on_writable(evutil_socket_t fd, short what, void *argument) {
    (void)fd, (void)what;
    advance(argument);
}

static void on_drawn(draw *request, const sortid_error *failure) {
    connection *self = request->owner;
    self->protocol->answer_draw(self, failure);
    if (!self->serving)
        advance(self);
}

void connection_draw(connection *self, source *from, size_t count, bool wants_word) {
    self->draw.count = count;
    self->draw.wants_word = wants_word;
    source_draw(from, &self->draw);
}

static void turn_away(server *owner, const protocol *speaks, evutil_socket_t fd) {
    connection refused = {.server = owner, .closing = true};
    if (speaks->turn_away) {
        char unread[READ_BYTES];
        speaks->turn_away(&refused);
        recv(fd, unread, sizeof unread, 0);
        send(fd, refused.out.data, refused.out.len, 0);
        buffer_free(&refused.out);
    } else {
        metrics.errors[ERROR_LIMIT]++;
    }
    close(fd);
}

void connection_open(server *owner, const protocol *speaks, evutil_socket_t fd) {
    bool has_room = (int64_t)metrics.connections < owner->options.max_connections;
    connection *self = has_room ? malloc(sizeof *self) : NULL;
    if (!self) {
        turn_away(owner, speaks, fd);
        return;
    }
    *self = (connection){
        .server = owner,
        .draw = {.finished = on_drawn, .owner = self},
        .protocol = speaks,
        .fd = fd,
        .readable = event_new(owner->base, fd, EV_READ | EV_PERSIST, on_readable, self),
        .writable = event_new(owner->base, fd, EV_WRITE, on_writable, self),
        .deadline = clock_monotonic() + owner->options.idle_ms,
    };
    LIST_INSERT_HEAD(&connections, self, link);
    metrics.connections++;
    if (self->readable && self->writable)
        set_reading(self, true);
    else
        destroy(self);
}

void connections_expire(int64_t now) {
    for (connection *each = LIST_FIRST(&connections), *next; each; each = next) {
        next = LIST_NEXT(each, link);
        if (each->draw.waiting_on ? !each->reading && was_reset(each) : each->deadline <= now)
            destroy(each);
    }
}

void connections_wind_down(void) {
    /* An idle client's next request may be on its way already. */
    int64_t soon = clock_monotonic() + WIND_DOWN_MS;
    for (connection *each = LIST_FIRST(&connections); each; each = LIST_NEXT(each, link)) {
        if (each->draw.waiting_on || each->out.len)
            each->closing = true;
        else
            each->deadline = soon;
    }
}
