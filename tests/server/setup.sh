# shellcheck shell=bash
# Shared by this folder's scripts and by the server's benchmark.
source "$(dirname "${BASH_SOURCE[0]}")/../support/fuzz.sh"

SUITE=$ROOT/tests/server
BUILT=$WORK/server
mkdir -p "$BUILT"

build_server() {
    need_debian libevent-dev libpq-dev libcurl4-openssl-dev libjansson-dev
    build_c server sortidd -DSORTID_SERVER=ON
}

prepare_tests() {
    need_debian postgresql pgbouncer etcd-server thrift-compiler openssl curl procps systemd
    need_venv server -r "$SUITE/requirements.txt"
    build_server
    cc -O2 -Wall -Wextra -Werror -shared -fPIC -o "$BUILT/faults.so" "$SUITE/faults.c" -ldl
    "$ROOT/scripts/install-python"
    export SORTID_WORK=$WORK
}

run_pytest() {
    "$WORK/venv/server/bin/pytest" -c "$SUITE/pytest.ini" "$@"
}

# fuzz thrift|http LIBFUZZER_OPTION...
fuzz() {
    local name=$1 corpus=$BUILT/corpus-$1 seed count=0
    local sources=("$ROOT/csrc/server/net/${name}_parser.c")
    [[ $name != http ]] || sources+=("$ROOT/csrc/server/net/http_body.c")
    shift
    compile_sanitized -O1 -D_GNU_SOURCE -fsanitize=fuzzer -I"$ROOT/csrc/server" -o "$BUILT/fuzz-$name" \
        "$SUITE/fuzz/$name.c" "${sources[@]}"
    rm -rf "$corpus"
    mkdir "$corpus"
    while read -r seed; do
        printf '%b' "$seed" >"$corpus/$count"
        count=$((count + 1))
    done <"$SUITE/fuzz/$name.seeds"
    run_fuzzer "$BUILT/fuzz-$name" "$corpus" -max_len=17000 -timeout=20 "$@"
}
