// Ids as the application sees them: a BigInt for 64-bit integers, and text for all else.
#pragma once

#include "translate.h"

namespace sortid_node {

inline bool has_words(const sortid_info *info) {
    return info->byte_size == sizeof(uint64_t) &&
           (info->form == SORTID_FORM_INT || info->form == SORTID_FORM_SIGNED ||
            info->form == SORTID_FORM_SHIFTED);
}

inline napi_value from_word(napi_env env, const sortid_info *info, uint64_t word) {
    napi_value result = nullptr;
    expect(env, info->form == SORTID_FORM_INT
                    ? napi_create_bigint_uint64(env, word, &result)
                    : napi_create_bigint_int64(env, static_cast<int64_t>(word), &result));
    return result;
}

inline napi_value from_new_text(napi_env env, const sortid_info *info, const char *text) {
    return from_ascii(env, text, info->text_width != 0 ? info->text_width : strlen(text));
}

// Reads a string, a BigInt that fits 64 bits, or a Uint8Array.
inline sortid_status read_input(const sortid_scheme *scheme, Napi::Value input, sortid_id *id,
                                sortid_error *why) {
    napi_env env = input.Env();
    Text text;
    if (text.read(env, input)) {
        return sortid_parse(scheme, text.chars, text.size, id, why);
    }
    uint64_t word = 0;
    bool is_unsigned = false;
    if (napi_get_value_bigint_uint64(env, input, &word, &is_unsigned) == napi_ok) {
        return sortid_from_word(scheme, word, !is_unsigned, id, why);
    }
    auto bytes = input.As<Napi::Uint8Array>();
    return sortid_from_bytes(scheme, bytes.Data(), bytes.ElementLength(), id, why);
}

} // namespace sortid_node
