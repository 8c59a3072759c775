// Runs the sortid command inside this process, for node/bin/sortid.js.
#pragma once

#include <napi.h>

#include <cstring>
#include <string>
#include <vector>

#include "cli.h"

namespace sortid_node {

// Takes the arguments as one Uint8Array, each ended by a NUL, and returns the exit status.
inline Napi::Value run_command(const Napi::CallbackInfo &call) {
    auto bytes = call[0].As<Napi::Uint8Array>();
    std::string arguments(bytes.Data(), bytes.Data() + bytes.ElementLength());
    std::vector<char *> argv;
    for (size_t at = 0; at < arguments.size(); at += strlen(argv.back()) + 1) {
        argv.push_back(&arguments[at]);
    }
    int argc = static_cast<int>(argv.size());
    argv.push_back(nullptr);
    return Napi::Number::New(call.Env(), sortid_cli_main(argc, argv.data()));
}

} // namespace sortid_node
