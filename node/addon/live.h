// The hottest calls: a function for each scheme that makes one live id. They use Node-API directly
// and take no argument, since reading one costs a fifth of a call.
#pragma once

#include "core.h"
#include "values.h"

namespace sortid_node {

// Such a function's data, which lies in an ArrayBuffer that the function keeps alive.
struct Live {
    uint64_t word; // JavaScript reads a new word here, which is faster than returning a BigInt
    const sortid_scheme *scheme;
    size_t text_width;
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

inline napi_value next_text(napi_env env, napi_callback_info call) {
    const Live *live = live_of(env, call);
    char text[SORTID_TEXT_SIZE];
    sortid_error why;
    sortid_status status = try_live_text(live->scheme, text, &why);
    if (status != SORTID_OK) {
        return no_id(env, call, status, why);
    }
    napi_value result = nullptr;
    size_t size = live->text_width != 0 ? live->text_width : NAPI_AUTO_LENGTH;
    napi_create_string_latin1(env, text, size, &result);
    return result;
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
    Live *live = new (memory.Data()) Live{0, scheme, info->text_width};

    napi_value created = nullptr;
    expect(env, napi_create_function(env, "next", NAPI_AUTO_LENGTH,
                                     has_words(info) ? next_word : next_text, live, &created));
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
