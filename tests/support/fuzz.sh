# shellcheck shell=bash
# libFuzzer, under AddressSanitizer and UBSan.
source "$(dirname "${BASH_SOURCE[0]}")/../../scripts/lib.sh"

compile_sanitized() {
    need_debian clang libclang-rt-dev
    # GCC defines this name by itself. With it, the core compiles sooner.
    clang -g1 -D__SANITIZE_ADDRESS__ -Wall -Wextra -Werror -pthread -I"$ROOT/csrc/include" \
        -fsanitize=address,undefined -fno-sanitize-recover=all "$@"
}

# run_fuzzer PROGRAM CORPUS LIBFUZZER_OPTION...: its log and a failing input are left beside it.
run_fuzzer() {
    "$1" -timeout=30 -artifact_prefix="$1-" "${@:3}" "$2" </dev/null >"$1.log" 2>&1 || {
        tail -40 "$1.log" >&2
        die "fuzzing found a fault with $1"
    }
    echo "${1##*/}: $(tail -1 "$1.log")"
}
