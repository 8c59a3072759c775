/* Node-API typemaps. node/lib/backend.d.ts describes the values that they take and give. */
%module sortid_node

%{
#include "translate.h"
using namespace sortid_node;

/* node/addon/addon.cc registers the module, and calls Init. */
#undef NODE_API_MODULE
#define NODE_API_MODULE(name, init)
%}

/* The package has no use for these. It also runs on WebAssembly, which has no constants. */
%ignore sortid_status_name;
%ignore sortid_version;
%ignore sortid_format_time;
%ignore sortid_form_name;
%ignore sortid_scheme_name;
%ignore sortid_scheme_restore;
%ignore sortid_spec_set;
%ignore sortid_spec_portable;
%ignore sortid_column_advice;
%ignore sortid_constant_digits;
%ignore sortid_find_one;
%ignore sortid_swap_bytes;
%rename("$ignore", %$isconstant) "";
%rename("$ignore", %$isenumitem) "";

/* Integers: SWIG's default would round 64 bits to a double. */
typedef unsigned int uint32_t;
%typemap(in) int64_t "$1 = to_time(env, $input);"
%typemap(in) uint64_t (bool lossless) "$1 = $input.As<Napi::BigInt>().Uint64Value(&lossless);"
%typemap(in, numinputs=0) sortid_time *out (sortid_time time) "$1 = &time;"
%typemap(argout) sortid_time *out "$result = Napi::BigInt::New(env, *$1);"

/* Errors */
%typemap(in, numinputs=0, noblock=1) sortid_error *why (sortid_error _global_why) {
    $1 = &_global_why;
}
%typemap(out) sortid_status {
    if ($1 != SORTID_OK) fail(info.This(), _global_why);
    $result = env.Undefined();
}

/* Text */
%typemap(in) (const char *text, size_t len) (std::string text) {
    text = $input.As<Napi::String>().Utf8Value();
    $1 = text.data();
    $2 = text.size();
}
%typemap(argout) (char *out, size_t cap) "$result = Napi::String::New(env, $1);"

/* Schemes */
%typemap(in) const sortid_scheme * "$1 = $input.IsNull() ? nullptr : to_scheme(env, $input);"
%typemap(in, numinputs=0) sortid_scheme **out (sortid_scheme *scheme) "$1 = &scheme;"
%typemap(argout) sortid_scheme **out "$result = from_scheme(env, *$1);"
%typemap(out) const sortid_info * {
    Napi::Object about = Napi::Object::New(env);
    about["name"] = $1->name;
    about["spec"] = $1->spec;
    about["identity"] = $1->identity;
    about["prefix"] = $1->prefix;
    about["form"] = static_cast<int>($1->form);
    about["traits"] = $1->traits;
    about["byteSize"] = $1->byte_size;
    about["textSize"] = $1->text_size;
    $result = about;
}

/* Ids */
%typemap(in) const sortid_id *id (sortid_id id) {
    id = to_id(env, $input);
    $1 = &id;
}
%typemap(in, numinputs=0) sortid_id *out (sortid_id id = {}) "$1 = &id;"
%typemap(argout) sortid_id *out "$result = from_id(env, *$1);"

/* Lists, whose length is the function's result */
%typemap(in, numinputs=0) sortid_field *out (sortid_field fields[SORTID_FIELDS_MAX]) "$1 = fields;"
%typemap(argout) sortid_field *out {
    Napi::Array list = Napi::Array::New(env);
    for (uint32_t i = 0; i < result; i++) {
        const uint64_t words[] = {$1[i].low, $1[i].high};
        Napi::Object field = Napi::Object::New(env);
        field["name"] = $1[i].name;
        field["bits"] = $1[i].bits;
        field["value"] = Napi::BigInt::New(env, 0, 2, words);
        list[i] = field;
    }
    $result = list;
}
%typemap(in, numinputs=0) sortid_match *out (sortid_match matches[SORTID_MATCHES_MAX] = {}) "$1 = matches;"
%typemap(argout) sortid_match *out {
    Napi::Array list = Napi::Array::New(env);
    for (uint32_t i = 0; i < result; i++) list[i] = from_match(env, $1[i]);
    $result = list;
}

/* Finding. The text comes as [Uint8Array, from], so that each call reads it in place. */
%typemap(in) (const char *text, size_t len, size_t from) {
    auto place = $input.As<Napi::Array>();
    auto bytes = place.Get(0U).As<Napi::Uint8Array>();
    $1 = reinterpret_cast<char *>(bytes.Data());
    $2 = bytes.ElementLength();
    $3 = place.Get(1U).As<Napi::Number>().Int64Value();
}
%typemap(in, numinputs=0) sortid_found *out (sortid_found found = {}) "$1 = &found;"
%typemap(argout) sortid_found *out {
    $result = env.Null();
    if (result) {
        Napi::Array readings = Napi::Array::New(env);
        for (uint32_t i = 0; i < $1->count; i++) {
            Napi::Object reading = from_match(env, $1->readings[i]);
            reading["remark"] = $1->remarks[i] ? Napi::String::New(env, $1->remarks[i]) : env.Null();
            readings[i] = reading;
        }
        Napi::Object match = Napi::Object::New(env);
        match["start"] = $1->start;
        match["end"] = $1->end;
        match["certain"] = $1->certain != 0;
        match["readings"] = readings;
        match["message"] = static_cast<const char *>($1->damage.message);
        $result = match;
    }
}

/* Leases */
%ignore sortid_lease_free;
%typemap(in) sortid_lease * "$1 = $input.As<Napi::External<sortid_lease>>().Data();"
%typemap(in, numinputs=0) sortid_lease **out (sortid_lease *lease) "$1 = &lease;"
%typemap(argout) sortid_lease **out "$result = from_lease(env, *$1);"
%typemap(out) sortid_status sortid_lease_ready {
    $result = $1 == SORTID_OK ? env.Null() : from_failure(env, _global_why);
}
%typemap(out) const sortid_lease_task * {
    Napi::Object task = Napi::Object::New(env);
    task["step"] = static_cast<int>($1->step);
    task["time"] = Napi::BigInt::New(env, $1->time);
    task["text"] = $1->text;
    $result = task;
}
%typemap(in, numinputs=0) sortid_lease_status *out (sortid_lease_status status) "$1 = &status;"
%typemap(argout) sortid_lease_status *out {
    Napi::Object seen = Napi::Object::New(env);
    seen["ceiling"] = Napi::BigInt::New(env, $1->ceiling);
    seen["failure"] = $1->error.status == SORTID_OK ? env.Null() : from_failure(env, $1->error);
    $result = seen;
}

/* A test's clock also ends with its token, so that it cannot outlive the thread that began it. */
%typemap(in) uint64_t token "$1 = *$input.As<Napi::External<uint64_t>>().Data();"
%typemap(in, numinputs=0) uint64_t *token (uint64_t token) "$1 = &token;"
%typemap(argout) uint64_t *token {
    $result = Napi::External<uint64_t>::New(env, new uint64_t(*$1), [](Napi::Env, uint64_t *kept) {
        sortid_testing_end_clock(*kept);
        delete kept;
    });
}

%include "sortid.i"
