// Turns JavaScript values into the core's types and back, for the shim and for SWIG's typemaps.
// node/lib/backend.d.ts describes the JavaScript side.
#ifndef SORTID_NODE_TRANSLATE_H
#define SORTID_NODE_TRANSLATE_H

#include <napi.h>

#include <cstring>

#include "sortid.h"

namespace sortid_node {

inline Napi::Value from_failure(Napi::Env env, const sortid_error &why) {
    Napi::Object failure = Napi::Object::New(env);
    failure["code"] = sortid_status_name(why.status);
    failure["message"] = static_cast<const char *>(why.message);
    failure["reason"] = static_cast<int>(why.reason);
    return failure;
}

// Calls are methods of the backend object, which makes the error. So the addon keeps no
// JavaScript state, whichever threads and module registries load it.
[[noreturn]] inline void fail(Napi::Value backend, const sortid_error &why) {
    Napi::Env env = backend.Env();
    auto to_error = backend.As<Napi::Object>().Get("toError").As<Napi::Function>();
    throw Napi::Error(env, to_error.Call({from_failure(env, why)}));
}

inline void expect(napi_env env, napi_status status) {
    if (status != napi_ok) {
        throw Napi::Error::New(env);
    }
}

inline Napi::Value from_scheme(Napi::Env env, sortid_scheme *scheme) {
    return Napi::External<sortid_scheme>::New(
        env, scheme, [](Napi::Env, sortid_scheme *unused) { sortid_scheme_free(unused); });
}

// Node also runs this finalizer when a thread is terminated, so the others stop drawing on a lease
// that nobody renews.
inline Napi::Value from_lease(Napi::Env env, sortid_lease *lease) {
    return Napi::External<sortid_lease>::New(
        env, lease, [](Napi::Env, sortid_lease *unused) { sortid_lease_free(unused); });
}

inline sortid_scheme *to_scheme(napi_env env, napi_value handle) {
    void *scheme = nullptr;
    expect(env, napi_get_value_external(env, handle, &scheme));
    return static_cast<sortid_scheme *>(scheme);
}

inline sortid_time to_time(napi_env env, napi_value value) {
    sortid_time time = 0;
    bool lossless = false;
    expect(env, napi_get_value_bigint_int64(env, value, &time, &lossless));
    return time;
}

// Text longer than any that the core takes is cut, to a length that it still refuses.
struct Text {
    char chars[SORTID_SPEC_MAX + 8];
    size_t size;

    bool read(napi_env env, napi_value value) {
        return napi_get_value_string_utf8(env, value, chars, sizeof chars, &size) == napi_ok;
    }
};

inline Napi::Value from_ascii(napi_env env, const char *text, size_t size) {
    napi_value result = nullptr;
    expect(env, napi_create_string_latin1(env, text, size, &result));
    return {env, result};
}

static_assert(offsetof(sortid_id, label) == sizeof(sortid_id::bytes), "a raw id is one run");

inline Napi::Value from_id(napi_env env, const sortid_id &id) {
    return from_ascii(env, reinterpret_cast<const char *>(&id), sizeof id.bytes + strlen(id.label));
}

inline Napi::Object from_match(Napi::Env env, const sortid_match &match) {
    Napi::Object reading = Napi::Object::New(env);
    reading["spec"] = sortid_scheme_info(match.scheme)->spec;
    reading["raw"] = from_id(env, match.id);
    return reading;
}

inline sortid_id to_id(napi_env env, napi_value raw) {
    sortid_id id{};
    size_t size = 0;
    expect(env,
           napi_get_value_string_latin1(env, raw, reinterpret_cast<char *>(&id), sizeof id, &size));
    return id;
}

} // namespace sortid_node

#endif
