// The hottest calls: a function for each scheme that makes one live id. They use Node-API directly
// and take no argument, since reading one costs a fifth of a call.
#pragma once

#include <iterator>
#include <mutex>

#include "core.h"
#include "sortid_express.h"
#include "values.h"

namespace sortid_node {

// Such a function's data, which lies in an ArrayBuffer that the function keeps alive.
struct Live {
    uint64_t word; // JavaScript reads a new word here, which is faster than returning a BigInt
    const sortid_scheme *scheme;
    sortid_express express;
    size_t text_width; // or NAPI_AUTO_LENGTH
};

inline Live *live_of(napi_env env, napi_callback_info call) {
    void *data = nullptr;
    napi_get_cb_info(env, call, nullptr, nullptr, nullptr, &data);
    return static_cast<Live *>(data);
}

// Gives null for a busy core, and throws for a failed one.
inline napi_value no_id(napi_env env, napi_callback_info call, sortid_status status,
                        const sortid_error &why) try {
    if (status != SORTID_BUSY) {
        fail(Napi::CallbackInfo(env, call).This(), why);
    }
    return Napi::Env(env).Null();
} catch (const Napi::Error &error) {
    error.ThrowAsJavaScriptException();
    return nullptr;
}

inline napi_value make_text(napi_env env, napi_callback_info call, const Live &live) {
    char text[SORTID_TEXT_SIZE];
    if (!live.express(live.scheme, text)) {
        sortid_error why;
        sortid_status status = try_live_text(live.scheme, text, &why);
        if (status != SORTID_OK) {
            return no_id(env, call, status, why);
        }
    }
    napi_value result = nullptr;
    napi_create_string_latin1(env, text, live.text_width, &result);
    return result;
}

inline napi_value next_text(napi_env env, napi_callback_info call) {
    return make_text(env, call, *live_of(env, call));
}

// Fetching a function's data costs a twentieth of an id. The commonest specs do without it: each
// has a function of its own, and one scheme that serves all threads and is never freed.
static Live common[4];

template <size_t index> napi_value next_common(napi_env env, napi_callback_info call) {
    return make_text(env, call, common[index]);
}

inline napi_callback text_function_for(const Live &live) {
    static const char *const specs[] = {"ulid", "uuid7", "uuid4", "objectid"};
    static const napi_callback functions[] = {next_common<0>, next_common<1>, next_common<2>,
                                              next_common<3>};
    static std::mutex opening;
    for (size_t i = 0; i < std::size(specs); i++) {
        if (strcmp(sortid_scheme_info(live.scheme)->spec, specs[i]) != 0) {
            continue;
        }
        std::lock_guard<std::mutex> lock(opening);
        sortid_scheme *shared = nullptr;
        if (common[i].scheme == nullptr &&
            sortid_scheme_new(specs[i], strlen(specs[i]), &shared, nullptr) == SORTID_OK) {
            common[i] = {0, shared, sortid_express_for(shared), live.text_width};
        }
        // A testing scheme has the same spec, but never the same express.
        if (common[i].express == live.express) {
            return functions[i];
        }
    }
    return next_text;
}

inline napi_value next_word(napi_env env, napi_callback_info call) {
    Live *live = live_of(env, call);
    sortid_error why;
    sortid_status status = try_live_word(live->scheme, &live->word, &why);
    return status == SORTID_OK ? nullptr : no_id(env, call, status, why);
}

// For a scheme of words, the function gives undefined and leaves the id in its `word` array.
inline Napi::Value bind_next(const Napi::CallbackInfo &call) {
    Napi::Env env = call.Env();
    const sortid_scheme *scheme = to_scheme(env, call[0]);
    const sortid_info *info = sortid_scheme_info(scheme);
    auto memory = Napi::ArrayBuffer::New(env, sizeof(Live));
    size_t width = info->text_width != 0 ? info->text_width : NAPI_AUTO_LENGTH;
    Live *live = new (memory.Data()) Live{0, scheme, sortid_express_for(scheme), width};

    napi_value created = nullptr;
    napi_callback body = has_words(info) ? next_word : text_function_for(*live);
    expect(env, napi_create_function(env, "next", NAPI_AUTO_LENGTH, body, live, &created));
    Napi::Object next(env, created);
    next["handle"] = call[0];
    next["memory"] = memory;
    if (has_words(info) && info->form == SORTID_FORM_INT) {
        next["word"] = Napi::BigUint64Array::New(env, 1, memory, 0, napi_biguint64_array);
    } else if (has_words(info)) {
        next["word"] = Napi::BigInt64Array::New(env, 1, memory, 0, napi_bigint64_array);
    }
    return next;
}

} // namespace sortid_node
