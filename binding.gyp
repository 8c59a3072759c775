# node/native/build.js runs this in a copy of the sources, since node-gyp empties ./build.
{
  "variables": {"node_addon_api%": "node_modules/node-addon-api"},
  "target_defaults": {
    "include_dirs": ["csrc/include", "csrc/cli", "node/addon"],
    "cflags": ["-fvisibility=hidden", "-fno-plt"],
    "xcode_settings": {"GCC_SYMBOLS_PRIVATE_EXTERN": "YES"},
    "msvs_settings": {"VCCLCompilerTool": {"AdditionalOptions": ["/utf-8"]}},
    "conditions": [
      ["OS == 'win'", {"defines": ["_CRT_SECURE_NO_WARNINGS", "_CRT_NONSTDC_NO_WARNINGS"]}],
    ],
  },
  "targets": [
    {
      # Apart from the C++, since MSVC takes one /std for a whole target.
      "target_name": "sortid_c",
      "type": "static_library",
      "win_delay_load_hook": "false",
      "sources": ["node/addon/core.c", "csrc/cli/cli.c"],
      "cflags_c": ["-std=gnu11"],
      "xcode_settings": {"GCC_C_LANGUAGE_STANDARD": "gnu11"},
      "msvs_settings": {
        "VCCLCompilerTool": {
          "AdditionalOptions": ["/std:c11", "/experimental:c11atomics"],
          "AdditionalOptions/": [["exclude", "std:c[+][+]|__cplusplus"]],
        },
      },
    },
    {
      "target_name": "sortid",
      "dependencies": ["sortid_c"],
      "sources": ["bindings/generated/node_wrap.cc", "node/addon/addon.cc"],
      "include_dirs": ["<(node_addon_api)"],
      "defines": ["NAPI_VERSION=8", "NODE_API_SWALLOW_UNTHROWABLE_EXCEPTIONS"],
      "cflags_cc!": ["-fno-exceptions"],
      "xcode_settings": {"GCC_ENABLE_CPP_EXCEPTIONS": "YES"},
      "msvs_settings": {"VCCLCompilerTool": {"ExceptionHandling": 1}},
      "conditions": [
        ["OS == 'win'", {"libraries": ["bcrypt.lib"], "defines!": ["_HAS_EXCEPTIONS=0"]}],
        [
          "OS != 'win' and OS != 'mac'",
          {"ldflags": ["-Wl,-z,nodelete", "-Wl,--version-script=../node/addon/exports.map"]},
        ],
      ],
    },
  ],
}
