// The addon: SWIG's cold calls and the shim's hot ones on one object.
#include <mutex>

#include "command.h"
#include "live.h"
#include "making.h"
#include "reading.h"

#if defined(_WIN32)
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>
#elif defined(__APPLE__)
#include <dlfcn.h>
#endif

// From bindings/generated/node_wrap.cc.
Napi::Object Init(Napi::Env env, Napi::Object exports);

namespace sortid_node {

// Node unloads an addon with the last worker that used it, which would forget the ids made so far.
// On ELF systems the linker's -z nodelete prevents that.
static void stay_loaded() {
#if defined(_WIN32)
    HMODULE self;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                       reinterpret_cast<LPCWSTR>(&stay_loaded), &self);
#elif defined(__APPLE__)
    Dl_info self;
    if (dladdr(reinterpret_cast<void *>(&stay_loaded), &self) != 0) {
        dlopen(self.dli_fname, RTLD_LAZY | RTLD_NODELETE);
    }
#endif
}

static void add_cold_calls(Napi::Env env, Napi::Object exports) {
    // SWIG fills static tables as it starts, and workers may load the addon at the same moment.
    static std::mutex starting;
    std::lock_guard<std::mutex> lock(starting);
    Init(env, exports);
}

static void add_hot_calls(Napi::Env env, Napi::Object exports) {
    exports["next"] = Napi::Function::New<next>(env);
    exports["bindNext"] = Napi::Function::New<bind_next>(env);
    exports["append"] = Napi::Function::New<append>(env);
    exports["wait"] = Napi::Function::New<wait>(env);
    exports["named"] = Napi::Function::New<named>(env);
    exports["read"] = Napi::Function::New<read>(env);
    exports["isValid"] = Napi::Function::New<is_valid>(env);
    exports["accept"] = Napi::Function::New<accept>(env);
    exports["write"] = Napi::Function::New<write>(env);
    exports["canonicalText"] = Napi::Function::New<canonical_text>(env);
    exports["compare"] = Napi::Function::New<compare>(env);
    exports["unixMs"] = Napi::Function::New<unix_ms>(env);
    exports["unixMsMany"] = Napi::Function::New<unix_ms_many>(env);
}

static Napi::Object start(Napi::Env env, Napi::Object exports) {
    stay_loaded();
    add_cold_calls(env, exports);
    add_hot_calls(env, exports);
    exports["runCommand"] = Napi::Function::New<run_command>(env);
    return exports;
}

NODE_API_MODULE(sortid, start)

} // namespace sortid_node
