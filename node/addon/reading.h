// The calls that read, print and compare ids.
#pragma once

#include <algorithm>

#include "values.h"

namespace sortid_node {

inline Napi::Value read(const Napi::CallbackInfo &call) {
    sortid_id id{};
    sortid_error why;
    if (read_input(to_scheme(call.Env(), call[0]), call[1], &id, &why) != SORTID_OK) {
        fail(call.This(), why);
    }
    return from_id(call.Env(), id);
}

inline Napi::Value is_valid(const Napi::CallbackInfo &call) {
    sortid_id id;
    sortid_status status = read_input(to_scheme(call.Env(), call[0]), call[1], &id, nullptr);
    return Napi::Boolean::New(call.Env(), status == SORTID_OK);
}

inline void accept(const Napi::CallbackInfo &call) {
    Napi::Env env = call.Env();
    sortid_id id = to_id(env, call[2]);
    sortid_error why;
    if (sortid_accept(to_scheme(env, call[0]), to_scheme(env, call[1]), &id, &why) != SORTID_OK) {
        fail(call.This(), why);
    }
}

inline Napi::Value write(const Napi::CallbackInfo &call) {
    Napi::Env env = call.Env();
    const sortid_scheme *scheme = to_scheme(env, call[0]);
    const sortid_info *info = sortid_scheme_info(scheme);
    sortid_id id = to_id(env, call[1]);
    if (has_words(info)) {
        return {env, from_word(env, info, sortid_word(scheme, &id))};
    }
    char text[SORTID_TEXT_SIZE];
    return from_ascii(env, text, sortid_format(scheme, &id, text, sizeof text));
}

inline Napi::Value canonical_text(const Napi::CallbackInfo &call) {
    Napi::Env env = call.Env();
    sortid_id id = to_id(env, call[1]);
    char text[SORTID_TEXT_SIZE];
    size_t size =
        sortid_format_as(to_scheme(env, call[0]), &id, SORTID_FORM_TEXT, text, sizeof text);
    return from_ascii(env, text, size);
}

inline Napi::Value compare(const Napi::CallbackInfo &call) {
    Napi::Env env = call.Env();
    sortid_id id = to_id(env, call[1]);
    sortid_id other = to_id(env, call[3]);
    int order = 0;
    sortid_error why;
    if (sortid_compare(to_scheme(env, call[0]), &id, to_scheme(env, call[2]), &other, &order,
                       &why) != SORTID_OK) {
        fail(call.This(), why);
    }
    return Napi::Number::New(env, order);
}

inline Napi::Value unix_ms(const Napi::CallbackInfo &call) {
    const sortid_scheme *scheme = to_scheme(call.Env(), call[0]);
    sortid_id id;
    sortid_time time = 0;
    sortid_error why;
    if (read_input(scheme, call[1], &id, &why) != SORTID_OK ||
        sortid_time_of(scheme, &id, &time, &why) != SORTID_OK) {
        fail(call.This(), why);
    }
    int64_t floored = time / SORTID_MILLISECOND - (time % SORTID_MILLISECOND < 0 ? 1 : 0);
    return Napi::Number::New(call.Env(), static_cast<double>(floored));
}

inline void unix_ms_many(const Napi::CallbackInfo &call) {
    const sortid_scheme *scheme = to_scheme(call.Env(), call[0]);
    napi_typedarray_type type = napi_int8_array;
    size_t count = 0;
    void *data = nullptr;
    expect(call.Env(),
           napi_get_typedarray_info(call.Env(), call[1], &type, &count, &data, nullptr, nullptr));
    auto out = call[2].As<Napi::Float64Array>();
    bool is_signed = type == napi_bigint64_array;
    if ((!is_signed && type != napi_biguint64_array) || out.ElementLength() != count) {
        throw Napi::TypeError::New(call.Env(), "expected a BigUint64Array or a BigInt64Array");
    }
    const auto *words = static_cast<const uint64_t *>(data);

    // In pieces that stay in the cache while they turn into doubles.
    constexpr size_t piece = 1024;
    int64_t times[piece];
    sortid_error why;
    size_t done = 0;
    do {
        size_t size = std::min(piece, count - done);
        if (sortid_unix_ms_many(scheme, words + done, is_signed, times, size, &why) != SORTID_OK) {
            // Again from the start, for the message to give the index in the whole column.
            sortid_unix_ms_many(scheme, words, is_signed, reinterpret_cast<int64_t *>(out.Data()),
                                done + size, &why);
            fail(call.This(), why);
        }
        std::transform(times, times + size, out.Data() + done,
                       [](int64_t time) { return static_cast<double>(time); });
        done += size;
    } while (done < count);
}

} // namespace sortid_node
