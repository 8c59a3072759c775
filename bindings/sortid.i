/* What SWIG binds in every language: handles, constants and the cold calls.
 * Each language's file defines its typemaps, then includes this one. */
%{
#include "sortid.h"
%}

/* The handwritten shims bind the hot calls. */
%ignore sortid_try_generate;
%ignore sortid_wait;
%ignore sortid_generate_named;
%ignore sortid_parse;
%ignore sortid_from_bytes;
%ignore sortid_from_word;
%ignore sortid_accept;
%ignore sortid_format;
%ignore sortid_format_as;
%ignore sortid_word;
%ignore sortid_time_of;
%ignore sortid_unix_ms_many;
%ignore sortid_compare;

%ignore sortid_parse_duration;
%ignore sortid_spec_add;
%ignore sortid_spec_set;
%ignore sortid_spec_get;
%ignore sortid_spec_portable;
%ignore sortid_spec_options;
%ignore sortid_option;
%ignore sortid_column;
%ignore sortid_column_advice;

%immutable;
%include "sortid.h"
