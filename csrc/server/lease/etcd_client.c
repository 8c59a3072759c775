#include "lease/etcd_client.h"

#include <curl/curl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "buffer.h"
#include "net/http_parser.h"
#include "report.h"

enum { MEMBERS_MAX = 16, MEMBER_SIZE = 300, ANSWER_MAX = 64 << 20 };

struct etcd_client {
    char *parts; /* a copy of the URL, cut up in place */
    const char *user, *password, *prefix;
    char members[MEMBERS_MAX][MEMBER_SIZE];
    size_t member_count, member;
    CURL *curl;
    struct curl_slist *authorization;
    int64_t date;
};

/* Ends `text` at the first `separator` and returns what follows, or NULL. */
static char *cut(char *text, char separator) {
    char *found = strchr(text, separator);
    if (!found)
        return NULL;
    *found = '\0';
    return found + 1;
}

static bool unescape(char *text) {
    span plain;
    if (!http_unescape((span){text, strlen(text)}, false, text, &plain))
        return false;
    text[plain.len] = '\0';
    return strlen(text) == plain.len;
}

static bool add_member(etcd_client *self, const char *host, bool uses_tls) {
    const char *port = *host == '[' ? strchr(host, ']') : host;
    if (!*host || !port || self->member_count == MEMBERS_MAX)
        return false;
    port = strchr(port, ':');
    if (port && (port == host || !port[1] || port[1 + strspn(port + 1, "0123456789")]))
        return false;
    return snprintf(self->members[self->member_count++], MEMBER_SIZE, "%s://%s%s",
                    uses_tls ? "https" : "http", host, port ? "" : ":2379") < MEMBER_SIZE;
}

static bool set_tls_file(etcd_client *self, char *parameter) {
    char *file = cut(parameter, '=');
    if (!file || !unescape(file))
        return false;
    if (!strcmp(parameter, "cacert")) {
        curl_easy_setopt(self->curl, CURLOPT_CAPATH, NULL); /* trust that authority alone */
        return !curl_easy_setopt(self->curl, CURLOPT_CAINFO, file);
    }
    if (!strcmp(parameter, "cert"))
        return !curl_easy_setopt(self->curl, CURLOPT_SSLCERT, file);
    return !strcmp(parameter, "key") && !curl_easy_setopt(self->curl, CURLOPT_SSLKEY, file);
}

static bool read_url(etcd_client *self) {
    bool uses_tls = !strncmp(self->parts, "etcds:", strlen("etcds:"));
    char *start = strstr(self->parts, "://") + strlen("://");
    char *query = cut(start, '?'), *hosts = cut(start, '@');
    if (hosts) {
        char *password = cut(start, ':');
        if (!unescape(start) || (password && !unescape(password)))
            return false;
        self->user = start;
        self->password = password ? password : getenv("SORTIDD_ETCD_PASSWORD");
    } else {
        hosts = start;
    }

    char *path = cut(hosts, '/');
    for (char *host = hosts, *next; host; host = next) {
        next = cut(host, ',');
        if (!add_member(self, host, uses_tls))
            return false;
    }
    self->prefix = "/sortid";
    if (path && *path) {
        *--path = '/';
        if (!unescape(path))
            return false;
        if (path[strlen(path) - 1] == '/')
            path[strlen(path) - 1] = '\0';
        self->prefix = path;
    }
    for (char *parameter = query, *next; parameter; parameter = next) {
        next = cut(parameter, '&');
        if (!uses_tls || !set_tls_file(self, parameter))
            return false;
    }
    return true;
}

static size_t collect_body(char *bytes, size_t size, size_t count, void *argument) {
    buffer *body = argument;
    buffer_add(body, bytes, size * count);
    return body->failed || body->len > ANSWER_MAX ? 0 : size * count;
}

static size_t collect_date(char *line, size_t size, size_t count, void *argument) {
    char date[64];
    size_t len = size * count, name = strlen("Date:");
    if (len > name && len < sizeof date && !strncasecmp(line, "Date:", name)) {
        snprintf(date, sizeof date, "%.*s", (int)(len - name), line + name);
        ((etcd_client *)argument)->date = curl_getdate(date, NULL);
    }
    return len;
}

etcd_client *etcd_client_new(const char *url, sortid_error *why) {
    etcd_client *self = calloc(1, sizeof *self);
    if (!self || !(self->parts = strdup(url)) || curl_global_init(CURL_GLOBAL_DEFAULT) ||
        !(self->curl = curl_easy_init())) {
        describe(why, SORTID_ERR_SYSTEM, "cannot set up libcurl");
    } else if (!read_url(self)) {
        describe(why, SORTID_ERR_SPEC,
                 "the lease URL must look like etcd://USER@HOST:PORT,HOST:PORT/PREFIX; with "
                 "etcds:// it may end in ?cacert=FILE&cert=FILE&key=FILE");
    } else if (self->user && !self->password) {
        describe(why, SORTID_ERR_SPEC, "the etcd user needs a password: set SORTIDD_ETCD_PASSWORD");
    } else {
        curl_easy_setopt(self->curl, CURLOPT_NOSIGNAL, 1L);
#if LIBCURL_VERSION_NUM >= 0x075700
        /* Without this, a request that has timed out still waits for its name lookup. */
        curl_easy_setopt(self->curl, CURLOPT_QUICK_EXIT, 1L);
#endif
        curl_easy_setopt(self->curl, CURLOPT_PROXY, ""); /* no password goes to $http_proxy */
        curl_easy_setopt(self->curl, CURLOPT_HTTP_VERSION, (long)CURL_HTTP_VERSION_1_1);
        curl_easy_setopt(self->curl, CURLOPT_WRITEFUNCTION, collect_body);
        curl_easy_setopt(self->curl, CURLOPT_HEADERFUNCTION, collect_date);
        curl_easy_setopt(self->curl, CURLOPT_HEADERDATA, self);
        return self;
    }
    etcd_client_free(self);
    return NULL;
}

