// The calls that make ids. None but `wait` blocks, and that only briefly: the loop around them is
// in JavaScript, where V8 can interrupt it.
#pragma once

#include <algorithm>

#include "values.h"

namespace sortid_node {

inline Napi::Value next(const Napi::CallbackInfo &call) {
    Napi::Env env = call.Env();
    const sortid_scheme *scheme = to_scheme(env, call[0]);
    const sortid_info *info = sortid_scheme_info(scheme);
    union {
        uint64_t word;
        char text[SORTID_TEXT_SIZE];
    } out;
    bool words = has_words(info);
    size_t made = 0;
    sortid_error why;
    sortid_status status =
        sortid_try_generate(scheme, to_time(env, call[1]),
                            words ? SORTID_OUTPUT_WORDS : SORTID_OUTPUT_TEXT, &out, 1, &made, &why);
    if (status == SORTID_BUSY) {
        return env.Undefined();
    }
    if (status != SORTID_OK) {
        fail(call.This(), why);
    }
    return {env, words ? from_word(env, info, out.word) : from_new_text(env, info, out.text)};
}

inline Napi::Value append(const Napi::CallbackInfo &call) {
    constexpr size_t batch_max = 256;
    Napi::Env env = call.Env();
    const sortid_scheme *scheme = to_scheme(env, call[0]);
    const sortid_info *info = sortid_scheme_info(scheme);
    sortid_time at = to_time(env, call[1]);
    size_t count = call[2].As<Napi::Number>().Uint32Value();
    auto list = call[3].As<Napi::Object>();

    union {
        uint64_t words[batch_max];
        char text[batch_max * 40];
    } out;
    bool words = has_words(info);
    // The core refuses a count that is too high before it writes anything.
    if (count <= SORTID_COUNT_MAX) {
        count = std::min({count, batch_max, sizeof out.text / info->text_size});
    }
    size_t made = 0;
    sortid_error why;
    sortid_status status = sortid_try_generate(
        scheme, at, words ? SORTID_OUTPUT_WORDS : SORTID_OUTPUT_TEXT, &out, count, &made, &why);
    if (status != SORTID_OK && status != SORTID_BUSY) {
        fail(call.This(), why);
    }

    napi_value values[batch_max];
    for (size_t i = 0; i < made; i++) {
        values[i] = words ? from_word(env, info, out.words[i])
                          : from_new_text(env, info, out.text + i * info->text_size);
    }
    // One push costs far less than a napi_set_element for each.
    list.Get("push").As<Napi::Function>().Call(list, made, values);
    return Napi::Boolean::New(env, status == SORTID_OK);
}

inline Napi::Value wait(const Napi::CallbackInfo &call) {
    Napi::Env env = call.Env();
    sortid_error why;
    sortid_status status = sortid_wait(to_scheme(env, call[0]), to_time(env, call[1]), &why);
    if (status != SORTID_OK && why.reason != SORTID_REASON_CLOCK_DUE) {
        fail(call.This(), why);
    }
    return Napi::Boolean::New(env, status == SORTID_OK);
}

inline Napi::Value named(const Napi::CallbackInfo &call) {
    auto name = call[1].As<Napi::Uint8Array>();
    size_t size = name.ElementLength();
    const char *chars = size != 0 ? reinterpret_cast<const char *>(name.Data()) : "";
    sortid_id id{};
    sortid_error why;
    if (sortid_generate_named(to_scheme(call.Env(), call[0]), chars, size, &id, &why) !=
        SORTID_OK) {
        fail(call.This(), why);
    }
    return from_id(call.Env(), id);
}

} // namespace sortid_node
