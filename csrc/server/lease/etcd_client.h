/* Calls etcd's v3 API through its JSON gateway: members, TLS and passwords. */
#ifndef SORTIDD_ETCD_CLIENT_H
#define SORTIDD_ETCD_CLIENT_H

#include <jansson.h>
#include <stdint.h>

#include "sortid.h"

typedef struct etcd_client etcd_client;

/* etcd[s]://[USER[:PASSWORD]@]HOST[:PORT],...[/PREFIX][?cacert=FILE&cert=FILE&key=FILE] */
etcd_client *etcd_client_new(const char *url, sortid_error *why);
void etcd_client_free(etcd_client *self);
/* What all keys start with: the URL's path, without a last slash. */
const char *etcd_client_prefix(const etcd_client *self);
/* How long each request may take from now on. */
void etcd_client_limit(etcd_client *self, sortid_time limit);
/* Tries each member in turn, so a request may be carried out twice. Frees `request`. */
json_t *etcd_client_call(etcd_client *self, const char *path, json_t *request, sortid_error *why);
/* The last answer's Date header in Unix seconds, or -1. */
int64_t etcd_client_date(const etcd_client *self);

#endif