static void log_out(etcd_client *self) {
    curl_slist_free_all(self->authorization);
    self->authorization = NULL;
}

void etcd_client_free(etcd_client *self) {
    if (!self)
        return;
    log_out(self);
    curl_easy_cleanup(self->curl);
    free(self->parts);
    free(self);
}

const char *etcd_client_prefix(const etcd_client *self) {
    return self->prefix;
}

void etcd_client_limit(etcd_client *self, sortid_time limit) {
    curl_easy_setopt(self->curl, CURLOPT_TIMEOUT_MS, (long)(limit / SORTID_MILLISECOND));
}

int64_t etcd_client_date(const etcd_client *self) {
    return self->date;
}

/* One request to the present member. `*status` is 0 if that did not answer. */
static json_t *post(etcd_client *self, const char *path, const json_t *request, long *status,
                    sortid_error *why) {
    const char *member = self->members[self->member];
    char url[MEMBER_SIZE + 32];
    snprintf(url, sizeof url, "%s%s", member, path);
    char *text = request ? json_dumps(request, JSON_COMPACT) : NULL;
    buffer body = {0};
    self->date = -1;
    *status = 0;
    curl_easy_setopt(self->curl, CURLOPT_URL, url);
    curl_easy_setopt(self->curl, CURLOPT_HTTPHEADER, self->authorization);
    curl_easy_setopt(self->curl, CURLOPT_POSTFIELDS, text);
    curl_easy_setopt(self->curl, CURLOPT_WRITEDATA, &body);
    CURLcode code = text ? curl_easy_perform(self->curl) : CURLE_OUT_OF_MEMORY;
    free(text);
    if (code == CURLE_OK)
        curl_easy_getinfo(self->curl, CURLINFO_RESPONSE_CODE, status);
    json_t *answer = *status && body.len ? json_loadb(body.data, body.len, 0, NULL) : NULL;
    buffer_free(&body);
    if (*status == 200 && json_is_object(json_object_get(answer, "header")))
        return answer;

    const char *message = json_string_value(json_object_get(answer, "message"));
    if (code != CURLE_OK)
        describe(why, SORTID_ERR_STATE, "%s: %s", member, curl_easy_strerror(code));
    else if (*status == 404 && !message)
        describe(why, SORTID_ERR_STATE,
                 "%s answered 404, so it has no JSON gateway. If it is etcd's client port and etcd "
                 "starts with --config-file, add 'enable-grpc-gateway: true' to that file and "
                 "restart the member",
                 member);
    else
        describe(why, SORTID_ERR_STATE, "%s answered %ld: %s", member, *status,
                 message ? message : "not in the way of etcd's JSON gateway");
    json_decref(answer);
    return NULL;
}

static bool log_in(etcd_client *self, sortid_error *why) {
    long status;
    json_t *request = json_pack("{ssss}", "name", self->user, "password", self->password);
    if (!request)
        return fail(why, SORTID_ERR_STATE, "the etcd user and password must be UTF-8");
    json_t *answer = post(self, "/v3/auth/authenticate", request, &status, why);
    json_decref(request);
    if (!answer)
        return false;
    const char *token = json_string_value(json_object_get(answer, "token"));
    char *header = NULL;
    if (token && !strpbrk(token, "\r\n") && asprintf(&header, "Authorization: %s", token) > 0) {
        self->authorization = curl_slist_append(NULL, header);
        free(header);
    }
    json_decref(answer);
    return self->authorization || fail(why, SORTID_ERR_STATE, "etcd gave no token");
}

static json_t *call_member(etcd_client *self, const char *path, const json_t *request,
                           sortid_error *why) {
    long status;
    if (self->authorization) {
        json_t *answer = post(self, path, request, &status, why);
        if (answer || !status)
            return answer;
        log_out(self); /* Tokens expire, and each release of etcd says so in its own way. */
    }
    return self->user && !log_in(self, why) ? NULL : post(self, path, request, &status, why);
}

json_t *etcd_client_call(etcd_client *self, const char *path, json_t *request, sortid_error *why) {
    json_t *answer = NULL;
    for (size_t tried = 0; !answer && tried < self->member_count; tried++) {
        answer = call_member(self, path, request, why);
        if (!answer)
            self->member = (self->member + 1) % self->member_count;
    }
    json_decref(request);
    return answer;
}
