#include <node_api.h>

#include "floor.h"

static inline napi_value new_text(napi_env env, size_t length) {
    char text[UUID_LENGTH];
    napi_value result = NULL;
    write_text(text, length);
    napi_create_string_latin1(env, text, length, &result);
    return result;
}

static napi_value ulid(napi_env env, napi_callback_info call) {
    (void)call;
    return new_text(env, ULID_LENGTH);
}

static napi_value uuid(napi_env env, napi_callback_info call) {
    (void)call;
    return new_text(env, UUID_LENGTH);
}

static void add(napi_env env, napi_value exports, const char *name, napi_callback body) {
    napi_value function = NULL;
    napi_create_function(env, name, NAPI_AUTO_LENGTH, body, NULL, &function);
    napi_set_named_property(env, exports, name, function);
}

NAPI_MODULE_INIT() {
    add(env, exports, "ulid", ulid);
    add(env, exports, "uuid", uuid);
    return exports;
}
