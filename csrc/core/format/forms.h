/* Reading and writing ids in each form. */
#pragma once

#include "scheme.h"

#define FORM_COUNT 13
#define FORM_LIST                                                                                  \
    "int, uuid, text, bytes, base36, signed, shifted, base57, base58flickr, base62, base64url, "   \
    "guid or shortcode"

INTERNAL const char *const form_names[FORM_COUNT];
/* NULL if the format lacks the form. */
INTERNAL const codec *form_codec(const sortid_scheme *scheme, sortid_form form);
INTERNAL bool form_applies(const sortid_scheme *scheme, sortid_form form);
INTERNAL unsigned form_width(const sortid_scheme *scheme, const codec *which);
/* The length of the longest text, without a prefix. */
INTERNAL unsigned form_longest(const sortid_scheme *scheme, const codec *which);
/* The length of the spec's prefix with its underscore, where the form has room for one. */
INTERNAL unsigned form_prefix_width(const sortid_scheme *scheme, sortid_form form);
/* The form of a spec that names none. */
INTERNAL sortid_form form_by_default(const sortid_scheme *scheme);
INTERNAL bool format_takes_prefix(const format *row);
INTERNAL_HOT uint64_t form_word_offset(const sortid_scheme *scheme);
INTERNAL_HOT bool form_is_signed(const sortid_scheme *scheme);
/* 0 for anything but a UUID of the standard's variant. */
INTERNAL_HOT unsigned uuid_version(u192 bits);
INTERNAL_HOT bool bits_have_constants(const sortid_scheme *scheme, u192 bits);
INTERNAL_HOT bool bits_fit(const sortid_scheme *scheme, u192 bits);
INTERNAL_COLD sortid_status bits_refuse(const sortid_scheme *scheme, u192 bits, const char *what,
                                        sortid_error *why);
INTERNAL bool prefix_is_valid(const char *text, size_t len);
INTERNAL sortid_status prefix_check(const sortid_scheme *scheme, const char *prefix, size_t len,
                                    sortid_error *why);
INTERNAL_COLD sortid_status form_refuse_word(const sortid_scheme *scheme, uint64_t word,
                                             bool is_signed, sortid_error *why);
