# shellcheck shell=bash
# Builds the command and its fuzz targets under AddressSanitizer and UBSan, in $SANITIZED.
source "$(dirname "${BASH_SOURCE[0]}")/../support/fuzz.sh"
SANITIZED=$WORK/cli/sanitized

build_sanitized() {
    local target
    say "building the command with sanitizers"
    mkdir -p "$SANITIZED"
    cd "$SANITIZED"
    compile_sanitized -std=c11 -c "$ROOT/csrc/sortid.c" -o core.o
    compile_sanitized -std=c11 -fsanitize=fuzzer-no-link -c "$ROOT/csrc/cli/cli.c" -o cli.o
    compile_sanitized -std=c11 "$ROOT/csrc/cli/main.c" cli.o core.o -o sortid
    for target in annotate times; do
        compile_sanitized -std=c11 -fsanitize=fuzzer "$ROOT/tests/cli/fuzz/$target.c" cli.o core.o \
            -Wl,--wrap=read,--wrap=write,--wrap=poll -o "fuzz-$target"
    done
}

# fuzz TARGET SECONDS: the corpus grows in $SANITIZED, and a failing input is left there.
fuzz() {
    python3 "$ROOT/tests/cli/fuzz/seeds.py" "$1" "$SANITIZED/corpus-$1"
    run_fuzzer "$SANITIZED/fuzz-$1" "$SANITIZED/corpus-$1" -seed=1 -max_total_time="$2" -max_len=600
}

need_command python3 python3
sources=$(fingerprint csrc ':!csrc/server' tests/cli/fuzz tests/cli/sanitized.sh tests/support/fuzz.sh)
(once cli-sanitized "$SANITIZED/fingerprint" "$sources" build_sanitized)
