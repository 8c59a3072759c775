/* Reading and writing ids in each form. */
#pragma once

#include "scheme.h"

#define FORM_COUNT 7

INTERNAL const char *const form_names[FORM_COUNT];
/* NULL if the format lacks the form. */
INTERNAL const codec *codec_for(const sortid_scheme *scheme, sortid_form form);
INTERNAL bool has_form(const sortid_scheme *scheme, sortid_form form);
INTERNAL unsigned width_in(const sortid_scheme *scheme, const codec *which);
/* The length of the longest text, without a TypeID's prefix. */
INTERNAL unsigned longest_in(const sortid_scheme *scheme, const codec *which);
/* The length of the spec's prefix with its underscore, where the text has one. */
INTERNAL unsigned prefix_width_in(const sortid_scheme *scheme, const codec *which);
INTERNAL_HOT uint64_t word_offset(const sortid_scheme *scheme);
INTERNAL_HOT bool form_is_signed(const sortid_scheme *scheme);
/* 0 for anything but a UUID of the standard's variant. */
INTERNAL_HOT unsigned uuid_version(wide bits);
INTERNAL_HOT bool has_constants(const sortid_scheme *scheme, wide bits);
INTERNAL_HOT bool bits_fit(const sortid_scheme *scheme, wide bits);
INTERNAL_COLD sortid_status refuse_bits(const sortid_scheme *scheme, wide bits, const char *what,
                                        sortid_error *why);
INTERNAL bool is_prefix(const char *text, size_t len);
INTERNAL sortid_status check_prefix(const sortid_scheme *scheme, const char *prefix, size_t len,
                                    sortid_error *why);
INTERNAL_COLD sortid_status refuse_word(const sortid_scheme *scheme, uint64_t word, bool is_signed,
                                        sortid_error *why);
